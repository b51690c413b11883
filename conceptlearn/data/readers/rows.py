"""From rows of cells to columns, with nothing dropped or padded in silence."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np

from conceptlearn.data.cells import Cells, Distinct, Sheet
from conceptlearn.data.frames import numbered
from conceptlearn.data.readers.header import Header, Row, is_blank
from conceptlearn.data.table import Array
from conceptlearn.errors import ConceptLearnError, Location, plural

# This bounds the memory that cells take as Python objects.
CELLS_AT_A_TIME = 200_000


class _Codes(dict[object, int]):
    def __missing__(self, cell: object) -> int:
        self[cell] = code = len(self)
        return code


def sheet_of_rows(rows: Iterable[Row], header: Header, name: str) -> Sheet:
    checked, width = _checked(rows, header, name), len(header.names)
    codes = [_Codes({None: 0}) for _ in range(width)]
    blocks, lines = [np.zeros((width, 0), np.uint32)], [np.zeros(0, int)]
    while block := list(islice(checked, CELLS_AT_A_TIME // width + 1)):
        columns = zip(*(row.cells for row in block), strict=True)
        pairs = zip(codes, columns, strict=True)
        coded = [list(map(own.__getitem__, column)) for own, column in pairs]
        blocks.append(np.array(coded, np.uint32))
        lines.append(np.array([row.line for row in block]))
    whole = zip(codes, np.concatenate(blocks, axis=1), strict=True)
    cells = [partial(Distinct, list(own)[1:], column) for own, column in whole]
    return named_sheet(name, header.names, cells, np.concatenate(lines), ",")


def named_sheet(
    name: str,
    names: Sequence[str],
    cells: Sequence[Callable[[], Cells]],
    lines: Array,
    separator: str,
) -> Sheet:
    """A column without a name is no column if it is empty, and else is named by its position."""
    columns, unnamed = {}, []
    for position, (title, column) in enumerate(zip(names, cells, strict=True)):
        if not title:
            if all(map(is_blank, column().distinct().values)):
                continue
            title = numbered(position)
            while title in names:
                title += "_"
            unnamed.append(title)
        columns[title] = column
    return Sheet(name, columns, len(lines), lines, separator, unnamed=unnamed)


def _checked(rows: Iterable[Row], header: Header, name: str) -> Iterator[Row]:
    width = len(header.names)
    for row in rows:
        line, cells = row
        if line < header.first_line:
            continue
        if len(cells) != width:
            raise ragged_row(len(cells), header, Location(name, line))
        if cells[0] == header.names[0] and cells == header.names and header.can_be_told_from_data:
            raise repeated_header(Location(name, line))
        yield row


def repeated_header(location: Location) -> ConceptLearnError:
    message = "this row repeats the header. Remove it, or say --no-header if both are data."
    return ConceptLearnError(message, location)


def ragged_row(found: int, header: Header, location: Location) -> ConceptLearnError:
    advice = "Leave a missing cell empty, but keep its separator."
    if found > header.width_needed:
        advice = "Put quotes around a cell that holds the separator."
    message = f"this row has {plural(found, 'cell')}, and not {header.width_needed}. {advice}"
    return ConceptLearnError(message, location)
