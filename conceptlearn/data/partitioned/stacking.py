"""Some rows of a sheet, and several sheets as one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from conceptlearn.data.cells import Cells, Distinct, Numbers, Sheet, Text
from conceptlearn.data.table import Array
from conceptlearn.errors import Location
from conceptlearn.logic.terms import is_number


@dataclass(frozen=True)
class _Places:
    """For each row: which of the `names` it came from, and its line or row there."""

    names: Sequence[str]
    sources: Array
    numbers: Array
    are_lines: bool

    @classmethod
    def of(cls, sheet: Sheet) -> _Places:
        if isinstance(sheet.place_of, _Places):
            return sheet.place_of
        numbers = (
            np.arange(sheet.rows) + sheet.first_row + 1 if sheet.lines is None else sheet.lines
        )
        return cls([sheet.name], np.zeros(sheet.rows, np.uint32), numbers, sheet.lines is not None)

    def __call__(self, row: int) -> Location:
        name, number = self.names[self.sources[row]], int(self.numbers[row])
        return Location(name, number) if self.are_lines else Location(f"{name}, row {number}")


def taken(sheet: Sheet, rows: Array) -> Sheet:
    """The rows are in order. It holds on to nothing of the others."""
    places = _Places.of(sheet)
    places = replace(places, sources=places.sources[rows], numbers=places.numbers[rows])
    columns = {name: _taken(cells(), rows) for name, cells in sheet.columns.items()}
    return _sheet(sheet, columns, places)


def stacked(sheets: Sequence[Sheet], name: str) -> Sheet:
    """Sheets with the same columns, one below another."""
    each = list(map(_Places.of, sheets))
    names = {name: None for places in each for name in places.names}
    numbers = {name: number for number, name in enumerate(names)}
    sources = [np.array([numbers[n] for n in own.names], np.uint32)[own.sources] for own in each]
    lines = np.concatenate([own.numbers for own in each])
    places = _Places(list(names), np.concatenate(sources), lines, each[0].are_lines)
    filled = [sheet for sheet in sheets if sheet.rows] or sheets[:1]
    columns = {n: _stacked([sheet.columns[n]() for sheet in filled]) for n in sheets[0].columns}
    return replace(_sheet(sheets[0], columns, places), name=name)


def _sheet(like: Sheet, columns: dict[str, Cells], places: _Places) -> Sheet:
    readers: dict[str, Callable[[], Cells]] = {n: partial(_same, c) for n, c in columns.items()}
    lines = places.numbers if places.are_lines else None
    rows = len(places.numbers)
    return replace(like, columns=readers, rows=rows, lines=lines, sources={}, place_of=places)


def _same(cells: Cells) -> Cells:
    return cells


def _taken(cells: Cells, rows: Array) -> Cells:
    match cells:
        case Text(series, True):  # Codes take a fraction of the room.
            return _taken(cells.distinct(), rows)
        case Text(series) if len(series) == len(rows):
            return cells
        case Distinct(_, codes) if len(codes) == len(rows):
            return cells
        case Numbers(numbers, _, None):
            return replace(cells, numbers=numbers[rows])
        case Numbers():
            return Text(_own_copy(cells.as_written().gather(rows)))
        case Text(series):
            return replace(cells, series=_own_copy(series.gather(rows)))
        case Distinct(values, codes) if not cells.categorical:
            used = np.flatnonzero(np.bincount(codes[rows], minlength=1)[1:]) + 1
            renumbered = np.zeros(len(values) + 1, codes.dtype)
            renumbered[used] = np.arange(1, len(used) + 1)
            return Distinct([values[code - 1] for code in used.tolist()], renumbered[codes[rows]])
    return replace(cells, codes=cells.codes[rows])


def _own_copy(texts: pl.Series) -> pl.Series:
    """Gathered texts still point into the buffers of all the rows."""
    return texts + ""


def _stacked(parts: list[Cells]) -> Cells:
    parts = [part.text() if isinstance(part, Numbers) and part.text else part for part in parts]
    if len(texts := [part for part in parts if isinstance(part, Text)]) == len(parts):
        return replace(texts[0], series=pl.concat([text.series for text in texts]))
    numbers = [part for part in parts if isinstance(part, Numbers)]
    if len(numbers) == len(parts) and len({part.dates for part in numbers}) == 1:
        return Numbers(np.concatenate([part.numbers for part in numbers]), numbers[0].dates)
    return _stacked_values([part.distinct() for part in parts])


def _stacked_values(parts: list[Distinct]) -> Distinct:
    values: list[Any] = list(dict.fromkeys(value for part in parts for value in part.values))
    if parts[0].ordered:  # A part may lack some of the values.
        longest = max(parts, key=lambda part: len(part.values)).values
        values = list(dict.fromkeys([*longest, *values]))
        if len(values) > len(longest) and all(map(is_number, values)):
            values.sort()
    numbers = {value: number for number, value in enumerate(values, 1)}
    kind = np.min_scalar_type(len(values) + 1)
    codes = [np.array([0, *map(numbers.get, part.values)], kind)[part.codes] for part in parts]
    return replace(parts[0], values=values, codes=np.concatenate(codes))
