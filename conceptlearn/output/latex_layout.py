"""Tables and listings that fit a LaTeX page, with no package."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from conceptlearn.output.latex import escaped

# About how many characters fill a line of the article class, and the gap between two columns.
LINE_CHARACTERS = 66
GAP_CHARACTERS = 2
# Widths are estimates, so a column that wraps takes only this share of its own.
WRAPPED_SHARE = 0.9
# A tabular cannot break across pages, so a long table is cut into parts of about so many lines.
LINES_IN_A_PART = 25
# The sizes of type that a table may take, each with the characters that then fill a line.
_SIZES = {"normalsize": LINE_CHARACTERS, "footnotesize": 78, "scriptsize": 84, "tiny": 98}


def tabular(rows: Sequence[Sequence[str]], texts: Sequence[Sequence[str]]) -> Iterator[str]:
    """`rows` has the cells in LaTeX, with the header first, and `texts` the same as plain text."""
    columns = list(zip_longest(*texts, fillvalue=""))
    natural = [max(map(len, column)) for column in columns]
    longest_words = [max(map(len, " ".join(column).split()), default=0) for column in columns]
    gaps = GAP_CHARACTERS * len(columns)
    size = next((s for s, line in _SIZES.items() if sum(longest_words) + gaps <= line), "tiny")
    widths = _narrowed(natural, longest_words, _SIZES[size] - gaps)
    wraps = [width < wanted for width, wanted in zip(widths, natural, strict=True)]
    kinds = "".join(
        rf"p{{{WRAPPED_SHARE * width / _SIZES[size]:.2f}\linewidth}}" if wrap else "l"
        for width, wrap in zip(widths, wraps, strict=True)
    )

    def line(row: Sequence[str]) -> str:
        cells = (rf"\raggedright {c}" if wrap else c for c, wrap in zip(row, wraps, strict=False))
        # \raggedright takes over the usual end of a row.
        return " & ".join(cells) + (r" \tabularnewline" if wraps[-1] else r" \\")

    height = max(-(-wanted // (width or 1)) for width, wanted in zip(widths, natural, strict=True))
    step = max(LINES_IN_A_PART // (height or 1), 1)
    for start in range(1, max(len(rows), 2), step):
        yield rf"\begin{{flushleft}}\{size}"
        yield rf"\begin{{tabular}}{{{kinds}}}"
        yield line(rows[0]) + r" \hline"
        yield from map(line, rows[start : start + step])
        yield r"\end{tabular}"
        yield r"\end{flushleft}"


def _narrowed(natural: Sequence[int], least: Sequence[int], room: int) -> list[int]:
    """Narrow the widest columns until all fit, but none below its least width."""
    for limit in range(min(max(natural), max(room, 0)), -1, -1):
        widths = [max(min(wanted, limit), low) for wanted, low in zip(natural, least, strict=True)]
        if sum(widths) <= room:
            break
    return widths


def typewritten(lines: Sequence[str]) -> Iterator[str]:
    """Spaces are kept, and a line that is too long goes on below, indented."""
    yield r"\begin{flushleft}\ttfamily\footnotesize"
    for line in lines:
        # TeX may break a line at the last space of a run, but not at the ties before it.
        spaced = re.sub(r" (?= )", "~", escaped(line))
        yield rf"\hangindent=2em\mbox{{}}{spaced}\par"
    yield r"\end{flushleft}"
