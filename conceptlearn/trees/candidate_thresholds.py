"""The candidate thresholds of an attribute: Fayyad and Irani's boundary points."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from conceptlearn.data.schema import Attribute, Kind
from conceptlearn.data.table import Array, Table, ordinal_ranks
from conceptlearn.data.thresholds import thresholds_between
from conceptlearn.logic.terms import Term

# A midpoint is rounded to this many significant digits, to hide floating-point error.
MIDPOINT_DIGITS = 15


class Candidate(NamedTuple):
    """A cut between two neighbouring values, with the class counts on each side and of neither."""

    low: float
    high: float
    below: Array
    above: Array
    missing: Array

    @property
    def branches(self) -> Array:
        return np.array([self.below, self.above, self.missing])

    def cut(self, attribute: Attribute) -> Term:
        """The midpoint of two numbers, the lower of two ordered values, or a round date."""
        if attribute.kind is Kind.ORDERED:
            return attribute.term_of(int(self.low))
        if attribute.kind is Kind.DATE:
            (last,) = thresholds_between(attribute, np.array([self.low]), np.array([self.high]))
            return attribute.term_of(float(np.nextafter(last, np.inf)))
        midpoint = float(f"{self.low / 2 + self.high / 2:.{MIDPOINT_DIGITS}g}")
        return attribute.term_of(midpoint if self.low <= midpoint < self.high else self.low)


def candidate_thresholds(
    table: Table, position: int, weights: Array | None = None
) -> Iterator[Candidate]:
    """Each cut, in rising order, unless the examples on both its sides are of one class."""
    numbers = ordinal_ranks(table.schema.attributes[position], table.columns[position])
    weights = np.ones(len(table)) if weights is None else weights
    known, classes = ~np.isnan(numbers), len(table.schema.target.values)
    values, ranks = np.unique(numbers[known], return_inverse=True)
    counts = np.zeros((len(values), classes))
    np.add.at(counts, (ranks, table.labels[known] - 1), weights[known])
    missing = np.bincount(table.labels[~known] - 1, weights[~known], classes)
    running = counts.cumsum(axis=0)
    for n in np.flatnonzero(np.count_nonzero(counts[:-1] + counts[1:], axis=1) > 1):
        low, high = values[n : n + 2].tolist()
        yield Candidate(low, high, running[n], running[-1] - running[n], missing)
