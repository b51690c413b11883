"""A version space of conjunctions, kept as the hull of the positives and the negatives (Hirsh).

S, G and the class of an instance all follow from those two, and none of them needs G listed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain
from operator import and_
from random import Random

import numpy as np

from conceptlearn.data.bits import all_bits, lowest, to_bits, to_mask
from conceptlearn.data.table import Array, Mask
from conceptlearn.errors import ResourceError
from conceptlearn.parallel import in_parallel
from conceptlearn.version_spaces.attributes.estimating import Estimate, estimate_count
from conceptlearn.version_spaces.attributes.hitting_sets import GeneralBoundary
from conceptlearn.version_spaces.attributes.order import ANY
from conceptlearn.version_spaces.attributes.space import (
    AttributeSpace,
    Columns,
    Conjunction,
    Point,
    point_at,
    replaced,
)
from conceptlearn.version_spaces.space import Boundaries, Collapsed, Tally

MAX_STEPS_BETWEEN_MEMBERS = 1_000_000
# Looking for redundant negatives stops after this many in a row that make none redundant.
PATIENCE = 300
NEGATIVES_SIFTED_AFRESH = 20_000
SAMPLING_STEP = 50
CACHED_BITS = 2**30


class VersionSpace(Boundaries[Conjunction]):
    space: AttributeSpace

    def __init__(self, space: AttributeSpace, seed: Conjunction, negatives: Columns) -> None:
        self.space, self.seed, self.negatives = space, seed, negatives
        self.orders = [order for order in space.orders if seed[order.position] is not ANY]

    @classmethod
    def of(
        cls, space: AttributeSpace, columns: Columns, positive: Array, negative: Array
    ) -> VersionSpace:
        """The space of the examples in the given rows."""
        seed = space.hull(columns, positive)
        return cls(space, seed, _taken(seed, columns, negative))

    def with_positive(self, instance: Point) -> VersionSpace:
        return VersionSpace(self.space, self.space.stretched(self.seed, instance), self.essential)

    def __contains__(self, hypothesis: Conjunction) -> bool:
        fits = self.space.more_general(hypothesis, self.seed)
        return fits and not self.space.covered(hypothesis, self.negatives).any()

    def specific(self) -> Iterator[Conjunction]:
        """Choose among each attribute's least constraints, so long as no negative is covered."""
        closures = [order.closures(self.seed[order.position]) for order in self.space.orders]
        sure = tuple(options[0] if len(options) == 1 else ANY for options in closures)
        forks = [
            [(n, e, to_bits(self.space.orders[n].covers(e, self.negatives[n]))) for e in options]
            for n, options in enumerate(closures)
            if len(options) > 1
        ]
        stuck = (list(accumulate((bits for *_, bits in fork), and_))[-1] for fork in forks[::-1])
        hopeless = list(accumulate(stuck, and_, initial=-1))[::-1]
        pending = [(0, sure, to_bits(self.space.covered(sure, self.negatives)))]
        steps = 0
        while pending:
            depth, hypothesis, covered = pending.pop()
            if (steps := steps + 1) > MAX_STEPS_BETWEEN_MEMBERS:
                raise ResourceError(
                    f"the search for S passed its limit of {MAX_STEPS_BETWEEN_MEMBERS:,} steps."
                    " Give fewer values several parents."
                )
            if covered & hopeless[depth]:
                continue
            if depth == len(forks):
                steps = 0
                yield hypothesis
                continue
            for position, element, bits in reversed(forks[depth]):
                pending.append((depth + 1, replaced(hypothesis, position, element), covered & bits))

    def general(self) -> Iterator[Conjunction]:
        return self._or_bottom(lambda: self._boundary.members())

    def cheapest(self, costs: Sequence[int]) -> Iterator[Conjunction]:
        return self._or_bottom(lambda: self._boundary.cheapest_first(costs))

    def _or_bottom(self, search: Callable[[], Iterator[Conjunction]]) -> Iterator[Conjunction]:
        """If every instance is a negative example, `false` is all that is left."""
        if self.is_collapsed():
            return iter(())
        members = search()
        return chain([next(members, self.space.bottom)], members)

    def tally(self, saved: list[int]) -> Tally:
        from conceptlearn.version_spaces.attributes.counting import Diagram

        return Diagram(self.space, self.seed, self.essential, saved)

    def estimate(self, random: Random) -> Estimate:
        if self.is_collapsed():
            return Estimate(0, 0, 0)
        return estimate_count(self.space, self.seed, self.essential, random)

    @cached_property
    def _boundary(self) -> GeneralBoundary:
        return GeneralBoundary(self.space, self.seed, self.essential)

    @cached_property
    def essential(self) -> Columns:
        """The negatives, less most of those that leaving out another one leaves out too."""
        negatives = self.negatives
        if len(negatives[0]) > NEGATIVES_SIFTED_AFRESH:
            # Where a few of a sample are essential, they make nearly all the others needless.
            sample = VersionSpace(self.space, self.seed, [c[::SAMPLING_STEP] for c in negatives])
            if len(sample.essential[0]) < PATIENCE:
                rest = _taken(self.seed, negatives, np.flatnonzero(~sample._shadowed(negatives)))
                negatives = list(map(np.concatenate, zip(sample.essential, rest, strict=True)))
        return self._sifted(negatives)

    def _sifted(self, negatives: Columns) -> Columns:
        size = len(negatives[0])
        ways_out = np.zeros(size, np.uint16)
        for order in self.orders:
            ways_out += ~order.covers(self.seed[order.position], negatives[order.position])
        columns = _taken(self.seed, negatives, np.argsort(ways_out, kind="stable"))
        shadows = Shadows(self.space, self.seed, columns)
        kept, unseen, idle = 0, all_bits(size), 0
        while unseen and idle < PATIENCE:
            row = lowest(unseen)
            shadow = shadows.of(point_at(columns, row)) | 1 << row
            idle = 0 if (shadow & (kept | unseen)).bit_count() > 1 else idle + 1
            kept, unseen = kept & ~shadow | 1 << row, unseen & ~shadow
        return _taken(self.seed, columns, np.flatnonzero(to_mask(kept | unseen, size)))

    def verdicts(self, columns: Columns) -> tuple[Mask, Mask]:
        if self.is_collapsed():
            raise Collapsed
        size = len(columns[0])
        positive, negative = np.ones(size, bool), np.zeros(size, bool)
        for member in self.specific():
            positive &= self.space.covered(member, columns)
        in_bulk = size * 20 > len(self.essential[0])
        if in_bulk:
            negative = self._shadowed(columns)
        if not in_bulk or any(order.branches for order in self.orders):
            self._settle(columns, np.flatnonzero(~positive & ~negative), negative)
        return positive, negative

    def _shadowed(self, columns: Columns) -> Mask:
        shadows, shadowed = Shadows(self.space, self.seed, columns), 0
        for negative in zip(*(column.tolist() for column in self.essential), strict=True):
            shadowed |= shadows.of(negative)
        return to_mask(shadowed, len(columns[0]))

    def _settle(self, columns: Columns, rows: Array, negative: Mask) -> None:
        """An instance is negative if adding it as a positive leaves no hypothesis."""
        collapses: dict[Conjunction, bool] = {}
        for row in rows.tolist():
            grown = self.with_positive(point_at(columns, row))
            if grown.seed not in collapses:
                collapses[grown.seed] = grown.is_collapsed()
            negative[row] = collapses[grown.seed]


class Shadows:
    """The shadow of a negative is the rows that no hypothesis covers without covering it too."""

    def __init__(self, space: AttributeSpace, seed: Conjunction, columns: Columns) -> None:
        self.orders = [order for order in space.orders if seed[order.position] is not ANY]
        self.seed, self.columns = seed, columns
        self.size = len(columns[0])
        self.cache: dict[tuple[int, float], int] = {}

    def of(self, negative: Point) -> int:
        shadow = all_bits(self.size)
        for order in self.orders:
            position, value = key = order.position, negative[order.position]
            if (bits := self.cache.get(key)) is None:
                if order.allows(self.seed[position], value):
                    continue  # No hypothesis leaves it out by this attribute.
                bits = to_bits(~order.escapes(self.seed[position], value, self.columns[position]))
                if len(self.cache) * self.size < CACHED_BITS:
                    self.cache[key] = bits
            shadow &= bits
        return shadow


def _taken(seed: Conjunction, columns: Columns, rows: Array) -> Columns:
    """Some rows of the columns that still matter. The others take no memory."""
    unused = np.broadcast_to(np.uint8(0), len(rows))

    def taken(position: int) -> Array:
        return unused if seed[position] is ANY else columns[position].take(rows)

    return in_parallel(taken, range(len(seed)), len(rows))
