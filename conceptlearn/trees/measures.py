"""The textbook's measures of a split, from the class counts of its branches."""

from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Array


def entropy(counts: Array) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(np.sum(shares * np.log2(1 / shares)))


def gini_index(counts: Array) -> float:
    return float(1 - np.sum((counts / counts.sum()) ** 2))


class Measures(NamedTuple):
    gain: float
    split_information: float
    gini: float  # the weighted mean over the branches
    gini_gain: float

    @property
    def gain_ratio(self) -> float:
        return self.gain / self.split_information if self.split_information else 0.0


def measure(branches: Array) -> Measures:
    """`branches` has a row of class counts for each branch."""
    branches = branches[branches.any(axis=1)]
    sizes, whole = branches.sum(axis=1), branches.sum(axis=0)
    remainder = float(np.average(list(map(entropy, branches)), weights=sizes))
    gini = float(np.average(list(map(gini_index, branches)), weights=sizes))
    # Rounding can make a gain of nothing negative.
    gain = max(entropy(whole) - remainder, 0.0)
    return Measures(gain, entropy(sizes), gini, max(gini_index(whole) - gini, 0.0))
