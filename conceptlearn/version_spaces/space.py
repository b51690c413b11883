"""The protocol of a hypothesis space: all that the four algorithms know of their hypotheses."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from conceptlearn.data.table import Mask, Table
from conceptlearn.logic.terms import Term

# What an instance is depends on the space: a row of coded values, or a clause.
Instance = Any


class Example(NamedTuple):
    row: int
    instance: Instance
    is_positive: bool


class Language[H](Protocol):
    """Hypotheses, ordered from `bottom`, which covers nothing, to `top`."""

    top: H
    bottom: H

    def more_general(self, general: H, specific: H) -> bool:
        """True for equal hypotheses too."""

    def term(self, hypothesis: H) -> Term: ...


class Space[H](Language[H], Protocol):
    """A language that can be searched."""

    def instances(self, table: Table) -> Sequence[Instance]: ...

    def covers(self, hypothesis: H, instance: Instance) -> bool: ...

    def covered_rows(self, hypothesis: H, table: Table) -> Mask:
        """`covers`, for a whole table."""

    def generalizations(self, hypothesis: H, instance: Instance) -> list[H]:
        """The minimal generalizations that cover the instance."""

    def specializations(self, hypothesis: H, instance: Instance) -> list[H]:
        """The minimal specializations that do not cover the instance."""

    def least_generalization(self, hypothesis: H, positives: Sequence[Instance]) -> H:
        """A most specific hypothesis for the positives, given one for all but the last."""

    def operators(self, specific: H, general: H) -> list[str]:
        """The names of the operators that lead from one to the other."""
