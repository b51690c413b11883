"""The right answers, in a model's own codes."""

import numpy as np

from conceptlearn.data.schema import Attribute
from conceptlearn.data.table import Array, Table
from conceptlearn.models.concepts import NEGATIVE, POSITIVE, Verdicts
from conceptlearn.models.model import Model


def truth_for(model: Model, table: Table) -> tuple[Attribute, Array]:
    """The model's outcomes, with any class that it lacks, and the examples' labels among them."""
    outcomes, target = model.outcomes, table.schema.target
    if isinstance(model, Verdicts):
        return outcomes, np.where(table.positives(), POSITIVE, NEGATIVE)
    if not outcomes.is_coded:
        return outcomes, table.labels
    outcomes = outcomes.extended(target.values)
    return outcomes, np.array([0, *map(outcomes.code_of, target.values)]).take(table.labels)
