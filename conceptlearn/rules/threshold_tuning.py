"""Tuning thresholds: from the edges of bins to the exact values that give the fewest errors."""

from dataclasses import replace

import numpy as np

from conceptlearn.data.table import Array, Mask, Table
from conceptlearn.data.thresholds import thresholds_between
from conceptlearn.model.conditions import Compare, Not, Test, negated, simplified, threshold_tests
from conceptlearn.model.decision_list import DecisionList, only_tests
from conceptlearn.model.rules import holds


def tune_thresholds(model: DecisionList, table: Table) -> DecisionList:
    """Move each threshold in turn to its best value, with the rest of the list held fixed."""
    rules, reaching = list(model.rules), np.ones(len(table), bool)
    for position, (rule, tests) in enumerate(only_tests(model, "")):
        later = DecisionList(model.schema, rules[position + 1 :])
        for n in (n for n, test in enumerate(tests) if threshold_of(test)):
            affected = table.take(_passing(table, tests[:n] + tests[n + 1 :], reaching))
            correct_without = later.predict(affected) == affected.labels
            change = (affected.labels == rule.outcome).astype(np.int8) - correct_without
            tests[n] = _best_threshold(affected, tests[n], change)
        rules[position] = replace(rule, conditions=simplified(tests))
        reaching &= ~_passing(table, tests, reaching)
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


def _passing(table: Table, tests: list[Test], rows: Mask) -> Mask:
    for test in tests:
        rows = rows & holds(test, table)
    return rows


def _best_threshold(table: Table, test: Test, change: Array) -> Test:
    """The test with its threshold moved to the gap between values that saves the most errors.

    `change` is 1 for a row that the rule corrects, -1 for one that it makes wrong, and otherwise 0.
    """
    values = table.columns[test.attribute]
    is_relevant = (change != 0) & ~np.isnan(values)
    values, change = values[is_relevant], change[is_relevant]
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
