"""The blocks of a document as text, Markdown, LaTeX or HTML."""

import html
import re
from collections.abc import Callable, Iterable, Iterator

from conceptlearn.errors import ConceptLearnError, harmless, suggestion
from conceptlearn.model.blocks import (
    Block,
    Grid,
    Heading,
    Math,
    Paragraph,
    Question,
    Span,
    Verbatim,
)
from conceptlearn.model.grid import LINE_WIDTH, aligned
from conceptlearn.output.latex import escaped
from conceptlearn.output.latex_layout import tabular, typewritten


def render(blocks: Iterable[Block], form: str) -> str:
    if form not in FORMS:
        raise ConceptLearnError(f"'{form}' is not a format.{suggestion(form, FORMS)}")
    shown = (block for block in blocks if not isinstance(block, Question))
    return "\n\n".join("\n".join(FORMS[form](block)) for block in shown) + "\n"


def _plain(span: Span) -> str:
    return harmless(span if isinstance(span, str) else span.text)


def _text(block: Block) -> Iterator[str]:
    match block:
        case Heading(text):
            yield from (_plain(text), "-" * min(len(text), LINE_WIDTH))
        case Paragraph(spans):
            yield "".join(map(_plain, spans))
        case Grid(rows):
            yield from aligned([list(map(_plain, row)) for row in rows], indent="  ")
        case Verbatim(lines):
            yield from map(harmless, lines)


def _markdown(block: Block) -> Iterator[str]:
    def span(part: Span) -> str:
        if isinstance(part, Math):
            return f"${part.latex}$"
        return re.sub(r"[\\`*_\[\]<>|$&#~!@:]", r"\\\g<0>", harmless(part).replace("\n", " "))

    match block:
        case Heading(text):
            yield f"### {span(text)}"
        case Paragraph(spans):
            yield "".join(map(span, spans))
        case Grid((header, *rows)):
            cells = [map(span, header), ["---"] * len(header), *(map(span, row) for row in rows)]
            yield from (f"| {' | '.join(row)} |" for row in cells)
        case Verbatim(lines):
            yield from (f"    {line}" for line in harmless("\n".join(lines)).split("\n"))


def _latex(block: Block) -> Iterator[str]:
    def span(part: Span) -> str:
        return f"${part.latex}$" if isinstance(part, Math) else escaped(part)

    match block:
        case Heading(text):
            yield rf"\subsection*{{{span(text)}}}"
        case Paragraph(spans):
            # A formula cannot be hyphenated, so justified lines would run into the margin.
            yield rf"{{\raggedright {''.join(map(span, spans))}\par}}"
        case Grid(rows):
            texts = [list(map(_plain, row)) for row in rows]
            yield from tabular([list(map(span, row)) for row in rows], texts)
        case Verbatim(lines):
            yield from typewritten("\n".join(lines).split("\n"))


def _html(block: Block) -> Iterator[str]:
    def tagged(tag: str, *parts: Span) -> str:
        return f"<{tag}>{html.escape(''.join(map(_plain, parts)))}</{tag}>"

    match block:
        case Heading(text):
            yield tagged("h2", text)
        case Paragraph(spans):
            yield tagged("p", *spans)
        case Grid((header, *rows)):
            yield f"<table><tr>{''.join(tagged('th', cell) for cell in header)}</tr>"
            yield from (f"<tr>{''.join(tagged('td', cell) for cell in row)}</tr>" for row in rows)
            yield "</table>"
        case Verbatim(lines):
            yield tagged("pre", "\n".join(lines))


FORMS: dict[str, Callable[[Block], Iterator[str]]] = {
    "text": _text,
    "markdown": _markdown,
    "latex": _latex,
    "html": _html,
}
