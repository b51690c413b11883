"""What was learned, in a few sentences."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Array
from conceptlearn.errors import ConceptLearnError, listing, plural
from conceptlearn.evaluation.metrics import wilson_interval
from conceptlearn.evaluation.ranking import lift_points
from conceptlearn.logic.printing import plain_text
from conceptlearn.model.plain import (
    class_text,
    number_text,
    outcome_text,
    plain_conjunction,
    share_text,
)
from conceptlearn.model.scorecard import fires
from conceptlearn.output.report.rule_rows import rate_text
from conceptlearn.output.report.segments import Segment
from conceptlearn.output.report.subject import Subject

TOP_RULES = 3
# Where no rules mark off a group, the ranking is shown by this share of the rows.
TOP_SHARE = 0.1
# Rules are ranked by a rate that is this many standard errors lower, so that a few rows do not win.
CAUTION = 3


class Pick(NamedTuple):
    label: str
    who: str
    figures: str


class Summary(NamedTuple):
    opening: str
    heading: str
    picks: list[Pick]
    closing: str


def summary(subject: Subject, segments: Sequence[Segment]) -> Summary:
    heading, top = _top(subject, segments if segments[1:] or subject.model.scorecard else [])
    picks = [_pick(subject, segment) for segment in top]
    opening = " ".join([_opening(subject, segments), *_overall(subject)])
    return Summary(opening, heading, picks, " ".join(_ranking(subject, top)))


def _opening(subject: Subject, segments: Sequence[Segment]) -> str:
    model, size = subject.model, len(subject.table)
    what, name = model.noun, model.outcomes.name
    if model.program:
        what, name = (
            f"a program of {plural(len(model.program.clauses), 'clause')}",
            model.schema.name,
        )
    elif model.scorecard:
        what = f"a scorecard of {plural(len(segments), 'rule')}"
    elif model.is_tree:
        what = f"a tree with {plural(sum(not s.rule.fallback for s in segments), 'leaf', 'leaves')}"
    elif segments:
        what = f"a list of {plural(len(segments), 'rule')}"
    elif model.uses_facts:
        name = model.schema.name
    rows = plural(size, "example" if model.gives_verdicts else "row")
    if subject.is_own_table and (population := subject.learned.state.problem.population):
        rows = f"a table of {population.rows:,} rows, of which this page looks at {size:,}"
    if subject.learned.fidelity:
        return f"This is {what}, fitted to the answers of another model."
    aim = f" that predicts {name}" if subject.is_labelled or not size else ""
    if subject.evaluation and not subject.is_held_out:
        return f"This is {what}{aim}. Here it is tried on {rows}."
    return f"This is {what}{aim}." + f" It was learned from {rows}." * bool(subject.learned.options)


def _overall(subject: Subject) -> Iterator[str]:
    model, outcomes, truth = subject.model, subject.outcomes, subject.truth
    if not subject.is_labelled:
        if len(subject.table) and outcomes.is_coded and not subject.learned.fidelity:
            yield f"It divides them into {_sizes(subject, model.predict(subject.table))}."
    elif model.gives_verdicts:
        positives = truth == subject.focus
        yield f"Positive: {positives.sum():,}. Negative: {(~positives).sum():,}."
        yield _fit(subject)
    elif subject.focus:
        share, name = float(np.mean(truth == subject.focus)), outcome_text(outcomes, subject.focus)
        yield f"In {share_text(share)} of them, {outcomes.name} is {name}."
    elif outcomes.is_coded:
        yield f"Its classes are {_sizes(subject, truth)}."
    else:
        low, mean, high = (number_text(float(f(truth))) for f in (np.min, np.mean, np.max))
        yield f"In them, {outcomes.name} runs from {low} to {high}, with a mean of {mean}."


def _fit(subject: Subject) -> str:
    try:
        right = subject.model.predict(subject.table) == subject.truth
    except ConceptLearnError:  # A version space may have collapsed.
        return "It has no answers for them."
    return "It fits them all." if right.all() else f"It fits {right.sum():,} of them."


def _sizes(subject: Subject, codes: Array) -> str:
    used, counts = np.unique(codes, return_counts=True)
    names = [plain_text(subject.outcomes.term_of(code)) for code in used]
    order = np.argsort(-counts, kind="stable")
    return listing((f"{names[n]} ({counts[n]:,})" for n in order), most=5)


def _top(subject: Subject, segments: Sequence[Segment]) -> tuple[str, list[Segment]]:
    if subject.model.scorecard:
        size = len(subject.table)
        # Points that nearly every row gets, or nearly none, tell few rows apart.
        spreads = (math.sqrt(s.rows * (size - s.rows)) if size else 1 for s in segments)
        weights = {s.number: abs(s.points or 0) * n for s, n in zip(segments, spreads, strict=True)}
        weightiest = sorted(segments, key=lambda segment: -weights[segment.number])
        return "What counts most:", weightiest[:TOP_RULES]
    used = [segment for segment in segments if segment.rows]
    if not subject.outcomes.is_coded:
        mean = (
            np.average([s.rate or 0 for s in used], weights=[s.rows for s in used]) if used else 0
        )
        # By standard errors, so that a few rows do not win.
        order = sorted(used, key=lambda s: float(mean - (s.rate or 0)) * math.sqrt(s.rows))
        return "The groups that stand out most, above and below:", order[:1] + order[1:][-1:]
    if subject.focus:
        overall = float(np.mean(subject.truth == subject.focus))
        above = sorted((s for s in used if (s.rate or 0) > overall), key=_least_rate, reverse=True)
        if above:
            name = outcome_text(subject.outcomes, subject.focus)
            return f"Where {subject.outcomes.name} is most often {name}:", above[:TOP_RULES]
    return "The rules that decide most rows:", sorted(used, key=lambda s: -s.rows)[:TOP_RULES]


def _least_rate(segment: Segment) -> float:
    return wilson_interval(segment.rate or 0, segment.rows, CAUTION)[0]


def _pick(subject: Subject, segment: Segment) -> Pick:
    who = plain_conjunction(subject.model.schema, segment.rule.conditions)
    figures = ""
    if segment.rows:
        figures = f"{plural(segment.rows, 'row')}, {rate_text(subject, segment)}"
    if segment.points is not None:
        return Pick(f"{segment.points:+d}", who or "always", figures)
    if not who:
        who = "no other rule holds"
    elif not subject.is_labelled or fires(segment.rule, subject.table).sum() > segment.rows:
        who += "" if segment.number == 1 else ", unless an earlier rule holds"
    if subject.outcomes.is_coded:
        who += f" →\u00a0{outcome_text(subject.outcomes, segment.rule.outcome)}"
    return Pick(f"rule {segment.number}", who, figures)


def _ranking(subject: Subject, top: Sequence[Segment]) -> Iterator[str]:
    """How many rows the top rules pick, and how often so many from the top have the class."""
    scores = subject.evaluation.scores if subject.evaluation else []
    if not (subject.focus and any(fold.has_both_classes for fold in scores)):
        return
    name, share = class_text(subject.outcomes, subject.focus), TOP_SHARE
    overall = float(np.mean(subject.truth == subject.focus))
    if top and all(s.points is None and (s.rate or 0) > overall for s in top):
        rows, hits = sum(s.rows for s in top), sum(s.rows * (s.rate or 0) for s in top)
        share = rows / len(subject.table)
        found = round(hits) / round(overall * len(subject.table))
        yield (
            f"In the table, that picks {plural(rows, 'row')}, or {share_text(share)}, and among"
            f" them {share_text(found)} of all the cases of {name}."
        )
        if any(segment.rule.outcome != subject.focus for segment in top):
            answered = int(np.sum(subject.model.predict(subject.table) == subject.focus))
            yield f"The model's own answer is {name} for {plural(answered, 'row')}."
    if min(np.ptp(fold.probability) for fold in scores) > 0:
        rate = min(float(lift_points(scores, np.array([share]))[1][0]) * overall, 1)
        yield (
            f"On {subject.tested_rows}, picking the {share_text(share)} that the model finds"
            f" likeliest to be {name} is right {share_text(rate)} of the time."
        )
