"""Named tables, whatever holds them, with the keys that their schema states."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from conceptlearn.data.aggregates import ColumnName
from conceptlearn.data.cells import Sheet
from conceptlearn.data.partitioned.partitions import Rows, rows_from
from conceptlearn.errors import ConceptLearnError, Location, suggestion

if TYPE_CHECKING:
    import polars as pl


class ForeignKey(NamedTuple):
    """As a schema states it, perhaps over several columns."""

    table: str
    columns: Sequence[str]
    parent: str
    parent_columns: Sequence[str]


@dataclass(eq=False)
class Database:
    """`name` is for messages, and has no password. A view is used only where it is named."""

    name: str
    tables: Sequence[str]
    # Gives a table in partitions, or as one sheet if it is wanted whole.
    read: Callable[[str, bool], Iterator[Sheet]] = field(repr=False)
    views: Sequence[str] = ()
    # The columns of the tables for which they are known without reading the rows.
    headers: Mapping[str, Sequence[str]] = field(default_factory=dict)
    primary_keys: Mapping[str, Sequence[str]] = field(default_factory=dict)
    foreign_keys: Sequence[ForeignKey] = ()

    def __post_init__(self) -> None:
        self._sheets: dict[str, Sheet] = {}
        self._keys: dict[ColumnName, pl.Series] = {}
        if not (self.tables or self.views):
            raise self.error("it has no tables. Check that it is the database that you meant.")

    @property
    def names(self) -> list[str]:
        return [*self.tables, *self.views]

    def error(self, message: str) -> ConceptLearnError:
        return ConceptLearnError(message, Location(self.name))

    def sheet(self, table: str) -> Sheet:
        if table not in self._sheets:
            (sheet,) = self.read(table, True)
            self._sheets[table] = replace(sheet, table=table)
        return self._sheets[table]

    def rows(self, table: str) -> Rows:
        """For a table that is used alone, and so need not fit in memory."""
        return rows_from(lambda: (replace(own, table=table) for own in self.read(table, False)))

    def with_only(self, wanted: str) -> Database:
        table = self.table_named(wanted, "you named")
        return Database(self.name, [table], self.read, headers=self.headers)

    def qualified_sheet(self, table: str) -> Sheet:
        """With each column named `TABLE.COLUMN`, as options and messages name it."""
        sheet = self.sheet(table)
        columns = {f"{table}.{name}": cells for name, cells in sheet.columns.items()}
        numeric = [f"{table}.{name}" for name in sheet.numeric]
        return replace(sheet, columns=columns, numeric=numeric, sources={})

    def columns(self, table: str) -> Sequence[str]:
        return self.headers.get(table) or list(self.sheet(table).columns)

    def table_named(self, wanted: str, role: str) -> str:
        if (found := own_spelling(wanted, self.names)) is None:
            advice = suggestion(wanted, self.names)
            raise self.error(f"{role} a table '{wanted}', but there is none.{advice}")
        return found

    def column_named(self, wanted: ColumnName, role: str) -> ColumnName:
        table = self.table_named(wanted.table, role)
        if (found := own_spelling(wanted.column, self.columns(table))) is None:
            advice = suggestion(wanted.column, self.columns(table))
            message = f"{role} a column '{wanted.column}' in {table}, but there is none.{advice}"
            raise self.error(message)
        return ColumnName(table, found)

    def split(self, text: str) -> ColumnName | None:
        """`TABLE.COLUMN`, if it starts with a table. Either name may have points of its own."""
        for place in reversed(range(len(text))):
            if text[place] == "." and (table := own_spelling(text[:place], self.names)):
                return ColumnName(table, text[place + 1 :])
        return None

    def columns_called(self, text: str, role: str, tables: Iterable[str]) -> list[ColumnName]:
        """The one column `TABLE.COLUMN`, or all in these tables that have a bare name."""
        if name := self.split(text):
            return [self.column_named(name, role)]
        spelt = ((table, own_spelling(text, self.columns(table))) for table in tables)
        if found := [ColumnName(table, column) for table, column in spelt if column]:
            return found
        if "." in text:
            self.table_named(text.partition(".")[0], role)
        raise self.error(f"{role} a column '{text}', but no table has it. Write TABLE.COLUMN.")

    def key_cells(self, name: ColumnName) -> pl.Series:
        """Keys are compared as text. A whole number may have been written as 7.0."""
        if name not in self._keys:
            texts = self.sheet(name.table).as_written(name.column).cast(str).str.strip_chars()
            texts = texts.str.replace(r"^(-?[0-9]+)\.0+$", "${1}").replace(["", "?"], None)
            self._keys[name] = texts.alias("key")
        return self._keys[name]


def own_spelling(wanted: str, names: Sequence[str]) -> str | None:
    """Databases differ in the letter case that they give to names."""
    if wanted in names:
        return wanted
    alike = [name for name in names if name.casefold() == wanted.strip().casefold()]
    return alike[0] if len(alike) == 1 else None
