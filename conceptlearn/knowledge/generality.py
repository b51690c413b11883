"""The one relation of generality, as a program's user asks for it.

`covers` is its definition: match the head one way, modulo the taxonomy, and prove the body.
`more_general` says that one hypothesis covers all that another does. Over attributes their domains
are known, which decides it exactly. Elsewhere `logic/generality.py` decides it by subsumption.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial, reduce

import numpy as np

from conceptlearn.data.instances import with_missing_unknown
from conceptlearn.data.schema import MISSING, Attribute, Schema
from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.declarations import DECLARATIONS, QUESTION_MARK
from conceptlearn.knowledge.state import State
from conceptlearn.logic.builtins import CORE
from conceptlearn.logic.control import TRANSPARENT, holds
from conceptlearn.logic.generality import Implication, Incomparable
from conceptlearn.logic.hypotheses import Disjunct, alternatives, multiplied_out, with_sets_split
from conceptlearn.logic.lgg import least_generalizations, minimal
from conceptlearn.logic.printing import brief
from conceptlearn.logic.subsumption import subsumes
from conceptlearn.logic.terms import (
    CONS,
    Struct,
    Term,
    Var,
    arguments,
    deref,
    indicator,
    is_struct,
    join,
    make_clause,
    make_list,
    resolve,
    split,
    split_clause,
    struct,
    subterms,
    variables,
    variant_key,
)
from conceptlearn.logic.unification import applied, match
from conceptlearn.model.comparing import counter_example
from conceptlearn.model.conditions import Test
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.model.goals import GoalReader
from conceptlearn.model.rules import Rule
from conceptlearn.model.verdicts import NEGATIVE, POSITIVE, VERDICTS
from conceptlearn.version_spaces.attributes.patterns import conjunction_of, read_tests
from conceptlearn.version_spaces.attributes.space import Conjunction
from conceptlearn.version_spaces.attributes.steps import single_steps
from conceptlearn.version_spaces.clauses.steps import Vocabulary, generalizations, specializations

_CONTROL = {*TRANSPARENT, ("\\+", 1), ("not", 1), ("once", 1)}


class Generality:
    def __init__(self, state: State) -> None:
        self.state = state
        self.bias, self.database = state.declarations.bias, state.declarations.database
        self.taxonomy = self.bias.taxonomy
        self.schema = state.schema if state.has_schema else None

    # Covering

    def covers(self, hypothesis: Term, instance: Term) -> bool:
        if is_struct(hypothesis := deref(hypothesis), "\\+", 1):
            return not self.covers(hypothesis.args[0], instance)
        if is_struct(instance, ":-", 2) or is_struct(instance, ",", 2):
            described = alternatives(with_missing_unknown(instance))
            implication = Implication(self.taxonomy, _is_core_goal, of_instance=True)
            return implication.more_general(self._disjuncts(hypothesis, instance), described)
        return any(self._proves(d, instance) for d in self._disjuncts(hypothesis, instance))

    def _proves(self, disjunct: Disjunct, instance: Term) -> bool:
        head, body = _with_head(self._about_instance(disjunct))
        if self.schema and is_struct(instance, self.schema.name, self.schema.arity):
            instance = self.schema.with_codes_missing(instance)
        # As a whole, the instance keeps its `?`, so that missing/2 can see it.
        subject = instance if type(head) is Var else with_missing_unknown(instance)
        if (bindings := match(head, subject, None, self.taxonomy)) is None:
            return False
        unknown = set(variables(subject)) - set(variables(instance))
        goal = applied(bindings, join(",", [self._with_nodes_tested(goal) for goal in body]))
        return not body or (unknown.isdisjoint(variables(goal)) and holds(self.database, goal))

    def _with_nodes_tested(self, goal: Term) -> Term:
        """`color(X, warm)` becomes `color(X, C), covers(warm, C)`, if facts give the colours."""
        if type(goal) is not Struct:
            return goal
        if indicator(goal) in _CONTROL:
            return struct(goal.name, *map(self._with_nodes_tested, goal.args))
        own = (name for name, arity in self.database.own_keys() if arity == len(goal.args))
        if not (names := [name for name in own if self.taxonomy.is_name_below(name, goal.name)]):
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

    def is_consistent(self, hypothesis: Term) -> bool:
        examples = self.state.examples
        positives = examples.table.positives()
        if (ways := self._tests(hypothesis)) is None:
            signs = enumerate(positives)
            return all(
                self.covers(hypothesis, examples.instance(row)) == sign for row, sign in signs
            )
        columns, covered = self.state.space.coordinates(examples.table), np.zeros_like(positives)
        for tests in ways:
            masks = (test.holds(columns[test.attribute]) for test in tests)
            covered |= reduce(np.logical_and, masks, np.ones_like(positives))
        return bool((covered == positives).all())

    # Comparing

    def more_general(self, general: Term, specific: Term) -> bool:
        wide, narrow = self._disjuncts(general, specific), self._disjuncts(specific, general)
        if variant_key(general) == variant_key(specific):
            return True
        if self._is_instance(narrow) and all(map(self._can_be_proved, wide)):
            return self.covers(general, narrow[0].term)
        if (answer := self._within_domains(general, specific)) is not None:
            return answer
        for negation in (h for h in map(deref, (general, specific)) if is_struct(h, "\\+", 1)):
            raise Incomparable(negation)
        wide, narrow = self._comparable(wide, narrow)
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
            if (key := indicator(goal)) in _CONTROL:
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
        wide, narrow = self.conjunction(general), self.conjunction(specific)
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
        if (ways := self._tests(hypothesis, schema)) is None:
            return None
        schema = replace(schema, target=Attribute("verdict", values=VERDICTS))
        rules = [Rule(tuple(tests), verdicts[0]) for tests in ways]
        return DecisionList(schema, [*rules, Rule((), verdicts[1])])

    # Generalizing and specializing

    def least_generalizations(self, left: Term, right: Term) -> list[Term]:
        if (parts := self._conjunctions(struct(";", left, right))) is not None:
            space = self.state.space
            return list(map(space.term, space.closures(reduce(space.union, parts, space.bottom))))
        implication = self._implication()
        sides = self._comparable(self._disjuncts(left, right), self._disjuncts(right, left))
        if not (disjuncts := implication.simplified([*sides[0], *sides[1]])):
            return ["false"]
        least, *others = ([make_clause(d.clause_head, d.body)] for d in disjuncts)
        for (other,) in others:
            found = [g for h in least for g in least_generalizations(h, other, self.bias)]
            least = minimal(found, lambda a, b: subsumes(a, b, self.taxonomy))
        results = [_like(disjuncts[0], clause) for clause in least]
        for result in results:
            conditions = list(filter(implication.is_condition, result.body))
            if conditions and not implication.more_general([result], disjuncts):
                raise Incomparable(conditions[0])
        return [result.term for result in results]

    def steps(self, hypothesis: Term, upward: bool) -> Iterator[tuple[str, Term]]:
        """Each operator that applies, with the hypothesis that one step of it gives."""
        if conjunction := self.conjunction(hypothesis):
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
            if key not in DECLARATIONS and key != ("hypothesis", 2):
                clauses = self.database.procedure(key).clauses()
                yield from (struct(":-", "fact", c.head) for c in clauses if c.body == "true")
        yield from (struct("is_a", *link.args) for link in self.state.declarations.links)

    # Reading

    def conjunction(self, hypothesis: Term) -> Conjunction | None:
        """The hypothesis as one constraint for each attribute, if it is of that kind."""
        parts = self._conjunctions(hypothesis)
        if parts is None or len(parts) > 1:
            return None
        return parts[0] if parts else self.state.space.bottom

    def _conjunctions(self, hypothesis: Term) -> list[Conjunction] | None:
        if (ways := self._tests(hypothesis)) is None:
            return None
        parts = [conjunction_of(self.state.space.orders, tests) for tests in ways]
        return None if None in parts else [part for part in parts if part]

    def _tests(self, hypothesis: Term, schema: Schema | None = None) -> list[list[Test]] | None:
        """The hypothesis as a disjunction of tests on attributes, if it says no more than that."""
        disjuncts = self._disjuncts(hypothesis)
        if self.schema is None:
            return None
        read = partial(read_tests, schema or self.state.space.schema, self.taxonomy)
        found: list[list[Test] | None] = []
        for way in (way for disjunct in disjuncts for way in multiplied_out(disjunct)):
            way = self._about_instance(way)
            if (tests := read(way)) is not None:
                found.append(tests)
            elif way.head is not None and is_struct(way.head, self.schema.name, self.schema.arity):
                found += map(read, with_sets_split(way))  # A set of numbers is no single test.
            else:
                return None
        return None if None in found else [tests for tests in found if tests is not None]

    def _disjuncts(self, hypothesis: Term, beside: Term = "true") -> list[Disjunct]:
        """A single literal is read as a conjunction if it stands beside one, or is a goal."""
        if MISSING in subterms(split_clause(hypothesis)[0]):
            raise ConceptLearnError(QUESTION_MARK)
        disjuncts = alternatives(hypothesis)
        others = [split_clause(branch)[0] for branch in split(";", beside)]
        is_beside_bare = any(is_struct(other, ",", 2) for other in others)
        is_bare = is_beside_bare or any(d.head is None for d in disjuncts)

        def is_literal(head: Term | None) -> bool:
            if type(head) is not Struct or indicator(head) in _CONTROL:
                return False
            if self.schema and is_struct(head, self.schema.name, self.schema.arity):
                return False
            if self._accessed(head) or (is_bare and variables(head)):
                return True
            key = head.name, len(head.args)
            is_goal = bool(variables(head)) and self.database.defines(key)
            return is_goal and beside != "true" and key not in map(indicator, others)

        return [
            Disjunct(None, [d.term]) if not d.body and is_literal(d.head) else d for d in disjuncts
        ]

    def _accessed(self, goal: Term) -> tuple[int, Term] | None:
        """The attribute that a goal reads from a variable, and what it asks of the value."""
        if self.schema and arguments(goal) and type(subject := deref(arguments(goal)[0])) is Var:
            return GoalReader(self.schema).about(subject).accessed(goal)
        return None

    def _about_instance(self, disjunct: Disjunct) -> Disjunct:
        """A bare conjunction that reads attributes gets their instance as its head."""
        goals = subterms(join(",", disjunct.body)) if disjunct.head is None else ()
        subjects = (deref(arguments(goal)[0]) for goal in goals if self._accessed(goal))
        return disjunct._replace(head=next(subjects, disjunct.head))

    def _comparable(self, *sides: list[Disjunct]) -> list[list[Disjunct]]:
        """Each side with its attributes read into its head. All have heads, or none does."""
        read = [
            [self._about_instance(way) for d in side for way in multiplied_out(d)] for side in sides
        ]
        if any(d.head is not None for side in read for d in side):
            read = [[Disjunct(*_with_head(d)) for d in side] for side in read]
        return [list(map(self._with_attributes_in_head, side)) for side in read]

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


def _with_head(disjunct: Disjunct) -> tuple[Term, list[Term]]:
    """The one variable of a bare conjunction stands for the instance."""
    if disjunct.head is not None:
        return disjunct.head, disjunct.body
    if len(found := variables(*disjunct.body)) != 1:
        raise ConceptLearnError(
            f"say which variable of {brief(disjunct.term)} is the instance, as in (X :- red(X))."
        )
    return found[0], disjunct.body


def _like(disjunct: Disjunct, clause: Term) -> Disjunct:
    """A clause that was made from a disjunct, as a bare conjunction again if that was one."""
    head, body = split_clause(clause)
    return Disjunct(None if disjunct.head is None else head, body)


def _is_core_goal(goal: Term) -> bool:
    return indicator(goal) in CORE or indicator(goal) in TRANSPARENT


def _is_list(term: Term) -> bool:
    return any(is_struct(term, *key) for key in (("{}", 1), (";", 2), (CONS, 2)))
