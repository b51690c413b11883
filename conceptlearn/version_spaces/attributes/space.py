"""Conjunctions with one constraint for each attribute: a product of orders."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import TypeAlias

import numpy as np

from conceptlearn.data.table import Array, Mask, Table
from conceptlearn.errors import ResourceError
from conceptlearn.logic.terms import Term
from conceptlearn.model.bias import Bias
from conceptlearn.parallel import in_parallel
from conceptlearn.version_spaces.attributes.compiling import order_for
from conceptlearn.version_spaces.attributes.order import ANY, EMPTY, Element, Order
from conceptlearn.version_spaces.attributes.patterns import conjunction_term

Conjunction: TypeAlias = tuple[Element, ...]
Point: TypeAlias = Sequence[float]
Columns: TypeAlias = Sequence[Array]

MAX_GENERALIZATIONS = 10_000


class AttributeSpace:
    def __init__(self, observed: Table, bias: Bias) -> None:
        """The table gives the schema, and the numbers at which bounds can lie."""
        self.bias = bias
        pairs = enumerate(zip(observed.schema.attributes, observed.columns, strict=True))
        self.orders = [order_for(n, attribute, bias, column) for n, (attribute, column) in pairs]
        self.schema = replace(observed.schema, attributes=tuple(o.attribute for o in self.orders))
        self.top: Conjunction = (ANY,) * len(self.orders)
        self.bottom: Conjunction = (EMPTY,) * len(self.orders)

    def coordinates(self, table: Table) -> list[Array]:
        return [order.coordinates(table.columns[order.position]) for order in self.orders]

    def points(self, table: Table) -> Iterator[Point]:
        columns = self.coordinates(table)
        return (point_at(columns, row) for row in range(len(table)))

    def covers(self, hypothesis: Conjunction, instance: Point) -> bool:
        return all(o.allows(hypothesis[o.position], instance[o.position]) for o in self.orders)

    def covered(self, hypothesis: Conjunction, columns: Columns) -> Mask:
        """`covers` for whole columns."""
        covered = np.ones(len(columns[0]), bool)
        for order, element, column in zip(self.orders, hypothesis, columns, strict=True):
            if element is not ANY:
                covered &= order.covers(element, column)
                if not covered.any():
                    break
        return covered

    def more_general(self, general: Conjunction, specific: Conjunction) -> bool:
        return all(o.includes(general[o.position], specific[o.position]) for o in self.orders)

    def hull(self, columns: Columns, rows: Array) -> Conjunction:
        """For each attribute, the values that a hypothesis must allow to cover these rows."""

        def hull_of(order: Order) -> Element:
            column = columns[order.position]
            # Most attributes are seen to be free after a few rows.
            is_free = order.closures(order.hull(column.take(rows[:256]))) == [ANY]
            return ANY if is_free else order.hull(column.take(rows))

        return tuple(in_parallel(hull_of, self.orders, len(rows)))

    def stretched(self, hull: Conjunction, instance: Point) -> Conjunction:
        return tuple(o.union(hull[o.position], o.point(instance[o.position])) for o in self.orders)

    def meet(self, left: Conjunction, right: Conjunction) -> Conjunction:
        """What both cover, which need not be a hypothesis of this space."""
        both = tuple(o.meet(left[o.position], right[o.position]) for o in self.orders)
        return self.bottom if EMPTY in both else both

    def closures(self, hull: Conjunction) -> list[Conjunction]:
        """The least hypotheses above a hull."""
        choices = [order.closures(hull[order.position]) for order in self.orders]
        if math.prod(map(len, choices)) > MAX_GENERALIZATIONS:
            raise ResourceError(
                f"there are over {MAX_GENERALIZATIONS:,} least generalizations."
                " Give fewer values several parents."
            )
        return list(product(*choices))

    def generalizations(self, hypothesis: Conjunction, instance: Point) -> list[Conjunction]:
        return self.closures(self.stretched(hypothesis, instance))

    def specializations(self, hypothesis: Conjunction, instance: Point) -> list[Conjunction]:
        return [
            replaced(hypothesis, order.position, element)
            for order in self.orders
            for element in order.avoiding(hypothesis[order.position], instance[order.position])
        ] or [self.bottom]

    def operators(self, specific: Conjunction, general: Conjunction) -> list[str]:
        changes = zip(self.orders, specific, general, strict=True)
        names = (
            "const_to_var" if wide is ANY else order.operator(wide)
            for order, narrow, wide in changes
            if narrow not in (wide, EMPTY)
        )
        return list(dict.fromkeys(names))

    def size(self) -> int:
        return 1 + math.prod(order.size() for order in self.orders)

    def term(self, hypothesis: Conjunction) -> Term:
        return conjunction_term(self.schema, self.orders, hypothesis)


def replaced(hypothesis: Conjunction, position: int, element: Element) -> Conjunction:
    return (*hypothesis[:position], element, *hypothesis[position + 1 :])


def point_at(columns: Columns, row: int) -> Point:
    return [column.item(row) for column in columns]
