"""A model's answers on test examples, beside their labels in the same codes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from conceptlearn.data.coding import named_class
from conceptlearn.data.schema import Attribute
from conceptlearn.data.table import Array, Table
from conceptlearn.errors import ConceptLearnError, listing
from conceptlearn.logic.printing import show
from conceptlearn.model.model import Model
from conceptlearn.model.verdicts import NEGATIVE, POSITIVE, UNKNOWN


class Predictions(NamedTuple):
    """The true labels and a model's answers in the same codes, with any class probabilities."""

    outcomes: Attribute
    truth: Array
    answers: Array
    probabilities: Array | None
    # How many of the answers are `unknown`.
    abstentions: int = 0

    @classmethod
    def of(cls, model: Model, table: Table, with_probabilities: bool = True) -> Predictions:
        probabilities = None
        if with_probabilities and model.has_probabilities and not model.gives_verdicts:
            probabilities = model.probabilities(table)
        answers = model.predict(table)
        abstentions = int(np.sum(answers == UNKNOWN)) if model.gives_verdicts else 0
        return cls(*truth_for(model, table), answers, probabilities, abstentions)

    @classmethod
    def concatenate(cls, parts: Sequence[Predictions]) -> Predictions:
        outcomes, truth, answers, probabilities, abstentions = zip(*parts, strict=True)
        shares = None if probabilities[0] is None else np.concatenate(probabilities)
        return cls(
            outcomes[0], np.concatenate(truth), np.concatenate(answers), shares, sum(abstentions)
        )

    @property
    def score(self) -> float:
        """The accuracy, or for a numeric target the root mean squared error."""
        if self.outcomes.is_coded:
            return float(np.mean(self.truth == self.answers))
        return float(np.sqrt(np.mean(np.square(self.truth - self.answers))))


def with_positive(model: Model, table: Table, stated: object) -> Table:
    """Set a test table's positive class: the model's own, or else the `stated` one."""
    target, own = table.schema.target, model.outcomes.values
    used = [target.term_of(code) for code in np.unique(table.labels)]
    known = {*own, *model.schema.target.values}
    if own[0] in used or known.issuperset(used):
        return table.with_schema(positive=own[0])
    if stated is None:
        raise ConceptLearnError(
            f"the model's positive class is {show(own[0])}, but these examples have"
            f" {listing(map(show, used))}. Say which class is positive, with --positive."
        )
    return table.with_schema(positive=named_class(target.extended(own[:1]), stated))


def truth_for(model: Model, table: Table) -> tuple[Attribute, Array]:
    """The model's outcomes, with any class that it lacks, and the examples' labels among them."""
    outcomes, target = model.outcomes, table.schema.target
    if model.gives_verdicts:
        return outcomes, np.where(table.positives(), POSITIVE, NEGATIVE)
    if not outcomes.is_coded:
        return outcomes, table.labels
    if not target.is_coded:
        raise ConceptLearnError(
            f"{model.noun} gives no numbers to score against {target.name}. Use describe_model."
        )
    outcomes = outcomes.extended(target.values)
    return outcomes, np.array([0, *map(outcomes.code_of, target.values)]).take(table.labels)
