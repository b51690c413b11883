"""Turning the subtrees that do not earn their keep into leaves."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from conceptlearn.data.table import Array, Table
from conceptlearn.trees.nodes import NONE
from conceptlearn.trees.tree import Tree


def pessimistic_errors(errors: Array, size: Array, confidence: float) -> Array:
    """The upper confidence limit on a leaf's errors, as C4.5 approximates it."""
    z = NormalDist().inv_cdf(1 - confidence)

    def upper(wrong: Array) -> Array:
        rate = np.minimum((wrong + 0.5) / size, 1)
        spread = z * np.sqrt(rate * (1 - rate) / size + z**2 / (4 * size**2))
        limit: Array = size * (rate + z**2 / (2 * size) + spread) / (1 + z**2 / size)
        return limit

    faultless = size * (1 - confidence ** (1 / size))
    below_one = faultless + errors * (upper(np.ones_like(size)) - faultless)
    return np.where(errors < 1, below_one, upper(errors))


def by_error_estimate(tree: Tree, table: Table, weights: Array | None, confidence: float) -> Tree:
    if tree.outcomes.is_coded:
        size = tree.sizes
        return pruned(tree, pessimistic_errors(size - tree.totals.max(axis=1), size, confidence))
    # A leaf must explain more than noise would. Each pruning gives a truer measure of the noise.
    size, sums = tree.totals.T
    mean = sums[0] / size[0]
    explained = (sums - mean * size) ** 2 / size
    squares = size[0] * np.average((table.labels - mean) ** 2, weights=weights)
    leaves = tree.nodes["children"] == 0
    for _ in range(3):
        noise = max(squares - explained[leaves].sum(), 0) / max(size[0] - leaves.sum(), 1)
        cost = -np.log2(confidence) * np.log(size[0] + 1) * noise / 2 + 1e-12 * squares - explained
        splits = _splits_worth_keeping(tree, cost)
        leaves = _reached(tree, splits) & ~splits
    return pruned(tree, cost)


def by_held_out_errors(tree: Tree, held_out: Table, weights: Array) -> Tree:
    """Reduced-error pruning: a node becomes a leaf unless that does worse on other examples."""
    size, at, labels = len(tree.nodes), tree.route(held_out), held_out.labels

    def errors() -> Array:
        answers = tree.decisions[at]
        wrong = answers != labels if tree.outcomes.is_coded else (answers - labels) ** 2
        return np.bincount(at, weights * wrong, size)

    as_leaf = at_rest = errors()
    while (climbing := at != 0).any():
        at = tree.nodes["parent"][at[climbing]]
        labels, weights = labels[climbing], weights[climbing]
        as_leaf = as_leaf + errors()
    return pruned(tree, as_leaf, at_rest)


def pruned(tree: Tree, as_leaf: Array, at_rest: Array | None = None) -> Tree:
    """`as_leaf` is each node's cost as a leaf, and `at_rest` that of the rows that stop at it."""
    splits = _splits_worth_keeping(tree, as_leaf, at_rest)
    kept = _reached(tree, splits)
    numbers = np.cumsum(kept) - 1
    nodes = tree.nodes[kept]
    nodes["children"] *= splits[kept]
    nodes["first_child"] = numbers[nodes["first_child"] * splits[kept]]
    nodes["parent"] = np.where(nodes["parent"] == NONE, NONE, numbers[nodes["parent"]])
    return replace(tree, nodes=nodes, totals=tree.totals[kept])


def _levels(tree: Tree) -> list[Array]:
    depths = tree.nodes["depth"]
    return np.split(np.argsort(depths, kind="stable"), np.cumsum(np.bincount(depths))[:-1])


def _splits_worth_keeping(tree: Tree, as_leaf: Array, at_rest: Array | None = None) -> Array:
    """A split goes if it does not lower the cost, or if all below it decide as its node would."""
    parents, decisions = tree.nodes["parent"], tree.decisions
    below = np.zeros(len(as_leaf)) if at_rest is None else at_rest.astype(float)
    splits, differs = tree.nodes["children"] > 0, np.zeros(len(as_leaf), bool)
    for level in reversed(_levels(tree)):
        pays = below[level] < as_leaf[level] - 1e-9 * np.abs(as_leaf[level])
        splits[level] &= differs[level] & pays
        if level[0]:
            above = parents[level]
            np.add.at(below, above, np.where(splits[level], below[level], as_leaf[level]))
            differs[above[splits[level] | (decisions[level] != decisions[above])]] = True
    return splits


def _reached(tree: Tree, splits: Array) -> Array:
    reached = np.ones(len(splits), bool)
    for level in _levels(tree)[1:]:
        parents = tree.nodes["parent"][level]
        reached[level] = reached[parents] & splits[parents]
    return reached
