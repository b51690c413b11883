"""A model as a Python module that needs only the standard library."""

from collections.abc import Iterator
from functools import cache
from typing import assert_never

import numpy as np

from conceptlearn.data import dates
from conceptlearn.data.labels import labels
from conceptlearn.data.numbers import GAPS, NUMBER_PATTERNS
from conceptlearn.data.reading import Reading
from conceptlearn.data.schema import Attribute, Kind
from conceptlearn.data.words import NOT_A_NUMBER, PLAIN_NUMBER
from conceptlearn.knowledge.learned import Learned
from conceptlearn.logic.printing import plain_text
from conceptlearn.model.conditions import Compare, Missing, NoneOf, Not, OneOf, Test
from conceptlearn.model.decision_list import only_tests

_RELATIONS = {"=<": "<=", "=:=": "==", "=\\=": "!="}
_START = f'''"""A decision list: the first rule that holds decides."""

import re
from datetime import datetime, timedelta
from unicodedata import normalize

_PLAIN = re.compile({PLAIN_NUMBER.pattern!r})
_NOT_A_NUMBER = {NOT_A_NUMBER!r}


def _plain_number(text):
    if not _PLAIN.fullmatch(text):
        return None
    return int(text) if text.lstrip("+-").isdigit() else float(text)


def _text(cell, among_words=False):
    """None for a missing value."""
    if cell is None or type(cell).__name__ == "NAType" or cell != cell:
        return None
    text = cell.decode(errors="backslashreplace") if isinstance(cell, bytes) else str(cell)
    text = normalize("NFC", text.strip())
    is_na = not among_words and text.lower() in _NOT_A_NUMBER
    return None if is_na or text in _MISSING or _plain_number(text) in _MISSING else text

'''
_NAME = """
def _name(cell, names, among_words):
    text = _text(cell, among_words)
    if text is None or text in names:
        return names.get(text)
    return names.get(_plain_number(text), text)

"""
_NUMBER = f"""
_NUMBERS = {NUMBER_PATTERNS!a}


def _number(cell, decimal):
    if (text := _text(cell)) is None:
        return None
    if not isinstance(cell, (str, bytes)):
        number = cell.total_seconds() if isinstance(cell, timedelta) else float(cell)
    elif marks := [mark for mark in decimal + ".," if re.fullmatch(_NUMBERS[mark], text)]:
        digits = re.sub({"[" + GAPS + "]|"!a} + ("," if marks[0] == "." else "[.]"), "", text)
        number = float(digits.replace(",", ".").replace("\\u2212", "-"))
    else:
        raise ValueError(f"{{text!r}} is not a number")
    return None if number in _MISSING else number

"""
_DATE = f'''
_PARTS = re.compile({dates.DATE_PARTS!r})
_NEEDLESS = re.compile({dates.NEEDLESS_LETTERS!r})
_OFFSET = re.compile({dates.OFFSET.pattern!r})
_ZONES = {dates.ZONES!r}
_DAYS = {["%Y %m %d", *(f.replace("B", b) for f in dates.NAMED_FORMATS for b in "bB")]!r}
_ORDERS = {dates.NUMBERED_FORMATS!r}
_TIMES = ["", "%H:%M:%S", "%H:%M", "%H:%M:%S.%f", "%I:%M:%S%p", "%I:%M%p"]


def _parsed(text, formats):
    for form in formats:
        try:
            return datetime.strptime(text, form)
        except ValueError:
            pass


def _date(cell, order):
    """The time in UTC, in a spelling that sorts."""
    if (text := _text(cell)) is None:
        return None
    day, time, zone = parts.groups("") if (parts := _PARTS.match(text)) else ("", "", "")
    day = re.sub("[-/., ]+", " ", _NEEDLESS.sub(r"\\1\\2", day))
    readings = {{key: _parsed(day, _DAYS + forms) for key, forms in _ORDERS.items()}}
    days = {{readings.get(order)}} - {{None}} or set(readings.values()) - {{None}}
    clock = _parsed(re.sub(r" |(?<=\\.\\d{{6}})\\d+", "", time), _TIMES)
    offset = _OFFSET.fullmatch(zone)
    if len(days) != 1 or not clock or not (offset or zone.upper() in ("", *_ZONES)):
        raise ValueError(f"{{text!r}} is not a date, or has no known order of day and month")
    sign, hours, minutes = offset.groups("0") if offset else ("+", _ZONES.get(zone.upper(), 0), 0)
    shift = int(sign + "1") * timedelta(hours=int(hours), minutes=int(minutes))
    return str(datetime.combine(days.pop(), clock.time()) - shift).removesuffix(" 00:00:00")

'''


def lines(learned: Learned, _: None) -> Iterator[str]:
    model = learned.model.decision_list()
    rules, attributes = list(only_tests(model, "Python", derived=False)), model.schema.attributes
    read, reading = [attributes[n] for n in sorted(model.reads)], model.schema.reading
    yield _START
    yield from dict.fromkeys(map(_reader_source, read))
    yield f"_MISSING = {('', '?', *reading.missing, *reading.missing_numbers)!a}"
    yield "# For each nominal column, the value that each spelling stands for."
    yield "_NAMES = {"
    yield from (f"    {a.name!a}: {_values_by_spelling(a)!a}," for a in read if a.is_coded)
    yield '}\n\n\ndef predict(row):\n    """The answer for a dict of cells by column name."""'
    yield "    x = {"
    for attribute in read:
        yield f"        {attribute.name!a}: {_reader_call(attribute, reading)},"
    yield "    }"
    condition = cache(lambda test: _condition(attributes[test.attribute], test))
    answers = labels(model.outcomes, np.array([rule.outcome for rule, _ in rules])).tolist()
    for (rule, tests), label in zip(rules, answers, strict=True):
        is_literal = type(label) in (bool, int, float, str, bytes)
        text = plain_text(model.outcomes.term_of(rule.outcome))
        answer = f"return {label if is_literal else text!a}"
        if not tests:
            yield f"    {answer}"
            return
        yield f"    if {' and '.join(map(condition, tests))}:"
        yield f"        {answer}"
    yield '    raise ValueError("no rule covers this row")'


def _values_by_spelling(attribute: Attribute) -> dict[object, str]:
    texts = enumerate(map(plain_text, attribute.values), 1)
    return {cell: text for code, text in texts for cell in attribute.cells_for(code)}


def _reader_source(attribute: Attribute) -> str:
    return _NAME if attribute.is_coded else _DATE if attribute.kind is Kind.DATE else _NUMBER


def _reader_call(attribute: Attribute, reading: Reading) -> str:
    name = attribute.name
    cell = f"row.get({name!a})"
    if attribute.is_coded:
        return f"_name({cell}, _NAMES[{name!a}], {not attribute.has_no_words})"
    if attribute.kind is Kind.DATE:
        return f"_date({cell}, {reading.dates.get(name)!a})"
    return f"_number({cell}, {reading.decimal.get(name, '.')!a})"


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
        case Missing():
            return f"{cell} is None"
        case _:
            assert_never(test)
