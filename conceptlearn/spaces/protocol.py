"""What the textbook's searches need to know of a hypothesis space."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import islice
from typing import Generic, Protocol, TypeVar

from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.terms import Term

H = TypeVar("H")
Instance = TypeVar("Instance", contravariant=True)


class Space(Protocol[H, Instance]):
    """Hypotheses, ordered from `bottom`, which covers nothing, to `top`."""

    top: H
    bottom: H

    def covers(self, hypothesis: H, instance: Instance) -> bool: ...

    def more_general(self, general: H, specific: H) -> bool:
        """True for equal hypotheses too."""

    def generalizations(self, hypothesis: H, instance: Instance) -> list[H]:
        """The least generalizations that cover the instance."""

    def specializations(self, hypothesis: H, instance: Instance) -> list[H]:
        """The least specializations that do not cover the instance."""

    def operators(self, specific: H, general: H) -> list[str]:
        """The names of the operators that lead from one to the other."""

    def term(self, hypothesis: H) -> Term: ...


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


class Boundaries(Generic[H]):
    """A version space, known by its most specific and its most general members."""

    def specific(self) -> Iterator[H]:
        raise NotImplementedError

    def general(self) -> Iterator[H]:
        raise NotImplementedError

    def is_collapsed(self) -> bool:
        return next(self.specific(), None) is None

    def status(self) -> Status:
        if self.is_collapsed():
            return Status.COLLAPSED
        alone = list(islice(self.specific(), 2)) == [next(self.general())]
        return Status.CONVERGED if alone else Status.OPEN
