"""What the textbook's searches need to know of a hypothesis space."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import islice
from random import Random
from typing import Any, Generic, Protocol, TypeVar

from conceptlearn.data.table import Mask
from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.terms import Term

H = TypeVar("H")
Instance = TypeVar("Instance", contravariant=True)


class Language(Protocol[H]):
    """Hypotheses, ordered from `bottom`, which covers nothing, to `top`."""

    top: H
    bottom: H

    def more_general(self, general: H, specific: H) -> bool:
        """True for equal hypotheses too."""

    def term(self, hypothesis: H) -> Term: ...


class Space(Language[H], Protocol[H, Instance]):
    """A language that can be searched."""

    def covers(self, hypothesis: H, instance: Instance) -> bool: ...

    def generalizations(self, hypothesis: H, instance: Instance) -> list[H]:
        """The least generalizations that cover the instance."""

    def specializations(self, hypothesis: H, instance: Instance) -> list[H]:
        """The least specializations that do not cover the instance."""

    def operators(self, specific: H, general: H) -> list[str]:
        """The names of the operators that lead from one to the other."""


class Status(StrEnum):
    OPEN = "open"
    CONVERGED = "converged"
    COLLAPSED = "collapsed"


class Collapsed(ConceptLearnError):
    def __init__(self) -> None:
        super().__init__(
            "the version space has collapsed: no hypothesis fits all the examples."
            " Ask conflict(Examples) for those that clash."
        )


class Tally(Protocol):
    """The members of a version space, weighed by a prior."""

    total: int

    def vote(self, instance: Any) -> int:
        """The weight of the members that cover an instance."""

    def sample(self, random: Random) -> Any: ...


class Boundaries(ABC, Generic[H]):
    """A version space, known by its most specific and its most general members."""

    space: Language[H]

    @abstractmethod
    def specific(self) -> Iterator[H]: ...

    @abstractmethod
    def general(self) -> Iterator[H]: ...

    @abstractmethod
    def __contains__(self, hypothesis: H) -> bool: ...

    @abstractmethod
    def verdicts(self, instances: Any) -> tuple[Mask, Mask]:
        """The instances that every member covers, and those that none does."""

    @abstractmethod
    def tally(self, saved: list[int]) -> Tally:
        """Leaving an attribute free doubles a member's weight `saved` times."""

    def cheapest(self, costs: Sequence[int]) -> Iterator[H]:
        """G, by the summed cost of the attributes that each member constrains."""
        return self.general()

    def is_collapsed(self) -> bool:
        return next(self.specific(), None) is None

    def status(self) -> Status:
        if self.is_collapsed():
            return Status.COLLAPSED
        first, *others = islice(self.specific(), 2)
        alone = not others and self.space.more_general(first, next(self.general()))
        return Status.CONVERGED if alone else Status.OPEN
