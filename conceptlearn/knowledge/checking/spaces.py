"""Checking hypotheses and boundaries, with an example or a hypothesis that proves each mistake."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, filterfalse, islice
from typing import Any

import numpy as np

from conceptlearn.data.instances import foreign_value
from conceptlearn.data.table import Array, Mask
from conceptlearn.errors import ConceptLearnError, ResourceError, listing, plural
from conceptlearn.knowledge.checking.clauses import (
    concept_head,
    covered_by_clauses,
    not_a_hypothesis,
)
from conceptlearn.knowledge.checking.closed_world import closed_world_mistakes
from conceptlearn.knowledge.checking.mistake import Mistake
from conceptlearn.knowledge.checking.mitchell import from_mitchell, value_names
from conceptlearn.knowledge.hypotheses import HypothesisReader
from conceptlearn.knowledge.state import State
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Term, Var, indicator, is_struct, set_members, split_clause
from conceptlearn.version_spaces import search
from conceptlearn.version_spaces.attributes.shown_values import ShownValuesSpace
from conceptlearn.version_spaces.attributes.space import AttributeSpace, Conjunction
from conceptlearn.version_spaces.attributes.version_space import ConjunctionVersionSpace
from conceptlearn.version_spaces.boundaries import MAX_MEMBERS
from conceptlearn.version_spaces.clauses.space import ClauseSpace
from conceptlearn.version_spaces.learners import SpaceOptions
from conceptlearn.version_spaces.model import SpaceSettings
from conceptlearn.version_spaces.notation import Line, mitchell_text
from conceptlearn.version_spaces.space import Space
from conceptlearn.version_spaces.version_space import VersionSpace

MISSING_MEMBERS_SHOWN = 5
_ALGORITHM = SpaceSettings().algorithm


def mistakes(state: State, hypothesis: Term) -> list[Mistake]:
    return SpaceChecker(state).about_hypothesis([from_mitchell(hypothesis, state)])


def boundary_mistakes(
    state: State, specific: Sequence[Term], general: Sequence[Term]
) -> list[Mistake]:
    checker, found = SpaceChecker(state), list[Mistake]()
    for name, given in ("S", specific), ("G", general):
        found += checker.about_boundary(name, [from_mitchell(h, state) for h in given])
    return found


def first_rows(state: State, after: int | None) -> Array | None:
    if after is None:
        return None
    if not 0 <= after <= (count := len(state.examples)):
        raise ConceptLearnError(f"there is no example {after}. Choose one from 0 to {count:,}.")
    return np.arange(after)


class SpaceChecker:
    """Answers about the version space of some rows, or else of all the examples."""

    def __init__(self, state: State, rows: Array | None = None, mitchell: bool = False) -> None:
        self.mitchell = mitchell
        self.state, table = state, state.problem.table
        self.is_midway = rows is not None
        self.rows = np.arange(len(table)) if rows is None else rows
        self.table = table if rows is None else table.take(rows)
        self.is_positive = self.table.positives()

    @cached_property
    def space(self) -> Space[Any]:
        if self.state.problem.is_structured:
            return ClauseSpace.of(self.state.problem, SpaceOptions().max_literals)
        return self.state.space

    @cached_property
    def members(self) -> VersionSpace[Any]:
        assert isinstance(self.space, AttributeSpace | ClauseSpace)
        return search.version_space(_ALGORITHM, self.space, self.table)

    def boundary(self, name: str) -> Iterator[Any]:
        """The members that an answer must list."""
        if name == "S":
            return self.members.specific()
        if isinstance(self.space, ClauseSpace):
            return iter(self._traced_general) if self.is_midway else self.members.general()
        if self.is_positive.any():
            return self.members.general()
        # As in a worked solution, a member for values that no example shows may be left out.
        needs_other = ShownValuesSpace(self.table, self.state.problem.bias).needs_other_value
        shown = filterfalse(needs_other, self.members.general())
        return chain([next(shown, self.space.bottom)], shown)

    def listed(self, name: str) -> list[Any]:
        if len(members := list(islice(self.boundary(name), MAX_MEMBERS + 1))) > MAX_MEMBERS:
            raise ResourceError(f"{name} has over {MAX_MEMBERS:,} members. Take a smaller table.")
        return members

    @cached_property
    def _traced_general(self) -> list[Term]:
        """A G of clauses is bounded, and midway its bounds are those of the worked solution."""
        assert isinstance(self.space, ClauseSpace)
        updates = search.trace(_ALGORITHM, self.space, self.state.problem.table)
        return next(islice(updates, len(self.rows), None)).boundaries["G"]

    def about_hypothesis(self, clauses: Sequence[Term]) -> list[Mistake]:
        """One hypothesis of the space, or several clauses of which any may cover an example."""
        if not self.state.problem.is_structured and len(clauses) == 1:
            return list(self._about_member(clauses[0], self._read(clauses[0])))
        subject = show(clauses[0]) if len(clauses) == 1 else "The program"
        covered = covered_by_clauses(self.state, clauses, self.table)
        found = list(self._counter_examples(subject, covered))
        lacks_negatives = self.state.problem.is_structured and self.is_positive.all()
        if lacks_negatives and not found and not self.is_midway:
            return closed_world_mistakes(self.state, subject, clauses)
        return found

    def about_emptiness(self, is_empty: bool) -> list[Mistake]:
        fitting = next(self.members.specific(), None)
        if is_empty == (fitting is None):
            return []
        if fitting is None:
            examples = plural(len(self.rows), "example")
            text = f"The version space is empty: no hypothesis fits the {examples}."
            return [Mistake("empty", text, "false")]
        term = self.space.term(fitting)
        return [Mistake("not_empty", f"The version space is not empty: {show(term)} fits.", term)]

    def about_boundary(self, name: str, given: Sequence[Term]) -> list[Mistake]:
        found = list[Mistake]()
        listed = list(map(self._read, given))
        for written, member in zip(given, listed, strict=True):
            wrong = list(self._about_member(written, member))
            found += wrong or self._about_extremity(name, written, member)
        lacking = (m for m in self.boundary(name) if not any(self._alike(m, h) for h in listed))
        for member in islice(lacking, MISSING_MEMBERS_SHOWN):
            text = f"{name} lacks {self._text(member)}."
            found.append(Mistake("lacks", text, self.space.term(member)))
        return found

    def _text(self, member: Any, written: Term | None = None) -> str:
        if self.mitchell and isinstance(self.space, AttributeSpace):
            return mitchell_text(self.space, Line("", member))
        return show(self.space.term(member) if written is None else written)

    def _instance_text(self, instance: Term) -> str:
        if self.mitchell:
            return mitchell_text(self.space, Line("", instance=instance))
        return show(instance)

    def _alike(self, one: Any, other: Any) -> bool:
        return self.space.more_general(one, other) and self.space.more_general(other, one)

    def _read(self, hypothesis: Term) -> Any:
        schema, head = self.state.schema, split_clause(hypothesis)[0]
        has_head = indicator(head) == indicator(concept_head(self.state))
        if isinstance(self.space, ClauseSpace):
            if has_head or hypothesis == "false":
                return hypothesis
            if type(hypothesis) is Var:
                return self.space.top
        elif conjunction := HypothesisReader(self.state).conjunction(hypothesis):
            return conjunction
        elif is_struct(head, schema.name, schema.arity):
            for order, slot in zip(self.state.space.orders, head.args, strict=False):
                for value in set_members(slot):
                    if type(value) is str and value not in value_names(order):
                        raise ConceptLearnError(foreign_value(order.attribute, value))
        raise not_a_hypothesis(self.state, hypothesis)

    def _about_member(self, written: Term, member: Any) -> Iterator[Mistake]:
        text, space = self._text(member, written), self.space
        yield from self._counter_examples(text, space.covered_rows(member, self.table))
        if isinstance(space, AttributeSpace) and member != space.bottom:
            closures = space.closures(member)
            if member not in closures:
                nearest = space.term(closures[0])
                text += " needs an operator that is off."
                text += f" The nearest hypothesis is {self._text(closures[0])}."
                yield Mistake("inexpressible", text, nearest)

    def _counter_examples(self, subject: str, covered: Mask) -> Iterator[Mistake]:
        for kind, wrong, verb in (
            ("misses", self.is_positive & ~covered, "is too specific: it misses the positive"),
            ("covers", covered & ~self.is_positive, "is too general: it covers the negative"),
        ):
            if not wrong.any():
                continue
            first, *others = self.rows[wrong].tolist()
            instance = self.state.examples.instance(first)
            text = f"{subject} {verb} example {first + 1}, {self._instance_text(instance)}."
            if others:
                noun = "examples" if others[1:] else "example"
                text += f" It also {kind} {noun} {listing(row + 1 for row in others)}."
            yield Mistake(kind, text, instance)

    def _about_extremity(self, name: str, written: Term, member: Any) -> Iterator[Mistake]:
        """Whether a hypothesis that fits lies on the boundary."""
        word = "specific" if name == "S" else "general"
        if (better := self._beyond(name, member)) is None:
            limit = plural(SpaceOptions().max_literals, "literal")
            text = f"{show(written)} fits, but {name} is searched only up to {limit}."
            yield Mistake("out_of_bounds", text, written)
        elif not self._alike(better, member):
            term = self.space.term(better)
            text = f"{self._text(member, written)} is not in {name}:"
            text += f" {self._text(better)} is more {word}, and fits too."
            yield Mistake(f"not_most_{word}", text, term)

    def _beyond(self, name: str, member: Any) -> Conjunction | Term | None:
        """A member of the boundary that is at least as extreme as a hypothesis that fits."""
        is_above = self.space.more_general
        if name == "S":
            return next((s for s in self.boundary("S") if is_above(member, s)), None)
        if member == self.space.bottom:
            return next(self.boundary("G"), None)
        if isinstance(self.members, ConjunctionVersionSpace):
            # G may be too large to list, so only its part above this member is searched.
            above = ConjunctionVersionSpace(self.state.space, member, self.members.negatives)
            return next(above.general())
        return next((g for g in self.boundary("G") if is_above(g, member)), None)
