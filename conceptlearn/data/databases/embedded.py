"""SQLite and DuckDB files, which are opened for reading only."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from conceptlearn.data.cells import Sheet
from conceptlearn.data.databases.database import Database, ForeignKey, own_spelling
from conceptlearn.data.databases.records import ROWS_AT_A_TIME, records_sheets
from conceptlearn.data.frames import frame_sheet
from conceptlearn.data.partitioned.partitions import partition_rows
from conceptlearn.errors import ConceptLearnError, Location
from conceptlearn.files import note_input

# A column of any other type, such as a list or an interval, is read as the text that SQL sees.
_PLAIN_TYPE = re.compile(
    r"U?(TINY|SMALL|BIG)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\(.*\)|BOOLEAN|DATE|TIMESTAMP[\w ]*"
)


def open_file(engine: str, path: Path) -> Database:
    note_input(path)
    return _open_sqlite(path) if engine == "sqlite" else _open_duckdb(path)


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _unreadable(path: Path, error: Exception) -> ConceptLearnError:
    cause = str(error).partition("\n")[0].rstrip(".")
    advice = "Check that the file is whole, and that no program is writing to it."
    return ConceptLearnError(f"cannot read this database: {cause}. {advice}", Location(str(path)))


@contextmanager
def _sqlite(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        address = f"{path.absolute().as_uri()}?mode=ro"
        # Partitions are fetched in a thread of their own, one at a time.
        with closing(sqlite3.connect(address, uri=True, check_same_thread=False)) as opened:
            opened.text_factory = partial(str, encoding="utf-8", errors="replace")
            yield opened
    except sqlite3.Error as error:
        raise _unreadable(path, error) from None


def _open_sqlite(path: Path) -> Database:
    def read(table: str, whole: bool) -> Iterator[Sheet]:
        with _sqlite(path) as connection:
            cursor = connection.execute(f"SELECT * FROM {_quoted(table)}")
            header = [column[0] for column in cursor.description]
            batches = iter(partial(cursor.fetchmany, ROWS_AT_A_TIME), [])
            yield from records_sheets(f"{path}, table {table}", header, batches, whole)

    with _sqlite(path) as connection:
        listed = connection.execute(
            "SELECT name, type FROM sqlite_master WHERE name NOT GLOB 'sqlite_*'"
            " AND sql NOT LIKE 'CREATE VIRTUAL%' ORDER BY name"
        ).fetchall()
        tables = [name for name, kind in listed if kind == "table"]
        views = [name for name, kind in listed if kind == "view"]
        headers, primary = {}, {}
        for table in tables:
            query = "SELECT name, pk FROM pragma_table_xinfo(?)"
            columns = connection.execute(query, [table]).fetchall()
            headers[table] = [name for name, _ in columns]
            primary[table] = [name for name, place in sorted(columns, key=lambda c: c[1]) if place]
        foreign = [key for table in tables for key in _sqlite_keys(connection, table, primary)]
    return Database(str(path), tables, read, views, headers, primary, foreign)


def _sqlite_keys(
    connection: sqlite3.Connection, table: str, primary: dict[str, list[str]]
) -> Iterator[ForeignKey]:
    query = 'SELECT id, "table", "from", "to" FROM pragma_foreign_key_list(?) ORDER BY id, seq'
    pairs = defaultdict(list)
    for number, parent, own, theirs in connection.execute(query, [table]):
        pairs[number, parent].append((own, theirs))
    for (_, written), columns in pairs.items():
        # SQLite lets a key name a table that is not there, or leave out its primary key.
        if parent := own_spelling(written, list(primary)):
            own, theirs = zip(*columns, strict=True)
            yield ForeignKey(table, own, parent, theirs if all(theirs) else primary[parent])


@contextmanager
def _duckdb(path: Path) -> Iterator[Any]:
    try:
        import duckdb
    except ImportError:
        message = "a DuckDB file needs the package duckdb. Run: pip install duckdb"
        raise ConceptLearnError(message, Location(str(path))) from None
    # A view in the file must not reach other files, or fetch an extension.
    config: Any = {"enable_external_access": False, "autoinstall_known_extensions": False}
    try:
        with duckdb.connect(path.absolute(), read_only=True, config=config) as connection:
            yield connection
    except duckdb.Error as error:
        raise _unreadable(path, error) from None


def _open_duckdb(path: Path) -> Database:
    def read(table: str, whole: bool) -> Iterator[Sheet]:
        with _duckdb(path) as connection:
            found = connection.sql(f"SELECT * FROM {_quoted(table)}")
            columns = (
                name if _PLAIN_TYPE.fullmatch(str(kind)) else f"CAST({name} AS VARCHAR) AS {name}"
                for name, kind in zip(map(_quoted, found.columns), found.types, strict=True)
            )
            size, first_row = partition_rows(len(found.columns)), 0
            reader = found.project(", ".join(columns)).to_arrow_reader(size)
            for rows in [reader.read_all()] if whole else reader:
                yield replace(frame_sheet(rows, f"{path}, table {table}"), first_row=first_row)
                first_row += len(rows)
            if not (whole or first_row):
                yield frame_sheet(reader.schema.empty_table(), f"{path}, table {table}")

    here = "database_name = current_database() AND schema_name = current_schema()"
    with _duckdb(path) as connection:

        def select(columns: str, listing: str, order: str = "1") -> Any:
            query = f"SELECT {columns} FROM duckdb_{listing}() WHERE {here} ORDER BY {order}"
            return connection.execute(query).fetchall()

        tables = [name for (name,) in select("table_name", "tables")]
        views = [name for name, is_own in select("view_name, NOT internal", "views") if is_own]
        headers = defaultdict(list)
        for table, column in select("table_name, column_name", "columns", "column_index"):
            headers[table].append(column)
        constraints = select(
            "constraint_type, table_name, constraint_column_names, referenced_table,"
            " referenced_column_names",
            "constraints",
            "table_name, constraint_index",
        )
    primary = {table: own for kind, table, own, *_ in constraints if kind == "PRIMARY KEY"}
    foreign = [ForeignKey(*key) for kind, *key in constraints if kind == "FOREIGN KEY"]
    return Database(str(path), tables, read, views, headers, primary, foreign)
