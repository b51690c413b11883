"""A tree's nodes as records, and the kernel that sends rows down them."""

import numpy as np

from conceptlearn.data.table import Array
from conceptlearn.kernels import Kernel

NONE = -1
FEW_BRANCHES = 8

# The children of a node are consecutive. One that splits at a threshold has no branches listed:
# its first child takes the lower values, and its second the higher. `default` is the child for a
# missing or unlisted value, and without one the node itself decides.
NODE = np.dtype(
    [
        ("threshold", "f8"),
        *((name, "i4") for name in ("attribute", "parent", "depth", "first_child", "children")),
        *((name, "i4") for name in ("default", "first_branch", "branches", "start", "end")),
    ]
)
# The child, counted from the first, for one code. A node's branches are sorted by code.
BRANCH = np.dtype([("code", "i4"), ("child", "i4")])


@Kernel
def descend(
    nodes: Array, branches: Array, slots: Array, block: Array, reached: Array, moving: Array
) -> None:
    """All rows go down one level at a time, so that no row waits for the one before it."""
    count = len(moving) if nodes[0]["children"] else 0
    while count:
        still = 0
        for row in moving[:count]:
            node = nodes[reached[row]]
            value = block[np.uint32(slots[np.uint32(node["attribute"])]), row]
            child = (
                node["default"]
                if node["branches"] or value != value
                else int(value > node["threshold"])
            )
            low, size = node["first_branch"], node["branches"]
            while size > FEW_BRANCHES:
                half = size // 2
                low, size = (
                    (low + half, size - half)
                    if branches[low + half]["code"] <= value
                    else (low, half)
                )
            for place in range(np.uint32(low), np.uint32(low + size)):
                child += (branches[place]["child"] - child) * int(branches[place]["code"] == value)
            if child != NONE:
                reached[row] = node["first_child"] + child
                moving[still] = row
                still += 1 if nodes[reached[row]]["children"] else 0
        count = still
