"""What the tree kernels are told, and the scratch memory in which they work."""

from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Array
from conceptlearn.learners.trees.layout import Layout

GAIN, GAIN_RATIO, GINI, DISTANCE = range(4)
TIE = 1e-12
UNUSABLE = -1.0
# Where the rows without a value go at a threshold.
BELOW, ABOVE, APART = range(3)

# What the best split on one attribute achieves. `cut` counts the rows, or else the listed values,
# that go to the first branch, and is 0 for one branch per value.
SCORE = np.dtype(
    [("gain", "f8"), ("spread", "f8"), ("cut", "i8"), ("missing", "i8"), ("values", "i8")]
)


class Settings(NamedTuple):
    criterion: int
    binary: bool  # two branches always, with sets of values
    cautious: bool  # charge a split the bits that it takes to describe
    min_leaf: float
    min_gain: float
    max_depth: int
    sampled: int  # how many attributes, drawn at random, a node may choose from
    seed: int
    costs: Array  # for each attribute; empty if there are none


class Workspace(NamedTuple):
    """Scratch for one thread. The tally is all zeros between nodes."""

    tally: Array  # a total for each code of each nominal attribute
    listed: Array  # each nominal attribute's codes that occur at the node
    ranking: Array  # a number for each code
    scores: Array
    order: Array  # the attributes, in the order in which they are tried
    sums: Array  # a few totals
    child_for: Array  # the branch that each code of the chosen attribute takes
    starts: Array  # the next free place in each branch


def new_workspace(layout: Layout) -> Workspace:
    codes, attributes = int(layout.offsets[-1]), len(layout.slots)
    widest = int(np.diff(layout.offsets).max(initial=3))
    return Workspace(
        tally=np.zeros((codes, layout.width)),
        listed=np.zeros(codes, np.int64),
        ranking=np.zeros(codes),
        scores=np.zeros(attributes, SCORE),
        order=np.arange(attributes),
        sums=np.zeros((4, layout.width)),
        child_for=np.zeros(widest, np.uint32),
        starts=np.zeros(widest, np.uint32),
    )
