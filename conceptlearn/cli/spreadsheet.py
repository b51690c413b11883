"""Writing CSV in which users' text stays text."""

import sys
from collections.abc import Mapping

import polars as pl

from conceptlearn.data.cells import Sheet
from conceptlearn.data.nominal import cell_term
from conceptlearn.data.schema import MISSING
from conceptlearn.data.table import Array
from conceptlearn.logic.printing import plain_text

_CONTROL = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]"
_FORMULA = r"(?s)^\s*[=+\-@].*\w|^[\t\r]"
_NUMBER = r"^\s*[-+]?[0-9.,]+(?:[eE][-+]?[0-9]+)?\s*$"


def write_csv(sheet: Sheet, added: Mapping[str, Array]) -> None:
    """Print a sheet with more columns. Its own keep their place, and give way in name."""
    columns = {_free(name, added, sheet): sheet.as_written(name) for name in sheet.columns}
    for name, values in added.items():
        columns[name] = pl.Series(list(map(_text, values.tolist())), dtype=pl.String)
    names = [None if name in sheet.unnamed else name for name in columns]
    header = _inert(pl.Series(names, dtype=pl.String)).to_list()
    frame = pl.DataFrame({str(n): _inert(series) for n, series in enumerate(columns.values())})
    sys.stdout.write(pl.DataFrame([header], orient="row").write_csv(include_header=False))
    for rows in frame.iter_slices(100_000):
        sys.stdout.write(rows.write_csv(include_header=False))


def _inert(texts: pl.Series) -> pl.Series:
    """An apostrophe keeps a spreadsheet from running a cell as a formula."""
    if not texts.str.contains(f"{_CONTROL}|{_FORMULA}").any():
        return texts
    texts = texts.str.replace_all(_CONTROL, "\ufffd")
    is_formula = texts.str.contains(_FORMULA) & ~texts.str.contains(_NUMBER)
    return ("'" + texts).zip_with(is_formula.fill_null(False), texts)


def _free(name: str, added: Mapping[str, Array], sheet: Sheet) -> str:
    renamed = name
    while renamed in added or (renamed != name and renamed in sheet.columns):
        renamed = f"old_{renamed}"
    return renamed


def _text(value: object) -> str | None:
    term = cell_term(value)
    return None if term == MISSING else plain_text(term)
