"""Hypotheses that may get some examples wrong, found by branch and bound."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import or_
from typing import NamedTuple

import numpy as np

from conceptlearn.data.bits import all_bits, to_bits, union
from conceptlearn.data.table import Mask
from conceptlearn.errors import ResourceError
from conceptlearn.version_spaces.attributes.choices import Choices, factors_of, tabulate
from conceptlearn.version_spaces.attributes.order import ANY, EMPTY, Element, Order
from conceptlearn.version_spaces.attributes.space import (
    AttributeSpace,
    Columns,
    Conjunction,
    replaced,
)

MAX_WORK = 3_000_000
MAX_MEMBERS = 200_000
MAX_BOUNDS_TRIED = 500
# Looking at a set of this many examples counts as one unit of work.
ROWS_IN_A_UNIT = 4_000


class Fit(NamedTuple):
    """A hypothesis and the rows that it gets wrong. `exact` if the search proved it best."""

    hypothesis: Conjunction
    exceptions: list[int]
    exact: bool


class _Step(NamedTuple):
    order: Order
    element: Element
    excluded: int

    def applied_to(self, hypothesis: Conjunction) -> Conjunction | None:
        meet = self.order.meet(hypothesis[self.order.position], self.element)
        return None if meet == EMPTY else replaced(hypothesis, self.order.position, meet)


class _Branch(NamedTuple):
    floor: float  # no hypothesis below it costs less
    hypothesis: Conjunction
    covered: int
    spent: float  # on its constraints
    steps: list[_Step]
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


def _steps_of(choices: Choices) -> list[_Step]:
    pairs = zip(choices.options, choices.excluded, strict=True)
    return [_Step(choices.order, option.element, rows) for option, rows in pairs]


def _useful_steps(
    space: AttributeSpace, columns: Columns, positive: Mask
) -> tuple[list[_Step], bool]:
    """The constraints that just leave out some negative, and whether these are all of them."""
    factors = factors_of(space.orders, space.bottom, [np.unique(c[~positive]) for c in columns])
    most = max(20, min(MAX_BOUNDS_TRIED, 100_000_000 // (len(factors) * len(positive) + 1)))
    thinned = [(order, factor[:: len(factor) // most + 1]) for order, factor in factors]
    steps = [step for choices in tabulate(thinned, columns) for step in _steps_of(choices)[1:]]
    return steps, all(len(factor) < most for _, factor in factors)


def tolerated(
    space: AttributeSpace, columns: Columns, positive: Mask, errors: int
) -> Iterator[Conjunction]:
    """Every hypothesis that gets at most `errors` examples wrong."""
    positives, size = to_bits(positive), len(positive)
    factors = [
        [step for step in _steps_of(choices) if (step.excluded & positives).bit_count() <= errors]
        for choices in tabulate(factors_of(space.orders, space.bottom, None), columns)
    ]
    reaches = [union(step.excluded for step in steps) for steps in factors]
    stuck = [~(reach | positives) for reach in accumulate(reaches[::-1], or_, initial=0)][::-1]
    if positives.bit_count() <= errors:
        yield space.bottom
    pending, work, found = [(0, space.top, all_bits(size))], 0, 0
    while pending:
        depth, hypothesis, covered = pending.pop()
        if (work := work + 1 + size // ROWS_IN_A_UNIT) > MAX_WORK or found > MAX_MEMBERS:
            raise ResourceError(
                f"the search for hypotheses with at most {errors} wrong ran out of budget"
                f" ({MAX_MEMBERS:,} members or {MAX_WORK:,} steps). Ask best_hypothesis(H, Wrong)."
            )
        if (positives & ~covered | covered & stuck[depth]).bit_count() > errors:
            continue
        if depth == len(factors):
            found += 1
            yield hypothesis
            continue
        for step in reversed(factors[depth]):
            if narrower := step.applied_to(hypothesis):
                pending.append((depth + 1, narrower, covered & ~step.excluded))
