"""Parquet files."""

import pyarrow as pa
from pyarrow import parquet

from conceptlearn.data.cells import Sheet
from conceptlearn.data.frames import frame_sheet
from conceptlearn.errors import ConceptLearnError, Location


def read_parquet(content: bytes, name: str) -> Sheet:
    try:
        table = parquet.ParquetFile(pa.BufferReader(content)).read()
    except pa.ArrowException, OSError, ValueError:
        message = "this Parquet file is damaged. Fetch it again."
        raise ConceptLearnError(message, Location(name)) from None
    return frame_sheet(table, name)
