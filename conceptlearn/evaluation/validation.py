"""Cross-validation, hold-out and learning curves, and the score of a given model."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from conceptlearn.data.table import Table
from conceptlearn.errors import ConceptLearnError, plural
from conceptlearn.evaluation.costs import error_costs
from conceptlearn.evaluation.metrics import (
    Classification,
    Predictions,
    Regression,
    class_scores,
    measure,
    ranked_class,
)
from conceptlearn.evaluation.ranking import Scores
from conceptlearn.evaluation.splits import Plan, Split, make_splits, without_split_column
from conceptlearn.model.decision_list import DecisionList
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
    # The true labels and the answers that the figures come from.
    predictions: Predictions | None = field(default=None, repr=False, compare=False)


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
    problem = replace(problem, table=table, locate=None)
    if not problem.may_be_structured:
        problem = replace(problem, background=None)  # So jobs need not carry the whole program.
    shares = CURVE_SHARES if plan.curve else (1.0,)
    stages = [
        [_subsample_training(split, share, plan.seed) for split in splits] for share in shares
    ]
    positive = ranked_class(table)
    tested_labels = table.labels[np.concatenate([split.test for split in splits])]
    evaluations = []
    for name, given in learners.items():
        options = learner_settings(problem, name, given)
        weights = given.get("class_weights", class_weights)
        costs = error_costs(table.schema.target, tested_labels, weights)
        trials = _run_trials(problem, name, options, stages, plan.curve)
        folds = [trial.held_out for trial in trials[-1]]
        figures = measure(folds, positive, costs)
        sizes = [trial.rules for trial in trials[-1] if trial.rules is not None]
        mean_rules = fmean(sizes) if sizes else None
        curve = list(map(_curve_point, stages, trials, strict=False)) if plan.curve else []
        scores = class_scores(folds, positive)
        pooled = Predictions.concatenate(folds)
        evaluations.append(Evaluation(name, method, figures, mean_rules, curve, [], scores, pooled))
    return evaluations


def learner_settings(problem: Problem, name: str, given: Mapping[str, object]) -> Any:
    """The checked options of a learner, if it can be scored on this problem."""
    learner = find_learner(name)
    if not learner.supervised:
        raise ConceptLearnError(f"{name} has no target to be scored against. Use describe_model.")
    problem.need_labels(name)
    return checked(learner.options, name, given)


def score_model(name: str, model: Model, table: Table, class_weights: object = None) -> Evaluation:
    costs = error_costs(table.schema.target, table.labels, class_weights)
    predictions = Predictions.of(model, table)
    rules = _rule_scores(model.decision_list(), table, predictions) if model.rule_count else []
    method = f"tested on {plural(len(table), 'example')}"
    # A model with classes of its own, such as a clustering, is not about the target's two.
    positive = (
        ranked_class(table)
        if len(predictions.outcomes.values) == 2 or model.gives_verdicts
        else None
    )
    figures = measure([predictions], positive, costs)
    scores = class_scores([predictions], positive)
    return Evaluation(name, method, figures, rules=rules, scores=scores, predictions=predictions)


def _rule_scores(model: DecisionList, table: Table, predictions: Predictions) -> list[RuleScore]:
    printer = RulePrinter(model.schema)
    fired = model.fired(table)
    uses = np.bincount(fired, minlength=len(model.rules))
    hits = np.bincount(fired, predictions.truth == predictions.answers, len(model.rules))
    scores = []
    for n, rule in enumerate(model.rules):
        text = printer.clause(rule)
        correct = int(hits[n]) if predictions.outcomes.is_coded else None
        scores.append(RuleScore(text, int(uses[n]), correct))
    return scores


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
