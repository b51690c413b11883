"""Conjunctions as the terms that users read and write, and back."""

from collections.abc import Sequence

from conceptlearn.data.instances import BadInstance
from conceptlearn.data.schema import Schema
from conceptlearn.logic.hypotheses import Disjunct
from conceptlearn.logic.taxonomy import Taxonomy
from conceptlearn.logic.terms import (
    Term,
    Var,
    arguments,
    deref,
    is_struct,
    make_clause,
    set_term,
    struct,
    variables,
)
from conceptlearn.model.conditions import Compare, Missing, NoneOf, Not, OneOf, Test
from conceptlearn.model.goals import GoalReader, GoalWriter, comparisons
from conceptlearn.version_spaces.attributes.order import ANY, EMPTY, Element, Order


def conjunction_tests(orders: Sequence[Order], elements: Sequence[Element]) -> list[Test]:
    pairs = zip(orders, elements, strict=True)
    return [test for order, element in pairs if element is not ANY for test in order.tests(element)]


def conjunction_term(schema: Schema, orders: Sequence[Order], elements: Sequence[Element]) -> Term:
    if elements[0] == EMPTY:
        return "false"
    if any(element is not ANY for element in elements[schema.arity :]):
        # A derived attribute needs the whole instance, so the head is a variable.
        writer = GoalWriter(schema)
        return make_clause(writer.instance, writer.goals(conjunction_tests(orders, elements)))
    body: list[Term] = []
    slots = [_slot(order, elements[order.position], body) for order in orders[: schema.arity]]
    return make_clause(struct(schema.name, *slots), body)


def _slot(order: Order, element: Element, body: list[Term]) -> Term:
    if element is ANY:
        return Var()
    if order.is_closed(element) and (name := order.name(element)) is not None:
        return name
    tests = order.tests(element)
    if order.is_closed(element) and isinstance(tests[0], OneOf):
        return set_term([order.attribute.term_of(code) for code in tests[0].codes])
    value = Var()
    for test in tests:
        assert isinstance(test, OneOf | NoneOf | Compare)
        body += comparisons(order.attribute, test, value)
    return value


def read_tests(schema: Schema, taxonomy: Taxonomy, disjunct: Disjunct) -> list[Test] | None:
    """The tests on attributes that mean the same as a clause, or None if it says more."""
    head, body = disjunct
    if head is None or (type(head) is not Var and not is_struct(head, schema.name, schema.arity)):
        return None
    reader = GoalReader(schema, taxonomy).about(head)
    try:
        parts = [reader.match(n, deref(slot)) for n, slot in enumerate(arguments(head))]
        held = dict(reader.holders)
        parts.append(None if None in parts else reader.read(body))
    except BadInstance:
        return None
    if None in parts:
        return None
    tests = [test for part in parts for test in part or ()]
    # A goal fails on a missing value, even where it is negated.
    used = (position for variable, position in held.items() if variable in variables(*body))
    is_known = {test.attribute for test in tests if not isinstance(test, Not)}
    return [*tests, *(Not(Missing(position)) for position in used if position not in is_known)]


def conjunction_of(orders: Sequence[Order], tests: Sequence[Test]) -> tuple[Element, ...] | None:
    """The values that the tests allow for each attribute, if they are a set or an interval."""
    elements = [ANY] * len(orders)
    try:
        for test in tests:
            order = orders[test.attribute]
            elements[order.position] = order.meet(elements[order.position], order.passing(test))
    except ValueError:
        return None
    return (EMPTY,) * len(orders) if EMPTY in elements else tuple(elements)
