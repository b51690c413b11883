"""Explanation-based generalization: regressing a goal through its proof (Mitchell 1997, 11.2)."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.database import Database
from conceptlearn.logic.exceptions import need_callable
from conceptlearn.logic.printing import brief
from conceptlearn.logic.terms import (
    Indicator,
    Struct,
    Term,
    Var,
    arguments,
    copy,
    indicator,
    is_struct,
    make_clause,
    split,
    split_list,
    struct,
    subterms,
)
from conceptlearn.logic.unification import unify

# With these, whether a clause applies depends on what failed before it, which a proof leaves out.
_COMMITTING = {("!", 0), ("->", 2), ("*->", 2)}


class Regression(NamedTuple):
    """The generalization so far, after one of its goals was replaced by the body of `rule`."""

    rule: Term | None
    clause: Term


def operational_test(database: Database) -> Callable[[Indicator], bool]:
    """Built-ins, and what `operational/1` names. If it names nothing, predicates of facts."""
    named = set()
    for fact in database.procedure(("operational", 1)).clauses():
        match arguments(fact.head)[0]:
            case Struct("/", (str(name), int(arity))):
                if database.find((name, arity)) is None:
                    raise database.unknown((name, arity))
                named.add((name, arity))
            case _:
                raise ConceptLearnError(
                    f"in {brief(fact.head)}, name a predicate, as in operational(weight/2)."
                )

    def is_operational(key: Indicator) -> bool:
        procedure = database.procedure(key)
        if key in named or not procedure.defined or (procedure.has_only_data and not named):
            return True
        parts = (part for clause in procedure.clauses() for part in subterms(clause.body))
        return not _COMMITTING.isdisjoint(map(indicator, parts))

    return is_operational


def regress(database: Database, proof: Term) -> Iterator[Regression]:
    """From `Goal :- Goal` to the weakest operational conditions under which the proof holds."""
    is_operational = operational_test(database)
    name, arity = need_callable(arguments(proof)[0])
    head = struct(name, *(Var() for _ in range(arity))) if arity else name
    # Each general goal, beside the proof of its instance.
    frontier: list[tuple[Term, Term]] = [(head, proof)]
    yield Regression(None, copy(make_clause(head, [head])))
    place = 0
    while place < len(frontier):
        goal, own = frontier[place]
        if is_operational(need_callable(goal)):
            place += 1
            continue
        parts = split_list(arguments(own)[1])[0]
        rule, rule_head, body = _rule_used(database, arguments(own)[0], parts)
        unify(goal, rule_head, [])
        frontier[place : place + 1] = zip(body, parts, strict=True)
        yield Regression(rule, copy(make_clause(head, [goal for goal, _ in frontier])))


def _rule_used(database: Database, goal: Term, parts: list[Term]) -> tuple[Term, Term, list[Term]]:
    """The clause by which a step was proved, and fresh copies of its head and its goals."""
    proved = struct("step", goal, *(arguments(part)[0] for part in parts))
    for clause in database.procedure(need_callable(goal)).clauses(arguments(goal)):
        for goals in _branches(clause.body):
            step = struct("step", clause.head, *goals)
            if unify(copy(step), copy(proved), []):
                head, *body = arguments(copy(step))
                return clause.term, head, body
    raise ConceptLearnError(f"the proof of {brief(goal)} changed the program. Take assert out.")


def _branches(body: Term) -> Iterator[list[Term]]:
    """Each conjunction that a body with disjunctions stands for."""
    choices = []
    for goal in split(",", body):
        if is_struct(goal, ";", 2):
            choices.append([branch for part in goal.args for branch in _branches(part)])
        elif goal != "true":
            choices.append([[struct("call", goal) if type(goal) is Var else goal]])
    return ([goal for branch in chosen for goal in branch] for chosen in product(*choices))
