"""A tree's nodes as records, and the kernel that sends rows down them."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Array, Table, ordinal_ranks
from conceptlearn.kernels import Kernel, helper, unsigned

NONE = -1
# Rows that descend together, so that their reads of memory overlap. Chosen default.
INTERLEAVED_ROWS = 256
# A block has about this many cells, to stay in the cache, and at least this many rows, to spread
# the cost of making it. Chosen defaults.
BLOCK_CELLS = 100_000
MIN_BLOCK_ROWS = 1_000


class Node(NamedTuple):
    """One node. Its children are consecutive, and at a threshold the first takes the lower values.

    `default` is the child for a missing or unlisted value. Without one, the node itself decides.
    """

    threshold: float
    attribute: int
    parent: int
    depth: int
    first_child: int
    children: int
    default: int
    first_branch: int
    branches: int  # 0 at a threshold
    start: int  # where its examples stood while the tree grew
    end: int


NODE = np.dtype([(name, "f8" if name == "threshold" else "i4") for name in Node._fields])
# The child, counted from the first, for one code. A node's branches are sorted by code.
BRANCH = np.dtype([("code", "i4"), ("child", "i4")])


class RowBlock(NamedTuple):
    """Some rows as numbers, with a line of `values` for each attribute that has a slot."""

    slots: Array
    values: Array

    @classmethod
    def of(cls, table: Table, reads: Collection[int]) -> RowBlock:
        slots = np.zeros(len(table.columns), np.int32)
        slots[list(reads)] = range(len(reads))
        lines = [ordinal_ranks(table.schema.attributes[n], table.columns[n]) for n in reads]
        kind = np.uint8 if all(line.dtype == np.uint8 for line in lines) else float
        return cls(slots, np.array(lines, kind).reshape(len(reads), len(table)))


def blocks_of(table: Table, reads: Collection[int]) -> Iterator[RowBlock]:
    step = BLOCK_CELLS // (len(reads) + 1) + MIN_BLOCK_ROWS
    starts = range(0, max(len(table), 1), step)
    return (RowBlock.of(table.take(slice(start, start + step)), reads) for start in starts)


@Kernel
def descend(nodes: Array, branches: Array, block: RowBlock, rows: Array, reached: Array) -> None:
    """Send rows down the tree, and leave in `reached` the node at which each stops.

    Several rows go down together, a level at a time, so that none waits for the one before it.
    """
    for start in range(0, len(rows) if nodes[0]["children"] else 0, INTERLEAVED_ROWS):
        moving = rows[start : start + INTERLEAVED_ROWS]
        while len(moving):
            still_moving = 0
            for row in moving:
                node = nodes[reached[row]]
                value = block.values[unsigned(block.slots[unsigned(node["attribute"])]), row]
                child = child_for(node, branches, value)
                if child != NONE:
                    reached[row] = node["first_child"] + child
                    moving[unsigned(still_moving)] = row
                    still_moving += 1 if nodes[reached[row]]["children"] else 0
            moving = moving[:still_moving]


@helper
def child_for(node: Array, branches: Array, value: float) -> int:
    """The child, counted from the first, that a value goes to, or `NONE`."""
    if not node["branches"]:
        return int(node["default"]) if value != value else int(value > node["threshold"])
    # Binary search. Codes are mostly consecutive, and then the first probe finds the branch.
    code, low = int(value), np.int64(node["first_branch"])
    high = low + min(max(code - branches[unsigned(low)]["code"], 0), node["branches"] - 1)
    while branches[unsigned(high)]["code"] > code and low < high:
        middle = (low + high) // 2
        if branches[unsigned(middle)]["code"] < code:
            low = middle + 1
        else:
            high = middle
    found = branches[unsigned(high)]
    return int(found["child"] if found["code"] == code else node["default"])


def are_sound(nodes: Array, branches: Array, attributes: int) -> bool:
    """Whether `descend` stays inside the arrays and ends, which it does not check itself."""
    places = np.flatnonzero(nodes["children"])
    inner = {name: nodes[name][places].astype(int) for name in Node._fields[1:]}
    first, count, children = inner["first_branch"], inner["branches"], inner["children"]
    if not len(nodes) or ((first < 0) | (count < 0) | (first + count > len(branches))).any():
        return False
    listed = np.repeat(first - np.cumsum(count) + count, count) + np.arange(count.sum())
    child = branches["child"][listed]
    checks = [
        (child >= 0) & (child < np.repeat(children, count)),
        (places < inner["first_child"]) & (inner["first_child"] + children <= len(nodes)),
        (children > 1) & (inner["default"] >= NONE) & (inner["default"] < children),
        (inner["attribute"] >= 0) & (inner["attribute"] < attributes),
    ]
    return all(map(np.all, checks))
