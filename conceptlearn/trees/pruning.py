"""Post-pruning of trees: error-based, cost-complexity and reduced-error pruning."""

from dataclasses import replace
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Array, Table
from conceptlearn.trees.nodes import NONE
from conceptlearn.trees.tree import Tree

# The usual correction when a normal distribution stands in for a binomial one.
CONTINUITY_CORRECTION = 0.5
# How often a regression tree's noise is estimated, each time from the last pruning. Chosen default.
NOISE_ESTIMATES = 3
# A leaf costs at least this share of the total squared error, so rounding never justifies a split.
MIN_LEAF_PENALTY = 1e-12
# A split must lower the cost by more than this share, which allows for rounding.
COST_TOLERANCE = 1e-9


class Costs(NamedTuple):
    """What pruning weighs at each node.

    `leaf` is its cost as a leaf. `split` is what it costs as a split, apart from its children: its
    test, or the rows that none of its branches takes. With `must_differ`, a subtree that decides
    the same everywhere becomes a leaf, whatever it costs.
    """

    leaf: Array
    split: Array | None = None
    must_differ: bool = True


def pessimistic_errors(errors: Array, size: Array, confidence: float) -> Array:
    """The upper confidence limit on a leaf's errors, as C4.5 approximates it."""
    z = NormalDist().inv_cdf(1 - confidence)

    def upper_limit(wrong: Array) -> Array:
        rate = np.minimum((wrong + CONTINUITY_CORRECTION) / size, 1)
        margin = z * np.sqrt(rate * (1 - rate) / size + z**2 / (4 * size**2))
        limit: Array = size * (rate + z**2 / (2 * size) + margin) / (1 + z**2 / size)
        return limit

    with_no_errors = size * (1 - confidence ** (1 / size))
    interpolated = with_no_errors + errors * (upper_limit(np.ones_like(size)) - with_no_errors)
    return np.where(errors < 1, interpolated, upper_limit(errors))


def estimated_errors(tree: Tree, table: Table, weights: Array | None, confidence: float) -> Costs:
    """The costs of C4.5's error-based pruning, by subtree replacement only.

    A regression tree gets cost-complexity pruning instead, with a penalty for each leaf that is
    proportional to the estimated variance of the noise.
    """
    if tree.outcomes.is_coded:
        size = tree.sizes
        return Costs(pessimistic_errors(size - tree.totals.max(axis=1), size, confidence))
    size, sums = tree.totals.T
    mean = sums[0] / size[0]
    explained = (sums - mean * size) ** 2 / size
    squares = size[0] * np.average((table.labels - mean) ** 2, weights=weights)
    leaves = tree.nodes["children"] == 0
    for _ in range(NOISE_ESTIMATES):
        noise = max(squares - explained[leaves].sum(), 0) / max(size[0] - leaves.sum(), 1)
        penalty = -np.log2(confidence) * np.log(size[0] + 1) * noise / 2
        cost = penalty + MIN_LEAF_PENALTY * squares - explained
        splits = splits_worth_keeping(tree, Costs(cost))
        leaves = _reachable(tree, splits) & ~splits
    return Costs(cost)


def held_out_errors(tree: Tree, held_out: Table, weights: Array) -> Costs:
    """The costs of Quinlan's reduced-error pruning: the errors on rows that the tree never saw."""
    size, at, labels = len(tree.nodes), tree.route(held_out), held_out.labels

    def errors() -> Array:
        answers = tree.decisions[at]
        wrong = answers != labels if tree.outcomes.is_coded else (answers - labels) ** 2
        return np.bincount(at, weights * wrong, size)

    leaf_cost = stopped_cost = errors()
    while (climbing := at != 0).any():
        at = tree.nodes["parent"][at[climbing]]
        labels, weights = labels[climbing], weights[climbing]
        leaf_cost = leaf_cost + errors()
    return Costs(leaf_cost, stopped_cost)


def prune_small_leaves(tree: Tree, min_rows: int) -> Tree:
    """Undo every split that leaves a branch fewer than `min_rows` rows, whatever their weight."""
    nodes = tree.nodes
    is_small = nodes["end"] - nodes["start"] < min_rows
    splits = nodes["children"] > 0
    splits[nodes["parent"][1:][is_small[1:]]] = False
    return _with_splits(tree, splits)


def prune(tree: Tree, costs: Costs) -> Tree:
    """Replace subtrees by leaves, bottom up, wherever that costs no more."""
    return _with_splits(tree, splits_worth_keeping(tree, costs))


def _with_splits(tree: Tree, splits: Array) -> Tree:
    kept = _reachable(tree, splits)
    numbers = np.cumsum(kept) - 1
    nodes = tree.nodes[kept]
    nodes["children"] *= splits[kept]
    nodes["first_child"] = numbers[nodes["first_child"] * splits[kept]]
    nodes["parent"] = np.where(nodes["parent"] == NONE, NONE, numbers[nodes["parent"]])
    return replace(tree, nodes=nodes, totals=tree.totals[kept])


def splits_worth_keeping(tree: Tree, costs: Costs) -> Array:
    """A mask of the splits that lower the cost."""
    return compare_subtrees(tree, costs)[0]


def compare_subtrees(tree: Tree, costs: Costs) -> tuple[Array, Array]:
    """Whether each split is kept, and what it costs once the subtrees below it are pruned."""
    leaf_cost, split_cost, must_differ = costs
    parents, decisions = tree.nodes["parent"], tree.decisions
    subtree_cost = np.zeros(len(leaf_cost)) if split_cost is None else split_cost.astype(float)
    splits, differs = tree.nodes["children"] > 0, np.full(len(leaf_cost), not must_differ)
    for level in reversed(tree.levels()):
        tolerance = COST_TOLERANCE * np.abs(leaf_cost[level])
        lowers_cost = subtree_cost[level] < leaf_cost[level] - tolerance
        splits[level] &= differs[level] & lowers_cost
        if level[0]:
            above = parents[level]
            best_cost = np.where(splits[level], subtree_cost[level], leaf_cost[level])
            np.add.at(subtree_cost, above, best_cost)
            differs[above[splits[level] | (decisions[level] != decisions[above])]] = True
    return splits, subtree_cost


def _reachable(tree: Tree, splits: Array) -> Array:
    reached = np.ones(len(splits), bool)
    for level in tree.levels()[1:]:
        parents = tree.nodes["parent"][level]
        reached[level] = reached[parents] & splits[parents]
    return reached
