"""pandas, polars, Arrow and NumPy data as sheets. No library is imported to find out which."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from conceptlearn.data.cells import Cells, Distinct, Numbers, Sheet, Text
from conceptlearn.data.schema import MAX_ATTRIBUTES, MAX_EXACT, Attribute, Kind
from conceptlearn.data.table import Array, Table
from conceptlearn.errors import ConceptLearnError, Location, ResourceError

FRAME_NAME = "the table"


def frame_sheet(frame: Any, name: str = FRAME_NAME) -> Sheet:
    columns = _named_columns(frame)
    if not columns:
        raise ConceptLearnError("it has no columns.", Location(name))
    check_names([title for title, _ in columns], Location(name))
    if len(lengths := {len(column) for _, column in columns}) > 1:
        raise ConceptLearnError("its columns differ in length.", Location(name))
    cells: dict[str, Callable[[], Cells]] = {title: partial(cells_of, c) for title, c in columns}
    sources = {title: partial(_arrow().as_written, c) for title, c in columns if _is_arrow(c)}
    return Sheet(name, cells, lengths.pop(), sources=sources)


def table_sheet(table: Table, name: str) -> Sheet:
    """Coded examples as cells again, so that a model with another schema can read them."""

    def cells(attribute: Attribute, column: Array) -> Cells:
        if attribute.is_coded:
            return Distinct(attribute.values, column, categorical=True)
        return Numbers(column, dates=attribute.kind is Kind.DATE)

    schema = table.schema
    pairs = zip((*schema.attributes, schema.target), (*table.columns, table.labels), strict=True)
    return Sheet(name, {a.name: partial(cells, a, column) for a, column in pairs}, len(table))


def check_width(columns: int, location: Location) -> None:
    if columns > MAX_ATTRIBUTES:
        raise ResourceError(f"a table may have {MAX_ATTRIBUTES:,} columns.", location)


def check_names(names: Sequence[str], location: Location) -> None:
    for name, times in Counter(names).items():
        if times > 1:
            raise ConceptLearnError(f"two columns are called '{name}'. Rename one.", location)


def numbered(position: int) -> str:
    return f"a{position + 1}"


def are_numbered(names: Iterable[str]) -> bool:
    return all(name == numbered(position) for position, name in enumerate(names))


def library_of(value: object) -> str:
    roots = (kind.__module__.partition(".")[0] for kind in type(value).__mro__)
    return next((root for root in roots if root in ("pandas", "polars", "pyarrow", "dask")), "")


def _is_arrow(value: object) -> bool:
    return library_of(value) == "pyarrow"


def _arrow() -> Any:
    return import_module("conceptlearn.data.arrow")


def _named_columns(frame: Any) -> list[tuple[str, Any]]:
    if library_of(frame) == "pandas" and frame.ndim == 2:
        return [(str(name), column) for name, column in frame.items()]
    if library_of(frame) == "polars" and hasattr(frame, "lazy"):
        return [(column.name, column) for column in frame.lazy().collect()]
    if library_of(frame) == "pandas":
        frame = frame.to_dict()
    if hasattr(frame, "__arrow_c_stream__") and not hasattr(frame, "dtype"):
        return list(_arrow().named_columns(frame))
    if isinstance(frame, Mapping):
        return [(str(name), v if library_of(v) or np.ndim(v) else [v]) for name, v in frame.items()]
    if isinstance(frame, Sequence) and frame and all(isinstance(row, Mapping) for row in frame):
        names = dict.fromkeys(name for row in frame for name in row)
        return [(str(name), [row.get(name) for row in frame]) for name in names]
    rows = frame if isinstance(frame, np.ndarray) else np.array(frame, dtype=object)
    if rows.ndim != 2:
        raise ConceptLearnError(
            f"cannot read a table from this {type(frame).__name__}. Give a path, a pandas, polars"
            " or Arrow table, a two-dimensional array, a dict of columns or a list of dicts."
        )
    return [(numbered(n), column) for n, column in enumerate(rows.T)]


def cells_of(column: Any) -> Cells:
    if library_of(column) == "pandas":
        return _pandas_cells(column)
    if library_of(column) == "polars":
        return _polars_cells(column)
    if _is_arrow(column):
        return _arrow().categories_of(column) or _polars_cells(_arrow().as_series(column))
    if not isinstance(column, np.ndarray):
        return Distinct.of(column)
    if column.dtype.kind in "iufmM" and not np.ma.is_masked(column):
        return _array_cells(np.asarray(column))
    return Distinct.of(column.tolist())


def _array_cells(array: Array) -> Cells:
    if array.dtype.kind == "M":
        return Numbers((array - np.datetime64(0, "s")) / np.timedelta64(1, "s"), dates=True)
    if array.dtype.kind == "m":
        return Numbers(array / np.timedelta64(1, "s"))
    is_whole = array.dtype.kind in "iu" and len(array)
    if is_whole and max(int(array.max()), -int(array.min())) > MAX_EXACT:
        return Distinct.of(array.tolist())
    return Numbers(array)


def _pandas_cells(column: Any) -> Cells:
    series = import_module("pandas").Series(column, copy=False)
    if series.dtype.name == "category":
        values = series.cat.categories.tolist()
        codes = series.array.codes.astype(np.min_scalar_type(len(values) + 1))
        codes += 1  # The -1 of an empty cell wraps round to 0.
        return Distinct(values, codes, categorical=True, ordered=series.cat.ordered)
    if series.dtype.kind == "M":
        in_utc = series.dt.tz_convert(None) if _has_zone(series.dtype) else series
        return _array_cells(in_utc.astype("datetime64[us]").to_numpy())
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "iufm":
        return _array_cells(series.to_numpy())
    try:
        codes, values = series.factorize()
    except TypeError, NotImplementedError:
        return Distinct.of(series.tolist())
    return Distinct(values.tolist(), codes.astype(np.min_scalar_type(len(values) + 1)) + 1)


def _has_zone(dtype: Any) -> bool:
    return getattr(getattr(dtype, "pyarrow_dtype", dtype), "tz", None) is not None


def _polars_cells(series: Any) -> Cells:
    import polars as pl

    kind = series.dtype
    if kind == pl.Enum:
        values = kind.categories.to_list()
        codes = (series.to_physical().cast(pl.UInt32) + 1).fill_null(0).to_numpy()
        return Distinct(values, codes, categorical=True)
    if isinstance(kind, pl.Categorical):
        return replace(Text(series.cast(pl.String)).distinct(), categorical=True)
    if kind == pl.String:
        return Text(series)
    if kind in (pl.Date, pl.Datetime):
        return _array_cells(series.to_numpy())
    is_whole = kind.is_integer() and kind not in (pl.Int128, pl.UInt128)
    if kind.is_float() or kind == pl.Duration or (is_whole and not series.has_nulls()):
        return _array_cells(series.to_numpy())
    if is_whole or kind == pl.Boolean:
        values = series.drop_nulls().unique(maintain_order=True)
        codes = series.replace_strict(values, range(1, len(values) + 1), default=0)
        return Distinct(values.to_list(), codes.to_numpy())
    return Distinct.of(series.to_list())
