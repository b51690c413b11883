"""Tuning thresholds: from the edges of bins to the exact values that give the fewest errors."""

from dataclasses import replace
from functools import cache, reduce
from operator import and_

import numpy as np

from conceptlearn.data.bits import all_bits, to_bits, to_indices
from conceptlearn.data.table import Array, Table
from conceptlearn.data.thresholds import thresholds_between
from conceptlearn.model.conditions import Compare, Not, Test, negated, simplified, threshold_tests
from conceptlearn.model.decision_list import DecisionList, only_tests
from conceptlearn.model.rules import holds
from conceptlearn.rules.binning import RuleCoverage


def tune_thresholds(model: DecisionList, table: Table) -> DecisionList:
    """Move each threshold in turn to its best value, with the rest of the list held fixed."""
    tested = list(only_tests(model, ""))
    rows = cache(lambda test: to_bits(holds(test, table)))
    class_rows = cache(lambda outcome: to_bits(table.labels == outcome))
    reaching = all_bits(len(table))
    # For each rule, the rows that the rules after it would get right.
    correct_later = [0]
    for rule, tests in tested[:0:-1]:
        covered = reduce(and_, map(rows, tests), reaching)
        correct_later.append(covered & class_rows(rule.outcome) | correct_later[-1] & ~covered)
    rules = []
    for (rule, tests), correct in zip(tested, reversed(correct_later), strict=True):
        own = class_rows(rule.outcome)
        for n in (n for n, test in enumerate(tests) if threshold_of(test)):
            affected = reduce(and_, map(rows, tests[:n] + tests[n + 1 :]), reaching)
            coverage = RuleCoverage(affected & own & ~correct, affected & ~own & correct)
            tests[n] = _best_threshold(table, tests[n], coverage)
        rules.append(replace(rule, conditions=simplified(tests)))
        reaching &= ~reduce(and_, map(rows, tests), reaching)
    return DecisionList(model.schema, rules)


def threshold_of(test: object) -> Compare | None:
    """The comparison in a test, negated or not, or None if it has none."""
    inner = test.test if isinstance(test, Not) else test
    return inner if isinstance(inner, Compare) else None


def is_upward(test: Test) -> bool:
    """Whether the higher values pass a threshold."""
    inner = threshold_of(test)
    return inner is not None and (">" in inner.relation) != isinstance(test, Not)


def threshold_test(table: Table, position: int, gap: Array, upward: bool, or_missing: bool) -> Test:
    """A test of an attribute against a round threshold between the two values in `gap`."""
    attribute = table.schema.attributes[position]
    low, high = gap.astype(float)[:, None]
    sides = threshold_tests(position, attribute, thresholds_between(attribute, low, high).item())
    return negated(sides[not upward]) if or_missing else sides[upward]


def _best_threshold(table: Table, test: Test, coverage: RuleCoverage) -> Test:
    """The test with its threshold moved to the gap between values that saves the most errors."""
    positives, negatives = map(to_indices, coverage)
    values = table.columns[test.attribute].take(np.concatenate([positives, negatives]))
    change = np.repeat([1, -1], [len(positives), len(negatives)])[~np.isnan(values)]
    values = values[~np.isnan(values)]
    distinct, value_index = np.unique(values, return_inverse=True)
    if len(distinct) < 2:
        return test
    totals = np.bincount(value_index, change).cumsum()
    errors_saved = totals[-1] - totals[:-1] if is_upward(test) else totals[:-1]
    if errors_saved.max() < change[test.holds(values)].sum():
        return test
    best = np.flatnonzero(errors_saved == errors_saved.max())
    cut = best[len(best) // 2]
    gap = distinct[cut : cut + 2]
    return threshold_test(table, test.attribute, gap, is_upward(test), isinstance(test, Not))
