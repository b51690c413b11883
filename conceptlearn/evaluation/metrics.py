"""Metrics for classification and regression.

They come from tallies, so that a table of any size can be scored a part at a time. The tests hold
them equal to scikit-learn's, which needs all the rows and takes a second to import.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from statistics import NormalDist

import numpy as np

from conceptlearn.data.schema import Attribute
from conceptlearn.data.table import Array
from conceptlearn.evaluation.costs import class_costs
from conceptlearn.evaluation.ranking import Ranking, Scores, class_ranking, macro_average
from conceptlearn.evaluation.tally import ClassTally, NumberTally, Tally, merged
from conceptlearn.logic.printing import plain_text
from conceptlearn.logic.terms import Term

# The standard errors on either side of a 95% interval.
Z_95 = NormalDist().inv_cdf(0.975)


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
    folds: Sequence[Tally], positive: Term | None = None, class_weights: object = None
) -> Classification | Regression:
    if isinstance(whole := reduce(merged, folds), NumberTally):
        return _regression(whole)
    return _classification(whole, folds, positive, class_weights)


def ranked_class(target: Attribute, positive: Term | None, sizes: Array) -> Term | None:
    """Of two classes, the positive one, or else the rarer. Other targets have none."""
    if len(target.values) != 2:
        return None
    if positive in target.values:
        return positive
    # A tie goes to the later name, such as yes or true, whatever the order of the rows.
    by_name = sorted(target.values, key=plain_text, reverse=True)
    return min(by_name, key=lambda label: int(sizes[target.code_of(label)]))


def class_scores(folds: Sequence[Tally], label: Term | None) -> list[Scores]:
    """For each fold, the probabilities of one class. Empty if there are none."""
    scored = [fold for fold in folds if isinstance(fold, ClassTally) and fold.scores]
    if label is None or len(scored) < len(folds):
        return []
    return [fold.scores_for(label) for fold in scored]


def wilson_interval(share: float, size: int, z: float = Z_95) -> tuple[float, float]:
    pull = z**2 / size
    centre, reach = share + pull / 2, math.sqrt(pull * (share * (1 - share) + pull / 4))
    return max((centre - reach) / (1 + pull), 0.0), min((centre + reach) / (1 + pull), 1.0)


def _ranking(folds: Sequence[Tally], labels: Sequence[Term]) -> Ranking:
    rankings = []
    for label in labels:
        scores = class_scores(folds, label)
        if not scores or (ranking := class_ranking(scores)) == Ranking():
            return Ranking()
        rankings.append(ranking)
    return macro_average(rankings)


def _regression(whole: NumberTally) -> Regression:
    squared_error, deviations = whole.squared_errors / whole.size, whole.squared_deviations
    r_squared = 1 - whole.squared_errors / deviations if deviations else None
    absolute_error = whole.absolute_errors / whole.size
    return Regression(absolute_error, squared_error, math.sqrt(squared_error), r_squared)


def _classification(
    whole: ClassTally, folds: Sequence[Tally], positive: Term | None, class_weights: object
) -> Classification:
    outcomes, size = whole.outcomes, whole.size
    used = {label for case in whole.cases for label in (case.truth, case.answer)}
    places = {label: n for n, label in enumerate(sorted(used, key=outcomes.code_of))}
    confusion = np.zeros((len(places), len(places)), int)
    for case, count in whole.cases.items():
        confusion[places[case.truth], places[case.answer]] += count
    accuracy = int(confusion.trace()) / size
    ranking = _ranking(folds, outcomes.values if positive is None else [positive])
    total_log_loss = whole.total_log_loss if len(outcomes.values) > 1 else None
    return Classification(
        accuracy=accuracy,
        interval=wilson_interval(accuracy, size),
        baseline=int(confusion.sum(axis=1).max()) / size,
        positive=None if positive is None else plain_text(positive),
        auc=ranking.auc,
        average_precision=ranking.average_precision,
        brier=ranking.brier,
        log_loss=None if total_log_loss is None else total_log_loss / size,
        cost=_mean_cost(whole, class_weights),
        classes=[_class_figures(plain_text(label), n, confusion) for label, n in places.items()],
        confusion=confusion.tolist(),
        abstentions=whole.abstentions,
    )


def _mean_cost(whole: ClassTally, class_weights: object) -> float | None:
    if (costs := class_costs(whole.target, whole.label_counts, class_weights)) is None:
        return None
    errors = ((case.label, n) for case, n in whole.cases.items() if case.truth != case.answer)
    return float(sum(costs[whole.target.code_of(label)] * n for label, n in errors)) / whole.size


def _class_figures(label: str, place: int, confusion: Array) -> ClassFigures:
    right = int(confusion[place, place])
    answered, examples = int(confusion[:, place].sum()), int(confusion[place].sum())
    precision, recall = (right / whole if whole else None for whole in (answered, examples))
    return ClassFigures(label, precision, recall, 2 * right / (answered + examples), examples)
