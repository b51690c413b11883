"""Columns that name the examples, and so say nothing about any other."""

import numpy as np

from conceptlearn.data.schema import Attribute, Kind
from conceptlearn.data.table import Array, Table


def without_identifiers(table: Table) -> Table:
    """Blank the nominal columns in which nearly every row has a value of its own."""
    pairs = enumerate(zip(table.schema.attributes, table.columns, strict=True))
    return table.blanked([position for position, pair in pairs if _is_identifier(*pair)])


def _is_identifier(attribute: Attribute, column: Array) -> bool:
    if attribute.kind is not Kind.NOMINAL or 2 * len(attribute.values) < len(column):
        return False
    return len(column) > 2 and 0.9 * len(column) < int(np.count_nonzero(np.bincount(column) == 1))
