"""Metrics for classification and regression."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.stats import binomtest
from sklearn import metrics

from conceptlearn.data.schema import Attribute
from conceptlearn.data.table import Array, Table
from conceptlearn.evaluation.predictions import truth_for
from conceptlearn.evaluation.ranking import Ranking, Scores, class_ranking, macro_average
from conceptlearn.logic.printing import plain_text
from conceptlearn.logic.terms import Term
from conceptlearn.model.model import Model
from conceptlearn.model.verdicts import UNKNOWN


class Predictions(NamedTuple):
    """The true labels and a model's answers in the same codes, with any class probabilities."""

    outcomes: Attribute
    truth: Array
    answers: Array
    probabilities: Array | None
    # How many of the answers are `unknown`.
    abstentions: int = 0

    @classmethod
    def of(cls, model: Model, table: Table, with_probabilities: bool = True) -> Predictions:
        probabilities = None
        if with_probabilities and model.has_probabilities and not model.gives_verdicts:
            probabilities = model.probabilities(table)
        answers = model.predict(table)
        abstentions = int(np.sum(answers == UNKNOWN)) if model.gives_verdicts else 0
        return cls(*truth_for(model, table), answers, probabilities, abstentions)

    @classmethod
    def concatenate(cls, parts: Sequence[Predictions]) -> Predictions:
        outcomes, truth, answers, probabilities, abstentions = zip(*parts, strict=True)
        shares = None if probabilities[0] is None else np.concatenate(probabilities)
        return cls(
            outcomes[0], np.concatenate(truth), np.concatenate(answers), shares, sum(abstentions)
        )

    def scores_for(self, label: Term) -> Scores:
        """One class against the rest. A class that the model never saw has probability 0."""
        code, shares = self.outcomes.code_of(label), self.probabilities
        if shares is None or code > shares.shape[1]:
            return Scores(self.truth == code, np.zeros(len(self.truth)))
        return Scores(self.truth == code, shares[:, code - 1].clip(0, 1))

    @property
    def score(self) -> float:
        """The accuracy, or for a numeric target the root mean squared error."""
        if self.outcomes.is_coded:
            return float(np.mean(self.truth == self.answers))
        return float(metrics.root_mean_squared_error(self.truth, self.answers))


@dataclass(frozen=True)
class ClassFigures:
    label: str
    precision: float | None
    recall: float | None
    f_measure: float
    examples: int


@dataclass(frozen=True)
class Classification:
    """Metrics for a nominal target.

    `interval` is the 95% Wilson score interval of the accuracy. A row of `confusion` is a true
    class. `baseline` is the accuracy of always naming the commonest class. `auc`,
    `average_precision` and `brier` are about the class `positive`, or else are macro averages.
    """

    accuracy: float
    interval: tuple[float, float]
    baseline: float
    positive: str | None
    auc: float | None
    average_precision: float | None
    brier: float | None
    log_loss: float | None
    cost: float | None
    classes: list[ClassFigures]
    confusion: list[list[int]]
    abstentions: int

    @property
    def accuracy_of_answers(self) -> float | None:
        """The accuracy on the examples where the model did not abstain."""
        size = sum(own.examples for own in self.classes)
        answered = size - self.abstentions
        return round(self.accuracy * size) / answered if answered else None


@dataclass(frozen=True)
class Regression:
    """Metrics for a numeric target. The three errors are means: MAE, MSE and RMSE."""

    absolute_error: float
    squared_error: float
    root_squared_error: float
    r_squared: float | None


def measure(
    folds: Sequence[Predictions], positive: Term | None = None, costs: Array | None = None
) -> Classification | Regression:
    """`costs` has the cost of an error for each example, in the order of the folds."""
    if folds[0].outcomes.is_coded:
        return _classification(folds, positive, costs)
    return _regression(Predictions.concatenate(folds))


def ranked_class(table: Table) -> Term | None:
    """Of two classes, the declared positive one, or else the rarer. Other targets have none."""
    target = table.schema.target
    if len(target.values) != 2:
        return None
    if table.schema.positive in target.values:
        return table.schema.positive
    sizes = np.bincount(table.labels, minlength=target.other_code)
    # A tie goes to the later name, such as yes or true, whatever the order of the rows.
    by_name = sorted(target.values, key=plain_text, reverse=True)
    return min(by_name, key=lambda label: int(sizes[target.code_of(label)]))


def class_scores(folds: Sequence[Predictions], label: Term | None) -> list[Scores]:
    """For each fold, the probabilities of one class. Empty if there are none."""
    if label is None or any(fold.probabilities is None for fold in folds):
        return []
    return [fold.scores_for(label) for fold in folds]


def _ranking(folds: Sequence[Predictions], positive: Term | None) -> Ranking:
    rankings = []
    for label in folds[0].outcomes.values if positive is None else [positive]:
        scores = class_scores(folds, label)
        if not scores or (ranking := class_ranking(scores)) == Ranking():
            return Ranking()
        rankings.append(ranking)
    return macro_average(rankings)


def _regression(predictions: Predictions) -> Regression:
    _, truth, answers, *_ = predictions
    absolute = float(metrics.mean_absolute_error(truth, answers))
    rmse = predictions.score
    r_squared = float(metrics.r2_score(truth, answers)) if truth.var() else None
    return Regression(absolute, rmse**2, rmse, r_squared)


def _classification(
    folds: Sequence[Predictions], positive: Term | None, costs: Array | None
) -> Classification:
    """Build the confusion matrix once, and derive the metrics of the answers from it."""
    predictions = Predictions.concatenate(folds)
    outcomes, truth, answers, *_ = predictions
    codes = np.union1d(truth, answers)
    if len(codes) > 1:
        confusion = metrics.confusion_matrix(truth, answers, labels=codes)
    else:  # scikit-learn would warn of the one class.
        confusion = np.array([[len(truth)]])
    correct = int(confusion.trace())
    low, high = binomtest(correct, len(truth)).proportion_ci(method="wilson")
    ranking = _ranking(folds, positive)
    return Classification(
        accuracy=correct / len(truth),
        interval=(float(low), float(high)),
        baseline=int(confusion.sum(axis=1).max()) / len(truth),
        positive=None if positive is None else plain_text(positive),
        auc=ranking.auc,
        average_precision=ranking.average_precision,
        brier=ranking.brier,
        log_loss=_log_loss(predictions),
        cost=None if costs is None else float(np.mean(costs * (truth != answers))),
        classes=_class_figures([plain_text(outcomes.term_of(code)) for code in codes], confusion),
        confusion=confusion.tolist(),
        abstentions=predictions.abstentions,
    )


def _class_figures(labels: list[str], confusion: Array) -> list[ClassFigures]:
    truth, answers = np.nonzero(confusion)
    columns = metrics.precision_recall_fscore_support(
        truth, answers, average=None, sample_weight=confusion[truth, answers], zero_division=np.nan
    )
    return [
        ClassFigures(
            label, _none_if_nan(precision), _none_if_nan(recall), float(f_measure), int(examples)
        )
        for label, precision, recall, f_measure, examples in zip(labels, *columns, strict=True)
    ]


def _none_if_nan(share: float) -> float | None:
    return None if np.isnan(share) else float(share)


def _log_loss(predictions: Predictions) -> float | None:
    outcomes, truth, _, shares, _ = predictions
    if shares is None or len(outcomes.values) < 2:
        return None
    padded = np.pad(shares, ((0, 0), (0, len(outcomes.values) - shares.shape[1]))).clip(0, 1)
    return float(metrics.log_loss(truth, padded, labels=np.arange(1, outcomes.other_code)))
