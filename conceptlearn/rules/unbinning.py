"""Conversion between rule lists over bins and decision lists over the table's values."""

import numpy as np

from conceptlearn.data.table import Mask, blank_column, ordinal_ranks
from conceptlearn.model.conditions import Missing, Not, OneOf, Test
from conceptlearn.model.decision_list import DecisionList, only_tests
from conceptlearn.model.rules import Rule, holds
from conceptlearn.rules.binning import NUMBER_BINS, BinCondition, BinnedTable
from conceptlearn.rules.search import RuleList, Search
from conceptlearn.rules.threshold_tuning import is_upward, threshold_of, threshold_test


def to_decision_list(binned: BinnedTable, rule_list: RuleList) -> DecisionList:
    rules = []
    for body, label, *_ in rule_list.rules:
        conditions = sorted(body, key=lambda condition: (condition.attribute, not condition.upward))
        rules.append(Rule(tuple(to_test(binned, condition) for condition in conditions), label))
    return DecisionList(binned.table.schema, [*rules, Rule((), rule_list.default)])


def to_rule_list(search: Search, model: DecisionList) -> RuleList:
    *tested_rules, (default, _) = only_tests(model, "")
    rules = []
    for rule, tests in tested_rules:
        body = tuple(_to_bin_condition(search, test) for test in tests)
        rules.append(search.rule(body, int(rule.outcome)))
    return RuleList(search, rules, int(default.outcome))


def _to_bin_condition(search: Search, test: Test) -> BinCondition:
    binned, position = search.binned, test.attribute
    bins = binned.columns[position].compress(holds(test, binned.table))
    passing = np.bincount(bins, minlength=binned.width) > 0
    passing[0] = test.holds(blank_column(binned.table.schema.attributes[position], 1))[0]
    top_passes = bool(passing[len(binned.contents[position])])
    upward = is_upward(test) if threshold_of(test) else top_passes
    bits = search.candidates.bits_for(position, np.array([np.count_nonzero(passing)]))
    return BinCondition(position, passing.tobytes(), bits.item(), upward)


def to_test(binned: BinnedTable, condition: BinCondition, is_rough: bool = False) -> Test:
    """A rough threshold may move by half a bin, to a rounder number."""
    position, contents = condition.attribute, binned.contents[condition.attribute]
    with_missing, passing = condition.passing[0], condition.passing[1 : len(contents) + 1]
    if passing.all() or not passing.any():
        return Missing(position) if with_missing else Not(Missing(position))
    if not binned.is_nominal[position]:
        below = np.count_nonzero(passing != condition.upward)
        values = ordinal_ranks(
            binned.table.schema.attributes[position], binned.table.columns[position]
        )
        gap = np.array([contents[below - 1], values[values > contents[below - 1]].min()])
        if is_rough and len(contents) >= NUMBER_BINS // 2 and 1 < below < len(contents) - 1:
            reach = min(np.diff(contents[below - 2 : below + 1]))
            gap = np.array([min(gap[0], gap[1] - reach), max(gap[1], gap[0] + reach)])
        return threshold_test(binned.table, position, gap, condition.upward, with_missing)
    if not with_missing:
        return OneOf(position, _codes(binned, position, passing))
    failing = _codes(binned, position, ~passing)
    if not binned.has_missing(position) and np.count_nonzero(passing) <= len(failing):
        return OneOf(position, _codes(binned, position, passing))
    return Not(OneOf(position, failing))


def _codes(binned: BinnedTable, position: int, bins: Mask) -> tuple[int, ...]:
    rows = np.append(False, bins).take(binned.columns[position])
    return tuple(np.flatnonzero(np.bincount(binned.table.columns[position][rows])).tolist())
