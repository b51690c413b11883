"""Reading a large, regular delimited file with polars."""

import io
from functools import partial
from itertools import islice

import numpy as np
import polars as pl

from conceptlearn.data.cells import Sheet, Text
from conceptlearn.data.readers.header import Header, Row, filled
from conceptlearn.data.readers.rows import named_sheet
from conceptlearn.data.table import Array


def read_in_bulk(
    content: bytes, head: list[Row], header: Header, name: str, separator: str
) -> Sheet | None:
    """None if anything is irregular, so that it is read row by row instead."""
    sample = [row.cells for row in head if row.line >= header.first_line and filled(row)]
    if separator == " " or {len(cells) for cells in sample} != {len(header.names)}:
        return None
    repetitive = [3 * len(set(column)) < len(column) for column in zip(*sample, strict=True)]
    kinds = {
        str(n): pl.Categorical(pl.Categories.random()) if few else pl.String
        for n, few in enumerate(repetitive)
    }
    try:
        frame = pl.read_csv(
            content,
            has_header=False,
            schema=kinds,
            separator=separator,
            skip_lines=header.first_line - 1,
        )
    except pl.exceptions.PolarsError:
        return None
    if b'"' in content and len(frame) + header.first_line - 1 != content.count(b"\n") + (
        content[-1:] != b"\n"
    ):
        return None
    if (kept := _full_rows(frame, content, header, separator)) is None:
        return None
    frame = frame if len(kept) == len(frame) else frame[kept]
    stripped = [
        [[str(cell or "").strip() for cell in cells] for cells in rows]
        for rows in (sample, frame.head(len(sample)).rows())
    ]
    if stripped[0] != stripped[1]:
        return None
    lines = (
        range(header.first_line, header.first_line + len(frame))
        if kept[-1] < len(frame)
        else (kept + header.first_line).tolist()
    )
    return named_sheet(
        name,
        header.names,
        [partial(Text, series) for series in frame],
        len(frame),
        lines.__getitem__,
        separator,
    )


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
