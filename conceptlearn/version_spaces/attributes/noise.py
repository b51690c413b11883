"""Hypotheses that may get some examples wrong, found by branch and bound."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from conceptlearn.data.bits import all_bits, to_bits
from conceptlearn.data.table import Mask
from conceptlearn.version_spaces.attributes.choices import (
    Constraint,
    constraints_of,
    factors_of,
    tabulate,
)
from conceptlearn.version_spaces.attributes.order import ANY
from conceptlearn.version_spaces.attributes.space import AttributeSpace, Columns, Conjunction

MAX_WORK = 3_000_000
# An attribute tries this many constraints, and fewer where constraints times rows pass MAX_CELLS.
MIN_BOUNDS_TRIED, MAX_BOUNDS_TRIED = 20, 500
MAX_CELLS = 100_000_000
# Looking at a set of this many examples counts as one unit of work.
ROWS_IN_A_UNIT = 4_000


class Fit(NamedTuple):
    """A hypothesis and the rows that it gets wrong. `exact` if the search proved it best."""

    hypothesis: Conjunction
    exceptions: list[int]
    exact: bool


class _Branch(NamedTuple):
    floor: float  # no hypothesis below it costs less
    hypothesis: Conjunction
    covered: int
    spent: float  # on its constraints
    steps: list[Constraint]
    first_step: int


def best_fit(
    space: AttributeSpace,
    columns: Columns,
    positive: Mask,
    costs: Sequence[float],
    error_cost: float,
    budget: int = MAX_WORK,
) -> Fit:
    """The hypothesis with the least cost, for the attributes that it constrains and its errors."""
    steps, exact = _useful_steps(space, columns, positive)
    positives, size = to_bits(positive), len(positive)
    wanted = positives.bit_count()
    best, least = space.bottom, error_cost * wanted + sum(costs)

    def below(branch: _Branch) -> Iterator[_Branch]:
        ranked = []
        for step in branch.steps[branch.first_step :]:
            left, position = branch.covered & ~step.excluded, step.order.position
            spent = branch.spent + (costs[position] if branch.hypothesis[position] is ANY else 0)
            floor = spent + error_cost * (wanted - (left & positives).bit_count())
            if floor < least and (branch.covered ^ left) & ~positives:
                ranked.append(((left ^ positives).bit_count(), floor, spent, left, step))
        # Each branch may use only the steps after its own, so no set of steps is tried twice.
        ranked.sort(key=lambda entry: entry[:2])
        steps, reach = [entry[-1] for entry in ranked], 0
        for n, (_, floor, spent, left, step) in reversed(list(enumerate(ranked))):
            floor += error_cost * (left & ~positives & ~reach).bit_count()
            reach |= step.excluded
            if floor < least and (narrower := step.applied_to(branch.hypothesis)):
                yield _Branch(floor, narrower, left, spent, steps, n + 1)

    pending, work = [_Branch(0.0, space.top, all_bits(size), 0.0, steps, 0)], 0
    while pending and work < budget:
        if (branch := pending.pop()).floor < least:
            cost = branch.spent + error_cost * (branch.covered ^ positives).bit_count()
            if cost < least:
                best, least = branch.hypothesis, cost
            work += (len(branch.steps) - branch.first_step) * (1 + size // ROWS_IN_A_UNIT)
            pending += below(branch)
    exceptions = np.flatnonzero(space.covered(best, columns) != positive).tolist()
    return Fit(best, exceptions, exact and all(branch.floor >= least for branch in pending))


def _useful_steps(
    space: AttributeSpace, columns: Columns, positive: Mask
) -> tuple[list[Constraint], bool]:
    """The constraints that just leave out some negative, and whether these are all of them."""
    factors = factors_of(space.orders, space.bottom, [np.unique(c[~positive]) for c in columns])
    affordable = MAX_CELLS // (len(factors) * len(positive) + 1)
    most = max(MIN_BOUNDS_TRIED, min(MAX_BOUNDS_TRIED, affordable))
    thinned = [(order, factor[:: len(factor) // most + 1]) for order, factor in factors]
    steps = [step for choices in tabulate(thinned, columns) for step in constraints_of(choices)[1:]]
    return steps, all(len(factor) < most for _, factor in factors)
