"""A program's background knowledge, as the ground facts that it proves."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product

from conceptlearn.errors import ConceptLearnError, ResourceError, listing, notify
from conceptlearn.logic.control import call, holds
from conceptlearn.logic.database import Database, Layer, describe
from conceptlearn.logic.exceptions import need_callable
from conceptlearn.logic.machine import FAIL, Frame, Limits, Machine
from conceptlearn.logic.terms import (
    Indicator,
    Struct,
    Term,
    Var,
    arguments,
    copy,
    indicator,
    is_number,
    is_struct,
    make_clause,
    split_clause,
    struct,
    subterms,
    variables,
)
from conceptlearn.model.program import Program

# A rule is listed as facts only within this many steps, and more for each clause of the program.
MIN_STEPS_TO_LIST = 200_000
STEPS_FOR_A_CLAUSE = 50
MAX_INPUTS_TRIED = 50_000
MAX_DESCRIPTION_LITERALS = 100
# A description has the facts about an example, about what those name, and so on, to this depth.
DESCRIPTION_DEPTH = 3
# These describe the problem, and not the world that the examples are in.
_ABOUT_THE_PROBLEM = {
    *(
        (name, 1)
        for name in (
            "abducible",
            "argument_types",
            "concept",
            "mode",
            "operational",
            "operators",
            "target",
        )
    ),
    *((name, 2) for name in ("attribute", "hypothesis", "is_a", "operators")),
    ("operator", 3),
}
# What these do depends on whether their variables are bound yet.
_TESTS = {"\\+", "not", "\\=", "==", "\\==", "var", "nonvar", "forall"}


def _needs_inputs(database: Database, key: Indicator) -> bool:
    """With a cut, or a test of an unbound argument, open and ground goals can disagree."""
    reached = [key]
    for clause in (clause for own in reached for clause in database.procedure(own).clauses()):
        unbound = set(variables(clause.head))
        for goal in split_clause(clause.term)[1]:
            compounds = (part for part in subterms(goal) if type(part) is Struct)
            parts = [part for part in compounds if unbound.intersection(variables(part))]
            if goal == "!" or any(part.name in _TESTS for part in parts):
                return True
            called = dict.fromkeys((part.name, len(part.args)) for part in parts)
            reached += [key for key in called if database.defines(key) and key not in reached]
            unbound.difference_update(variables(goal))
    return False


@dataclass(eq=False)
class Background:
    database: Database
    _facts: dict[Term, list[Struct]] = field(default_factory=dict)
    _changes: int = -1

    def predicates(self) -> list[Indicator]:
        """The user's own, without those that were learned or invented."""
        keys = (key for key in self.database.own_keys() if key[1] and key not in _ABOUT_THE_PROBLEM)
        return [key for key in keys if not self._is_learned(key)]

    def _is_learned(self, key: Indicator) -> bool:
        first = next(self.database.procedure(key).clauses(), None)
        return first is not None and first.origin is Program

    def argument_types(self) -> dict[Indicator, tuple[Term, ...]]:
        declared = self.database.procedure(("argument_types", 1)).clauses()
        return {need_callable(own): arguments(own) for c in declared for own in arguments(c.head)}

    def modes(self) -> list[Term]:
        return [arguments(c.head)[0] for c in self.database.procedure(("mode", 1)).clauses()]

    def relations(self, keys: Iterable[Indicator]) -> dict[Indicator, list[tuple[Term, ...]]]:
        """A predicate that cannot list its answers is tried on the constants of the others."""
        listed = {key: self.listed(key) for key in keys}
        relations = {key: rows for key, rows in listed.items() if rows is not None}
        if not (tests := [key for key in listed if key not in relations]):
            return relations
        constants = dict.fromkeys(v for rows in relations.values() for row in rows for v in row)
        numbers = list(filter(is_number, constants))
        for name, arity in tests:
            values = list(constants if len(constants) ** arity <= MAX_INPUTS_TRIED else numbers)
            if values and len(values) ** arity <= MAX_INPUTS_TRIED:
                rows = product(values, repeat=arity)
                relations[name, arity] = [row for row in rows if self._holds(struct(name, *row))]
        if left_out := [describe(key) for key in tests if key not in relations]:
            notify(f"left out what cannot list its answers as ground facts: {listing(left_out)}.")
        return relations

    def listed(self, key: Indicator) -> list[tuple[Term, ...]] | None:
        """All the predicate's answers, or None if they are not ground facts that it can list."""
        if not self.database.defines(key):
            return None
        procedure = self.database.procedure(key)
        heads = [clause.head for clause in procedure.clauses()]
        if not procedure.has_only_data and any(c.body != "true" for c in procedure.clauses()):
            heads = [] if _needs_inputs(self.database, key) else self._derived(key)
            if not heads:
                return None
        is_ground = procedure.has_only_data or not variables(*heads)
        return list(dict.fromkeys(map(arguments, heads))) if is_ground else None

    def _derived(self, key: Indicator) -> list[Term]:
        """A rule's answers, or none if they are not ground, or too many, or too slow to come."""
        world, goal = Layer(self.database), struct(key[0], *(Var() for _ in range(key[1])))
        limit = MIN_STEPS_TO_LIST + STEPS_FOR_A_CLAUSE * self.database.changes()
        world.limits, world.write = Limits(limit), len
        heads, symbols = list[Term](), 0

        def collect(_: Frame, machine: Machine) -> Frame:
            nonlocal symbols
            heads.append(head := copy(goal))
            symbols += sum(1 for _ in subterms(head))
            if variables(head) or symbols > limit:
                raise ResourceError("the answers cannot be listed.")
            return FAIL

        try:
            # As one query, so that the limit is on all the answers together.
            next(Machine(world).run((call, goal, (collect,))), None)
        except ConceptLearnError:
            return []
        return heads

    def _holds(self, goal: Term) -> bool:
        try:
            return holds(self.database, goal)
        except ResourceError:
            raise
        except ConceptLearnError:
            return False

    def _mentions(self) -> dict[Term, list[Struct]]:
        """The facts that have each term as an argument. They are gathered again after a change."""
        if self._changes != self.database.changes():
            mentions: dict[Term, list[Struct]] = defaultdict(list)
            for (name, _), rows in self.relations(self.predicates()).items():
                for row in rows:
                    for term in dict.fromkeys(row):
                        mentions[term].append(struct(name, *row))
            self._facts, self._changes = mentions, self.database.changes()
        return self._facts

    def bears_on(self, instances: Sequence[Term]) -> bool:
        """Whether it has modes, facts about most instances, or a rule that could take them."""
        clauses = [c for key in self.predicates() for c in self.database.procedure(key).clauses()]
        rows = [arguments(clause.head) for clause in clauses if clause.body == "true"]
        # Further on in a fact, a number is a measurement and not an object.
        named = {t for row in rows for t in row[1:] if not is_number(t)} | {row[0] for row in rows}
        described = sum(not named.isdisjoint(arguments(own)) for own in instances)
        if 2 * described > len(instances) or self.modes():
            return True
        # Names alone are values of attributes, which a rule with no facts can say nothing about.
        has_more = any(type(part) is not str for own in instances for part in arguments(own))
        return has_more and any(variables(clause.head) for clause in clauses)

    def describer(self, examples: Sequence[Term]) -> Callable[[Term], Term]:
        """Gives an atom as a clause, whose body has the facts about it, in any argument.

        A term such as `red` is a value if no fact has it first, or if several examples lead to it.
        A value is not followed back, or each red thing would describe all the others.
        """
        reached = Counter(
            term for example in set(examples) for term in self._reach(example, None)[0]
        )
        values = {term for term, count in reached.items() if count > 1}

        def described(instance: Term) -> Term:
            if is_struct(instance, ":-", 2):
                return instance
            return make_clause(instance, self._reach(instance, values)[1])

        return described

    def _reach(self, instance: Term, values: set[Term] | None) -> tuple[list[Term], list[Term]]:
        """The terms and the facts near an instance. Without `values`, any term may be one."""
        own, mentions = arguments(instance), self._mentions()
        reached, facts = dict.fromkeys(own), dict[Term, None]()
        fresh = list(reached)
        for _ in range(DESCRIPTION_DEPTH):
            found = []
            for term in fresh:
                about = mentions.get(term, ())
                is_subject = not is_number(term) and any(fact.args[0] == term for fact in about)
                is_object = is_subject and values is not None and term not in values
                for fact in about:
                    is_about = term in own or is_object or fact.args[0] == term
                    if is_about and indicator(fact) != indicator(instance):
                        found.append(fact)
            facts |= dict.fromkeys(found)
            fresh = list(dict.fromkeys(t for fact in found for t in fact.args if t not in reached))
            reached |= dict.fromkeys(fresh)
            if len(facts) > MAX_DESCRIPTION_LITERALS:
                raise ResourceError(
                    f"an example has over {MAX_DESCRIPTION_LITERALS} facts about it."
                    " Learn relational."
                )
        return list(reached), list(facts)
