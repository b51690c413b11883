"""What `covers`, `more_general` and `lgg` mean, given a program's hierarchies and clauses."""

from collections.abc import Iterator

from conceptlearn.data.goals import set_members
from conceptlearn.data.schema import MISSING
from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.base import State
from conceptlearn.knowledge.declarations import DECLARATIONS, QUESTION_MARK
from conceptlearn.logic import subsumption
from conceptlearn.logic.control import holds
from conceptlearn.logic.terms import (
    Struct,
    Term,
    Var,
    compare,
    copy,
    is_number,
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
from conceptlearn.spaces.attribute_space import Conjunction
from conceptlearn.spaces.clause_steps import Vocabulary, generalizations, specializations
from conceptlearn.spaces.patterns import read_conjunction
from conceptlearn.spaces.steps import single_steps


class Generality:
    def __init__(self, state: State) -> None:
        self.state = state
        self.bias, self.database = state.declarations.bias, state.declarations.database

    def includes(self, general: Term, specific: Term) -> bool:
        """Whether a set, a node or a value stands for everything that another does."""
        if type(specific) is Var:
            return False
        if is_struct(general, "{}", 1) or is_struct(specific, "{}", 1):
            wide = set_members(general)
            return all(any(self._is_above(w, s) for w in wide) for s in set_members(specific))
        return self._is_above(general, specific)

    def _is_above(self, general: Term, specific: Term) -> bool:
        if is_number(general) and is_number(specific) and general == specific:
            return True
        if type(general) is not Struct and compare(general, specific) == 0:
            return True
        return (
            bool(self.bias.steps)
            and not variables(general, specific)
            and general in self.bias.ancestors([resolve(specific)])
        )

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
            return subsumption.subsumes(copy(hypothesis), instance, self.includes)
        if (bindings := match(head, instance, None, self.includes)) is None:
            return False
        if any(bindings.get(variable) == MISSING for variable in variables(*body)):
            return False
        return not body or holds(
            self.database, substitute(join(",", body), lambda v: bindings.get(v, v))
        )

    def is_consistent(self, hypothesis: Term) -> bool:
        examples = self.state.examples
        positives = examples.table.positives()
        if conjunction := self.conjunction(hypothesis):
            space = self.state.space
            return bool(
                (space.covered(conjunction, space.coordinates(examples.table)) == positives).all()
            )
        return all(
            self.covers(hypothesis, examples.instance(row)) == p for row, p in enumerate(positives)
        )

    def more_general(self, general: Term, specific: Term) -> bool:
        wide, narrow = self.conjunction(general), self.conjunction(specific)
        if wide and narrow:
            return self.state.space.more_general(wide, narrow)
        if "false" in (general, specific):
            return specific == "false"
        return subsumption.subsumes(copy(general), specific, self.includes)

    def least_generalizations(self, left: Term, right: Term) -> list[Term]:
        a, b = self.conjunction(left), self.conjunction(right)
        if a and b:
            space = self.state.space
            hull = tuple(
                order.union(a[order.position], b[order.position]) for order in space.orders
            )
            return [space.term(hypothesis) for hypothesis in space.closures(hull)]
        if "false" in (left, right):
            return [right if left == "false" else left]
        return [
            subsumption.lgg(left, right, subsumption.AntiUnifier(self._common_node), self.includes)
        ]

    def steps(self, hypothesis: Term, upward: bool) -> Iterator[tuple[str, Term]]:
        """Each operator that applies, with the hypothesis that one step of it gives."""
        if conjunction := self.conjunction(hypothesis):
            space = self.state.space
            return ((name, space.term(h)) for name, h in single_steps(space, conjunction, upward))
        return (
            generalizations(resolve(hypothesis), self.bias)
            if upward
            else self._specializations(resolve(hypothesis))
        )

    def _specializations(self, clause: Term) -> Iterator[tuple[str, Term]]:
        return specializations(clause, self.bias, Vocabulary.of(self._known_terms()))

    def _known_terms(self) -> Iterator[Term]:
        """The examples and the facts, whose constants and literals a specialization may use."""
        if self.state.has_schema:
            yield from map(self.state.examples.instance, range(len(self.state.examples)))
        for key, procedure in self.database.procedures.items():
            if procedure.defined and key not in DECLARATIONS and key != ("hypothesis", 2):
                yield from (
                    struct(":-", "fact", c.head) for c in procedure.clauses() if c.body == "true"
                )
        yield from (struct("is_a", *link.args) for link in self.state.declarations.links)

    def _common_node(self, a: Term, b: Term) -> Term | None:
        if not self.bias.steps or variables(a, b):
            return None
        above_b = self.bias.ancestors([b])
        return next((node for node in self.bias.ancestors([a]) if node in above_b), None)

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
