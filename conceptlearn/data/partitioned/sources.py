"""Any source of one table, as a sheet or as partitions."""

import os
from functools import partial
from pathlib import Path
from typing import Any

from conceptlearn.data.cells import Sheet
from conceptlearn.data.frames import frame_sheet, library_of
from conceptlearn.data.options import TableOptions
from conceptlearn.data.partitioned.folders import folder_of_parts
from conceptlearn.data.partitioned.partitions import Partitions, Rows, rows_from
from conceptlearn.data.readers import read_sheets


def open_rows(source: Any, options: TableOptions) -> Rows:
    """A file or a frame."""
    if isinstance(source, Sheet | Partitions):
        return source
    if isinstance(source, str | os.PathLike):
        return rows_from(partial(read_sheets, Path(source), options))
    if is_dask_frame(source):
        from conceptlearn.data.partitioned.dask_frames import DaskPartitions

        return DaskPartitions.of(source)
    if library_of(source) == "polars" and hasattr(source, "sink_parquet"):
        from conceptlearn.data.partitioned.lazy_frames import lazy_rows

        return lazy_rows(source)
    return frame_sheet(source)


def parts_in(source: Any, options: TableOptions) -> Partitions | None:
    """The one table of a folder, if that is what the source is."""
    is_folder = isinstance(source, str | os.PathLike) and os.path.isdir(source)
    return folder_of_parts(Path(source), options) if is_folder else None


def is_dask_frame(source: object) -> bool:
    return library_of(source) == "dask" and hasattr(source, "columns")


def whole_sheet(rows: Rows) -> Sheet:
    """For what needs all the rows in memory."""
    if isinstance(rows, Sheet):
        return rows
    from conceptlearn.data.partitioned.stacking import stacked

    return stacked(list(rows.sheets()), rows.name)
