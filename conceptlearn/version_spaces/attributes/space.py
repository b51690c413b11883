"""Conjunctions with one constraint for each attribute: a product of orders.

Values are codes, and `compiling.py` asks the taxonomy once which codes each node covers.
The hull of some values is the least set or interval that holds them, whether or not it is a
constraint. Its closures are the least constraints above it.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, Protocol

import numpy as np

from conceptlearn.data.table import Array, Mask, Table
from conceptlearn.errors import ResourceError
from conceptlearn.logic.hypotheses import alternatives
from conceptlearn.logic.terms import Term
from conceptlearn.model.bias import Bias
from conceptlearn.parallel import in_parallel
from conceptlearn.version_spaces.attributes.compiling import order_for
from conceptlearn.version_spaces.attributes.order import ANY, EMPTY, Element, Order
from conceptlearn.version_spaces.attributes.patterns import (
    conjunction_of,
    conjunction_term,
    read_tests,
)

type Conjunction = tuple[Element, ...]
type Columns = Sequence[Array]

MAX_GENERALIZATIONS = 10_000


class Point(Protocol):
    """An instance: a code or a number for each attribute."""

    def __getitem__(self, position: int, /) -> float: ...


class Row:
    """An instance that is read from its columns as far as it is needed."""

    __slots__ = ("columns", "row")

    def __init__(self, columns: Columns, row: int) -> None:
        self.columns, self.row = columns, row

    def __getitem__(self, position: int) -> float:
        value: float = self.columns[position].item(self.row)
        return value


class Rows(Sequence[Row]):
    def __init__(self, columns: Columns) -> None:
        self.columns = columns

    def __len__(self) -> int:
        return len(self.columns[0])

    def __getitem__(self, row: Any) -> Any:
        if row >= len(self):
            raise IndexError(row)
        return Row(self.columns, row)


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

    def instances(self, table: Table) -> Rows:
        return Rows(self.coordinates(table))

    def covered_rows(self, hypothesis: Conjunction, table: Table) -> Mask:
        return self.covered(hypothesis, self.coordinates(table))

    def points(self, table: Table) -> Iterator[tuple[float, ...]]:
        columns = self.coordinates(table)
        return (point_at(columns, row) for row in range(len(table)))

    def covers(self, hypothesis: Conjunction, instance: Point) -> bool:
        for order, element in zip(self.orders, hypothesis, strict=True):
            if element is not ANY and not order.allows(element, instance[order.position]):
                return False
        return True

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
            hull = order.hull(columns[order.position].take(rows))
            return ANY if order.is_free(hull) else hull

        return tuple(in_parallel(hull_of, self.orders, len(rows)))

    def widened_to(self, hull: Conjunction, instance: Point) -> Conjunction:
        widened = list(hull)
        for n, element in enumerate(hull):
            if element is not ANY and not self.orders[n].allows(element, value := instance[n]):
                widened[n] = self.orders[n].union(element, self.orders[n].point(value))
        return tuple(widened)

    def union(self, left: Conjunction, right: Conjunction) -> Conjunction:
        """The hull of the two."""
        return tuple(o.union(left[o.position], right[o.position]) for o in self.orders)

    def meet(self, left: Conjunction, right: Conjunction) -> Conjunction:
        """What both cover, which need not be a hypothesis of this space."""
        both = tuple(o.meet(left[o.position], right[o.position]) for o in self.orders)
        return self.bottom if EMPTY in both else both

    def closures(self, hull: Conjunction) -> list[Conjunction]:
        """The least hypotheses above a hull."""
        pairs = zip(self.orders, hull, strict=True)
        choices = [[ANY] if element is ANY else order.closures(element) for order, element in pairs]
        if math.prod(map(len, choices)) > MAX_GENERALIZATIONS:
            raise ResourceError(
                f"there are over {MAX_GENERALIZATIONS:,} least generalizations."
                " Give fewer values several parents."
            )
        return list(product(*choices))

    def generalizations(self, hypothesis: Conjunction, instance: Point) -> list[Conjunction]:
        return self.closures(self.widened_to(hypothesis, instance))

    def least_generalization(
        self, hypothesis: Conjunction, positives: Sequence[Point]
    ) -> Conjunction:
        def least(order: Order, hull: Element) -> Element:
            if order.has_several_lggs:
                hull = order.hull(np.array([positive[order.position] for positive in positives]))
            return ANY if hull is ANY else order.closures(hull)[0]

        return tuple(
            map(least, self.orders, self.widened_to(hypothesis, positives[-1]), strict=False)
        )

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

    def read(self, term: Term) -> Conjunction | None:
        """The conjunction that `term` has written, if it can be one in this space."""
        if not (disjuncts := alternatives(term)):
            return self.bottom
        tests = read_tests(self.schema, self.bias.taxonomy, disjuncts[0])
        return None if tests is None or disjuncts[1:] else conjunction_of(self.orders, tests)

    def term(self, hypothesis: Conjunction) -> Term:
        return conjunction_term(self.schema, self.orders, hypothesis)


def replaced(hypothesis: Conjunction, position: int, element: Element) -> Conjunction:
    return (*hypothesis[:position], element, *hypothesis[position + 1 :])


def point_at(columns: Columns, row: int) -> tuple[float, ...]:
    return tuple([column.item(row) for column in columns])
