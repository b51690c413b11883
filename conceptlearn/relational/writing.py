"""Turning the results of the search into Prolog clauses."""

from collections.abc import Sequence

from conceptlearn.data.bits import positions
from conceptlearn.data.schema import tidy_number
from conceptlearn.logic.terms import (
    Term,
    Var,
    copy,
    indicator,
    join,
    make_clause,
    split_clause,
    struct,
)
from conceptlearn.logic.unification import unify
from conceptlearn.relational.literals import (
    BOUND,
    CONSTANT,
    EQUAL,
    CandidateClause,
    CandidateLiteral,
    LiteralPool,
)
from conceptlearn.relational.lookups import Lookup


def clause_of(candidate: CandidateClause, head: Sequence[int] | None = None) -> Term:
    """The candidate as a clause. `head` has the head's variables, unless they are the first."""
    bindings = candidate.pool.bindings
    name, arity = bindings.relations.target
    terms: list[Term] = [Var() for _ in bindings.variables]
    body = _goals(candidate, terms, 0)
    clause = copy(make_clause(struct(name, *(terms[n] for n in head or range(arity))), body))
    return _without_repeats(clause)


def _goals(candidate: CandidateClause, terms: list[Term], written: int) -> list[Term]:
    """Each test stands right after the literals that bind it, and before any recursive call.

    `written` is a bit set of the binding literals that stand earlier in the clause.
    """
    bindings = candidate.pool.bindings
    calls = sum(
        1 << n
        for n, (lookup, variables) in enumerate(bindings.literals)
        if (lookup.name, len(variables)) == bindings.relations.target
    )
    goals: list[tuple[bool, float, list[Term]]] = []
    for place in positions(candidate.required & ~written):
        lookup, variables = bindings.literals[place]
        needed = bindings.required(variables) | 1 << place
        goals.append((bool(needed & calls), place, lookup.goals([terms[v] for v in variables])))
    for literal in candidate.literals:
        # A half sorts the test between a binding literal and the next. A negation comes last, so
        # that it is also right for a query that leaves an argument open.
        place = len(bindings.literals) if literal.is_negated else literal.required.bit_length() - 1
        own = _test_goals(literal, candidate.pool, terms)
        own = [struct("\\+", join(",", own))] if literal.is_negated else own
        goals.append((bool(literal.required & calls), place + 0.5, own))
    return [goal for *_, own in sorted(goals, key=_order) for goal in own]


def _order(entry: tuple[bool, float, list[Term]]) -> tuple[object, ...]:
    """Tests that could stand in any order go by their names."""
    follows_call, place, goals = entry
    return follows_call, place, len(goals), list(map(indicator, goals))


def _test_goals(literal: CandidateLiteral, pool: LiteralPool, terms: list[Term]) -> list[Term]:
    test, args = literal.test, [terms[v] for v in literal.variables]
    if isinstance(test, Lookup):
        given = dict(zip(test.inputs, args, strict=True))
        return test.goals([given.get(n, Var()) for n in range(len(test.types))])
    if isinstance(test, CandidateClause):
        own = [*terms, *(Var() for _ in test.pool.bindings.variables[len(terms) :])]
        return _goals(test, own, literal.required)
    if test == EQUAL:
        unify(args[0], args[1], [])
    elif test == CONSTANT and literal.operand is not None:
        unify(args[0], pool.constants.terms[int(literal.operand)], [])
    elif test != BOUND:
        return [
            struct(
                test, *args, *([] if literal.operand is None else [tidy_number(literal.operand)])
            )
        ]
    return []


def _without_repeats(clause: Term) -> Term:
    head, body = split_clause(clause)
    return make_clause(head, list(dict.fromkeys(body)))
