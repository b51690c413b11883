"""Models made of first-order clauses: a learned program, and a version space of clauses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, NoReturn

import numpy as np

from conceptlearn.data.schema import Schema
from conceptlearn.data.table import Array, Table
from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.control import holds
from conceptlearn.logic.database import Database, Layer
from conceptlearn.logic.terms import Indicator, Term
from conceptlearn.models.concepts import NEGATIVE, POSITIVE, UNKNOWN, Verdicts
from conceptlearn.spaces.bias import Bias
from conceptlearn.spaces.clause_space import ClauseBoundaries, ClauseSpace


class Coverage(NamedTuple):
    positives: int
    negatives: int


class Report(NamedTuple):
    """How a search went. `nearest` is the best clause that it found and could not use."""

    coverage: Coverage
    examples: Coverage
    by_clause: list[Coverage | None]
    stopped_by: str = ""
    nearest: tuple[Term, Coverage] | None = None


class Relational(Verdicts):
    """Its instances name objects, which facts describe. New names are to be expected."""

    def can_place(self, position: int, value: Term) -> bool:
        return True


@dataclass(eq=False)
class Program(Relational):
    """Clauses for the examples' own predicate, over the background knowledge."""

    schema: Schema
    database: Database
    clauses: Sequence[Term]
    tabled: bool = False
    report: Report | None = None
    noun = "a logic program"

    @property
    def key(self) -> Indicator:
        return self.schema.name, self.schema.arity

    def decision_list(self) -> NoReturn:
        raise ConceptLearnError(
            "a logic program is not a list of rules over attributes. Query it, or export it to"
            " prolog."
        )

    def install(self, database: Database | None = None) -> None:
        """Add the clauses to the program, where they answer queries like any other."""
        database = database or self.database
        database.define(self.key, self.tabled)
        for clause in self.clauses:
            database.add(clause, origin=Program)

    def uninstall(self) -> None:
        procedure = self.database.procedure(self.key)
        for clause in list(procedure.clauses()):
            if clause.origin is Program:
                procedure.erase(clause)

    def predict(self, table: Table) -> Array:
        world = Layer(self.database)
        # Only the learned clauses answer, as in a saved model.
        for clause in list(world.own(self.key).clauses()):
            clause.procedure.erase(clause)
        self.install(world)
        proved = [holds(world, table.instance(row)) for row in range(len(table))]
        return np.where(proved, POSITIVE, NEGATIVE)


class ClauseSpaceModel(Relational):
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
