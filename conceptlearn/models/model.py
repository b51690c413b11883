"""What every model can do."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import TYPE_CHECKING

from conceptlearn.data.schema import Attribute, Schema
from conceptlearn.data.table import Array, Table
from conceptlearn.errors import ConceptLearnError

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

    @abstractmethod
    def predict(self, table: Table) -> Array: ...

    def probabilities(self, table: Table) -> Array:
        """One row for each instance, and one column for each outcome."""
        raise ConceptLearnError(f"{self.noun} gives no probabilities. Learn a tree or rules.")

    def decision_list(self) -> DecisionList:
        raise ConceptLearnError(f"{self.noun} is not made of clauses. Learn a tree or rules.")
