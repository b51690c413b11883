"""Hypotheses as people write them, brought to one form: a disjunction of clauses."""

import math
from itertools import product
from typing import NamedTuple

from conceptlearn.errors import ResourceError
from conceptlearn.logic.terms import (
    Struct,
    Term,
    Var,
    arguments,
    copy,
    deref,
    is_struct,
    join,
    make_clause,
    set_members,
    split,
    split_clause,
    struct,
    subterms,
)

MAX_DISJUNCTS = 1_000


class Disjunct(NamedTuple):
    """A bare conjunction, such as `(round(X), red(X))`, has no head."""

    head: Term | None
    body: list[Term]

    @property
    def term(self) -> Term:
        return (
            join(",", self.body, Var()) if self.head is None else make_clause(self.head, self.body)
        )

    def copy(self) -> Disjunct:
        head, *body = arguments(copy(struct("all", self.clause_head, *self.body)))
        return Disjunct(None if self.head is None else head, body)

    @property
    def clause_head(self) -> Term:
        """The head, with one for all bare conjunctions, so that they compare as clauses do."""
        return "true" if self.head is None else self.head


def alternatives(hypothesis: Term) -> list[Disjunct]:
    """The branches of a `;` between whole hypotheses, each with new variables. `false` has none."""
    found = []
    for branch in split(";", hypothesis):
        head, body = split_clause(copy(branch))
        if is_struct(head, ",", 2) and not body:
            found.append(Disjunct(None, split(",", head)))
        elif head != "false":
            found.append(Disjunct(head, body))
    return found


def multiplied_out(disjunct: Disjunct) -> list[Disjunct]:
    """Disjunctive normal form: one disjunct for each way through the `;` in the body."""
    if not disjunct.body:
        return [disjunct]
    return [Disjunct(disjunct.head, body).copy() for body in branches(disjunct.body)]


def branches(goals: list[Term]) -> list[list[Term]]:
    """The goals on each way through the `;` of a conjunction."""
    choices = []
    for goal in split(",", join(",", goals)):
        parts = split(";", goal)
        is_conditional = any(is_struct(p, arrow, 2) for p in parts for arrow in ("->", "*->"))
        if len(parts) > 1 and not is_conditional:
            choices.append([way for part in parts for way in branches([part])])
        else:
            choices.append([] if goal in ("fail", "false") else [[] if goal == "true" else [goal]])
    _check_count(math.prod(map(len, choices)))
    return [[goal for part in parts for goal in part] for parts in product(*choices)]


def _check_count(count: int) -> None:
    if count > MAX_DISJUNCTS:
        raise ResourceError(
            f"multiplied out, this hypothesis passes the limit of {MAX_DISJUNCTS:,} disjuncts."
            " Use fewer sets and `;`."
        )


def with_sets_split(disjunct: Disjunct) -> list[Disjunct]:
    """One disjunct for each choice of a member from each set."""

    def choices(term: Term) -> list[Term]:
        if is_struct(term := deref(term), "{}", 1):
            return set_members(term)
        if type(term) is not Struct or not any(is_struct(part, "{}", 1) for part in subterms(term)):
            return [term]
        parts = list(map(choices, term.args))
        _check_count(math.prod(map(len, parts)))
        return [struct(term.name, *args) for args in product(*parts)]

    cases = map(arguments, choices(struct("all", disjunct.clause_head, *disjunct.body)))
    return [Disjunct(None if disjunct.head is None else head, body) for head, *body in cases]
