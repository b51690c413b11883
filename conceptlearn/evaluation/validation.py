"""Cross-validation, hold-out and learning curves, and the score of a given model."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from conceptlearn.data.table import Array, Table, class_sizes
from conceptlearn.errors import ConceptLearnError, plural
from conceptlearn.evaluation.costs import class_costs
from conceptlearn.evaluation.metrics import (
    Classification,
    Regression,
    class_scores,
    measure,
    ranked_class,
)
from conceptlearn.evaluation.predictions import Predictions
from conceptlearn.evaluation.ranking import Scores
from conceptlearn.evaluation.splits import Plan, Split, make_splits, without_split_column
from conceptlearn.evaluation.tally import ClassTally, Tally, merged, tally
from conceptlearn.logic.terms import Term
from conceptlearn.model.learner import Problem
from conceptlearn.model.listing import RulePrinter
from conceptlearn.model.model import Model
from conceptlearn.model.options import checked
from conceptlearn.parallel import run_jobs
from conceptlearn.propositionalization import learn_model, table_for
from conceptlearn.registry import find_learner

# The learning curve's shares of the training rows, closer together where it tends to be steep.
CURVE_SHARES = (0.1, 0.25, 0.5, 0.75, 1.0)


class CurvePoint(NamedTuple):
    """A point of a learning curve. The scores are accuracy, or root mean squared error."""

    examples: int
    on_training: float
    on_held_out: float


class RuleScore(NamedTuple):
    clause: str
    fired: int
    correct: int | None


@dataclass(frozen=True)
class Evaluation:
    name: str
    method: str
    figures: Classification | Regression
    mean_rules: float | None = None
    curve: list[CurvePoint] = field(default_factory=list)
    rules: list[RuleScore] = field(default_factory=list)
    # With two classes, each fold's probabilities of the positive one, to draw from.
    scores: list[Scores] = field(default_factory=list, repr=False, compare=False)
    # The true labels and the answers that the figures come from, if they are all in memory.
    predictions: Predictions | None = field(default=None, repr=False, compare=False)


class Scored(NamedTuple):
    """A model's score on some rows. `by_rule` has what each rule decided, and what it got right."""

    tally: Tally
    by_rule: Array
    positive: Term | None
    predictions: Predictions | None

    def merged(self, other: Scored) -> Scored:
        positive = other.positive if self.positive is None else self.positive
        return Scored(merged(self.tally, other.tally), self.by_rule + other.by_rule, positive, None)


class _Trial(NamedTuple):
    """The result of training and testing on one split."""

    held_out: Predictions
    on_training: float
    rules: int | None


def evaluate(
    problem: Problem,
    learners: Mapping[str, Mapping[str, object]],
    plan: Plan,
    class_weights: object = None,
) -> list[Evaluation]:
    """Evaluate each learner, with its options, on the same splits.

    `class_weights` price the errors of the learners that have no such option of their own.
    """
    splits, method = make_splits(problem.table, plan)
    table = without_split_column(problem.table, plan)
    problem = replace(problem, table=table, locate=None, population=None)
    if not problem.may_be_structured:
        problem = replace(problem, background=None)  # So jobs need not carry the whole program.
    shares = CURVE_SHARES if plan.curve else (1.0,)
    stages = [
        [_subsample_training(split, share, plan.seed) for split in splits] for share in shares
    ]
    target, sizes = table.schema.target, class_sizes(table)
    positive = ranked_class(target, table.schema.positive, sizes)
    tested = [table.select([]).take(split.test) for split in splits]
    evaluations = []
    for name, given in learners.items():
        options = learner_settings(problem, name, given)
        weights = given.get("class_weights", class_weights)
        class_costs(target, sizes, weights)  # Refuses bad weights before the long work.
        trials = _run_trials(problem, name, options, stages, plan.curve)
        held_out = [trial.held_out for trial in trials[-1]]
        folds = list(map(tally, held_out, tested, strict=True))
        figures = measure(folds, positive, weights)
        lengths = [trial.rules for trial in trials[-1] if trial.rules is not None]
        mean_rules = fmean(lengths) if lengths else None
        curve = list(map(_curve_point, stages, trials, strict=False)) if plan.curve else []
        scores = class_scores(folds, positive)
        pooled = Predictions.concatenate(held_out)
        evaluations.append(Evaluation(name, method, figures, mean_rules, curve, [], scores, pooled))
    return evaluations


def learner_settings(problem: Problem, name: str, given: Mapping[str, object]) -> Any:
    """The checked options of a learner, if it can be scored on this problem."""
    learner = find_learner(name)
    if not learner.supervised:
        raise ConceptLearnError(f"{name} has no target to be scored against. Use describe_model.")
    problem.need_labels(name)
    return checked(learner.options, name, given)


def score_rows(model: Model, table: Table) -> Scored:
    predictions = Predictions.of(model, table)
    by_rule = np.zeros((2, 0))
    if model.rule_count:
        rules = model.decision_list()
        fired, is_right = rules.fired(table), predictions.truth == predictions.answers
        by_rule = np.array([np.bincount(fired, own, len(rules.rules)) for own in (None, is_right)])
    return Scored(tally(predictions, table), by_rule, table.schema.positive, predictions)


def model_evaluation(
    name: str, model: Model, parts: Iterable[Scored], class_weights: object = None
) -> Evaluation:
    """The evaluation of a given model, from its scores on each part of a table."""
    whole, by_rule, stated, predictions = reduce(Scored.merged, parts)
    positive = None
    # A model with classes of its own, such as a clustering, is not about the target's two.
    if isinstance(whole, ClassTally) and (len(whole.outcomes.values) == 2 or model.gives_verdicts):
        positive = ranked_class(whole.target, stated, whole.label_counts)
    elif not isinstance(whole, ClassTally):
        class_costs(model.outcomes, np.zeros(1), class_weights)  # Refuses any weights.
    return Evaluation(
        name,
        f"tested on {plural(whole.size, 'example')}",
        measure([whole], positive, class_weights),
        rules=_rule_scores(model, by_rule) if model.rule_count else [],
        scores=class_scores([whole], positive),
        predictions=predictions,
    )


def _rule_scores(model: Model, by_rule: Array) -> list[RuleScore]:
    rules = model.decision_list()
    printer, (uses, hits) = RulePrinter(rules.schema), by_rule.astype(int).tolist()
    return [
        RuleScore(printer.clause(rule), uses[n], hits[n] if rules.outcomes.is_coded else None)
        for n, rule in enumerate(rules.rules)
    ]


def _subsample_training(split: Split, share: float, seed: int) -> Split:
    """The split with a random share of its training rows."""
    if share == 1:
        return split
    size = max(1, round(share * len(split.train)))
    return Split(np.sort(np.random.default_rng(seed).permutation(split.train)[:size]), split.test)


def _run_trials(
    problem: Problem, name: str, options: Any, stages: list[list[Split]], curve: bool
) -> list[list[_Trial]]:
    """A trial for each split of each stage of the curve."""
    jobs = [(problem, name, options, split, curve) for stage in stages for split in stage]
    results = run_jobs(_train_and_test, jobs, name)
    return [[next(results) for _ in stage] for stage in stages]


def _train_and_test(problem: Problem, name: str, options: Any, split: Split, curve: bool) -> _Trial:
    if np.shape(getattr(options, "weights", ())) == (len(problem.table),):
        options = replace(options, weights=options.weights[split.train])
    training = problem.part(split.train)
    model = learn_model(name, training, options, may_interrupt=False)
    held_out = Predictions.of(model, table_for(model, problem.part(split.test)))
    on_training = 0.0
    if curve:
        seen = table_for(model, training)
        on_training = Predictions.of(model, seen, with_probabilities=False).score
    return _Trial(held_out, on_training, model.rule_count)


def _curve_point(splits: list[Split], trials: list[_Trial]) -> CurvePoint:
    held_out = Predictions.concatenate([trial.held_out for trial in trials]).score
    size = round(fmean(len(split.train) for split in splits))
    return CurvePoint(size, fmean(trial.on_training for trial in trials), held_out)
