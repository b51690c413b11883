"""The choices that members of G are made of, and the negatives that each one leaves out."""

from typing import NamedTuple

import numpy as np

from conceptlearn.data.bits import all_bits, to_bits
from conceptlearn.data.table import Array
from conceptlearn.version_spaces.attributes.bit_columns import (
    WORD,
    numbers_below,
    to_columns,
    word_count,
)
from conceptlearn.version_spaces.attributes.choices import factors_of, tabulate
from conceptlearn.version_spaces.attributes.order import Element
from conceptlearn.version_spaces.attributes.space import AttributeSpace, Columns, Conjunction


class Choice(NamedTuple):
    """A constraint other than ANY, with sets of negatives as bits."""

    position: int
    element: Element
    covers: int  # the negatives that it still covers
    # For each parent, the negatives that it leaves out and the parent does not.
    needs: list[int]
    factor: range  # the numbers of the choices in its factor


class Exclusions:
    """The choices, numbered attribute by attribute, with their sets as bit columns too."""

    def __init__(self, space: AttributeSpace, seed: Conjunction, negatives: Columns) -> None:
        self.size = size = len(negatives[0])
        self.choices = choices = _choices(space, seed, negatives)
        self.choice_words = word_count(len(choices))
        self.covers = to_columns([choice.covers for choice in choices], size)
        most_parents = max((len(choice.needs) for choice in choices), default=1)
        # A choice with fewer parents repeats its needs, which changes no test.
        needs = ([c.needs[n % len(c.needs)] for c in choices] for n in range(most_parents))
        self.needs = np.stack([to_columns(sets, size) for sets in needs])
        self._factor_starts = np.array([choice.factor.start for choice in choices], int)
        self._factor_stops = np.array([choice.factor.stop for choice in choices], int)
        # Filled in on demand, as a search may branch on only a few of many negatives.
        self._excluding = np.zeros((size, self.choice_words), WORD)
        self._is_filled = np.zeros(size, bool)

    def excluding(self, negatives: Array) -> Array:
        """For each negative, the set of the choices that leave it out."""
        for negative in set(negatives[~self._is_filled[negatives]].tolist()):
            word, place = divmod(negative, 64)
            choices = to_bits((self.covers[word] & (1 << place)) == 0)
            self._excluding[negative] = to_columns([choices], len(self.choices))[:, 0]
            self._is_filled[negative] = True
        return self._excluding.take(negatives, axis=0).T

    def same_factor(self, choices: Array) -> Array:
        """For each choice, the set of the choices in its factor."""
        earlier = numbers_below(self._factor_starts[choices], self.choice_words)
        return numbers_below(self._factor_stops[choices], self.choice_words) ^ earlier


def _choices(space: AttributeSpace, seed: Conjunction, negatives: Columns) -> list[Choice]:
    choices: list[Choice] = []
    everything = all_bits(len(negatives[0]))
    for order, options, excluded in tabulate(factors_of(space.orders, seed, negatives), negatives):
        factor = range(len(choices), len(choices) + len(options) - 1)
        for (element, parents), rows in zip(options[1:], excluded[1:], strict=True):
            needs = [rows & ~excluded[parent] for parent in parents]
            choices.append(Choice(order.position, element, everything ^ rows, needs, factor))
    return choices
