"""Minimum description length pruning, which keeps a split where the class rates differ.

A leaf costs the bits of its labels, and a split the bits that name its test.
"""

import math

import numpy as np

from conceptlearn.data.table import Array, Table
from conceptlearn.trees.keys import RISES
from conceptlearn.trees.layout import Layout
from conceptlearn.trees.pruning import Costs, splits_worth_keeping
from conceptlearn.trees.tree import Tree

# The rows that a leaf's Dirichlet prior is worth, shared equally by the classes. With two classes
# this is Laplace's uniform prior.
PRIOR_ROWS = 2.0
# The share of its bits that an attribute or a threshold is charged. Neighbouring thresholds and
# correlated attributes make almost the same split, so the full price overstates the choice. Chosen
# by cross-validation on 30 public tables.
TEST_DISCOUNT = 0.5
# A split repeats the conditions above it in one more clause, and pays this for each. Chosen on the
# same tables, to shorten the clauses at little cost in AUC.
BITS_PER_LEVEL = 0.125


def count_cuts(table: Table, layout: Layout) -> Array:
    """For each attribute, how many thresholds it offers, or for a nominal one whether it varies.

    No tree may have been grown on `layout`, since growing reorders it.
    """
    cuts = [
        np.count_nonzero(layout.keys[~slot, 1:] & RISES) if slot < 0 else np.ptp(column) > 0
        for slot, column in zip(layout.slots, table.columns, strict=True)
    ]
    return np.array(cuts, int)


def description_lengths(tree: Tree, cuts: Array) -> Costs:
    """The bits of each node, as a leaf and as a split. `cuts` is from `count_cuts`."""
    leaf_bits = label_bits(tree.totals)
    attribute_bits = math.log2(int(np.count_nonzero(cuts)) or 1)
    test_bits = attribute_bits + _threshold_bits(tree, cuts)
    set_bits = _value_set_bits(tree)
    # The discount would let some noise through, so first some subtree must pay the full price,
    # which includes a bit to say that a node is not a leaf.
    split_bits = 1 + test_bits + set_bits
    if splits_worth_keeping(tree, Costs(leaf_bits, split_bits, must_differ=False))[0]:
        split_bits = TEST_DISCOUNT * test_bits + set_bits + BITS_PER_LEVEL * tree.nodes["depth"]
    return Costs(leaf_bits, split_bits, must_differ=False)


def label_bits(totals: Array) -> Array:
    """The bits of each node's labels: minus the log of their Dirichlet-multinomial evidence.

    The first row of `totals` is the root's.
    """
    prior = PRIOR_ROWS / np.count_nonzero(totals[0])
    nodes, classes = np.nonzero(totals > 0)
    terms = _log2_gamma(totals[nodes, classes] + prior) - math.lgamma(prior) / math.log(2)
    whole = _log2_gamma(totals.sum(axis=1) + PRIOR_ROWS) - math.lgamma(PRIOR_ROWS) / math.log(2)
    bits: Array = whole - np.bincount(nodes, terms, len(totals))
    return bits


def _threshold_bits(tree: Tree, cuts: Array) -> Array:
    """The bits that name each node's threshold, among as many as its rows could offer."""
    nodes, bits = tree.nodes, np.zeros(len(tree.nodes))
    at_threshold = (nodes["children"] > 0) & (nodes["branches"] == 0)
    choices = np.minimum(cuts[nodes["attribute"][at_threshold]], tree.sizes[at_threshold] - 1)
    bits[at_threshold] = np.log2(np.maximum(choices, 1))
    return bits


def _value_set_bits(tree: Tree) -> Array:
    """The bits that name each node's set of values: its size, and then its members."""
    nodes, bits = tree.nodes, np.zeros(len(tree.nodes))
    has_sets = (nodes["children"] == 2) & (nodes["branches"] > 0)
    first, values = nodes["first_branch"][has_sets], nodes["branches"][has_sets]
    running = np.concatenate([[0], np.cumsum(tree.branches["child"])])
    members = running[first + values] - running[first]
    sets = _log2_gamma(values + 1) - _log2_gamma(members + 1) - _log2_gamma(values - members + 1)
    # A set and its complement make the same split, which saves one bit.
    bits[has_sets] = np.log2(values - 1) + sets - 1
    return bits


def _log2_gamma(numbers: Array) -> Array:
    # Importing SciPy's would take longer than learning a small tree.
    logs: Array = np.fromiter(map(math.lgamma, numbers.tolist()), float, len(numbers))
    return logs / math.log(2)
