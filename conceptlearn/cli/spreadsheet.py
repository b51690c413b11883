"""A table with a model's answers, as CSV in which users' text stays text."""

import sys
from collections.abc import Collection, Iterable

import polars as pl

from conceptlearn.data.cells import Distinct, Sheet
from conceptlearn.data.labels import python_value
from conceptlearn.data.nominal import cell_text
from conceptlearn.data.table import Array, Table
from conceptlearn.logic.printing import plain_text
from conceptlearn.model.model import Model
from conceptlearn.output.explanations import explanations

_CONTROL = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]"
_FORMULA = r"(?s)^\s*[=+\-@].*\w|^[\t\r]"
_NUMBER = r"^\s*[-+]?[0-9.,]+(?:[eE][-+]?[0-9]+)?\s*$"
# In CSV: a control, or a cell that starts like a formula and is not plainly a negative number.
_SUSPECT = _CONTROL + r"""|(?:^|[,\n])(?:"?[\t\r]|"\s*[-=+@]|\s*(?:[=+@]|-[0-9.]*[^0-9.,\n]))"""


def answered_csv(
    explain: bool, probabilities: bool, model: Model, table: Table, sheet: Sheet
) -> tuple[str, str]:
    """The header and the rows. The sheet's own columns keep their place, and give way in name."""
    added = _added_columns(explain, probabilities, model, table)
    columns = {_free(name, added, sheet): sheet.as_written(name) for name in sheet.columns} | added
    names = pl.Series(
        [None if name in sheet.unnamed else name for name in columns], dtype=pl.String
    )
    rows = pl.DataFrame({str(n): own for n, own in enumerate(columns.values())})
    return _csv(pl.DataFrame([names.to_list()], orient="row")), _csv(rows)


def print_parts(parts: Iterable[tuple[str, str]]) -> None:
    for number, (header, rows) in enumerate(parts):
        sys.stdout.writelines([rows] if number else [header, rows])


def _added_columns(
    explain: bool, probabilities: bool, model: Model, table: Table
) -> dict[str, pl.Series]:
    outcomes, answers = model.outcomes, model.predict(table)
    names = [cell_text(own) for own in outcomes.originals or map(python_value, outcomes.values)]
    added = {"prediction": Distinct(names, answers).as_written() if names else _numbers(answers)}
    if probabilities:
        grounds = model.grounds(table)
        # A number has only its grounds. With none of those, the model says what it lacks.
        if outcomes.is_coded or not grounds:
            shares = zip(outcomes.values, model.probabilities(table).T, strict=False)
            added |= {f"probability_{plain_text(label)}": _numbers(own) for label, own in shares}
        added |= {name: pl.Series(own) for name, own in grounds.items()}
    if explain:
        added["explanation"] = pl.Series(explanations(model, table).tolist(), dtype=pl.String)
    return added


def _numbers(values: Array) -> pl.Series:
    """A whole number is written as one."""
    return pl.Series(values + 0.0).fill_nan(None).cast(pl.String).str.strip_suffix(".0")


def _csv(frame: pl.DataFrame) -> str:
    """One search of the whole text is far quicker than one of each cell."""
    text = frame.write_csv(include_header=False)
    if not pl.Series([text]).str.contains(_SUSPECT).item():
        return text
    return pl.DataFrame({own.name: _inert(own) for own in frame}).write_csv(include_header=False)


def _inert(texts: pl.Series) -> pl.Series:
    """An apostrophe keeps a spreadsheet from running a cell as a formula."""
    if texts.dtype != pl.String or not texts.str.contains(f"{_CONTROL}|{_FORMULA}").any():
        return texts
    texts = texts.str.replace_all(_CONTROL, "\ufffd")
    is_formula = texts.str.contains(_FORMULA) & ~texts.str.contains(_NUMBER)
    return ("'" + texts).zip_with(is_formula.fill_null(False), texts)


def _free(name: str, added: Collection[str], sheet: Sheet) -> str:
    renamed = name
    while renamed in added or (renamed != name and renamed in sheet.columns):
        renamed = f"old_{renamed}"
    return renamed
