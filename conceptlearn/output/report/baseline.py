"""How a model compares with a guess that looks at nothing: the commonest class, or the mean."""

import math
from typing import Literal, NamedTuple

import numpy as np

from conceptlearn.data.table import Array
from conceptlearn.errors import plural
from conceptlearn.evaluation.metrics import Z_95, Classification
from conceptlearn.evaluation.predictions import Predictions
from conceptlearn.model.plain import class_text, number_text, share_text
from conceptlearn.output.report.subject import Subject


class Comparison(NamedTuple):
    standing: Literal["better", "unclear", "no better"]
    headline: str
    figures: str


_BETTER = "It does better than the baseline."
_UNCLEAR = "Its lead over the baseline could be chance."
_NO_BETTER = "It does no better than the baseline."


def comparison(subject: Subject) -> Comparison | None:
    if not (subject.evaluation and (predictions := subject.evaluation.predictions)):
        return None
    figures = subject.evaluation.figures
    if not isinstance(figures, Classification):
        return _of_numbers(subject, predictions)
    outcomes, truth, answers, *_ = predictions
    guess = int(np.bincount(truth).argmax())
    guessing = (
        f"Always guessing “{class_text(outcomes, guess)}” is right"
        f" {share_text(figures.baseline)} of the time."
    )
    if figures.abstentions:
        return _with_abstentions(subject, predictions, figures, guessing)
    text = f"On {subject.tested_rows} it is right {share_text(figures.accuracy)} of the time. "
    ours, theirs = int(np.sum(answers != truth)), int(np.sum(truth != guess))
    if ours != theirs and share_text(figures.accuracy) == share_text(figures.baseline):
        guessing += f" That is {plural(ours, 'error')} for the model, and {theirs:,} for the guess."
    result = _judged((answers == truth).astype(int) - (truth == guess), text + guessing)
    if result.standing != "better" and _ranks_well(subject, predictions, figures):
        headline = "It ranks rows better than chance, but its answers alone"
        headline += " do not clearly beat the baseline."
        return Comparison("unclear", headline, f"{result.figures} Use its probabilities.")
    return result


def _judged(gains: Array, figures: str) -> Comparison:
    """By a paired test of what the model gains over the baseline on each row."""
    if gains.mean() <= 0:
        return Comparison("no better", _NO_BETTER, figures)
    if gains.sum() > Z_95 * math.sqrt(np.square(gains, dtype=float).sum()):
        return Comparison("better", _BETTER, figures)
    return Comparison("unclear", _UNCLEAR, figures)


def _of_numbers(subject: Subject, predictions: Predictions) -> Comparison:
    mean = float(predictions.truth.mean())
    errors, spread = (
        np.abs(predictions.truth - predictions.answers),
        np.abs(predictions.truth - mean),
    )
    return _judged(
        spread - errors,
        f"On {subject.tested_rows} it is off by {number_text(errors.mean())} on average. Always"
        f" guessing the mean, {number_text(mean)}, is off by {number_text(spread.mean())}.",
    )


def _ranks_well(subject: Subject, predictions: Predictions, figures: Classification) -> bool:
    """Whether the AUC is above a half, by the test of Mann and Whitney."""
    if figures.auc is None or not subject.focus:
        return False
    size, members = len(predictions.truth), int(np.sum(predictions.truth == subject.focus))
    return figures.auc - 0.5 > Z_95 * math.sqrt((size + 1) / 12 / members / (size - members))


def _with_abstentions(
    subject: Subject, predictions: Predictions, figures: Classification, guessing: str
) -> Comparison:
    size = len(predictions.truth)
    answered, right = size - figures.abstentions, round(figures.accuracy * size)
    examples = plural(size, "held-out example" if subject.is_held_out else "example")
    headline = f"It abstains on {figures.abstentions:,} of {examples}"
    if not answered:
        return Comparison("unclear", f"{headline}.", guessing)
    errors = plural(answered - right, "wrong answer") if right < answered else "no wrong answer"
    return Comparison(
        "unclear",
        f"{headline}, and gives {errors}.",
        f"It answers only where all its hypotheses agree, and then is right in {right:,} of"
        f" {plural(answered, 'case')}. {guessing}",
    )
