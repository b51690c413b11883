"""What a model's answers add up to. The tallies of parts merge into that of the whole."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from conceptlearn.data.schema import Attribute
from conceptlearn.data.table import Array, Table
from conceptlearn.evaluation.predictions import Predictions
from conceptlearn.evaluation.ranking import Scores
from conceptlearn.logic.terms import Term

# The log loss takes no probability for less than this, as in scikit-learn.
LEAST_PROBABILITY = float(np.finfo(float).eps)


class Case(NamedTuple):
    """A verdict is right or wrong about `truth`, which stands for the table's own `label`."""

    label: Term
    truth: Term
    answer: Term


@dataclass(frozen=True)
class ClassTally:
    """`scores` is empty, and `total_log_loss` None, where there are no probabilities."""

    target: Attribute
    outcomes: Attribute
    cases: Counter[Case]
    abstentions: int
    scores: dict[Term, Scores]
    total_log_loss: float | None

    @property
    def size(self) -> int:
        return self.cases.total()

    @property
    def label_counts(self) -> Array:
        """By the codes of the target."""
        codes = [self.target.code_of(case.label) for case in self.cases]
        return np.bincount(codes, list(self.cases.values()), self.target.other_code)

    def scores_for(self, label: Term) -> Scores:
        """One class against the rest. A class that the model never saw has probability 0."""
        if label in self.scores:
            return self.scores[label]
        members = sum(count for case, count in self.cases.items() if case.truth == label)
        return Scores(np.zeros(1), np.array([members]), np.array([self.size - members]))

    def merged(self, other: ClassTally) -> ClassTally:
        losses = self.total_log_loss, other.total_log_loss
        return ClassTally(
            self.target.extended(other.target.values),
            self.outcomes.extended(other.outcomes.values),
            self.cases + other.cases,
            self.abstentions + other.abstentions,
            {label: own.merged(other.scores_for(label)) for label, own in self.scores.items()},
            None if losses[0] is None or losses[1] is None else losses[0] + losses[1],
        )


@dataclass(frozen=True)
class NumberTally:
    """The sums of the errors, and of the squared deviations of the true values from their mean."""

    size: int
    absolute_errors: float
    squared_errors: float
    mean: float
    squared_deviations: float

    def merged(self, other: NumberTally) -> NumberTally:
        """By the pairwise update of Chan, Golub and LeVeque."""
        size, step = self.size + other.size, other.mean - self.mean
        between = step**2 * self.size * other.size / size
        return NumberTally(
            size,
            self.absolute_errors + other.absolute_errors,
            self.squared_errors + other.squared_errors,
            self.mean + step * other.size / size,
            self.squared_deviations + other.squared_deviations + between,
        )


type Tally = ClassTally | NumberTally


def tally(predictions: Predictions, table: Table) -> Tally:
    outcomes, truth, answers, shares, abstentions = predictions
    if not outcomes.is_coded:
        errors, mean = np.abs(truth - answers), float(truth.mean())
        deviations = float(np.square(truth - mean).sum()) if np.ptp(truth) else 0.0
        return NumberTally(
            len(truth), float(errors.sum()), float(errors @ errors), mean, deviations
        )
    target, width = table.schema.target, outcomes.other_code + 1
    pairs = table.labels.astype(np.int64) * width + answers
    _, rows, counts = np.unique(pairs, return_index=True, return_counts=True)
    cases = Counter(
        {
            Case(table.label(row), outcomes.term_of(truth[row]), outcomes.term_of(answers[row])): n
            for row, n in zip(rows.tolist(), counts.tolist(), strict=True)
        }
    )
    if shares is None:
        return ClassTally(target, outcomes, cases, abstentions, {}, None)
    columns = zip(outcomes.codes, shares.clip(0, 1).T, strict=False)
    scores = {outcomes.term_of(code): Scores.of(truth == code, own) for code, own in columns}
    known = np.flatnonzero(truth <= shares.shape[1])
    chances = np.zeros(len(truth))
    chances[known] = shares[known, truth[known].astype(np.intp) - 1]
    loss = -np.log(chances.clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)).sum()
    return ClassTally(target, outcomes, cases, abstentions, scores, float(loss))


def merged(first: Tally, second: Tally) -> Tally:
    """They are of one model, and so of one kind."""
    return first.merged(second)  # type: ignore[arg-type]
