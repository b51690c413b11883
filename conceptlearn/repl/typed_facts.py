"""Declarations and examples that are typed at the prompt, as they stand in a file."""

from conceptlearn.data.schema import MISSING
from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.arguments import as_example
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.declarations import DECLARATIONS
from conceptlearn.logic.syntax import Sentence
from conceptlearn.logic.terms import Term, arguments, indicator, is_struct, variables

_LABELS = {("pos", 1): "positive", ("neg", 1): "negative"}
_EXAMPLES = {*_LABELS, ("example", 1), ("example", 2)}
_DECLARATIONS = {*DECLARATIONS, ("hypothesis", 2), ("prior", 2), ("operational", 1)}
# These hold hypotheses, so a `_` in them does not make a query.
_WITH_PATTERNS = {("hypothesis", 2), ("prior", 2)}


def is_example(term: Term) -> bool:
    return indicator(term) in _EXAMPLES and not variables(term)


def is_declaration(sentence: Sentence) -> bool:
    key = indicator(sentence.term)
    if key in _WITH_PATTERNS:
        return not sentence.names
    return key in _DECLARATIONS and not variables(sentence.term)


def is_loading(term: Term) -> bool:
    """Whether it is a directive that brings in a table, which only the loader can run."""
    goal = arguments(term)[0] if is_struct(term, ":-", 1) else "true"
    return is_struct(goal, "data", 1) or is_struct(goal, "data", 2)


def add_example(knowledge: Knowledge, fact: Term) -> None:
    instance, label = (*arguments(fact), MISSING)[:2]
    key = indicator(fact) or ("", 0)
    knowledge.add_example(as_example(knowledge.state, instance), _LABELS.get(key, label))


def declare(knowledge: Knowledge, sentence: Sentence) -> bool:
    """Add a declaration, and say whether it is new. A faulty one is not kept."""
    database, key = knowledge.database, indicator(sentence.term) or ("", 0)
    known = database.procedure(key).clauses() if database.defines(key) else ()
    if any(clause.term == sentence.term for clause in known):
        return False
    database.add(sentence.term, origin=sentence)
    try:
        _ = knowledge.state
    except ConceptLearnError:
        procedure = database.procedure(key)
        procedure.erase(list(procedure.clauses())[-1])
        raise
    return True
