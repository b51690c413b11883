"""Notices about the clauses of a program that do less than their writer may think."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from conceptlearn.data.identifiers import certain_identifiers
from conceptlearn.errors import notify
from conceptlearn.knowledge.declarations import DECLARATIONS
from conceptlearn.knowledge.state import State
from conceptlearn.logic.database import Database, describe
from conceptlearn.logic.printing import show
from conceptlearn.logic.procedure import Clause
from conceptlearn.logic.proofs import CONSTRAINT
from conceptlearn.logic.syntax import Sentence
from conceptlearn.logic.terms import (
    Indicator,
    Term,
    arguments,
    indicator,
    is_struct,
    subterms,
    variables,
)
from conceptlearn.model.clauses import predicate_name
from conceptlearn.model.model import Model
from conceptlearn.model.program import Program
from conceptlearn.registry import find_learner

# What other systems, and memory, call our declarations.
_MEANT_AS = {
    **dict.fromkeys(["isa", "ako", "kind_of", "subclass", "subclass_of"], ("is_a", 2)),
    **dict.fromkeys(["attr", "domain", "feature"], ("attribute", 2)),
    **{key[0]: key for key in reversed([*DECLARATIONS, ("hypothesis", 2), ("abducible", 1)])},
    "operational": ("operational", 1),
    **dict.fromkeys(["mode", "modes"], ("mode", 1)),
    "argument_types": ("argument_types", 1),
}
_EXAMPLE_MEANT_AS = {
    **dict.fromkeys(["pos", "positive", "positive_example", "pos_example"], ("pos", 1)),
    **dict.fromkeys(["neg", "negative", "negative_example", "neg_example"], ("neg", 1)),
}
# difflib's ratio from which a name counts as a slip: about one letter in seven.
_LIKENESS = 0.85


def note_near_misses(state: State, goals: Sequence[Term]) -> None:
    """A predicate that nothing calls, and that looks like a declaration or an example."""
    database = state.declarations.database
    for key, first in _uncalled(database, goals):
        if meant := _meant_as(state, key, first):
            _note(
                first,
                f"{describe(key)} is only background knowledge. Did you mean {describe(meant)}?",
            )


def _meant_as(state: State, key: Indicator, first: Clause) -> Indicator | None:
    name, arity = key
    is_fact = first.body == "true" and not variables(first.head)
    if is_fact and _is_about_an_instance(state, first) and arity <= 2:
        near = get_close_matches(name, _EXAMPLE_MEANT_AS, 1, 0.6)
        return _EXAMPLE_MEANT_AS[near[0]] if near and arity == 1 else ("example", arity)
    if name in _EXAMPLE_MEANT_AS:
        is_compound = any(map(arguments, arguments(first.head)))
        return _EXAMPLE_MEANT_AS[name] if is_compound else None
    learned = predicate_name(state.schema) if state.has_schema else ""
    if first.body != "true" and key != (learned, 2) and get_close_matches(name, [learned], 1, 0.75):
        return learned, 2
    near = get_close_matches(name.lower(), _MEANT_AS, 1, _LIKENESS)
    return _MEANT_AS[near[0]] if near and _MEANT_AS[near[0]] != key else None


def note_unused_by(
    learner: str, model: Model, state: State, goals: Sequence[Term], replaces: bool
) -> None:
    database, schema = state.declarations.database, state.schema
    if replaces:
        notify(
            f"{learner} does not use the model in the file. To score that, use evaluate --model."
        )
    if constraint := _first(database, CONSTRAINT):
        _note(constraint, f"{learner} does not obey constraints. Only abduce/2 does.")
    for key in (predicate_name(schema), 2), (schema.name, schema.arity):
        is_unused = key[0] not in schema.positions and not find_learner(learner).uses_theory
        if is_unused and (own := _first(database, key)):
            _note(
                own, f"{learner} learns afresh, and does not use your clauses for {describe(key)}."
            )
    if not model.program and (mode := _first(database, ("mode", 1))):
        _note(mode, f"{learner} does not use modes. Only relational does.")
    if model.uses_facts:
        return
    for key in [("is_a", 2), ("operator", 3)] if not model.uses_taxonomy else []:
        if (step := _first(database, key)) and key[0] not in _called_names(database, ()):
            _note(step, f"{learner} does not use {describe(key)}. Only version spaces do.")
    for (name, arity), first in _uncalled(database, goals):
        if (
            first.body != "true"
            and name != predicate_name(schema)
            and _reads_instance(state, first)
        ):
            advice = f"declare attribute({show(name)}, Domain)" if arity == 2 else "give it a value"
            _note(
                first,
                f"{learner} does not use {describe((name, arity))}. For an attribute, {advice}.",
            )
    for position in certain_identifiers(state.problem.table) if model.uses_taxonomy else ():
        name = schema.attributes[position].name
        notify(f"{learner} uses '{name}', which seems to name the examples. Take it out of them.")


def _uncalled(database: Database, goals: Sequence[Term]) -> Iterator[tuple[Indicator, Clause]]:
    declared = {arguments(c.head)[0] for c in database.procedure(("attribute", 2)).clauses()}
    used = _called_names(database, goals) | declared
    for key in database.own_keys():
        is_ours = key in DECLARATIONS or _MEANT_AS.get(key[0]) == key
        # Several positive/1 facts are no declaration.
        is_ours &= key != ("positive", 1) or len([*database.procedure(key).clauses()]) == 1
        if key[0] not in used and not is_ours and (first := _first(database, key)):
            yield key, first


def _called_names(database: Database, goals: Sequence[Term]) -> set[Term]:
    procedures = (database.procedure(key) for key in database.own_keys())
    bodies = (c.body for p in procedures if not p.has_only_data for c in p.clauses())
    parts = (part for goal in (*goals, *bodies) for part in subterms(goal))
    return {key[0] for key in map(indicator, parts) if key}


def _is_about_an_instance(state: State, clause: Clause) -> bool:
    if not (state.has_schema and arguments(clause.head)):
        return False
    return is_struct(arguments(clause.head)[0], state.schema.name, state.schema.arity)


def _reads_instance(state: State, rule: Clause) -> bool:
    keys = {(name, 2) for name in state.schema.positions} | {("value", 3)}
    calls = map(indicator, subterms(rule.body))
    return _is_about_an_instance(state, rule) or not keys.isdisjoint(calls)


def _first(database: Database, key: Indicator) -> Clause | None:
    """The first clause that the user wrote."""
    clauses = database.procedure(key).clauses() if database.defines(key) else iter(())
    return next((clause for clause in clauses if clause.origin is not Program), None)


def _note(clause: Clause, message: str) -> None:
    place = f"{clause.origin.locate()}: " if isinstance(clause.origin, Sentence) else ""
    notify(place + message)
