"""Top-down induction of a decision tree.

The kernel splits nodes in short batches, so that all cores can help and Ctrl-C is answered.
"""

from collections.abc import Callable

import numpy as np

from conceptlearn.data.table import Array, Table, ordinal_ranks
from conceptlearn.data.thresholds import thresholds_between
from conceptlearn.parallel import CORES, ROWS_WORTH_THREADS, in_parallel
from conceptlearn.trees.layout import Layout
from conceptlearn.trees.nodes import BRANCH, NONE
from conceptlearn.trees.splitting import PENDING, is_impure, split_nodes
from conceptlearn.trees.tree import Tree
from conceptlearn.trees.workspace import (
    PartialTree,
    Settings,
    Workspace,
    new_partial_tree,
    new_workspace,
)

# Limits on one call of the kernel. Larger batches need fewer merges; smaller ones balance the
# threads better and answer Ctrl-C sooner. The nodes are for two classes. Chosen defaults.
CELLS_PER_BATCH = 20_000_000
NODES_PER_BATCH = 15_000
# A rough estimate: interpreted, a threshold search costs as much as this many nominal attributes.
WORK_OF_THRESHOLDS = 5
# A rough estimate of the passes over the table that growing takes, as a share of log2(rows).
WORK_SHARE_PER_LEVEL = 0.25
# Full node arrays grow by one part in this many, which trades spare memory against copying.
SPARE_ROOM_DIVISOR = 16
# The rows first searched for the order of the classes. The window then doubles.
FIRST_CLASS_WINDOW = 64


def grow(
    table: Table, layout: Layout, settings: Settings, cores: int = CORES, midpoints: bool = True
) -> Tree:
    """The unpruned tree. `midpoints` is as in `thresholds_between`."""
    grower = _Grower(layout, settings, cores)
    grower.grow()
    nodes, totals, gaps = (array[: grower.count] for array in grower.grown[:3])
    _set_thresholds(table, nodes, gaps, midpoints)
    if len(layout.targets):
        totals[:, 1] = _target_sums(table, layout, nodes)
    branches = np.concatenate(grower.branches)
    return Tree(table.schema, nodes, branches, totals, class_order(table), not settings.binary)


class _Grower:
    def __init__(self, layout: Layout, settings: Settings, cores: int) -> None:
        self.layout, self.settings, self.rows = layout, settings, len(layout.codes)
        threads = cores if self.rows >= ROWS_WORTH_THREADS else 1
        self.workspaces = [new_workspace(layout) for _ in range(threads)]
        self.kernel = kernel_for(layout, work_to_grow(layout))
        self.grown, self.count = new_root(layout, 1), 1
        self.branches, self.branch_count = [np.zeros(0, BRANCH)], 0

    def grow(self) -> None:
        root, total = self.grown.nodes[0], self.grown.totals[0]
        can_split = self.settings.max_depth and is_impure(self.layout, root, total)
        pending = np.zeros(1 if can_split else 0, int)
        while len(pending):
            shares = self._assign_to_threads(pending)
            jobs = zip(self.workspaces, shares, strict=False)
            parts = in_parallel(self._grow_batch, jobs, self.rows)
            pending = np.concatenate(list(map(self._merge, shares, parts, strict=False)))

    def _assign_to_threads(self, pending: Array) -> list[Array]:
        """Deal the nodes to the threads, largest first."""
        sizes = self.grown.nodes["end"][pending] - self.grown.nodes["start"][pending]
        ordered, threads = pending[np.argsort(-sizes, kind="stable")], len(self.workspaces)
        return [ordered[thread::threads] for thread in range(min(threads, len(ordered)))]

    def _grow_batch(self, job: tuple[Workspace, Array]) -> PartialTree:
        (work, share), layout = job, self.layout
        new_nodes = min(2 * self.rows, NODES_PER_BATCH * 2 // max(layout.width, 2))
        part = new_partial_tree(len(share) + len(work.starts) + new_nodes, layout.width)
        part.nodes[: len(share)] = self.grown.nodes[share]
        part.totals[: len(share)] = self.grown.totals[share]
        budget = CELLS_PER_BATCH // len(layout.slots) + 1
        count, branch_count = self.kernel(layout, self.settings, work, part, len(share), budget)
        used = PartialTree(*(array[:count] for array in part))
        return used._replace(branches=part.branches[:branch_count])

    def _merge(self, share: Array, part: PartialTree) -> Array:
        """Copy a batch's nodes into the tree, and return those that are still pending."""
        given, end = len(share), self.count + len(part.nodes) - len(share)
        places = np.concatenate([share, np.arange(self.count, end)])
        part.nodes["parent"][given:] = places[part.nodes["parent"][given:]]
        part.nodes["first_child"] += self.count - given
        part.nodes["first_branch"] += self.branch_count
        for whole, new in zip(self.grown[:3], part, strict=False):
            if end > len(whole):
                whole.resize((end + end // SPARE_ROOM_DIVISOR, *whole.shape[1:]), refcheck=False)
            whole[share], whole[self.count : end] = new[:given], new[given:]
        self.branches.append(part.branches.copy())
        self.count, self.branch_count = end, self.branch_count + len(part.branches)
        return places.compress(part.nodes["attribute"] == PENDING)


def kernel_for(layout: Layout, work: float) -> Callable[..., tuple[int, int]]:
    return split_nodes.sized(work)


def work_to_grow(layout: Layout) -> float:
    """An estimate of the cells visited in growing a tree, which decides whether to compile."""
    rows, attributes = len(layout.codes), len(layout.slots) + WORK_OF_THRESHOLDS * len(layout.keys)
    return float(rows * attributes * np.log2(rows + 1) * WORK_SHARE_PER_LEVEL)


def new_root(layout: Layout, room: int) -> PartialTree:
    """A tree of only the root, with room for `room` nodes."""
    tree = new_partial_tree(room, layout.width)
    root, total = tree.nodes[0], tree.totals[0]
    root["parent"], root["attribute"], root["end"] = NONE, NONE, len(layout.codes)
    weights = layout.weights[layout.rows] if len(layout.weights) else None
    total[:] = np.bincount(layout.codes[:, len(layout.offsets) - 1], weights, layout.width)
    if len(layout.targets):
        total[1] = np.sum(layout.targets[layout.rows] * (1 if weights is None else weights))
    return tree


def class_order(table: Table) -> Array:
    """The classes, counted from 0, in the order in which the examples first show them."""
    classes = len(table.schema.target.values)
    seen: dict[int, None] = {}
    start, end = 0, FIRST_CLASS_WINDOW
    while len(seen) < classes and start < len(table):
        seen |= dict.fromkeys(table.labels[start:end].tolist())
        start, end = end, 2 * end
    order = seen | dict.fromkeys(range(1, classes + 1))
    return np.array([code - 1 for code in order], int)


def _set_thresholds(table: Table, nodes: Array, gaps: Array, midpoints: bool) -> None:
    """Give each threshold split a round number between the two rows on either side of its cut."""
    at_threshold = np.flatnonzero((nodes["children"] > 0) & (nodes["branches"] == 0))
    used = nodes["attribute"][at_threshold]
    for position in np.flatnonzero(np.bincount(used)):
        chosen, attribute = at_threshold[used == position], table.schema.attributes[position]
        low, high = ordinal_ranks(attribute, table.columns[position][gaps[chosen]]).T
        nodes["threshold"][chosen] = thresholds_between(attribute, low, high, midpoints)


def _target_sums(table: Table, layout: Layout, nodes: Array) -> Array:
    """Each node's sum of the target in its own units, as the kernel saw it standardised."""
    amounts = table.labels * layout.weights if len(layout.weights) else table.labels
    ranges = np.stack([nodes["start"], nodes["end"]], axis=1).ravel()
    sums: Array = np.add.reduceat(np.append(amounts[layout.rows], 0), ranges)
    return sums[::2]
