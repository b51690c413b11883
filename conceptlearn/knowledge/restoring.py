"""Opening a model that was saved, or written by hand."""

from collections.abc import Callable, Sequence

from conceptlearn.errors import ConceptLearnError, suggestion
from conceptlearn.knowledge.base import Knowledge, Learned
from conceptlearn.logic.control import TRANSPARENT, holds
from conceptlearn.logic.exceptions import brief
from conceptlearn.logic.terms import (
    Struct,
    Term,
    Var,
    arguments,
    indicator,
    join,
    split_clause,
    substitute,
)
from conceptlearn.models.clauses import read_decision_list
from conceptlearn.syntax import Sentence

MODEL_FORMAT = 1


def check_format(version: Term) -> None:
    if version != MODEL_FORMAT:
        raise ConceptLearnError(
            f"this model has format {brief(version)}, but this release reads format {MODEL_FORMAT}."
            " Upgrade conceptlearn."
        )


def load_decision_list(
    knowledge: Knowledge, directive: Sentence, clauses: Sequence[Sentence]
) -> None:
    if not clauses:
        raise directive.error("this decision list has no clauses. Check its name.")
    if not knowledge.state.has_schema:
        raise directive.error("declare the attributes, as in concept(applicant(age, income)).")
    for sentence in clauses:
        _check_predicates(knowledge, sentence)

    def prover(variable: Var, goals: list[Term]) -> Callable[[Term], bool]:
        goal = join(",", goals)
        return lambda instance: holds(
            knowledge.database, substitute(goal, lambda v: instance if v is variable else v)
        )

    model = read_decision_list(knowledge.state.schema, clauses, prover)
    knowledge.adopt(Learned(knowledge, None, None, model))


def _check_predicates(knowledge: Knowledge, sentence: Sentence) -> None:
    """A rule that calls nothing known would otherwise be found out only when a row reached it."""
    schema, database = knowledge.state.schema, knowledge.database
    head, pending = split_clause(sentence.term)
    while pending:
        key = indicator(goal := pending.pop())
        if key in TRANSPARENT or key == ("\\+", 1):
            pending += arguments(goal)
        elif key is None or (key[1] == 2 and key[0] in schema.positions) or database.find(key):
            continue
        elif type(goal) is Struct and key[1] == 2 and goal.args[0] is arguments(head)[0]:
            advice = suggestion(goal.name, schema.positions)
            raise sentence.error(f"'{goal.name}' is not an attribute.{advice}", goal)
        else:
            raise sentence.error(str(database.unknown(key)), goal)
