"""Table files as sheets. Libraries do the parsing; these modules find the header and the rows."""

import gzip
import io
import re
import sys
import zlib
from functools import cache
from pathlib import Path

from conceptlearn.data.cells import Sheet
from conceptlearn.data.options import TableOptions
from conceptlearn.errors import ConceptLearnError, Location, ResourceError
from conceptlearn.files import decode, note_input, read_bytes

STANDARD_INPUT = Path("-")
MAX_UNPACKED_BYTES = 2 * 2**30
_ARFF_START = re.compile(rb"(?:\s+|%[^\n]*)*+@relation", re.IGNORECASE)


def read_sheet(path: Path, options: TableOptions) -> Sheet:
    """The format is told by the content, except that C4.5's files go by their names."""
    if path.suffix.lower() == ".names":
        path = path.with_suffix(".data")
    name = "standard input" if path == STANDARD_INPUT else str(path)
    note_input(Path("/dev/stdin") if path == STANDARD_INPUT else path)
    content = _unpacked(_standard_input() if path == STANDARD_INPUT else read_bytes(path), name)
    if content.startswith(b"PAR1") and content.endswith(b"PAR1"):
        from conceptlearn.data.readers.parquet import read_parquet

        return read_parquet(content, name)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from conceptlearn.data.readers.workbook import read_workbook

        return read_workbook(content, name, options)
    content = decode(content, name, options.encoding).encode()
    if _ARFF_START.match(content):
        from conceptlearn.data.readers.arff import read_arff

        return read_arff(content.decode(), name)
    from conceptlearn.data.readers.c45 import read_c45
    from conceptlearn.data.readers.delimited import read_delimited

    return read_c45(path, content, options.encoding) or read_delimited(
        content, name, options.header
    )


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
    except OSError, EOFError, zlib.error:
        message = "this gzip file is damaged. Fetch it again."
        raise ConceptLearnError(message, Location(name)) from None
