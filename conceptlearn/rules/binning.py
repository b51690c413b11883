"""Discretisation: examples as one-byte bins, and conditions as sets of bins."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from conceptlearn.data.bits import all_bits, to_bits, to_indices
from conceptlearn.data.schema import Kind
from conceptlearn.data.table import Array, Mask, Table, commonest_codes, ordinal_ranks
from conceptlearn.parallel import in_parallel

# A bin is one byte, and two bins are reserved: for missing values, and for the rarest values.
MAX_NAMED_VALUES = 254
# More bins give finer thresholds and a slower search. Chosen default.
NUMBER_BINS = 64
# Quantiles are estimated from at most this many rows, which bounds the sort. Chosen default.
ROWS_FOR_QUANTILES = 50_000
# A histogram is counted in blocks of about this many cells, to stay in the cache. A block is also
# several times the histogram's size, so that adding the counts up stays cheap. Chosen defaults.
_BLOCK_CELLS = 100_000
_MIN_BLOCK_RATIO = 4
# The bitsets of conditions are kept up to this many bits in all.
_CACHED_BITS = 2**29


class BinCondition(NamedTuple):
    """A condition: the bins of one attribute that pass. Bin 0 holds the missing values."""

    attribute: int
    bins: bytes  # a bool for each bin
    bits: float  # what it costs to describe
    upward: bool  # for a threshold, whether the higher values pass

    @property
    def passing(self) -> Mask:
        return np.frombuffer(self.bins, bool)


class RuleCoverage(NamedTuple):
    """The positive and negative rows that a rule covers, as bitsets, within its list.

    Positives are errors that the rule would correct, and negatives are correct answers that it
    would make wrong. Rows that are right either way, or wrong either way, are in neither.
    """

    positives: int
    negatives: int

    @property
    def net(self) -> int:
        return self.positives.bit_count() - self.negatives.bit_count()


class BinnedTable:
    """A table with each column discretised into bins.

    In a histogram, each attribute has `width` cells, and a last cell is always empty.
    """

    def __init__(self, table: Table, cuts: Mapping[int, list[float]]) -> None:
        """`cuts` are thresholds that the bins must be able to express."""
        self.table, attributes = table, table.schema.attributes
        self.is_nominal = [attribute.kind is Kind.NOMINAL for attribute in attributes]
        # Each class weighs the same, so that a rare one has bins of its own.
        weights = np.ones(len(table))
        if table.schema.target.is_coded:
            weights = (1 / np.bincount(table.labels).clip(1)).take(table.labels)

        def bin_column(n: int) -> tuple[Array, Array]:
            if self.is_nominal[n]:
                return _bin_by_value(table.columns[n])
            values = ordinal_ranks(attributes[n], table.columns[n])
            return _bin_by_quantile(values, weights, cuts.get(n, []))

        # `contents` has the code in each bin from 1, or the highest number in it.
        pairs = in_parallel(bin_column, range(len(attributes)), len(table))
        self.columns, self.contents = zip(*pairs, strict=True)
        self.width = 2 + max(map(len, self.contents))
        self.offsets = np.arange(len(attributes)) * self.width
        self.empty_cell = len(attributes) * self.width
        self.all_rows = all_bits(len(table))
        offsets = self.offsets.astype(np.min_scalar_type(self.empty_cell))
        self._cells = np.add(np.array(self.columns).T, offsets, order="C")
        self._passing = lru_cache(_CACHED_BITS // max(len(table), 2**12))(self._passing_rows)
        self._totals = self._count(np.arange(len(table)))

    def has_missing(self, position: int) -> bool:
        return not self.columns[position].all()

    def sums(self, rows: Array, *amounts: Array) -> list[Array]:
        """Like `histogram`, but each of the amounts, which has one for every row, is added up."""
        cells = self._cells.take(rows, axis=0).ravel().astype(np.intp)
        repeated = (amount.take(rows).repeat(len(self.columns)) for amount in amounts)
        return [np.bincount(cells, own, self.empty_cell + 1) for own in repeated]

    def histogram(self, rows: int) -> Array:
        """How many of a bitset's rows each cell has. Of most rows, the others are counted."""
        if 2 * rows.bit_count() > len(self._cells):
            return np.asarray(self._totals - self._count(to_indices(rows ^ self.all_rows)))
        return self._count(to_indices(rows))

    def _count(self, rows: Array) -> Array:
        step = max(_BLOCK_CELLS, _MIN_BLOCK_RATIO * self.empty_cell) // len(self.columns) + 1
        if len(rows) > step:
            blocks = (self._count(rows[n : n + step]) for n in range(step, len(rows), step))
            return sum(blocks, self._count(rows[:step]))
        return np.bincount(self._cells.take(rows, axis=0).ravel(), minlength=self.empty_cell + 1)

    def _passing_rows(self, attribute: int, bins: bytes) -> int:
        return to_bits(np.frombuffer(bins, bool).take(self.columns[attribute]))

    def covered(self, body: Iterable[BinCondition], rows: int | None = None) -> int:
        """The bitset of these rows, or of all, that pass the conditions."""
        rows = self.all_rows if rows is None else rows
        for condition in body:
            rows &= self._passing(condition.attribute, condition.bins)
        return rows

    def restrict(self, coverage: RuleCoverage, *body: BinCondition) -> RuleCoverage:
        """The part of the coverage that passes these conditions."""
        rows = self.covered(body)
        return RuleCoverage(coverage.positives & rows, coverage.negatives & rows)


def _bin_by_value(column: Array) -> tuple[Array, Array]:
    """Each row's bin, and each bin's code. The rarest values share the last bin, with code 0."""
    uses = np.bincount(column)[1:]
    named = commonest_codes(uses, MAX_NAMED_VALUES)
    bins = np.full(len(uses) + 1, len(named) + 1, np.uint8)
    bins[0], bins[named] = 0, np.arange(1, len(named) + 1)
    return bins.take(column), np.append(named, 0) if np.count_nonzero(uses) > len(named) else named


def _bin_by_quantile(values: Array, weights: Array, cuts: list[float]) -> tuple[Array, Array]:
    """Equal-frequency binning, with extra edges at `cuts`: each row's bin, and the upper edges."""
    missing = np.isnan(values)
    known = np.flatnonzero(~missing)
    sample = known[:: len(known) // ROWS_FOR_QUANTILES + 1]
    below_cuts = (values[values <= cut] for cut in cuts[:NUMBER_BINS])
    wanted = [below.max() for below in below_cuts if len(below)]
    upper_edges = np.union1d(_quantiles(values[sample], weights[sample]), wanted)
    bins = np.searchsorted(upper_edges[:-1], values).astype(np.uint8) + 1
    bins[missing] = 0
    return bins, upper_edges


def _quantiles(values: Array, weights: Array) -> Array:
    order = np.argsort(values)
    values = values.take(order)
    if np.count_nonzero(values[1:] != values[:-1]) < NUMBER_BINS:
        return values
    weight = np.cumsum(weights[order])
    steps = np.searchsorted(weight, weight[-1] / NUMBER_BINS * np.arange(1, NUMBER_BINS + 1))
    quantiles: Array = values.take(steps, mode="clip")
    return quantiles
