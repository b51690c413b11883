"""Hypotheses under their attributes' names."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from conceptlearn.data.conditions import Compare, OneOf
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Term, arguments
from conceptlearn.spaces.attribute_space import AttributeSpace, Conjunction
from conceptlearn.spaces.order import ANY, Element, Order
from conceptlearn.spaces.protocol import Language
from conceptlearn.views.conditions import values_text
from conceptlearn.views.grid import LINE_WIDTH, aligned

ANYTHING = "_"


class Line(NamedTuple):
    """A hypothesis or an instance, between a label and a remark. A line may have neither."""

    label: str
    hypothesis: Any = None
    instance: Term | None = None
    remark: str = ""


def constraint_text(order: Order, element: Element) -> str:
    if element is ANY:
        return ANYTHING
    if (name := order.name(element)) is not None:
        return show(name)
    attribute, parts = order.attribute, []
    for test in order.tests(element):
        if isinstance(test, Compare):
            parts.append(f"{test.relation} {show(attribute.term_of(test.bound))}")
        elif isinstance(test, OneOf):
            parts.append(values_text(attribute, test.codes))
        else:
            parts.append(f"not {values_text(attribute, getattr(test, 'codes', ()))}")
    return " and ".join(parts)


def constraints(space: AttributeSpace, hypothesis: Conjunction) -> dict[str, str]:
    """The text of each constraint other than `_`, by attribute."""
    pairs = zip(space.orders, hypothesis, strict=True) if hypothesis != space.bottom else ()
    return {
        o.attribute.name: constraint_text(o, element) for o, element in pairs if element is not ANY
    }


def hypothesis_lines(space: Language[Any], lines: Sequence[Line], indent: str = "  ") -> list[str]:
    """One column for each attribute if that fits. If not, each constraint has its name."""
    if not isinstance(space, AttributeSpace):
        return aligned(
            [[line.label, _term_text(space, line), line.remark] for line in lines], indent=indent
        )
    cells = [_cells(space, line) for line in lines]
    every = [attribute.name for attribute in space.schema.attributes]
    used = [
        name
        for name in every
        if any(name in constraints(space, line.hypothesis) for line in lines if line.hypothesis)
    ]
    for names in (every, used):
        rows = [[row.get(name, blank) for name in names] for row, blank in cells]
        body = aligned([list(map(show, names)), *rows])
        if names and max(map(len, body)) <= LINE_WIDTH - 20:
            texts = [
                body[0],
                *(
                    t if row or blank else _term_text(space, line)
                    for t, line, (row, blank) in zip(body[1:], lines, cells, strict=True)
                ),
            ]
            break
    else:
        texts = [
            "",
            *(
                _inline(row) or _term_text(space, line)
                for line, (row, _) in zip(lines, cells, strict=True)
            ),
        ]
    labelled = zip([Line(""), *lines], texts, strict=True)
    return [
        text
        for text in aligned(
            [[line.label, text, line.remark] for line, text in labelled], indent=indent
        )
        if text
    ]


def _cells(space: AttributeSpace, line: Line) -> tuple[dict[str, str], str]:
    """The text under each name, and what stands under the other names."""
    if line.instance is not None:
        return dict(
            zip(space.schema.positions, map(show, arguments(line.instance)), strict=False)
        ), ""
    if line.hypothesis is None or line.hypothesis == space.bottom:
        return {}, ""
    return constraints(space, line.hypothesis), ANYTHING


def _named(name: str, text: str) -> str:
    return f"{show(name)} {'' if text[0] in '<>=' or text.startswith('not ') else '= '}{text}"


def _inline(cells: dict[str, str]) -> str:
    return ", ".join(_named(*pair) for pair in cells.items())


def constraint_lines(space: AttributeSpace, hypothesis: Conjunction) -> list[str]:
    lines = [_named(*pair) for pair in constraints(space, hypothesis).items()]
    return lines or ["nothing" if hypothesis == space.bottom else "anything"]


def mitchell_text(space: Language[Any], line: Line) -> str:
    """As in Mitchell's book: `<Sunny, ?, Strong>`."""
    if not isinstance(space, AttributeSpace):
        return _term_text(space, line)
    cells, blank = _cells(space, line)
    texts = [
        cells.get(name, "?" if blank else "\u2205")
        for name in space.schema.positions
        if blank or not cells or name in cells
    ]
    words = (text[0].upper() + text[1:] if text.isidentifier() else text for text in texts)
    # A bare comparison would run into the angle brackets.
    return f"<{', '.join(f'({word})' if word[0] in '<>=' else word for word in words)}>"


def _term_text(space: Language[Any], line: Line) -> str:
    if line.instance is not None:
        return show(line.instance)
    if line.hypothesis is None:
        return "(no members)"
    if line.hypothesis == space.bottom:
        return "false"
    if line.hypothesis == space.top:
        return "_ (covers everything)"
    return show(space.term(line.hypothesis))
