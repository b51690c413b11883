"""Reading a large, regular delimited file with polars."""

import io
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import islice
from typing import cast

import numpy as np
import polars as pl

from conceptlearn.data.cells import Cells, Numbers, Sheet, Text
from conceptlearn.data.numbers import settled_mark
from conceptlearn.data.readers.header import Header, Row, filled
from conceptlearn.data.readers.rows import named_sheet
from conceptlearn.data.table import Array
from conceptlearn.data.words import PLAIN_NUMBER

BYTES_AT_A_TIME = 4_000_000


def read_in_bulk(
    content: bytes, head: list[Row], header: Header, name: str, separator: str, decimal: str | None
) -> Sheet | None:
    """None if anything is irregular, so that it is read row by row instead."""
    sample = [row.cells for row in head if row.line >= header.first_line and filled(row)]
    if {len(cells) for cells in sample} != {len(header.names)} or _is_loose(content, separator):
        return None
    as_text = [
        pl.Categorical(pl.Categories.random())
        if 3 * len(set(column)) < len(column)
        else pl.String()
        for column in zip(*sample, strict=True)
    ]
    kinds = [
        pl.Float64() if decimal != "," and _are_decimals(column) else kind
        for column, kind in zip(list(zip(*sample, strict=True))[:-1], as_text, strict=False)
    ]
    parse = partial(_parsed, content, header.first_line, separator)
    if (frame := parse([*kinds, as_text[-1]])) is None and (frame := parse(as_text)) is None:
        return None
    if (kept := _full_rows(frame, content, header, separator)) is None:
        return None
    frame = frame if len(kept) == len(frame) else frame[kept]
    texts = [n for n, series in enumerate(frame) if series.dtype != pl.Float64]
    if _stripped([cells[n] for n in texts] for cells in sample) != _stripped(
        frame[: len(sample), texts].rows()
    ):
        return None
    if _has_rows_that_are_not_data(frame, header):
        return None
    lines = (
        range(header.first_line, header.first_line + len(frame))
        if kept[-1] < len(frame)
        else (kept + header.first_line).tolist()
    )
    text_frame = cache(lambda: cast(pl.DataFrame, parse(as_text))[kept])

    def cells(position: int) -> Cells:
        if position in texts:
            return Text(frame[:, position])
        return Numbers(
            frame[:, position].to_numpy(), as_written=lambda: Text(text_frame()[:, position])
        )

    columns = [partial(cells, position) for position in range(frame.width)]
    return named_sheet(name, header.names, columns, len(frame), lines.__getitem__, separator)


def _is_loose(content: bytes, separator: str) -> bool:
    """Whether the file has spaces, quotes or line ends that polars reads in its own way."""
    if separator == " " or (b"\r" in content and content.count(b"\r") != content.count(b"\r\n")):
        return True
    if b'"' not in content:
        return False
    mark = f"\\x{ord(separator):02x}"
    cell = f'(?:"(?:[^"\\n]|"")*"|[^"{mark}\\n]*)'
    regular = f"^(?:{cell}(?:{mark}|\\r?\\n))*{cell}$"
    return not all(
        pl.Series([part.decode()]).str.contains(regular).item() for part in _parts(content)
    )


def _parts(content: bytes) -> Iterator[bytes]:
    """Whole lines, few enough at a time that copies of them cost little memory."""
    stream = io.BytesIO(content)
    while part := stream.read(BYTES_AT_A_TIME):
        yield part + stream.readline()


def _are_decimals(cells: Sequence[object]) -> bool:
    """Whether a column is surely numbers with a point, which polars can then read by itself."""
    texts = [str(cell) for cell in cells if cell]
    return (
        all(map(PLAIN_NUMBER.fullmatch, texts))
        and settled_mark(texts) == "."
        and 3 * len(set(texts)) >= len(cells)
    )


def _parsed(
    content: bytes, first_line: int, separator: str, kinds: Sequence[pl.DataType]
) -> pl.DataFrame | None:
    schema = {str(position): kind for position, kind in enumerate(kinds)}
    try:
        return pl.read_csv(
            content, has_header=False, schema=schema, separator=separator, skip_lines=first_line - 1
        )
    except pl.exceptions.PolarsError:
        return None


def _stripped(rows: Iterable[Sequence[object]]) -> list[list[str]]:
    return [[str(cell or "").strip() for cell in cells] for cells in rows]


def _has_rows_that_are_not_data(frame: pl.DataFrame, header: Header) -> bool:
    """Rows of spaces, or the header again. One column rules out nearly all rows."""
    position = max(n for n, title in enumerate(header.names) if title)
    last = frame[:, position]
    values = last.unique().drop_nulls().cast(pl.String)
    odd = values.filter(values.str.strip_chars().is_in(["", header.names[position]]))
    if odd.is_empty() and not last.has_nulls():
        return False
    suspects = frame.filter(last.is_null() | last.cast(pl.String).is_in(odd.to_list()))
    cells = pl.all().cast(pl.String).fill_null("").str.strip_chars()
    suspects = suspects.select(cells)
    is_header = pl.all_horizontal(pl.nth(n) == title for n, title in enumerate(header.names))
    return not suspects.filter(pl.all_horizontal(pl.all() == "") | is_header).is_empty()


def _full_rows(frame: pl.DataFrame, content: bytes, header: Header, separator: str) -> Array | None:
    """The rows that are not empty. None if one may be short, which polars would pad."""
    if not frame[:, -1].has_nulls():
        return np.arange(len(frame))
    is_empty = frame.select(pl.all_horizontal(pl.all().is_null())).to_series().to_numpy()
    if frame[:, -1].null_count() > is_empty.sum():
        above = b"".join(islice(io.BytesIO(content), header.first_line - 1))
        separators = content.count(mark := separator.encode()) - above.count(mark)
        if b'"' in content:
            separators -= sum(
                frame.select(
                    pl.all().cast(pl.String).str.count_matches(separator, literal=True).sum()
                ).row(0)
            )
        if separators != (frame.width - 1) * np.count_nonzero(~is_empty):
            return None
    return np.flatnonzero(~is_empty)
