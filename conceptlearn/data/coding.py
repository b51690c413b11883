"""From a sheet to a coded table of examples. Every column is judged here, for all learners."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from conceptlearn.data.aggregates import Linked
from conceptlearn.data.cells import Sheet
from conceptlearn.data.column import Column
from conceptlearn.data.frames import check_width
from conceptlearn.data.identifiers import (
    MOST_GROUPS,
    ROWS_OF_WORDS,
    has_sure_name,
    is_identifier,
    with_identifiers_marked,
)
from conceptlearn.data.instances import foreign_value
from conceptlearn.data.nominal import cell_term
from conceptlearn.data.options import TableOptions
from conceptlearn.data.reading import Reading
from conceptlearn.data.schema import Attribute, Kind, Schema
from conceptlearn.data.table import Array, Mask, Table, is_missing
from conceptlearn.data.words import tidy_text
from conceptlearn.errors import ConceptLearnError, Location, notify, plural, suggestion
from conceptlearn.logic.terms import Term
from conceptlearn.parallel import in_parallel

if TYPE_CHECKING:
    from conceptlearn.data.partitioned.population import Population

INSTANCE_NAME = "row"


class Loaded(NamedTuple):
    """A table, and where each of its rows came from."""

    table: Table
    locate: Callable[[int], Location]
    # The rows of the sheet that were kept, unless all were.
    rows: Array | None = None
    linked: Linked | None = None
    # Set where the table is a sample.
    population: Population | None = None


class _Typed(NamedTuple):
    attribute: Attribute
    column: Array
    notation: str
    has_thousands: bool


def code_sheet(
    sheet: Sheet, options: TableOptions, declared: Mapping[str, Attribute], reading: Reading
) -> Loaded:
    """Code examples. Columns without a declared attribute get their type from their cells."""
    options = _with_exact_names(sheet, options)
    reading = reading.with_missing(options.missing)
    kept = [name for name in sheet.columns if name not in options.ignore]
    _check_size(sheet, len(kept), options.labelled)
    target = target_name(sheet, options)
    names = [name for name in kept if name != target] + ([target] if target else [])

    def code(name: str) -> _Typed:
        column = Column(sheet, name, options, reading)
        if name in declared:
            coded = column.conformed(declared[name], strict=True)
        else:
            coded = column.target() if name == target else column.inferred()
        return _Typed(*coded, column.notation, column.has_thousands)

    typed = in_parallel(code, names, sheet.rows)
    reading = replace(_as_read(reading, typed, options), columns=tuple(sheet.columns))
    attributes, columns, _, _ = zip(*typed, strict=True)
    if target:
        positive = named_class(attributes[-1], options.positive)
        schema = Schema(INSTANCE_NAME, attributes[:-1], attributes[-1], positive, reading=reading)
        table = Table(schema, columns[:-1], columns[-1])
    else:
        table = _unlabelled_table(attributes, columns, reading)
    table, locate, rows, *_ = labelled_rows(sheet, table) if target else _filled_rows(sheet, table)
    stated = {*options.nominal, *options.numeric}
    if target and not (options.target or target in stated or target in declared):
        table = _with_target_questioned(table)
    unnamed = first if (first := next(iter(sheet.columns))) in sheet.unnamed else ""
    table = with_identifiers_marked(table, stated | listed_names(declared), unnamed)
    for name in (name for name in sheet.unnamed if name in kept):
        if not any(a.is_identifier and a.name == name for a in table.schema.attributes):
            position = list(sheet.columns).index(name) + 1
            notify(f"{sheet.name}: column {position} has no name, so it is called {name}.")
    return Loaded(table, locate, rows)


def target_name(sheet: Sheet, options: TableOptions) -> str:
    """Empty if no column is the target."""
    options = _with_exact_names(sheet, options)
    kept = (name for name in reversed(sheet.columns) if name not in options.ignore)
    return options.target or (next(kept, "") if options.labelled else "")


def listed_names(declared: Mapping[str, Attribute]) -> set[str]:
    """The attributes whose declarations say that they are no identifiers."""
    return {name for name, attribute in declared.items() if not attribute.open}


def _as_read(reading: Reading, typed: list[_Typed], options: TableOptions) -> Reading:
    def notations(is_date: bool, stated: str | None) -> dict[str, str]:
        """A column that shows none has that of the others."""
        own = [
            c
            for c in typed
            if not c.attribute.is_coded and (c.attribute.kind is Kind.DATE) == is_date
        ]
        shown = [column.notation for column in own if column.notation]
        usual = max(shown, key=shown.count) if shown else stated
        return {c.attribute.name: chosen for c in own if (chosen := c.notation or usual)}

    return replace(
        reading,
        decimal={**reading.decimal, **notations(False, options.decimal)},
        dates={**reading.dates, **notations(True, options.dates)},
        thousands=(*reading.thousands, *(c.attribute.name for c in typed if c.has_thousands)),
    )


def _with_target_questioned(table: Table) -> Table:
    """Nobody chose the last column, and it may be one of names."""
    target = table.schema.target
    are_names = len(target.values) >= max(ROWS_OF_WORDS, len(table) / 2)
    if not (are_names or (has_sure_name(target) and is_identifier(target, table.labels))):
        return table
    notify(
        f"the target is the last column, '{target.name}', but it seems to name the rows."
        " Say which column to predict, with --target."
    )
    return table.with_schema(target=replace(target, is_identifier=len(table) > MOST_GROUPS))


def named_class(target: Attribute, name: object) -> Term | None:
    if name is None:
        return None
    if (code := target.code_of_cell(cell_term(name))) in (0, target.other_code):
        raise ConceptLearnError(foreign_value(target, cell_term(name)))
    return target.term_of(code)


def column_name(sheet: Sheet, wanted: str, role: str = "you named a column") -> str:
    """The sheet's own spelling of a name."""
    if wanted in sheet.columns:
        return wanted
    if sheet.table and wanted.casefold().startswith(f"{sheet.table.casefold()}."):
        return column_name(sheet, wanted[len(sheet.table) + 1 :], role)
    folded = tidy_text(wanted).casefold()
    alike = [name for name in sheet.columns if tidy_text(name).casefold() == folded]
    if len(alike) == 1:
        return alike[0]
    message = f"{role} '{wanted}', but there is none.{suggestion(wanted, sheet.columns)}"
    raise ConceptLearnError(message, Location(sheet.name))


def _with_exact_names(sheet: Sheet, options: TableOptions) -> TableOptions:
    def exact(names: Iterable[str]) -> tuple[str, ...]:
        lists = ([name] if name in sheet.columns else name.split(",") for name in names)
        return tuple(column_name(sheet, part) for parts in lists for part in parts)

    return replace(
        options,
        target=options.target and column_name(sheet, options.target),
        ignore=exact(options.ignore),
        nominal=exact(options.nominal),
        numeric=exact(options.numeric),
    )


def _check_size(sheet: Sheet, columns: int, labelled: bool) -> None:
    place = Location(sheet.name)
    if not sheet.rows:
        raise ConceptLearnError("this table has no rows of data.", place)
    if columns < (2 if labelled else 1):
        message = "this table has one column, but needs attributes and a class."
        raise ConceptLearnError(message, place)
    check_width(columns, place)


def _unlabelled_table(
    attributes: tuple[Attribute, ...], columns: tuple[Array, ...], reading: Reading
) -> Table:
    if attributes[-1].is_coded and not attributes[0].is_coded:
        notify(
            f"the last column, '{attributes[-1].name}', is used like the others."
            " If it is a class, name it with --target."
        )
    schema = Schema(INSTANCE_NAME, attributes, Attribute("class", open=True), reading=reading)
    return Table.unlabelled(schema, columns, len(columns[0]))


def _filled_rows(sheet: Sheet, table: Table) -> Loaded:
    return _some_rows(sheet, table, ~_are_empty(table))


def labelled_rows(sheet: Sheet, table: Table) -> Loaded:
    """The rows that have a class. Empty rows go without a word."""
    unlabelled = is_missing(table.labels)
    name = table.schema.target.name
    if unlabelled.all():
        message = f"the target column '{name}' is empty. Choose another with --target."
        raise ConceptLearnError(message, Location(sheet.name))
    lost = np.flatnonzero(unlabelled)
    if len(lost := lost[~_are_empty(table.take(lost))]):
        is_most = len(lost) > np.count_nonzero(~unlabelled)
        advice = " If it is not the column to predict, say --target." if is_most else ""
        notify(
            f"left out {plural(len(lost), 'row')} without a value for '{name}',"
            f" the first at {sheet.locate(int(lost[0]))}.{advice}"
        )
    return _some_rows(sheet, table, ~unlabelled)


def _are_empty(table: Table) -> Mask:
    return reduce(np.logical_and, map(is_missing, table.columns), np.ones(len(table), bool))


def _some_rows(sheet: Sheet, table: Table, kept: Mask) -> Loaded:
    if kept.all():
        return Loaded(table, sheet.locate)
    rows, locate = np.flatnonzero(kept), sheet.locate
    return Loaded(table.take(rows), lambda row: locate(int(rows[row])), rows)
