"""Any model or trace as lines of text."""

from collections.abc import Iterable, Iterator, Sequence

from conceptlearn.errors import ResourceError, plural
from conceptlearn.knowledge.learned import Learned
from conceptlearn.learners.disjunctive import Cluster
from conceptlearn.learners.trees.gains import NodeScored
from conceptlearn.learners.version_spaces import ExampleSeen
from conceptlearn.models.concepts import Disjunction
from conceptlearn.models.declaring import lines_that_clauses_need
from conceptlearn.models.listing import decision_list_lines
from conceptlearn.models.programs import ClauseSpaceModel, Program
from conceptlearn.models.rules import DecisionList
from conceptlearn.models.space_model import SpaceModel
from conceptlearn.models.tree import Tree
from conceptlearn.views.grid import aligned
from conceptlearn.views.programs import clause_space_lines, program_lines
from conceptlearn.views.spaces import cluster_lines, disjunction_lines, space_lines, step_lines
from conceptlearn.views.trees import node_lines, tree_lines

NODES_DRAWN = 80


def model_lines(learned: Learned, most_rules: int | None = None) -> Iterator[str]:
    model = learned.model
    match model:
        case SpaceModel():
            yield from space_lines(model, learned.state.examples)
        case ClauseSpaceModel():
            yield from clause_space_lines(model)
        case Program():
            yield from program_lines(model)
        case Disjunction():
            yield from disjunction_lines(model)
        case _ if (summary := model.summary()) is not None:
            yield from _summary_lines(summary)
        case _:
            if isinstance(model, Tree) and len(model.nodes) <= NODES_DRAWN:
                yield from (f"% {line}" for line in tree_lines(model))
                yield ""
            yield from _rule_lines(model.decision_list(), most_rules)
    if fidelity := learned.fidelity:
        is_share = model.outcomes.is_coded
        score = f"{fidelity.score:.1%}" if is_share else f"R squared {fidelity.score:.3f}"
        rows = plural(fidelity.rows, "held-out row")
        yield f"% Fidelity to the model described, on {rows}: {score}."


def _summary_lines(summary: Sequence[str | list[str]]) -> list[str]:
    """The lists are the rows of one table, wherever they stand among the lines."""
    rows = [row for row in summary if isinstance(row, list)]
    table = iter(aligned(rows, right=range(1, max(map(len, rows), default=0))))
    return [line if isinstance(line, str) else next(table) for line in summary]


def _rule_lines(model: DecisionList, most: int | None) -> Iterator[str]:
    yield from lines_that_clauses_need(model)
    yield from decision_list_lines(model, most)
    if most is not None and len(model.rules) > most:
        yield f"% ... and {len(model.rules) - most:,} more. The query rule(Clause) lists them all."
    summary = plural(len(model.rules), "clause")
    support = sum(rule.support for rule in model.rules)
    uncounted = sum(not (rule.counts or rule.fallback) for rule in model.rules)
    if support and uncounted:
        summary += f", {uncounted:,} of them without counts since an edit"
    elif support and model.outcomes.is_coded and not model.rules[-1].conditions:
        errors = round(support - sum(rule.correct for rule in model.rules))
        summary += f", {plural(errors, 'training error')} in {plural(round(support), 'example')}"
    yield f"% {summary}."


def trace_lines(events: Iterable[object]) -> Iterator[str]:
    try:
        for event in events:
            match event:
                case ExampleSeen():
                    yield from step_lines(event)
                case str():
                    yield event
                case Cluster():
                    yield from cluster_lines(event)
                case NodeScored():
                    yield from node_lines(event)
            yield ""
    except ResourceError as error:
        yield f"The trace stops here: {error.message} The result below does not depend on it.\n"
