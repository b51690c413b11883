"""Comparing and generalizing hypotheses: one is more general if it covers all that another does.

Over attributes, their domains decide that exactly. Elsewhere `logic/generality.py` decides it by
subsumption.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import product

from conceptlearn.data.schema import Attribute, Kind, Schema
from conceptlearn.knowledge.coverage import Covering
from conceptlearn.knowledge.declarations import DECLARATIONS, PRIOR
from conceptlearn.knowledge.hypotheses import CONTROL_CONSTRUCTS
from conceptlearn.logic.control import TRANSPARENT
from conceptlearn.logic.generality import Implication, Incomparable
from conceptlearn.logic.hypotheses import Disjunct, with_sets_split
from conceptlearn.logic.lgg import least_generalizations, minimal
from conceptlearn.logic.subsumption import subsumes
from conceptlearn.logic.terms import (
    CONS,
    Term,
    Var,
    arguments,
    copy,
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
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.model.rules import Rule
from conceptlearn.model.verdicts import NEGATIVE, POSITIVE, VERDICTS
from conceptlearn.version_spaces.attributes.steps import single_steps
from conceptlearn.version_spaces.clauses.steps import Vocabulary, generalizations, specializations

# Up to this many instances, two hypotheses that call the program are compared on each in turn.
MAX_INSTANCES_TRIED = 5_000


class Generality(Covering):
    def more_general(self, general: Term, specific: Term) -> bool:
        wide = self.read.disjuncts(general, specific)
        narrow = self.read.disjuncts(specific, general)
        if type(deref(general)) is Var or variant_key(general) == variant_key(specific):
            return True
        can_ask = all(map(self._can_be_proved, wide))
        if can_ask and (instances := self._written_instances(narrow)):
            return all(self.covers(general, instance) for instance in instances)
        if (answer := self._within_domains(general, specific)) is not None:
            return answer
        if can_ask and all(map(self._can_be_proved, narrow)) and (every := self._all_instances()):
            subjects = (d.head for d in map(self.read.about_instance, [*wide, *narrow]))
            if all(type(h) is Var or (h and indicator(h) == indicator(every[0])) for h in subjects):
                return all(self.covers(general, i) for i in every if self.covers(specific, i))
        for negation in (h for h in map(deref, (general, specific)) if is_struct(h, "\\+", 1)):
            raise Incomparable(negation)
        wide, narrow = self.read.comparable(wide, narrow)
        return self._implication().more_general(wide, narrow)

    @property
    def _has_attributes(self) -> bool:
        """Nested examples have a schema too, but their parts are not a domain's values."""
        return self.schema is not None and not self.state.problem.is_structured

    def _all_instances(self) -> list[Term]:
        """Every instance, if the domains are closed and small."""
        if not (self.schema and self._has_attributes):
            return []
        domains: list[Sequence[Term]] = []
        for a in self.schema.attributes[: self.schema.arity]:
            is_whole = a.kind is Kind.INTEGER
            domains.append(
                range(int(a.low), int(a.high) + 1) if is_whole else () if a.open else a.values
            )
        if math.prod(map(len, domains)) > MAX_INSTANCES_TRIED:
            return []
        return [struct(self.schema.name, *values) for values in product(*domains)]

    def _implication(self) -> Implication:
        def is_condition(goal: Term) -> bool:
            if (key := indicator(goal)) is None or key in TRANSPARENT:
                return True
            return not self.database.defines(key) and self.database.find(key) is not None

        return Implication(self.taxonomy, is_condition)

    def _written_instances(self, disjuncts: list[Disjunct]) -> list[Term]:
        """The instances of a hypothesis that only names some. Any other gives none."""
        if any(d.head is None or d.body or variables(d.head) for d in disjuncts):
            return []
        terms = [case.term for disjunct in disjuncts for case in with_sets_split(disjunct)]
        are_instances = not any(is_struct(t, "\\+", 1) or self.taxonomy.has_node(t) for t in terms)
        return terms if are_instances else []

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
        if self.schema is None or not self._has_attributes:
            return None
        space = self.state.space
        if self.taxonomy.is_computed and any(a.open for a in space.schema.attributes):
            is_node = self.taxonomy.is_node
            # Rules may place more values below a node than those that are listed.
            if any(map(is_node, subterms(specific))) and any(
                map(_enumerates_values, subterms(general))
            ):
                return None
        wide, narrow = self.read.conjunction(general), self.read.conjunction(specific)
        if wide and narrow:
            return space.more_general(wide, narrow)
        from conceptlearn.model.comparing import counter_example

        # Bounds are read against stored numbers, and nodes against the space's list of them.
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
        parts = self.read.conjunctions(struct(";", left, right)) if self._has_attributes else None
        if parts is not None:
            space = self.state.space
            return list(map(space.term, space.closures(reduce(space.union, parts, space.bottom))))
        implication = self._implication()
        sides = self.read.comparable(
            self.read.disjuncts(left, right), self.read.disjuncts(right, left)
        )
        if not (disjuncts := implication.simplified([*sides[0], *sides[1]])):
            return ["false"]
        literals = ([g for g in d.body if not implication.is_condition(g)] for d in disjuncts)
        first, *others = map(
            make_clause, (d.clause_head for d in disjuncts), literals, strict=False
        )
        least = [copy(first)]
        for other in others:
            found = [g for h in least for g in least_generalizations(h, other, self.bias)]
            least = minimal(found, lambda a, b: subsumes(a, b, self.taxonomy))
        results = (_like(disjuncts[0], clause) for clause in least)
        return [implication.with_common_conditions(h, disjuncts).term for h in results]

    def steps(self, hypothesis: Term, upward: bool) -> Iterator[tuple[str, Term]]:
        """Each operator that applies, with the hypothesis that one step of it gives."""
        if self._has_attributes and (conjunction := self.read.conjunction(hypothesis)):
            space = self.state.space
            return ((name, space.term(h)) for name, h in single_steps(space, conjunction, upward))
        head, body = split_clause(resolve(hypothesis))
        whole = (
            Disjunct(None, split(",", head)) if is_struct(head, ",", 2) else Disjunct(head, body)
        )
        clause = make_clause(whole.clause_head, whole.body)
        if upward:
            found = generalizations(clause, self.bias)
        else:
            found = specializations(clause, self.bias, Vocabulary.of(self._known_terms()))
        return ((name, _like(whole, other).term) for name, other in found)

    def _known_terms(self) -> Iterator[Term]:
        """The examples and the facts, whose constants and literals a specialization may use."""
        if self.state.has_schema:
            yield from map(self.state.examples.instance, range(len(self.state.examples)))
        for key in self.database.own_keys():
            if key == PRIOR or key not in (*DECLARATIONS, ("hypothesis", 2)):
                clauses = self.database.procedure(key).clauses()
                yield from (struct(":-", "fact", c.head) for c in clauses if c.body == "true")
        yield from (struct("is_a", *link.args) for link in self.state.declarations.links)


def _like(disjunct: Disjunct, clause: Term) -> Disjunct:
    """A clause that was made from a disjunct, as a bare conjunction again if that was one."""
    head, body = split_clause(clause)
    return Disjunct(None if disjunct.head is None else head, body)


def _enumerates_values(term: Term) -> bool:
    return any(is_struct(term, *key) for key in (("{}", 1), (";", 2), (CONS, 2)))
