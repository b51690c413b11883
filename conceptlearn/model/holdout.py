"""Setting rows aside, to check on them what the other rows teach."""

import numpy as np

from conceptlearn.data.table import Array


def held_out(share: float, seed: int, *strata: Array) -> Array:
    """A mask of random rows. Dealing them out in order of their strata gives both parts one mix."""
    rows = len(strata[0])
    dealt = np.lexsort((np.random.default_rng(seed).random(rows), *strata))
    held = np.zeros(rows, bool)
    held[dealt] = np.diff(np.floor(np.arange(rows + 1) * share)) > 0
    return held


def agreement(truth: Array, answers: Array, are_classes: bool) -> float:
    """The share of the answers that are right, or for numbers R squared."""
    if are_classes:
        return float(np.mean(answers == truth))
    return float(1 - np.mean((answers - truth) ** 2) / (truth.var() or 1))
