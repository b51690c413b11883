"""Which rows a rule learner searches, and how many of them a rule must have."""

from dataclasses import dataclass

import numpy as np

from conceptlearn.data.identifiers import without_identifiers
from conceptlearn.data.table import Array, Table
from conceptlearn.errors import ConceptLearnError
from conceptlearn.model.options import option
from conceptlearn.model.weighting import WeightOptions

# Not a common seed, with which the table itself may have been drawn.
SEED = 0x5EED_0F_A5A3


@dataclass(frozen=True)
class SupportOptions(WeightOptions):
    min_support: float = option(0.0, "the fewest rows of a rule; below 1, a share of them all")

    def support_share(self, weight: float) -> float:
        if self.min_support > weight:
            raise ConceptLearnError(
                f"min_support is {self.min_support:,g}, but there are {weight:,g} rows. Lower it."
            )
        return self.min_support if self.min_support < 1 else self.min_support / weight


def weighted_rows(table: Table, weights: Array | None) -> tuple[Table, Array]:
    """The rows that count, without identifiers, and their weights."""
    table = without_identifiers(table)
    if weights is None:
        return table, np.ones(len(table))
    return table.take(weights > 0), weights[weights > 0]


def sampled_rows(rows: int, most: int) -> Array:
    if rows <= most:
        return np.arange(rows)
    return np.sort(np.random.default_rng(SEED).choice(rows, most, replace=False))
