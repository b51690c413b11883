"""Rules as the rows of a page, with bars for their size and their rate."""

from collections.abc import Sequence
from typing import NamedTuple

from conceptlearn.errors import plural
from conceptlearn.model.plain import (
    class_text,
    number_text,
    outcome_text,
    plain_conjunction,
    share_text,
)
from conceptlearn.output.report.segments import Segment
from conceptlearn.output.report.subject import Subject

RULES_IN_VIEW = 20
RULES_LISTED = 1_000


class Bar(NamedTuple):
    """`length` and `mark` are shares of the bar's room. The mark is where all rows stand."""

    text: str
    length: float
    mark: float | None = None


class RuleRow(NamedTuple):
    label: str
    body: str
    answer: str
    size: Bar | None
    rate: Bar | None


class RuleRows(NamedTuple):
    first: list[RuleRow]
    later: list[RuleRow]
    fallbacks: list[RuleRow]
    left_out: int


def rule_rows(subject: Subject, segments: Sequence[Segment]) -> RuleRows:
    """A fallback that decides some of the rows stands among the other rules."""
    total = len(subject.table) if subject.is_labelled else sum(s.rows for s in segments)
    rates = [segment.rate for segment in segments if segment.rate is not None]
    scale = (0, 1) if subject.outcomes.is_coded else (min([0, *rates]), max([0, *rates]))
    overall = None
    if subject.focus and subject.is_labelled:
        overall = float((subject.truth == subject.focus).mean())
    elif subject.is_labelled and not subject.outcomes.is_coded:
        overall = float(subject.truth.mean())

    def row(segment: Segment) -> RuleRow:
        size = rate = None
        if total:
            size = Bar(plural(segment.rows, "row"), segment.rows / total)
        if segment.rate is not None:
            has_mark = overall is not None and subject.focus in (None, segment.about)
            mark = _place(overall, scale) if overall is not None and has_mark else None
            rate = Bar(rate_text(subject, segment), _place(segment.rate, scale), mark)
        return RuleRow(*_words(subject, segment), size, rate)

    listed = segments[:RULES_LISTED]
    usual = [row(segment) for segment in listed if segment.rows or not segment.rule.fallback]
    fallbacks = [row(segment) for segment in listed if segment.rule.fallback and not segment.rows]
    in_view = len(usual) if subject.model.scorecard else RULES_IN_VIEW
    return RuleRows(usual[:in_view], usual[in_view:], fallbacks, len(segments) - len(listed))


def rate_text(subject: Subject, segment: Segment) -> str:
    if not subject.outcomes.is_coded:
        return f"mean {number_text(segment.rate or 0)}"
    return f"{share_text(segment.rate or 0)} {class_text(subject.outcomes, segment.about)}"


def _words(subject: Subject, segment: Segment) -> tuple[str, str, str]:
    model, rule = subject.model, segment.rule
    body = plain_conjunction(model.schema, rule.conditions)
    if model.scorecard:
        is_shared = len(model.scorecard.scored) > 1
        whose = f"for {class_text(model.outcomes, segment.about)}" if is_shared else ""
        return f"{segment.points:+d}", body or "always", whose
    return str(segment.number), body or "otherwise", outcome_text(model.outcomes, rule.outcome)


def _place(value: float, scale: tuple[float, float]) -> float:
    low, high = scale
    return min(max((value - low) / (high - low or 1), 0), 1)
