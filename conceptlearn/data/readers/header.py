"""Finding the header among the first rows of a table, or finding that there is none."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from conceptlearn.data.dates import looks_like_date
from conceptlearn.data.frames import check_names, check_width, numbered
from conceptlearn.data.nominal import cell_text
from conceptlearn.data.numbers import marks_for
from conceptlearn.data.schema import MISSING
from conceptlearn.data.words import NOT_A_NUMBER, tidy_text
from conceptlearn.errors import ConceptLearnError, Location, notify, plural

# The header is sought among this many rows, which also show what the data look like.
HEAD_ROWS = 400


class Row(NamedTuple):
    line: int
    cells: Sequence[object]


class Header(NamedTuple):
    """`names` has an empty name for a column that has none. Data begins on `first_line`."""

    names: list[str]
    first_line: int
    # False where the names come from elsewhere than a row of the table.
    is_row: bool = False

    @property
    def width_needed(self) -> int:
        """A row may leave out the unnamed columns at the end."""
        return max((n + 1 for n, title in enumerate(self.names) if title), default=0)

    @property
    def can_be_told_from_data(self) -> bool:
        """Names that are numbers may well be a row of data too."""
        return self.is_row and not any(map(marks_for, self.names))


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def is_empty(row: Row) -> bool:
    return all(map(is_blank, row.cells))


def filled(row: Row) -> int:
    return len(row.cells) - sum(map(is_blank, row.cells))


def find_header(head: Sequence[Row], name: str, has_header: bool | None) -> Header:
    if not (rows := [row for row in head if not is_empty(row)]):
        raise ConceptLearnError("there is nothing in this file.", Location(name))
    first, *rest = rows[(start := _titles(rows)) :]
    check_width(len(first.cells), Location(name))
    if start:
        notify(f"{name}: skipped {plural(start, 'line')} above the table on line {first.line}.")
    if has_header is None:
        has_header = _is_header(first, rest, name)
    if not has_header:
        return Header(_numbered_names(rows[start:]), first.line)
    names = ["" if is_blank(cell) else _text(cell) for cell in first.cells]
    check_names(list(filter(None, names)), Location(name, first.line))
    return Header(names, first.line + 1, is_row=True)


def _numbered_names(rows: Sequence[Row]) -> list[str]:
    """Empty columns at the end get no name."""
    width = len(rows[0].cells)
    last = max(n for row in rows for n, cell in enumerate(row.cells[:width]) if not is_blank(cell))
    return [numbered(n) if n <= last else "" for n in range(width)]


def _text(cell: object) -> str:
    return tidy_text(cell) if isinstance(cell, str) else cell_text(cell)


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


def _is_header(first: Row, rest: Sequence[Row], name: str) -> bool:
    """Guess, and say so wherever a row of data may have been taken for names, or the reverse."""
    texts = [_text(cell) for cell in first.cells]
    # Files that were joined repeat their header, which must not make it look like data.
    others = [row for row in rest[:300] if row.cells != first.cells]
    fits = [_fits(text, others, position) for position, text in enumerate(texts)]
    votes = [fit for fit in fits if fit is not None]
    if not votes or not (votes[-1] or 2 * sum(votes) > len(votes)):
        return True
    is_data = votes[-1] and sum(votes) >= max(0.8 * len(votes), min(2, len(texts)))
    if is_data and not _counts_columns(texts, fits):
        notify(
            f"{name}: line {first.line} looks like data, so the columns are a1, a2 and so on."
            " If it is a header, say --header."
        )
        return False
    notify(f"{name}: line {first.line} is taken as the header. If it is data, say --no-header.")
    return True


def _fits(text: str, rows: Sequence[Row], position: int) -> bool | None:
    """Whether a cell is of its column's kind. None where the column cannot tell."""
    cells = (row.cells[position] for row in rows if position < len(row.cells))
    below = Counter(map(_text, cells))
    known = [value for value in below if value.lower() not in ("", MISSING, *NOT_A_NUMBER)]
    if not known or text in ("", MISSING):
        return None
    for is_of_kind in (marks_for, looks_like_date):
        if all(map(is_of_kind, known[:20])):
            return bool(is_of_kind(text)) or text in below
    return text in below if text in below or 2 * len(known) <= below.total() else None


def _counts_columns(texts: Sequence[str], fits: Sequence[bool | None]) -> bool:
    """Columns may be numbered, or be years. Then no word beside the numbers recurs below."""
    numbers = [int(text) for text in texts if text.isdecimal() and len(text) < 9]
    if any(fit and not text.isdecimal() for text, fit in zip(texts, fits, strict=True)):
        return False
    return len(numbers) > 2 and all(b - a == 1 for a, b in pairwise(numbers))
