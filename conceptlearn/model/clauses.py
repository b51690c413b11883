"""Rules as clauses."""

import re
from collections.abc import Sequence

from conceptlearn.data.schema import Schema
from conceptlearn.logic.builtins import CORE
from conceptlearn.logic.control import TRANSPARENT
from conceptlearn.logic.terms import Term, make_clause, split, struct
from conceptlearn.model.goals import GoalWriter
from conceptlearn.model.rules import Condition, Goal, Rule

# With two arguments, these are declarations of this language or predicates of ISO Prolog.
_RESERVED = re.compile(
    r":-|-->|:|\[\|\]|attribute|example|hypothesis|is_a|missing|model_part|operators|close"
    r"|(get|peek|put)_(byte|char|code)|read(_term)?|write(q|_term|_canonical)?"
)


def predicate_name(schema: Schema) -> str:
    """The learned predicate has the target's name, unless that belongs to the language."""
    name = schema.target.name
    return f"predicted_{name}" if is_reserved(name) else name


def is_reserved(name: str) -> bool:
    return (name, 2) in CORE or (name, 2) in TRANSPARENT or bool(_RESERVED.fullmatch(name))


def rule_clause(schema: Schema, rule: Rule) -> Term:
    writer = GoalWriter(schema)
    head = struct(predicate_name(schema), writer.instance, schema.target.term_of(rule.outcome))
    return make_clause(head, condition_goals(writer, rule.conditions))


def condition_goals(writer: GoalWriter, conditions: Sequence[Condition]) -> list[Term]:
    body = writer.goals(c for c in conditions if not isinstance(c, Goal))
    for goal in (c for c in conditions if isinstance(c, Goal)):
        body += split(",", goal.about(writer.instance))
    return body
