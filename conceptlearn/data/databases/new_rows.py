"""The rows of a database that a model is asked about, and their aggregates."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

import numpy as np

from conceptlearn.data.aggregates import Aggregate, ColumnName, Link, linked_attributes
from conceptlearn.data.cells import Sheet
from conceptlearn.data.column import Coded, Column
from conceptlearn.data.databases.database import Database
from conceptlearn.data.databases.paths import JoinedRows
from conceptlearn.data.options import TableOptions
from conceptlearn.data.partitioned.partitions import Rows
from conceptlearn.data.reading import Reading
from conceptlearn.data.schema import Attribute, Schema
from conceptlearn.data.table import Array
from conceptlearn.errors import ConceptLearnError, Location, listing, notify
from conceptlearn.logic.printing import brief

_ROLE = "the model needs"


@dataclass(frozen=True, kw_only=True)
class DatabaseSheet(Sheet):
    """One table, from which keys may lead to the others."""

    database: Database


def database_rows(database: Database, options: TableOptions, reading: Reading) -> Rows:
    """The table of the model's examples, unless the target names another."""
    if named := database.split(options.target or ""):
        table = named.table
    elif len(database.names) == 1 and not reading.aggregates:
        table = database.names[0]
    elif reading.table:
        table = database.table_named(reading.table, _ROLE)
    else:
        raise database.error(
            "the model was learned from a single table, and does not say which this is. Name it"
            f" with --table. The tables are: {listing(database.names, 40)}."
        )
    if len(database.names) == 1 and not reading.aggregates:
        return database.rows(table)
    return DatabaseSheet(**vars(database.sheet(table)), database=database)


def aggregate_columns(
    sheet: Sheet, schema: Schema, needed: Collection[int], options: TableOptions
) -> dict[int, Array]:
    """The needed attributes that are aggregates. A lone table must have them as columns."""
    definitions = schema.reading.aggregates
    wanted = {n: schema.attributes[n] for n in needed if schema.attributes[n].name in definitions}
    if wanted and isinstance(sheet, DatabaseSheet):
        aggregator = _Aggregator(sheet, schema.reading.with_missing(options.missing), options)
        return {n: aggregator.values(a, definitions[a.name]) for n, a in wanted.items()}
    if lacking := [a.name for a in wanted.values() if a.name not in sheet.columns]:
        tables = dict.fromkeys(link.target.table for n in lacking for link in definitions[n].path)
        raise ConceptLearnError(
            f"the model computes {listing(lacking)} from {listing(tables)}, but this is a single"
            " table. Give the folder or the database that has all the tables.",
            Location(sheet.name),
        )
    return {}


class _Aggregator:
    def __init__(self, sheet: DatabaseSheet, reading: Reading, options: TableOptions) -> None:
        self.sheet, self.database = sheet, sheet.database
        self.reading, self.options = reading, options
        self.joined, self.coded = cache(self._joined), cache(self._coded)

    def values(self, result: Attribute, aggregate: Aggregate) -> Array:
        rows = self.joined(aggregate.path)
        attributes = linked_attributes(result, aggregate, self.reading)
        join = rows.with_columns({name: self.coded(name, a) for name, a in attributes.items()})
        for test in aggregate.tests:
            if test.relation == "=" and len(join.example) and not join.passes(test).any():
                notify(
                    f"{self.database.name}: no linked row has {test.column} {brief(test.value)}."
                )
        return join.values(aggregate)

    def _joined(self, path: tuple[Link, ...]) -> JoinedRows:
        """Its tables are named as the model spells them."""
        *earlier, link = path
        if earlier:
            before = self.joined(tuple(earlier))
        else:
            before = JoinedRows.start(link.source.table, np.arange(self.sheet.rows))
        start = link.source if earlier else ColumnName(self.sheet.table, link.source.column)
        source, target = (self.database.column_named(end, _ROLE) for end in (start, link.target))
        cells = self.database.key_cells(source), self.database.key_cells(target)
        rows = before.follow(link, *cells)
        if len(before.example) and len(cells[1]) and not len(rows.example):
            notify(f"{self.database.name}: the key {source}={target} links no rows.")
        return rows

    def _coded(self, name: ColumnName, attribute: Attribute) -> Coded:
        own = self.database.column_named(name, _ROLE)
        sheet = self.database.qualified_sheet(own.table)
        return Column(sheet, str(own), self.options, self.reading).conformed(attribute, False)
