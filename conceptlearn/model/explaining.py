"""Why a decision list gives a class, and why not another."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Array, Table, ranks, same_rows
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.model.rules import Condition, holds

# For each other class, the nearest rule is sought among this many with the most support.
RULES_COMPARED = 200
# The conditions that fail are bits of one 64-bit integer.
_MOST_CONDITIONS = 62


class Contrast(NamedTuple):
    """The rule for another class that came nearest. If nothing failed, an earlier one won."""

    rule: int
    failed: list[Condition]


class Explanation(NamedTuple):
    rule: int
    contrasts: list[Contrast]


def explain(model: DecisionList, table: Table) -> tuple[list[Explanation], Array]:
    """The different explanations, and which of them each row has."""
    fired = model.deciding(table)
    by_class = defaultdict(list)
    for number, rule in enumerate(model.rules if model.outcomes.is_coded else ()):
        by_class[rule.outcome].append(number)
    nearest = {label: _nearest(model, numbers, table) for label, numbers in by_class.items()}
    alike = same_rows([fired, *(ranks(part) for pair in nearest.values() for part in pair)])
    _, samples, kinds = np.unique(alike, return_index=True, return_inverse=True)

    def explanation(row: int) -> Explanation:
        own = model.rules[fired[row]].outcome
        others = (pair for label, pair in nearest.items() if label != own)
        contrasts = [_contrast(model, int(rules[row]), int(bits[row])) for rules, bits in others]
        return Explanation(int(fired[row]), sorted(contrasts, key=lambda c: len(c.failed)))

    return list(map(explanation, samples)), kinds


def _nearest(model: DecisionList, numbers: list[int], table: Table) -> tuple[Array, Array]:
    """For each row, the rule with the fewest failing conditions, and those as bits."""
    numbers = [n for n in numbers if not model.rules[n].fallback] or numbers
    best, failures = np.zeros((2, len(table)), np.int64)
    fewest = np.full(len(table), _MOST_CONDITIONS + 1, np.uint8)
    for number in sorted(numbers, key=lambda n: -model.rules[n].support)[:RULES_COMPARED]:
        failed = np.zeros(len(table), np.int64)
        for place, condition in enumerate(model.rules[number].conditions[:_MOST_CONDITIONS]):
            failed |= np.left_shift(~holds(condition, table), place, dtype=np.int64)
        (closer,) = ((count := np.bitwise_count(failed)) < fewest).nonzero()
        best[closer], failures[closer], fewest[closer] = number, failed[closer], count[closer]
    return best, failures


def _contrast(model: DecisionList, number: int, failed: int) -> Contrast:
    conditions = enumerate(model.rules[number].conditions)
    return Contrast(number, [condition for place, condition in conditions if failed >> place & 1])
