"""Candidate splits: the conditions by which a rule can be refined, scored from histograms.

An ordering lists one attribute's bins, and each prefix of it is a candidate. A nominal attribute
has one ordering, sorted anew for each rule. Any other has an ascending and a descending one, and
two more that begin with the missing values, if it has any.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Array, Mask
from conceptlearn.rules.binning import BinCondition, BinnedTable, RuleCoverage

# Scores conditions by the positives and the negatives that each would still cover, given the
# precision without it.
type Merit = Callable[[Array, Array, float], Array]
type Scored = list[tuple[float, BinCondition]]

# The cache is emptied beyond this many rows in all its keys, which bounds its memory.
MAX_CACHED_ROWS = 2**27
# Added to counts so that FOIL gain is defined for a condition that covers nothing.
EPSILON = 1e-9
# A pseudo-count for each side, so that the commoner of two pure values is the more extreme.
SMOOTHING = 1e-3


def net_gain(positives: Array, negatives: Array, _: float) -> Array:
    """Covered positives less covered negatives: the errors that a rule saves."""
    net: Array = positives - negatives
    return net


def foil_gain(positives: Array, negatives: Array, precision_before: float) -> Array:
    """FOIL's information gain: covered positives times the rise in log2 of the precision."""
    expected_positives = (positives + negatives + EPSILON) * precision_before
    bits: Array = positives * np.log2((positives + EPSILON) / expected_positives)
    return bits


class _Ordering(NamedTuple):
    attribute: int
    upward: bool
    bins: list[int]


class CandidateSplits:
    def __init__(self, binned: BinnedTable, discount: float) -> None:
        """A search pays only the share `discount` of a model's bits, so that weak effects get in.

        Among the many sets of an attribute's values chance would get in too, so what a set costs
        beyond a single value is raised to make up for that.
        """
        self.binned, self._discount = binned, discount
        # A column that is blanked or constant is no choice.
        self._attribute_bits = math.log2(1 + sum(own.min() < own.max() for own in binned.columns))
        positions = sorted(range(len(binned.columns)), key=lambda n: not binned.is_nominal[n])
        self.orderings = [
            ordering for position in positions for ordering in self._orderings_of(position)
        ]
        self.cells = np.full((len(self.orderings), binned.width), binned.empty_cell)
        self.bits = np.full(self.cells.shape, np.inf)
        for n, (position, _, bins) in enumerate(self.orderings):
            self.cells[n, : len(bins)] = binned.offsets[position] + np.array(bins, int)
            self.bits[n, : len(bins)] = self.bits_for(position, np.arange(1, len(bins) + 1))
        self._nominal = np.arange(sum(binned.is_nominal))
        # A search comes back to the same coverage more often than not.
        self._cache: dict[object, Scored] = {}

    def _orderings_of(self, position: int) -> Iterator[_Ordering]:
        known = list(range(1, len(self.binned.contents[position]) + 1))
        if self.binned.is_nominal[position]:
            yield _Ordering(position, False, [0, *known])
            return
        for first in ([], [0]) if self.binned.has_missing(position) else ([],):
            yield _Ordering(position, False, first + known)
            yield _Ordering(position, True, first + known[::-1])

    def bits_for(self, position: int, sizes: Array) -> Array:
        """The description length of a condition on this attribute, for each number of bins."""
        binned = self.binned
        values = len(binned.contents[position]) + binned.has_missing(position)
        ways = [float(2 * values)] * len(sizes)
        if binned.is_nominal[position]:
            ways = [float(math.comb(values, size) or 1) for size in sizes]
        choice = np.log2(ways)
        if binned.is_nominal[position]:
            choice += (1 / self._discount - 1) * np.maximum(choice - math.log2(2 * values or 1), 0)
        bits: Array = self._attribute_bits + choice
        return bits

    def best(self, coverage: RuleCoverage, merit: Merit, bit_cost: float, count: int = 1) -> Scored:
        """The best condition of each of the `count` best orderings, with its penalised merit."""
        key = coverage, merit, bit_cost, count
        if key not in self._cache:
            if len(self._cache) * len(self.binned.table) > MAX_CACHED_ROWS:
                self._cache.clear()
            self._cache[key] = self._search(coverage, merit, bit_cost, count)
        return self._cache[key]

    def _search(self, coverage: RuleCoverage, merit: Merit, bit_cost: float, count: int) -> Scored:
        positives, negatives = map(self.binned.histogram, coverage)
        cells = self._ordered_cells(positives, negatives)
        covered_positives = positives.take(cells).cumsum(axis=1)
        covered_negatives = negatives.take(cells).cumsum(axis=1)
        all_positives, all_negatives = map(int.bit_count, coverage)
        precision = all_positives / (all_positives + all_negatives or 1)
        scores = merit(covered_positives, covered_negatives, precision) - bit_cost * self.bits
        np.putmask(scores, (covered_positives == 0) | (covered_negatives == all_negatives), -np.inf)
        return self.top(scores, cells, positives + negatives, count)

    def top(self, scores: Array, cells: Array, sizes: Array, count: int) -> Scored:
        """The best condition of each of the `count` best orderings. `sizes` is a histogram."""
        found = []
        for _ in range(count):
            ordering, end = divmod(int(scores.argmax()), scores.shape[1])
            if (score := scores.item(ordering, end)) == -np.inf:
                break
            own = cells[ordering]
            found.append((score, self._condition(ordering, own, end, sizes.take(own) > 0)))
            scores[ordering] = -np.inf
        return found

    def _ordered_cells(self, positives: Array, negatives: Array) -> Array:
        """The orderings' cells, with nominal values by falling precision and absent ones last."""
        if not len(self._nominal):
            return self.cells
        counts = positives + negatives
        negative_share = (negatives + SMOOTHING) / (counts + 2 * SMOOTHING)
        return self.sorted_by(np.where(counts, negative_share, np.inf))

    def sorted_by(self, keys: Array) -> Array:
        """The orderings' cells, with each nominal attribute's by the rising key of its cells."""
        own = self.cells[: len(self._nominal)]
        ordered = own[self._nominal[:, None], keys.take(own).argsort(kind="stable")]
        return np.concatenate([ordered, self.cells[len(own) :]])

    def _condition(self, ordering: int, cells: Array, end: int, present: Mask) -> BinCondition:
        """The condition that passes an ordering's bins up to and including `end`.

        Bins without rows go with the larger set, or half to each side of a threshold.
        """
        attribute, upward, _ = self.orderings[ordering]
        bins = cells - self.binned.offsets[attribute]
        passing = np.zeros(self.binned.width, bool)
        failing = present[end + 1 :].nonzero()[0] + end + 1
        if not self.binned.is_nominal[attribute]:
            cut = (end + failing[0] + 1) // 2 if len(failing) else end + 1
            passing[bins[:cut]] = True
        elif len(failing) <= end or 0 in bins[: end + 1]:
            passing[:] = True
            passing[bins[failing]] = False
        else:
            passing[bins[: end + 1]] = True
        return BinCondition(attribute, passing.tobytes(), self.bits.item(ordering, end), upward)
