"""The blocks of a document, before it is text, Markdown, LaTeX or HTML."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Math(NamedTuple):
    text: str
    latex: str


type Span = str | Math


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    spans: Sequence[Span]


class Grid(NamedTuple):
    """The first row is the header."""

    rows: Sequence[Sequence[Span]]


class Verbatim(NamedTuple):
    lines: Sequence[str]


class Question(NamedTuple):
    """The choice that comes next. Documents skip it, and a quiz asks it.

    Any of `answers` is right, and the method goes on with the first. `others` says of each known
    wrong choice why it is wrong. Where the choices are literals, `variables` names those of the
    clause, and any other variable is new.
    """

    prompt: str
    answers: Sequence[str]
    others: Mapping[str, str]
    variables: Sequence[str] | None = None


type Block = Heading | Paragraph | Grid | Verbatim | Question


def paragraph(*spans: Span) -> Paragraph:
    return Paragraph(spans)
