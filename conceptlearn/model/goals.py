"""Tests on attributes as the goals of a clause, and back."""

from collections.abc import Iterable
from functools import cache
from typing import Self, assert_never

from conceptlearn.data.instances import BadInstance, foreign_value
from conceptlearn.data.schema import MISSING, Attribute, Kind, Schema
from conceptlearn.logic.arithmetic import COMPARISONS
from conceptlearn.logic.taxonomy import Taxonomy
from conceptlearn.logic.terms import (
    Struct,
    Term,
    Var,
    deref,
    is_number,
    is_struct,
    join,
    make_list,
    set_members,
    set_term,
    split,
    split_list,
    struct,
    variables,
)
from conceptlearn.model.conditions import Compare, Missing, NoneOf, Not, OneOf, Test, negated

_DATE_RELATIONS = {"<": "@<", ">": "@>", "=<": "@=<", ">=": "@>=", "=:=": "==", "=\\=": "\\=="}
_RELATION_OF = {written: relation for relation, written in _DATE_RELATIONS.items()}
_RELATION_OF |= {"=": "=:=", "\\=": "=\\="} | {relation: relation for relation in _DATE_RELATIONS}
_MIRRORED = {"<": ">", ">": "<", "=<": ">=", ">=": "=<"}


def comparisons(attribute: Attribute, test: OneOf | NoneOf | Compare, value: Term) -> list[Term]:
    """The goals that make a test on a value which is already at hand. No node counts in them."""
    match test:
        case OneOf(_, (code,)):
            return [struct("==", value, attribute.term_of(code))]
        case OneOf(_, codes):
            return [struct("memberchk", value, make_list(map(attribute.term_of, codes)))]
        case NoneOf(_, codes):
            return [struct("\\==", value, attribute.term_of(code)) for code in codes]
        case Compare(_, relation, bound):
            written = _DATE_RELATIONS[relation] if attribute.kind is Kind.DATE else relation
            return [struct(written, value, attribute.term_of(bound))]
        case _:
            assert_never(test)


def _can_be_matched(attribute: Attribute, test: Compare) -> bool:
    """Only a fraction can be tested by unification, since 2 and 2.0 do not unify."""
    return test.relation == "=:=" and attribute.kind is Kind.NUMERIC and test.bound % 1 > 0


class GoalWriter:
    """Writes goals about the instance `X`. Each attribute's value has one named variable."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.instance = Var()
        self.names = {self.instance: "X"}
        self._variables: dict[int, Var] = {}

    def variable(self, position: int) -> Var:
        if position not in self._variables:
            variable = self._variables[position] = Var()
            self.names[variable] = self.schema.variable_names[position]
        return self._variables[position]

    def goals(self, tests: Iterable[Test]) -> list[Term]:
        goals: list[Term] = []
        read = set()
        for test in tests:
            attribute = self.schema.attributes[test.attribute]
            if isinstance(test, Not):
                goals.append(struct("\\+", join(",", self.goals([test.test]))))
            elif isinstance(test, Missing):
                goals.append(struct("missing", self.instance, attribute.name))
            elif isinstance(test, OneOf) and not self._has_node(attribute, test):
                values = [attribute.term_of(code) for code in test.codes]
                goals.append(self._access(attribute, set_term(values)) if values else "fail")
            elif isinstance(test, Compare) and _can_be_matched(attribute, test):
                goals.append(self._access(attribute, attribute.term_of(test.bound)))
            else:
                value = self.variable(test.attribute)
                if test.attribute not in read:
                    read.add(test.attribute)
                    goals.append(self._access(attribute, value))
                goals += comparisons(attribute, test, value)
        return goals

    def _has_node(self, attribute: Attribute, test: OneOf) -> bool:
        """As a pattern, a value that is a node would take in those below it."""
        nodes = self.schema.nodes
        return bool(nodes) and not nodes.isdisjoint(map(attribute.term_of, test.codes))

    def _access(self, attribute: Attribute, value: Term) -> Term:
        if attribute.derived or attribute.name in self.schema.taken:
            return struct("value", self.instance, attribute.name, value)
        return struct(attribute.name, self.instance, value)


class GoalReader:
    """Reads the goals of clauses as tests. A value that cannot occur raises BadInstance.

    A node is read as the listed values below it. With `respells`, `red` finds a listed `'Red'`.
    """

    def __init__(
        self, schema: Schema, taxonomy: Taxonomy | None = None, respells: bool = False
    ) -> None:
        self.schema, self.taxonomy, self.respells = schema, taxonomy or Taxonomy(), respells
        self.has_read_a_node = False
        self.instance: Term = Var()
        self.holders: dict[Var, int] = {}
        self._one_of = cache(self._read_values)

    def about(self, instance: Term) -> Self:
        """Begin the next clause."""
        self.instance, self.holders, self.has_read_a_node = instance, {}, False
        return self

    def read(self, goals: Iterable[Term]) -> list[Test] | None:
        """The tests that mean the same as the goals, or None if there are none."""
        outer = dict(self.holders)
        tests: list[Test] = []
        for goal in goals:
            if (found := self._tests(deref(goal))) is None:
                return None
            tests += found
        # Reading a value fails when it is missing, even if nothing then tests it.
        tested = {test.attribute for test in tests if not isinstance(test, Not)}
        untested = (a for v, a in self.holders.items() if v not in outer and a not in tested)
        return [*tests, *(Not(Missing(attribute)) for attribute in untested)]

    def accessed(self, goal: Term) -> tuple[int, Term] | None:
        """The attribute that a goal reads from the instance, and what it is matched with."""
        if type(goal) is not Struct or deref(goal.args[0]) is not self.instance:
            return None
        schema, name = self.schema, goal.name
        if len(goal.args) == 2 and name in schema.positions and name not in schema.taken:
            return schema.positions[name], deref(goal.args[1])
        if is_struct(goal, "value", 3) and type(deref(goal.args[1])) is not Var:
            return schema.position(deref(goal.args[1])), deref(goal.args[2])
        return None

    def _tests(self, goal: Term) -> list[Test] | None:
        if access := self.accessed(goal):
            return self.match(*access)
        match goal:
            case Struct("missing", (self.instance, str(name))):
                return [Missing(self.schema.position(name))]
            case Struct("\\+" | "not", (inner,)):
                outer = dict(self.holders)
                tests, self.holders = self.read(split(",", inner)), outer
                return [negated(tests[0])] if tests and len(tests) == 1 else None
            case Struct("member" | "memberchk", (Var() as held, items)) if held in self.holders:
                values = split_list(items)[0]
                return None if variables(items) else self._one_of(self.holders[held], *values)
            case Struct(written, (left, right)) if written in _RELATION_OF:
                return self._comparison(written, deref(left), deref(right))
        return None

    def match(self, position: int, pattern: Term) -> list[Test] | None:
        if type(pattern) is Struct and variables(pattern):
            return None
        if type(pattern) is not Var:
            members = set_members(pattern)
            if self.taxonomy and any(self._is_node(position, member) for member in members):
                self.has_read_a_node = True
                return self._values_below(position, pattern)
            return self._one_of(position, *members)
        is_its_own = pattern is not self.instance
        return [] if is_its_own and self.holders.setdefault(pattern, position) == position else None

    def _is_node(self, position: int, term: Term) -> bool:
        if self.taxonomy.has_node(term):
            return True
        if not self.taxonomy.may_be_node(term):
            return False
        attribute = self.schema.attributes[position]
        if not attribute.is_coded:
            return attribute.number_of(term) is None
        below = (value for value in attribute.values if self.taxonomy.is_below(value, term))
        return list(below) != [term]

    def _values_below(self, position: int, pattern: Term) -> list[Test] | None:
        attribute, covers = self.schema.attributes[position], self.taxonomy.covers
        codes = tuple(code for code in attribute.codes if covers(pattern, attribute.term_of(code)))
        members = set_members(pattern)
        are_listed = all(any(covers(m, attribute.term_of(code)) for code in codes) for m in members)
        return [OneOf(position, codes)] if are_listed else None

    def _read_values(self, position: int, *values: Term) -> list[Test] | None:
        cells = [self.cell(position, value) for value in values]
        if self.schema.attributes[position].is_coded:
            return [OneOf(position, tuple(sorted(set(map(int, cells)))))]
        return [Compare(position, "=:=", cells[0])] if len(cells) == 1 else None

    def _comparison(self, written: str, left: Term, right: Term) -> list[Test] | None:
        relation = _RELATION_OF[written]
        if type(right) is Var:
            left, right, relation = right, left, _MIRRORED.get(relation, relation)
        if type(left) is not Var or left not in self.holders or type(right) in (Var, Struct):
            return None
        position = self.holders[left]
        if not self.schema.attributes[position].is_coded:
            return [Compare(position, relation, self.cell(position, right))]
        if relation in _MIRRORED:
            attribute = self.schema.attributes[position]
            if attribute.open or not (attribute.holds_numbers and is_number(right)):
                return None
            passes = COMPARISONS[relation]
            codes = (code for code in attribute.codes if passes(attribute.term_of(code), right))
            return [OneOf(position, tuple(codes))]
        kind = OneOf if relation == "=:=" else NoneOf
        return [kind(position, (int(self.cell(position, right)),))]

    def cell(self, position: int, value: Term) -> float:
        attribute = self.schema.attributes[position]
        if value == MISSING:
            raise BadInstance("write missing(X, Attribute) to test for a missing value.", 0, value)
        # A clause that names `NA` beside numbers shows that it is a value here.
        find = attribute.code_of_cell if self.respells else attribute.code_of
        code = find(value) or attribute.other_code
        cell = code if attribute.is_coded else attribute.number_of(value)
        if cell is None or (attribute.is_coded and cell == attribute.other_code):
            raise UnlistedValue(position, attribute, value)
        return cell


class UnlistedValue(BadInstance):
    """A goal names a value that its attribute does not list."""

    def __init__(self, position: int, attribute: Attribute, value: Term) -> None:
        super().__init__(foreign_value(attribute, value), 0, value)
        self.position, self.value = position, value


def respelt(schema: Schema, goal: Term) -> Term:
    """A goal in which each value that is asked of an attribute has the attribute's spelling."""
    match goal:
        case Struct("," | ";" | "->" | "\\+" | "not" as name, parts):
            return struct(name, *(respelt(schema, part) for part in parts))
        case Struct("value", (_, str(name), wanted)) | Struct(name, (_, wanted)):
            if name in schema.positions and not variables(wanted):
                attribute = schema.attributes[schema.positions[name]]
                values = [attribute.own_spelling(member) for member in set_members(wanted)]
                return struct(goal.name, *goal.args[:-1], set_term(values))
    return goal
