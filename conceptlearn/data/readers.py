"""Table files as sheets."""

from functools import partial
from pathlib import Path

from conceptlearn.data.cells import Sheet, Text
from conceptlearn.data.frames import check_names
from conceptlearn.data.options import TableOptions
from conceptlearn.errors import ConceptLearnError, Location
from conceptlearn.files import decode, read_bytes


def read_sheet(path: Path, options: TableOptions) -> Sheet:
    import polars as pl

    text = decode(read_bytes(path), str(path))
    try:
        frame = pl.read_csv(text.encode(), has_header=False, infer_schema=False)
    except pl.exceptions.NoDataError:
        raise ConceptLearnError("this file is empty.", Location(str(path))) from None
    except pl.exceptions.PolarsError:
        message = "its rows are uneven, or a quote is not closed."
        raise ConceptLearnError(message, Location(str(path))) from None
    names = [name or "" for name in frame.row(0)]
    check_names(names, Location(str(path), 1))
    columns = {name: partial(Text, series) for name, series in zip(names, frame[1:], strict=True)}
    return Sheet(str(path), dict(columns), len(frame) - 1, lambda row: row + 2)
