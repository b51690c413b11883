"""Class probabilities for a tree's nodes: m-estimates, each shrunk toward its parent's."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from conceptlearn.data.table import Array
from conceptlearn.trees.description_length import label_bits
from conceptlearn.trees.tree import WEIGHT_TOLERANCE, Tree

# The rows that a parent's distribution is worth in a tree that explains nothing. Chosen by
# cross-validation on ten public tables, where 10 did almost as well.
PARENT_ROWS = 20.0
# The share of its lead that a node's majority class may lose. Chosen default; below 1, a leaf keeps
# the class that its counts show.
MAX_LEAD_LOST = 0.5


def smoothed(tree: Tree, class_costs: Sequence[float] = ()) -> Tree:
    """A copy that decides by its smoothed class weights, each multiplied by the class's cost."""
    bits = label_bits(tree.totals)
    # Where the leaves are nearly pure the labels have little noise, and need little smoothing.
    unexplained = bits[tree.nodes["children"] == 0].sum() / bits[0] if len(bits) > 1 else 0.0
    estimates = tree.totals.copy()
    for level in tree.levels()[1:]:
        above = estimates[tree.nodes["parent"][level]]
        prior = above / above.sum(axis=1, keepdims=True)
        rows = np.minimum(PARENT_ROWS * unexplained, _most_prior_rows(tree.totals[level], prior))
        estimates[level] += rows[:, None] * prior
    if class_costs:
        # Only the ratios matter, and tiny weights would pass for ties.
        estimates *= np.divide(class_costs, min(cost for cost in class_costs if cost))
    return replace(tree, estimates=estimates)


def _most_prior_rows(totals: Array, prior: Array) -> Array:
    """How many rows of the prior each node can take before its majority loses too much lead."""
    majority = totals.argmax(axis=1, keepdims=True)
    lead = np.take_along_axis(totals, majority, axis=1) - totals
    pull = prior - np.take_along_axis(prior, majority, axis=1)
    is_closing = (pull > 0) & (lead > WEIGHT_TOLERANCE)
    rows_to_tie = np.divide(lead, pull, out=np.full(lead.shape, np.inf), where=is_closing)
    most: Array = MAX_LEAD_LOST * rows_to_tie.min(axis=1)
    return most
