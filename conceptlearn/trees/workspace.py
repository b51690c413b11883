"""The settings of the tree kernels, and their scratch memory."""

import math
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Array
from conceptlearn.trees.layout import Layout
from conceptlearn.trees.nodes import BRANCH, NODE

GAIN, GAIN_RATIO, GINI, DISTANCE = range(4)
# A split must beat the best so far by more than this, so that rounding breaks no ties.
TIE_TOLERANCE = 1e-12
# The gain of an attribute that cannot split the node.
UNUSABLE = -1.0
# Where the rows without a value go at a threshold.
BELOW, ABOVE, OWN_BRANCH = range(3)

# The most branches at a threshold: one for each of the above.
SIDES = 3
# Blocks of isqrt(n) keys number at most isqrt(n) + 3, and two more hold running totals.
EXTRA_BLOCKS = 5

# What the best split on one attribute achieves.
SCORE = np.dtype(
    [
        ("impurity", "f8"),  # summed over the branches
        ("gain", "f8"),
        ("split_information", "f8"),
        ("cut", "i8"),  # the rows, or values, in the first branch; 0 for a branch per value
        ("missing", "i8"),  # where the rows without a value go
        ("values", "i8"),  # how many occur at the node
    ]
)


class Settings(NamedTuple):
    criterion: int
    binary: bool  # two branches always, with sets of values
    mdl_penalty: bool  # take from a split's gain the bits that describe the split
    mean_gain_filter: bool  # C4.5's rule: a gain ratio counts only with at least the mean gain
    min_leaf: float
    min_gain: float
    max_depth: int
    sampled: int  # how many attributes, drawn at random, a node may choose from
    seed: int
    costs: Array  # for each attribute; empty if there are none
    test_order: Array  # the attributes that the user wants tested first, from the root down


class Workspace(NamedTuple):
    """Scratch for one thread. The tally is all zeros between nodes."""

    tally: Array  # contingency tables: a total for each code of each nominal attribute
    present: Array  # each nominal attribute's codes that occur at the node
    ranking: Array  # a sort key for each code
    scores: Array
    order: Array  # the attributes, in the order in which they are tried
    columns: Array  # those that are being tallied
    sides: Array  # the totals BELOW and ABOVE a cut, and that of the rows in OWN_BRANCH
    blocks: Array  # a total for each block of keys, and then two more
    child_for: Array  # the branch that each code of the chosen attribute takes
    starts: Array  # the next free place in each branch


def new_workspace(layout: Layout) -> Workspace:
    codes, attributes = int(layout.offsets[-1]), len(layout.slots)
    widest = int(np.diff(layout.offsets).max(initial=SIDES))
    blocks = math.isqrt(len(layout.codes)) + EXTRA_BLOCKS
    scores = np.zeros(attributes, SCORE)
    scores["gain"] = UNUSABLE
    return Workspace(
        tally=np.zeros((codes, layout.width)),
        present=np.zeros(codes, np.int64),
        ranking=np.zeros(codes),
        scores=scores,
        order=np.arange(attributes),
        columns=np.zeros(attributes, np.uint32),
        sides=np.zeros((SIDES, layout.width)),
        blocks=np.empty((blocks, layout.width)),
        child_for=np.zeros(widest, np.uint32),
        starts=np.zeros(widest, np.uint32),
    )


class PartialTree(NamedTuple):
    """Part of a tree. For each node, `gaps` has the rows on either side of its threshold."""

    nodes: Array
    totals: Array
    gaps: Array
    branches: Array
    pending: Array  # a stack of the nodes to be split


def new_partial_tree(room: int, width: int) -> PartialTree:
    totals, gaps = np.zeros((room, width)), np.zeros((room, 2), np.int32)
    return PartialTree(
        np.zeros(room, NODE), totals, gaps, np.zeros(room, BRANCH), np.empty(room, np.int32)
    )
