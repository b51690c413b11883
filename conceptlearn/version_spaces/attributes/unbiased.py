"""The space of all sets of instances, in which nothing follows beyond the examples."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Array, Mask, Table, is_missing, same_rows
from conceptlearn.errors import ConceptLearnError, ResourceError
from conceptlearn.logic.arithmetic import MAX_INTEGER_BITS
from conceptlearn.logic.terms import Term, join, struct
from conceptlearn.version_spaces.attributes.space import AttributeSpace, Columns, Point
from conceptlearn.version_spaces.version_space import Collapsed, Tally, VersionSpace


class Subset(NamedTuple):
    """Some instances, or else all but them."""

    instances: tuple[Term, ...]
    inverted: bool = False


class AllSubsets:
    """As much of a hypothesis space as it takes to compare and print S and G."""

    top, bottom = Subset((), inverted=True), Subset(())

    def __init__(self, instances: int) -> None:
        self.instances = instances

    def more_general(self, general: Subset, specific: Subset) -> bool:
        wide, narrow = set(general.instances), set(specific.instances)
        if general.inverted:
            return wide <= narrow if specific.inverted else not wide & narrow
        return len(wide | narrow) >= self.instances if specific.inverted else wide >= narrow

    def term(self, subset: Subset) -> Term:
        listed = join(";", subset.instances, "false")
        return struct("\\+", listed) if subset.inverted else listed


class UnbiasedSpace(VersionSpace[Subset]):
    def __init__(self, attributes: AttributeSpace, examples: Table) -> None:
        self.columns, self.positive = attributes.coordinates(examples), examples.positives()
        self.examples = examples
        orders = attributes.orders[: examples.schema.arity]
        self.instances = math.prod(order.cells for order in orders)
        self.space = AllSubsets(self.instances)
        self.kinds = same_rows(self.columns)

    def _subset(self, rows: Mask, inverted: bool) -> Iterator[Subset]:
        if not self.is_collapsed():
            instances = map(self.examples.instance, np.flatnonzero(rows).tolist())
            yield Subset(tuple(dict.fromkeys(instances)), inverted)

    def specific(self) -> Iterator[Subset]:
        return self._subset(self.positive, inverted=False)

    def general(self) -> Iterator[Subset]:
        return self._subset(~self.positive, inverted=True)

    def members(self) -> Iterator[Subset]:
        raise ConceptLearnError("a space without bias has too many members to list. Count them.")

    def is_collapsed(self) -> bool:
        return self.contradicts(np.arange(len(self.kinds)))

    def contradicts(self, rows: Array) -> bool:
        kinds, positive = self.kinds[rows], self.positive[rows]
        return bool(np.isin(kinds[positive], kinds[~positive]).any())

    def __contains__(self, hypothesis: Subset) -> bool:
        above = any(self.space.more_general(hypothesis, s) for s in self.specific())
        return above and any(self.space.more_general(g, hypothesis) for g in self.general())

    def verdicts(self, instances: Columns) -> tuple[Mask, Mask]:
        if self.is_collapsed():
            raise Collapsed
        kinds = same_rows(list(map(np.concatenate, zip(self.columns, instances, strict=True))))
        seen, asked = np.split(kinds, [len(self.positive)])
        return np.isin(asked, seen[self.positive]), np.isin(asked, seen[~self.positive])

    def tally(self, free_bits: list[int]) -> Tally:
        if any(free_bits):
            raise ConceptLearnError("a space without bias has no prior but the uniform one.")
        complete = ~np.any([is_missing(column) for column in self.examples.columns], axis=0)
        unseen = self.instances - len(np.unique(self.kinds[complete]))
        return _EvenVotes(self, power_of_two(unseen))


@dataclass
class _EvenVotes:
    members: UnbiasedSpace
    total: int

    def vote(self, instance: Point) -> int:
        columns = [np.array([instance[n]]) for n in range(len(self.members.columns))]
        positive, negative = self.members.verdicts(columns)
        return self.total if positive[0] else 0 if negative[0] else self.total // 2

    def sample(self, random: Random) -> Subset:
        raise ConceptLearnError("a space without bias cannot be sampled: toss a coin instead.")


def power_of_two(exponent: int) -> int:
    if exponent > MAX_INTEGER_BITS:
        raise ResourceError(f"the count is 2^{exponent}, which is past the limit for an integer.")
    return 1 << exponent
