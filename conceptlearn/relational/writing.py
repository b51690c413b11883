"""A candidate as a clause."""

from conceptlearn.data.bits import positions
from conceptlearn.data.schema import tidy_number
from conceptlearn.logic.terms import Term, Var, copy, make_clause, struct
from conceptlearn.logic.unification import unify
from conceptlearn.relational.clause_search import Candidate
from conceptlearn.relational.conditions import BOUND, CONSTANT, EQUAL
from conceptlearn.relational.relations import Lookup


def clause_of(name: str, arity: int, candidate: Candidate) -> Term:
    """Each test stands right after the literal that binds the last of its variables."""
    bindings = candidate.conditions.bindings
    terms: list[Term] = [Var() for _ in bindings.variables]
    goals: list[tuple[float, Term]] = []
    for place in positions(candidate.needs):
        literal = bindings.literals[place]
        goals.append((place, struct(literal.name, *(terms[v] for v in literal.variables))))
    for condition in candidate.chosen:
        args, operand = [terms[v] for v in condition.variables], condition.operand
        if condition.name == EQUAL:
            unify(args[0], args[1], [])
        elif condition.name == CONSTANT and operand is not None:
            unify(args[0], bindings.relations.terms[int(operand)], [])
        elif condition.name != BOUND:
            if operand is not None:
                args.append(tidy_number(operand))
            last_needed = condition.needs.bit_length() - 1
            goals.append((last_needed + 0.5, struct(condition.name, *args)))
    body = dict.fromkeys(goal for _, goal in sorted(goals, key=lambda pair: pair[0]))
    return copy(make_clause(struct(name, *terms[:arity]), list(body)))


def recursive_clause(name: str, arity: int, position: int, step: Lookup) -> Term:
    """The predicate holds of something if it holds of what one step leads to."""
    head: list[Term] = [Var() for _ in range(arity)]
    start, reached = head[position], Var()
    ends = (start, reached) if step.inputs == (0,) else (reached, start)
    call = struct(name, *head[:position], reached, *head[position + 1 :])
    return make_clause(struct(name, *head), [struct(step.name, *ends), call])
