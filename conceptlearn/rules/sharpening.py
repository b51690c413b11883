"""Moving each threshold to the exact place where the list makes the fewest errors."""

from dataclasses import replace

import numpy as np

from conceptlearn.data.table import Array, Mask, Table
from conceptlearn.data.thresholds import thresholds_between
from conceptlearn.model.conditions import Compare, Not, Test, negated, simplified, threshold_tests
from conceptlearn.model.decision_list import DecisionList, only_tests
from conceptlearn.model.rules import holds


def sharpened(model: DecisionList, table: Table) -> DecisionList:
    rules, reaching = list(model.rules), np.ones(len(table), bool)
    for position, (rule, tests) in enumerate(only_tests(model, "")):
        later = DecisionList(model.schema, rules[position + 1 :])
        for n in (n for n, test in enumerate(tests) if threshold_of(test)):
            at_stake = table.take(_passing(table, tests[:n] + tests[n + 1 :], reaching))
            right_anyway = later.predict(at_stake) == at_stake.labels
            change = (at_stake.labels == rule.outcome).astype(np.int8) - right_anyway
            tests[n] = _exact(at_stake, tests[n], change)
        rules[position] = replace(rule, conditions=simplified(tests))
        reaching &= ~_passing(table, tests, reaching)
    return DecisionList(model.schema, rules)


def threshold_of(test: object) -> Compare | None:
    inner = test.test if isinstance(test, Not) else test
    return inner if isinstance(inner, Compare) else None


def is_upward(test: Test) -> bool:
    """Whether the higher values pass a threshold."""
    inner = threshold_of(test)
    return inner is not None and (">" in inner.relation) != isinstance(test, Not)


def threshold_test(table: Table, position: int, gap: Array, upward: bool, or_missing: bool) -> Test:
    attribute = table.schema.attributes[position]
    low, high = gap.astype(float)[:, None]
    sides = threshold_tests(position, attribute, thresholds_between(attribute, low, high).item())
    return negated(sides[not upward]) if or_missing else sides[upward]


def _passing(table: Table, tests: list[Test], rows: Mask) -> Mask:
    for test in tests:
        rows = rows & holds(test, table)
    return rows


def _exact(table: Table, test: Test, change: Array) -> Test:
    """The threshold goes in the middle of the gap between the rows whose answer it changes."""
    values = table.columns[test.attribute]
    matter = (change != 0) & ~np.isnan(values)
    values, change = values[matter], change[matter]
    distinct, kinds = np.unique(values, return_inverse=True)
    if len(distinct) < 2:
        return test
    totals = np.bincount(kinds, change).cumsum()
    worth = totals[-1] - totals[:-1] if is_upward(test) else totals[:-1]
    if worth.max() < change[test.holds(values)].sum():
        return test
    best = np.flatnonzero(worth == worth.max())
    cut = best[len(best) // 2]
    gap = distinct[cut : cut + 2]
    return threshold_test(table, test.attribute, gap, is_upward(test), isinstance(test, Not))
