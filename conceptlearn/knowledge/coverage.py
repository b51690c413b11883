"""What `covers` means: match the head one way, modulo the taxonomy, and prove the body."""

from functools import reduce

import numpy as np

from conceptlearn.data.instances import with_missing_unknown
from conceptlearn.knowledge.hypotheses import CONTROL_CONSTRUCTS, HypothesisReader, with_head
from conceptlearn.knowledge.state import State
from conceptlearn.logic.builtins import CORE
from conceptlearn.logic.control import TRANSPARENT, holds
from conceptlearn.logic.generality import Implication
from conceptlearn.logic.hypotheses import Disjunct, alternatives, branches
from conceptlearn.logic.terms import (
    Struct,
    Term,
    Var,
    deref,
    indicator,
    is_struct,
    join,
    make_list,
    struct,
    variables,
)
from conceptlearn.logic.unification import applied, match


class Covering:
    def __init__(self, state: State) -> None:
        self.state, self.read = state, HypothesisReader(state)
        self.schema, self.database = self.read.schema, self.read.database
        self.bias = state.declarations.bias
        self.taxonomy = self.bias.taxonomy

    def covers(self, hypothesis: Term, instance: Term) -> bool:
        if is_struct(hypothesis := deref(hypothesis), "\\+", 1):
            return not self.covers(hypothesis.args[0], instance)
        if is_struct(instance, ":-", 2) or is_struct(instance, ",", 2):
            described = alternatives(with_missing_unknown(instance))
            implication = Implication(self.taxonomy, _is_core_goal, of_instance=True)
            return implication.more_general(self.read.disjuncts(hypothesis, instance), described)
        return any(self._proves(d, instance) for d in self.read.disjuncts(hypothesis, instance))

    def is_consistent(self, hypothesis: Term) -> bool:
        examples = self.state.examples
        positives = examples.table.positives()
        if (ways := self.read.tests(hypothesis)) is None:
            signs = enumerate(positives)
            return all(
                self.covers(hypothesis, examples.instance(row)) == sign for row, sign in signs
            )
        columns, covered = self.state.space.coordinates(examples.table), np.zeros_like(positives)
        for tests in ways:
            masks = (test.holds(columns[test.attribute]) for test in tests)
            covered |= reduce(np.logical_and, masks, np.ones_like(positives))
        return bool((covered == positives).all())

    def _proves(self, disjunct: Disjunct, instance: Term) -> bool:
        head, body = with_head(self.read.about_instance(disjunct))
        if self.schema and is_struct(instance, self.schema.name, self.schema.arity):
            instance = self.schema.with_codes_missing(instance)
        # As a whole, the instance keeps its `?`, so that missing/2 can see it.
        subject = instance if type(head) is Var else with_missing_unknown(instance)
        if (bindings := match(head, subject, None, self.taxonomy)) is None:
            return False
        unknown = set(variables(subject)) - set(variables(instance))
        goal = applied(bindings, join(",", [self._with_nodes_tested(goal) for goal in body]))
        if not body or unknown.isdisjoint(variables(goal)):
            return not body or holds(self.database, goal)
        # A goal about a missing value fails, but another branch of a `;` may hold.
        ways = (join(",", way) for way in branches([goal]))
        return any(unknown.isdisjoint(variables(way)) and holds(self.database, way) for way in ways)

    def _with_nodes_tested(self, goal: Term) -> Term:
        """`color(X, warm)` becomes `color(X, C), covers(warm, C)`, if facts give the colours."""
        if type(goal) is not Struct:
            return goal
        if indicator(goal) in CONTROL_CONSTRUCTS:
            return struct(goal.name, *map(self._with_nodes_tested, goal.args))
        if not (names := self.read.predicates_below(goal)):
            return goal
        tests: list[Term] = []
        slots = [self._opened(argument, tests) for argument in goal.args]
        return join(",", [join(";", [struct(name, *slots) for name in names]), *tests])

    def _opened(self, pattern: Term, tests: list[Term]) -> Term:
        """The pattern with a variable for each set or node, which a new test then checks."""
        if is_struct(pattern, "{}", 1) or self.taxonomy.may_be_node(pattern):
            tests.append(struct("covers", pattern, value := Var()))
            return value
        if type(pattern) is not Struct or not self.taxonomy.is_indefinite(pattern):
            return pattern
        later: list[Term] = []
        parts = make_list([name := Var(), *(self._opened(part, later) for part in pattern.args)])
        tests += [
            struct("=..", value := Var(), parts),
            struct("covers", pattern.name, name),
            *later,
        ]
        return value


def _is_core_goal(goal: Term) -> bool:
    return indicator(goal) in CORE or indicator(goal) in TRANSPARENT
