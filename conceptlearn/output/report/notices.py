"""What a reader should know about the data before trusting the model."""

from collections.abc import Iterator, Sequence

from conceptlearn.data.table import is_missing
from conceptlearn.errors import listing
from conceptlearn.model.plain import share_text
from conceptlearn.output.report.segments import Segment
from conceptlearn.output.report.subject import Subject

# An attribute that the model reads is pointed out if it is missing in this share of the rows.
SHARE_OF_GAPS_NOTED = 0.05


def notices(subject: Subject, found: Sequence[Segment]) -> list[str]:
    return [*subject.notices, *_about_the_table(subject), *_about_the_rules(subject, found)]


def _about_the_table(subject: Subject) -> Iterator[str]:
    table = subject.table
    shares = {n: is_missing(table.columns[n]).mean() for n in subject.model.reads if len(table)}
    gaps = [
        f"{table.schema.attributes[n].name} ({share_text(shares[n])})"
        for n in sorted(shares, key=lambda n: -shares[n])
        if shares[n] >= SHARE_OF_GAPS_NOTED
    ]
    if gaps:
        yield f"The model uses values that are often missing: {listing(gaps, 6)}."


def _about_the_rules(subject: Subject, found: Sequence[Segment]) -> Iterator[str]:
    """Where a model that was saved or edited does not suit the table."""
    if subject.is_own_table or not subject.is_labelled or subject.model.scorecard:
        return
    if idle := [s.number for s in found if not (s.rows or s.rule.fallback)]:
        yield f"These rules decide no row here: {listing(idle)}."
    if subject.outcomes.is_coded:
        counted = (s for s in found if s.rate is not None)
        if wrong := [s.number for s in counted if _share_right(s) < 0.5]:
            yield f"These rules are wrong for most of their rows: {listing(wrong)}."


def _share_right(segment: Segment) -> float:
    return (segment.rate or 0) if segment.about == segment.rule.outcome else 1 - (segment.rate or 0)
