"""A version space of clauses."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from conceptlearn.data.table import Array, Table
from conceptlearn.logic.terms import Term
from conceptlearn.model.bias import Bias
from conceptlearn.model.saving import Origin, naming_lines
from conceptlearn.model.verdicts import NEGATIVE, POSITIVE, UNKNOWN, VerdictModel
from conceptlearn.version_spaces.clauses.space import ClauseBoundaries, ClauseSpace
from conceptlearn.version_spaces.clauses.text import clause_space_lines
from conceptlearn.version_spaces.saving import relearning_lines


class ClauseSpaceModel(VerdictModel):
    """`shown` names the boundaries that the learner is about. Find-S has none, and no negatives."""

    noun = "a version space of clauses"

    def __init__(
        self,
        examples: Table,
        bias: Bias,
        describe: Callable[[Term], Term],
        shown: str,
        max_literals: int,
    ) -> None:
        self.examples, self.schema = examples, examples.schema
        self.describe, self.shown = describe, shown
        self.instances = self._described(examples)
        pairs = list(zip(self.instances, examples.positives(), strict=True))
        self._positives = [instance for instance, positive in pairs if positive]
        negatives = [instance for instance, positive in pairs if not positive and shown]
        if not (self._positives or shown):  # Find-S still needs the examples' shape.
            negatives, max_literals = self.instances, 0
        self.members = ClauseBoundaries(bias, self._positives, negatives, max_literals)

    @cached_property
    def space(self) -> ClauseSpace:
        """The space of a trace, which may look ahead no further than the first positive."""
        own, first = self.members.space, next(iter(self._positives), None)
        return ClauseSpace(own.bias, self.instances, first, own.max_literals)

    def _described(self, table: Table) -> list[Term]:
        return [self.describe(table.instance(row)) for row in range(len(table))]

    def predict(self, table: Table) -> Array:
        instances, members = self._described(table), self.members
        if not self.shown:
            covered = [members.space.covers(members.least, instance) for instance in instances]
            return np.where(covered, POSITIVE, NEGATIVE)
        return np.select(list(members.verdicts(instances)), [POSITIVE, NEGATIVE], UNKNOWN)

    interface = "version space"
    uses_facts = True

    def can_place(self, position: int, value: Term) -> bool:
        return True

    def lines(self, most_rules: int | None = None) -> Iterator[str]:
        return clause_space_lines(self)

    def boundaries(self) -> dict[str, Iterator[Term]]:
        return {"S": self.members.specific(), "G": self.members.general()}

    def saved_lines(self, origin: Origin) -> Iterator[str]:
        yield from naming_lines(self.schema)
        yield from relearning_lines(origin, self.examples, range(len(self.examples)))
