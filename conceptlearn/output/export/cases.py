"""A derived attribute as a list of cases, of which the first that holds gives its value."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from conceptlearn.model.conditions import Test
from conceptlearn.model.decision_list import DecisionList


@dataclass(frozen=True)
class Column:
    """The value of an attribute, which is known on the path that has it."""

    position: int


@dataclass(frozen=True)
class Operation:
    """A function of numbers, or `day`, which gives a column of dates as whole days since 1970."""

    name: str
    operands: tuple[Expression, ...]


@dataclass(frozen=True)
class Comparison:
    """Of two numbers, or of two columns of dates."""

    relation: str
    left: Expression
    right: Expression


@dataclass(frozen=True)
class NotAll:
    guards: tuple[Guard, ...]


type Expression = int | float | Column | Operation
type Guard = Test | Comparison | NotAll


@dataclass(frozen=True)
class Case:
    """`value` is a code if the attribute is coded, and None if it is missing.

    A guard may rely on those before it, and on no earlier case holding. Where the solver raises an
    error, `predict` refuses a complete row, and takes the value of any other as missing.
    """

    guards: tuple[Guard, ...]
    value: Expression | None
    is_error: bool = False


def columns_read(model: DecisionList, derived: Mapping[int, Sequence[Case]]) -> list[int]:
    """The positions of the table's own columns on which the answer depends."""
    cases = [case for own in derived.values() for case in own]
    if any(case.is_error for case in cases):
        return list(range(model.schema.arity))
    inputs = (position for case in cases for position in _tested_positions(case.guards))
    return sorted({*model.reads, *inputs} - set(derived))


def _tested_positions(guards: Iterable[Guard]) -> Iterator[int]:
    # A case that uses a column first tests that it is known, so the tests name them all.
    for guard in guards:
        if isinstance(guard, NotAll):
            yield from _tested_positions(guard.guards)
        elif not isinstance(guard, Comparison):
            yield guard.attribute
