"""The figures for one set of predictions."""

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
from conceptlearn.models.concepts import Verdicts
from conceptlearn.models.model import Model


class Predictions(NamedTuple):
    """Truth and answers, coded alike. Not every model has probabilities."""

    outcomes: Attribute
    truth: Array
    answers: Array
    probabilities: Array | None

    @classmethod
    def of(cls, model: Model, table: Table) -> Predictions:
        probabilities = (
            model.probabilities(table)
            if model.has_probabilities and not isinstance(model, Verdicts)
            else None
        )
        return cls(*truth_for(model, table), model.predict(table), probabilities)

    @classmethod
    def joined(cls, parts: list[Predictions]) -> Predictions:
        outcomes, truth, answers, probabilities = zip(*parts, strict=True)
        shares = None if probabilities[0] is None else np.concatenate(probabilities)
        return cls(outcomes[0], np.concatenate(truth), np.concatenate(answers), shares)

    @property
    def score(self) -> float:
        """The accuracy, or for numbers the root of the mean squared error."""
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
    """`interval` is Wilson's, at 95%. A row of `confusion` is a true class."""

    accuracy: float
    interval: tuple[float, float]
    log_loss: float | None
    classes: list[ClassFigures]
    confusion: list[list[int]]


@dataclass(frozen=True)
class Regression:
    absolute_error: float
    squared_error: float
    root_squared_error: float
    r_squared: float | None


def measure(predictions: Predictions) -> Classification | Regression:
    outcomes, truth, answers, _ = predictions
    if not outcomes.is_coded:
        absolute, root = float(metrics.mean_absolute_error(truth, answers)), predictions.score
        return Regression(
            absolute,
            root**2,
            root,
            float(metrics.r2_score(truth, answers)) if truth.var() else None,
        )
    codes = np.union1d(truth, answers)
    columns = metrics.precision_recall_fscore_support(
        truth, answers, labels=codes, average=None, zero_division=np.nan
    )
    classes = [
        ClassFigures(plain_text(outcomes.term_of(code)), _known(p), _known(r), float(f), int(n))
        for code, p, r, f, n in zip(codes, *columns, strict=True)
    ]
    low, high = binomtest(int(np.sum(truth == answers)), len(truth)).proportion_ci(method="wilson")
    confusion = (
        metrics.confusion_matrix(truth, answers, labels=codes).tolist()
        if len(codes) > 1
        else [[len(truth)]]
    )
    return Classification(
        predictions.score, (float(low), float(high)), _log_loss(predictions), classes, confusion
    )


def _known(share: float) -> float | None:
    return None if np.isnan(share) else float(share)


def _log_loss(predictions: Predictions) -> float | None:
    outcomes, truth, _, shares = predictions
    if shares is None or len(outcomes.values) < 2:
        return None
    padded = np.pad(shares, ((0, 0), (0, len(outcomes.values) - shares.shape[1]))).clip(0, 1)
    return float(metrics.log_loss(truth, padded, labels=np.arange(1, outcomes.other_code)))
