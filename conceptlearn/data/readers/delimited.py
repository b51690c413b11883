"""Text whose cells are parted by commas, semicolons, tabs, bars or spaces."""

import io
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

import numpy as np
import polars as pl

from conceptlearn.data.cells import Cells, Numbers, Sheet, Text
from conceptlearn.data.frames import check_width
from conceptlearn.data.numbers import marks_for
from conceptlearn.data.readers.header import HEAD_ROWS, Header, Row, find_header
from conceptlearn.data.readers.records import QUOTED_CELL, Records, find_records
from conceptlearn.data.readers.rows import named_sheet, ragged_row, repeated_header
from conceptlearn.data.table import Array
from conceptlearn.data.words import PLAIN_NUMBER
from conceptlearn.errors import ConceptLearnError, Location

SEPARATORS = ";\t,|"
# A wide file has fewer of its rows looked at for the header, so that this takes a fixed time.
HEAD_CELLS = 50_000
LINES_THAT_SHOW_THE_SEPARATOR = 50
_STATED_SEPARATOR = re.compile(rb'"?sep=([^"\r\n])"?(?=[\r\n])')


def read_delimited(
    content: bytes, name: str, has_header: bool | None = None, names: Sequence[str] = ()
) -> Sheet:
    """With `names`, the text has no header, and commas part its cells."""
    layout, records, first = _layout(content, name, has_header, names)
    return _sheet(layout, records, first, layout.decimals)


def read_blocks(blocks: Iterator[bytes], name: str, has_header: bool | None) -> Iterator[Sheet]:
    """A sheet for each block of whole records. The first block shows how to read the others."""
    layout, records, first = _layout(next(blocks), name, has_header)
    yield _sheet(layout, records, first)
    lines = records.content.count(b"\n")
    for block in blocks:
        try:
            records = find_records(_with_line_feeds(block), records.separator, name)
            sheet = _sheet(layout, records, 0)
        except ConceptLearnError as error:
            if error.location:
                error.location = error.location._replace(line=error.location.line + lines)
            raise
        assert sheet.lines is not None
        yield replace(sheet, lines=sheet.lines.astype(np.int64) + lines)
        lines += int(records.lines[-1]) + records.text(len(records.ends) - 1).count(b"\n")


class _Layout(NamedTuple):
    """What the first rows show: which columns repeat their values, and which are decimals."""

    name: str
    header: Header
    # The header as it was written, if it can be told from a row of data.
    header_line: bytes
    repeats: list[bool]
    decimals: set[int]


def _layout(
    content: bytes, name: str, has_header: bool | None, names: Sequence[str] = ()
) -> tuple[_Layout, Records, int]:
    """With the records, and the number of the first that is data."""
    content = _with_line_feeds(content)
    if stated := _STATED_SEPARATOR.match(content):  # Excel's first line
        content = content[stated.end() :]
    separator = "," if names else stated[1].decode() if stated else _separator(content)
    records = find_records(content, separator, name)
    head = _head(records, name)
    header = Header(list(names), 1) if names else find_header(head, name, has_header)
    first = int(np.searchsorted(records.lines, header.first_line))
    width, line = len(header.names), b""
    if header.can_be_told_from_data:
        line = records.content[records.start(first - 1) : records.ends[first - 1] + 1]
    sample = [row.cells for row in head[first:] if len(row.cells) == width]
    columns = list(zip(*sample, strict=True)) or [()] * width
    decimals = {position for position, column in enumerate(columns) if _are_decimals(column)}
    return _Layout(name, header, line, list(map(_repeats, columns)), decimals), records, first


def _with_line_feeds(content: bytes) -> bytes:
    if b"\r" in content and content.count(b"\r") != content.count(b"\r\n"):
        return content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return content


def _sheet(layout: _Layout, records: Records, first: int, decimals: Collection[int] = ()) -> Sheet:
    """polars reads the columns of `decimals` as numbers, and as text only if that is asked for."""
    name, header, width = layout.name, layout.header, len(layout.header.names)
    rows = _data_rows(records, first, header, name)
    _check_for_the_header_again(records, first, layout.header_line, name)
    skipped = int(records.lines[first]) - 1 if len(rows) else 0
    parse = partial(_parse_rows, records.content, records.separator, skipped, rows - first)
    text_frame = cache(partial(parse, [pl.String()] * width))
    try:
        kinds = [pl.Float64() if n in decimals else pl.String() for n in range(width)]
        frame = parse(kinds) if decimals else text_frame()
    except pl.exceptions.ComputeError:  # Further down, such a column holds more than numbers.
        frame = text_frame()

    def cells(position: int) -> Cells:
        if (series := frame.to_series(position)).dtype != pl.Float64:
            return Text(series, layout.repeats[position])
        return Numbers(series.to_numpy(), text=lambda: Text(text_frame().to_series(position)))

    readers = [partial(cells, position) for position in range(width)]
    lines = records.lines[rows].astype(np.uint32)
    return named_sheet(name, header.names, readers, lines, records.separator)


def _parse(
    content: bytes, separator: str, skipped: int, kinds: Sequence[pl.DataType]
) -> pl.DataFrame:
    """A row for each record after the skipped lines, padded or cut to these columns."""
    rows = pl.scan_csv(
        content,
        has_header=False,
        separator=separator,
        skip_lines=skipped,
        schema={str(position): kind for position, kind in enumerate(kinds)},
        truncate_ragged_lines=True,
        missing_columns="insert",
        extra_columns="ignore",
    )
    return rows.collect(engine="streaming")


def _parse_rows(
    content: bytes, separator: str, skipped: int, rows: Array, kinds: Sequence[pl.DataType]
) -> pl.DataFrame:
    frame = _parse(content, separator, skipped, kinds)
    return frame if len(rows) == len(frame) else frame[rows]


def _head(records: Records, name: str) -> list[Row]:
    widths = records.widths[:HEAD_ROWS]
    widths = widths[: max(20, int(np.searchsorted(widths.cumsum(), HEAD_CELLS)))].tolist()
    check_width(max(widths), Location(name))
    text = records.content[: records.ends[len(widths) - 1] + 1]
    cells = _parse(text, records.separator, 0, [pl.String()] * max(widths)).rows()
    rows = zip(records.lines[: len(widths)].tolist(), cells, widths, strict=True)
    return [Row(line, row[:width]) for line, row, width in rows]


def _data_rows(records: Records, first: int, header: Header, name: str) -> Array:
    """The records that are rows of the table. One of empty cells is, but an empty line is not."""
    width, separator = len(header.names), records.separator.encode()
    blanks = b' \t"' + separator
    is_row = np.arange(len(records.ends)) >= first
    for record in np.flatnonzero(is_row & (records.widths != width)).tolist():
        text, found = records.text(record), int(records.widths[record])
        surplus = text.rsplit(separator, max(found - width, 0))[1:]
        if not text.strip(blanks):
            is_row[record] = False
        elif found < header.width_needed or b"".join(surplus).strip(blanks):
            raise ragged_row(found, header, Location(name, int(records.lines[record])))
    # With one column, only the empty lines at the end are no rows.
    for record in reversed(range(first, len(is_row)) if width == 1 else ()):
        if records.text(record).strip():
            break
        is_row[record] = False
    return np.flatnonzero(is_row)


def _check_for_the_header_again(records: Records, first: int, line: bytes, name: str) -> None:
    if not line or first == len(records.ends):
        return
    starts = np.append(records.start(first), records.ends[first:-1] + 1)
    # Few rows have both its length and its first letter.
    is_alike = records.ends[first:] - starts + 1 == len(line)
    is_alike &= np.frombuffer(records.content, np.uint8)[starts] == line[0]
    for place in np.flatnonzero(is_alike).tolist():
        if records.content.startswith(line, starts[place]):
            raise repeated_header(Location(name, int(records.lines[first + place])))


def _repeats(cells: Sequence[object]) -> bool:
    return 3 * len(set(cells)) < len(cells)


def _are_decimals(cells: Sequence[object]) -> bool:
    """Whether a column is surely numbers with a point, which polars can then read by itself."""
    texts = [str(cell) for cell in cells if cell]
    are_plain = not _repeats(cells) and all(map(PLAIN_NUMBER.fullmatch, texts))
    return are_plain and any(marks_for(text) == ["."] for text in texts)


def _separator(content: bytes) -> str:
    """The one that gives most rows the same number of cells, and then the most cells."""
    top = b"".join(islice(io.BytesIO(content), LINES_THAT_SHOW_THE_SEPARATOR))
    lines = re.sub(rb"(?<![^;\t,| \n])" + QUOTED_CELL, b"x", top).decode().split("\n")

    def fit(separator: str | None) -> tuple[float, int]:
        widths = Counter(len(line.split(separator)) for line in lines if line.strip())
        width = max((w for w in widths if w > 1), key=lambda w: (widths[w], w), default=0)
        return widths[width] / max(widths.total(), 1), width

    fits = {separator: fit(separator) for separator in SEPARATORS}
    best = max(fits, key=fits.__getitem__)
    regular_share, _ = fits[best]
    if regular_share < 0.2 and fit(None)[0] > 0.9:
        return " "
    return best if regular_share else ","
