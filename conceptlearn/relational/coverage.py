"""Which examples a program's clauses prove, for the learners' reports and worked solutions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from conceptlearn.data.table import Mask
from conceptlearn.errors import ConceptLearnError, listing
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Term
from conceptlearn.model.background import Background
from conceptlearn.model.blocks import Block, Grid, Heading, paragraph
from conceptlearn.model.learner import Exercise, Problem
from conceptlearn.model.program import Coverage, Program, Report
from conceptlearn.model.verdicts import POSITIVE


def need_background(problem: Problem) -> Background:
    problem.need_examples()
    if problem.background is None:
        raise ConceptLearnError(
            "a logic program needs examples such as pos(eastbound(train1)), and facts about them."
        )
    if not problem.table.positives().any():
        raise ConceptLearnError("there is no positive example to learn from. Add some with pos/1.")
    return problem.background


def with_coverage(problem: Problem, clauses: Sequence[Term], stopped_by: str = "") -> Program:
    table, positive = problem.table, problem.table.positives()
    program = Program(table.schema, need_background(problem).database, clauses)

    def coverage(covered: Mask) -> Coverage:
        return Coverage(int((covered & positive).sum()), int((covered & ~positive).sum()))

    proved = program.predict(table) == POSITIVE
    report = Report(coverage(proved), coverage(positive | ~positive), [], stopped_by)
    return replace(program, report=report)


def worked_coverage(
    problem: Problem, _: object, model: Program, exercise: Exercise
) -> Iterator[Block]:
    """The examples that each clause adds to those before it."""
    table, positive = problem.table, problem.table.positives()
    before = positive & ~positive
    for count, clause in enumerate(model.clauses, 1):
        proved = replace(model, clauses=model.clauses[:count]).predict(table) == POSITIVE
        yield Heading(f"Clause {count}")
        yield paragraph(show(clause))
        rows = [["newly proved", "examples"]]
        for name, own in ("positive", positive), ("negative", ~positive):
            new = [show(table.instance(row)) for row in (proved & ~before & own).nonzero()[0]]
            rows.append([f"{len(new)} {name}", listing(new, 4) if new else ""])
        yield Grid(rows)
        before = proved
    yield paragraph("The search weighs too many clauses to list. For every candidate, learn foil.")
    yield from exercise.result(model)
