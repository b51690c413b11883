"""The blocks of a document, before it is text, Markdown, LaTeX or HTML."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias


class Math(NamedTuple):
    text: str
    latex: str


Span: TypeAlias = str | Math


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    spans: Sequence[Span]


class Grid(NamedTuple):
    """The first row is the header."""

    rows: Sequence[Sequence[Span]]


class Verbatim(NamedTuple):
    lines: Sequence[str]


Block: TypeAlias = Heading | Paragraph | Grid | Verbatim


def paragraph(*spans: Span) -> Paragraph:
    return Paragraph(spans)
