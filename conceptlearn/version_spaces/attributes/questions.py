"""The instance whose class would tell most: the one on which the members split most evenly."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import product

import numpy as np

from conceptlearn.version_spaces.attributes.intervals import Intervals
from conceptlearn.version_spaces.attributes.order import ANY, EMPTY, Element, Order
from conceptlearn.version_spaces.attributes.space import (
    AttributeSpace,
    Conjunction,
    Point,
    replaced,
)
from conceptlearn.version_spaces.attributes.value_sets import Family, ValueSets

Values = Sequence[float]

# These bound the time to choose a query. Past them, it may not be the very best.
MAX_VOTES = 4_000
VALUES_TRIED = 40


def most_informative(
    candidates: Iterable[Values], vote: Callable[[Point], int], total: int
) -> int | None:
    """The position of the best candidate, or None if the members agree about them all."""
    best, least, known = None, total, set()
    for position, point in enumerate(map(tuple, candidates)):
        if point not in known and (imbalance := abs(2 * vote(point) - total)) < least:
            best, least = position, imbalance
            if least <= 1:
                break
        known.add(point)
    return best


def best_question(
    space: AttributeSpace, seed: Conjunction, vote: Callable[[Point], int], total: int
) -> Values | None:
    """Try every kind of instance if there are few. If not, improve one, a value at a time."""
    values = [distinguishing_values(order, seed[order.position]) for order in space.orders]
    if math.prod(map(len, values)) <= MAX_VOTES:
        points: list[Values] = list(product(*values))
        return None if (best := most_informative(points, vote, total)) is None else points[best]
    point = tuple(options[0] for options in values)
    while True:
        nearby = (replaced(point, n, v) for n, options in enumerate(values) for v in options)
        points = [point, *nearby]
        if not (best := most_informative(points, vote, total)):
            return None if best is None else point
        point = tuple(points[best])


def distinguishing_values(order: Order, seed: Element) -> Sequence[float]:
    """Values on which the constraints above the seed differ, with one that they all allow first."""
    values: Sequence[float]
    if isinstance(order, ValueSets):
        values = sorted(order.codes, key=lambda code: not order.allows(seed, code))
        if isinstance(order, Family) and seed != EMPTY:
            above = order.above(seed)
            one_of_each = {tuple(code in codes for codes in above): code for code in values[::-1]}
            values = list(one_of_each.values())
            values.sort(key=lambda code: not order.allows(seed, code))
    else:
        assert isinstance(order, Intervals)
        values = [_value_in(order, cell) for cell in _distinguishing_cells(order, seed)]
    return values[: 1 if seed is ANY else 2 * VALUES_TRIED] or [0]


def _distinguishing_cells(order: Intervals, seed: Element) -> list[int]:
    low, high = (order.cells // 2,) * 2 if seed == EMPTY else map(order.cell, order.extent(seed))

    def distances(room: int) -> list[int]:
        if room <= VALUES_TRIED:
            return list(range(1, room + 1))
        spreads = (spread(1, room, VALUES_TRIED // 2) for spread in (np.geomspace, np.linspace))
        return sorted({min(round(distance), room) for spread in spreads for distance in spread})

    below = (low - distance for distance in distances(low))
    above = (high + distance for distance in distances(order.cells - 1 - high))
    return [low, *below, *above]


def _value_in(order: Intervals, cell: int) -> float:
    low, high = order.bound(cell, True)[0], order.bound(cell, False)[0]
    if low == high:
        return low
    if math.isinf(low):
        return 0.0 if math.isinf(high) else high - (1 + abs(high) // 10)
    return low + (1 + abs(low) // 10) if math.isinf(high) else low / 2 + high / 2
