"""Metrics for classification and regression."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.stats import binomtest
from sklearn import metrics

from conceptlearn.data.schema import Attribute
from conceptlearn.data.table import Array, Table
from conceptlearn.evaluation.predictions import truth_for
from conceptlearn.logic.printing import plain_text
from conceptlearn.model.model import Model


class Predictions(NamedTuple):
    """The true labels and a model's answers in the same codes, with any class probabilities."""

    outcomes: Attribute
    truth: Array
    answers: Array
    probabilities: Array | None

    @classmethod
    def of(cls, model: Model, table: Table, with_probabilities: bool = True) -> Predictions:
        probabilities = None
        if with_probabilities and model.has_probabilities and not model.gives_verdicts:
            probabilities = model.probabilities(table)
        return cls(*truth_for(model, table), model.predict(table), probabilities)

    @classmethod
    def concatenate(cls, parts: list[Predictions]) -> Predictions:
        outcomes, truth, answers, probabilities = zip(*parts, strict=True)
        shares = None if probabilities[0] is None else np.concatenate(probabilities)
        return cls(outcomes[0], np.concatenate(truth), np.concatenate(answers), shares)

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
    class.
    """

    accuracy: float
    interval: tuple[float, float]
    log_loss: float | None
    classes: list[ClassFigures]
    confusion: list[list[int]]


@dataclass(frozen=True)
class Regression:
    """Metrics for a numeric target. The three errors are means: MAE, MSE and RMSE."""

    absolute_error: float
    squared_error: float
    root_squared_error: float
    r_squared: float | None


def measure(predictions: Predictions) -> Classification | Regression:
    if predictions.outcomes.is_coded:
        return _classification(predictions)
    return _regression(predictions)


def _regression(predictions: Predictions) -> Regression:
    _, truth, answers, _ = predictions
    absolute = float(metrics.mean_absolute_error(truth, answers))
    rmse = predictions.score
    r_squared = float(metrics.r2_score(truth, answers)) if truth.var() else None
    return Regression(absolute, rmse**2, rmse, r_squared)


def _classification(predictions: Predictions) -> Classification:
    """Build the confusion matrix once, and derive the metrics from it."""
    outcomes, truth, answers, _ = predictions
    codes = np.union1d(truth, answers)
    if len(codes) > 1:
        confusion = metrics.confusion_matrix(truth, answers, labels=codes)
    else:  # scikit-learn would warn of the one class.
        confusion = np.array([[len(truth)]])
    correct = int(confusion.trace())
    low, high = binomtest(correct, len(truth)).proportion_ci(method="wilson")
    return Classification(
        accuracy=correct / len(truth),
        interval=(float(low), float(high)),
        log_loss=_log_loss(predictions),
        classes=_class_figures([plain_text(outcomes.term_of(code)) for code in codes], confusion),
        confusion=confusion.tolist(),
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
    outcomes, truth, _, shares = predictions
    if shares is None or len(outcomes.values) < 2:
        return None
    padded = np.pad(shares, ((0, 0), (0, len(outcomes.values) - shares.shape[1]))).clip(0, 1)
    return float(metrics.log_loss(truth, padded, labels=np.arange(1, outcomes.other_code)))
