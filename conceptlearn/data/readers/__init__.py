"""Table files as sheets. Libraries do the parsing; these modules find the header and the rows."""

import gzip
import io
import json
import re
import sys
import zlib
from functools import cache
from pathlib import Path

from conceptlearn.data.cells import Sheet
from conceptlearn.data.frames import frame_sheet
from conceptlearn.data.options import TableOptions
from conceptlearn.data.readers.arff import read_arff
from conceptlearn.data.readers.c45 import read_c45
from conceptlearn.data.readers.delimited import read_delimited
from conceptlearn.errors import ConceptLearnError, Location, ResourceError
from conceptlearn.files import as_utf8, read_bytes

STANDARD_INPUT = Path("-")
MAX_UNPACKED_BYTES = 2 * 2**30
_ARFF_START = re.compile(rb"(?:\s+|%[^\n]*)*+@relation", re.IGNORECASE)


def read_sheet(path: Path, options: TableOptions) -> Sheet:
    """The format is told by the content, except that C4.5's files go by their names."""
    if path.suffix.lower() == ".names":
        path = path.with_suffix(".data")
    name = "standard input" if path == STANDARD_INPUT else str(path)
    content = _unpacked(_standard_input() if path == STANDARD_INPUT else read_bytes(path), name)
    if content.startswith(b"PAR1") and content.endswith(b"PAR1"):
        return _read_parquet(content, name)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from conceptlearn.data.readers.workbook import read_workbook

        return read_workbook(content, name, options)
    content = as_utf8(content, name)
    if _ARFF_START.match(content):
        return read_arff(content.decode(), name)
    return read_c45(path, content) or read_delimited(content, name, options)


@cache
def _standard_input() -> bytes:
    return sys.stdin.buffer.read()


def _unpacked(content: bytes, name: str) -> bytes:
    if not content.startswith(b"\x1f\x8b"):
        return content
    try:
        with gzip.open(io.BytesIO(content)) as stream:
            # Measuring first refuses a file that would fill the memory, without holding it.
            if stream.seek(MAX_UNPACKED_BYTES + 1) > MAX_UNPACKED_BYTES:
                message = f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**30} GiB."
                raise ResourceError(message, Location(name))
        return gzip.decompress(content)
    except (OSError, EOFError, zlib.error):
        raise _damaged("gzip", name) from None


def _read_parquet(content: bytes, name: str) -> Sheet:
    import polars as pl

    try:
        frame = pl.read_parquet(content)
        from_pandas = json.loads(pl.read_parquet_metadata(content).get("pandas", "{}"))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError, ValueError):
        raise _damaged("Parquet", name) from None
    # pandas writes its index last, where it would be taken for the target.
    index = [column for column in frame.columns if column in from_pandas.get("index_columns", ())]
    named = [column for column in index if not column.startswith("__index_level_")]
    return frame_sheet(frame[named + [c for c in frame.columns if c not in index]], name)


def _damaged(kind: str, name: str) -> ConceptLearnError:
    return ConceptLearnError(f"this {kind} file is damaged. Fetch it again.", Location(name))
