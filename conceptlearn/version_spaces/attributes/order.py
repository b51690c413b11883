"""The order of one attribute's constraints, from those that allow nothing up to `_`."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from conceptlearn.data.schema import Attribute
from conceptlearn.data.table import Array, Mask
from conceptlearn.logic.terms import Term
from conceptlearn.model.conditions import Test

# A set of codes or an interval, as each order sees fit. Every order shares the two ends.
type Element = Any
ANY: Element = None
EMPTY: Element = frozenset()


class Option(NamedTuple):
    """One choice within a factor, with the choices that are one step more general."""

    element: Element
    parents: tuple[int, ...]


# Choices that are made independently of other factors, such as an interval's lower bound. The
# first is always ANY, and a constraint is the meet of one choice from each factor.
type Factor = list[Option]


class Order(ABC):
    """A `seed` is the hull of the values that a constraint has to allow."""

    # Whether two constraints can have several least generalizations.
    has_several_lggs = False

    def __init__(self, position: int, attribute: Attribute) -> None:
        self.position = position
        self.attribute = attribute

    def coordinates(self, column: Array) -> Array:
        """A column of a table, as the values that this order's methods take."""
        return column

    def includes(self, general: Element, specific: Element) -> bool:
        if general is ANY or specific == EMPTY:
            return True
        return specific is not ANY and general != EMPTY and self._includes(general, specific)

    def allows(self, element: Element, value: float) -> bool:
        return element is ANY or (element != EMPTY and self._allows(element, value))

    def covers(self, element: Element, values: Array) -> Mask:
        if element is ANY or element == EMPTY:
            return np.full(len(values), element is ANY)
        return self._covers(element, values)

    def union(self, left: Element, right: Element) -> Element:
        """The hull of two hulls, which need not be a constraint of this order."""
        if self.includes(left, right):
            return left
        return right if self.includes(right, left) else self._union(left, right)

    def meet(self, left: Element, right: Element) -> Element:
        if self.includes(left, right):
            return right
        return left if self.includes(right, left) else self._meet(left, right)

    def closures(self, hull: Element) -> list[Element]:
        """The least constraints that include a hull."""
        return [hull]

    def is_free(self, hull: Element) -> bool:
        """Whether only `_` includes a hull."""
        return hull is ANY or self.closures(hull) == [ANY]

    def is_closed(self, element: Element) -> bool:
        """Whether it includes every descendant of its values, so that it can print as a set."""
        return True

    def name(self, element: Element) -> Term | None:
        """The value or node that a constraint prints as, if it has one."""
        return None

    @property
    @abstractmethod
    def cells(self) -> int:
        """How many values the constraints can tell apart."""

    @abstractmethod
    def point(self, value: float) -> Element:
        """The hull of one value. That of a missing value is ANY."""

    @abstractmethod
    def hull(self, values: Array) -> Element: ...

    @abstractmethod
    def extremes(self, values: Array) -> list[int]:
        """The positions of a few values that need the same constraints as all of them."""

    @abstractmethod
    def avoiding(self, element: Element, value: float) -> list[Element]:
        """The greatest constraints below `element` that leave out a value which it allows."""

    @abstractmethod
    def escapes(self, seed: Element, value: float, values: Array) -> Mask:
        """Which `values` some constraint above the seed allows while it excludes `value`."""

    @abstractmethod
    def factors(self, seed: Element, values: Array | None) -> list[Factor]:
        """The choices above the seed: all, or just enough to leave out any of `values`."""

    @abstractmethod
    def neighbours(self, element: Element, upward: bool) -> Iterable[Element]:
        """The constraints that are one step more general, or one step more specific."""

    @abstractmethod
    def operator(self, element: Element) -> str:
        """The operator that generalizes to a constraint other than ANY."""

    @abstractmethod
    def size(self) -> int:
        """How many constraints there are, with ANY and without EMPTY."""

    @abstractmethod
    def tests(self, element: Element) -> list[Test]:
        """A constraint other than ANY and EMPTY, as tests on this order's coordinates."""

    @abstractmethod
    def passing(self, test: Test) -> Element:
        """The hull of the values that pass a test. Raises ValueError if no hull is exact."""

    @abstractmethod
    def _includes(self, general: Element, specific: Element) -> bool: ...

    @abstractmethod
    def _allows(self, element: Element, value: float) -> bool: ...

    @abstractmethod
    def _covers(self, element: Element, values: Array) -> Mask: ...

    @abstractmethod
    def _union(self, left: Element, right: Element) -> Element: ...

    @abstractmethod
    def _meet(self, left: Element, right: Element) -> Element: ...


def chain(elements: Iterable[Element]) -> Factor:
    """A factor whose choices grow ever more specific."""
    return [Option(ANY, ()), *(Option(element, (n,)) for n, element in enumerate(elements))]
