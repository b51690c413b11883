"""Checking a student's answer, with an example or a hypothesis that proves each mistake."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from conceptlearn.data.instances import foreign_value, shape
from conceptlearn.data.words import number_in
from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.hypotheses import HypothesisReader
from conceptlearn.knowledge.state import State
from conceptlearn.logic.printing import brief, plain_text, show
from conceptlearn.logic.terms import String, Term, Var, is_struct, split_clause, struct
from conceptlearn.version_spaces.attributes.order import Order
from conceptlearn.version_spaces.attributes.space import Conjunction
from conceptlearn.version_spaces.attributes.value_sets import ValueSets
from conceptlearn.version_spaces.attributes.version_space import ConjunctionVersionSpace
from conceptlearn.version_spaces.model import SpaceSettings, VersionSpaceModel

MISSING_MEMBERS_SHOWN = 5
_MITCHELL = re.compile(r"\s*[<\u27e8](.*)[>\u27e9]\s*")


class Mistake(NamedTuple):
    kind: str
    text: str
    proof: Term


def is_mitchell(text: str) -> bool:
    return bool(_MITCHELL.fullmatch(text))


def from_mitchell(hypothesis: Term, state: State, blank: Term | None = None) -> Term:
    """Read text such as `<Sunny, ?, Strong>`, with `blank` for `?`. Any other term stays."""
    is_text = type(hypothesis) in (str, String)
    if not (found := is_text and _MITCHELL.fullmatch(plain_text(hypothesis))):
        return hypothesis
    cells, values = [cell.strip() for cell in found[1].split(",")], list[Term]()
    if "\u2205" in cells or "{}" in cells:
        return "false"
    for order, cell in zip(state.space.orders, cells, strict=False):
        known = {plain_text(name).casefold(): name for name in _names(order)}
        written = cell if (number := number_in(cell)) is None else number
        is_blank = cell in ("?", "_")
        values.append((blank or Var()) if is_blank else known.get(cell.casefold(), written))
    return struct(state.schema.name, *values, *cells[len(values) :])


def _names(order: Order) -> list[Term]:
    nodes = order.named if isinstance(order, ValueSets) else ()
    return [*nodes, *order.attribute.values]


def mistakes(state: State, hypothesis: Term) -> list[Mistake]:
    return list(_Checker(state).about(from_mitchell(hypothesis, state)))


def boundary_mistakes(
    state: State, specific: Sequence[Term] | None, general: Sequence[Term] | None
) -> list[Mistake]:
    checker, found = _Checker(state), list[Mistake]()
    for name, given in ("S", specific), ("G", general):
        if given is not None:
            found += checker.about_boundary(name, [from_mitchell(h, state) for h in given])
    return found


class _Checker:
    def __init__(self, state: State) -> None:
        self.state, self.space = state, state.space
        self.model = VersionSpaceModel(state.problem, state.space, SpaceSettings())

    def _read(self, hypothesis: Term) -> Conjunction:
        if conjunction := HypothesisReader(self.state).conjunction(hypothesis):
            return conjunction
        schema, head = self.state.schema, split_clause(hypothesis)[0]
        if is_struct(head, schema.name, schema.arity):
            for order, slot in zip(self.space.orders, head.args, strict=False):
                if type(slot) is str and slot not in _names(order):
                    raise ConceptLearnError(foreign_value(order.attribute, slot))
        about = brief(shape(schema))
        raise ConceptLearnError(f"{brief(hypothesis)} is not a hypothesis about {about}.")

    def about(self, hypothesis: Term) -> Iterator[Mistake]:
        conjunction, text = self._read(hypothesis), show(hypothesis)
        covered = self.space.covered(conjunction, self.model.columns)
        positive = self.model.is_positive
        for kind, wrong, verb in (
            ("misses", positive & ~covered, "is too specific: it misses the positive"),
            ("covers", covered & ~positive, "is too general: it covers the negative"),
        ):
            for row in np.flatnonzero(wrong)[:1].tolist():
                instance = self.state.examples.instance(row)
                yield Mistake(kind, f"{text} {verb} example {row + 1}, {show(instance)}.", instance)
        if conjunction not in (closures := self.space.closures(conjunction)):
            nearest = self.space.term(closures[0])
            text += f" needs an operator that is off. The nearest hypothesis is {show(nearest)}."
            yield Mistake("inexpressible", text, nearest)

    def about_boundary(self, name: str, given: list[Term]) -> Iterator[Mistake]:
        members = self.model.strict
        for hypothesis in given:
            if wrong := list(self.about(hypothesis)):
                yield from wrong
            elif (better := self._beyond(name, own := self._read(hypothesis))) != own:
                word, term = "specific" if name == "S" else "general", self.space.term(better)
                reason = f"{show(term)} is more {word}, and fits too"
                text = f"{show(hypothesis)} is not in {name}: {reason}."
                yield Mistake(f"not_most_{word}", text, term)
        listed = set(map(self._read, given))
        boundary = members.specific() if name == "S" else members.general()
        lacking = (member for member in boundary if member not in listed)
        for term in map(self.space.term, islice(lacking, MISSING_MEMBERS_SHOWN)):
            yield Mistake("lacks", f"{name} lacks {show(term)}.", term)

    def _beyond(self, name: str, member: Conjunction) -> Conjunction:
        """A member of the boundary that is at least as extreme as a hypothesis that fits."""
        strict = self.model.strict
        if name == "S":
            return next(s for s in strict.specific() if self.space.more_general(member, s))
        return next(ConjunctionVersionSpace(self.space, member, strict.negatives).general())
