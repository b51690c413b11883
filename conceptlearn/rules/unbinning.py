"""Between rules over bins and rules over the table."""

import numpy as np

from conceptlearn.data.table import Mask, blank_column, ordinal_ranks
from conceptlearn.model.conditions import Missing, Not, OneOf, Test
from conceptlearn.model.decision_list import DecisionList, only_tests
from conceptlearn.model.rules import Rule, holds
from conceptlearn.rules.binning import Binned, Choice
from conceptlearn.rules.search import Draft, Listed, Search
from conceptlearn.rules.sharpening import is_upward, threshold_of, threshold_test


def as_rules(binned: Binned, listed: Listed) -> DecisionList:
    rules = []
    for body, label, _ in listed.drafts:
        choices = sorted(body, key=lambda choice: (choice.attribute, not choice.upward))
        rules.append(Rule(tuple(_test(binned, choice) for choice in choices), label))
    return DecisionList(binned.table.schema, [*rules, Rule((), listed.default)])


def as_listed(search: Search, model: DecisionList) -> Listed:
    *rules, (default, _) = only_tests(model, "")
    drafts = []
    for rule, tests in rules:
        body = tuple(_choice(search, test) for test in tests)
        drafts.append(Draft(body, int(rule.outcome), search.covered(body)))
    return Listed(search, drafts, int(default.outcome))


def _choice(search: Search, test: Test) -> Choice:
    binned, position = search.binned, test.attribute
    bins = binned.columns[position].compress(holds(test, binned.table))
    passing = np.bincount(bins, minlength=binned.width) > 0
    passing[0] = test.holds(blank_column(binned.table.schema.attributes[position], 1))[0]
    top_passes = bool(passing[len(binned.contents[position])])
    upward = is_upward(test) if threshold_of(test) else top_passes
    bits = search.lanes.bits_for(position, np.array([np.count_nonzero(passing)]))
    return Choice(position, passing.tobytes(), bits.item(), upward)


def _test(binned: Binned, choice: Choice) -> Test:
    position, contents = choice.attribute, binned.contents[choice.attribute]
    with_missing, passing = choice.passing[0], choice.passing[1 : len(contents) + 1]
    if passing.all() or not passing.any():
        return Missing(position) if with_missing else Not(Missing(position))
    if not binned.is_nominal[position]:
        below = np.count_nonzero(passing != choice.upward)
        values = ordinal_ranks(
            binned.table.schema.attributes[position], binned.table.columns[position]
        )
        gap = np.array([contents[below - 1], values[values > contents[below - 1]].min()])
        return threshold_test(binned.table, position, gap, choice.upward, with_missing)
    if not with_missing:
        return OneOf(position, _codes(binned, position, passing))
    failing = _codes(binned, position, ~passing)
    if not binned.has_missing(position) and np.count_nonzero(passing) <= len(failing):
        return OneOf(position, _codes(binned, position, passing))
    return Not(OneOf(position, failing))


def _codes(binned: Binned, position: int, bins: Mask) -> tuple[int, ...]:
    rows = np.append(False, bins).take(binned.columns[position])
    return tuple(np.flatnonzero(np.bincount(binned.table.columns[position][rows])).tolist())
