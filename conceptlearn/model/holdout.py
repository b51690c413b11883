"""Holdout validation: choosing the rows to set aside, and scoring predictions on them."""

import numpy as np

from conceptlearn.data.table import Array


def held_out(share: float, seed: int, *strata: Array) -> Array:
    """A mask of a stratified random sample of `share` of the rows."""
    rows = len(strata[0])
    order = np.lexsort((np.random.default_rng(seed).random(rows), *strata))
    held = np.zeros(rows, bool)
    held[order] = np.diff(np.floor(np.arange(rows + 1) * share)) > 0
    return held


def agreement(truth: Array, answers: Array, are_classes: bool) -> float:
    """The accuracy of the answers or, for a numeric target, R squared."""
    if are_classes:
        return float(np.mean(answers == truth))
    return float(1 - np.mean((answers - truth) ** 2) / (truth.var() or 1))
