"""Text in aligned columns."""

from collections.abc import Collection, Sequence
from itertools import zip_longest

LINE_WIDTH = 100


def aligned(
    rows: Sequence[Sequence[str]], right: Collection[int] = (), indent: str = ""
) -> list[str]:
    """Pad every cell to its column's width. The columns in `right` are aligned to the right."""
    widths = [max(map(_width, column)) for column in zip_longest(*rows, fillvalue="")]

    def padded(cell: str, column: int) -> str:
        space = " " * (widths[column] - _width(cell))
        return space + cell if column in right else cell + space

    return [(indent + "  ".join(padded(c, n) for n, c in enumerate(row))).rstrip() for row in rows]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(wcswidth(text), 0)
