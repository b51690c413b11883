"""A whole knowledge base as a `.cl` file: its clauses, and its examples written out."""

from collections.abc import Iterator

from conceptlearn.export.model_file import (
    DECLARED,
    declaration_lines,
    fact,
    learning_goal,
    procedure_lines,
)
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.logic.terms import Term, struct
from conceptlearn.models.programs import Program

_SIGNS: dict[Term, str] = {"positive": "pos", "negative": "neg"}


def session_lines(knowledge: Knowledge, only: Term | None = None) -> Iterator[str]:
    """With `only`, just the predicates of that name."""
    database, state = knowledge.database, knowledge.state
    from_table = only is None and state.has_schema and state.examples.from_tables > 0
    if from_table:
        yield from declaration_lines(state.schema)
    if only is None and state.has_schema and state.schema.positive is not None:
        yield fact(struct("positive", state.schema.positive))
    for key in [
        key for key in database.procedures if database.defines(key) and only in (None, key[0])
    ]:
        if not (from_table and key in DECLARED):
            yield from procedure_lines(database, key)
    for row in range(
        len(state.examples) if state.has_schema and only in (None, "pos", "neg", "example") else 0
    ):
        instance, label = state.examples.instance(row), state.examples.table.label(row)
        yield fact(
            struct(_SIGNS[label], instance)
            if label in _SIGNS
            else struct("example", instance, label)
        )
    learned = knowledge.current
    if only is None and learned and learned.options and not isinstance(learned.model, Program):
        yield fact(learning_goal(learned), "?- ")
