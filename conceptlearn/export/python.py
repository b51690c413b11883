"""A model as a Python module that needs only the standard library."""

from collections.abc import Iterator

from conceptlearn.data.conditions import Compare, NoneOf, Not, OneOf, Test
from conceptlearn.data.numbers import NOT_A_NUMBER
from conceptlearn.data.schema import Attribute, Kind
from conceptlearn.data.words import PLAIN_NUMBER, number_in
from conceptlearn.knowledge.learned import Learned
from conceptlearn.knowledge.values import python_value
from conceptlearn.logic.printing import plain_text
from conceptlearn.models.rules import only_tests

_RELATIONS = {"=<": "<=", "=:=": "==", "=\\=": "!="}
_START = f'''"""A decision list: the first rule that holds decides."""

import re
from datetime import datetime
from unicodedata import normalize

_NUMBER = re.compile({PLAIN_NUMBER.pattern!r})


def _text(cell):
    """None for a missing value: None, NaN, an empty cell or a question mark."""
    if cell is None or type(cell).__name__ == "NAType" or cell != cell:
        return None
    text = normalize("NFC", str(cell).strip())
    return None if text in ("", "?") else text


def _name(cell, names):
    text = _text(cell)
    if text is None or text in names or not _NUMBER.fullmatch(text):
        return names.get(text, text)
    return names.get(int(text) if text.lstrip("+-").isdigit() else float(text), text)


def _is_known(cell):
    return _text(cell) is not None and _text(cell).lower() not in {NOT_A_NUMBER!r}


def _number(cell):
    return float(cell) if _is_known(cell) else None


def _date(cell):
    if not _is_known(cell):
        return None
    return str(datetime.fromisoformat(_text(cell)).replace(tzinfo=None)).removesuffix(" 00:00:00")

'''


def lines(learned: Learned, _: None) -> Iterator[str]:
    model = learned.model.decision_list()
    rules, attributes = list(only_tests(model, "Python", derived=False)), model.schema.attributes
    read = [(position, attributes[position]) for position in sorted(model.reads)]
    yield _START
    yield "# For each nominal column, the value that each spelling stands for."
    yield "_NAMES = {"
    yield from (f"    {a.name!a}: {_names(a)!a}," for _, a in read if a.is_coded)
    yield '}\n\n\ndef predict(row):\n    """The answer for a dict of cells by column name."""'
    yield "    x = {"
    for _position, attribute in read:
        yield f"        {attribute.name!a}: {_reader(attribute)},"
    yield "    }"
    for rule, tests in rules:
        label = python_value(model.outcomes.term_of(rule.outcome))
        answer = f"return {label == 'true' if model.outcomes.is_boolean else label!a}"
        if not tests:
            yield f"    {answer}"
            return
        yield f"    if {' and '.join(_condition(attributes[t.attribute], t) for t in tests)}:"
        yield f"        {answer}"
    yield '    raise ValueError("no rule covers this row")'


def _names(attribute: Attribute) -> dict[object, str]:
    names: dict[object, str] = {}
    for code, text in enumerate(map(plain_text, attribute.values), 1):
        names |= dict.fromkeys(attribute.spellings_of(code), text)
        if (number := number_in(text)) is not None and attribute.code_of_cell(number) == code:
            names[number] = text
    return names


def _reader(attribute: Attribute) -> str:
    cell = f"row.get({attribute.name!a})"
    if attribute.is_coded:
        return f"_name({cell}, _NAMES[{attribute.name!a}])"
    return f"_date({cell})" if attribute.kind is Kind.DATE else f"_number({cell})"


def _condition(attribute: Attribute, test: Test) -> str:
    cell = f"x[{attribute.name!a}]"
    match test:
        case OneOf(_, (code,)):
            return f"{cell} == {plain_text(attribute.term_of(code))!a}"
        case OneOf(_, codes) | NoneOf(_, codes):
            texts = tuple(plain_text(attribute.term_of(code)) for code in codes)
            return (
                f"{cell} in {texts!a}"
                if isinstance(test, OneOf)
                else f"{cell} not in {(None, *texts)!a}"
            )
        case Compare(_, relation, bound):
            sign = _RELATIONS.get(relation, relation)
            return f"{cell} is not None and {cell} {sign} {attribute.term_of(bound)!a}"
        case Not(inner):
            return f"not ({_condition(attribute, inner)})"
    return f"{cell} is None"
