"""Opening a model of format 1, which kept its counts in comments and no order of Booleans."""

import re
from dataclasses import replace
from functools import lru_cache

from conceptlearn.data.coding import INSTANCE_NAME
from conceptlearn.data.schema import Schema
from conceptlearn.errors import ConceptLearnError, notify
from conceptlearn.logic.database import Database
from conceptlearn.logic.syntax import ParseError, read_term
from conceptlearn.logic.syntax.reader import Run
from conceptlearn.logic.terms import Term, arguments, is_number, split
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.model.goals import respelt
from conceptlearn.model.model import Model
from conceptlearn.model.rules import Rule

_NUMBER = r"\d+(?:\.\d+)?"
_FIGURES = re.compile(
    rf"\s*% (?:(fallback)$|mean of ({_NUMBER})$|({_NUMBER}) of ({_NUMBER})(?:; also (.*))?$)"
)


def check_booleans(model: Model) -> None:
    """Arrays hold codes, and a frame's True had code 1 or 2 as its first row had it."""
    schema = model.schema
    used = [*(schema.attributes[position] for position in sorted(model.reads)), model.outcomes]
    if not (name := next((a.name for a in used if a.has_bool_labels and not a.derived), None)):
        return
    if schema.name == INSTANCE_NAME:
        raise ConceptLearnError(
            f"this model has format 1, which did not record which value of '{name}' is true."
            " Learn it again."
        )
    notify(f"'{name}' is taken to be declared boolean. If it came from Parquet, learn again.")


def with_counts_from_comments(model: DecisionList, clauses: Run) -> DecisionList:
    """A rule without its comment was edited, so the counts after it no longer hold."""
    rules = list(model.rules)
    for number, sentence in enumerate(clauses):
        if not (found := _FIGURES.match(sentence.source.rest_of_line(sentence.end))):
            break
        rules[number] = _counted(model.schema, rules[number], found)
    return replace(model, rules=rules)


def _counted(schema: Schema, rule: Rule, comment: re.Match[str]) -> Rule:
    fallback, size, correct, support, others = comment.groups()
    if not schema.target.is_coded:
        return replace(rule, counts=(float(size),) if size else (), fallback=bool(fallback))
    classes, own = schema.target.values, schema.target.term_of(rule.outcome)
    # Format 1 knew nothing of a rule without examples but its class.
    certain = tuple(float(name == own) for name in classes)
    if not support:
        return replace(rule, fallback=True, weights=certain) if fallback else rule
    # Of two classes, the comment does not name the other.
    wrong = max(float(support) - float(correct), 0.0) if len(classes) == 2 else 0.0
    listed = dict(_listed_counts(others)) | {own: float(correct)}
    counts = tuple(listed.get(name, wrong) for name in classes)
    return replace(rule, counts=counts, weights=() if any(counts) else certain)


@lru_cache(maxsize=1_000)
def _listed_counts(text: str | None) -> list[tuple[Term, float]]:
    try:
        pairs = map(arguments, split(",", read_term(text))) if text else ()
    except ParseError:
        return []
    return [(pair[0], float(pair[1])) for pair in pairs if len(pair) == 2 and is_number(pair[1])]


def respell_rules(database: Database, schema: Schema) -> None:
    """In format 1, the goal `color(X, red)` also found a value that the table spelt `'Red'`."""
    for procedure in map(database.procedure, database.own_keys()):
        clauses = [] if procedure.has_only_data else list(procedure.clauses())
        bodies = [respelt(schema, clause.body) for clause in clauses]
        if bodies != [clause.body for clause in clauses]:
            for clause, body in zip(clauses, bodies, strict=True):
                procedure.erase(clause)
                procedure.add(clause.head, body, origin=clause.origin)
