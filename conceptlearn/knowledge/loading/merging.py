"""One version space from two that were learned from separate examples."""

from dataclasses import replace

import numpy as np

from conceptlearn.data.coding import Loaded
from conceptlearn.data.instances import code_values, shape
from conceptlearn.data.schema import Attribute
from conceptlearn.data.table import Array, Table
from conceptlearn.errors import ConceptLearnError, Location
from conceptlearn.knowledge.learned import Learned
from conceptlearn.knowledge.predicates import new_knowledge
from conceptlearn.knowledge.state import State
from conceptlearn.logic.printing import brief
from conceptlearn.model.verdicts import NEGATIVE, POSITIVE, VERDICTS


def merged(first: Learned, second: Learned) -> Learned:
    """It has its own knowledge base, with the first one's clauses and the examples of both."""
    knowledge, source = new_knowledge(), first.knowledge.database
    knowledge.database.operators = source.operators
    for key in source.own_keys():
        if key != ("positive", 1):
            knowledge.database.define(key, source.is_tabled(key), source.procedure(key).clauses())
    loaded = _both(first.state, second.state)
    knowledge.supply([lambda *_: loaded], [])
    return knowledge.learn(first.name or "", vars(first.options))


def _both(first: State, second: State) -> Loaded:
    ours, theirs = first.problem.table, second.problem.table
    schema = ours.schema
    if set(schema.argument_names) != set(theirs.schema.argument_names):
        shapes = f"{brief(shape(schema))} and {brief(shape(theirs.schema))}"
        raise ConceptLearnError(f"these spaces have different attributes: {shapes}.")
    attributes, columns = [], []
    for attribute, column in zip(schema.attributes[: schema.arity], ours.columns, strict=False):
        n = theirs.schema.positions[attribute.name]
        grown, more = _recoded(theirs.schema.attributes[n], theirs.columns[n], attribute)
        attributes.append(grown)
        columns.append(np.concatenate([column, more]))
    target = Attribute(schema.target.name, values=VERDICTS[:2])
    schema = replace(schema, attributes=tuple(attributes), target=target, positive=None)
    labels = np.where(np.concatenate([ours.positives(), theirs.positives()]), POSITIVE, NEGATIVE)

    def locate(row: int) -> Location:
        later = row - len(ours)
        place = first.examples.locate(row) if later < 0 else second.examples.locate(later)
        return place or Location("an added example")

    return Loaded(Table(schema, tuple(columns), labels.astype(np.uint8)), locate)


def _recoded(source: Attribute, column: Array, target: Attribute) -> tuple[Attribute, Array]:
    cells, inverse = np.unique(column, return_inverse=True)
    grown, codes = code_values(target, [source.term_of(cell) for cell in cells], strict=True)
    return grown, codes[inverse]
