"""Rule post-pruning, after C4.5: each leaf becomes a rule, and loses its unhelpful conditions."""

from collections.abc import Iterator
from functools import cache, reduce
from operator import and_

import numpy as np

from conceptlearn.data.bits import all_bits, to_bits, to_mask
from conceptlearn.data.table import Array, Table
from conceptlearn.errors import ResourceError
from conceptlearn.model.conditions import Test, simplified
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.model.rules import Rule, holds
from conceptlearn.trees.pruning import pessimistic_errors
from conceptlearn.trees.tree import Tree

# A larger job is refused, since every rule is tested on every row many times. Chosen default.
MAX_NODES_TIMES_ROWS = 500_000_000


def prune_as_rules(
    tree: Tree, table: Table, weights: Array | None, confidence: float
) -> DecisionList:
    """The tree's pruned rules in order of estimated accuracy, without those that never fire."""
    if len(tree.nodes) * len(table) > MAX_NODES_TIMES_ROWS:
        raise ResourceError("this tree is too large to prune as rules. Learn rules instead.")
    pruner = RulePruner(table, weights, confidence)
    leaves = (v for v in tree.walk() if not v.empty and not tree.node(v.node).children)
    error_rates = dict(
        pruner.prune(simplified(v.path), int(tree.decisions[v.node])) for v in leaves
    )
    rules, uncovered = [], all_bits(len(table))
    for rule in sorted(error_rates, key=error_rates.__getitem__):
        if rule.conditions and uncovered & (covered_rows := pruner.covered_rows(rule)):
            rules.append(rule)
            uncovered &= ~covered_rows
    rest = to_mask(uncovered, len(table)) if uncovered else slice(None)
    sizes = np.bincount(table.labels[rest], None if weights is None else weights[rest])
    default = int(sizes.argmax())
    while rules and rules[-1].outcome == default:
        rules.pop()
    return DecisionList(table.schema, [*rules, Rule((), default)]).counted(table, weights)


class RulePruner:
    def __init__(self, table: Table, weights: Array | None, confidence: float) -> None:
        self.size, self.weights, self.confidence = len(table), weights, confidence
        self.passing = cache(lambda test: to_bits(holds(test, table)))
        self.of_class = cache(lambda code: to_bits(table.labels == code))

    def covered_rows(self, rule: Rule) -> int:
        return reduce(and_, map(self.passing, rule.conditions), all_bits(self.size))

    def prune(self, tests: tuple[Test, ...], outcome: int) -> tuple[Rule, float]:
        """The pruned rule, and its pessimistic error rate."""
        return list(self.steps(tests, outcome))[-1]

    def steps(self, tests: tuple[Test, ...], outcome: int) -> Iterator[tuple[Rule, float]]:
        """The rule and its rate, as conditions are dropped greedily while that does not rise."""
        while True:
            variants = [*(tests[:n] + tests[n + 1 :] for n in range(len(tests))), tests]
            covers = [self.covered_rows(Rule(variant, outcome)) for variant in variants]
            size = np.array([self._weight(rows) for rows in covers], float)
            wrong = np.array([self._weight(rows & ~self.of_class(outcome)) for rows in covers])
            rates = pessimistic_errors(wrong, size, self.confidence) / size
            yield Rule(tests, outcome), rates[-1]
            if (best := int(rates.argmin())) == len(tests):
                return
            tests = variants[best]

    def _weight(self, rows: int) -> float:
        if self.weights is None:
            return rows.bit_count()
        return float(self.weights @ to_mask(rows, self.size))
