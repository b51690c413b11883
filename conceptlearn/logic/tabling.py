"""Tabled predicates, for which left recursion and cycles end.

This is linear tabling: a call that meets a variant of itself takes the answers found so far, and
the topmost call of the loop runs its clauses again until a round adds no answer.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.control import commit_or_else
from conceptlearn.logic.machine import FAIL, Frame, Machine
from conceptlearn.logic.natives import each_row
from conceptlearn.logic.printing import brief
from conceptlearn.logic.procedure import Procedure
from conceptlearn.logic.terms import Struct, Term, arguments, copy, variant_key

# What makes two calls, or two answers, the same.
Identity = Callable[[Struct], object]
# Ends the frames that lead to a table.
_TABLED = object()


@dataclass(eq=False)
class _Table:
    key: object
    answers: list[Term] = field(default_factory=list)
    known: set[object] = field(default_factory=set)
    # The depth of the earliest running call on which these answers depend; None if they are stale.
    leader: int | None = None


@dataclass(eq=False)
class _Call:
    table: _Table
    goal: Struct
    height: int
    # The depth of the latest call, up to this one, that a negation or an aggregation has made.
    negated: int
    marker: Frame = FAIL
    looped: bool = False
    answers_before: int = 0
    followers: list[_Table] = field(default_factory=list)

    def is_running(self, machine: Machine) -> bool:
        return self.height < len(machine.choices) and machine.choices[self.height][1] is self.marker


@dataclass
class _Evaluation:
    """The tables that one query has yet to complete."""

    tables: dict[object, _Table] = field(default_factory=dict)
    calls: list[_Call] = field(default_factory=list)
    answers: int = 0


class Tabled:
    def __init__(
        self,
        procedure: Procedure,
        of_call: Identity = variant_key,
        of_answer: Identity = variant_key,
    ) -> None:
        self.procedure, self.of_call, self.of_answer = procedure, of_call, of_answer

    def __call__(self, frame: Frame, machine: Machine) -> Frame:
        goal = Struct(self.procedure.key[0], frame[1:-1])
        key = self.of_call(goal)
        if (complete := self.procedure.completed.get(key)) is not None:
            return each_row(_rows(complete), frame, machine)
        state = _evaluation(machine)
        table = state.tables.setdefault(key, _Table(key))
        if table.leader is not None:
            if state.calls[-1].negated > table.leader or _is_negated(frame):
                raise ConceptLearnError(
                    f"{brief(goal)} depends on itself through a negation or an aggregation, so it"
                    " has no one answer. Move that goal out of the recursion."
                )
            _depend(state, table.leader)
            return each_row(_rows(table.answers), frame, machine)
        table.leader = len(state.calls)
        own_goal = Struct(goal.name, arguments(copy(goal)))
        negated = state.calls[-1].negated if state.calls else 0
        if state.calls and _is_negated(frame):
            negated = len(state.calls)
        state.calls.append(_Call(table, own_goal, len(machine.choices), negated))
        return self._round(state, frame, machine)

    def _round(self, state: _Evaluation, frame: Frame, machine: Machine) -> Frame:
        call = state.calls[-1]
        call.marker, call.looped, call.answers_before = (self._finish, frame), False, state.answers
        machine.offer(call.marker)
        return (self.procedure.resolve, *call.goal.args, (self._record, state, call, _TABLED))

    def _record(self, frame: Frame, machine: Machine) -> Frame:
        _, state, call, _ = frame
        if (identity := self.of_answer(call.goal)) not in call.table.known:
            call.table.known.add(identity)
            call.table.answers.append(copy(call.goal))
            state.answers += 1
        return FAIL

    def _finish(self, marker: Frame, machine: Machine) -> Frame:
        machine.offer(marker)
        state = _evaluation(machine)
        machine.choices.pop()
        call = state.calls[-1]
        table, depth = call.table, len(state.calls) - 1
        if table.leader is not None and table.leader < depth:
            state.calls.pop()
            state.calls[table.leader].followers += [table, *call.followers]
            for follower in call.followers:
                follower.leader = table.leader
            _depend(state, table.leader)
        elif call.looped and state.answers > call.answers_before:
            for follower in call.followers:
                follower.leader = None
            call.followers = []
            return self._round(state, marker[1], machine)
        else:
            state.calls.pop()
            for done in (table, *call.followers):
                self.procedure.completed[done.key] = state.tables.pop(done.key).answers
        return each_row(_rows(table.answers), marker[1], machine)


def _is_negated(frame: Frame) -> bool:
    """Whether a call's failure, or the whole of its answers, matters to the table that made it.

    The answers of any other call lead straight on to that table.
    """
    while type(frame) is tuple and frame[0] is not commit_or_else:
        if frame[-1] is _TABLED:
            return False
        frame = frame[-1]
    return True


def _depend(state: _Evaluation, leader: int) -> None:
    state.calls[leader].looped = True
    newest = state.calls[-1].table
    newest.leader = min(leader, newest.leader or 0)


def _evaluation(machine: Machine) -> _Evaluation:
    if not isinstance(state := machine.tabling, _Evaluation):
        state = machine.tabling = _Evaluation()
    # An error that was caught has unwound some calls, and what they found is not to be trusted.
    while state.calls and not state.calls[-1].is_running(machine):
        call = state.calls.pop()
        for table in (call.table, *call.followers):
            del state.tables[table.key]
    return state


def _rows(answers: list[Term]) -> Iterator[tuple[Term, ...]]:
    """Answers that are added while these are being taken are taken too."""
    return (arguments(copy(answer)) for answer in answers)
