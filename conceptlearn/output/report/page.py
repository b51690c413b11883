"""Putting the parts of a report on one page."""

import base64
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from conceptlearn.errors import ConceptLearnError, harmless, plural
from conceptlearn.evaluation.metrics import Classification
from conceptlearn.knowledge.loading.new_facts import background_of
from conceptlearn.logic.printing import plain_text
from conceptlearn.logic.terms import Term, is_number
from conceptlearn.model.blocks import Block, Grid, Verbatim, paragraph
from conceptlearn.model.listing import clause_text
from conceptlearn.model.plain import definitions, number_text
from conceptlearn.model.scorecard_text import MISSING_IN_WORDS, meaning, remarks, total_rows
from conceptlearn.output.documents import render
from conceptlearn.output.evaluations import class_rows
from conceptlearn.output.pictures.choosing import draw_evaluation, draw_knowledge, draw_model
from conceptlearn.output.pictures.picture import Picture, truncate
from conceptlearn.output.report.baseline import comparison
from conceptlearn.output.report.measures import CAPTIONS, CLASS_TERMS, measures
from conceptlearn.output.report.notices import notices
from conceptlearn.output.report.rule_rows import rule_rows
from conceptlearn.output.report.segments import Segment, segments
from conceptlearn.output.report.subject import Subject
from conceptlearn.output.report.summary import summary
from conceptlearn.output.report.trying import panel
from conceptlearn.output.tables import column_rows
from conceptlearn.output.text import fidelity_lines, model_blocks

COLUMNS_SHOWN = 200
STEPS_SHOWN = 200
FACTS_SHOWN = 12


class Figure(NamedTuple):
    source: str
    description: str
    caption: str


def page(subject: Subject, title: str) -> str:
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: harmless(value) if type(value) is str else value,
    )
    found, evaluation = segments(subject), subject.evaluation
    return environment.get_template("page.html").render(
        title=title,
        subject=subject,
        summary=summary(subject, found),
        comparison=comparison(subject),
        notices=notices(subject, found),
        model_figures=_model_figures(subject, found),
        rules=rule_rows(subject, found) if found else None,
        model=_html(_model_blocks(subject, found)),
        panel=panel(subject.model, subject.table),
        steps=list(_steps(subject)),
        measures=measures(evaluation.figures) if evaluation else [],
        evaluation_figures=_evaluation_figures(subject),
        classes=_html(_class_blocks(subject)),
        data_figures=_data_figures(subject),
        data=_html(_fact_blocks(subject) if subject.model.uses_facts else _column_blocks(subject)),
    )


def _html(blocks: Iterable[Block]) -> Markup:
    return Markup(render(blocks, "html").strip())


def _model_blocks(subject: Subject, found: Sequence[Segment]) -> Iterator[Block]:
    """What follows the rules, or else the whole model."""
    if not found:
        yield from model_blocks(subject.learned)
        return
    yield from map(paragraph, definitions(subject.model.schema))
    if card := subject.model.scorecard:
        yield paragraph(meaning(card, "rules"))
        if totals := total_rows(card):
            yield Grid(list(zip(*totals, strict=True)))
        yield from map(paragraph, [*remarks(card), MISSING_IN_WORDS])
    yield from map(paragraph, fidelity_lines(subject.learned))


def _class_blocks(subject: Subject) -> Iterator[Block]:
    if subject.evaluation and isinstance(figures := subject.evaluation.figures, Classification):
        # The other columns are the confusion matrix, which is drawn.
        yield Grid([row[:4] for row in class_rows(figures)])
        yield paragraph(CLASS_TERMS)


def _column_blocks(subject: Subject) -> Iterator[Block]:
    table = subject.table
    if not len(table):
        return
    if not subject.is_own_table:  # Only these were read.
        table = table.select(sorted(subject.model.reads))
    header, *attributes, target = column_rows(table, _value_text)
    yield paragraph(f"{plural(len(table), 'row')} of {plural(len(table.columns), 'attribute')}:")
    yield Grid([header, *attributes[:COLUMNS_SHOWN], *[target] * subject.is_labelled])
    if len(table.columns) > COLUMNS_SHOWN:
        yield paragraph("The other attributes are listed by conceptlearn describe.")


def _value_text(value: Term, width: int) -> str:
    return number_text(value, 6) if is_number(value) else truncate(plain_text(value), width)


def _fact_blocks(subject: Subject) -> Iterator[Block]:
    """The first examples of each sign, and the first clauses of each background predicate."""

    def some(terms: Sequence[Term], count: int) -> Verbatim:
        rest = [f"% ... and {count - len(terms):,} more."] if count > len(terms) else []
        return Verbatim([*map(clause_text, terms), *rest])

    table, learned = subject.table, subject.learned
    positives = subject.truth == subject.focus
    for name, chosen in ("Positive", positives), ("Negative", ~positives):
        if len(rows := chosen.nonzero()[0]):
            yield paragraph(f"{name} examples:")
            yield some([table.instance(row) for row in rows[:FACTS_SHOWN]], len(rows))
    background = list(filter(None, background_of(learned, learned.knowledge).values()))
    yield from [paragraph("Background knowledge:")] if background else []
    for clauses in background[:COLUMNS_SHOWN]:
        yield some([clause.term for clause in clauses[:FACTS_SHOWN]], len(clauses))


def _steps(subject: Subject) -> Iterator[str]:
    """The start of an incremental search, and what each example did."""
    learned = subject.learned
    if learned.has_trace and learned.is_incremental and subject.is_own_table:
        with suppress(ConceptLearnError):  # A trace that outgrows its limit ends early.
            steps = (step for step in learned.trace() if step.row is not None)
            yield from ("\n".join(step.lines) for step in islice(steps, STEPS_SHOWN + 1))


def _model_figures(subject: Subject, found: Sequence[Segment]) -> list[Figure]:
    """A list of rules reads better than its picture does."""
    learned, model = subject.learned, subject.model
    if model.program:
        return _figures(partial(draw_model, learned), ["proof"])
    kinds = [model.picture_name] if model.picture_name and (model.is_tree or not found) else []
    return _figures(partial(draw_model, learned), kinds)


def _evaluation_figures(subject: Subject) -> list[Figure]:
    kinds = ["lift", "calibration", "roc", "confusion", "predicted", "curve"]
    if not subject.evaluation:
        return []
    return _figures(partial(draw_evaluation, [subject.evaluation]), kinds)


def _data_figures(subject: Subject) -> list[Figure]:
    learned = subject.learned
    regions = [] if subject.model.uses_facts else ["regions"]
    return [
        *_figures(partial(draw_model, learned, examples=subject.table), regions),
        *_figures(partial(draw_knowledge, learned.knowledge), ["hierarchy"]),
    ]


def _figures(draw: Callable[[str], Picture], kinds: Iterable[str]) -> list[Figure]:
    figures = []
    for kind in kinds:
        with suppress(ConceptLearnError):  # Not every picture applies to every model.
            picture = draw(kind)
            data = base64.b64encode(picture.svg().encode()).decode()
            source = f"data:image/svg+xml;base64,{data}"
            figures.append(Figure(source, picture.description, CAPTIONS.get(kind, "")))
    return figures
