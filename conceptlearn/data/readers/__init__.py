"""Table files as sheets. Libraries do the parsing; these modules find the header and the rows."""

import codecs
import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from conceptlearn.data.cells import Sheet
from conceptlearn.data.options import TableOptions
from conceptlearn.data.readers import blocks
from conceptlearn.errors import ConceptLearnError, Location, ResourceError
from conceptlearn.files import decode, note_input, read_bytes, reason

STANDARD_INPUT = Path("-")
MAX_UNPACKED_BYTES = 2 * 2**30
# Names that start with a point or a tilde are hidden files, and the locks of spreadsheets.
TABLE_FILE = re.compile(
    r"([^.~].*)\.(?:csv|tsv|tab|parquet|pq|arff|data|xls[xmb]?|ods)(?:\.gz)?", re.IGNORECASE
)
_C45_SUFFIXES = (".names", ".data", ".test")
_DAMAGED_GZIP = "this gzip file is damaged. Fetch it again."
_PARQUET, _GZIP, _WORKBOOKS = b"PAR1", b"\x1f\x8b", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ARFF_START = re.compile(rb"(?:\s+|%[^\n]*)*+@relation", re.IGNORECASE)


def read_sheets(path: Path, options: TableOptions) -> Iterator[Sheet]:
    """A Parquet file or a long delimited text comes in partitions, and any other file whole."""
    if path == STANDARD_INPUT or not os.path.isfile(path) or path.suffix.lower() in _C45_SUFFIXES:
        yield read_sheet(path, options)
        return
    note_input(path)
    try:
        with path.open("rb") as file:
            magic = file.peek(4)[:4]
            stream = gzip.GzipFile(fileobj=file) if magic.startswith(_GZIP) else file
            if magic == _PARQUET and file.seek(-4, os.SEEK_END) and file.read() == _PARQUET:
                from conceptlearn.data.readers.parquet import read_parquet

                yield from read_parquet(path, str(path))
            elif _is_long_text(stream):
                yield from _text_sheets(stream, str(path), options)
            else:
                yield read_sheet(path, options)
    except gzip.BadGzipFile, EOFError, zlib.error:
        raise ConceptLearnError(_DAMAGED_GZIP, Location(str(path))) from None
    except OSError as error:
        raise ConceptLearnError(f"cannot read it: {reason(error)}.", Location(str(path))) from None


def _is_long_text(stream: io.BufferedIOBase) -> bool:
    """Whether it is delimited text of several blocks, which can be cut at its line feeds."""
    stream.seek(0)
    start = stream.read(blocks.BLOCK_BYTES + 1)
    stream.seek(0)
    if len(start) <= blocks.BLOCK_BYTES or start.startswith((_PARQUET, *_WORKBOOKS)):
        return False
    is_arff = _ARFF_START.match(start.removeprefix(codecs.BOM_UTF8))
    return b"\n" in start and b"\0" not in start and not is_arff


def _text_sheets(stream: io.BufferedIOBase, name: str, options: TableOptions) -> Iterator[Sheet]:
    from conceptlearn.data.readers.delimited import read_blocks

    texts = (decode(own, name, options.encoding) for own in blocks.blocks_of(stream, name))
    return read_blocks((text.encode() for text in texts), name, options.header)


def read_sheet(path: Path, options: TableOptions) -> Sheet:
    """The format is told by the content, except that C4.5's files go by their names."""
    if path.suffix.lower() == ".names":
        path = path.with_suffix(".data")
    name = "standard input" if path == STANDARD_INPUT else str(path)
    note_input(Path("/dev/stdin") if path == STANDARD_INPUT else path)
    content = _unpacked(_standard_input() if path == STANDARD_INPUT else read_bytes(path), name)
    if content.startswith(_PARQUET) and b"\0" in content:
        from conceptlearn.data.readers.parquet import read_parquet

        return next(read_parquet(content, name))
    if content.startswith(_WORKBOOKS):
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
    if not content.startswith(_GZIP):
        return content
    try:
        with gzip.open(io.BytesIO(content)) as stream:
            # Measuring first refuses a file that would fill the memory, without holding it.
            if stream.seek(MAX_UNPACKED_BYTES + 1) > MAX_UNPACKED_BYTES:
                message = f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**30} GiB."
                raise ResourceError(message, Location(name))
        return gzip.decompress(content)
    except OSError, EOFError, zlib.error:
        raise ConceptLearnError(_DAMAGED_GZIP, Location(name)) from None
