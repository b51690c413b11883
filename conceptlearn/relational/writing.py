"""Turning the results of the search into Prolog clauses."""

from conceptlearn.data.bits import positions
from conceptlearn.data.schema import tidy_number
from conceptlearn.logic.terms import Term, Var, copy, make_clause, struct
from conceptlearn.logic.unification import unify
from conceptlearn.relational.clause_search import CandidateClause
from conceptlearn.relational.literals import BOUND, CONSTANT, EQUAL
from conceptlearn.relational.relations import Lookup


def clause_of(name: str, arity: int, candidate: CandidateClause) -> Term:
    """The candidate as a clause, with each test right after the literals that bind it."""
    bindings = candidate.pool.bindings
    terms: list[Term] = [Var() for _ in bindings.variables]
    goals: list[tuple[float, Term]] = []
    for place in positions(candidate.required):
        binder = bindings.literals[place]
        goals.append((place, struct(binder.name, *(terms[v] for v in binder.variables))))
    for literal in candidate.literals:
        args, operand = [terms[v] for v in literal.variables], literal.operand
        if literal.name == EQUAL:
            unify(args[0], args[1], [])
        elif literal.name == CONSTANT and operand is not None:
            unify(args[0], bindings.relations.terms[int(operand)], [])
        elif literal.name != BOUND:
            if operand is not None:
                args.append(tidy_number(operand))
            last_needed = literal.required.bit_length() - 1
            # A half sorts the test between that binding literal and the next.
            goals.append((last_needed + 0.5, struct(literal.name, *args)))
    body = dict.fromkeys(goal for _, goal in sorted(goals, key=lambda pair: pair[0]))
    return copy(make_clause(struct(name, *terms[:arity]), list(body)))


def recursive_clause(name: str, arity: int, position: int, step: Lookup) -> Term:
    """A clause such as `p(X) :- step(X, Y), p(Y)`, which recurses on one argument."""
    head: list[Term] = [Var() for _ in range(arity)]
    start, reached = head[position], Var()
    ends = (start, reached) if step.inputs == (0,) else (reached, start)
    call = struct(name, *head[:position], reached, *head[position + 1 :])
    return make_clause(struct(name, *head), [struct(step.name, *ends), call])
