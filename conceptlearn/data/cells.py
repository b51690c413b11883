"""Columns as a source gave them, before they have a type."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from conceptlearn.data.schema import date_text, tidy_number
from conceptlearn.data.table import Array
from conceptlearn.errors import Location

if TYPE_CHECKING:
    import polars as pl

# A column's type is guessed from this many cells, and then checked against all of them.
SAMPLE_ROWS = 1_000


@dataclass(frozen=True)
class Distinct:
    """Each different value once. Code 0 is an empty cell, and values are numbered from 1."""

    values: Sequence[object]
    codes: Array
    # Set where the source itself says that these are categories, or that they have an order.
    categorical: bool = False
    ordered: bool = False

    @classmethod
    def of(cls, cells: Sequence[object]) -> Distinct:
        codes: dict[object, int] = {None: 0}
        try:
            coded = np.fromiter((codes.setdefault(c, len(codes)) for c in cells), int, len(cells))
        except TypeError:  # A list or a dict in a cell is a value like any other, by its text.
            return cls.of([cell if cell is None else str(cell) for cell in cells])
        return cls(list(codes)[1:], coded)

    def distinct(self) -> Distinct:
        return self

    def as_written(self) -> pl.Series:
        import polars as pl

        return pl.Series([None, *map(written, self.values)], dtype=pl.String).gather(self.codes)

    def sample(self) -> Sequence[object]:
        return self.values[:SAMPLE_ROWS]


@dataclass(frozen=True)
class Numbers:
    """Numbers, with NaN for an empty cell. Dates are seconds since 1970."""

    numbers: Array
    dates: bool = False
    # Reads the column again as text, for the rare use that needs its spelling.
    text: Callable[[], Text] | None = None

    def distinct(self) -> Distinct:
        if self.text:
            return self.text().distinct()
        values, first, codes = np.unique(self.numbers, return_index=True, return_inverse=True)
        order = np.argsort(first)
        found = values[order].tolist()
        if self.dates:
            found = [date_text(seconds) if seconds == seconds else None for seconds in found]
        return Distinct(found, np.argsort(order)[codes] + 1)

    def as_written(self) -> pl.Series:
        return self.text().series if self.text else self.distinct().as_written()

    def sample(self) -> Sequence[object]:
        # Other columns learn from this that the file's decimal mark is a point.
        return ["0.5"] if self.text else ()


@dataclass(frozen=True)
class Text:
    """One string for each row."""

    series: pl.Series
    # Set where few values recur, so that each is better read once.
    repeats: bool = False

    def distinct(self) -> Distinct:
        """The values are in order of their rows."""
        import polars as pl

        # Those of the first rows are usually all there are, which saves a pass.
        for rows in self.series.head(SAMPLE_ROWS), self.series:
            values = rows.drop_nulls().unique(maintain_order=True)
            codes = self.series.cast(pl.Enum(values), strict=False).to_physical()
            if codes.null_count() == self.series.null_count():
                break
        kind = np.min_scalar_type(len(values) + 1)
        numbers = codes.cast(pl.Series(np.zeros(0, kind)).dtype) + 1
        return Distinct(values.to_list(), numbers.fill_null(0).to_numpy())

    def as_written(self) -> pl.Series:
        return self.series

    def sample(self) -> Sequence[object]:
        spread = self.series.gather_every(len(self.series) // SAMPLE_ROWS + 1).drop_nulls()
        rows = spread if len(spread) else self.series.drop_nulls().head(SAMPLE_ROWS)
        return list(dict.fromkeys(rows.to_list()))


type Cells = Distinct | Numbers | Text


@dataclass(frozen=True)
class Sheet:
    """Named columns. Each is converted only when it is asked for."""

    name: str
    columns: dict[str, Callable[[], Cells]]
    rows: int
    # The line of the file on which each row stands. Frames have no lines.
    lines: Array | None = None
    separator: str = ","
    # The columns that the source itself says hold numbers.
    numeric: Collection[str] = ()
    # The columns that had no name, and were given one.
    unnamed: Collection[str] = ()
    # Where a column's cells have lost something of the source, the column as the source had it.
    sources: Mapping[str, Callable[[], pl.Series]] = field(default_factory=dict)
    # In a database, the name of this table, which may stand before that of a column.
    table: str = ""
    # In a partition of a frame, the rows that come before it.
    first_row: int = 0
    # Set where the rows come from several sheets.
    place_of: Callable[[int], Location] | None = None

    def as_written(self, name: str) -> pl.Series:
        """Its text, or numbers that polars writes as the source would."""
        return self.sources[name]() if name in self.sources else self.columns[name]().as_written()

    def in_order(self, names: Sequence[str]) -> Sheet:
        return replace(self, columns={name: self.columns[name] for name in names})

    def declaring(self, nominal: Collection[str], numeric: Collection[str] = ()) -> Sheet:
        """With the types that a format such as ARFF states."""

        def categorical(cells: Callable[[], Cells]) -> Cells:
            return replace(cells().distinct(), categorical=True)

        named = (name for name in nominal if name in self.columns)
        changed = {name: partial(categorical, self.columns[name]) for name in named}
        return replace(self, columns=self.columns | changed, numeric=frozenset(numeric))

    @property
    def locate(self) -> Callable[[int], Location]:
        """Gives the place of a row. It outlives the cells, so it does not hold on to them."""
        name, lines, first = self.name, self.lines, self.first_row
        if self.place_of:
            return self.place_of
        if lines is None:
            return lambda row: Location(f"{name}, row {first + row + 1}")
        return lambda row: Location(name, lines.item(row))


def written(cell: object) -> str | None:
    """The text of a cell that is passed on. A workbook holds 3 as 3.0."""
    if isinstance(cell, float):
        return str(tidy_number(cell)) if cell == cell else None
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return None if cell is None else str(cell)
