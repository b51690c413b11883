"""Arrow's tables and arrays, from a Parquet file or from any library that offers them."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

import polars as pl
import pyarrow as pa

from conceptlearn.data.cells import Distinct
from conceptlearn.errors import ConceptLearnError

# What pandas and Dask call an index that has no name.
_UNNAMED_INDEX = ("__index_level_", "__null_dask_index__")


def named_columns(source: Any) -> Iterator[tuple[str, Any]]:
    """What pandas has noted in the table is restored: its index, and its categories of numbers."""
    # The conversion would import pandas, which is slow.
    table = source if isinstance(source, pa.Table) else pa.table(source)
    notes = table.schema.pandas_metadata or {}
    index = [name for name in notes.get("index_columns", ()) if isinstance(name, str)]
    categories = {
        column["field_name"]: column["metadata"]["ordered"]
        for column in notes.get("columns", ())
        if column["pandas_type"] == "categorical"
    }
    spans = {
        column["field_name"]
        for column in notes.get("columns", ())
        if column["numpy_type"].startswith(("period", "interval"))
    }
    columns = zip(table.column_names, table.columns, strict=True)
    # pandas writes its index last, where it would be taken for the target.
    for name, column in sorted(columns, key=lambda pair: pair[0] not in index):
        if name in categories and not pa.types.is_dictionary(column.type):
            yield name, _as_categories(column, categories[name])
        elif name in spans and not name.startswith(_UNNAMED_INDEX):
            yield name, _as_spans(table, name)
        elif not name.startswith(_UNNAMED_INDEX):
            yield name, column


def _as_categories(column: Any, ordered: bool) -> Any:
    from pyarrow import compute

    values = column.unique().drop_null().sort()
    codes = compute.index_in(column, values).combine_chunks()
    return pa.DictionaryArray.from_arrays(codes, values, ordered=ordered)


def _as_spans(table: Any, name: str) -> Any:
    """Periods and intervals are stored as numbers that only pandas can name."""
    if not find_spec("pandas"):
        raise ConceptLearnError(f"column '{name}' can only be read with pandas. Install pandas.")
    return table.select([name]).to_pandas().reset_index()[name]


def categories_of(column: Any) -> Distinct | None:
    """None unless the column is dictionary-encoded. polars would lose the order of its values."""
    if not pa.types.is_dictionary(column.type):
        return None
    whole = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    codes = whole.indices.cast(pa.int64()).fill_null(-1).to_numpy() + 1
    return Distinct(whole.dictionary.to_pylist(), codes, True, column.type.ordered)


def as_series(column: Any) -> pl.Series:
    """Times become UTC first, since polars knows no zone such as +05:30."""
    if getattr(column.type, "tz", None):
        column = column.cast(pa.timestamp(column.type.unit))
    return pl.Series(column)


def as_written(column: Any) -> pl.Series:
    """Each cell as Python prints it, so that a time keeps its zone and a date gains no time."""
    kind, types = column.type, pa.types
    if types.is_integer(kind) or types.is_floating(kind):
        return pl.Series(column)
    if kind in (pa.string(), pa.large_string(), pa.string_view(), pa.date32()):
        return pl.Series(column).cast(pl.String)
    if types.is_timestamp(kind) and kind.tz in (None, "UTC"):
        texts = as_series(column).dt.to_string("%Y-%m-%d %H:%M:%S%.9f").str.strip_suffix("000")
        return texts.str.strip_suffix(".000000") + ("+00:00" if kind.tz else "")
    if types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType) or types.is_null(kind):
        return Distinct.of(column.to_pylist()).as_written()
    coded = categories_of(column if types.is_dictionary(kind) else column.dictionary_encode())
    assert coded
    return coded.as_written()
