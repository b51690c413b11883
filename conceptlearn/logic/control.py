"""Running a term as a goal: conjunction, disjunction, cut, negation, catch and findall."""

from collections.abc import Callable, Iterator
from typing import cast

from conceptlearn.logic.exceptions import need_callable, need_partial_list
from conceptlearn.logic.machine import FAIL, SOLVED, Frame, Machine, Program, Step, catch_point
from conceptlearn.logic.terms import (
    Indicator,
    Struct,
    Term,
    Var,
    arguments,
    copy,
    deref,
    is_struct,
    make_list,
)
from conceptlearn.logic.unification import unify

# The constructs through which a cut reaches the clause around them.
TRANSPARENT: set[Indicator] = {(",", 2), (";", 2), ("->", 2), ("*->", 2), ("!", 0)}
MAX_EXTRA_ARGUMENTS = 7


def solutions(program: Program, goal: Term) -> Iterator[None]:
    """Prove a goal lazily. Its variables are bound while the iterator is paused."""
    return Machine(program).run((call, goal, SOLVED))


def answers(program: Program, template: Term, goal: Term) -> Iterator[Term]:
    """A copy of the template for each proof. The caller's own variables stay unbound."""
    template, goal = arguments(copy(Struct("-", (template, goal))))
    return (copy(template) for _ in solutions(program, goal))


def holds(program: Program, goal: Term) -> bool:
    return next(answers(program, "true", goal), None) is not None


def call(frame: Frame, machine: Machine) -> Frame:
    """`call/N`: add any further arguments to a goal, and keep its cuts to itself."""
    _, goal, *extra, rest = frame
    goal = deref(goal)
    if extra:
        goal = Struct(need_callable(goal)[0], (*arguments(goal), *extra))
    return solve((solve, goal, len(machine.choices), rest), machine)


def solve(frame: Frame, machine: Machine) -> Frame:
    """Run a goal whose cuts drop the choices above `barrier`."""
    _, goal, barrier, rest = frame
    if type(goal) is Var:
        goal, barrier = deref(goal), len(machine.choices)
    key = need_callable(goal)
    if key not in TRANSPARENT:
        return (machine.program.step_for(key), *arguments(goal), rest)
    if goal == "!":
        return (_cut, barrier, rest)
    first, second = goal.args
    if goal.name == ",":
        return (solve, first, barrier, (solve, second, barrier, rest))
    if goal.name != ";":
        return _conditional(machine, goal, barrier, rest, FAIL)
    otherwise = (solve, second, barrier, rest)
    if is_struct(first, "->", 2) or is_struct(first, "*->", 2):
        return _conditional(machine, first, barrier, rest, otherwise)
    machine.offer(otherwise)
    return (solve, first, barrier, rest)


def _conditional(
    machine: Machine, arrow: Struct, barrier: int, rest: Frame, otherwise: Frame
) -> Frame:
    condition, then = arrow.args
    height = len(machine.choices)
    machine.offer(otherwise)
    commit = _cut if arrow.name == "->" else _soft_cut
    committed: Frame = (commit, height, (solve, then, barrier, rest))
    return (call, condition, committed if otherwise is FAIL else (commit_or_else, committed))


def commit_or_else(frame: Frame, machine: Machine) -> Frame:
    """Marks the end of a condition that has an else branch, which tabling must know of."""
    return cast(Frame, frame[1])


def _cut(frame: Frame, machine: Machine) -> Frame:
    _, height, rest = frame
    del machine.choices[height:]
    return cast(Frame, rest)


def _soft_cut(frame: Frame, machine: Machine) -> Frame:
    _, height, rest = frame
    machine.choices[height] = (machine.choices[height][0], FAIL)
    return cast(Frame, rest)


def _negation(frame: Frame, machine: Machine) -> Frame:
    _, goal, rest = frame
    machine.offer(rest)
    return (call, goal, (_cut, len(machine.choices) - 1, FAIL))


def _once(frame: Frame, machine: Machine) -> Frame:
    _, goal, rest = frame
    return (call, goal, (_cut, len(machine.choices), rest))


def _catch(frame: Frame, machine: Machine) -> Frame:
    _, goal, catcher, recovery, rest = frame
    exited = Var()
    machine.offer((catch_point, exited, catcher, (call, recovery, rest)))
    return (call, goal, (_leave_catch, exited, len(machine.choices), rest))


def _leave_catch(frame: Frame, machine: Machine) -> Frame:
    _, exited, height, rest = frame
    if len(machine.choices) == height:
        machine.choices.pop()
    else:
        # Backtracking into the goal undoes this, and so the catch runs again.
        unify(exited, "true", machine.trail)
    return cast(Frame, rest)


def gather(
    machine: Machine, template: Term, goal: Term, finish: Callable[[list[Term]], Frame]
) -> Frame:
    """Collect a copy of the template for each proof, then go on with the frame of `finish`."""
    found: list[Term] = []

    def collect(_: Frame, machine: Machine) -> Frame:
        found.append(copy(template))
        return FAIL

    machine.offer((lambda *_: finish(found),))
    return (call, goal, (collect,))


def _findall(frame: Frame, machine: Machine) -> Frame:
    _, template, goal, result, rest = frame
    need_partial_list(result)

    def finish(found: list[Term]) -> Frame:
        return rest if unify(result, make_list(found), machine.trail) else FAIL

    return gather(machine, template, goal, finish)


CONTROL: dict[Indicator, Step] = {
    ("\\+", 1): _negation,
    ("once", 1): _once,
    ("catch", 3): _catch,
    ("findall", 3): _findall,
    **{("call", 1 + extra): call for extra in range(MAX_EXTRA_ARGUMENTS + 1)},
}
