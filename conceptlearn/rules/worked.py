"""The learner `sequential_covering`, and the steps of rule learners as a textbook shows them."""

from collections.abc import Iterator

from conceptlearn.data.bits import positions
from conceptlearn.data.schema import Schema
from conceptlearn.errors import listing, plural
from conceptlearn.logic.printing import show
from conceptlearn.model.blocks import Block, Grid, Heading, Question, paragraph
from conceptlearn.model.conditions import simplified
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.model.learner import Exercise, Learner, Problem
from conceptlearn.model.rules import Rule
from conceptlearn.model.wording import conditions_text
from conceptlearn.rules.sequential_covering import (
    CoveringOptions,
    Hypothesis,
    Level,
    SequentialCovering,
)

CANDIDATES_SHOWN = 15
EXAMPLES_NAMED = 20
_MEASURES = {"entropy": "entropy", "accuracy": "accuracy", "m_estimate": "m-estimate"}


def _learn(problem: Problem, options: CoveringOptions) -> DecisionList:
    problem.need_classes("sequential_covering")
    found = SequentialCovering(problem.table, options).rules()
    rules = [Rule(simplified(rule.tests), rule.label) for _, _, rule in found]
    return DecisionList(problem.table.schema, rules).counted(problem.table)


def _worked(
    problem: Problem, options: CoveringOptions, model: DecisionList, exercise: Exercise
) -> Iterator[Block]:
    schema = problem.table.schema
    yield paragraph(
        f"Learn-one-rule keeps the best {options.beam} at each level, by"
        f" {_MEASURES[options.performance]}. A tie goes to the one that covers more, and then to"
        " the first. A hypothesis that covers one class is not specialized."
    )
    searches = SequentialCovering(problem.table, options).rules()
    for number, (everything, levels, rule) in enumerate(searches, 1):
        yield Heading(f"Rule {number}")
        counts = zip(everything.counts, schema.target.values, strict=True)
        classes = ", ".join(f"{count} {show(value)}" for count, value in counts)
        yield paragraph(f"The examples left are {_numbers(everything.covered)}: {classes}.")
        for level in levels:
            yield from _level_blocks(schema, options, level)
        body, label = conditions_text(schema, rule.tests), show(schema.target.term_of(rule.label))
        if body:
            yield paragraph(f"If {body} then {label}. It takes away {_numbers(rule.covered)}.")
        else:
            yield paragraph(f"So the last rule is: otherwise {label}.")
    yield from exercise.result(model)


def _level_blocks(schema: Schema, options: CoveringOptions, level: Level) -> Iterator[Block]:
    measure, first = _MEASURES[options.performance], level.candidates[0]

    def figure(hypothesis: Hypothesis) -> str:
        return f"{abs(hypothesis.performance):.3f}"

    named = {conditions_text(schema, own.tests): own for own in level.candidates}
    tied = [text for text, own in named.items() if own.merit == first.merit]
    reasons = {
        text: f"its {measure} is {figure(own)}, over {plural(sum(own.counts), 'example')}"
        for text, own in named.items()
        if text not in tied
    }
    yield Question(
        f"Which hypothesis of {plural(len(first.tests), 'condition')} is best?", tied, reasons
    )
    rows = [["hypothesis", *map(show, schema.target.values), measure, ""]]
    for place, (text, own) in enumerate(list(named.items())[: max(CANDIDATES_SHOWN, options.beam)]):
        remark = "best so far" if own is level.best else "kept" if place < options.beam else ""
        rows.append([text, *map(str, own.counts), figure(own), remark])
    yield Grid(rows)
    if hidden := len(named) + 1 - len(rows):
        yield paragraph(f"{hidden:,} more are no better.")


def _numbers(examples: int) -> str:
    return listing((row + 1 for row in positions(examples)), EXAMPLES_NAMED)


def worked_list(
    problem: Problem, _: object, model: DecisionList, exercise: Exercise
) -> Iterator[Block]:
    """The examples that each rule of a finished list decides."""
    table, schema = problem.table, model.schema
    fired, rows = model.fired(table), [["rule", "if", "then", "right on", "wrong on"]]
    for number, rule in enumerate(model.rules):
        is_right = table.labels == rule.outcome
        sides = (((fired == number) & own).nonzero()[0] + 1 for own in (is_right, ~is_right))
        body = conditions_text(schema, rule.conditions) or "otherwise"
        named = (listing(own.tolist(), EXAMPLES_NAMED // 2) for own in sides)
        rows.append([str(number + 1), body, show(schema.target.term_of(rule.outcome)), *named])
    yield Heading("The examples that each rule decides")
    yield Grid(rows)
    yield paragraph(
        "The search weighs too many lists to show. For every candidate, learn sequential_covering."
    )
    yield from exercise.result(model)


sequential_covering = Learner(
    "The textbook's rule learner: one rule at a time, each by beam search.",
    CoveringOptions,
    _learn,
    worked=_worked,
)
