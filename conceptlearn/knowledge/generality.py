"""What `covers`, `more_general` and `lgg` mean, given a program's hierarchies and clauses."""

from collections.abc import Iterator

from conceptlearn.data.schema import MISSING
from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.declarations import DECLARATIONS, QUESTION_MARK
from conceptlearn.knowledge.state import State
from conceptlearn.logic.control import holds
from conceptlearn.logic.exceptions import need_callable
from conceptlearn.logic.terms import (
    Struct,
    Term,
    Var,
    copy,
    is_struct,
    join,
    resolve,
    split,
    split_clause,
    struct,
    substitute,
    subterms,
    variables,
)
from conceptlearn.logic.unification import match
from conceptlearn.version_spaces.attributes.patterns import read_conjunction
from conceptlearn.version_spaces.attributes.space import Conjunction
from conceptlearn.version_spaces.attributes.steps import single_steps
from conceptlearn.version_spaces.clauses.space import Subsumption
from conceptlearn.version_spaces.clauses.steps import Vocabulary, generalizations, specializations


class Generality:
    def __init__(self, state: State) -> None:
        self.state = state
        self.bias, self.database = state.declarations.bias, state.declarations.database
        self.clauses = Subsumption(self.bias)

    def covers(self, hypothesis: Term, instance: Term) -> bool:
        """Match the head one way, and then prove the conditions."""
        head, body = split_clause(copy(checked_hypothesis(hypothesis)))
        if head == "false":
            return False
        if is_struct(head, "\\+", 1) or is_struct(head, ";", 2):
            inverted = head.name == "\\+"
            parts = split(";", head.args[0] if inverted else head)
            return inverted != any(self.covers(part, instance) for part in parts)
        if is_struct(instance, ":-", 2):
            return self.clauses.more_general(copy(hypothesis), instance)
        if (bindings := match(head, instance, None, self.clauses.includes)) is None:
            return False
        if any(bindings.get(variable) == MISSING for variable in variables(*body)):
            return False
        goals = [goal for literal in body for goal in self._with_nodes_tested(literal)]
        about_instance = substitute(join(",", goals), lambda v: bindings.get(v, v))
        return not goals or holds(self.database, about_instance)

    def _with_nodes_tested(self, literal: Term) -> list[Term]:
        """`color(X, warm)` becomes `color(X, C), covers(warm, C)`, if facts give the colours."""
        if type(literal) is not Struct or not self.database.defines(need_callable(literal)):
            return [literal]
        nodes = {link.args[1] for link in self.state.declarations.links}
        by_operator = self.database.defines(("operator", 3))
        slots, tests = list(literal.args), []
        for n, arg in enumerate(literal.args):
            if arg in nodes or is_struct(arg, "{}", 1) or (by_operator and type(arg) is str):
                slots[n] = Var()
                tests.append(struct("covers", arg, slots[n]))
        return [struct(literal.name, *slots), *tests]

    def is_consistent(self, hypothesis: Term) -> bool:
        examples = self.state.examples
        positives = examples.table.positives()
        if conjunction := self.conjunction(hypothesis):
            columns = self.state.space.coordinates(examples.table)
            return bool((self.state.space.covered(conjunction, columns) == positives).all())
        signs = enumerate(positives)
        return all(self.covers(hypothesis, examples.instance(row)) == sign for row, sign in signs)

    def more_general(self, general: Term, specific: Term) -> bool:
        wide, narrow = self.conjunction(general), self.conjunction(specific)
        if wide and narrow:
            return self.state.space.more_general(wide, narrow)
        return self.clauses.more_general(copy(general), resolve(specific))

    def least_generalizations(self, left: Term, right: Term) -> list[Term]:
        a, b = self.conjunction(left), self.conjunction(right)
        if a and b:
            space = self.state.space
            hull = tuple(o.union(a[o.position], b[o.position]) for o in space.orders)
            return [space.term(hypothesis) for hypothesis in space.closures(hull)]
        return [self.clauses.lgg(left, right)]

    def steps(self, hypothesis: Term, upward: bool) -> Iterator[tuple[str, Term]]:
        """Each operator that applies, with the hypothesis that one step of it gives."""
        if conjunction := self.conjunction(hypothesis):
            space = self.state.space
            return ((name, space.term(h)) for name, h in single_steps(space, conjunction, upward))
        clause = resolve(hypothesis)
        if upward:
            return generalizations(clause, self.bias)
        return specializations(clause, self.bias, Vocabulary.of(self._known_terms()))

    def _known_terms(self) -> Iterator[Term]:
        """The examples and the facts, whose constants and literals a specialization may use."""
        if self.state.has_schema:
            yield from map(self.state.examples.instance, range(len(self.state.examples)))
        for key in self.database.own_keys():
            if key not in DECLARATIONS and key != ("hypothesis", 2):
                clauses = self.database.procedure(key).clauses()
                yield from (struct(":-", "fact", c.head) for c in clauses if c.body == "true")
        yield from (struct("is_a", *link.args) for link in self.state.declarations.links)

    def conjunction(self, hypothesis: Term) -> Conjunction | None:
        """The hypothesis as constraints on the attributes, if it is one of that kind."""
        checked_hypothesis(hypothesis)
        if not self.state.has_schema:
            return None
        return read_conjunction(self.state.space.schema, self.state.space.orders, hypothesis)


def checked_hypothesis(hypothesis: Term) -> Term:
    if MISSING in subterms(split_clause(hypothesis)[0]):
        raise ConceptLearnError(QUESTION_MARK)
    return hypothesis
