"""The learner `rules`."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from conceptlearn.data.identifiers import without_identifiers
from conceptlearn.data.table import Table
from conceptlearn.model.conditions import Compare
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.model.learner import Learner, Problem
from conceptlearn.model.options import option
from conceptlearn.model.rules import Rule
from conceptlearn.parallel import with_progress
from conceptlearn.rules.binning import Binned
from conceptlearn.rules.search import Limits, Search
from conceptlearn.rules.sharpening import sharpened, threshold_of
from conceptlearn.rules.unbinning import as_listed, as_rules

ROWS_SEARCHED_AFRESH = 15_000
SAMPLED_SHARE = 1 / 8
ROWS_THAT_SHOW_BINS = 2_000
PATCH_SHARE = 0.1
# Not a common seed, with which the table itself may have been drawn.
SEED = 0x5EED_0F_A5A3


@dataclass(frozen=True)
class RuleOptions:
    max_rules: int = option(200, "the most rules, with the default", least=1, most=10_000)
    max_conditions: int = option(12, "the most conditions in a rule", least=1)
    penalty: float = option(1.0, "the higher, the shorter the list", most=1_000)


def _learn(problem: Problem, options: RuleOptions) -> DecisionList:
    problem.need_classes("rules")
    limits = Limits(options.max_rules - 1, options.max_conditions, options.penalty)
    return _search(without_identifiers(problem.table), limits).counted(problem.table)


def _search(table: Table, limits: Limits) -> DecisionList:
    """A large table starts from the rules of a sample, which usually need little more work."""
    if len(table) > ROWS_SEARCHED_AFRESH:
        chances = np.random.default_rng([SEED, len(table)]).random(len(table))
        draft = _search(table.take(chances < SAMPLED_SHARE), limits)
        return _improved(table, limits, _without_patches(draft, table))
    model = _improved(table, limits, None)
    if not any(map(_thresholds, model.rules)):
        return model
    if len(table) > ROWS_THAT_SHOW_BINS:
        return _improved(table, limits, _without_patches(model, table))
    return _worth_their_bits(model, table, limits)


def _search_around(table: Table, limits: Limits, draft: DecisionList | None) -> Search:
    """A search whose bins can express the draft's thresholds."""
    cuts = defaultdict(list)
    for rule in draft.rules if draft else ():
        for test in _thresholds(rule):
            cuts[test.attribute].append(test.bound)
    return Search(Binned(table, cuts), limits)


def _improved(table: Table, limits: Limits, draft: DecisionList | None) -> DecisionList:
    search = _search_around(table, limits, draft)
    rounds = search.improvements([as_listed(search, draft)] if draft else search.starts())
    best = min(with_progress(rounds, "rules"), key=lambda listed: round(listed.cost, 6))
    return sharpened(as_rules(search.binned, best), table)


def _worth_their_bits(model: DecisionList, table: Table, limits: Limits) -> DecisionList:
    """Once the thresholds are exact, a rule that made up for a coarse bin no longer pays."""
    listed, kept = as_listed(_search_around(table, limits, model), model), list(model.rules)
    for position in reversed(range(len(listed.drafts))):
        if (shorter := listed.without(position)).cost < listed.cost:
            listed = shorter
            del kept[position]
    if len(kept) == len(model.rules):
        return model
    return sharpened(DecisionList(model.schema, kept), table)


def _without_patches(model: DecisionList, table: Table) -> DecisionList:
    """Small rules may only patch the error of a large rule's bins. Exact thresholds do better."""
    *rules, default = model.counted(table).rules
    least = PATCH_SHARE * max((rule.support for rule in rules), default=0)
    kept = [rule for rule in rules if rule.support >= least or not _thresholds(rule)]
    return sharpened(DecisionList(model.schema, [*kept, default]), table)


def _thresholds(rule: Rule) -> list[Compare]:
    return list(filter(None, map(threshold_of, rule.conditions)))


rules = Learner("A short decision list to read, edit and deploy.", RuleOptions, _learn)
