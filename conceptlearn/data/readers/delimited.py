"""Text whose cells are parted by commas, semicolons, tabs, bars or spaces."""

import io
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from itertools import islice

import numpy as np
import polars as pl

from conceptlearn.data.cells import Cells, Numbers, Sheet, Text, own_categories
from conceptlearn.data.frames import check_width
from conceptlearn.data.numbers import marks_for
from conceptlearn.data.readers.header import HEAD_ROWS, Header, Row, find_header
from conceptlearn.data.readers.records import QUOTED_CELL, Records, find_records
from conceptlearn.data.readers.rows import named_sheet, ragged_row, repeated_header
from conceptlearn.data.table import Array
from conceptlearn.data.words import PLAIN_NUMBER
from conceptlearn.errors import Location

SEPARATORS = ";\t,|"
# A wide file has fewer of its rows looked at for the header, so that this takes a fixed time.
HEAD_CELLS = 50_000
LINES_THAT_SHOW_THE_SEPARATOR = 50
_STATED_SEPARATOR = re.compile(rb'"?sep=([^"\r\n])"?(?=[\r\n])')


def read_delimited(
    content: bytes, name: str, has_header: bool | None = None, names: Sequence[str] = ()
) -> Sheet:
    """With `names`, the text has no header, and commas part its cells."""
    if b"\r" in content and content.count(b"\r") != content.count(b"\r\n"):
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if stated := _STATED_SEPARATOR.match(content):  # Excel's first line
        content = content[stated.end() :]
    separator = "," if names else stated[1].decode() if stated else _separator(content)
    records = find_records(content, separator, name)
    head = _head(records, name)
    header = Header(list(names), 1) if names else find_header(head, name, has_header)
    first = int(np.searchsorted(records.lines, header.first_line))
    rows = _data_rows(records, first, header, name)
    width = len(header.names)
    sample = [row.cells for row in head[first:] if len(row.cells) == width]
    columns = list(zip(*sample, strict=True)) or [()] * width
    skipped = int(records.lines[first]) - 1 if len(rows) else 0
    parse = partial(_parse_rows, records.content, separator, skipped, rows - first)
    as_text = [own_categories() if _repeats(column) else pl.String() for column in columns]
    pairs = zip(columns, as_text, strict=True)
    text_frame = cache(partial(parse, as_text))
    try:
        frame = parse([pl.Float64() if _are_decimals(column) else kind for column, kind in pairs])
    except pl.exceptions.ComputeError:  # Further down, such a column holds more than numbers.
        frame = text_frame()

    def cells(position: int) -> Cells:
        if (series := frame.to_series(position)).dtype != pl.Float64:
            return Text(series)
        return Numbers(series.to_numpy(), text=lambda: Text(text_frame().to_series(position)))

    lines = records.lines[rows].astype(np.uint32)
    readers = [partial(cells, position) for position in range(width)]
    return named_sheet(name, header.names, readers, len(rows), lines.item, separator)


def _parse(
    content: bytes, separator: str, skipped: int, kinds: Sequence[pl.DataType]
) -> pl.DataFrame:
    """A row for each record after the skipped lines, padded or cut to these columns."""
    wanted = {str(position): kind for position, kind in enumerate(kinds)}
    rows = pl.scan_csv(
        content,
        has_header=False,
        separator=separator,
        skip_lines=skipped,
        # polars casts to categories faster than it parses to them.
        schema={name: kind if kind.is_float() else pl.String() for name, kind in wanted.items()},
        truncate_ragged_lines=True,
        missing_columns="insert",
        extra_columns="ignore",
    )
    return rows.cast(pl.Schema(wanted)).collect(engine="streaming")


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
    if header.can_be_told_from_data:
        _check_for_the_header_again(records, first - 1, name)
    return np.flatnonzero(is_row)


def _check_for_the_header_again(records: Records, header: int, name: str) -> None:
    line = b"\n" + records.content[records.start(header) : records.ends[header] + 1]
    if (found := records.content.find(line, records.ends[header])) in records.ends:
        raise repeated_header(Location(name, records.content.count(b"\n", 0, found) + 2))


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
