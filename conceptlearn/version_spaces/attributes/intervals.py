"""Orders whose constraints are intervals: of ordered names, integers, reals or dates."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from conceptlearn.data.instances import foreign_value
from conceptlearn.data.schema import Attribute, Kind
from conceptlearn.data.table import Array, Mask
from conceptlearn.errors import ConceptLearnError, ResourceError
from conceptlearn.logic.terms import Term
from conceptlearn.model.conditions import Compare, OneOf, Test
from conceptlearn.version_spaces.attributes.order import ANY, EMPTY, Element, Factor, Order, chain

MAX_LISTED_BOUNDS = 100_000

# A number, and -1, 0 or 1 for just below it, at it or just above it. These compare as tuples do.
type Bound = tuple[float, int]


class Interval(NamedTuple):
    low: Bound
    high: Bound


class Intervals(Order):
    """Bounds lie on a line of `cells`, numbered from 0. Here each whole number is a cell."""

    def __init__(self, position: int, attribute: Attribute) -> None:
        super().__init__(position, attribute)
        ends = (1, len(attribute.values)) if attribute.is_coded else (attribute.low, attribute.high)
        self.whole = Interval((ends[0], 0), (ends[1], 0))

    @property
    def cells(self) -> int:
        return self.cell(self.whole.high) + 1

    def cell(self, bound: Bound) -> int:
        return int(bound[0] - self.whole.low[0])

    def bound(self, cell: int, is_low: bool) -> Bound:
        return self.whole.low[0] + cell, 0

    def beyond(self, value: float, side: int) -> Bound:
        """The nearest bound on one side of a value."""
        return (math.floor(value) + 1 if side > 0 else math.ceil(value) - 1), 0

    def coordinates(self, column: Array) -> Array:
        if self.attribute.kind is Kind.INTEGER:
            low, high = self.attribute.low, self.attribute.high
            if (outside := (column < low) | (column > high) | (column % 1 > 0)).any():
                value = self.attribute.term_of(column[outside][0])
                raise ConceptLearnError(foreign_value(self.attribute, value))
        return column

    def between(self, low: Bound, high: Bound) -> Element:
        interval = Interval(max(low, self.whole.low), min(high, self.whole.high))
        if interval.low > interval.high:
            return EMPTY
        return ANY if interval == self.whole else interval

    def extent(self, element: Element) -> Interval:
        """The ends of a constraint. Those of EMPTY are crossed over."""
        if element == EMPTY:
            return Interval(self.whole.high, self.whole.low)
        return self.whole if element is ANY else Interval(*element)

    def is_known(self, value: float) -> bool:
        return self.whole.low[0] <= value <= self.whole.high[0]

    def point(self, value: float) -> Element:
        return self.between((value, 0), (value, 0)) if self.is_known(value) else ANY

    def hull(self, values: Array) -> Element:
        if not len(values):
            return EMPTY
        return self.union(self.point(values.min().item()), self.point(values.max().item()))

    def extremes(self, values: Array) -> list[int]:
        return [int(values.argmin()), int(values.argmax())]

    def avoiding(self, element: Element, value: float) -> list[Element]:
        if not self.is_known(value):
            return list(self.neighbours(ANY, upward=False))
        low, high = self.extent(element)
        sides = self.between(low, self.beyond(value, -1)), self.between(self.beyond(value, 1), high)
        return [side for side in sides if side != EMPTY]

    def escapes(self, seed: Element, value: float, values: Array) -> Mask:
        escaped = np.zeros(len(values), bool)
        for side in self.avoiding(ANY, value):
            if self.includes(side, seed):
                escaped |= self.covers(side, values)
        return escaped

    def factors(self, seed: Element, values: Array | None) -> list[Factor]:
        lows, highs = self._all_bounds(seed) if values is None else self._bounds_beside(values)
        (first, last), (low, high) = self.whole, self.extent(seed)
        return [
            chain(Interval(b, last) for b in sorted(lows) if first < b <= low),
            chain(Interval(first, b) for b in sorted(highs, reverse=True) if high <= b < last),
        ]

    def _bounds_beside(self, values: Array) -> tuple[set[Bound], set[Bound]]:
        known = [value for value in np.unique(values).tolist() if self.is_known(value)]
        lows, highs = ({self.beyond(value, side) for value in known} for side in (1, -1))
        if self.hull(values) is ANY and self.cells > 1:
            lows.add(self.bound(1, is_low=True))
            highs.add(self.bound(self.cells - 2, is_low=False))
        return lows, highs

    def _all_bounds(self, seed: Element) -> tuple[set[Bound], set[Bound]]:
        low, high = map(self.cell, self.extent(seed))
        if low + self.cells - high > MAX_LISTED_BOUNDS:
            raise ResourceError(
                f"{self.attribute.name} has over {MAX_LISTED_BOUNDS:,} bounds to try."
                " Declare a narrower domain."
            )
        lows = {self.bound(cell, is_low=True) for cell in range(low + 1)}
        return lows, {self.bound(cell, is_low=False) for cell in range(high, self.cells)}

    def neighbours(self, element: Element, upward: bool) -> Iterable[Element]:
        low, high = self.extent(element)
        step = 1 if upward else -1
        lower, upper = self.cell(low) - step, self.cell(high) + step
        moved = [self.between(self.bound(lower, True), high)] if 0 <= lower < self.cells else []
        moved += [self.between(low, self.bound(upper, False))] if 0 <= upper < self.cells else []
        return [interval for interval in moved if interval != EMPTY]

    def name(self, element: Element) -> Term | None:
        return self.attribute.term_of(element.low[0]) if element.low == element.high else None

    def operator(self, element: Element) -> str:
        return "widen_interval"

    def size(self) -> int:
        return self.cells * (self.cells + 1) // 2

    def tests(self, element: Element) -> list[Test]:
        (low, strict_low), (high, strict_high) = element
        if self.attribute.is_coded:
            return [OneOf(self.position, tuple(range(int(low), int(high) + 1)))]
        if element.low == element.high:
            return [Compare(self.position, "=:=", low)]
        lower = Compare(self.position, ">" if strict_low else ">=", low)
        upper = Compare(self.position, "<" if strict_high else "=<", high)
        ends = zip((lower, upper), element, self.whole, strict=True)
        return [test for test, end, limit in ends if end != limit]

    def passing(self, test: Test) -> Element:
        if isinstance(test, OneOf) and not test.codes:
            return EMPTY
        if isinstance(test, OneOf) and test.codes[-1] - test.codes[0] < len(test.codes):
            return self.between((test.codes[0], 0), (test.codes[-1], 0))
        if not isinstance(test, Compare) or test.relation == "=\\=":
            raise ValueError(test)
        low, high = self.whole
        if test.relation not in ("<", "=<"):
            low = self.beyond(test.bound, 1) if test.relation == ">" else self._at(test.bound, 1)
        if test.relation not in (">", ">="):
            high = self.beyond(test.bound, -1) if test.relation == "<" else self._at(test.bound, -1)
        return self.between(low, high)

    def _at(self, value: float, side: int) -> Bound:
        return (value, 0) if value == int(value) else self.beyond(value, side)

    def _includes(self, general: Interval, specific: Interval) -> bool:
        return general.low <= specific.low and specific.high <= general.high

    def _allows(self, element: Interval, value: float) -> bool:
        return element.low <= (value, 0) <= element.high

    def _covers(self, element: Interval, values: Array) -> Mask:
        (low, strict_low), (high, strict_high) = element
        above: Mask = values > low if strict_low else values >= low
        return above & (values < high if strict_high else values <= high)

    def _union(self, left: Interval, right: Interval) -> Element:
        return self.between(min(left.low, right.low), max(left.high, right.high))

    def _meet(self, left: Interval, right: Interval) -> Element:
        return self.between(max(left.low, right.low), min(left.high, right.high))


class RealIntervals(Intervals):
    """Each observed number is a cell, and so is each gap beside one."""

    def __init__(self, position: int, attribute: Attribute, observed: Array) -> None:
        super().__init__(position, attribute)
        self.observed = observed

    @cached_property
    def cuts(self) -> Array:
        return np.unique(self.observed[~np.isnan(self.observed)])

    def cell(self, bound: Bound) -> int:
        rank = int(np.searchsorted(self.cuts, bound[0]))
        is_cut = rank < len(self.cuts) and self.cuts[rank] == bound[0]
        return 2 * rank + (1 + bound[1] if is_cut else 0)

    def bound(self, cell: int, is_low: bool) -> Bound:
        if cell == (0 if is_low else 2 * len(self.cuts)):
            return self.whole.low if is_low else self.whole.high
        side = 0 if cell % 2 else 1 if is_low else -1
        return self.cuts.item((cell - 1 - side) // 2), side

    def beyond(self, value: float, side: int) -> Bound:
        return value, side

    def _at(self, value: float, side: int) -> Bound:
        return value, 0
