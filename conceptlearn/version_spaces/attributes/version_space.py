"""A version space of conjunctions, from S and from G's negatives (Hirsh 1992).

Its members are the hypotheses that lie above the seed and cover no negative. The seed is what the
members of S have in common. G, counts and the class of an instance all follow without listing G.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, reduce
from itertools import accumulate, chain
from operator import and_
from random import Random

import numpy as np

from conceptlearn.data.bits import to_bits
from conceptlearn.data.table import Array, Mask
from conceptlearn.errors import ResourceError
from conceptlearn.version_spaces.attributes.estimating import Estimate, estimate_count
from conceptlearn.version_spaces.attributes.hitting_sets import HittingSets
from conceptlearn.version_spaces.attributes.members import fitting
from conceptlearn.version_spaces.attributes.order import ANY
from conceptlearn.version_spaces.attributes.selection import Dominance, constrained_rows
from conceptlearn.version_spaces.attributes.space import (
    AttributeSpace,
    Columns,
    Conjunction,
    Point,
    point_at,
    replaced,
)
from conceptlearn.version_spaces.boundaries import ListedS, Negatives, SpecificBoundary
from conceptlearn.version_spaces.space import Example
from conceptlearn.version_spaces.version_space import Collapsed, Tally, VersionSpace

MAX_STEPS_BETWEEN_MEMBERS = 1_000_000
# With up to this many negatives for each row, it is quicker to classify by negative than by row.
NEGATIVES_PER_ROW_IN_BULK = 20


class ConjunctionVersionSpace(VersionSpace[Conjunction]):
    space: AttributeSpace

    def __init__(self, space: AttributeSpace, seed: Conjunction, negatives: Columns) -> None:
        self.space, self.seed, self.negatives = space, seed, negatives
        self.orders = [order for order in space.orders if seed[order.position] is not ANY]

    @classmethod
    def between(
        cls,
        space: AttributeSpace,
        specific: SpecificBoundary[Conjunction],
        general: Negatives[Conjunction],
    ) -> ConjunctionVersionSpace:
        """The space that an algorithm has left."""
        if isinstance(specific, ListedS):
            # An empty S has met a negative, which `top` covers, so the space is collapsed.
            seed = reduce(space.meet, specific.members) if specific.members else space.top
        else:
            seed = space.hull(*_rows_of(space, specific.examples))
        return cls(space, seed, constrained_rows(seed, *_rows_of(space, general.examples)))

    def with_positive(self, instance: Point) -> ConjunctionVersionSpace:
        return ConjunctionVersionSpace(
            self.space, self.space.widened_to(self.seed, instance), self.negatives
        )

    def __contains__(self, hypothesis: Conjunction) -> bool:
        fits = self.space.more_general(hypothesis, self.seed)
        return fits and not self.space.covered(hypothesis, self.negatives).any()

    def specific(self) -> Iterator[Conjunction]:
        """Choose among each attribute's least constraints, so long as no negative is covered."""
        closures = [order.closures(self.seed[order.position]) for order in self.space.orders]
        sure = tuple(options[0] if len(options) == 1 else ANY for options in closures)
        forks = [
            [(n, e, to_bits(self.space.orders[n].covers(e, self.negatives[n]))) for e in options]
            for n, options in enumerate(closures)
            if len(options) > 1
        ]
        # For each depth, the negatives that no later choice can leave out.
        always = (reduce(and_, (bits for *_, bits in fork)) for fork in reversed(forks))
        unavoidable = list(accumulate(always, and_, initial=-1))[::-1]
        pending = [(0, sure, to_bits(self.space.covered(sure, self.negatives)))]
        steps = 0
        while pending:
            depth, hypothesis, covered = pending.pop()
            if (steps := steps + 1) > MAX_STEPS_BETWEEN_MEMBERS:
                raise ResourceError(
                    f"the search for S passed its limit of {MAX_STEPS_BETWEEN_MEMBERS:,} steps."
                    " Give fewer values several parents."
                )
            if covered & unavoidable[depth]:
                continue
            if depth == len(forks):
                steps = 0
                yield hypothesis
                continue
            for position, element, bits in reversed(forks[depth]):
                pending.append((depth + 1, replaced(hypothesis, position, element), covered & bits))

    def general(self) -> Iterator[Conjunction]:
        return self._or_bottom(lambda: self._boundary.members())

    def members(self) -> Iterator[Conjunction]:
        negatives = np.zeros(len(self.negatives[0]), bool)
        if not self.is_collapsed():
            yield from fitting(self.space, self.seed, self.negatives, negatives, errors=0)

    def covering(self, instance: Point) -> Iterator[Conjunction]:
        return self.with_positive(instance).specific()

    def cheapest(self, costs: Sequence[int]) -> Iterator[Conjunction]:
        return self._or_bottom(lambda: self._boundary.cheapest_first(costs))

    def _or_bottom(self, search: Callable[[], Iterator[Conjunction]]) -> Iterator[Conjunction]:
        """If every instance is a negative example, `false` is all that is left."""
        if self.is_collapsed():
            return iter(())
        members = search()
        return chain([next(members, self.space.bottom)], members)

    def tally(self, free_bits: list[int]) -> Tally:
        from conceptlearn.version_spaces.attributes.counting import Diagram

        return Diagram(self.space, self.seed, self.negatives, free_bits)

    def estimate(self, random: Random) -> Estimate:
        if self.is_collapsed():
            return Estimate(0, 0, 0)
        return estimate_count(self.space, self.seed, self.negatives, random)

    @cached_property
    def _boundary(self) -> HittingSets:
        return HittingSets(self.space, self.seed, self.negatives)

    def verdicts(self, columns: Columns) -> tuple[Mask, Mask]:
        if self.is_collapsed():
            raise Collapsed
        size = len(columns[0])
        positive, negative = np.ones(size, bool), np.zeros(size, bool)
        for member in self.specific():
            positive &= self.space.covered(member, columns)
        in_bulk = size * NEGATIVES_PER_ROW_IN_BULK > len(self.negatives[0])
        if in_bulk:
            negative = Dominance(self.space, self.seed, columns).by_any(self.negatives)
        if not in_bulk or any(order.has_several_lggs for order in self.orders):
            self._mark_negatives(columns, np.flatnonzero(~positive & ~negative), negative)
        return positive, negative

    def _mark_negatives(self, columns: Columns, rows: Array, negative: Mask) -> None:
        """An instance is negative if adding it as a positive leaves no hypothesis."""
        collapses: dict[Conjunction, bool] = {}
        for row in rows.tolist():
            grown = self.with_positive(point_at(columns, row))
            if grown.seed not in collapses:
                collapses[grown.seed] = grown.is_collapsed()
            negative[row] = collapses[grown.seed]


def collapse_test(
    space: AttributeSpace, columns: Columns, positive: Mask
) -> Callable[[Array], bool]:
    """Says whether no hypothesis fits the examples in some rows."""

    def collapses(rows: Array) -> bool:
        signs = positive[rows]
        seed = space.hull(columns, rows[signs])
        negatives = constrained_rows(seed, columns, rows[~signs])
        return ConjunctionVersionSpace(space, seed, negatives).is_collapsed()

    return collapses


def _rows_of(space: AttributeSpace, examples: list[Example]) -> tuple[Columns, Array]:
    """The columns that some examples are rows of, and the numbers of those rows."""
    rows = np.array([example.row for example in examples], int)
    return examples[0].instance.columns if examples else [rows] * len(space.orders), rows
