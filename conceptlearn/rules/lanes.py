"""Finding the best conditions for some stakes.

A lane lists one attribute's bins in some order, and each start of a lane is a condition. A nominal
attribute has one lane, ordered anew for each rule. Any other has one up and one down, and two more
that begin with the missing values, if it has any.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from conceptlearn.data.table import Array, Mask
from conceptlearn.rules.binning import Binned, Choice, Stakes

# Scores conditions by the gains and the losses that each would still cover.
Merit: TypeAlias = Callable[[Array, Array, Stakes], Array]
Scored: TypeAlias = list[tuple[float, Choice]]

ANSWERS_REMEMBERED = 50_000


def net_gain(kept: Array, spoilt: Array, _: Stakes) -> Array:
    net: Array = kept - spoilt
    return net


def information_gain(kept: Array, spoilt: Array, stakes: Stakes) -> Array:
    """FOIL's."""
    before = len(stakes.gains) / (len(stakes.gains) + len(stakes.losses))
    bits: Array = kept * np.log2((kept + 1e-9) / ((kept + spoilt + 1e-9) * before))
    return bits


class _Lane(NamedTuple):
    attribute: int
    upward: bool
    bins: list[int]


class Lanes:
    def __init__(self, binned: Binned) -> None:
        self.binned = binned
        positions = sorted(range(len(binned.columns)), key=lambda n: not binned.is_nominal[n])
        self.lanes = [lane for position in positions for lane in self._lanes_of(position)]
        self.cells = np.full((len(self.lanes), binned.width), binned.empty_cell)
        self.bits = np.full(self.cells.shape, np.inf)
        for cells, bits, (position, _, bins) in zip(self.cells, self.bits, self.lanes, strict=True):
            cells[: len(bins)] = binned.offsets[position] + np.array(bins, int)
            bits[: len(bins)] = self.bits_for(position, np.arange(1, len(bins) + 1))
        # A search comes back to the same stakes more often than not.
        self._answers: dict[object, Scored] = {}

    def _lanes_of(self, position: int) -> Iterator[_Lane]:
        known = list(range(1, len(self.binned.contents[position]) + 1))
        if self.binned.is_nominal[position]:
            yield _Lane(position, False, [0, *known])
            return
        for first in ([], [0]) if self.binned.has_missing(position) else ([],):
            yield _Lane(position, False, first + known)
            yield _Lane(position, True, first + known[::-1])

    def bits_for(self, position: int, sizes: Array) -> Array:
        """What it takes to name an attribute, and a threshold or a set of so many bins."""
        binned = self.binned
        values = len(binned.contents[position]) + binned.has_missing(position)
        ways = [float(2 * values)] * len(sizes)
        if binned.is_nominal[position]:
            ways = [float(math.comb(values, size) or 1) for size in sizes]
        bits: Array = math.log2(len(binned.columns) + 1) + np.log2(ways)
        return bits

    def best(self, stakes: Stakes, merit: Merit, price: float, count: int = 1) -> Scored:
        """The best condition of each of the best lanes, with its merit less its price."""
        key = hash(stakes.gains.tobytes()), hash(stakes.losses.tobytes()), merit, price, count
        if key not in self._answers:
            if len(self._answers) > ANSWERS_REMEMBERED:
                self._answers.clear()
            self._answers[key] = self._search(stakes, merit, price, count)
        return self._answers[key]

    def _search(self, stakes: Stakes, merit: Merit, price: float, count: int) -> Scored:
        gains, losses = map(self.binned.histogram, stakes)
        cells = self._ordered_cells(gains, losses)
        kept, spoilt = gains.take(cells).cumsum(axis=1), losses.take(cells).cumsum(axis=1)
        scores = merit(kept, spoilt, stakes) - price * self.bits
        np.putmask(scores, (kept == 0) | (spoilt == len(stakes.losses)), -np.inf)
        best, found = scores.max(axis=1), []
        for n in np.argsort(-best, kind="stable")[:count]:
            if best[n] > -np.inf:
                present = gains.take(cells[n]) + losses.take(cells[n]) > 0
                found.append((best[n], self._choice(n, cells[n], int(scores[n].argmax()), present)))
        return found

    def _ordered_cells(self, gains: Array, losses: Array) -> Array:
        """Nominal values go from the purest to the least pure, and then come those without rows."""
        if not (nominal := sum(self.binned.is_nominal)):
            return self.cells
        own = self.cells[:nominal]
        good, bad = gains.take(own), losses.take(own)
        impurity = (bad + 1e-3) / (good + bad + 2e-3) + 2 * (good + bad == 0)
        ordered = own[np.arange(nominal)[:, None], impurity.argsort(kind="stable")]
        return np.concatenate([ordered, self.cells[nominal:]])

    def _choice(self, lane: int, cells: Array, end: int, present: Mask) -> Choice:
        """Bins that no row is in go with the larger set, or half to each side of a threshold."""
        attribute, upward, _ = self.lanes[lane]
        bins = cells - self.binned.offsets[attribute]
        passing = np.zeros(self.binned.width, bool)
        failing = present[end + 1 :].nonzero()[0] + end + 1
        if not self.binned.is_nominal[attribute]:
            passing[bins[: (end + failing[0] + 1) // 2 if len(failing) else end + 1]] = True
        elif len(failing) <= end or 0 in bins[: end + 1]:
            passing[:] = True
            passing[bins[failing]] = False
        else:
            passing[bins[: end + 1]] = True
        return Choice(attribute, passing.tobytes(), self.bits.item(lane, end), upward)
