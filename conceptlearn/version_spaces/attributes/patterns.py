"""Conjunctions as the terms that users read and write, and back."""

from collections.abc import Sequence

from conceptlearn.data.instances import BadInstance
from conceptlearn.data.schema import Schema
from conceptlearn.logic.terms import (
    Term,
    Var,
    arguments,
    deref,
    is_struct,
    make_clause,
    split_clause,
    struct,
    variables,
)
from conceptlearn.model.conditions import Compare, NoneOf, OneOf, Test
from conceptlearn.model.goals import GoalReader, GoalWriter, comparisons, set_members, set_term
from conceptlearn.version_spaces.attributes.order import ANY, EMPTY, Element, Order
from conceptlearn.version_spaces.attributes.value_sets import ValueSets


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
    if (name := order.name(element)) is not None:
        return name
    tests = order.tests(element)
    if isinstance(tests[0], OneOf):
        return set_term([order.attribute.term_of(code) for code in tests[0].codes])
    value = Var()
    for test in tests:
        assert isinstance(test, NoneOf | Compare)
        body += comparisons(order.attribute, test, value)
    return value


def read_conjunction(
    schema: Schema, orders: Sequence[Order], term: Term
) -> tuple[Element, ...] | None:
    """The values that a term allows for each attribute, or None if it says more than that."""
    head, body = split_clause(term)
    if head == "false" and not body:
        return (EMPTY,) * len(orders)
    if type(head) is not Var and not is_struct(head, schema.name, schema.arity):
        return None
    reader = GoalReader(schema).about(head)
    elements = [ANY] * len(orders)
    try:
        for order, slot in zip(orders, map(deref, arguments(head)), strict=False):
            if type(slot) is not Var:
                elements[order.position] = _slot_element(order, slot, reader)
            elif reader.match(order.position, slot) is None:
                return None
        if (tests := reader.read(body)) is None:
            return None
        for test in tests:
            order = orders[test.attribute]
            elements[order.position] = order.meet(elements[order.position], order.passing(test))
    except (ValueError, BadInstance):
        return None
    return (EMPTY,) * len(orders) if EMPTY in elements else tuple(elements)


def _slot_element(order: Order, slot: Term, reader: GoalReader) -> Element:
    if variables(slot):
        raise ValueError(slot)
    if isinstance(order, ValueSets):
        codes: set[int] = set()
        for value in set_members(slot):
            codes |= order.named.get(value) or {int(reader.cell(order.position, value))}
        return order.normal(codes)
    (test,) = reader.match(order.position, slot) or list[Test]()
    return order.passing(test)
