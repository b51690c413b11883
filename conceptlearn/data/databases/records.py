"""The rows that a database's driver gives, as a sheet."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from itertools import chain
from types import NoneType
from typing import Any

import polars as pl

from conceptlearn.data.cells import Cells, Distinct, Sheet
from conceptlearn.data.frames import cells_of

ROWS_AT_A_TIME = 50_000


def records_sheets(
    name: str, header: Sequence[str], batches: Iterable[Sequence[Any]], whole: bool
) -> Iterator[Sheet]:
    """Without `whole`, each batch is a partition. A table without rows still has its sheet."""
    rest, first_row = iter(batches), 0
    for batch in chain([next(rest, ())], rest):
        sheet = _sheet(name, header, chain([batch], rest if whole else ()))
        yield replace(sheet, first_row=first_row)
        first_row += sheet.rows


def _sheet(name: str, header: Sequence[str], batches: Iterable[Sequence[Any]]) -> Sheet:
    lists: list[list[Any]] = [[] for _ in header]
    for batch in batches:
        for cells, more in zip(lists, zip(*batch, strict=True), strict=False):
            cells += more
    columns: dict[str, Callable[[], Cells]] = {}
    sources: dict[str, Callable[[], pl.Series]] = {}
    for title, cells in zip(header, lists, strict=True):
        series = _typed_series(cells)
        if series is None:
            columns[title] = partial(Distinct.of, cells)
        else:
            columns[title] = partial(cells_of, series)
            if series.dtype == pl.Int64:
                sources[title] = partial(series.cast, pl.String)
    return Sheet(name, columns, len(lists[0]) if lists else 0, sources=sources)


def _typed_series(cells: list[Any]) -> pl.Series | None:
    """None for cells of several types, which SQLite allows, or of a type that polars lacks."""
    kinds = set(map(type, cells)) - {NoneType}
    if kinds == {int}:
        series = pl.Series(cells, dtype=pl.Int64, strict=False)
        return series if series.null_count() == cells.count(None) else None
    if kinds <= {str}:
        return pl.Series(cells, dtype=pl.String)
    if kinds == {date} or (kinds == {datetime} and not any(c and c.tzinfo for c in cells)):
        return pl.Series(cells)
    if kinds <= {int, float, Decimal}:
        series = pl.Series([cell if cell is None else float(cell) for cell in cells])
        # A long key would lose its last digits.
        return None if (series.abs() >= 2**53).any() else series
    return None
