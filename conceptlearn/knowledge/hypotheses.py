"""Reading a user's hypothesis: as clauses, and where the attributes allow, as tests on them."""

from functools import partial

from conceptlearn.data.schema import MISSING, Schema
from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.declarations import QUESTION_MARK
from conceptlearn.knowledge.state import State
from conceptlearn.logic.control import TRANSPARENT
from conceptlearn.logic.hypotheses import Disjunct, alternatives, multiplied_out, with_sets_split
from conceptlearn.logic.printing import brief
from conceptlearn.logic.terms import (
    Struct,
    Term,
    Var,
    arguments,
    deref,
    indicator,
    is_struct,
    join,
    split,
    split_clause,
    struct,
    subterms,
    variables,
)
from conceptlearn.logic.unification import applied
from conceptlearn.model.conditions import Test
from conceptlearn.model.goals import GoalReader
from conceptlearn.version_spaces.attributes.patterns import conjunction_of, read_tests
from conceptlearn.version_spaces.attributes.space import Conjunction

CONTROL_CONSTRUCTS = {*TRANSPARENT, ("\\+", 1), ("not", 1), ("once", 1)}


class HypothesisReader:
    def __init__(self, state: State) -> None:
        self.state, self.database = state, state.declarations.database
        self.taxonomy = state.declarations.bias.taxonomy
        self.schema = state.schema if state.has_schema else None

    def disjuncts(self, hypothesis: Term, beside: Term = "true") -> list[Disjunct]:
        """The hypothesis as clauses. `beside` is what it is to be compared with.

        A lone literal such as `red(X)` is a term, unless it can only be meant as a goal.
        """
        if MISSING in subterms(split_clause(hypothesis)[0]):
            raise ConceptLearnError(QUESTION_MARK)
        disjuncts = alternatives(hypothesis)
        others = [split_clause(branch)[0] for branch in split(";", beside)]
        is_beside_bare = any(is_struct(other, ",", 2) for other in others)
        is_bare = is_beside_bare or any(d.head is None for d in disjuncts)

        def is_literal(head: Term | None) -> bool:
            if type(head) is not Struct or indicator(head) in CONTROL_CONSTRUCTS:
                return False
            if self.schema and is_struct(head, self.schema.name, self.schema.arity):
                return False
            if self._accessed(head) or (is_bare and variables(head)):
                return True
            below = self.taxonomy.is_name_below
            names = [other.name for other in others if type(other) is Struct]
            if beside == "true" or any(below(n, head.name) or below(head.name, n) for n in names):
                return False
            return bool(variables(head) and self.predicates_below(head))

        return [
            Disjunct(None, [d.term]) if not d.body and is_literal(d.head) else d for d in disjuncts
        ]

    def predicates_below(self, goal: Struct) -> list[str]:
        """The program's predicates that a goal stands for: its own, and those below its name."""
        own = (name for name, arity in self.database.own_keys() if arity == len(goal.args))
        return [name for name in own if self.taxonomy.is_name_below(name, goal.name)]

    def tests(self, hypothesis: Term, schema: Schema | None = None) -> list[list[Test]] | None:
        """The hypothesis as a disjunction of tests on attributes, if it says no more than that."""
        disjuncts = self.disjuncts(hypothesis)
        if self.schema is None:
            return None
        read = partial(read_tests, schema or self.state.space.schema, self.taxonomy)
        found: list[list[Test] | None] = []
        for way in (way for disjunct in disjuncts for way in multiplied_out(disjunct)):
            way = self.about_instance(way)
            if (tests := read(way)) is not None:
                found.append(tests)
            elif way.head is not None and is_struct(way.head, self.schema.name, self.schema.arity):
                found += map(read, with_sets_split(way))  # A set of numbers is no single test.
            else:
                return None
        return None if None in found else [tests for tests in found if tests is not None]

    def conjunctions(self, hypothesis: Term) -> list[Conjunction] | None:
        if (ways := self.tests(hypothesis)) is None:
            return None
        parts = [conjunction_of(self.state.space.orders, tests) for tests in ways]
        return None if None in parts else [part for part in parts if part]

    def conjunction(self, hypothesis: Term) -> Conjunction | None:
        """The hypothesis as one constraint for each attribute, if it is of that kind."""
        parts = self.conjunctions(hypothesis)
        if parts is None or len(parts) > 1:
            return None
        return parts[0] if parts else self.state.space.bottom

    def about_instance(self, disjunct: Disjunct) -> Disjunct:
        """A bare conjunction that reads attributes gets their instance as its head."""
        goals = subterms(join(",", disjunct.body)) if disjunct.head is None else ()
        subjects = (deref(arguments(goal)[0]) for goal in goals if self._accessed(goal))
        return disjunct._replace(head=next(subjects, disjunct.head))

    def comparable(self, *sides: list[Disjunct]) -> list[list[Disjunct]]:
        """Each side with its attributes read into its head. All have heads, or none does."""
        read = [
            [self.about_instance(way) for d in side for way in multiplied_out(d)] for side in sides
        ]
        if any(d.head is not None for side in read for d in side):
            read = [[Disjunct(*with_head(d)) for d in side] for side in read]
        return [list(map(self._with_attributes_in_head, side)) for side in read]

    def _accessed(self, goal: Term) -> tuple[int, Term] | None:
        """The attribute that a goal reads from a variable, and what it asks of the value."""
        if self.schema and arguments(goal) and type(subject := deref(arguments(goal)[0])) is Var:
            return GoalReader(self.schema).about(subject).accessed(goal)
        return None

    def _with_attributes_in_head(self, disjunct: Disjunct) -> Disjunct:
        """`X :- color(X, warm)` becomes `toy(_, warm)`."""
        if not self.schema or type(disjunct.head) is not Var:
            return disjunct
        reader = GoalReader(self.schema).about(disjunct.head)
        slots, body = dict[int, Term](), []
        for goal in disjunct.body:
            access = reader.accessed(goal)
            if access and access[0] < self.schema.arity and access[0] not in slots:
                slots[access[0]] = access[1]
            else:
                body.append(goal)
        if not slots:
            return disjunct
        head = struct(self.schema.name, *(slots.get(n, Var()) for n in range(self.schema.arity)))
        return Disjunct(head, [applied({disjunct.head: head}, goal) for goal in body])


def with_head(disjunct: Disjunct) -> tuple[Term, list[Term]]:
    """The one variable of a bare conjunction stands for the instance."""
    if disjunct.head is not None:
        return disjunct.head, disjunct.body
    if len(found := variables(*disjunct.body)) != 1:
        raise ConceptLearnError(
            f"say which variable of {brief(disjunct.term)} is the instance, as in (X :- red(X))."
        )
    return found[0], disjunct.body
