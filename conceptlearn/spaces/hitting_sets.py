"""G without the textbook's blow-up: its members are minimal hitting sets of the negatives.

This is Murakami and Uno's MMCS, widened from sets of attributes to choices within factors. It
lists each member once, and needs memory only for the member at hand.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from conceptlearn.errors import ResourceError
from conceptlearn.spaces.attribute_space import AttributeSpace, Columns, Conjunction
from conceptlearn.spaces.bits import all_bits, positions, to_bits
from conceptlearn.spaces.choices import factors_of, tabulate
from conceptlearn.spaces.order import ANY, EMPTY, Element

MAX_STEPS_BETWEEN_MEMBERS = 2_000_000


class Choice(NamedTuple):
    """A constraint, with sets of negatives and of other choices as bits."""

    position: int
    element: Element
    misses: int  # the negatives that it still covers
    needs: list[int]  # for each parent, the negatives that it leaves out and the parent does not
    compatible: int  # the choices from other factors


class GeneralBoundary:
    """The search branches on the first negative still covered, so put the hardest first."""

    def __init__(self, space: AttributeSpace, seed: Conjunction, negatives: Columns) -> None:
        self.space = space
        self.size = len(negatives[0])
        self.choices: list[Choice] = []
        self.excluders: dict[int, int] = {}
        self._tabulate(seed, negatives)

    def _tabulate(self, seed: Conjunction, negatives: Columns) -> None:
        factors = factors_of(self.space.orders, seed, negatives)
        for order, options, excluded in tabulate(factors, negatives):
            others = ~(all_bits(len(options) - 1) << len(self.choices))
            for (element, parents), rows in zip(options[1:], excluded[1:], strict=True):
                needs = [rows & ~excluded[parent] for parent in parents]
                misses = all_bits(self.size) ^ rows
                self.choices.append(Choice(order.position, element, misses, needs, others))

    def excluding(self, negative: int) -> int:
        """The choices that leave out a negative, which is given as its bit."""
        if (choices := self.excluders.get(negative.bit_length())) is None:
            choices = to_bits(
                np.array([not choice.misses & negative for choice in self.choices], bool)
            )
            self.excluders[negative.bit_length()] = choices
        return choices

    def members(self) -> Iterator[Conjunction]:
        return self._search(None)

    def cheapest_first(self, costs: Sequence[int]) -> Iterator[Conjunction]:
        """The members, by the summed cost of the attributes that they constrain."""
        ceiling = _Ceiling(self, costs)
        while ceiling.rise():
            yield from (h for h in self._search(ceiling) if ceiling.cost(h) == ceiling.height)

    def _search(self, ceiling: "_Ceiling | None") -> Iterator[Conjunction]:
        if not self.size:
            yield self.space.top
            return
        choices, excluding, orders = self.choices, self.excluding, self.space.orders
        # Each entry: the choices left to try, those allowed later, the negatives still covered,
        # the negatives that justify each choice made, and the hypothesis so far.
        justified: list[int] = []
        stack = [
            (excluding(1), ~excluding(1), all_bits(self.size), justified, list(self.space.top))
        ]
        steps = 0
        while stack:
            untried, allowed, covered, justified, elements = stack.pop()
            while untried:
                steps += 1
                bit = untried & -untried
                untried ^= bit
                allowed |= bit
                position, element, misses, needs, compatible = choices[bit.bit_length() - 1]
                still = [negatives & misses for negatives in justified]
                for negatives in needs:
                    still.append(negatives & covered)
                if not all(still):
                    continue
                if elements[position] is not ANY:
                    element = orders[position].meet(elements[position], element)
                if element == EMPTY:
                    continue
                extended = elements.copy()
                extended[position] = element
                if not (left := covered & misses):
                    steps = 0
                    yield tuple(extended)
                elif ceiling is None or ceiling.admits(extended, left, allowed & compatible):
                    if steps > MAX_STEPS_BETWEEN_MEMBERS:
                        raise _too_hard()
                    stack.append((untried, allowed, covered, justified, elements))
                    untried = allowed & compatible & excluding(left & -left)
                    allowed = (allowed & compatible) ^ untried
                    covered, justified, elements = left, still, extended


def _too_hard() -> ResourceError:
    return ResourceError(
        f"the search for the next member of G passed its limit of {MAX_STEPS_BETWEEN_MEMBERS:,}"
        " steps. Add positive examples, or use fewer operators."
    )


class _Ceiling:
    """The cost limit of an iterative deepening search."""

    def __init__(self, boundary: GeneralBoundary, costs: Sequence[int]) -> None:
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
            options = [choices[n] for n in positions(excluding(covered & -covered) & allowed)]
            if not options:
                return False
            least += min(0 if c.position in paid else self.costs[c.position] for c in options)
            for choice in options:
                paid.add(choice.position)
                covered &= choice.misses
            self.work += len(options)
        if self.work > MAX_STEPS_BETWEEN_MEMBERS:
            raise _too_hard()
        self._note(least)
        return least <= self.height

    def _note(self, cost: int) -> None:
        if cost > self.height:
            self.next = min(self.next, cost)
