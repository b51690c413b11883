"""What can be asked of a version space, whatever its hypotheses are."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import islice
from random import Random
from typing import Any, Protocol, cast

from conceptlearn.data.table import Mask
from conceptlearn.errors import ConceptLearnError
from conceptlearn.version_spaces.space import Language, Space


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


class VersionSpace[H](ABC):
    """A version space, known by its most specific and its most general members."""

    space: Language[H]

    @abstractmethod
    def specific(self) -> Iterator[H]: ...

    @abstractmethod
    def general(self) -> Iterator[H]: ...

    @abstractmethod
    def members(self) -> Iterator[H]:
        """Every member, once, found as it is asked for."""

    @abstractmethod
    def __contains__(self, hypothesis: H) -> bool: ...

    @abstractmethod
    def verdicts(self, instances: Any) -> tuple[Mask, Mask]:
        """The instances that every member covers, and those that none does."""

    @abstractmethod
    def tally(self, free_bits: list[int]) -> Tally:
        """Counts and votes. A member weighs 2 to the sum of its free attributes' `free_bits`."""

    def covering(self, instance: Any) -> Iterator[H]:
        """Some members that cover an instance, if any does."""
        space = cast(Space[H], self.space)
        return (member for member in self.general() if space.covers(member, instance))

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
