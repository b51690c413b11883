"""Finding the header among the first rows of a table, or finding that there is none."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from conceptlearn.data.frames import check_names, numbered
from conceptlearn.data.nominal import cell_term
from conceptlearn.data.numbers import NOT_A_NUMBER, marks_for
from conceptlearn.data.schema import MAX_ATTRIBUTES, MISSING
from conceptlearn.data.words import tidy_text
from conceptlearn.errors import ConceptLearnError, Location, ResourceError, notify, plural
from conceptlearn.logic.printing import plain_text


class Row(NamedTuple):
    line: int
    cells: Sequence[object]


class Header(NamedTuple):
    """`names` has an empty name for a column that has none. Data begins on `first_line`."""

    names: list[str]
    first_line: int


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def filled(row: Row) -> int:
    return sum(not is_blank(cell) for cell in row.cells)


def find_header(head: Sequence[Row], name: str, has_header: bool | None) -> Header:
    if not (rows := [row for row in head if filled(row)]):
        raise ConceptLearnError("there is nothing in this file.", Location(name))
    first, *rest = rows[(start := _titles(rows)) :]
    if len(first.cells) > MAX_ATTRIBUTES:
        raise ResourceError(f"a table may have {MAX_ATTRIBUTES:,} columns.", Location(name))
    if start:
        notify(f"{name}: skipped {plural(start, 'line')} above the table on line {first.line}.")
    if has_header is None and not (has_header := not _looks_like_data(first, rest)):
        notify(
            f"{name}: line {first.line} looks like data, so the columns are a1, a2 and so on."
            " If it is a header, say --header."
        )
    if not has_header:
        used = [
            any(not is_blank(c) for row in rows[start:] for c in row.cells[n : n + 1])
            for n in range(len(first.cells))
        ]
        last = max(n for n, is_used in enumerate(used) if is_used)
        return Header([numbered(n) if n <= last else "" for n in range(len(used))], first.line)
    names = ["" if is_blank(cell) else _text(cell) for cell in first.cells]
    check_names(list(filter(None, names)), Location(name, first.line))
    return Header(names, next((row.line for row in head if row.line > first.line), first.line + 1))


def _text(cell: object) -> str:
    return tidy_text(cell) if isinstance(cell, str) else plain_text(cell_term(cell))


def _titles(rows: Sequence[Row]) -> int:
    """A title has few cells, or is a short line that a gap or a `#` sets apart."""
    width = Counter(len(row.cells) for row in rows[::-1]).most_common(1)[0][0]
    widest = max(map(filled, rows))
    for position, (row, following) in enumerate(pairwise(rows)):
        set_apart = following.line > row.line + 1 or _text(row.cells[0]).startswith("#")
        is_sparse = filled(row) == 1 < widest or 2 * filled(row) < widest
        if len(row.cells) == width and _is_full_width(row, widest):
            return position
        if not (is_sparse or (set_apart and len(row.cells) != width)):
            return position
    return len(rows) - 1 if filled(rows[-1]) > 1 else 0


def _is_full_width(row: Row, widest: int) -> bool:
    """A title that a spreadsheet has padded ends early. A row with gaps in it does not."""
    return any(not is_blank(cell) for cell in row.cells[max(widest - 1, 1) :])


def _looks_like_data(first: Row, rest: Sequence[Row]) -> bool:
    """Whether each cell is of its column's kind: a number above numbers, or a word that recurs."""
    texts = [_text(cell) for cell in first.cells]
    numbers = [float(text) for text in texts if text.isdecimal() and len(text) < 9]
    if len(numbers) > 2 and all(b - a == 1 for a, b in pairwise(numbers)):
        return False  # Columns may be numbered, or be years.
    votes = []
    for position, text in enumerate(texts):
        below = Counter(
            _text(cell) for row in rest[:300] for cell in row.cells[position : position + 1]
        )
        known = [value for value in below if value.lower() not in ("", MISSING, *NOT_A_NUMBER)]
        if not known or text in ("", MISSING):
            continue
        if all(map(marks_for, known[:20])):
            votes.append(bool(marks_for(text)) or text in below)
        elif text in below or 2 * len(known) <= below.total():
            votes.append(text in below)
    return bool(votes) and votes[-1] and sum(votes) >= max(0.8 * len(votes), min(2, len(texts)))
