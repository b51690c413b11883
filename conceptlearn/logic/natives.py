"""Predicates written in Python."""

from collections.abc import Callable, Iterable, Iterator
from operator import length_hint
from typing import Any

from conceptlearn.logic.machine import FAIL, Frame, Machine, Step
from conceptlearn.logic.terms import Indicator, Term, deref
from conceptlearn.logic.unification import unify

# Values for a predicate's last arguments, one tuple for each solution.
type Rows = Iterable[tuple[Term, ...]]
# Takes a context and the arguments. A test returns a bool, and a relation its rows.
type Native = Callable[..., bool | Rows]


class Natives(dict[Indicator, Native]):
    """A table of predicates, filled by using it as a decorator."""

    def __call__[F: Native](self, name: str) -> Callable[[F], F]:
        def register(function: F) -> F:
            self[name, function.__code__.co_argcount - 1] = function
            return function

        return register

    def steps(self, context: Any = None) -> dict[Indicator, Step]:
        return {key: native_step(function, context) for key, function in self.items()}


def native_step(function: Native, context: Any = None) -> Step:
    """The step that runs a function. Its context is the machine, unless another is given."""

    def step(frame: Frame, machine: Machine) -> Frame:
        result = function(machine if context is None else context, *map(deref, frame[1:-1]))
        if isinstance(result, bool):
            return frame[-1] if result else FAIL
        return each_row(result, frame, machine)

    return step


def each_row(rows: Rows, frame: Frame, machine: Machine) -> Frame:
    """Unify the last arguments of a call with each row in turn."""
    return _next_row((_next_row, iter(rows), frame), machine)


def _next_row(choice: Frame, machine: Machine) -> Frame:
    rows: Iterator[tuple[Term, ...]]
    _, rows, frame = choice
    if (row := next(rows, None)) is None:
        return FAIL
    if length_hint(rows, 1):
        machine.offer(choice)
    for position, value in enumerate(row, len(frame) - 1 - len(row)):
        if not unify(frame[position], value, machine.trail):
            return FAIL
    rest: Frame = frame[-1]
    return rest
