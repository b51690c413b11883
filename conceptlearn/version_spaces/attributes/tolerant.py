"""The hypotheses that get at most some number of examples wrong."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from random import Random

import numpy as np

from conceptlearn.data.bits import all_bits, lowest, to_bits, to_mask, union
from conceptlearn.data.table import Mask
from conceptlearn.errors import ResourceError
from conceptlearn.version_spaces.attributes.members import fitting
from conceptlearn.version_spaces.attributes.order import Element
from conceptlearn.version_spaces.attributes.priors import weight
from conceptlearn.version_spaces.attributes.space import AttributeSpace, Columns, Conjunction, Point
from conceptlearn.version_spaces.version_space import Collapsed, Tally, VersionSpace

MAX_MEMBERS = 200_000


class TolerantSpace(VersionSpace[Conjunction]):
    """Not all that lies between S and G belongs to such a space, so its members are listed."""

    space: AttributeSpace

    def __init__(
        self, space: AttributeSpace, columns: Columns, positive: Mask, errors: int
    ) -> None:
        self.space, self.columns, self.positive, self.errors = space, columns, positive, errors

    def members(self) -> Iterator[Conjunction]:
        return fitting(self.space, self.space.bottom, self.columns, self.positive, self.errors)

    @cached_property
    def _listed(self) -> _Listed:
        members = list(islice(self.members(), MAX_MEMBERS + 1))
        if len(members) > MAX_MEMBERS:
            raise ResourceError(
                f"the search for hypotheses with at most {self.errors} wrong ran out of budget"
                f" ({MAX_MEMBERS:,} members). Ask best_hypothesis(H, Wrong)."
            )
        return _Listed(self.space, members)

    def __contains__(self, hypothesis: Conjunction) -> bool:
        wrong = self.space.covered(hypothesis, self.columns) != self.positive
        return int(wrong.sum()) <= self.errors

    def is_collapsed(self) -> bool:
        return next(self.members(), None) is None

    def specific(self) -> Iterator[Conjunction]:
        return self._listed.extremes(upward=False)

    def general(self) -> Iterator[Conjunction]:
        return self._listed.extremes(upward=True)

    def cheapest(self, costs: Sequence[int]) -> Iterator[Conjunction]:
        return iter(sorted(self.general(), key=lambda h: -weight(list(costs), h)))

    def verdicts(self, instances: Columns) -> tuple[Mask, Mask]:
        if self.is_collapsed():
            raise Collapsed
        positive, negative = np.ones((2, len(instances[0])), bool)
        for member in self.specific():
            positive &= self.space.covered(member, instances)
        for member in self.general():
            negative &= ~self.space.covered(member, instances)
        return positive, negative

    def tally(self, free_bits: list[int]) -> Tally:
        return _ListedTally(self._listed, free_bits)


class _Listed:
    """Hypotheses, with the set of those that have each constraint."""

    def __init__(self, space: AttributeSpace, hypotheses: list[Conjunction]) -> None:
        self.space, self.hypotheses = space, hypotheses
        self.having: list[dict[Element, int]] = []
        for column in zip(*hypotheses, strict=True):
            numbers: dict[Element, int] = {}
            coded = np.array([numbers.setdefault(element, len(numbers)) for element in column])
            self.having.append({element: to_bits(coded == n) for element, n in numbers.items()})
        self._related: dict[tuple[int, Element, bool], int] = {}

    def related(self, hypothesis: Conjunction, upward: bool) -> int:
        """The set of those that are as general as a hypothesis, or as specific."""
        related = all_bits(len(self.hypotheses))
        for order, having in zip(self.space.orders, self.having, strict=False):
            own = hypothesis[order.position]
            if (key := (order.position, own, upward)) not in self._related:
                beyond = (e for e in having if order.includes(*((e, own) if upward else (own, e))))
                self._related[key] = union(having[element] for element in beyond)
            related &= self._related[key]
        return related

    def extremes(self, upward: bool) -> Iterator[Conjunction]:
        unseen = all_bits(len(self.hypotheses))
        while unseen:
            position = lowest(unseen)
            while beyond := self.related(self.hypotheses[position], upward) ^ 1 << position:
                position = lowest(beyond) if upward else beyond.bit_length() - 1
            yield self.hypotheses[position]
            unseen &= ~self.related(self.hypotheses[position], not upward)


class _ListedTally:
    def __init__(self, listed: _Listed, free_bits: list[int]) -> None:
        self.listed = listed
        self.weights = np.array([weight(free_bits, h) for h in listed.hypotheses], object)
        self.total = int(self.weights.sum())

    def vote(self, instance: Point) -> int:
        space = self.listed.space
        covering = self.listed.related(space.widened_to(space.bottom, instance), upward=True)
        return int(self.weights[to_mask(covering, len(self.weights))].sum())

    def sample(self, random: Random) -> Conjunction:
        position = bisect_right(np.cumsum(self.weights), random.randrange(self.total))
        return self.listed.hypotheses[position]
