"""The bound by which iterative deepening lists the members of G from the cheapest up."""

import math
from collections.abc import Sequence
from itertools import batched

import numpy as np

from conceptlearn.data.bits import lowest, positions, union
from conceptlearn.data.table import Array, Mask
from conceptlearn.version_spaces.attributes.bit_columns import to_integers
from conceptlearn.version_spaces.attributes.exclusions import Exclusions
from conceptlearn.version_spaces.attributes.order import ANY
from conceptlearn.version_spaces.attributes.space import Conjunction

# The cache of `_Excluding` stays within 32 MB.
REMEMBERED_BITS = 2**28
# About what Python needs for an entry of a dict, beyond its two sets.
ENTRY_BITS = 1_000


class CostLimit:
    """A hypothesis costs the sum of the `costs` of the attributes that it constrains."""

    def __init__(self, table: Exclusions, costs: Sequence[int]) -> None:
        self.choices, self.costs = table.choices, costs
        self.height = -1.0
        self.next = 0.0
        self.work = 0  # since the last member at the limit
        self._excluding = _Excluding(table)

    def rise(self) -> bool:
        """Raise the limit to the least cost that has passed it, if any has."""
        self.height, self.next = self.next, math.inf
        return self.height < math.inf

    def is_reached_by(self, member: Conjunction) -> bool:
        cost = sum(c for c, element in zip(self.costs, member, strict=True) if element is not ANY)
        self._note(cost)
        if cost == self.height:
            self.work = 0
        return cost == self.height

    def admits(self, chosen: Array, covered: Array, critical: Array, allowed: Array) -> Mask:
        """For each node of the search, whether a member within the limit may lie below it."""
        needs, words, _ = critical.shape
        by_node = to_integers(critical.transpose(1, 2, 0).reshape(words, -1))
        sets = to_integers(chosen), to_integers(covered), batched(by_node, needs, strict=True)
        return np.fromiter(map(self._admits, *sets, to_integers(allowed), strict=True), bool)

    def _admits(self, chosen: int, covered: int, critical: Sequence[int], allowed: int) -> bool:
        choices, excluding = self.choices, self._excluding
        # A choice that left out all of a critical set would make an earlier one needless.
        allowed &= ~union(map(excluding.__getitem__, critical))
        if not allowed & excluding[covered & -covered]:
            return False
        paid = {choices[n].position for n in positions(chosen)}
        least = sum(map(self.costs.__getitem__, paid))
        # Negatives that share no attribute that could leave them out each add their own cost.
        while covered and least <= self.height:
            options = [choices[n] for n in positions(excluding[covered & -covered] & allowed)]
            if not options:
                return False
            least += min(0 if c.position in paid else self.costs[c.position] for c in options)
            for choice in options:
                paid.add(choice.position)
                covered &= choice.covers
            self.work += len(options)
        self._note(least)
        return least <= self.height

    def _note(self, cost: int) -> None:
        if cost > self.height:
            self.next = min(self.next, cost)


class _Excluding(dict[int, int]):
    """For a set of negatives, the choices that leave out all of them."""

    def __init__(self, table: Exclusions) -> None:
        self.table = table

    def __missing__(self, negatives: int) -> int:
        if len(self) * (self.table.size + len(self.table.choices) + ENTRY_BITS) > REMEMBERED_BITS:
            self.clear()
        if negatives.bit_count() == 1:
            (found,) = to_integers(self.table.excluding(np.array([lowest(negatives)])))
        else:
            found, rest = -1, negatives
            # The choice whose critical set this is always remains, so stop at one bit.
            while rest and found & (found - 1):
                found &= self[rest & -rest]
                rest &= rest - 1
        self[negatives] = found
        return found
