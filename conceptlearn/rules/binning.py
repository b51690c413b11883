"""Discretisation: examples as one-byte bins, and conditions as sets of bins."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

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
    """The positive and negative rows that a rule covers, relative to the rest of its list.

    Positives are errors that the rule would correct, and negatives are correct answers that it
    would make wrong. Rows that are right either way, or wrong either way, are in neither.
    """

    positives: Array
    negatives: Array

    @property
    def net(self) -> int:
        return len(self.positives) - len(self.negatives)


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
        self._rows = np.ascontiguousarray(np.array(self.columns).T)

    def has_missing(self, position: int) -> bool:
        return not self.columns[position].all()

    def sums(self, rows: Array, *amounts: Array) -> list[Array]:
        """Like `histogram`, but each of the amounts, which has one for every row, is added up."""
        cells = (self._rows.take(rows, axis=0) + self.offsets).ravel()
        repeated = (amount.take(rows).repeat(len(self.columns)) for amount in amounts)
        return [np.bincount(cells, own, self.empty_cell + 1) for own in repeated]

    def histogram(self, rows: Array) -> Array:
        step = max(_BLOCK_CELLS, _MIN_BLOCK_RATIO * self.empty_cell) // len(self.columns) + 1

        def counts(start: int) -> Array:
            cells = self._rows.take(rows[start : start + step], axis=0) + self.offsets
            return np.bincount(cells.ravel(), minlength=self.empty_cell + 1)

        return sum(map(counts, range(step, len(rows), step)), counts(0))

    def covered_rows(self, body: Iterable[BinCondition], rows: Array) -> Array:
        for condition in body:
            rows = rows.compress(
                condition.passing.take(self.columns[condition.attribute].take(rows))
            )
        return rows

    def restrict(self, coverage: RuleCoverage, *body: BinCondition) -> RuleCoverage:
        """The part of the coverage that passes these conditions."""
        return RuleCoverage(
            self.covered_rows(body, coverage.positives), self.covered_rows(body, coverage.negatives)
        )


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
