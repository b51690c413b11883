"""One HTML page about a model, which needs nothing else to be shown."""

import base64
import html
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from importlib.resources import files
from itertools import islice
from string import Template

from conceptlearn.errors import ConceptLearnError, harmless
from conceptlearn.evaluation.metrics import Classification
from conceptlearn.evaluation.validation import Evaluation, Plan, evaluate
from conceptlearn.knowledge.learned import Learned
from conceptlearn.learners.registry import find_learner
from conceptlearn.learners.version_spaces import ExampleSeen
from conceptlearn.pictures.choosing import draw_evaluation, draw_knowledge, draw_model, kinds_for
from conceptlearn.pictures.picture import Picture
from conceptlearn.views.documents import Block, Grid, Heading, Verbatim, paragraph, render
from conceptlearn.views.evaluations import class_rows, summary_rows
from conceptlearn.views.pages import model_blocks
from conceptlearn.views.spaces import step_lines
from conceptlearn.views.tables import column_rows

COLUMNS_SHOWN = 200
STEPS_SHOWN = 200
ROWS_WORTH_FOLDS = 5_000
ROWS_WORTH_A_CURVE = 1_000


def report(learned: Learned, title: str) -> str:
    evaluations, why_not = _evaluated(learned)
    parts = [
        render(_data(learned), "html"),
        render([Heading("The model"), *model_blocks(learned)], "html"),
    ]
    parts += [*_figures([partial(draw_model, learned, kind) for kind in kinds_for(learned)])]
    parts += [
        *_figures([partial(draw_knowledge, learned.knowledge, "hierarchy")]),
        *_stepper(learned),
    ]
    parts.append(render(_evaluation(evaluations, why_not), "html"))
    parts += _figures(
        [
            partial(draw_evaluation, evaluations, kind)
            for kind in ("confusion", "curve")
            if evaluations
        ]
    )
    page = Template(files(__package__).joinpath("report.html").read_text("utf-8"))
    return page.substitute(title=html.escape(harmless(title)), body="\n".join(parts))


def _evaluated(learned: Learned) -> tuple[list[Evaluation], str]:
    problem, size = learned.state.problem, len(learned.state.examples)
    if not (learned.name and learned.options and find_learner(learned.name).supervised):
        return [], "This model has no target to be scored against, or was not learned here."
    plan = Plan(
        min(10, max(size, 2)),
        0.25 if size > ROWS_WORTH_FOLDS else None,
        curve=20 <= size <= ROWS_WORTH_A_CURVE,
    )
    try:
        return evaluate(problem, {learned.name: vars(learned.options)}, plan), ""
    except ConceptLearnError as error:
        return [], f"It could not be evaluated: {error.message}"


def _data(learned: Learned) -> Iterator[Block]:
    table = learned.state.problem.table
    header, *rows = column_rows(table)
    yield from (
        Heading("The data"),
        paragraph(f"Examples: {len(table):,}. Attributes: {len(table.columns):,}."),
    )
    yield Grid([header, *rows[:-1][:COLUMNS_SHOWN], rows[-1]])
    if len(table.columns) > COLUMNS_SHOWN:
        yield paragraph("The other attributes are listed by conceptlearn describe.")


def _evaluation(evaluations: list[Evaluation], why_not: str) -> Iterator[Block]:
    yield Heading("Evaluation")
    if not evaluations:
        yield paragraph(why_not)
        return
    yield from (paragraph(f"By {evaluations[0].method}."), Grid(summary_rows(evaluations)))
    if isinstance(figures := evaluations[0].figures, Classification):
        yield Grid([row[:4] for row in class_rows(figures)])


def _figures(drawings: list[Callable[[], Picture]]) -> Iterator[str]:
    for draw in drawings:
        with suppress(ConceptLearnError):  # Not every picture applies to every model.
            picture = draw()
            data = base64.b64encode(picture.svg().encode()).decode()
            image = f'<img alt="{picture.title}" src="data:image/svg+xml;base64,{data}">'
            yield f"<figure>{image}<figcaption>The {picture.title}</figcaption></figure>"


def _stepper(learned: Learned) -> Iterator[str]:
    steps: list[Block] = []
    with suppress(ConceptLearnError):  # A trace that outgrows its limit ends early.
        for event in islice(
            learned.trace() if learned.has_trace and learned.is_incremental else (), STEPS_SHOWN + 1
        ):
            steps += [Verbatim(list(step_lines(event)))] if isinstance(event, ExampleSeen) else []
    if len(steps) > 1:
        yield "<h2>Example by example</h2>"
        if len(steps) <= len(learned.state.examples):
            yield render(
                [paragraph(f"Only the first {len(steps) - 1} examples are shown.")], "html"
            )
        ends = f'min="0" max="{len(steps) - 1}"'
        slider = f'<input id="step" type="range" {ends} value="0" aria-label="example">'
        yield f'<p><button id="back">Back</button> {slider} <button id="next">Next</button></p>'
        yield f'<div id="steps">{render(steps, "html")}</div>'
