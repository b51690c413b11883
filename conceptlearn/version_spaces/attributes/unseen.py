"""Values that no example had, but for which a hierarchy or an operator has a place."""

from dataclasses import replace

import numpy as np

from conceptlearn.data.instances import code_values
from conceptlearn.data.schema import Schema
from conceptlearn.data.table import Table
from conceptlearn.logic.terms import Term
from conceptlearn.model.bias import Bias
from conceptlearn.version_spaces.attributes.order import Order
from conceptlearn.version_spaces.attributes.space import AttributeSpace
from conceptlearn.version_spaces.attributes.value_sets import ValueSets


def space_for(space: AttributeSpace, examples: Table, asked: Table) -> tuple[AttributeSpace, Table]:
    """A space that knows the new values of a table too, and the examples under its codes."""
    bias = space.bias
    if not bias.taxonomy or not any(_has_unseen_values(o, asked, bias) for o in space.orders):
        return space, examples
    examples = examples.with_schema(attributes=asked.schema.attributes)
    # New numbers must not become cut points.
    ranges = [order.position for order in space.orders if not isinstance(order, ValueSets)]
    new = asked.blanked(ranges).with_schema(target=examples.schema.target)
    return AttributeSpace(examples.followed_by(new), bias), examples


def one_row(schema: Schema, table: Table, row: int) -> Table:
    """A row of a table, under the schema with only that row's new values."""
    attributes, columns = [], []
    pairs = zip(schema.attributes, table.schema.attributes, strict=True)
    for (own, theirs), cell in zip(pairs, table.row(row), strict=True):
        opened = replace(own, open=own.is_coded)
        grown, column = code_values(opened, [theirs.term_of(cell)], strict=True)
        attributes.append(replace(grown, open=own.open))
        columns.append(column)
    return Table.unlabelled(replace(schema, attributes=tuple(attributes)), columns, 1)


def _has_unseen_values(order: Order, table: Table, bias: Bias) -> bool:
    """Whether an unseen value has a place in a hierarchy. The rest share `other_code`."""
    if not isinstance(order, ValueSets) or not order.attribute.open:
        return False
    attribute, column = table.schema.attributes[order.position], table.columns[order.position]
    unseen = np.unique(column[order.coordinates(column) == order.attribute.other_code])
    return any(has_place(order, value, bias) for value in map(attribute.term_of, unseen.tolist()))


def has_place(order: Order, value: Term, bias: Bias) -> bool:
    if not isinstance(order, ValueSets):
        return False
    return value in order.named or bool(bias.links_from(value, order.attribute.name))
