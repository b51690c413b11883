"""A database as examples: the rows of the target's table, and the rows that keys link to them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from conceptlearn.data.aggregates import ColumnName, Join, Link, Linked
from conceptlearn.data.cells import Distinct
from conceptlearn.data.coding import Loaded, code_sheet
from conceptlearn.data.column import Coded, Column
from conceptlearn.data.databases.database import Database, own_spelling
from conceptlearn.data.databases.keys import (
    MAX_LINKS,
    Key,
    declared_key,
    find_keys,
    referring_columns,
)
from conceptlearn.data.databases.paths import JoinedRows
from conceptlearn.data.identifiers import has_sure_name, is_identifier
from conceptlearn.data.options import TableOptions
from conceptlearn.data.partitioned.population import code_rows
from conceptlearn.data.reading import Reading
from conceptlearn.data.schema import Attribute, Kind
from conceptlearn.errors import listing, notify

# The constants here are chosen defaults. A path may have this many joined rows, or else this many
# times the rows of its own tables, which keeps the work linear in the rows.
MAX_JOINED_ROWS = 1_000_000
MAX_GROWTH = 3
MAX_PATHS = 40


def code_database(
    database: Database, options: TableOptions, declared: Mapping[str, Attribute], reading: Reading
) -> Loaded:
    if len(database.names) == 1 and not options.keys:
        return code_rows(database.rows(database.names[0]), options, declared, reading)
    return _Coder(database, options, reading).examples(declared)


class _Coder:
    def __init__(self, database: Database, options: TableOptions, reading: Reading) -> None:
        self.database, self.options = database, options
        self.reading = reading.with_missing(options.missing)
        self.target = _target(database, options)
        declared = [declared_key(database, text) for text in options.keys]
        ignored = list(self._parts(options.ignore))
        named = {self.target.table, *(end.table for key in declared for end in key.link)}
        left_out = {own_spelling(text, database.names) for text in ignored}
        if self.target.table in left_out:
            raise database.error(f"{self.target.table} has the target, so do not ignore it.")
        usable = (name for name in database.names if name in database.tables or name in named)
        # The target's table comes first, so that it wins among equally likely parents.
        self.tables = sorted(
            (name for name in usable if name not in left_out), key=self.target.table.__ne__
        )
        self.ignored = self._columns(
            text for text in ignored if own_spelling(text, database.names) not in left_out - {None}
        )
        self.nominal = self._columns(self._parts(options.nominal))
        self.numeric = self._columns(self._parts(options.numeric))
        if any(self.target in key.link for key in declared):
            raise database.error(f"the target {self.target} cannot be a key. Declare another.")
        excluded = {*self.ignored, self.target}
        self.keys = find_keys(
            database, self.target.table, self.tables, declared, excluded, self.reading.missing
        )
        self.key_columns = {end for key in self.keys for end in key.link}
        self.identifiers: list[ColumnName] = []

    def _parts(self, texts: Iterable[str]) -> Iterator[str]:
        """An option may list several names, with commas between them."""
        for text in texts:
            name = self.database.split(text) or ColumnName(self.target.table, text)
            is_one = name.column in self.database.columns(name.table)
            yield from [text] if is_one else text.split(",")

    def _columns(self, texts: Iterable[str]) -> set[ColumnName]:
        """A bare name is a column of the target's table, or else of every table that has it."""
        found = set()
        for text in texts:
            named = self.database.columns_called(text, "you named", self.tables)
            found.update([name for name in named if name.table == self.target.table] or named)
        return found

    def examples(self, declared: Mapping[str, Attribute]) -> Loaded:
        self._note_keys()
        loaded = self._own_table(declared)
        self.reading = loaded.table.schema.reading
        rows = np.arange(len(loaded.table)) if loaded.rows is None else loaded.rows
        paths = list(self._paths(JoinedRows.start(self.target.table, rows)))
        reached = dict.fromkeys(path.path[-1].target.table for path in paths)
        tables = {table: dict(self._linked_columns(table)) for table in reached}
        self._note_identifiers()

        def join(rows: JoinedRows) -> Join:
            on_path = (tables[link.target.table] for link in rows.path)
            return rows.with_columns({name: own[name] for own in on_path for name in own})

        sizes = {table: self.database.sheet(table).rows for table in tables}
        keys = [f"{key} ({key.origin})" for key in self.keys]
        reading = replace(self.reading, table=self.target.table, aggregates={})
        own_keys = {
            name.column: self.database.key_cells(name).gather(rows).rank("dense").to_numpy()
            for name in (*self.key_columns, *self.identifiers)
            if name.table == self.target.table
        }
        linked = Linked(tuple(map(join, paths)), keys, tables, sizes, own_keys)
        return loaded._replace(table=loaded.table.with_schema(reading=reading), linked=linked)

    def _own_table(self, declared: Mapping[str, Attribute]) -> Loaded:
        table, sheet = self.target.table, self.database.sheet(self.target.table)
        names = [ColumnName(table, name) for name in sheet.columns]
        others = [name for name in names if name != self.target]
        if not others:
            raise self.database.error(f"{table} has only the target. Give it a column of keys.")
        left_out = [name for name in others if self._is_left_out(name)]
        # An instance needs an argument, so a table of only keys keeps one, with no values.
        if left_out == others:
            blank, cells = left_out.pop(0).column, Distinct((), np.zeros(sheet.rows, np.uint8))
            sheet = replace(sheet, columns=sheet.columns | {blank: lambda: cells})
        options = replace(
            self.options,
            target=self.target.column,
            ignore=tuple(name.column for name in left_out),
            nominal=tuple(name.column for name in self.nominal if name.table == table),
            numeric=tuple(name.column for name in self.numeric if name.table == table),
            keys=(),
        )
        return code_sheet(sheet, options, declared, self.reading)

    def _is_left_out(self, name: ColumnName) -> bool:
        """Whether it is ignored, a key, or known for an identifier without a look at its cells."""
        if name in self.ignored or name in self.key_columns:
            return True
        if name in self.nominal or name in self.numeric:
            return False
        is_primary = list(self.database.primary_keys.get(name.table, ())) == [name.column]
        is_stated = is_primary or name in referring_columns(self.database)
        if is_id := is_stated or has_sure_name(Attribute(name.column)):
            self.identifiers.append(name)
        return is_id

    def _linked_columns(self, table: str) -> Iterator[tuple[ColumnName, Coded]]:
        sheet = self.database.qualified_sheet(table)
        nominal, numeric = (tuple(map(str, names)) for names in (self.nominal, self.numeric))
        options = replace(self.options, nominal=nominal, numeric=numeric)
        own = self.database.sheet(table)
        for name in (ColumnName(table, column) for column in own.columns):
            if self._is_left_out(name):
                continue
            column = Column(sheet, str(name), options, self.reading)
            attribute, cells = column.inferred()
            is_stated = str(name) in (*nominal, *numeric)
            bare = replace(attribute, name=name.column)
            if not is_stated and is_identifier(bare, cells, name.column in own.unnamed):
                self.identifiers.append(name)
            else:
                self._keep_notation(column, attribute)
                yield name, (attribute, cells)

    def _keep_notation(self, column: Column, attribute: Attribute) -> None:
        reading, name = self.reading, attribute.name
        if attribute.kind is Kind.DATE and (order := column.notation or self.options.dates):
            reading = replace(reading, dates={**reading.dates, name: order})
        elif attribute.kind is Kind.NUMERIC and (mark := column.notation or self.options.decimal):
            reading = replace(reading, decimal={**reading.decimal, name: mark})
        if column.has_thousands:
            reading = replace(reading, thousands=(*reading.thousands, name))
        self.reading = reading

    def _paths(self, start: JoinedRows) -> Iterator[JoinedRows]:
        """Breadth first, so that the shortest are kept."""
        links = [link for key in self.keys for link in (key.link, Link(*reversed(key.link)))]
        found, surplus = [start], []
        for rows in found:
            last = list(rows.rows)[-1]
            for link in links if len(rows.path) < MAX_LINKS else ():
                if link.source.table != last or link.target.table in rows.rows:
                    continue
                tables = [*rows.rows, link.target.table]
                if len(found) > MAX_PATHS:
                    surplus.append(" > ".join(tables))
                elif self._is_worth_following(rows, link, tables):
                    found.append(rows.follow(link, *map(self.database.key_cells, link)))
                    yield found[-1]
        if surplus:
            notify(
                f"only the {MAX_PATHS} shortest paths are followed, and not {listing(surplus, 3)}."
                " Leave tables out with --ignore TABLE."
            )

    def _is_worth_following(self, rows: JoinedRows, link: Link, tables: Sequence[str]) -> bool:
        size = rows.size_after(link, *map(self.database.key_cells, link))
        own_rows = sum(self.database.sheet(table).rows for table in tables)
        most = max(MAX_JOINED_ROWS, MAX_GROWTH * own_rows)
        if size > most:
            notify(
                f"left out the path {' > '.join(tables)}, whose {size:,} joined rows pass the limit"
                f" of {most:,}. To use it, sum up {tables[-1]} in a smaller table."
            )
        elif not size:
            notify(f"the key {link.source}={link.target} links no rows to the examples.")
        return 0 < size <= most

    def _note_keys(self) -> None:
        def group(origin: str, keys: Iterable[Key]) -> str:
            return f"{listing(keys)} ({origin})"

        ordered = sorted(self.keys, key=lambda key: key.origin)
        groups = [group(*pair) for pair in groupby(ordered, lambda key: key.origin)]
        is_news = any(key.origin != "declared" for key in self.keys)
        parts = [f"the keys are {'; '.join(groups)}."] if is_news else []
        linked = {self.target.table, *(name.table for name in self.key_columns)}
        if apart := [table for table in self.tables if table not in linked]:
            parts.append(
                f"{'No' if parts else 'no'} path of up to {MAX_LINKS} keys leads from"
                f" {self.target.table} to {listing(apart)}."
            )
        if parts:
            notify(f"{' '.join(parts)} --key TABLE.COLUMN=TABLE.COLUMN declares one.")

    def _note_identifiers(self) -> None:
        if self.identifiers:
            notify(
                f"left out as identifiers: {listing(self.identifiers)}."
                " --nominal or --numeric keeps one."
            )


def _target(database: Database, options: TableOptions) -> ColumnName:
    tables = listing(database.names, 40)
    if not options.target or own_spelling(options.target, database.names):
        raise database.error(
            f"say what to predict, with --target TABLE.COLUMN. The tables are: {tables}."
        )
    first, *others = database.columns_called(options.target, "the target names", database.tables)
    if others:
        choices = listing([first, *others])
        raise database.error(f"several tables have '{options.target}'. Choose from: {choices}.")
    return first
