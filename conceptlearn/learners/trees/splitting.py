"""Kernels that split nodes."""

from functools import partial

import numpy as np

from conceptlearn.data.table import Array
from conceptlearn.kernels import Kernel, helper
from conceptlearn.learners.trees.by_value import clear_tally, sort_by
from conceptlearn.learners.trees.impurity import add_row
from conceptlearn.learners.trees.layout import MISSING_RANK, ROW_BITS, ROW_MASK, Layout
from conceptlearn.learners.trees.scoring import choose_attribute
from conceptlearn.learners.trees.workspace import APART, Settings, Workspace
from conceptlearn.models.nodes import NONE

# The `attribute` of a node that has yet to be looked at.
PENDING = -2


@partial(Kernel, seconds=15)
def split_nodes(
    data: Layout,
    settings: Settings,
    work: Workspace,
    nodes: Array,
    branches: Array,
    totals: Array,
    gaps: Array,
    stack: Array,
    count: int,
    budget: int,
) -> tuple[int, int]:
    """Grow the first `count` nodes, depth first, until the budget of rows or the room runs out.

    `gaps` gets the rows on either side of each threshold. Returns the nodes and branches in use.
    """
    listed, height, widest = 0, count, len(work.starts)
    for n in range(count):
        stack[n] = count - 1 - n
    while height and budget > 0 and max(count, listed) + widest <= len(nodes):
        height -= 1
        at = stack[height]
        node = nodes[at]
        start, end = int(node["start"]), int(node["end"])
        budget -= end - start
        if len(data.targets) and is_constant(data, start, end):
            node["attribute"] = NONE
            continue
        node["attribute"] = choose_attribute(data, settings, work, totals[at], start, end)
        if node["attribute"] != NONE:
            if data.slots[node["attribute"]] < 0:
                branch_at_threshold(data, work, node, gaps[at])
            else:
                listed += branch_by_value(data, work, node, branches, listed)
            node["first_child"] = count
            count += node["children"]
            before = height
            height = make_children(data, settings, work, nodes, totals, at, stack, height)
            reorder(data, work, nodes, at, height > before)
        clear_tally(data, work)
    return count, listed


@helper
def branch_at_threshold(data: Layout, work: Workspace, node: Array, gap: Array) -> None:
    score = work.scores[node["attribute"]]
    keys = data.keys[~data.slots[node["attribute"]], node["start"] : node["end"]]
    cut, default = score["cut"], score["missing"]
    gap[0], gap[1] = keys[cut - 1] & ROW_MASK, keys[cut] & ROW_MASK
    if keys[cut] >> ROW_BITS == MISSING_RANK:
        default = 1
    node["children"], node["default"] = 3 if default == APART else 2, default
    for place in range(len(keys)):
        side = 0 if place < cut else 1
        data.child_of[keys[place] & ROW_MASK] = (
            default if keys[place] >> ROW_BITS == MISSING_RANK else side
        )


@helper
def branch_by_value(data: Layout, work: Workspace, node: Array, branches: Array, first: int) -> int:
    score, column = work.scores[node["attribute"]], data.slots[node["attribute"]]
    offset, size, cut = data.offsets[column], score["values"], score["cut"]
    cells = work.listed[offset : offset + size]
    # The set with the lowest code comes first, but a missing value's branch comes last.
    for n in range(size):
        work.ranking[cells[n]] = cells[n]
    sort_by(cells[:cut], work.ranking)
    sort_by(cells[cut:], work.ranking)
    lacking = min(cells[0], cells[cut]) == offset
    flipped = (cells[cut] < cells[0]) != lacking
    for n in range(size):
        single = (n + size - 1) % size if lacking else n
        work.child_for[cells[n] - offset] = ((n >= cut) != flipped) if cut else single
    sort_by(cells, work.ranking)
    for n in range(size):
        branches[first + n]["code"] = cells[n] - offset
        branches[first + n]["child"] = work.child_for[cells[n] - offset]
    node["first_branch"], node["branches"], node["children"] = first, size, 2 if cut else size
    node["default"] = 1 if cut and lacking and (cut if flipped else size - cut) > 1 else NONE
    for place in range(node["start"], node["end"] if len(data.keys) else node["start"]):
        data.child_of[data.rows[place]] = work.child_for[data.codes[place, column]]
    return int(size)


@helper
def make_children(
    data: Layout,
    settings: Settings,
    work: Workspace,
    nodes: Array,
    totals: Array,
    at: int,
    stack: Array,
    height: int,
) -> int:
    """Count each child's rows, and stack the children that are worth splitting."""
    node, first = nodes[at], nodes[at]["first_child"]
    total_children(data, work, node, totals[first : first + node["children"]])
    end = node["end"]
    for n in range(node["children"] - 1, -1, -1):
        child = nodes[first + n]
        child["parent"], child["depth"], child["attribute"] = at, node["depth"] + 1, NONE
        child["start"], child["end"] = end - work.starts[n], end
        end = child["start"]
        if child["depth"] < settings.max_depth and is_mixed(data, totals[first + n], child):
            child["attribute"], stack[height] = PENDING, first + n
            height += 1
    return height


@helper
def total_children(data: Layout, work: Workspace, node: Array, totals: Array) -> None:
    """Fill in each child's total, and leave its number of rows in `starts`."""
    work.starts[: len(totals)] = 0
    column, last = data.slots[node["attribute"]], len(data.offsets) - 1
    if column < 0 or len(data.weights) or len(data.targets):
        for place in range(np.uint32(node["start"]), np.uint32(node["end"])):
            child = child_at(data, work, column, place)
            work.starts[child] += 1
            add_row(data, totals[child], data.rows[place], data.codes[place, last])
        return
    offset = data.offsets[column]  # Here the tally has counted them already.
    for cell in work.listed[offset : offset + node["branches"]]:
        child = work.child_for[cell - offset]
        for label in range(data.width):
            totals[child, label] += work.tally[cell, label]
            work.starts[child] += int(work.tally[cell, label])


@helper
def is_mixed(data: Layout, total: Array, node: Array) -> bool:
    classes = 0
    for label in range(data.width):
        classes += 1 if total[label] > 0 else 0
    return bool(node["end"] - node["start"] > 1) if len(data.targets) else classes > 1


@helper
def is_constant(data: Layout, start: int, end: int) -> bool:
    place = start + 1
    while place < end and data.targets[data.rows[place]] == data.targets[data.rows[start]]:
        place += 1
    return place == end


@helper
def child_at(data: Layout, work: Workspace, column: int, place: int) -> np.uint32:
    if column < 0:
        return np.uint32(data.child_of[np.uint32(data.rows[place])])
    return np.uint32(work.child_for[data.codes[place, np.uint32(column)]])


@helper
def reorder(data: Layout, work: Workspace, nodes: Array, at: int, will_split: bool) -> None:
    """Group a node's places by child, keeping their order. Leaves need only their rows."""
    node, words, spare = nodes[at], data.words, data.spare
    start, end = np.uint64(node["start"]), np.uint64(node["end"])
    column, size = data.slots[node["attribute"]], np.uint64(data.codes.strides[0] // 8)
    rewind(work, nodes, node)
    for place in range(start, end):
        child = child_at(data, work, column, place)
        new = np.uint64(work.starts[child])
        work.starts[child] += 1
        data.next_rows[new] = data.rows[place]
        source, target = place * size, new * size
        while will_split and target < new * size + size:
            spare[target] = words[source]
            source, target = source + np.uint64(1), target + np.uint64(1)
    copy_back(data.next_rows, data.rows, start, end)
    if will_split:
        copy_back(spare, words, start * size, end * size)
        for line in range(len(data.keys)):
            if node["children"] == 2:
                first_size = nodes[node["first_child"]]["end"] - node["start"]
                halve_keys(data, data.keys[line, start:end], spare[start * size :], first_size)
                continue
            rewind(work, nodes, node)
            reorder_keys(
                data, work, data.keys[line], spare[start * (size - np.uint64(1)) :], start, end
            )


@helper
def reorder_keys(
    data: Layout, work: Workspace, keys: Array, spare: Array, start: np.uint64, end: np.uint64
) -> None:
    for place in range(start, end):
        child = np.uint32(data.child_of[np.uint32(keys[place] & ROW_MASK)])
        spare[work.starts[child]] = keys[place]
        work.starts[child] += 1
    copy_back(spare, keys, start, end)


@helper
def halve_keys(data: Layout, keys: Array, spare: Array, first_size: int) -> None:
    """Looking all the children up first lets those reads, which miss the cache, overlap."""
    for place in range(len(keys)):
        spare[place] = keys[place] << 1 | data.child_of[np.uint32(keys[place] & ROW_MASK)]
    first, second = 0, first_size
    for marked in spare[: len(keys)]:
        child = marked & 1
        keys[np.uint64(first + (second - first) * child)] = marked >> 1
        first, second = first + 1 - child, second + child


@helper
def copy_back(source: Array, target: Array, start: np.uint64, end: np.uint64) -> None:
    for place in range(start, end):
        target[place] = source[place]


@helper
def rewind(work: Workspace, nodes: Array, node: Array) -> None:
    for n in range(node["children"]):
        work.starts[n] = nodes[node["first_child"] + n]["start"]
