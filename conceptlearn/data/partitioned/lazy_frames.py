"""A polars LazyFrame. A large one is run once, into a temporary file."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from conceptlearn.data.cells import Sheet
from conceptlearn.data.frames import FRAME_NAME, frame_sheet
from conceptlearn.data.partitioned.partitions import Partitions, Rows, partition_rows
from conceptlearn.errors import ConceptLearnError


def lazy_rows(frame: pl.LazyFrame) -> Rows:
    """polars' own ways to give a query's rows in batches are not yet stable."""
    try:
        size = partition_rows(len(frame.collect_schema()))
        if len(start := frame.head(size + 1).collect(engine="streaming")) <= size:
            return frame_sheet(start)
        folder = TemporaryDirectory(prefix="conceptlearn-")  # It goes when the partitions do.
        frame.sink_parquet(Path(folder.name, "rows"), compression="lz4", row_group_size=size)
    except (pl.exceptions.PolarsError, OSError) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise ConceptLearnError(f"polars cannot run this LazyFrame: {cause}.") from None

    def read() -> Iterator[Sheet]:
        stored = pl.scan_parquet(Path(folder.name, "rows"), glob=False)
        for first in range(0, stored.select(pl.len()).collect().item(), size):
            yield replace(frame_sheet(stored.slice(first, size).collect()), first_row=first)

    return Partitions(FRAME_NAME, read)
