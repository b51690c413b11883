"""Turning sets of choices into conjunctions.

A member of G differs from the one before it in a few choices, however many attributes there are.
So one list is edited from member to member, and copied.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce

import numpy as np

from conceptlearn.data.bits import positions
from conceptlearn.data.table import Array
from conceptlearn.version_spaces.attributes.bit_columns import contents, have, to_integers
from conceptlearn.version_spaces.attributes.exclusions import Choice
from conceptlearn.version_spaces.attributes.order import ANY, Element, Order
from conceptlearn.version_spaces.attributes.space import Conjunction

REMEMBERED_MEETS = 4_096

# An attribute's position, its new constraint, and whether that completes a member.
type Edit = tuple[int, Element, bool]


class Decoder:
    def __init__(self, orders: Sequence[Order], choices: Sequence[Choice]) -> None:
        self._width = len(orders)
        self._size = len(choices)
        # Four for each choice: it is dropped or added, before a member's last edit or as that.
        edits = (
            (choice.position, element, is_last)
            for choice in choices
            for element in (ANY, choice.element)
            for is_last in (False, True)
        )
        self._edits = np.fromiter(edits, object)
        self._choices_for = [0] * len(orders)
        for number, choice in enumerate(choices):
            self._choices_for[choice.position] |= 1 << number
        attributes = np.array([choice.position for choice in choices], int)
        self._shares_attribute = np.bincount(attributes)[attributes] > 1

        @lru_cache(REMEMBERED_MEETS)
        def meet(position: int, chosen: int) -> Element:
            elements = (choices[number].element for number in positions(chosen))
            return reduce(orders[position].meet, elements, ANY)

        self._meet = meet

    def conjunctions(self, sets: Array) -> Iterator[Conjunction]:
        """Decode bit columns, none of which is empty or repeats the one before it."""
        elements = [ANY] * self._width
        for position, element, is_last in self._edits_between(sets):
            elements[position] = element
            if is_last:
                yield tuple(elements)

    def _edits_between(self, sets: Array) -> list[Edit]:
        changed = sets.copy()
        changed[:, 1:] ^= sets[:, :-1]
        members, choices = contents(changed, self._size)
        kinds = 4 * choices + 2 * have(sets, members, choices)
        kinds[:-1] += members[:-1] != members[1:]
        kinds[-1] += 1
        edits: list[Edit] = self._edits.take(kinds).tolist()
        # Where an attribute has several choices, its constraint depends on the others too.
        (shared,) = self._shares_attribute[choices].nonzero()
        chosen = to_integers(sets) if len(shared) else []
        for index, member in zip(shared.tolist(), members[shared].tolist(), strict=True):
            position, _, is_last = edits[index]
            element = self._meet(position, chosen[member] & self._choices_for[position])
            edits[index] = position, element, is_last
        return edits
