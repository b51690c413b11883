"""Comparing and generalizing hypotheses: one is more general if it covers all that another does.

Over attributes, their domains decide that exactly. Elsewhere `logic/generality.py` decides it by
subsumption.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from conceptlearn.data.schema import Attribute, Schema
from conceptlearn.knowledge.coverage import Covering
from conceptlearn.knowledge.declarations import DECLARATIONS
from conceptlearn.knowledge.hypotheses import CONTROL_CONSTRUCTS
from conceptlearn.logic.control import TRANSPARENT
from conceptlearn.logic.generality import Implication, Incomparable
from conceptlearn.logic.hypotheses import Disjunct
from conceptlearn.logic.lgg import least_generalizations, minimal
from conceptlearn.logic.subsumption import subsumes
from conceptlearn.logic.terms import (
    CONS,
    Term,
    arguments,
    deref,
    indicator,
    is_struct,
    make_clause,
    resolve,
    split,
    split_clause,
    struct,
    subterms,
    variables,
    variant_key,
)
from conceptlearn.model.comparing import counter_example
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.model.rules import Rule
from conceptlearn.model.verdicts import NEGATIVE, POSITIVE, VERDICTS
from conceptlearn.version_spaces.attributes.steps import single_steps
from conceptlearn.version_spaces.clauses.steps import Vocabulary, generalizations, specializations


class Generality(Covering):
    def more_general(self, general: Term, specific: Term) -> bool:
        wide, narrow = (
            self.read.disjuncts(general, specific),
            self.read.disjuncts(specific, general),
        )
        if variant_key(general) == variant_key(specific):
            return True
        if self._is_instance(narrow) and all(map(self._can_be_proved, wide)):
            return self.covers(general, narrow[0].term)
        if (answer := self._within_domains(general, specific)) is not None:
            return answer
        for negation in (h for h in map(deref, (general, specific)) if is_struct(h, "\\+", 1)):
            raise Incomparable(negation)
        wide, narrow = self.read.comparable(wide, narrow)
        return self._implication().more_general(wide, narrow)

    def _implication(self) -> Implication:
        def is_condition(goal: Term) -> bool:
            if (key := indicator(goal)) is None or key in TRANSPARENT:
                return True
            return not self.database.defines(key) and self.database.find(key) is not None

        return Implication(self.taxonomy, is_condition)

    def _is_instance(self, disjuncts: list[Disjunct]) -> bool:
        match disjuncts:
            case [Disjunct(head, [])] if head is not None and not is_struct(head, "\\+", 1):
                return not variables(head) and not self.taxonomy.is_indefinite(head)
        return False

    def _can_be_proved(self, disjunct: Disjunct) -> bool:
        """A predicate that the program lacks can still be compared by its name."""
        pending = list(disjunct.body)
        for goal in pending:
            if (key := indicator(goal)) in CONTROL_CONSTRUCTS:
                pending += arguments(goal)
            elif not (key and (self.database.find(key) or self.taxonomy.is_node(key[0]))):
                return False
        return disjunct.head is not None or len(variables(*disjunct.body)) == 1

    def _within_domains(self, general: Term, specific: Term) -> bool | None:
        """The answer over the attributes' domains, if both hypotheses are tests on them."""
        if self.schema is None:
            return None
        space = self.state.space
        if self.taxonomy.is_computed and any(a.open for a in space.schema.attributes):
            is_node = self.taxonomy.is_node
            # Rules may place more values below a node than those that are listed.
            if any(map(is_node, subterms(specific))) and any(map(_is_list, subterms(general))):
                return None
        wide, narrow = self.read.conjunction(general), self.read.conjunction(specific)
        if wide and narrow:
            return space.more_general(wide, narrow)
        # Bounds need the numbers as they are stored, and nodes need them as the space lists them.
        for schema in self.schema, space.schema:
            ours, theirs = (self._decision_list(h, schema) for h in (general, specific))
            if ours and theirs:
                return counter_example(theirs, ours, VERDICTS[0], missing=False) is None
        return None

    def _decision_list(self, hypothesis: Term, schema: Schema) -> DecisionList | None:
        verdicts = [POSITIVE, NEGATIVE]
        while is_struct(hypothesis := deref(hypothesis), "\\+", 1):
            hypothesis, verdicts = hypothesis.args[0], verdicts[::-1]
        if (ways := self.read.tests(hypothesis, schema)) is None:
            return None
        schema = replace(schema, target=Attribute("verdict", values=VERDICTS))
        rules = [Rule(tuple(tests), verdicts[0]) for tests in ways]
        return DecisionList(schema, [*rules, Rule((), verdicts[1])])

    def least_generalizations(self, left: Term, right: Term) -> list[Term]:
        if (parts := self.read.conjunctions(struct(";", left, right))) is not None:
            space = self.state.space
            return list(map(space.term, space.closures(reduce(space.union, parts, space.bottom))))
        implication = self._implication()
        sides = self.read.comparable(
            self.read.disjuncts(left, right), self.read.disjuncts(right, left)
        )
        if not (disjuncts := implication.simplified([*sides[0], *sides[1]])):
            return ["false"]
        least, *others = ([make_clause(d.clause_head, d.body)] for d in disjuncts)
        for (other,) in others:
            found = [
                g
                for h in least
                for g in least_generalizations(h, other, self.state.declarations.bias)
            ]
            least = minimal(found, lambda a, b: subsumes(a, b, self.taxonomy))
        results = [_like(disjuncts[0], clause) for clause in least]
        for result in results:
            conditions = list(filter(implication.is_condition, result.body))
            if conditions and not implication.more_general([result], disjuncts):
                raise Incomparable(conditions[0])
        return [result.term for result in results]

    def steps(self, hypothesis: Term, upward: bool) -> Iterator[tuple[str, Term]]:
        """Each operator that applies, with the hypothesis that one step of it gives."""
        if conjunction := self.read.conjunction(hypothesis):
            space = self.state.space
            return ((name, space.term(h)) for name, h in single_steps(space, conjunction, upward))
        head, body = split_clause(resolve(hypothesis))
        whole = (
            Disjunct(None, split(",", head)) if is_struct(head, ",", 2) else Disjunct(head, body)
        )
        clause = make_clause(whole.clause_head, whole.body)
        if upward:
            found = generalizations(clause, self.state.declarations.bias)
        else:
            found = specializations(
                clause, self.state.declarations.bias, Vocabulary.of(self._known_terms())
            )
        return ((name, _like(whole, other).term) for name, other in found)

    def _known_terms(self) -> Iterator[Term]:
        """The examples and the facts, whose constants and literals a specialization may use."""
        if self.state.has_schema:
            yield from map(self.state.examples.instance, range(len(self.state.examples)))
        for key in self.database.own_keys():
            if key not in DECLARATIONS and key != ("hypothesis", 2):
                clauses = self.database.procedure(key).clauses()
                yield from (struct(":-", "fact", c.head) for c in clauses if c.body == "true")
        yield from (struct("is_a", *link.args) for link in self.state.declarations.links)


def _like(disjunct: Disjunct, clause: Term) -> Disjunct:
    """A clause that was made from a disjunct, as a bare conjunction again if that was one."""
    head, body = split_clause(clause)
    return Disjunct(None if disjunct.head is None else head, body)


def _is_list(term: Term) -> bool:
    return any(is_struct(term, *key) for key in (("{}", 1), (";", 2), (CONS, 2)))
