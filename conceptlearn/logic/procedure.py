"""A predicate's clauses: their indexes, and the choice among them."""

import math
from collections.abc import Callable, Iterator, Sequence

from conceptlearn.logic.compiler import compile_clause
from conceptlearn.logic.machine import FAIL, Frame, Machine, Step
from conceptlearn.logic.terms import Indicator, Struct, Term, Var, arguments, deref
from conceptlearn.logic.unification import unify

# A call that its first argument narrows to this many clauses looks at no other argument.
FEW_CLAUSES = 4


class Clause:
    """A stored clause. `erased` is the generation of its procedure at which it was retracted."""

    __slots__ = ("body", "enter", "erased", "head", "origin", "procedure")

    def __init__(
        self, head: Term, body: Term, procedure: Procedure, origin: object, is_data: bool
    ) -> None:
        self.head, self.body, self.procedure = head, body, procedure
        self.origin = origin
        self.erased = math.inf
        self.enter: Callable[[Frame, Machine, int], Frame]
        self.enter = self._match_fact if is_data else self._compile

    @property
    def term(self) -> Term:
        return self.head if self.body == "true" else Struct(":-", (self.head, self.body))

    def _match_fact(self, frame: Frame, machine: Machine, cut: int) -> Frame:
        trail = machine.trail
        for position, value in enumerate(arguments(self.head), 1):
            if frame[position] is not value and not unify(frame[position], value, trail):
                return FAIL
        rest: Frame = frame[-1]
        return rest

    def _compile(self, frame: Frame, machine: Machine, cut: int) -> Frame:
        self.enter = compile_clause(self.head, self.body, self.procedure)
        return self.enter(frame, machine, cut)


class _Index:
    """The clauses that can match each value of one argument."""

    def __init__(self, position: int, clauses: list[Clause]) -> None:
        self.position = position
        self.buckets: dict[object, list[Clause]] = {}
        self.unkeyed: list[Clause] = []
        for clause in clauses:
            self.add(clause, first=False)

    def add(self, clause: Clause, first: bool) -> None:
        value = arguments(clause.head)[self.position]
        if type(value) is Var:
            self.unkeyed = _extended(self.unkeyed, clause, first)
            for key, bucket in self.buckets.items():
                self.buckets[key] = _extended(bucket, clause, first)
        else:
            key = value.name if type(value) is Struct else value
            bucket = self.buckets.get(key) or self.unkeyed.copy()
            self.buckets[key] = _extended(bucket, clause, first)


def _extended(clauses: list[Clause], clause: Clause, first: bool) -> list[Clause]:
    # Running calls hold a list and its old length, so only appending in place is safe.
    if first:
        return [clause, *clauses]
    clauses.append(clause)
    return clauses


class Procedure:
    """One predicate. Calls see its clauses as they were when the call began."""

    def __init__(
        self,
        key: Indicator,
        link: Callable[[Indicator], Procedure],
        step: Step,
        completed: dict[object, list[Term]],
    ) -> None:
        """`completed` holds all the program's tabled answers, which any change outdates."""
        self.key, self.link, self.step, self.completed = key, link, step, completed
        self.defined = False
        # Ground facts call nothing, so a copy of the program can borrow them.
        self.has_only_data = True
        self.lender: Procedure | None = None
        self.changes = self.generation = 0
        self._clauses: list[Clause] = []
        self._indexes: list[_Index | None] = [None] * key[1]
        self._first_index: _Index | None = None
        self._waste = 0
        # Whether any head has an argument that an index could use.
        self._has_keys = False
        # The functors of first arguments that just one clause can match.
        self.sole_functors: set[object] = set()

    def define(self, step: Step | None = None) -> None:
        """From now on run `step`, or else the clauses."""
        self.defined = True
        self.step = step or self.resolve
        self.sole_functors.clear()

    def add(self, head: Term, body: Term, first: bool = False, origin: object = None) -> None:
        if not self.defined:
            self.define()
        is_data = body == "true" and type(head) is Struct and head.ground
        clause = Clause(head, body, self, origin, is_data)
        self.changes += 1
        self.has_only_data &= is_data
        self._has_keys = self._has_keys or any(type(arg) is not Var for arg in arguments(head))
        self.sole_functors.clear()
        self.completed.clear()
        self._clauses = _extended(self._clauses, clause, first)
        for index in self._indexes:
            if index:
                index.add(clause, first)

    def erase(self, clause: Clause) -> None:
        self.changes += 1
        self.generation += 1
        self.sole_functors.clear()
        self.completed.clear()
        clause.erased = self.generation
        self._count_waste()

    def clauses(self, args: Sequence[Term] = ()) -> Iterator[Clause]:
        """The present clauses that may match the arguments."""
        if self.lender:
            yield from self.lender.clauses(args)
        candidates, generation = self._candidates(args) if args else self._clauses, self.generation
        for position in range(len(candidates)):
            if candidates[position].erased > generation:
                yield candidates[position]
            else:
                self._count_waste()

    def resolve(self, frame: Frame, machine: Machine) -> Frame:
        """The step that calls this predicate."""
        # Most calls are settled by their first argument, so that is tried before anything else.
        first, clauses = frame[1], self._clauses
        while type(first) is Var and first.ref is not None:
            first = first.ref
        if (index := self._first_index) and type(first) is not Var:
            key = first.name if type(first) is Struct else first
            clauses = index.buckets.get(key, index.unkeyed)
        if len(clauses) == 1 and not self.generation:
            return clauses[0].enter(frame, machine, len(machine.choices))
        if len(clauses) > FEW_CLAUSES or (clauses is self._clauses and self._has_keys):
            clauses = self._candidates(frame[1:-1])
        return self._retry((None, clauses, 0, len(clauses), self.generation, frame), machine)

    def is_sole(self, functor: str) -> bool:
        """Whether a call with this functor first needs no choice, and no table."""
        index = self._first_index or self._build_index(0)
        if self.step == self.resolve and not self.generation and len(index.buckets[functor]) == 1:
            self.sole_functors.add(functor)
        return functor in self.sole_functors

    def _retry(self, choice: Frame, machine: Machine) -> Frame:
        _, clauses, position, end, generation, frame = choice
        choices, trail = machine.choices, machine.trail
        cut, mark = len(choices), len(trail)
        while position < end:
            clause: Clause = clauses[position]
            position += 1
            if clause.erased <= generation:
                self._count_waste()
            elif position == end:
                return clause.enter(frame, machine, cut)
            else:
                choices.append((mark, (self._retry, clauses, position, end, generation, frame)))
                following = clause.enter(frame, machine, cut)
                if following is not FAIL or len(choices) == cut:
                    return following
                # Shallow backtracking: the clause failed before it called anything, or cut.
                choices.pop()
                while len(trail) > mark:
                    trail.pop().ref = None
        return FAIL

    def _candidates(self, args: Sequence[Term]) -> list[Clause]:
        best = self._clauses
        for position, value in enumerate(args):
            if type(value := deref(value)) is Var:
                continue
            index = self._indexes[position] or self._build_index(position)
            key = value.name if type(value) is Struct else value
            bucket = index.buckets.get(key, index.unkeyed)
            if len(bucket) < len(best):
                best = bucket
                if len(best) <= FEW_CLAUSES:
                    break
        return best

    def _build_index(self, position: int) -> _Index:
        index = self._indexes[position] = _Index(position, self._clauses)
        self._first_index = self._indexes[0]
        return index

    def _count_waste(self) -> None:
        """Drop erased clauses once stepping over them has cost as much as dropping them."""
        self._waste += 1
        if self._waste > len(self._clauses):
            self._clauses = [clause for clause in self._clauses if clause.erased == math.inf]
            self._indexes, self._first_index = [None] * len(self._indexes), None
            self._waste = 0
