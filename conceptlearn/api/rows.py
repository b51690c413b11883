"""The rows that a model is asked about, from whatever a caller gives."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from conceptlearn.api.inputs import ProgramSheet, sheet_of
from conceptlearn.data.cells import Sheet
from conceptlearn.data.coding import named_class
from conceptlearn.data.instances import with_derived
from conceptlearn.data.new_rows import check_values, conform_sheet, named_by_position, with_labels
from conceptlearn.data.options import TableOptions
from conceptlearn.data.table import Array, Table
from conceptlearn.errors import Location
from conceptlearn.evaluation.predictions import with_positive
from conceptlearn.files import protecting
from conceptlearn.knowledge.learned import Learned
from conceptlearn.knowledge.loading.new_facts import with_background


def sheet_for(learned: Learned, source: Any, options: Mapping[str, Any]) -> Sheet:
    with protecting(learned.knowledge.files):
        return sheet_of(source, TableOptions.of(**options), learned.model.schema.reading)


def coded_rows(
    learned: Learned, sheet: Sheet, options: Mapping[str, Any], every_column: bool = False
) -> Table:
    """The rows, typed as the model's examples were."""
    model, given = learned.model, TableOptions.of(**options)
    schema = model.schema
    derived = [position for position in model.reads if position >= schema.arity]
    needed = range(schema.arity) if derived or every_column else model.reads
    sheet = named_by_position(sheet, schema)
    computed: dict[int, Array] = {}
    if schema.reading.aggregates:
        from conceptlearn.data.databases.new_rows import aggregate_columns

        computed = aggregate_columns(sheet, schema, needed, given)
    table = conform_sheet(sheet, schema, set(needed) - computed.keys(), given)
    columns = (computed.get(n, column) for n, column in enumerate(table.columns))
    table = replace(table, columns=tuple(columns))
    for n in sorted(set(model.reads) - set(derived)):
        known, grown = schema.attributes[n], table.schema.attributes[n]
        check_values(known, grown, table.columns[n], partial(model.can_place, n), sheet.name)
    return with_derived(table, derived, learned.knowledge.derive, strict=False)


def asked_rows(
    learned: Learned, source: Any, options: Mapping[str, Any], every_column: bool = False
) -> tuple[Learned, Table]:
    """The rows, and the model as it stands with any background that comes with them."""
    sheet = sheet_for(learned, source, options)
    if isinstance(sheet, ProgramSheet):
        learned = with_background(learned, sheet.knowledge, Location(sheet.name))
        sheet = sheet.named_like(learned.model.schema)
    return learned, coded_rows(learned, sheet, options, every_column)


def labelled_rows(
    learned: Learned, source: Any, options: Mapping[str, Any]
) -> tuple[Learned, Table]:
    """Like `asked_rows`, with the true classes."""
    given, sheet = TableOptions.of(**options), sheet_for(learned, source, options)
    learned, rows = asked_rows(learned, sheet, options)
    own = sheet.knowledge.state.schema if isinstance(sheet, ProgramSheet) else None
    if own and not given.target and rows.schema.target.name not in sheet.columns:
        given = replace(given, target=own.target.name)
    table = with_labels(named_by_position(sheet, rows.schema), rows, given)
    positive = own.positive if own and given.positive is None else given.positive
    if learned.model.gives_verdicts:
        return learned, with_positive(learned.model, table, positive)
    if (known := learned.model.outcomes) == rows.schema.target:
        check_values(known, table.schema.target, table.labels, lambda _: False, sheet.name)
    if positive is not None:
        table = table.with_schema(positive=named_class(table.schema.target, positive))
    return learned, table
