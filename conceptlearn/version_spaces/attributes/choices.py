"""Each factor's choices, with the examples that each one leaves out."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from conceptlearn.data.bits import to_bits
from conceptlearn.errors import ResourceError
from conceptlearn.version_spaces.attributes.order import ANY, EMPTY, Element, Factor, Order
from conceptlearn.version_spaces.attributes.space import (
    AttributeSpace,
    Columns,
    Conjunction,
    replaced,
)

MAX_TABLE_CELLS = 1_000_000_000
# The order of the attributes affects only speed, so a sample of the negatives may decide it.
NEGATIVES_CONSULTED = 2_000


class Choices(NamedTuple):
    order: Order
    options: Factor
    excluded: list[int]  # for each option, a set of examples


def factors_of(
    orders: Sequence[Order], seed: Conjunction, beside: Columns | None
) -> list[tuple[Order, Factor]]:
    """The factors above a seed: whole, or with only the bounds beside some examples."""
    factors = []
    for order in (order for order in orders if seed[order.position] is not ANY):
        values = None if beside is None else beside[order.position]
        factors += [(order, factor) for factor in order.factors(seed[order.position], values)]
    return factors


def tabulate(factors: Sequence[tuple[Order, Factor]], columns: Columns) -> list[Choices]:
    if len(columns[0]) * sum(len(factor) for _, factor in factors) > MAX_TABLE_CELLS:
        raise ResourceError(
            f"the choices times the examples pass the limit of {MAX_TABLE_CELLS:,}."
            " Use fewer examples, or learn rules."
        )
    table = []
    for order, factor in factors:
        column = columns[order.position]
        excluded = [to_bits(~order.covers(option.element, column)) for option in factor]
        table.append(Choices(order, factor, excluded))
    return table


def related_first(space: AttributeSpace, seed: Conjunction, negatives: Columns) -> list[Order]:
    """The attributes that matter, with those that can leave out the same negative side by side."""
    orders = {order.position: order for order in space.orders if seed[order.position] is not ANY}
    outside = [~o.covers(seed[n], negatives[n][:NEGATIVES_CONSULTED]) for n, o in orders.items()]
    positions = np.array(list(orders), int)
    groups = [positions[column].tolist() for column in np.array(outside, bool, ndmin=2).T]
    groups_of = defaultdict(list)
    for group in sorted(groups, key=len):
        for position in group:
            groups_of[position].append(group)
    placed: dict[int, None] = {}
    for start in sorted(orders, key=lambda position: -len(groups_of[position])):
        reached = [start]
        for position in reached:
            if position not in placed:
                placed[position] = None
                beside = (n for group in groups_of[position] for n in group)
                reached += dict.fromkeys(n for n in beside if n not in placed)
    return [orders[position] for position in placed]


class Constraint(NamedTuple):
    """One choice for an attribute, and the examples that it leaves out."""

    order: Order
    element: Element
    excluded: int

    def applied_to(self, hypothesis: Conjunction) -> Conjunction | None:
        meet = self.order.meet(hypothesis[self.order.position], self.element)
        return None if meet == EMPTY else replaced(hypothesis, self.order.position, meet)


def constraints_of(choices: Choices) -> list[Constraint]:
    pairs = zip(choices.options, choices.excluded, strict=True)
    return [Constraint(choices.order, option.element, rows) for option, rows in pairs]
