"""What every model can do."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

from conceptlearn.data.schema import Attribute, Schema
from conceptlearn.data.table import Array, Table
from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.terms import Struct, Term

if TYPE_CHECKING:
    from conceptlearn.models.rules import DecisionList


class Model(ABC):
    schema: Schema
    # How messages name this kind of model.
    noun = "this model"

    @property
    def outcomes(self) -> Attribute:
        """The attribute in whose codes or numbers `predict` answers."""
        return self.schema.target

    @property
    def reads(self) -> Collection[int]:
        """The attributes on which predictions depend."""
        return range(len(self.schema.attributes))

    @property
    def has_probabilities(self) -> bool:
        return self.outcomes.is_coded and type(self).probabilities is not Model.probabilities

    def can_place(self, position: int, value: Term) -> bool:
        """Whether it makes sense of a value of this attribute that no example had."""
        return False

    @abstractmethod
    def predict(self, table: Table) -> Array: ...

    def probabilities(self, table: Table) -> Array:
        """One row for each instance, and one column for each outcome."""
        raise ConceptLearnError(f"{self.noun} gives no probabilities. Learn a tree or rules.")

    def reasons(self, table: Table) -> Iterable[list[Struct]] | None:
        """For each instance, the grounds for its answer. None says that the rules give them."""
        return None

    def parts(self) -> dict[str, Term] | None:
        """What a model that is not made of clauses is saved as."""
        return None

    def summary(self) -> Sequence[str | list[str]] | None:
        """What a model that is not made of clauses prints as: lines, and the rows of one table."""
        return None

    def details(self, examples: Table) -> list[Term]:
        """Its parts as facts to query. Without the examples, they are named by their numbers."""
        return []

    def decision_list(self) -> DecisionList:
        raise ConceptLearnError(f"{self.noun} is not made of clauses. Learn a tree or rules.")
