"""Growing a tree: the kernel runs in short turns, so all cores help and Ctrl-C is heard."""

from collections.abc import Callable

import numpy as np

from conceptlearn.data.table import Array, Table, ordinal_ranks
from conceptlearn.data.thresholds import thresholds_between
from conceptlearn.parallel import CORES, ROWS_WORTH_THREADS, in_parallel
from conceptlearn.trees.layout import Layout
from conceptlearn.trees.nodes import BRANCH, NONE
from conceptlearn.trees.splitting import PENDING, is_mixed, split_nodes
from conceptlearn.trees.tree import Tree
from conceptlearn.trees.workspace import Growth, Settings, Workspace, new_growth, new_workspace

CELLS_IN_A_TURN = 20_000_000
NODES_IN_A_TURN = 15_000
# Interpreted, thresholds add to an attribute the work of this many nominal ones.
WORK_OF_THRESHOLDS = 5


def grow(table: Table, layout: Layout, settings: Settings, cores: int = CORES) -> Tree:
    grower = _Grower(layout, settings, cores)
    grower.grow()
    nodes, totals, gaps = (array[: grower.count] for array in grower.grown[:3])
    _set_thresholds(table, nodes, gaps)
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
        self.grown, self.count = seedling(layout, 1), 1
        self.branches, self.branch_count = [np.zeros(0, BRANCH)], 0

    def grow(self) -> None:
        root, total = self.grown.nodes[0], self.grown.totals[0]
        can_split = self.settings.max_depth and is_mixed(self.layout, root, total)
        pending = np.zeros(1 if can_split else 0, int)
        while len(pending):
            shares = self._share_out(pending)
            jobs = zip(self.workspaces, shares, strict=False)
            turns = in_parallel(self._take_turn, jobs, self.rows)
            pending = np.concatenate(list(map(self._merge, shares, turns)))

    def _share_out(self, pending: Array) -> list[Array]:
        """Deal the nodes to the threads, largest first."""
        sizes = self.grown.nodes["end"][pending] - self.grown.nodes["start"][pending]
        ordered, hands = pending[np.argsort(-sizes, kind="stable")], len(self.workspaces)
        return [ordered[hand::hands] for hand in range(min(hands, len(ordered)))]

    def _take_turn(self, job: tuple[Workspace, Array]) -> Growth:
        (work, share), layout = job, self.layout
        new_nodes = min(2 * self.rows, NODES_IN_A_TURN * 2 // max(layout.width, 2))
        part = new_growth(len(share) + len(work.starts) + new_nodes, layout.width)
        part.nodes[: len(share)] = self.grown.nodes[share]
        part.totals[: len(share)] = self.grown.totals[share]
        budget = CELLS_IN_A_TURN // len(layout.slots) + 1
        count, listed = self.kernel(layout, self.settings, work, part, len(share), budget)
        return Growth(*(array[:count] for array in part))._replace(branches=part.branches[:listed])

    def _merge(self, share: Array, part: Growth) -> Array:
        """Copy a turn's nodes into the tree, and return those that are still pending."""
        given, end = len(share), self.count + len(part.nodes) - len(share)
        places = np.concatenate([share, np.arange(self.count, end)])
        part.nodes["parent"][given:] = places[part.nodes["parent"][given:]]
        part.nodes["first_child"] += self.count - given
        part.nodes["first_branch"] += self.branch_count
        for whole, new in zip(self.grown[:3], part, strict=False):
            if end > len(whole):
                whole.resize((end + end // 16, *whole.shape[1:]), refcheck=False)
            whole[share], whole[self.count : end] = new[:given], new[given:]
        self.branches.append(part.branches.copy())
        self.count, self.branch_count = end, self.branch_count + len(part.branches)
        return places.compress(part.nodes["attribute"] == PENDING)


def kernel_for(layout: Layout, work: float) -> Callable[..., tuple[int, int]]:
    return split_nodes.sized(work, layout.codes.dtype.name)


def work_to_grow(layout: Layout) -> float:
    rows, attributes = len(layout.codes), len(layout.slots) + WORK_OF_THRESHOLDS * len(layout.keys)
    return float(rows * attributes * np.log2(rows + 1) / 4)


def seedling(layout: Layout, room: int) -> Growth:
    """A tree that is just its root."""
    tree = new_growth(room, layout.width)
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
    start, end = 0, 64
    while len(seen) < classes and start < len(table):
        seen |= dict.fromkeys(table.labels[start:end].tolist())
        start, end = end, 2 * end
    order = seen | dict.fromkeys(range(1, classes + 1))
    return np.array([code - 1 for code in order], int)


def _set_thresholds(table: Table, nodes: Array, gaps: Array) -> None:
    at_threshold = np.flatnonzero((nodes["children"] > 0) & (nodes["branches"] == 0))
    used = nodes["attribute"][at_threshold]
    for position in np.flatnonzero(np.bincount(used)):
        chosen, attribute = at_threshold[used == position], table.schema.attributes[position]
        low, high = ordinal_ranks(attribute, table.columns[position][gaps[chosen]]).T
        nodes["threshold"][chosen] = thresholds_between(attribute, low, high)


def _target_sums(table: Table, layout: Layout, nodes: Array) -> Array:
    """The kernel saw standardised numbers. These are the sums of the real ones."""
    amounts = table.labels * layout.weights if len(layout.weights) else table.labels
    stretches = np.stack([nodes["start"], nodes["end"]], axis=1).ravel()
    sums: Array = np.add.reduceat(np.append(amounts[layout.rows], 0), stretches)
    return sums[::2]
