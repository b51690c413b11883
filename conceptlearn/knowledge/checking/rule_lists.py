"""Checking clauses that name a class, as in `play(X, yes) :- outlook(X, overcast)`."""

from collections.abc import Sequence

import numpy as np

from conceptlearn.data.table import Array
from conceptlearn.errors import listing
from conceptlearn.knowledge.checking.clauses import covered_by_clauses
from conceptlearn.knowledge.checking.mistake import Mistake
from conceptlearn.knowledge.checking.tree_text import code_named
from conceptlearn.knowledge.state import State
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Term, arguments, is_struct, make_clause, split_clause
from conceptlearn.model.clauses import predicate_name


def is_rule_list(state: State, clauses: Sequence[Term]) -> bool:
    name = predicate_name(state.schema)
    is_concept = (name, 2) == (state.schema.name, state.schema.arity)
    return not is_concept and all(is_struct(split_clause(c)[0], name, 2) for c in clauses)


def rule_list_mistakes(state: State, rules: Sequence[Term], rows: Array | None) -> list[Mistake]:
    """The first rule that applies to an example gives its class."""
    state.problem.need_classes("a list of rules")
    table = state.problem.table
    left, found = np.arange(len(table)) if rows is None else rows, []
    for rule in rules:
        head, body = split_clause(rule)
        instance, label = arguments(head)
        code = code_named(table.schema.target, show(label))
        covered = covered_by_clauses(state, [make_clause(instance, body)], table.take(left))
        if len(wrong := left[covered & (table.labels[left] != code)]):
            found.append(_mistake(state, "wrong_class", f"{show(rule)} is wrong about", wrong))
        left = left[~covered]
    return [*found, _mistake(state, "misses", "No rule covers", left)] if len(left) else found


def _mistake(state: State, kind: str, start: str, rows: Array) -> Mistake:
    first, *others = rows.tolist()
    instance, label = state.examples.instance(first), state.problem.table.label(first)
    text = f"{start} example {first + 1}, {show(instance)}, which is {show(label)}."
    if others:
        text += f" Others like it: {listing(row + 1 for row in others)}."
    return Mistake(kind, text, instance)
