"""Hypotheses under their attributes' names."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Term, arguments
from conceptlearn.model.conditions import Compare, NoneOf, OneOf
from conceptlearn.model.grid import LINE_WIDTH, aligned
from conceptlearn.model.listing import clause_text
from conceptlearn.model.wording import values_text
from conceptlearn.version_spaces.attributes.order import ANY, Element, Order
from conceptlearn.version_spaces.attributes.space import AttributeSpace, Conjunction
from conceptlearn.version_spaces.space import Language

ANYTHING = "_"

MEMBERS_SHOWN = 20
COLUMNS_WIDTH = LINE_WIDTH - 20  # The rest is for labels and remarks.
_RELATIONS = ("<", ">", "=")


class Line(NamedTuple):
    """A hypothesis or an instance, between a label and a remark. A line may have neither."""

    label: str
    hypothesis: Any = None
    instance: Term | None = None
    remark: str = ""


def _constraint_text(order: Order, element: Element) -> str:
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
        elif isinstance(test, NoneOf):
            parts.append(f"not {values_text(attribute, test.codes)}")
    return " and ".join(parts)


def constraints(space: Language[Any], hypothesis: Any) -> dict[str, str]:
    """The text of each constraint other than `_`, by attribute."""
    if not isinstance(space, AttributeSpace) or hypothesis == space.bottom:
        return {}
    return {
        order.attribute.name: _constraint_text(order, element)
        for order, element in zip(space.orders, hypothesis, strict=True)
        if element is not ANY
    }


def hypothesis_lines(space: Language[Any], lines: Sequence[Line]) -> list[str]:
    """One column for each attribute if that fits. If not, each constraint has its name."""
    if not isinstance(space, AttributeSpace):
        return _labelled(lines, [_term_text(space, line) for line in lines])
    constrained: set[str] = set()
    for line in lines:
        if line.hypothesis:
            constrained.update(constraints(space, line.hypothesis))
    every = [attribute.name for attribute in space.schema.attributes]
    for names in every, [name for name in every if name in constrained]:
        if texts := _in_columns(space, lines, names):
            return _labelled([Line(""), *lines], texts)
    return _labelled(lines, [_inline(space, line) for line in lines])


def _labelled(lines: Sequence[Line], texts: list[str]) -> list[str]:
    rows = [[line.label, text, line.remark] for line, text in zip(lines, texts, strict=True)]
    return aligned(rows, indent="  ")


def _in_columns(space: AttributeSpace, lines: Sequence[Line], names: list[str]) -> list[str] | None:
    """A header and a text for each line, or None if they would be too wide."""
    cells = [_cells(space, line) for line in lines]
    rows = [[named.get(name, blank) for name in names] for named, blank in cells]
    header, *texts = aligned([list(map(show, names)), *rows])
    if not names or max(map(len, [header, *texts])) > COLUMNS_WIDTH:
        return None
    for number, (named, blank) in enumerate(cells):
        if not named and not blank:
            texts[number] = _term_text(space, lines[number])
    return [header, *texts]


def _cells(space: AttributeSpace, line: Line) -> tuple[dict[str, str], str]:
    """The text under each name, and what stands under the other names."""
    if line.instance is not None:
        values = map(show, arguments(line.instance))
        return dict(zip(space.schema.positions, values, strict=False)), ""
    if line.hypothesis is None or line.hypothesis == space.bottom:
        return {}, ""
    return constraints(space, line.hypothesis), ANYTHING


def _named(name: str, text: str) -> str:
    has_relation = text.startswith((*_RELATIONS, "not "))
    return f"{show(name)} {text}" if has_relation else f"{show(name)} = {text}"


def _inline(space: AttributeSpace, line: Line) -> str:
    cells, _ = _cells(space, line)
    return ", ".join(_named(*pair) for pair in cells.items()) or _term_text(space, line)


def constraint_lines(space: AttributeSpace, hypothesis: Conjunction) -> list[str]:
    lines = [_named(*pair) for pair in constraints(space, hypothesis).items()]
    return lines or ["nothing" if hypothesis == space.bottom else "anything"]


def mitchell_text(space: Language[Any], line: Line) -> str:
    """As in Mitchell's book: `<Sunny, ?, Strong>`."""
    if not isinstance(space, AttributeSpace):
        return _term_text(space, line)
    cells, blank = _cells(space, line)
    if blank:
        texts = [cells.get(name, "?") for name in space.schema.positions]
    else:
        texts = list(cells.values()) or ["\u2205"] * len(space.schema.positions)
    return f"<{', '.join(map(_mitchell_word, texts))}>"


def _mitchell_word(text: str) -> str:
    if text.startswith(_RELATIONS):
        return f"({text})"  # A bare comparison would run into the angle brackets.
    return text[0].upper() + text[1:] if text.isidentifier() else text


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


def boundary_lines(
    space: Language[Any], lines: list[Line], boundaries: Mapping[str, Iterable[Any]]
) -> Iterator[str]:
    notes = []
    for name, members in boundaries.items():
        shown = list(islice(members, MEMBERS_SHOWN + 1))
        lines.append(Line(name, shown[0] if shown else None))
        lines += [Line("", member) for member in shown[1:MEMBERS_SHOWN]]
        if len(shown) > MEMBERS_SHOWN:
            goal = "specific(H)" if name == "S" else "general(H)"
            notes.append(f"  {name} has more members than these. The query {goal} lists them all.")
    yield from hypothesis_lines(space, lines)
    yield from notes


def literal_lines(clause: Term) -> list[str]:
    """A clause as it is printed, in lines that are narrow enough for a box."""
    # Only the spaces between literals are places to break.
    words = re.split(r"(?<=\),) |(?<=:-) ", " ".join(clause_text(clause).split()))
    return [word.removesuffix(".") for word in words]


def clause_lines(clauses: Iterable[Term]) -> Iterator[str]:
    return (f"  {line}" for clause in clauses for line in clause_text(clause).splitlines())
