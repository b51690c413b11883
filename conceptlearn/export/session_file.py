"""A whole knowledge base as a `.cl` file: its clauses, and its examples written out."""

from collections.abc import Iterator

from conceptlearn.export.model_file import DECLARED, learning_goal, part_lines, program_directive
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.examples import Examples
from conceptlearn.logic.terms import Term, struct
from conceptlearn.models.declaring import declaration_lines, fact, reading_lines
from conceptlearn.models.listing import decision_list_lines, procedure_lines
from conceptlearn.models.programs import Program
from conceptlearn.models.rule_counts import count_lines

_SIGNS: dict[Term, str] = {"positive": "pos", "negative": "neg"}


def session_lines(knowledge: Knowledge, only: Term | None = None) -> Iterator[str]:
    """With `only`, just the predicates of that name."""
    database, state, learned = knowledge.database, knowledge.state, knowledge.current
    is_whole = only is None and state.has_schema
    from_table = is_whole and state.examples.from_tables > 0
    if is_whole:
        yield from reading_lines(state.schema)
    if from_table:
        yield from declaration_lines(state.schema)
    if is_whole and state.schema.positive is not None:
        yield fact(struct("positive", state.schema.positive))
    for key in database.own_keys():
        if only in (None, key[0]) and not (from_table and key in DECLARED):
            yield from procedure_lines(database, key)
    if state.has_schema and only in (None, "pos", "neg", "example"):
        yield from map(fact, _example_facts(state.examples))
    if not (is_whole and learned) or learned.fidelity:
        return
    if isinstance(learned.model, Program):
        yield program_directive(learned.model)
    elif learned.options:
        yield fact(learning_goal(learned), "?- ")
    elif (parts := learned.model.parts()) is not None:  # One from a file is not learned again.
        yield from part_lines(learned, parts)
    else:
        yield from decision_list_lines(learned.model.decision_list())
        yield from count_lines(learned.model.decision_list(), database)


def _example_facts(examples: Examples) -> Iterator[Term]:
    for row in range(len(examples)):
        instance, label = examples.instance(row), examples.table.label(row)
        if label in _SIGNS:
            yield struct(_SIGNS[label], instance)
        else:
            yield struct("example", instance, label)
