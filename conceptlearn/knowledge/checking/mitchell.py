"""Reading Mitchell's notation, as in `<Sunny, ?, Strong>`, with our sets and intervals in it."""

import re

from conceptlearn.data.instances import foreign_value
from conceptlearn.data.words import number_in
from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.state import State
from conceptlearn.logic.printing import plain_text, show
from conceptlearn.logic.terms import String, Term, Var, make_clause, set_term, struct
from conceptlearn.model.conditions import Compare
from conceptlearn.model.goals import comparisons
from conceptlearn.version_spaces.attributes.order import Order
from conceptlearn.version_spaces.attributes.value_sets import ValueSets

RELATIONS = {"<=": "=<", "\u2264": "=<", "\u2265": ">="}
_MITCHELL = re.compile(r"\s*[<\u27e8](.*)[>\u27e9]\s*")
_BOUND = re.compile(r"(=<|<=|>=|[<>\u2264\u2265])\s*(.+)")
# A quote after a letter is an apostrophe.
_PUNCTUATION = re.compile(r"(?<!\w)'(?:[^'\\]|\\.|'')*'|[][(){},]")
_NOTHING = {"\u2205", "\u00d8", "{}"}


def is_mitchell(text: str) -> bool:
    return bool(_MITCHELL.fullmatch(text))


def from_mitchell(hypothesis: Term, state: State, blank: Term | None = None) -> Term:
    """Read text such as `<Sunny, ?, Strong>`, with `blank` for `?`. Any other term stays."""
    is_text = type(hypothesis) in (str, String)
    if not (found := is_text and _MITCHELL.fullmatch(plain_text(hypothesis))):
        return hypothesis
    cells, slots, body = split_commas(found[1]), list[Term](), list[Term]()
    if _NOTHING.intersection(cells):
        return "false"
    for order, cell in zip(state.space.orders, cells, strict=False):
        slots.append((blank or Var()) if cell in ("?", "_") else _slot(order, cell, body))
    return make_clause(struct(state.schema.name, *slots, *cells[len(slots) :]), body)


def split_commas(text: str) -> list[str]:
    """The parts between the commas that stand outside all brackets and quotes."""
    parts, start, depth = [], 0, 0
    for token in _PUNCTUATION.finditer(text):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if token[0] == "," and not depth:
            parts.append(text[start : token.start()].strip())
            start = token.end()
    return [*parts, text[start:].strip()]


def value_names(order: Order) -> list[Term]:
    nodes = order.named if isinstance(order, ValueSets) else ()
    return [*nodes, *order.attribute.values]


def _slot(order: Order, cell: str, body: list[Term]) -> Term:
    """The argument for a cell. What only a goal can say is added to the body."""
    if (name := _known(order, cell)) is not None:
        return name
    inner = cell[1:-1].strip() if cell[:1] + cell[-1:] == "()" else cell
    if _BOUND.fullmatch(inner):
        value = Var()
        for bound in inner.split(" and "):
            body += comparisons(order.attribute, _bound(order, bound.strip()), value)
        return value
    if inner.startswith("not "):
        value = Var()
        for other in _values(order, inner[4:].strip()):
            if type(other) is str and other not in value_names(order):
                raise ConceptLearnError(foreign_value(order.attribute, other))
            body.append(struct("\\==", value, other))
        return value
    return set_term(_values(order, cell))


def _known(order: Order, text: str) -> Term | None:
    names = value_names(order)
    spelt = {spell(name): name for name in names for spell in (plain_text, show)}
    folded = {spelling.casefold(): name for spelling, name in spelt.items()}
    return spelt.get(text, folded.get(text.casefold()))


def _values(order: Order, text: str) -> list[Term]:
    def value(word: str) -> Term:
        if (name := _known(order, word)) is not None:
            return name
        if order.attribute.open and word.isidentifier():
            return word.lower()  # A new value has one spelling, whichever case comes first.
        return word.strip("'") if (number := number_in(word)) is None else number

    return list(map(value, split_commas(text[1:-1]) if text[:1] + text[-1:] == "{}" else [text]))


def _bound(order: Order, text: str) -> Compare:
    found, attribute = _BOUND.fullmatch(text), order.attribute
    bound = attribute.number_of(_values(order, found[2])[0]) if found else None
    if not found or bound is None or attribute.is_coded:
        raise ConceptLearnError(
            f"'{text}' is not a bound on {show(attribute.name)}. For a number, write"
            " (>= 4 and =< 6), and for names, {small, large}."
        )
    return Compare(order.position, RELATIONS.get(found[1], found[1]), bound)
