"""How well probabilities rank the examples: AUC, average precision, Brier score and curves.

Each fold has a model of its own, whose probabilities are on their own scale. Pooling would rank
examples by their fold, so whatever depends on order is measured in each fold, and then averaged.
"""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Array, Mask, ranks

# Equal widths, since with a rare class deciles would put every high probability into one bin.
CALIBRATION_BINS = 10
# Fine enough that the steps of a ROC curve look upright.
ROC_POINTS = 1_001
# A lift starts at the top 1%. Above that it rests on too few examples.
LIFT_SHARES = np.linspace(0.01, 1, 100)
# To bound the memory, parts with more probabilities than this merge with their log odds rounded.
MAX_PROBABILITIES = 200_000
LOG_ODDS_DECIMALS = 3
MAX_LOG_ODDS = 50


class Scores(NamedTuple):
    """One class against the rest: each probability from the highest down, and who was given it."""

    probability: Array
    members: Array
    others: Array

    @classmethod
    def of(cls, is_member: Mask, probability: Array) -> Scores:
        values, counts = np.unique(probability, return_counts=True)
        places = values.searchsorted(np.sort(probability[is_member]))
        members = np.bincount(places, minlength=len(values))
        return cls(values[::-1], members[::-1], (counts - members)[::-1])

    @property
    def has_both_classes(self) -> bool:
        return bool(self.members.any() and self.others.any())

    def merged(self, other: Scores) -> Scores:
        probability, members, others = _pooled([self, other])
        if len(probability) > MAX_PROBABILITIES:
            with np.errstate(divide="ignore"):
                log_odds = np.log(probability / (1 - probability)).clip(-MAX_LOG_ODDS, MAX_LOG_ODDS)
            probability = 1 / (1 + np.exp(-log_odds.round(LOG_ODDS_DECIMALS)))
        negated, places = np.unique(-probability, return_inverse=True)
        return Scores(-negated, np.bincount(places, members), np.bincount(places, others))

    def roc(self) -> tuple[Array, Array]:
        """The false and the true positive rate as the threshold falls, from 0 and 0."""
        false, true = (np.append(0, counts.cumsum()) for counts in (self.others, self.members))
        return false / false[-1], true / true[-1]

    def auc(self) -> float:
        false_rates, true_rates = self.roc()
        return float(np.trapezoid(true_rates, false_rates))

    def average_precision(self) -> float:
        precision = self.members.cumsum() / (self.members + self.others).cumsum()
        return float(np.average(precision, weights=self.members))


class Ranking(NamedTuple):
    auc: float | None = None
    average_precision: float | None = None
    brier: float | None = None


def class_ranking(folds: Sequence[Scores]) -> Ranking:
    probability, members, others = pooled = _pooled(folds)
    if not pooled.has_both_classes:
        return Ranking()
    squared_errors = members @ (1 - probability) ** 2 + others @ probability**2
    return Ranking(
        _fold_mean(Scores.auc, folds),
        _fold_mean(Scores.average_precision, folds),
        float(squared_errors / (members + others).sum()),
    )


def macro_average(rankings: Sequence[Ranking]) -> Ranking:
    """The plain mean over the classes. A figure that one class lacks is undefined for all."""
    columns = zip(*rankings, strict=True)
    return Ranking(*(None if None in column else fmean(column) for column in columns))


def roc_points(folds: Sequence[Scores]) -> tuple[Array, Array]:
    """False and true positive rates. The folds' curves are averaged vertically."""
    curves = [fold.roc() for fold in folds if fold.has_both_classes]
    if len(curves) == 1:
        return curves[0]
    false_rates = np.linspace(0, 1, ROC_POINTS)
    true_rates = np.mean([np.interp(false_rates, *curve) for curve in curves], axis=0)
    return np.insert(false_rates, 0, 0), np.insert(true_rates, 0, 0)


def lift_points(folds: Sequence[Scores], shares: Array = LIFT_SHARES) -> tuple[Array, Array]:
    """Shares of the examples from the top, and the class's rate in each over its overall rate."""
    gains = []
    for fold in folds:
        if fold.has_both_classes:
            taken = np.append(0, (fold.members + fold.others).cumsum())
            # Interpolating takes tied examples evenly, and not in the order of their rows.
            gains.append(np.interp(shares, taken / taken[-1], fold.roc()[1]))
    return shares, np.mean(gains, axis=0) / shares


def calibration_points(folds: Sequence[Scores]) -> tuple[Array, Array, Array]:
    """For each bin in use: its mean probability, its rate of the class, and its share of all."""
    probability, members, others = _pooled(folds)
    inner_edges = np.linspace(0, 1, CALIBRATION_BINS + 1)[1:-1]
    bins = ranks(np.searchsorted(inner_edges, probability))
    sizes = np.bincount(bins, members + others)
    predicted = np.bincount(bins, probability * (members + others)) / sizes
    return predicted, np.bincount(bins, members) / sizes, sizes / sizes.sum()


def _pooled(folds: Sequence[Scores]) -> Scores:
    """Side by side, and so not in order."""
    return Scores(*map(np.concatenate, zip(*folds, strict=True)))


def _fold_mean(metric: Callable[[Scores], float], folds: Sequence[Scores]) -> float | None:
    values = [metric(fold) for fold in folds if fold.has_both_classes]
    return fmean(values) if values else None
