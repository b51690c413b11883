"""Cross-validation, hold-out and learning curves, and the score of a given model."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from sklearn.model_selection import KFold, ShuffleSplit, StratifiedKFold, StratifiedShuffleSplit

from conceptlearn.data.table import Array, Table
from conceptlearn.errors import ConceptLearnError, plural
from conceptlearn.evaluation.metrics import Classification, Predictions, Regression, measure
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.model.learner import Problem
from conceptlearn.model.listing import RulePrinter
from conceptlearn.model.model import Model
from conceptlearn.model.options import checked, option
from conceptlearn.parallel import run_jobs
from conceptlearn.registry import find_learner

# The learning curve's shares of the training rows, closer together where it tends to be steep.
CURVE_SHARES = (0.1, 0.25, 0.5, 0.75, 1.0)


@dataclass(frozen=True)
class Plan:
    """The options of an evaluation: how to split the examples, and whether to compute a curve."""

    folds: int = option(10, "the parts of a cross-validation", least=2)
    holdout: float | None = option(None, "test once, on this share", least=0.001, most=0.999)
    seed: int = option(0, "fixes how the rows are dealt", most=2**32 - 1)
    curve: bool = option(False, "also learn from growing shares of the examples")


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


class _TrainTestSplit(NamedTuple):
    train: Array
    test: Array


class _Trial(NamedTuple):
    """The result of training and testing on one split."""

    held_out: Predictions
    on_training: float
    rules: int | None


def evaluate(
    problem: Problem, learners: Mapping[str, Mapping[str, object]], plan: Plan
) -> list[Evaluation]:
    """Evaluate each learner, with its options, on the same splits."""
    problem = replace(problem, locate=None)
    if not problem.may_be_structured:
        problem = replace(problem, background=None)  # So jobs need not carry the whole program.
    splits, method = _splits(problem.table, plan)
    shares = CURVE_SHARES if plan.curve else (1.0,)
    stages = [
        [_subsample_training(split, share, plan.seed) for split in splits] for share in shares
    ]
    evaluations = []
    for name, given in learners.items():
        trials = _run_trials(problem, name, given, stages, plan.curve)
        figures = measure(Predictions.concatenate([trial.held_out for trial in trials[-1]]))
        sizes = [trial.rules for trial in trials[-1] if trial.rules is not None]
        mean_rules = fmean(sizes) if sizes else None
        curve = list(map(_curve_point, stages, trials)) if plan.curve else []
        evaluations.append(Evaluation(name, method, figures, mean_rules, curve))
    return evaluations


def score_model(name: str, model: Model, table: Table) -> Evaluation:
    predictions = Predictions.of(model, table)
    rules = _rule_scores(model.decision_list(), table, predictions) if model.rule_count else []
    method = f"tested on {plural(len(table), 'example')}"
    return Evaluation(name, method, measure(predictions), rules=rules)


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


def _splits(table: Table, plan: Plan) -> tuple[list[_TrainTestSplit], str]:
    """The splits, and the name of their method. They are stratified if the classes allow it."""
    size = len(table)
    if size < 2 or (plan.holdout is None and size < plan.folds):
        raise ConceptLearnError(
            f"{plural(size, 'example')} cannot fill {plan.folds} folds. Ask for fewer."
        )
    class_sizes = _class_sizes(table)
    if plan.holdout is None:
        stratified = class_sizes.max() >= plan.folds
        kind = StratifiedKFold if stratified else KFold
        splitter = kind(plan.folds, shuffle=True, random_state=plan.seed)
        method = f"{plan.folds}-fold cross-validation"
    else:
        held = min(max(round(plan.holdout * size), 1), size - 1)
        stratified = class_sizes.min() > 1 and min(held, size - held) >= len(class_sizes)
        kind = StratifiedShuffleSplit if stratified else ShuffleSplit
        splitter = kind(1, test_size=held, random_state=plan.seed)
        method = f"hold-out of {held:,}"
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # About small classes.
        pairs = splitter.split(table.labels, table.labels)
        splits = [_TrainTestSplit(np.sort(train), test) for train, test in pairs]
    prefix = "stratified " if stratified else ""
    return splits, f"{prefix}{method} on {plural(size, 'example')}"


def _class_sizes(table: Table) -> Array:
    """The size of each class. With a numeric target all are 1, which rules out stratifying."""
    if not table.schema.target.is_coded:
        return np.ones(len(table))
    return np.unique(table.labels, return_counts=True)[1]


def _subsample_training(split: _TrainTestSplit, share: float, seed: int) -> _TrainTestSplit:
    """The split with a random share of its training rows."""
    if share == 1:
        return split
    size = max(1, round(share * len(split.train)))
    return _TrainTestSplit(
        np.sort(np.random.default_rng(seed).permutation(split.train)[:size]), split.test
    )


def _run_trials(
    problem: Problem,
    name: str,
    given: Mapping[str, object],
    stages: list[list[_TrainTestSplit]],
    curve: bool,
) -> list[list[_Trial]]:
    """A trial for each split of each stage of the curve."""
    learner = find_learner(name)
    if not learner.supervised:
        raise ConceptLearnError(f"{name} has no target to be scored against. Use describe_model.")
    problem.need_labels(name)
    options = checked(learner.options, name, given)
    jobs = [(problem, name, options, split, curve) for stage in stages for split in stage]
    results = run_jobs(_train_and_test, jobs, name)
    return [[next(results) for _ in stage] for stage in stages]


def _train_and_test(
    problem: Problem, name: str, options: Any, split: _TrainTestSplit, curve: bool
) -> _Trial:
    if np.shape(getattr(options, "weights", ())) == (len(problem.table),):
        options = replace(options, weights=options.weights[split.train])
    training = problem.part(split.train)
    model = find_learner(name).learn(training, options)
    held_out = Predictions.of(model, problem.table.take(split.test))
    on_training = 0.0
    if curve:
        on_training = Predictions.of(model, training.table, with_probabilities=False).score
    return _Trial(held_out, on_training, model.rule_count)


def _curve_point(splits: list[_TrainTestSplit], trials: list[_Trial]) -> CurvePoint:
    held_out = Predictions.concatenate([trial.held_out for trial in trials]).score
    size = round(fmean(len(split.train) for split in splits))
    return CurvePoint(size, fmean(trial.on_training for trial in trials), held_out)
