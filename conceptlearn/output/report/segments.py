"""The rows that each rule picks: how many they are, and what became of them."""

from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Array
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.model.rules import Rule
from conceptlearn.model.scorecard import Scorecard, fires
from conceptlearn.output.report.subject import Subject


class Segment(NamedTuple):
    """`rate` is the share of the class `about` or, for a numeric target, the mean."""

    number: int
    rule: Rule
    rows: int
    about: int
    rate: float | None
    points: int | None = None


def segments(subject: Subject) -> list[Segment]:
    """One for each rule. A model that is not made of rules has none."""
    model = subject.model
    if model.scorecard:
        return _of_scorecard(subject, model.scorecard)
    if model.rule_count is None or model.gives_verdicts:
        return []
    rules = model.decision_list()
    return _counted(subject, rules) if subject.is_labelled else _as_saved(rules)


def _counted(subject: Subject, model: DecisionList) -> list[Segment]:
    fired, count = model.fired(subject.table), len(model.rules)
    about = np.array([subject.focus or int(rule.outcome) for rule in model.rules] + [0])
    sizes = np.bincount(fired, minlength=count).tolist()
    totals = np.bincount(fired, _hits(subject, about[fired]), count).tolist()
    return [
        Segment(n + 1, rule, sizes[n], int(about[n]), totals[n] / sizes[n] if sizes[n] else None)
        for n, rule in enumerate(model.rules)
    ]


def _as_saved(model: DecisionList) -> list[Segment]:
    def rate(rule: Rule) -> float | None:
        if not rule.support:
            return None
        return rule.correct / rule.support if model.outcomes.is_coded else rule.outcome

    return [
        Segment(number, rule, round(rule.support), int(rule.outcome), rate(rule))
        for number, rule in enumerate(model.rules, 1)
    ]


def _of_scorecard(subject: Subject, card: Scorecard) -> list[Segment]:
    found = []
    for number, (rule, points) in enumerate(zip(card.rules, card.points, strict=True), 1):
        about, rows, rate = int(rule.outcome), 0, None
        if subject.is_labelled and (fired := fires(rule, subject.table)).any():
            rows, rate = int(fired.sum()), float(_hits(subject, about)[fired].mean())
        found.append(Segment(number, rule, rows, about, rate, points))
    return found


def _hits(subject: Subject, about: Array | int) -> Array:
    """For each row, what is averaged: whether it has the class, or its number."""
    return np.asarray(subject.truth == about) if subject.outcomes.is_coded else subject.truth
