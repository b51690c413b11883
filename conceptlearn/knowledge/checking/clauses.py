"""Running a student's clauses on the examples."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from conceptlearn.data.instances import shape
from conceptlearn.data.table import Mask, Table
from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.coverage import Covering
from conceptlearn.knowledge.hypotheses import CONTROL_CONSTRUCTS
from conceptlearn.knowledge.state import State
from conceptlearn.logic.control import holds
from conceptlearn.logic.database import Layer, describe
from conceptlearn.logic.printing import brief
from conceptlearn.logic.terms import Term, Var, arguments, indicator, is_struct, split_clause
from conceptlearn.model.program import install_alone

# An answer is someone else's code, so of the built-ins it may call only some that change nothing.
_PURE = frozenset(
    r"""true fail false = \= == \== @< @> @=< @>= < > =< >= =:= =\= is dif succ plus between
    atom number integer atomic compound var nonvar is_list member memberchk append length last
    reverse select nth0 nth1 msort sort sum_list max_list min_list value missing""".split()  # noqa: SIM905
)


def concept_head(state: State) -> Term:
    """The head that hypotheses have. Where examples are clauses, it is the head of those."""
    if _are_examples_clauses(state):
        return split_clause(state.examples.instance(0))[0]
    return shape(state.schema)


def _are_examples_clauses(state: State) -> bool:
    return (state.schema.name, state.schema.arity) == (":-", 2)


def not_a_hypothesis(state: State, term: Term) -> ConceptLearnError:
    about = brief(concept_head(state))
    return ConceptLearnError(f"{brief(term)} is not a hypothesis about {about}.")


def covered_by_clauses(state: State, clauses: Sequence[Term], table: Table) -> Mask:
    return covered_instances(state, clauses, map(table.instance, range(len(table))))


def covered_instances(state: State, clauses: Sequence[Term], instances: Iterable[Term]) -> Mask:
    """Those that any of the clauses covers. The clauses may call each other, and themselves."""
    schema, database = state.schema, state.declarations.database
    concept = indicator(concept_head(state))
    clauses = [clause for clause in clauses if clause != "false"]
    heads = {indicator(split_clause(clause)[0]) for clause in clauses}
    if clauses and heads.isdisjoint([concept, None]):
        raise not_a_hypothesis(state, clauses[0])
    called = [goal for clause in clauses for goal in _goals(split_clause(clause)[1])]
    for goal in called:
        if indicator(goal) not in heads - {None}:
            _need_pure(state, goal)
    is_program = concept in map(indicator, called) or heads - {concept, None}
    if is_program and not _are_examples_clauses(state):
        # With a table, even a left-recursive answer comes to an end.
        world = Layer(database)
        install_alone(world, (schema.name, schema.arity), clauses, tabled=True)
        return np.array([holds(world, instance) for instance in instances], bool)
    covers = Covering(state).covers
    return np.array([any(covers(clause, i) for clause in clauses) for i in instances], bool)


def _goals(body: Sequence[Term]) -> Iterator[Term]:
    for goal in body:
        if indicator(goal) in CONTROL_CONSTRUCTS:
            yield from _goals(arguments(goal))
        else:
            yield goal


def _need_pure(state: State, goal: Term) -> None:
    database = state.declarations.database
    if type(goal) is Var or (key := indicator(goal)) is None:
        raise ConceptLearnError(f"{brief(goal)} is not a literal. Write one such as short(Car).")
    is_attribute = key[0] in state.schema.positions and is_struct(goal, key[0], 2)
    is_built_in = not database.defines(key) and database.find(key) is not None
    if is_built_in and key[0] not in _PURE and (key in database.core or not is_attribute):
        raise ConceptLearnError(
            f"an answer cannot call {describe(key)}. Use the file's predicates, and comparisons."
        )
