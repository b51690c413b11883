"""Kernels that split nodes: recursive partitioning, with an explicit stack."""

from functools import partial

from conceptlearn.data.table import Array
from conceptlearn.kernels import Kernel, by_reference, helper, unsigned
from conceptlearn.trees.attribute_selection import choose_attribute
from conceptlearn.trees.impurity import add_row
from conceptlearn.trees.keys import MISSING, group_keys, row_of
from conceptlearn.trees.layout import WORD_BYTES, Layout
from conceptlearn.trees.nodes import NONE
from conceptlearn.trees.nominal_splits import clear_tally, sort_by
from conceptlearn.trees.workspace import ABOVE, BELOW, OWN_BRANCH, PartialTree, Settings, Workspace

# The `attribute` of a node that has yet to be looked at.
PENDING = -2


@partial(Kernel, is_long=True)
def split_nodes(
    data: Layout, settings: Settings, work: Workspace, tree: PartialTree, count: int, budget: int
) -> tuple[int, int]:
    """Grow the first `count` nodes, depth first, until the budget of rows or the room runs out.

    Returns how many nodes and branches are then in use.
    """
    data, settings = by_reference(data), by_reference(settings)
    work, tree = by_reference(work), by_reference(tree)
    branch_count, height = 0, count
    for n in range(count):
        tree.pending[n] = count - 1 - n
    while height and budget > 0 and max(count, branch_count) + len(work.starts) <= len(tree.nodes):
        height -= 1
        at = tree.pending[height]
        node = tree.nodes[at]
        budget -= int(node["end"] - node["start"])
        if len(data.targets) and is_constant(data, node):
            node["attribute"] = NONE
            continue
        node["attribute"] = choose_attribute(data, settings, work, node, tree.totals[at])
        if node["attribute"] != NONE:
            if data.slots[node["attribute"]] < 0:
                branch_at_threshold(data, work, node, tree.gaps[at])
            else:
                branch_count += branch_by_value(data, work, node, tree.branches, branch_count)
            node["first_child"] = count
            count += int(node["children"])
            make_children(data, work, tree, at)
            height += push_children(data, settings, work, tree, at, height)
        clear_tally(data, work)
    return count, branch_count


@helper
def branch_at_threshold(data: Layout, work: Workspace, node: Array, gap: Array) -> None:
    """Record a threshold split in the node, and the child of each of its rows."""
    score = work.scores[node["attribute"]]
    keys = data.keys[~data.slots[node["attribute"]], node["start"] : node["end"]]
    cut = score["cut"]
    default = ABOVE if keys[cut] & MISSING else score["missing"]
    gap[0], gap[1] = row_of(keys[cut - 1]), row_of(keys[cut])
    node["children"], node["default"] = 3 if default == OWN_BRANCH else 2, default
    child_of = data.child_of
    for place in range(len(keys)):
        side = BELOW if place < cut else ABOVE
        child_of[row_of(keys[place])] = default if keys[place] & MISSING else side


@helper
def branch_by_value(data: Layout, work: Workspace, node: Array, branches: Array, first: int) -> int:
    """Record a nominal split, with its branches from `first` on, and return how many they are."""
    score, column = work.scores[node["attribute"]], data.slots[node["attribute"]]
    offset, size, cut = data.offsets[column], score["values"], score["cut"]
    cells = work.present[offset : offset + size]
    # The set with the lowest code comes first, but a missing value's branch comes last.
    for n in range(size):
        work.ranking[cells[n]] = cells[n]
    sort_by(cells[:cut], work.ranking)
    sort_by(cells[cut:], work.ranking)
    has_missing = min(cells[0], cells[cut]) == offset
    flipped = (cells[cut] < cells[0]) != has_missing
    for n in range(size):
        single = (n + size - 1) % size if has_missing else n
        work.child_for[cells[n] - offset] = ((n >= cut) != flipped) if cut else single
    sort_by(cells, work.ranking)
    for n in range(size):
        branches[first + n]["code"] = cells[n] - offset
        branches[first + n]["child"] = work.child_for[cells[n] - offset]
    node["first_branch"], node["branches"], node["children"] = first, size, 2 if cut else size
    node["default"] = 1 if cut and has_missing and (cut if flipped else size - cut) > 1 else NONE
    if len(data.keys):
        for place in range(node["start"], node["end"]):
            data.child_of[data.rows[place]] = work.child_for[data.codes[place, column]]
    return int(size)


@helper
def make_children(data: Layout, work: Workspace, tree: PartialTree, at: int) -> None:
    """Give each child its total and its range of places."""
    node, first = tree.nodes[at], tree.nodes[at]["first_child"]
    sum_children(data, work, node, tree.totals[first : first + node["children"]])
    start = node["start"]
    for n in range(node["children"]):
        child = tree.nodes[first + n]
        child["parent"], child["depth"], child["attribute"] = at, node["depth"] + 1, NONE
        child["start"], child["end"] = start, start + work.starts[n]
        work.starts[n], start = start, child["end"]


@helper
def push_children(
    data: Layout, settings: Settings, work: Workspace, tree: PartialTree, at: int, height: int
) -> int:
    """Partition the rows among the children, push those that may split, and return how many."""
    node, pushed = tree.nodes[at], 0
    for n in range(node["first_child"] + node["children"] - 1, node["first_child"] - 1, -1):
        child = tree.nodes[n]
        if child["depth"] < settings.max_depth and is_impure(data, child, tree.totals[n]):
            child["attribute"], tree.pending[height + pushed] = PENDING, n
            pushed += 1
    if pushed or len(data.targets):  # A leaf's mean is taken from its rows.
        regroup_rows(data, work, node)
    start, end = node["start"], node["end"]
    for line in range(len(data.keys) if pushed else 0):
        keys, spare = data.keys[line, start:end], data.spare_rows[start:end]
        group_keys(keys, data.child_of, node["children"], spare)
    return pushed


@helper
def sum_children(data: Layout, work: Workspace, node: Array, totals: Array) -> None:
    """Fill in each child's total, and leave its number of rows in `starts`."""
    for n in range(len(totals)):
        work.starts[n] = 0
    column, last = data.slots[node["attribute"]], len(data.offsets) - 1
    if column < 0 or len(data.weights) or len(data.targets):
        for place in range(unsigned(node["start"]), unsigned(node["end"])):
            child = child_at(data, work, column, place)
            work.starts[child] += 1
            add_row(data, totals[child], data.rows[place], data.codes[place, last])
        return
    offset = data.offsets[column]  # Here the tally has counted them already.
    for cell in work.present[offset : offset + node["branches"]]:
        child = work.child_for[cell - offset]
        for label in range(unsigned(data.width)):
            totals[child, label] += work.tally[cell, label]
            work.starts[child] += int(work.tally[cell, label])


@helper
def is_impure(data: Layout, node: Array, total: Array) -> bool:
    """Whether a node has several classes or, for a numeric target, several rows."""
    classes = 0
    for label in range(unsigned(data.width)):
        classes += 1 if total[label] > 0 else 0
    return bool(node["end"] - node["start"] > 1) if len(data.targets) else classes > 1


@helper
def is_constant(data: Layout, node: Array) -> bool:
    place, first = node["start"], data.targets[data.rows[node["start"]]]
    while place < node["end"] and data.targets[data.rows[place]] == first:
        place += 1
    return bool(place == node["end"])


@helper
def child_at(data: Layout, work: Workspace, column: int, place: int) -> int:
    if column < 0:
        return unsigned(data.child_of[unsigned(data.rows[place])])
    return unsigned(work.child_for[data.codes[place, unsigned(column)]])


@helper
def regroup_rows(data: Layout, work: Workspace, node: Array) -> None:
    """Group a node's codes and rows by child, keeping their order."""
    start, end = unsigned(node["start"]), unsigned(node["end"])
    column, size = data.slots[node["attribute"]], unsigned(data.codes.strides[0] // WORD_BYTES)
    rows, spare_rows, starts = data.rows, data.spare_rows, work.starts
    words, spare_words = data.words, data.spare_words
    for place in range(start, end):
        child = child_at(data, work, column, place)
        new = unsigned(starts[child])
        starts[child] += 1
        if len(rows):
            spare_rows[new] = rows[place]
        source, target = place * size, new * size
        while target < new * size + size:  # LLVM would vectorise a `for`, which is slower here.
            spare_words[target] = words[source]
            source, target = source + unsigned(1), target + unsigned(1)
    for word in range(start * size, end * size):
        words[word] = spare_words[word]
    if len(rows):
        for place in range(start, end):
            rows[place] = spare_rows[place]
