"""How well probabilities rank the examples: AUC, average precision, Brier score and curves.

Each fold has a model of its own, whose probabilities are on their own scale. Pooling would rank
examples by their fold, so whatever depends on order is measured in each fold, and then averaged.
"""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from sklearn import metrics

from conceptlearn.data.table import Array, Mask, ranks

# Equal widths, since with a rare class deciles would put every high probability into one bin.
CALIBRATION_BINS = 10
# Fine enough that the steps of a ROC curve look upright.
ROC_POINTS = 1_001
# A lift starts at the top 1%. Above that it rests on too few examples.
LIFT_SHARES = np.linspace(0.01, 1, 100)


class Scores(NamedTuple):
    """One class against the rest, in one fold: who is in it, and the probability given to it."""

    is_member: Mask
    probability: Array

    @property
    def has_both_classes(self) -> bool:
        return bool(self.is_member.any() and not self.is_member.all())


class Ranking(NamedTuple):
    auc: float | None = None
    average_precision: float | None = None
    brier: float | None = None


def class_ranking(folds: Sequence[Scores]) -> Ranking:
    pooled = _pooled(folds)
    if not pooled.has_both_classes:
        return Ranking()
    return Ranking(
        _fold_mean(metrics.roc_auc_score, folds),
        _fold_mean(metrics.average_precision_score, folds),
        float(metrics.brier_score_loss(*pooled)),
    )


def macro_average(rankings: Sequence[Ranking]) -> Ranking:
    """The plain mean over the classes. A figure that one class lacks is undefined for all."""
    columns = zip(*rankings, strict=True)
    return Ranking(*(None if None in column else fmean(column) for column in columns))


def roc_points(folds: Sequence[Scores]) -> tuple[Array, Array]:
    """False and true positive rates. The folds' curves are averaged vertically."""
    curves = [metrics.roc_curve(*fold)[:2] for fold in folds if fold.has_both_classes]
    if len(curves) == 1:
        return curves[0][0], curves[0][1]
    false_rates = np.linspace(0, 1, ROC_POINTS)
    true_rates = np.mean([np.interp(false_rates, *curve) for curve in curves], axis=0)
    return np.insert(false_rates, 0, 0), np.insert(true_rates, 0, 0)


def lift_points(folds: Sequence[Scores], shares: Array = LIFT_SHARES) -> tuple[Array, Array]:
    """Shares of the examples from the top, and the class's rate in each over its overall rate."""
    gains = []
    for fold in folds:
        if fold.has_both_classes:
            false_rates, true_rates, _ = metrics.roc_curve(*fold)
            prevalence = fold.is_member.mean()
            taken = prevalence * true_rates + (1 - prevalence) * false_rates
            # Interpolating takes tied examples evenly, and not in the order of their rows.
            gains.append(np.interp(shares, taken, true_rates))
    return shares, np.mean(gains, axis=0) / shares


def calibration_points(folds: Sequence[Scores]) -> tuple[Array, Array, Array]:
    """For each bin in use: its mean probability, its rate of the class, and its share of all."""
    is_member, probability = _pooled(folds)
    inner_edges = np.linspace(0, 1, CALIBRATION_BINS + 1)[1:-1]
    bins = ranks(np.searchsorted(inner_edges, probability))
    sizes = np.bincount(bins)
    predicted = np.bincount(bins, probability) / sizes
    observed = np.bincount(bins, is_member) / sizes
    return predicted, observed, sizes / len(bins)


def _pooled(folds: Sequence[Scores]) -> Scores:
    return Scores(*map(np.concatenate, zip(*folds, strict=True)))


def _fold_mean(metric: Callable[[Mask, Array], float], folds: Sequence[Scores]) -> float | None:
    values = [metric(*fold) for fold in folds if fold.has_both_classes]
    return fmean(values) if values else None
