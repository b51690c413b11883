"""The rows that a model is asked about, from whatever a caller gives."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Protocol

from conceptlearn.api.inputs import ProgramSheet, rows_of
from conceptlearn.data.cells import Sheet
from conceptlearn.data.coding import named_class
from conceptlearn.data.findings import Findings
from conceptlearn.data.instances import with_derived
from conceptlearn.data.new_rows import conform_sheet, named_by_position, read_labels, with_labels
from conceptlearn.data.options import TableOptions
from conceptlearn.data.partitioned.partitions import Rows
from conceptlearn.data.partitioned.sources import whole_sheet
from conceptlearn.data.table import Array, Table
from conceptlearn.errors import Location
from conceptlearn.evaluation.predictions import with_positive
from conceptlearn.files import protecting
from conceptlearn.knowledge.learned import Learned
from conceptlearn.knowledge.loading.new_facts import with_background
from conceptlearn.model.model import Model

type Options = Mapping[str, Any]
type Job[T] = Callable[[Model, Table, Sheet], T]


class Portable(Protocol):
    """A model that can be sent to another process."""

    learned: Learned


def rows_for(learned: Learned, source: Any, options: Options) -> Rows:
    with protecting(learned.knowledge.files):
        return rows_of(source, TableOptions.of(**options), learned.model.schema.reading)


def map_rows[T](
    job: Job[T], model: Portable, source: Any, options: Options, labelled: bool = False
) -> Iterator[T]:
    """The job's result for each partition. What was found in them is told before the last."""
    rows = rows_for(model.learned, source, options)
    if isinstance(rows, Sheet):
        learned, table = (labelled_rows if labelled else asked_rows)(model.learned, rows, options)
        yield job(learned.model, table, rows)
        return
    findings, waiting = Findings(rows.name), list[T]()
    for results, found in rows.map(partial(on_partition, job, model, options, labelled)):
        findings.merge(found)
        if results:
            yield from waiting
            waiting = results
    findings.tell()
    yield from waiting


def on_partition[T](
    job: Job[T], model: Portable, options: Options, labelled: bool, _: int, sheet: Sheet
) -> tuple[list[T], Findings]:
    """A partition may have no labelled rows, and then has no result."""
    findings, read = Findings(sheet.name), labelled_rows if labelled else asked_rows
    learned, table = read(model.learned, sheet, options, findings=findings)
    return [job(learned.model, table, sheet)] if len(table) or not labelled else [], findings


def asked_rows(
    learned: Learned,
    source: Any,
    options: Options,
    every_column: bool = False,
    findings: Findings | None = None,
) -> tuple[Learned, Table]:
    """All the rows, and the model as it stands with any background that comes with them.

    With `findings`, what is noticed is added to them, and is not yet told.
    """
    sheet = whole_sheet(rows_for(learned, source, options))
    if isinstance(sheet, ProgramSheet):
        learned = with_background(learned, sheet.knowledge, Location(sheet.name))
        sheet = sheet.named_like(learned.model.schema)
    own = findings or Findings(sheet.name)
    table = _coded(learned, sheet, TableOptions.of(**options), every_column, own)
    if own is not findings:
        own.tell()
    return learned, table


def labelled_rows(
    learned: Learned, source: Any, options: Options, findings: Findings | None = None
) -> tuple[Learned, Table]:
    """Like `asked_rows`, with the true classes."""
    given, sheet = TableOptions.of(**options), whole_sheet(rows_for(learned, source, options))
    learned, rows = asked_rows(learned, sheet, options, findings=findings)
    own = sheet.knowledge.state.schema if isinstance(sheet, ProgramSheet) else None
    if own and not given.target and rows.schema.target.name not in sheet.columns:
        given = replace(given, target=own.target.name)
    named, found = named_by_position(sheet, rows.schema), findings or Findings(sheet.name)
    if findings:
        table = findings.labelled(read_labels(named, rows, given))
    else:
        table = with_labels(named, rows, given)
    positive = own.positive if own and given.positive is None else given.positive
    if learned.model.gives_verdicts:
        return learned, with_positive(learned.model, table, positive)
    if (known := learned.model.outcomes) == rows.schema.target:
        found.add_values(known, table.schema.target, table.labels, lambda _: False)
    if found is not findings:
        found.tell()
    if positive is not None:
        table = table.with_schema(positive=named_class(table.schema.target, positive))
    return learned, table


def _coded(
    learned: Learned, sheet: Sheet, options: TableOptions, every_column: bool, findings: Findings
) -> Table:
    """The rows, typed as the model's examples were."""
    model, schema = learned.model, learned.model.schema
    derived = [position for position in model.reads if position >= schema.arity]
    needed = range(schema.arity) if derived or every_column else model.reads
    sheet = named_by_position(sheet, schema)
    computed: dict[int, Array] = {}
    if schema.reading.aggregates:
        from conceptlearn.data.databases.new_rows import aggregate_columns

        computed = aggregate_columns(sheet, schema, needed, options)
    table = conform_sheet(sheet, schema, set(needed) - computed.keys(), options, findings)
    columns = (computed.get(n, column) for n, column in enumerate(table.columns))
    table = replace(table, columns=tuple(columns))
    for n in sorted(set(model.reads) - set(derived)):
        known, grown = schema.attributes[n], table.schema.attributes[n]
        findings.add_values(known, grown, table.columns[n], partial(model.can_place, n))
    return with_derived(table, derived, learned.knowledge.derive, strict=False)
