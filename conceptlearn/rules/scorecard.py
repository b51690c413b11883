"""The learner `scorecard`: a few rules whose whole points add up."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from shlex import quote

import numpy as np

from conceptlearn.data.schema import Kind
from conceptlearn.data.table import Array, Table, class_sizes
from conceptlearn.errors import ConceptLearnError
from conceptlearn.model.conditions import Not, simplified
from conceptlearn.model.learner import Learner, Problem
from conceptlearn.model.options import option
from conceptlearn.model.rules import Goal, Rule
from conceptlearn.model.scorecard import Scorecard, fires
from conceptlearn.rules.additive import AdditiveFit, Feature, Targets
from conceptlearn.rules.binning import BinnedTable
from conceptlearn.rules.boosting import BinnedClause, Booster, Budget
from conceptlearn.rules.rows import SupportOptions, sampled_rows, weighted_rows
from conceptlearn.rules.threshold_tuning import is_upward, threshold_of
from conceptlearn.rules.unbinning import to_test

# What a reader can still add up. A number has more to say, as has each further class.
CONDITIONS_FOR_TWO_CLASSES = 20
CONDITIONS_FOR_A_NUMBER = 30
CONDITIONS_FOR_A_FURTHER_CLASS = 10
MAX_DEFAULT_CONDITIONS = 100
# The rules are chosen on a sample of at most this many rows, and weighed on all. Chosen default.
MAX_ROWS_SEARCHED = 30_000
# The least rule gets about LEAST_POINTS, unless the greatest would then pass MOST_POINTS. Fewer
# points are easier to add, and more lose less to rounding.
LEAST_POINTS = 2
MOST_POINTS = 30
# Rounding may move the weights by this share of their size.
MAX_LOSS = 0.05
# A base is printed to this share of a point.
BASE_PRECISION = 0.01
# The costs are printed too, with this many digits.
COST_DIGITS = 4


@dataclass(frozen=True)
class ScorecardOptions(SupportOptions):
    total_conditions: int | None = option(
        None, "the most conditions in all; else 20, or more for numbers and many classes", 1, 1_000
    )
    max_conditions: int = option(3, "the most conditions in a rule", least=1, most=12)
    penalty: float = option(1.0, "the higher, the fewer the rules", most=1_000)
    increasing: str | list[str] | None = option(None, "columns in which the score may only rise")
    decreasing: str | list[str] | None = option(None, "columns in which the score may only fall")


def _learn(problem: Problem, options: ScorecardOptions) -> Scorecard:
    problem.need_examples()
    table, weights = options.row_weights(problem.table)
    costs = _rounded_costs(options.class_costs(table, weights))
    table, weights = weighted_rows(table, weights)
    scale = _Scale(table, weights)
    rows = sampled_rows(len(table), MAX_ROWS_SEARCHED)
    binned = BinnedTable(table.take(rows), {})
    sample = Targets(*(part[rows] for part in scale.targets))
    budget = _budget(table, options, weights.sum(), sample.weights.sum())
    booster = Booster(binned, AdditiveFit.of_bases(sample, scale.bases), scale.outputs, budget)
    rules = [_rule(binned, clause) for clause in booster.run()]
    card = _with_points(table, scale, rules, budget.directions)
    return replace(card, schema=problem.table.schema, costs=costs)


def _rounded_costs(costs: Sequence[float]) -> tuple[float, ...]:
    return tuple(float(f"{cost:.{COST_DIGITS}g}") for cost in costs)


def _recount(card: Scorecard, tally: Array, sample: Table, options: ScorecardOptions) -> Scorecard:
    """Sampling by class shifts only the bases, by the log of each class's rate (King and Zeng)."""
    card = _with_counts(card, tally)
    if not card.outcomes.is_coded:
        return card
    shifts = np.log(tally[-1].clip(1) / class_sizes(sample)[1:].clip(1))
    shifts -= shifts[np.abs(card.bases).argmin()]  # The class that has a base of 0 keeps it.
    bases = (card.bases + shifts).round(_base_digits(card.unit)).tolist()
    costs = _rounded_costs(options.costs_for(card.outcomes, tally[-1]))
    return replace(card, bases=bases, costs=costs)


def _base_digits(unit: float) -> int:
    return -math.floor(math.log10(unit * BASE_PRECISION))


class _Scale:
    """The labels as the fit takes them, and the columns of the scores that may get points."""

    def __init__(self, table: Table, weights: Array) -> None:
        self.mean, self.spread = 0.0, 1.0
        if not table.schema.target.is_coded:
            self.mean = float(np.average(table.labels, weights=weights))
            self.spread = float(np.std(table.labels)) or 1.0
            self.targets = Targets((table.labels[:, None] - self.mean) / self.spread, weights)
            self.bases = self.outputs = [0]
            return
        classes = len(table.schema.target.values)
        values = np.eye(max(classes, 2))[table.labels - 1]
        self.targets, sizes = Targets(values, weights), weights @ values
        # The scores are relative to the commonest class, or to the one that is not the positive.
        reference, positive = int(sizes.argmax()), table.schema.positive
        if classes == 2 and positive is not None:
            reference = 2 - table.schema.target.code_of(positive)
        self.bases = [output for output in range(values.shape[1]) if output != reference]
        self.outputs = self.bases if classes <= 2 else np.flatnonzero(sizes).tolist()


def _budget(table: Table, options: ScorecardOptions, weight: float, sampled: float) -> Budget:
    total = CONDITIONS_FOR_A_NUMBER
    if classes := len(table.schema.target.values):
        total = CONDITIONS_FOR_TWO_CLASSES + CONDITIONS_FOR_A_FURTHER_CLASS * max(classes - 2, 0)
    share = options.support_share(weight)
    directions = _directions(table, options)
    return Budget(
        options.total_conditions or min(total, MAX_DEFAULT_CONDITIONS),
        options.max_conditions,
        share * sampled,
        options.penalty,
        directions,
    )


def _directions(table: Table, options: ScorecardOptions) -> dict[int, int]:
    schema, directions = table.schema, dict[int, int]()
    for direction, names in (1, options.increasing), (-1, options.decreasing):
        for name in [names] if isinstance(names, str) else names or ():
            position = schema.position(name)
            if schema.attributes[position].kind is Kind.NOMINAL:
                raise ConceptLearnError(
                    f"the values of '{name}' have no order to be monotone in. Write them as"
                    f" numbers, and say --numeric {quote(name)}."
                )
            if directions.setdefault(position, direction) != direction:
                raise ConceptLearnError(f"'{name}' cannot both increase and decrease. Keep one.")
    if directions and len(schema.target.values) > 2:
        raise ConceptLearnError("increasing and decreasing need two classes, or a number.")
    return directions


def _rule(binned: BinnedTable, clause: BinnedClause) -> Rule:
    conditions = sorted(clause.body, key=lambda c: (c.attribute, not c.upward))
    tests = [to_test(binned, condition, is_rough=True) for condition in conditions]
    if len(tests) == 1 and isinstance(tests[0], Not):
        tests = [tests[0].test]  # With the opposite points, it says the same more plainly.
    return Rule(simplified(tests), clause.output + 1)


def _with_points(
    table: Table, scale: _Scale, rules: list[Rule], directions: Mapping[int, int]
) -> Scorecard:
    """Weigh the rules on all the rows, round their weights, and fit the bases to what is left."""
    fit = AdditiveFit.of_bases(scale.targets, scale.bases)
    for rule in rules:
        fit = fit.plus(Feature(fires(rule, table), int(rule.outcome) - 1))
    fit = fit.shrunk_by_noise()
    weights = fit.weights[fit.bases :] * scale.spread
    unit = _unit_for(np.abs(weights) if weights.any() else np.ones(1))
    points = np.rint(weights / unit).astype(int)
    points *= np.array(
        [not _goes_against(r, n, directions) for r, n in zip(rules, points, strict=True)], int
    )
    bases = fit.with_rules_fixed(points * unit / scale.spread) * scale.spread + scale.mean
    digits = _base_digits(unit)
    order = sorted(np.flatnonzero(points).tolist(), key=lambda n: (rules[n].outcome, -points[n]))
    listed = [round(base, digits) for base in bases.tolist()][
        : len(table.schema.target.values) or 1
    ]
    card = Scorecard(table.schema, [rules[n] for n in order], points[order].tolist(), listed, unit)
    return _with_counts(card, card.tally(table))


def _goes_against(rule: Rule, points: int, directions: Mapping[int, int]) -> bool:
    """All the rows may turn a weight that was right on the sample, or at a rougher threshold."""
    tests = (test for test in rule.conditions if not isinstance(test, Goal) and threshold_of(test))
    signs = (directions.get(t.attribute, 0) * (1 if is_upward(t) else -1) for t in tests)
    return any(sign * points < 0 for sign in signs)


def _with_counts(card: Scorecard, tally: Array) -> Scorecard:
    counts = (tally if card.outcomes.is_coded else tally[:, :1]).tolist()
    rules = [replace(rule, counts=tuple(counts[n])) for n, rule in enumerate(card.rules)]
    return replace(card, rules=rules)


def _unit_for(sizes: Array) -> float:
    """A round unit, made finer for as long as rounding to it would lose much."""
    unit = _round_unit(max(sizes.min() / LEAST_POINTS, sizes.max() / MOST_POINTS))
    while np.linalg.norm(sizes - unit * np.rint(sizes / unit)) > MAX_LOSS * np.linalg.norm(sizes):
        unit = _round_unit(unit * (1 - MAX_LOSS))
    return unit


def _round_unit(unit: float) -> float:
    """The greatest of 1, 2, 2.5 and 5, times a power of ten, that is not above it."""
    power = math.floor(math.log10(unit))
    return max(
        step for lead in (1, 2, 2.5, 5) if (step := float(f"{lead}e{power}")) <= unit or lead == 1
    )


scorecard = Learner(
    "A few rules whose points add up: for risks, and for numbers.",
    ScorecardOptions,
    _learn,
    recount=_recount,
)
