"""The learner `rules`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from conceptlearn.data.table import Array, Table
from conceptlearn.model.conditions import Compare, simplified
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.model.learner import Learner, Problem
from conceptlearn.model.options import option
from conceptlearn.model.rules import Rule
from conceptlearn.parallel import with_progress
from conceptlearn.rules.binning import NUMBER_BINS, BinnedTable
from conceptlearn.rules.growing import Body
from conceptlearn.rules.rates import RateSearch
from conceptlearn.rules.rows import SEED, SupportOptions, sampled_rows, weighted_rows
from conceptlearn.rules.search import COST_DECIMALS, Limits, Search
from conceptlearn.rules.threshold_tuning import threshold_of, tune_thresholds
from conceptlearn.rules.unbinning import to_decision_list, to_rule_list, to_test
from conceptlearn.rules.worked import worked_list

# A larger table starts from the rules of a sample of this share of its rows, which saves time at
# some risk of a worse start. Chosen defaults.
MAX_ROWS_WITHOUT_SAMPLE = 15_000
SAMPLED_SHARE = 1 / 8
# On a larger table a bin holds enough rows for coarse thresholds to cause spurious rules, so the
# search is repeated with exact ones. Chosen default.
MAX_ROWS_FOR_ONE_SEARCH = 2_000
# A rule is small if its support is below this share of the largest rule's. Chosen default.
SMALL_RULE_SHARE = 0.1
# On a larger table, rules for rates are sought in a sample of this many rows, and only added.
MAX_ROWS_FOR_RATES = 30_000
# A textbook's table of up to this many rows can pay for a rule's class, but hardly for its rates.
MAX_ROWS_FOR_ERRORS_ALONE = 20


@dataclass(frozen=True)
class RuleOptions(SupportOptions):
    max_rules: int = option(200, "the most rules, with the default", least=1, most=10_000)
    max_conditions: int = option(12, "the most conditions in a rule", least=1)
    penalty: float = option(1.0, "the higher, the shorter the list", most=1_000)


def _learn(problem: Problem, options: RuleOptions) -> DecisionList:
    problem.need_classes("rules")
    limits = Limits(options.max_rules - 1, options.max_conditions, options.penalty)
    table, weights = options.row_weights(problem.table)
    costs = options.class_costs(table, weights)
    table, own = weighted_rows(table, weights)
    share = options.support_share(own.sum())
    model = _by_rates(_learn_list(table, limits), table, own, limits, share)
    return _decided(
        replace(model, schema=problem.table.schema).counted(problem.table, weights), costs
    )


def _by_rates(
    start: DecisionList, table: Table, weights: Array, limits: Limits, share: float
) -> DecisionList:
    """Go on from the list of fewest errors to one that tells the rates of the classes apart."""
    if not share and np.array_equal(start.predict(table), table.labels):
        return start  # Without errors, no rates are left to tell apart.
    if is_sampled := len(table) > MAX_ROWS_FOR_RATES:
        rows = sampled_rows(len(table), MAX_ROWS_FOR_RATES)
        table, weights = table.take(rows), weights[rows]
    by_errors = _new_search(table, limits, start)
    known = dict(
        zip((rule.body for rule in to_rule_list(by_errors, start).rules), start.rules, strict=False)
    )
    search = RateSearch(by_errors, weights, share * weights.sum(), list(known))
    # With several classes the list of fewest errors ranks well already, and revising it is slow.
    may_revise = bool(share) or not (is_sampled or len(search.sizes) > 2)
    best = search.improve(search.list_of(list(known)), may_revise)
    best = min(search.list_of([]), best, key=lambda rates: rates.cost)
    if not (best.bodies or share) and len(table) <= MAX_ROWS_FOR_ERRORS_ALONE:
        return start
    exact = {
        c: test
        for body, rule in known.items()
        for c, test in zip(body, rule.conditions, strict=True)
    }

    def rule_for(body: Body) -> Rule:
        conditions = sorted(body, key=lambda c: (c.attribute, not c.upward))
        tests: list[Any] = [
            exact.get(c) or to_test(search.binned, c, is_rough=True) for c in conditions
        ]
        return known.get(body) or Rule(simplified(tests), start.rules[-1].outcome)

    return DecisionList(start.schema, [*map(rule_for, best.bodies), start.rules[-1]])


def _decided(model: DecisionList, costs: Sequence[float]) -> DecisionList:
    """Each rule with the class whose errors would cost most. At a tie it keeps its own."""
    rules = []
    for rule in model.rules:
        stakes = np.array(rule.weights or rule.counts) * (costs or 1)
        is_best = stakes[int(rule.outcome) - 1] == stakes.max()
        rules.append(rule if is_best else replace(rule, outcome=int(stakes.argmax()) + 1))
    return replace(model, rules=rules).smoothed()


def _recount(model: DecisionList, tally: Array, _: Table, options: RuleOptions) -> DecisionList:
    costs = options.costs_for(model.outcomes, tally.sum(axis=0))
    return _decided(model.with_counts(tally, tally), costs)


def _learn_list(table: Table, limits: Limits) -> DecisionList:
    """Learn a decision list. A large table starts from the list learned on a sample."""
    if len(table) > MAX_ROWS_WITHOUT_SAMPLE:
        chances = np.random.default_rng([SEED, len(table)]).random(len(table))
        initial = _learn_list(table.take(chances < SAMPLED_SHARE), limits)
        return _improve(table, limits, _drop_small_threshold_rules(initial, table))
    model = _improve(table, limits, None)
    if not any(map(_thresholds, model.rules)):
        return model
    if len(table) > MAX_ROWS_FOR_ONE_SEARCH and _has_coarse_bins(model, table):
        return _improve(table, limits, _drop_small_threshold_rules(model, table))
    return _prune_by_mdl(model, table, limits)


def _new_search(table: Table, limits: Limits, initial: DecisionList | None) -> Search:
    """A search whose bins can express the thresholds of the initial list."""
    cuts = defaultdict(list)
    for rule in initial.rules if initial else ():
        for test in _thresholds(rule):
            cuts[test.attribute].append(test.bound)
    return Search(BinnedTable(table, cuts), limits)


def _improve(table: Table, limits: Limits, initial: DecisionList | None) -> DecisionList:
    """The best list found from `initial`, or from no rules, with its thresholds tuned."""
    search = _new_search(table, limits, initial)
    starts = [to_rule_list(search, initial)] if initial else search.empty_lists()
    rounds = search.improve(starts)
    best = min(
        with_progress(rounds, "rules"), key=lambda rule_list: round(rule_list.cost, COST_DECIMALS)
    )
    return tune_thresholds(to_decision_list(search.binned, best), table)


def _prune_by_mdl(model: DecisionList, table: Table, limits: Limits) -> DecisionList:
    """Drop each rule without which the description length is less.

    Once the thresholds are exact, a rule that made up for a coarse bin is no longer needed.
    """
    rule_list = to_rule_list(_new_search(table, limits, model), model)
    kept = list(model.rules)
    for position in reversed(range(len(rule_list.rules))):
        if (shorter := rule_list.without(position)).cost < rule_list.cost:
            rule_list = shorter
            del kept[position]
    if len(kept) == len(model.rules):
        return model
    return tune_thresholds(DecisionList(model.schema, kept), table)


def _drop_small_threshold_rules(model: DecisionList, table: Table) -> DecisionList:
    """Drop the small rules that have thresholds, and tune the thresholds of the rest.

    Such a rule may only correct the binning error of a large one, which an exact threshold removes.
    """
    *rules, default = model.counted(table).rules
    min_support = SMALL_RULE_SHARE * max((rule.support for rule in rules), default=0)
    kept = [rule for rule in rules if rule.support >= min_support or not _thresholds(rule)]
    return tune_thresholds(DecisionList(model.schema, [*kept, default]), table)


def _has_coarse_bins(model: DecisionList, table: Table) -> bool:
    """Whether a threshold is on a column with more values than bins."""
    tested = {test.attribute for rule in model.rules for test in _thresholds(rule)}
    return any(len(np.unique(table.columns[n])) > NUMBER_BINS for n in tested)


def _thresholds(rule: Rule) -> list[Compare]:
    return list(filter(None, map(threshold_of, rule.conditions)))


rules = Learner(
    "A short decision list to read, edit and deploy.",
    RuleOptions,
    _learn,
    worked=worked_list,
    recount=_recount,
)
