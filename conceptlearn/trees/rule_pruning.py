"""Rule post-pruning: each leaf becomes a rule, and loses the conditions that do not help it."""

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

MAX_LEAVES_TIMES_ROWS = 500_000_000


def pruned_rules(
    tree: Tree, table: Table, weights: Array | None, confidence: float
) -> DecisionList:
    """The rules stand in order of estimated accuracy, and those that never fire are dropped."""
    if len(tree.nodes) * len(table) > MAX_LEAVES_TIMES_ROWS:
        raise ResourceError("this tree is too large to prune as rules. Learn rules instead.")
    judge = _Judge(table, weights, confidence)
    leaves = (v for v in tree.walk() if not v.empty and not tree.node(v.node).children)
    rated = dict(judge.shortened(simplified(v.path), int(tree.decisions[v.node])) for v in leaves)
    rules, left = [], all_bits(len(table))
    for rule in sorted(rated, key=rated.__getitem__):
        if rule.conditions and left & (covered := judge.covered(rule)):
            rules.append(rule)
            left &= ~covered
    rest = to_mask(left, len(table)) if left else slice(None)
    sizes = np.bincount(table.labels[rest], None if weights is None else weights[rest])
    default = int(sizes.argmax())
    while rules and rules[-1].outcome == default:
        rules.pop()
    return DecisionList(table.schema, [*rules, Rule((), default)]).counted(table, weights)


class _Judge:
    def __init__(self, table: Table, weights: Array | None, confidence: float) -> None:
        self.size, self.weights, self.confidence = len(table), weights, confidence
        self.passing = cache(lambda test: to_bits(holds(test, table)))
        self.of_class = cache(lambda code: to_bits(table.labels == code))

    def covered(self, rule: Rule) -> int:
        return reduce(and_, map(self.passing, rule.conditions), all_bits(self.size))

    def shortened(self, tests: tuple[Test, ...], outcome: int) -> tuple[Rule, float]:
        """Drop the condition whose loss most lowers the estimated error rate, while one does."""
        while True:
            variants = [*(tests[:n] + tests[n + 1 :] for n in range(len(tests))), tests]
            covers = [self.covered(Rule(variant, outcome)) for variant in variants]
            size = np.array([self._weight(rows) for rows in covers], float)
            wrong = np.array([self._weight(rows & ~self.of_class(outcome)) for rows in covers])
            rates = pessimistic_errors(wrong, size, self.confidence) / size
            if (best := int(rates.argmin())) == len(tests):
                return Rule(tests, outcome), rates[best]
            tests = variants[best]

    def _weight(self, rows: int) -> float:
        if self.weights is None:
            return rows.bit_count()
        return float(self.weights @ to_mask(rows, self.size))
