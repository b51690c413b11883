"""Matching the labels of test examples to a model's classes."""

import numpy as np

from conceptlearn.data.coding import named_class
from conceptlearn.data.schema import Attribute
from conceptlearn.data.table import Array, Table
from conceptlearn.errors import ConceptLearnError, listing
from conceptlearn.logic.printing import show
from conceptlearn.model.model import Model
from conceptlearn.model.verdicts import NEGATIVE, POSITIVE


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
