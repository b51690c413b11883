"""A self-contained HTML report on a model."""

import base64
import html
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.resources import files
from itertools import islice
from string import Template

from conceptlearn.errors import ConceptLearnError, harmless
from conceptlearn.evaluation.metrics import Classification
from conceptlearn.evaluation.splits import Plan
from conceptlearn.evaluation.validation import Evaluation, evaluate
from conceptlearn.knowledge.learned import Learned
from conceptlearn.model.blocks import Block, Grid, Heading, Verbatim, paragraph
from conceptlearn.output.documents import render
from conceptlearn.output.evaluations import class_rows, ranking_notes, summary_rows
from conceptlearn.output.pictures.choosing import (
    RANKING_KINDS,
    draw_evaluation,
    draw_knowledge,
    draw_model,
    kinds_for,
)
from conceptlearn.output.pictures.picture import Picture
from conceptlearn.output.tables import column_rows
from conceptlearn.output.text import model_blocks
from conceptlearn.registry import find_learner

COLUMNS_SHOWN = 200
STEPS_SHOWN = 200
# Chosen so that a report stays quick: a large table gets one hold-out, and no learning curve.
MAX_ROWS_FOR_FOLDS = 5_000
MAX_ROWS_FOR_CURVE = 1_000
FOLDS = 10
HOLDOUT_SHARE = 0.25
# With fewer rows, the first point of a curve would rest on about one example.
MIN_ROWS_FOR_CURVE = 20


def report(learned: Learned, title: str) -> str:
    page = Template(files(__package__).joinpath("report.html").read_text("utf-8"))
    return page.substitute(title=html.escape(harmless(title)), body="\n".join(_body(learned)))


def _body(learned: Learned) -> Iterator[str]:
    evaluations, why_not = _try_to_evaluate(learned)
    yield render(_data_section(learned), "html")
    yield render([Heading("The model"), *model_blocks(learned)], "html")
    for kind in kinds_for(learned):
        yield from _figure(draw_model, learned, kind)
    yield from _figure(draw_knowledge, learned.knowledge, "hierarchy")
    yield from _stepper(learned)
    yield render(_evaluation_section(evaluations, why_not), "html")
    if evaluations:
        for kind in ("confusion", *RANKING_KINDS, "curve"):
            yield from _figure(draw_evaluation, evaluations, kind)


def _try_to_evaluate(learned: Learned) -> tuple[list[Evaluation], str]:
    problem, size = learned.state.problem, len(learned.state.examples)
    if not (learned.name and learned.options and find_learner(learned.name).supervised):
        return [], "This model has no target to be scored against, or was not learned here."
    plan = Plan(
        min(FOLDS, max(size, 2)),
        HOLDOUT_SHARE if size > MAX_ROWS_FOR_FOLDS else None,
        curve=MIN_ROWS_FOR_CURVE <= size <= MAX_ROWS_FOR_CURVE,
    )
    try:
        return evaluate(problem, {learned.name: vars(learned.options)}, plan), ""
    except ConceptLearnError as error:
        return [], f"It could not be evaluated: {error.message}"


def _data_section(learned: Learned) -> Iterator[Block]:
    table = learned.state.problem.table
    header, *attributes, target = column_rows(table)
    yield Heading("The data")
    yield paragraph(f"Examples: {len(table):,}. Attributes: {len(table.columns):,}.")
    yield Grid([header, *attributes[:COLUMNS_SHOWN], target])
    if len(table.columns) > COLUMNS_SHOWN:
        yield paragraph("The other attributes are listed by conceptlearn describe.")


def _evaluation_section(evaluations: list[Evaluation], why_not: str) -> Iterator[Block]:
    yield Heading("Evaluation")
    if not evaluations:
        yield paragraph(why_not)
        return
    (evaluation,) = evaluations
    yield paragraph(f"By {evaluation.method}.")
    yield Grid(summary_rows(evaluations))
    yield from map(paragraph, ranking_notes(evaluations))
    if isinstance(evaluation.figures, Classification):
        # The other columns are the confusion matrix, which is drawn.
        yield Grid([row[:4] for row in class_rows(evaluation.figures)])


def _figure[T](draw: Callable[[T, str], Picture], subject: T, kind: str) -> Iterator[str]:
    with suppress(ConceptLearnError):  # Not every picture applies to every model.
        picture = draw(subject, kind)
        data = base64.b64encode(picture.svg().encode()).decode()
        image = f'<img alt="{picture.title}" src="data:image/svg+xml;base64,{data}">'
        yield f"<figure>{image}<figcaption>The {picture.title}</figcaption></figure>"


def _trace_steps(learned: Learned) -> Iterator[Block]:
    """The start of an incremental search, and what each example did."""
    if learned.has_trace and learned.is_incremental:
        with suppress(ConceptLearnError):  # A trace that outgrows its limit ends early.
            for step in islice(learned.trace(), STEPS_SHOWN + 1):
                if step.row is not None:
                    yield Verbatim(list(step.lines))


def _stepper(learned: Learned) -> Iterator[str]:
    steps = list(_trace_steps(learned))
    examples = len(steps) - 1
    if examples < 1:
        return
    yield "<h2>Example by example</h2>"
    if examples < len(learned.state.examples):
        yield render([paragraph(f"Only the first {examples} examples are shown.")], "html")
    ends = f'min="0" max="{examples}"'
    slider = f'<input id="step" type="range" {ends} value="0" aria-label="example">'
    yield f'<p><button id="back">Back</button> {slider} <button id="next">Next</button></p>'
    yield f'<div id="steps">{render(steps, "html")}</div>'
