"""A whole knowledge base as a `.cl` file: its clauses, and its examples written out."""

from collections.abc import Iterator

from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.examples import Examples
from conceptlearn.logic.printing import READABLE, Style, show
from conceptlearn.logic.syntax.notation import operator_lines
from conceptlearn.logic.terms import Term, struct
from conceptlearn.model.declaring import declaration_lines, fact, reading_lines
from conceptlearn.model.listing import procedure_lines
from conceptlearn.model.saving import DECLARED

_SIGNS: dict[Term, str] = {"positive": "pos", "negative": "neg"}


def session_lines(
    knowledge: Knowledge, only: Term | None = None, style: Style = READABLE
) -> Iterator[str]:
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
            yield from procedure_lines(database, key, style)
    if state.has_schema and only in (None, "pos", "neg", "example"):
        yield from (f"{show(term, style=style)}." for term in _example_facts(state.examples))
    if is_whole and learned and not learned.fidelity:
        yield from learned.model.session_lines(learned.origin)
    if only is None:
        yield from operator_lines(database.operators)


def _example_facts(examples: Examples) -> Iterator[Term]:
    for row in range(len(examples)):
        instance, label = examples.instance(row), examples.table.label(row)
        if label in _SIGNS:
            yield struct(_SIGNS[label], instance)
        else:
            yield struct("example", instance, label)
