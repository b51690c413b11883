"""Where the records of a delimited file end, and how many cells each has.

polars reads the cells, but it pads short rows, gives no line numbers and misreads loose quotes.
"""

import re
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Array
from conceptlearn.errors import ConceptLearnError, Location

QUOTED_CELL = rb'"(?:[^"]++|"")*+"'
# The text is scanned in parts that fit a processor's cache.
_BYTES_IN_THE_CACHE = 1 << 18
_QUOTE, _LINE_FEED = b'"\n'


class Records(NamedTuple):
    """The text has RFC 4180's quoting. Each array has an entry for each record."""

    content: bytes
    separator: str
    ends: Array
    lines: Array
    widths: Array

    def start(self, record: int) -> int:
        return int(self.ends[record - 1]) + 1 if record else 0

    def text(self, record: int) -> bytes:
        return self.content[self.start(record) : self.ends[record]].rstrip(b"\r")


def find_records(content: bytes, separator: str, name: str) -> Records:
    if separator == " ":  # Spaces that align the columns do not begin more cells.
        content = re.sub(rb"(?m)(%s)|^ +| +(?=\r?$| )" % QUOTED_CELL, rb"\1", content)
    content += b"" if content.endswith(b"\n") else b"\n"
    records = _scan(content, separator) or _scan(_requoted(content, separator, name), separator)
    assert records
    return records


def _scan(content: bytes, separator: str) -> Records | None:
    """None if a quote stands elsewhere than around a whole cell."""
    data, mark = np.frombuffer(content, np.uint8), ord(separator)
    may_touch_a_quote = np.isin(np.arange(256), [*b'"\r\n', mark])
    has_quotes, is_open = b'"' in content, False
    parts, lines, marks = [], 0, 0
    for start in range(0, len(data), _BYTES_IN_THE_CACHE):
        part = data[start : start + _BYTES_IN_THE_CACHE]
        breaks, separators = np.flatnonzero(part == _LINE_FEED), np.flatnonzero(part == mark)
        numbers = np.arange(len(breaks)) + lines + 1
        lines += len(breaks)
        if has_quotes:
            quoted = np.logical_xor.accumulate(part == _QUOTE) ^ is_open
            quotes = np.flatnonzero(part == _QUOTE)
            if not may_touch_a_quote[data[start + quotes + np.where(quoted[quotes], -1, 1)]].all():
                return None
            is_open, separators = quoted[-1], separators[~quoted[separators]]
            breaks, numbers = breaks[~quoted[breaks]], numbers[~quoted[breaks]]
        parts.append([start + breaks, numbers, marks + np.searchsorted(separators, breaks)])
        marks += len(separators)
    if is_open:
        return None
    ends, last_lines, marks_so_far = np.concatenate(parts, axis=1)
    first_lines = np.append(0, last_lines[:-1]) + 1
    return Records(content, separator, ends, first_lines, np.diff(marks_so_far, prepend=0) + 1)


def _requoted(content: bytes, separator: str, name: str) -> bytes:
    """People type spaces around a quoted cell, and a bare quote as in `5" nail`."""

    def standard(cell: re.Match[bytes]) -> bytes:
        if cell["bare"]:
            return b'"%s"' % cell["bare"].replace(b'"', b'""')
        if cell["quoted"]:
            return cell["quoted"]
        cause = "not closed at the end of its cell" if cell["closed"] else "never closed"
        raise ConceptLearnError(
            f'a quote in this row is {cause}. Close it, and inside quotes write "" for one.',
            Location(name, content.count(b"\n", 0, cell.start()) + 1),
        )

    mark, spaces = re.escape(separator).encode(), b"" if separator == " " else b" *+"
    quoted = rb"%s(?P<quoted>%s)%s(?=%s|\r?$)" % (spaces, QUOTED_CELL, spaces, mark)
    faulty = rb'%s(?:(?P<closed>%s)|")' % (spaces, QUOTED_CELL)
    bare = rb'(?P<bare>[^"%s\n]++"[^%s\r\n]*+)' % (mark, mark)
    return re.sub(
        rb"(?m)(?:^|(?<=%s))(?:%s|%s|%s)" % (mark, quoted, faulty, bare), standard, content
    )
