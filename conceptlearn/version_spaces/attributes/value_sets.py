"""Orders whose constraints are sets of values: a given family of sets, or all of them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from conceptlearn.data.schema import Attribute
from conceptlearn.data.table import Array, Mask
from conceptlearn.logic.terms import Term
from conceptlearn.model.conditions import NoneOf, OneOf, Test, among
from conceptlearn.version_spaces.attributes.order import (
    ANY,
    EMPTY,
    Element,
    Factor,
    Option,
    Order,
    chain,
)

type Codes = frozenset[int]


class Node(NamedTuple):
    """What a set is called, if anything, and the operator that leads to it."""

    name: Term | None
    operator: str


class ValueSets(Order):
    """An open domain has one more code than values, which stands for any other value.

    `named` gives the set below each node that the operators reach. If the table has `stored` the
    values as numbers, then `attribute` lists those that occur.
    """

    def __init__(
        self,
        position: int,
        attribute: Attribute,
        nodes: Mapping[Codes, Node],
        named: Mapping[Term, Codes],
        stored: Attribute,
        below: Mapping[int, Codes],
    ) -> None:
        super().__init__(position, attribute)
        self.nodes, self.named, self.stored = nodes, named, stored
        # For each value that is also a node, the values below it.
        self.below = below
        self.codes = range(1, attribute.other_code + attribute.open)

    @cached_property
    def cells(self) -> int:
        return len(self.codes)

    def coordinates(self, column: Array) -> Array:
        if not self.stored.is_coded:
            numbers, inverse = np.unique(column, return_inverse=True)
            codes = [self.attribute.code_of(self.stored.term_of(number)) for number in numbers]
            return np.array(codes, int)[inverse]
        other = self.attribute.other_code
        return np.minimum(column, other) if column.max(initial=0) > other else column

    def normal(self, codes: Iterable[int]) -> Element:
        members = frozenset(codes)
        return ANY if len(members) == self.cells else members

    def members(self, element: Element) -> Codes:
        return frozenset(self.codes) if element is ANY else frozenset(element)

    def point(self, value: float) -> Element:
        return self.normal([int(value)]) if int(value) in self.codes else ANY

    def hull(self, values: Array) -> Element:
        present = np.flatnonzero(np.bincount(values)).tolist()
        if not present:
            return EMPTY
        return self.normal(present) if present[0] and present[-1] <= self.cells else ANY

    def extremes(self, values: Array) -> list[int]:
        """The first row of each value, until those so far leave only `_`."""
        firsts = np.full(self.cells + 2, len(values))
        firsts[values[::-1]] = np.arange(len(values) - 1, -1, -1)
        chosen, hull = [], EMPTY
        for position in sorted(set(firsts.tolist()) - {len(values)}):
            chosen.append(position)
            hull = self.union(hull, self.point(values[position]))
            if self.is_free(hull):
                break
        return chosen

    def is_closed(self, element: Element) -> bool:
        inner = self.below.keys() & element if self.below else ()
        return not inner or all(self.below[code] <= element for code in inner)

    def name(self, element: Element) -> Term | None:
        if len(element) == 1 and min(element) != self.attribute.other_code:
            return self.attribute.term_of(min(element))
        return self.nodes[element].name if element in self.nodes else None

    def tests(self, element: Element) -> list[Test]:
        if self.attribute.other_code in element:
            return [NoneOf(self.position, tuple(c for c in self.codes if c not in element))]
        return [OneOf(self.position, tuple(sorted(element)))]

    def passing(self, test: Test) -> Element:
        if not isinstance(test, OneOf | NoneOf):
            raise ValueError(test)
        return self.normal((np.flatnonzero(test.holds(np.array(self.codes))) + 1).tolist())

    def _includes(self, general: Codes, specific: Codes) -> bool:
        return general >= specific

    def _allows(self, element: Codes, value: float) -> bool:
        return value in element

    def _covers(self, element: Codes, values: Array) -> Mask:
        return among(values, element)

    def _union(self, left: Codes, right: Codes) -> Element:
        return self.normal(left | right)

    def _meet(self, left: Codes, right: Codes) -> Element:
        return left & right


class Family(ValueSets):
    """Each value, and the sets that hierarchies and operators add."""

    @cached_property
    def constraints(self) -> list[Codes]:
        """All but ANY and EMPTY."""
        inner = {self.attribute.code_of(name): codes for name, codes in self.named.items()}
        inner.pop(self.attribute.other_code, None)
        own = (inner.get(code, frozenset([code])) for code in self.codes)
        return [s for s in dict.fromkeys([*own, *self.nodes]) if len(s) < self.cells]

    @cached_property
    def _containing(self) -> dict[int, list[Codes]]:
        containing = defaultdict(list)
        for codes in sorted(self.constraints, key=len):
            for code in codes:
                containing[code].append(codes)
        return containing

    @cached_property
    def has_several_lggs(self) -> bool:  # type: ignore[override]
        nests = self._containing.values() if self.nodes else ()
        return any(not a < b for sets in nests for a, b in pairwise(sets))

    def above(self, seed: Element) -> list[Codes]:
        """The constraints other than ANY that include a seed."""
        if seed is ANY or seed == EMPTY:
            return [] if seed is ANY else self.constraints
        if not self.nodes:
            return [seed] if len(seed) == 1 else []
        return [codes for codes in self._containing[min(seed)] if codes >= seed]

    def closures(self, hull: Element) -> list[Element]:
        if not self.nodes:
            return [ANY if hull is ANY or len(hull) > 1 else hull]
        return [hull] if hull == EMPTY else least(self.above(hull)) or [ANY]

    def avoiding(self, element: Element, value: float) -> list[Element]:
        return self._greatest([s for s in self._below(element) if value not in s])

    def escapes(self, seed: Element, value: float, values: Array) -> Mask:
        return among(values, EMPTY.union(*(s for s in self.above(seed) if value not in s)))

    def factors(self, seed: Element, values: Array | None) -> list[Factor]:
        elements = [ANY, *self.above(seed)]
        index = {element: n for n, element in enumerate(elements)}
        parents = (tuple(index[p] for p in self.neighbours(e, upward=True)) for e in elements)
        return [list(map(Option, elements, parents, strict=False))]

    def neighbours(self, element: Element, upward: bool) -> Iterable[Element]:
        if not upward:
            return self._greatest(self._below(element))
        if element is ANY:
            return []
        return least([codes for codes in self.above(element) if codes != element]) or [ANY]

    def operator(self, element: Element) -> str:
        return self.nodes[element].operator if element in self.nodes else "climb_hierarchy"

    def size(self) -> int:
        return len(self.constraints) + 1

    def _below(self, element: Element) -> list[Codes]:
        return [codes for codes in self.constraints if element is ANY or codes < element]

    def _greatest(self, sets: list[Codes]) -> list[Element]:
        present = set(sets)
        return [s for s in sets if not any(t in present and t != s for t in self.above(s))]


class Subsets(ValueSets):
    """Every set of values, as `add_disjunct` allows."""

    def avoiding(self, element: Element, value: float) -> list[Element]:
        if value not in self.codes:
            return list(self.neighbours(ANY, upward=False))
        return [rest] if (rest := self.members(element) - {int(value)}) else []

    def escapes(self, seed: Element, value: float, values: Array) -> Mask:
        spare = self.members(ANY) - seed
        # Leaving out any one value leaves out a missing value too.
        only_spare = spare if len(spare) == 1 else EMPTY
        barred = {int(value)} if value in self.codes else only_spare
        return among(values, self.members(ANY) - barred)

    def factors(self, seed: Element, values: Array | None) -> list[Factor]:
        everything = self.members(ANY)
        wanted = everything if values is None else self.members(self.hull(values))
        rests = (everything - {code} for code in sorted(wanted - self.members(seed)))
        return [chain([rest]) for rest in rests if rest]

    def neighbours(self, element: Element, upward: bool) -> Iterable[Element]:
        members = self.members(element)
        if upward:
            return (self.normal(members | {code}) for code in self.codes if code not in members)
        return (members - {code} for code in sorted(members) if len(members) > 1)

    def operator(self, element: Element) -> str:
        return "add_disjunct"

    def size(self) -> int:
        return int(2**self.cells - 1)


def least(sets: list[Codes]) -> list[Element]:
    found: list[Codes] = []
    for codes in sorted(sets, key=len):
        if not any(smaller <= codes for smaller in found):
            found.append(codes)
    return found
