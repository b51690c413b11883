"""G without the textbook's blow-up: its members are minimal hitting sets of the negatives.

A member must leave out each negative by at least one constraint, and have no constraint to spare.
This is Murakami and Uno's MMCS (2014), widened from sets of attributes to choices within factors.
It lists each member once, and needs memory only for the member at hand.
"""

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from conceptlearn.data.bits import all_bits, positions, to_bits
from conceptlearn.errors import ResourceError
from conceptlearn.version_spaces.attributes.choices import factors_of, tabulate
from conceptlearn.version_spaces.attributes.order import ANY, EMPTY, Element
from conceptlearn.version_spaces.attributes.space import AttributeSpace, Columns, Conjunction

MAX_STEPS_BETWEEN_MEMBERS = 1_000_000
# The cache of `_Excluding` stays within 32 MB.
REMEMBERED_BITS = 2**28
# About what Python needs for an entry of a dict, beyond its two sets.
ENTRY_BITS = 1_000


class Choice(NamedTuple):
    """A constraint, with sets of negatives and of other choices as bits."""

    position: int
    element: Element
    covers: int  # the negatives that it still covers
    # For each parent but ANY, the negatives that it leaves out and the parent does not.
    needs: list[int]
    compatible: int  # the choices from other factors


class HittingSets:
    """The search branches on the first negative still covered, so put the hardest first."""

    def __init__(self, space: AttributeSpace, seed: Conjunction, negatives: Columns) -> None:
        self.space = space
        self.size = len(negatives[0])
        self.choices: list[Choice] = []
        self.excluding = _Excluding(self.choices, self.size)
        self._tabulate(seed, negatives)

    def _tabulate(self, seed: Conjunction, negatives: Columns) -> None:
        factors = factors_of(self.space.orders, seed, negatives)
        for order, options, excluded in tabulate(factors, negatives):
            others = ~(all_bits(len(options) - 1) << len(self.choices))
            for (element, parents), rows in zip(options[1:], excluded[1:], strict=True):
                needs = [rows & ~excluded[parent] for parent in parents if parent]
                covers = all_bits(self.size) ^ rows
                self.choices.append(Choice(order.position, element, covers, needs, others))

    def members(self) -> Iterator[Conjunction]:
        return self._search(None)

    def cheapest_first(self, costs: Sequence[int]) -> Iterator[Conjunction]:
        """The members, by the summed cost of the attributes that they constrain."""
        bound = _CostLimit(self, costs)
        while bound.rise():
            yield from (h for h in self._search(bound) if bound.cost(h) == bound.height)

    def _search(self, bound: _CostLimit | None) -> Iterator[Conjunction]:
        if not self.size:
            yield self.space.top
            return
        choices, excluding, orders = self.choices, self.excluding, self.space.orders
        # A node: the choices left to try, those allowed later, the negatives still covered, the
        # critical negatives, which only one of the choices leaves out, and the hypothesis so far.
        stack: list[tuple[int, int, int, list[int], list[Element]]]
        first = excluding[1]  # The choices that leave out the first negative, which is bit 1.
        stack = [(first, ~first, all_bits(self.size), [], list(self.space.top))]
        steps = 0
        while stack:
            untried, allowed, covered, critical, elements = stack.pop()
            while untried:
                bit = untried & -untried
                untried ^= bit
                allowed |= bit
                position, element, covers, needs, compatible = choices[bit.bit_length() - 1]
                if needs and not all(negatives & covered for negatives in needs):
                    continue
                if elements[position] is not ANY:
                    element = orders[position].meet(elements[position], element)
                    if element == EMPTY:
                        continue
                extended = elements.copy()
                extended[position] = element
                if not (left := covered & covers):
                    steps = 0
                    yield tuple(extended)
                    continue
                if (steps := steps + 1) > MAX_STEPS_BETWEEN_MEMBERS:
                    raise _too_hard()
                still = [negatives & covers for negatives in critical]
                still += [negatives & covered for negatives in needs] if needs else [covered ^ left]
                # A choice that left out all of such a set would make an earlier one needless.
                possible = allowed & compatible & ~reduce(or_, map(excluding.__getitem__, still))
                branches = possible & excluding[left & -left]
                if branches and (bound is None or bound.admits(extended, left, possible)):
                    stack.append((untried, allowed, covered, critical, elements))
                    untried, allowed = branches, possible ^ branches
                    covered, critical, elements = left, still, extended


class _Excluding(dict[int, int]):
    """For a set of negatives, the choices that leave out all of them."""

    def __init__(self, choices: list[Choice], size: int) -> None:
        self.choices, self.size = choices, size

    def __missing__(self, negatives: int) -> int:
        if len(self) * (self.size + len(self.choices) + ENTRY_BITS) > REMEMBERED_BITS:
            self.clear()
        if not negatives & (negatives - 1):
            found = to_bits(np.array([not c.covers & negatives for c in self.choices], bool))
        else:
            found, rest = -1, negatives
            # The choice whose critical set this is always remains, so stop at one bit.
            while rest and found & (found - 1):
                found &= self[rest & -rest]
                rest &= rest - 1
        self[negatives] = found
        return found


def _too_hard() -> ResourceError:
    return ResourceError(
        f"the search for the next member of G passed its limit of {MAX_STEPS_BETWEEN_MEMBERS:,}"
        " steps. Add positive examples, or use fewer operators."
    )


class _CostLimit:
    """The cost limit of an iterative deepening search."""

    def __init__(self, boundary: HittingSets, costs: Sequence[int]) -> None:
        self.boundary, self.costs = boundary, costs
        self.height = -1.0
        self.next = 0.0
        self.work = 0

    def rise(self) -> bool:
        self.height, self.next = self.next, math.inf
        return self.height < math.inf

    def cost(self, elements: Sequence[Element]) -> int:
        cost = sum(c for c, element in zip(self.costs, elements, strict=True) if element is not ANY)
        self._note(cost)
        self.work = 0 if cost == self.height else self.work
        return cost

    def admits(self, elements: list[Element], covered: int, allowed: int) -> bool:
        """Negatives that share no attribute that could leave them out each add their own cost."""
        choices, excluding = self.boundary.choices, self.boundary.excluding
        paid = {n for n, element in enumerate(elements) if element is not ANY}
        least = sum(self.costs[n] for n in paid)
        while covered and least <= self.height:
            options = [choices[n] for n in positions(excluding[covered & -covered] & allowed)]
            if not options:
                return False
            least += min(0 if c.position in paid else self.costs[c.position] for c in options)
            for choice in options:
                paid.add(choice.position)
                covered &= choice.covers
            self.work += len(options)
        if self.work > MAX_STEPS_BETWEEN_MEMBERS:
            raise _too_hard()
        self._note(least)
        return least <= self.height

    def _note(self, cost: int) -> None:
        if cost > self.height:
            self.next = min(self.next, cost)
