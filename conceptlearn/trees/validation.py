"""The user's own validation table, against which a tree is pruned."""

from functools import partial
from pathlib import Path

from conceptlearn.data.new_rows import check_values, conform_sheet, named_by_position, with_labels
from conceptlearn.data.options import TableOptions
from conceptlearn.data.readers import read_sheet
from conceptlearn.data.table import Table
from conceptlearn.errors import ConceptLearnError
from conceptlearn.trees.tree import Tree


def read_validation(file: str, tree: Tree) -> Table:
    """The file's labelled rows, coded as the tree's examples were."""
    schema, options = tree.schema, TableOptions()
    if file == "-":
        raise ConceptLearnError("a validation table is read more than once. Put it in a file.")
    for attribute in (schema.attributes[position] for position in tree.reads):
        if attribute.derived or attribute.name in schema.reading.aggregates:
            raise ConceptLearnError(
                f"the tree tests '{attribute.name}', which is computed, and a validation table"
                " gives only columns. Drop validation, and set prune=reduced_error."
            )
    sheet = named_by_position(read_sheet(Path(file), options), schema)
    rows = with_labels(sheet, conform_sheet(sheet, schema, tree.reads, options), options)
    for position in tree.reads:
        known, grown = schema.attributes[position], rows.schema.attributes[position]
        can_place = partial(tree.can_place, position)
        check_values(known, grown, rows.columns[position], can_place, sheet.name)
    check_values(schema.target, rows.schema.target, rows.labels, lambda _: False, sheet.name)
    return rows
