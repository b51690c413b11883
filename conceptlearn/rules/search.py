"""Search for the decision list of minimum description length (MDL).

A list costs the bits that describe its conditions, and those that name the examples it gets wrong.
Each round adds rules by sequential covering and then revises each rule, much as RIPPER does.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from conceptlearn.data.bits import to_bits, to_indices
from conceptlearn.data.table import Array
from conceptlearn.model.description_length import error_bits, is_significant
from conceptlearn.rules.binning import BinnedTable, RuleCoverage
from conceptlearn.rules.candidates import CandidateSplits
from conceptlearn.rules.growing import MIN_IMPROVEMENT, Body, RuleGrower

# The search stops after this many rounds, or after one that saves less than this share. Both trade
# time against a shorter description. Chosen defaults.
MAX_ROUNDS = 4
MIN_SHARE_PER_ROUND = 0.03
# What a rule costs to describe, apart from its conditions. Chosen default.
BITS_PER_RULE = 2
# The weight of a list's own bits, interpolated on the logarithm of the rows. Many lists mean the
# same on a small table, so the bits are discounted, as in RIPPER. A large table holds more chance
# patterns, so the weight rises. The values are chosen defaults.
BIT_WEIGHT_BY_ROWS = {20: 0.3, 100: 0.6, 1_000: 0.6, 20_000: 1.2}
# The least share of their bits that rules pay, once the search goes on by rates. Chosen default.
LEAST_BIT_WEIGHT = 0.5
# With this many classes or fewer, the second commonest is tried as the default too. Each
# default costs a search of its own.
FEW_CLASSES = 3
# Costs are compared to this many decimals, so that rounding breaks no ties.
COST_DECIMALS = 6


class Limits(NamedTuple):
    rules: int
    conditions: int
    penalty: float


class BinnedRule(NamedTuple):
    """A rule whose conditions are sets of bins."""

    body: Body
    label: int
    bits: float
    rows: int  # a bitset of all that it covers, whatever stands before it


def rule_bits(body: Body) -> float:
    return BITS_PER_RULE + sum(condition.bits for condition in body)


class RuleList:
    """A list of binned rules with its errors and cost. `fired` has the rule that decides each row.

    The last position is the default's.
    """

    def __init__(
        self, search: Search, rules: list[BinnedRule], default: int, fired: Array | None = None
    ) -> None:
        self.search, self.rules, self.default = search, rules, default
        if fired is None:
            fired = np.empty(len(search.labels), np.int16)
            _assign(fired, search.binned.all_rows, rules, 0)
        self.fired = fired
        labels = np.array([*(rule.label for rule in rules), default], search.labels.dtype)
        self.is_correct = labels.take(fired) == search.labels
        self.errors = len(fired) - int(np.count_nonzero(self.is_correct))
        self.bits = sum(rule.bits for rule in rules)
        self.cost = search.cost(self.errors, self.bits)

    def without(self, position: int) -> RuleList:
        rules = [*self.rules[:position], *self.rules[position + 1 :]]
        fired = self.fired - (self.fired > position)
        _assign(fired, to_bits(self.fired == position), rules, position)
        return RuleList(self.search, rules, self.default, fired)

    def _inserted(self, position: int, rule: BinnedRule) -> RuleList:
        fired = self.fired + (self.fired >= position)
        rows = to_indices(rule.rows)
        fired[rows] = np.minimum(fired.take(rows), position)
        rules = [*self.rules[:position], rule, *self.rules[position:]]
        return RuleList(self.search, rules, self.default, fired)

    def coverage(self, label: int, position: int) -> RuleCoverage:
        """The positives and negatives for a new rule of this class at this position."""
        reached, correct = to_bits(self.fired >= position), to_bits(self.is_correct)
        own = self.search.class_rows.get(label, 0)
        return RuleCoverage(reached & own & ~correct, reached & ~own & correct)

    def best_with(self, bodies: Iterable[Body], label: int) -> RuleList:
        """This list with the best of these rules at its best position, if that is better."""
        search, best, best_cost = self.search, None, self.cost - MIN_IMPROVEMENT
        change = (search.labels == label).astype(np.int8) - self.is_correct
        for body in dict.fromkeys(bodies):
            rule = search.rule(body, label)
            rows, bits = to_indices(rule.rows), rule.bits
            fired, changes = self.fired.take(rows), change.take(rows)
            saved = np.bincount(fired, changes, len(self.rules) + 1)[::-1].cumsum()
            position = len(self.rules) - int(saved.argmax())
            if (cost := search.cost(self.errors - saved.max(), self.bits + bits)) < best_cost:
                new_errors = int(np.count_nonzero((changes < 0) & (fired >= position)))
                if is_significant(saved.max() + new_errors, new_errors, search.bit_weight * bits):
                    best, best_cost = (position, rule), cost
        return self if best is None else self._inserted(*best)


def _assign(fired: Array, rows: int, rules: list[BinnedRule], start: int) -> None:
    """Set these rows to the first rule from `start` on that covers them, or to the default."""
    for position in range(start, len(rules)):
        if decided := rows & rules[position].rows:
            fired[to_indices(decided)] = position
            rows ^= decided
    fired[to_indices(rows)] = len(rules)


class Search:
    def __init__(self, binned: BinnedTable, limits: Limits) -> None:
        self.binned, self.limits = binned, limits
        self.candidates = CandidateSplits(binned, LEAST_BIT_WEIGHT)
        self.labels = binned.table.labels
        rows, weights = zip(*BIT_WEIGHT_BY_ROWS.items(), strict=True)
        weight = np.interp(np.log(len(self.labels)), np.log(rows), weights)
        self.bit_weight = float(weight) * limits.penalty
        sizes = np.bincount(self.labels)
        self.classes = sorted(np.flatnonzero(sizes).tolist(), key=lambda label: sizes[label])
        self.class_rows = {label: to_bits(self.labels == label) for label in self.classes}

    def rule(self, body: Body, label: int) -> BinnedRule:
        return BinnedRule(body, label, rule_bits(body), self.binned.covered(body))

    def cost(self, errors: float, bits: float) -> float:
        """The description length of a list with this many errors, and rules of this many bits."""
        return error_bits(len(self.labels), len(self.classes), errors) + self.bit_weight * bits

    def grower(self, rule_list: RuleList) -> RuleGrower:
        """A rule grower that converts bits to errors at this list's marginal cost of an error."""
        errors = max(rule_list.errors, 1)
        errors_per_bit = self.bit_weight / (self.cost(errors, 0) - self.cost(errors - 1, 0))
        return RuleGrower(self.candidates, self.limits.conditions, self.bit_weight, errors_per_bit)

    def empty_lists(self) -> list[RuleList]:
        """A list without rules for each default class that is worth trying."""
        defaults = self.classes[::-1][: 2 if len(self.classes) <= FEW_CLASSES else 1]
        return [RuleList(self, [], default) for default in defaults]

    def improve(self, starts: Iterable[RuleList]) -> Iterator[RuleList]:
        """The list after each round. Only the start with the best first rules is revised."""
        rule_list = min(
            map(self._add_rules, starts), key=lambda own: round(own.cost, COST_DECIMALS)
        )
        for _ in range(MAX_ROUNDS):
            before = rule_list.cost
            rule_list = self._add_rules(self._revise_rules(rule_list))
            yield rule_list
            if rule_list.cost > before * (1 - MIN_SHARE_PER_ROUND):
                break

    def _add_rules(self, rule_list: RuleList) -> RuleList:
        """Sequential covering: add rules while the cost falls, cycling from the rarest class.

        Covered rows are not removed. A new rule aims at the remaining errors, and may be inserted
        anywhere in the list.
        """
        open_classes = list(self.classes)
        while open_classes and len(rule_list.rules) < self.limits.rules:
            label = open_classes.pop(0)
            if (better := self._with_new_rule(rule_list, label)) is not rule_list:
                rule_list = better
                open_classes.append(label)
        return rule_list

    def _with_new_rule(self, rule_list: RuleList, label: int) -> RuleList:
        grower, bodies = self.grower(rule_list), []
        for position in {0, len(rule_list.rules)}:
            coverage = rule_list.coverage(label, position)
            if coverage.positives.bit_count() > grower.errors_per_bit * BITS_PER_RULE:
                bodies += grower.propose(coverage)
        return rule_list.best_with(bodies, label)

    def _revise_rules(self, rule_list: RuleList) -> RuleList:
        """Regrow, shorten, move or drop each rule in turn, and then reconsider the default."""
        for rule in list(rule_list.rules):
            position = [other is rule for other in rule_list.rules].index(True)
            rest = rule_list.without(position)
            grower, coverage = self.grower(rule_list), rest.coverage(rule.label, position)
            body = rule.body
            shorter = [body[:n] + body[n + 1 :] for n in range(len(body)) if body[1:]]
            bodies = [body, *shorter, *grower.propose(coverage, body)]
            rule_list = rest.best_with(bodies, rule.label)
        uncovered_labels = self.labels[rule_list.fired == len(rule_list.rules)]
        if not len(uncovered_labels):
            return rule_list
        other = RuleList(self, rule_list.rules, int(np.bincount(uncovered_labels).argmax()))
        return other if other.cost < rule_list.cost else rule_list
