"""A model as a Python module that needs only the standard library."""

from collections.abc import Iterator
from functools import cache

from conceptlearn.data.conditions import Compare, NoneOf, Not, OneOf, Test
from conceptlearn.data.numbers import NOT_A_NUMBER
from conceptlearn.data.schema import Attribute, Kind
from conceptlearn.data.words import PLAIN_NUMBER
from conceptlearn.knowledge.learned import Learned
from conceptlearn.knowledge.values import python_value
from conceptlearn.logic.printing import plain_text
from conceptlearn.models.rules import only_tests

_RELATIONS = {"=<": "<=", "=:=": "==", "=\\=": "!="}
_START = f'''"""A decision list: the first rule that holds decides."""

import re
from datetime import datetime, timedelta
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
    if isinstance(cell, timedelta):
        return cell.total_seconds()
    return float(cell) if _is_known(cell) else None


def _date(cell):
    if not _is_known(cell):
        return None
    moment = datetime.fromisoformat(_text(cell))
    in_utc = moment.replace(tzinfo=None) - (moment.utcoffset() or timedelta())
    return str(in_utc).removesuffix(" 00:00:00")

'''


def lines(learned: Learned, _: None) -> Iterator[str]:
    model = learned.model.decision_list()
    rules, attributes = list(only_tests(model, "Python", derived=False)), model.schema.attributes
    read = [attributes[position] for position in sorted(model.reads)]
    yield _START
    yield "# For each nominal column, the value that each spelling stands for."
    yield "_NAMES = {"
    yield from (f"    {a.name!a}: {_names(a)!a}," for a in read if a.is_coded)
    yield '}\n\n\ndef predict(row):\n    """The answer for a dict of cells by column name."""'
    yield "    x = {"
    for attribute in read:
        yield f"        {attribute.name!a}: {_reader(attribute)},"
    yield "    }"
    condition = cache(lambda test: _condition(attributes[test.attribute], test))
    for rule, tests in rules:
        label = python_value(model.outcomes.term_of(rule.outcome))
        answer = f"return {label == 'true' if model.outcomes.has_bool_labels else label!a}"
        if not tests:
            yield f"    {answer}"
            return
        yield f"    if {' and '.join(map(condition, tests))}:"
        yield f"        {answer}"
    yield '    raise ValueError("no rule covers this row")'


def _names(attribute: Attribute) -> dict[object, str]:
    texts = enumerate(map(plain_text, attribute.values), 1)
    return {cell: text for code, text in texts for cell in attribute.cells_for(code)}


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
            if isinstance(test, OneOf):
                return f"{cell} in {texts!a}"
            return f"{cell} not in {(None, *texts)!a}"
        case Compare(_, relation, bound):
            sign = _RELATIONS.get(relation, relation)
            return f"{cell} is not None and {cell} {sign} {attribute.term_of(bound)!a}"
        case Not(inner):
            return f"not ({_condition(attribute, inner)})"
    return f"{cell} is None"
