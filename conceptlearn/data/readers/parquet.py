"""Parquet files."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
from pyarrow import parquet

from conceptlearn.data.cells import Sheet
from conceptlearn.data.frames import frame_sheet
from conceptlearn.data.partitioned.partitions import partition_rows
from conceptlearn.errors import ConceptLearnError, Location

# Without a buffer, a column of a large row group would be read whole.
BUFFER_BYTES = 2**20


def read_parquet(source: Path | bytes, name: str) -> Iterator[Sheet]:
    """Bytes give one sheet, and a file a sheet for each partition."""
    try:
        opened = source if isinstance(source, Path) else pa.BufferReader(source)
        with parquet.ParquetFile(opened, buffer_size=BUFFER_BYTES, pre_buffer=False) as file:
            size, first = partition_rows(file.metadata.num_columns), 0
            if isinstance(source, bytes) or file.metadata.num_rows <= size:
                yield frame_sheet(file.read(), name)
                return
            for batch in file.iter_batches(size):
                table = pa.Table.from_batches([batch], file.schema_arrow)
                yield replace(frame_sheet(table, name), first_row=first)
                first += len(table)
    except pa.ArrowException, OSError, ValueError:
        message = "this Parquet file is damaged. Fetch it again."
        raise ConceptLearnError(message, Location(name)) from None
