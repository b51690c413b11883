"""Coding the rows that a model is asked about, as its own table was."""

from collections.abc import Callable, Collection
from dataclasses import replace

from conceptlearn.data.cells import Sheet
from conceptlearn.data.coding import column_name, labelled_rows
from conceptlearn.data.column import Coded, Column
from conceptlearn.data.findings import Findings
from conceptlearn.data.frames import are_numbered, frame_sheet
from conceptlearn.data.options import TableOptions
from conceptlearn.data.reading import Reading
from conceptlearn.data.schema import Attribute, Schema
from conceptlearn.data.table import Array, Table, blank_column
from conceptlearn.errors import ConceptLearnError, Location, listing, notify
from conceptlearn.logic.terms import Term, arguments, is_struct, struct
from conceptlearn.parallel import in_parallel


def conform_sheet(
    sheet: Sheet,
    schema: Schema,
    needed: Collection[int],
    options: TableOptions,
    findings: Findings | None = None,
) -> Table:
    """Only the `needed` attributes are read. The table's schema has any values that are new."""
    reading = schema.reading.with_missing(options.missing)

    def code(position: int) -> Coded:
        attribute = schema.attributes[position]
        if attribute.derived or position not in needed:
            return attribute, blank_column(attribute, sheet.rows)
        name = column_name(sheet, attribute.name, "the model needs a column")
        # A code for a missing cell, such as 0, is no such code in a count.
        own = Reading() if attribute.name in reading.aggregates else reading
        column = Column(sheet, name, options, own)
        coded = column.conformed(attribute, strict=False)
        if findings:
            findings.add_notation(attribute, column.notation)
        return coded

    coded = in_parallel(code, range(len(schema.attributes)), sheet.rows)
    attributes, columns = zip(*coded, strict=True)
    return Table.unlabelled(replace(schema, attributes=attributes), columns, sheet.rows)


def read_cells(row: Term, schema: Schema) -> Term:
    """An instance whose values are cells, with each read as it would be in a table."""
    if not is_struct(row, schema.name, schema.arity):
        return row

    def value(attribute: Attribute, cell: Term) -> Term:
        if attribute.is_coded:
            return attribute.own_spelling(cell)
        if attribute.number_of(cell) is not None or type(cell) is not str:
            return cell
        sheet = frame_sheet({attribute.name: [cell]}, "the instance")
        column = Column(sheet, attribute.name, TableOptions(), schema.reading)
        return attribute.term_of(column.conformed(attribute, strict=False)[1][0])

    cells = arguments(schema.with_codes_missing(row))
    return struct(schema.name, *map(value, schema.attributes, cells, strict=False))


def with_labels(sheet: Sheet, instances: Table, options: TableOptions) -> Table:
    """Instances that were coded for a model, with their true classes, if they have one."""
    table = read_labels(sheet, instances, options)
    if not sheet.rows:
        raise ConceptLearnError("this table has no rows of data.", Location(sheet.name))
    return labelled_rows(sheet, table).table


def read_labels(sheet: Sheet, instances: Table, options: TableOptions) -> Table:
    target, reading = instances.schema.target, instances.schema.reading
    name = column_name(sheet, options.target or target.name, "scoring needs the target column")
    column = Column(sheet, name, options, reading.with_missing(options.missing))
    target, labels = column.conformed(target, strict=False)
    return replace(instances.with_schema(target=target), labels=labels)


def named_by_position(sheet: Sheet, schema: Schema) -> Sheet:
    """Columns without names stand as in the model's table, or else as its attributes do."""
    own, target = schema.argument_names, schema.target.name
    if not are_numbered(sheet.columns) or set(own) <= sheet.columns.keys():
        return sheet
    whole = list(schema.reading.columns)
    layouts = (whole, [name for name in whole if name != target], own, [*own, target])
    if not (names := next((names for names in layouts if len(names) == len(sheet.columns)), None)):
        return sheet
    if names not in layouts[2:] or any(attribute.is_partial for attribute in schema.attributes):
        notify(f"{sheet.name} has no header, so its columns are taken as {listing(names)}.")
    return replace(sheet, columns=dict(zip(names, sheet.columns.values(), strict=True)))


def check_values(
    known: Attribute, grown: Attribute, column: Array, is_placed: Callable[[Term], bool], name: str
) -> None:
    """Tell of the values that a model never saw. `is_placed` says which it can use all the same."""
    findings = Findings(name)
    findings.add_values(known, grown, column, is_placed)
    findings.tell()
