"""Columns as a source gave them, before they have a type."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, cast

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

    @property
    def is_coded(self) -> bool:
        import polars as pl

        return isinstance(self.series.dtype, pl.Categorical)

    def distinct(self) -> Distinct:
        """polars numbers categories as its threads meet them. Here they go in order of rows."""
        series = self.series if self.is_coded else self.series.cast(own_categories())
        numbers = series.to_physical()
        size = int(cast(int, numbers.max() or 0)) + 1
        # The values of the first rows are usually all there are, which saves a pass.
        values = series.head(SAMPLE_ROWS).drop_nulls().unique(maintain_order=True)
        if len(values) < size:
            values = series.drop_nulls().unique(maintain_order=True)
        codes = np.zeros(size + 1, np.min_scalar_type(len(values) + 1))
        codes[values.to_physical().to_numpy()] = np.arange(1, len(values) + 1)
        return Distinct(values.to_list(), codes.take(numbers.fill_null(size).to_numpy()))

    def as_written(self) -> pl.Series:
        return self.series.cast(str)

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
    # The line of the file on which a row stands. Frames have no lines.
    line_of: Callable[[int], int] | None = None
    separator: str = ","
    # The columns that the source itself says hold numbers.
    numeric: Collection[str] = ()
    # The columns that had no name, and were given one.
    unnamed: Collection[str] = ()
    # Where a column's cells have lost something of the source, its text as the source had it.
    sources: Mapping[str, Callable[[], pl.Series]] = field(default_factory=dict)
    # In a database, the name of this table, which may stand before that of a column.
    table: str = ""

    def as_written(self, name: str) -> pl.Series:
        return self.sources[name]() if name in self.sources else self.columns[name]().as_written()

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
        name, line_of = self.name, self.line_of
        if line_of is None:
            return lambda row: Location(f"{name}, row {row + 1}")
        return lambda row: Location(name, line_of(row))


def written(cell: object) -> str | None:
    """The text of a cell that is passed on. A workbook holds 3 as 3.0."""
    if isinstance(cell, float):
        return str(tidy_number(cell)) if cell == cell else None
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return None if cell is None else str(cell)


def own_categories() -> pl.DataType:
    """Without categories of its own, a column would leave its values in polars' global ones."""
    import polars as pl

    return pl.Categorical(pl.Categories.random())
