"""A decision tree, kept in arrays. It becomes clauses only when they are asked for."""

import math
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from conceptlearn.data.schema import MISSING_CODE, Attribute, Schema
from conceptlearn.data.table import Array, Table, code_type, label_sums
from conceptlearn.model.conditions import (
    Missing,
    Not,
    OneOf,
    Test,
    negated,
    simplified,
    threshold_tests,
)
from conceptlearn.model.decision_list import DecisionList, RuleModel
from conceptlearn.model.rules import Rule
from conceptlearn.model.shapes import Graph
from conceptlearn.parallel import collector_paused
from conceptlearn.trees.graph import tree_graph
from conceptlearn.trees.nodes import NONE, Node, RowBlock, blocks_of, descend
from conceptlearn.trees.text import tree_lines

# A rough estimate of the work of moving one row down one level, in the cells that kernels count.
WORK_OF_A_STEP = 4
# Classes whose weights differ by no more than this are tied.
WEIGHT_TOLERANCE = 1e-9
# A leaf's mean is rounded to this many significant digits, to hide floating-point error.
MEAN_DIGITS = 10
# A tree of up to this many nodes is also printed as an outline, above its clauses.
NODES_OUTLINED = 80


class Visit(NamedTuple):
    """A node, and the tests on the way to it. An empty branch has no node of its own."""

    node: int
    path: tuple[Test, ...]
    empty: bool = False


@dataclass(eq=False)
class Tree(RuleModel):
    """A classification or regression tree.

    `totals` has a row for each node: the weight of each class, or else the weight and sum.
    `class_order` lists the classes, counted from 0, as the examples first showed them. If the
    examples have weights, `rows` is like `totals`, but counts each once. `estimates`, if given,
    replaces `totals` as the class weights from which decisions and probabilities come.
    """

    schema: Schema
    nodes: Array = field(repr=False)
    branches: Array = field(repr=False)
    totals: Array = field(repr=False)
    class_order: Array = field(repr=False)
    shows_empty_branches: bool = False
    rows: Array | None = field(default=None, repr=False)
    estimates: Array | None = field(default=None, repr=False)
    shows_disjunctions: bool = False
    noun = "a tree"

    @cached_property
    def reads(self) -> Collection[int]:
        used = self.nodes["attribute"][self.nodes["children"] > 0]
        return list(np.flatnonzero(np.bincount(used)).tolist())

    @property
    def sizes(self) -> Array:
        """The weight of the examples at each node."""
        weights = self.totals if self.outcomes.is_coded else self.totals[:, :1]
        return np.asarray(np.einsum("nc->n", weights))

    @property
    def _deciding_weights(self) -> Array:
        return self.totals if self.estimates is None else self.estimates

    @cached_property
    def decisions(self) -> Array:
        """Each node's outcome. A leaf whose classes tie takes its parent's majority."""
        if not self.outcomes.is_coded:
            means = self.totals[:, 1] / self.sizes
            return np.fromiter((float(f"{mean:.{MEAN_DIGITS}g}") for mean in means.tolist()), float)
        ordered, parents = self._deciding_weights[:, self.class_order], self.nodes["parent"]
        best = ordered >= ordered.max(axis=1, keepdims=True) - WEIGHT_TOLERANCE
        majority = self.class_order[best.argmax(axis=1)] + 1
        is_tied_leaf = (best.sum(axis=1) > 1) & (self.nodes["children"] == 0) & (parents != NONE)
        decisions: Array = np.where(is_tied_leaf, majority[parents], majority)
        return decisions.astype(code_type(self.outcomes))

    def route(self, table: Table) -> Array:
        """The leaf of each row, or the inner node at which no branch takes it."""
        return np.concatenate([self.route_block(block) for block in blocks_of(table, self.reads)])

    def route_block(self, block: RowBlock, rows: Array | None = None) -> Array:
        """`route`, for the rows of a block, or for some of them."""
        reached = np.zeros(block.values.shape[1], np.uint32)
        moving = (np.arange(len(reached)) if rows is None else rows).astype(np.uint32)
        work = WORK_OF_A_STEP * len(moving) * math.log2(len(self.nodes))
        send_down = descend.sized(work)
        send_down(self.nodes, self.branches, block, moving, reached)
        return reached if rows is None else reached.take(rows)

    @property
    def distributions(self) -> Array:
        """Each node's class distribution or, for a numeric target, 1 and the mean."""
        sizes = self.sizes if self.estimates is None else self.estimates.sum(axis=1)
        shares: Array = self._deciding_weights / sizes[:, None]
        return shares

    def predict(self, table: Table) -> Array:
        return self.decisions[self.route(table)]

    def probabilities(self, table: Table) -> Array:
        if not self.outcomes.is_coded:
            return super().probabilities(table)
        reached = self.route(table)
        shares = self.distributions.take(reached, axis=0)
        # A row stopped at an inner node gets its fallback clause's answer, which nodes may share.
        if len(stopped_early := np.flatnonzero(self.nodes["children"][reached])):
            shares[stopped_early] = self.decision_list().probabilities(table.take(stopped_early))
        return shares

    def node(self, number: int) -> Node:
        return Node(*self.nodes.item(number))

    def levels(self) -> list[Array]:
        """The nodes at each depth, from the root down."""
        depths = self.nodes["depth"]
        return np.split(np.argsort(depths, kind="stable"), np.cumsum(np.bincount(depths))[:-1])

    def counts(self, node: int) -> tuple[float, ...]:
        totals = self.totals if self.rows is None else self.rows
        return tuple(totals[node, : None if self.outcomes.is_coded else 1].tolist())

    def disjunction(self, node: int) -> list[int]:
        """The codes of a leaf's classes, if it has several and is shown as their disjunction."""
        if not (self.shows_disjunctions and self.outcomes.is_coded):
            return []
        codes = [code for code, count in enumerate(self.counts(node), 1) if count]
        return codes if len(codes) > 1 and not self.nodes["children"][node] else []

    def tally(self, table: Table) -> Array:
        """Like `totals`, for these rows."""
        sums = label_sums(table, self.route(table), len(self.nodes)).astype(float)
        for level in reversed(self.levels()[1:]):
            np.add.at(sums, self.nodes["parent"][level], sums[level])
        return sums

    def with_rows_counted(self, table: Table) -> Tree:
        """A copy that reports the unweighted number of these rows at each node."""
        return replace(self, rows=self.tally(table))

    def walk(
        self, opened: Collection[int] | None = None, start: Visit | None = None
    ) -> Iterator[Visit]:
        """Every node, each before its children. With `opened`, only those nodes' children."""
        pending, children = [start or Visit(0, ())], self.nodes["children"]
        while pending:
            yield (visit := pending.pop())
            is_open = children[visit.node] if opened is None else visit.node in opened
            if is_open and not visit.empty:
                pending += reversed(self._visits_below(visit))

    def lines(self, most_rules: int | None = None) -> Iterator[str]:
        if len(self.nodes) <= NODES_OUTLINED:
            yield from (f"% {line}" for line in tree_lines(self))
            yield ""
        yield from super().lines(most_rules)

    @property
    def is_tree(self) -> bool:
        return True

    def graph(self, most_leaves: int | None = None) -> Graph:
        return tree_graph(self, most_leaves)

    def importance(self) -> Counter[int]:
        inner = self.nodes[self.nodes["children"] > 0]
        decided = np.bincount(inner["attribute"], inner["end"] - inner["start"])
        return super().importance() + Counter(dict(enumerate(decided)))

    @property
    def rule_count(self) -> int:
        return int(np.count_nonzero(self.nodes["children"] == 0))

    def decision_list(self) -> DecisionList:
        return self._decision_list

    @cached_property
    @collector_paused()
    def _decision_list(self) -> DecisionList:
        leaves, fallbacks = [], []
        decisions, children = self.decisions.tolist(), self.nodes["children"].tolist()
        # What would become of a row that stops at a node, if the node had no fallback clause.
        inherited: dict[int, float | None] = {NONE: None}
        stopped = self._stopped_counts()
        for number, path, empty in self.walk():
            outcome, counts = decisions[number], self.counts(number)
            weights = (
                tuple(self._deciding_weights[number].tolist()) if self.outcomes.is_coded else ()
            )
            if empty or not children[number]:
                own = (0.0,) * len(counts) if empty else counts
                weights = () if weights == own else weights
                leaves.append(Rule(simplified(path), outcome, own, weights=weights))
                continue
            node = self.node(number)
            inherited[number] = inherited[node.parent]
            if number in stopped:
                inherited[number] = outcome
                fallbacks.append(Rule(simplified(path), outcome, stopped[number], weights=weights))
            elif inherited[number] != outcome and (not path or _can_stop_at(node, path)):
                inherited[number] = outcome
                fallbacks.append(Rule(simplified(path), outcome, fallback=True, weights=weights))
        return DecisionList(self.schema, leaves + fallbacks[::-1])

    def _stopped_counts(self) -> dict[int, tuple[float, ...]]:
        """The examples that no branch of a node takes, as a tree that grew on a sample may have."""
        counts = self.totals if self.rows is None else self.rows
        counts = counts if self.outcomes.is_coded else counts[:, :1]
        left = counts.copy()
        np.subtract.at(left, self.nodes["parent"][1:], counts[1:])
        has_rows = (self.nodes["children"] > 0) & (left.sum(axis=1) > 0.5)
        return {node: tuple(left[node].tolist()) for node in np.flatnonzero(has_rows).tolist()}

    def _visits_below(self, visit: Visit) -> list[Visit]:
        node = self.node(visit.node)
        attribute = self.schema.attributes[node.attribute]
        tests = self._value_tests(node) if node.branches else _threshold_tests(node, attribute)
        child_for = {test: node.first_child + n for n, test in enumerate(tests)}
        if self.shows_empty_branches and node.branches and not attribute.open:
            missing_tests = [test for test in tests if isinstance(test, Missing)]
            tests = [*(OneOf(node.attribute, (code,)) for code in attribute.codes), *missing_tests]
        return [
            Visit(child_for.get(test, visit.node), (*visit.path, test), test not in child_for)
            for test in tests
        ]

    def _value_tests(self, node: Node) -> list[Test]:
        codes: list[list[int]] = [[] for _ in range(node.children)]
        for code, child in self.branches[node.first_branch :][: node.branches].tolist():
            codes[child].append(code)
        tests: list[Test] = [
            Missing(node.attribute) if own == [MISSING_CODE] else OneOf(node.attribute, tuple(own))
            for own in codes
        ]
        return _with_default(tests, node.default)


def _threshold_tests(node: Node, attribute: Attribute) -> list[Test]:
    missing = Missing(node.attribute)
    if node.threshold == np.inf:
        return [Not(missing), missing]
    sides = threshold_tests(node.attribute, attribute, node.threshold)
    return [*sides, missing] if node.children == 3 else _with_default(sides, node.default)


def _with_default(sides: list[Test], default: int) -> list[Test]:
    if default != NONE:
        sides[default] = negated(sides[1 - default])
    return sides


def _can_stop_at(node: Node, path: tuple[Test, ...]) -> bool:
    """Whether some row that gets to a node would find no branch there."""
    earlier = [t for t in path if t.attribute == node.attribute and not isinstance(t, Not)]
    if node.default != NONE or not earlier:
        return node.default == NONE
    return isinstance(earlier[-1], OneOf) and 0 < node.branches < len(earlier[-1].codes)
