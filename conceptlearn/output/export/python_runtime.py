"""The source that a Python export carries, with which it reads a cell as we do."""

from conceptlearn.data import dates
from conceptlearn.data.numbers import GAPS, NUMBER_PATTERNS
from conceptlearn.data.words import NOT_A_NUMBER, PLAIN_NUMBER

RELATIONS = {"=<": "<=", "=:=": "==", "=\\=": "!="}
START = f'''import re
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
UNDEFINED = '''
def _undefined(name, x):
    """An error of arithmetic is put down to a missing value, if the row has any."""
    if None not in x.values():
        raise ValueError(f"{name!r} is undefined for this row, as in a division by zero")

'''
NAME = """
def _name(cell, names, among_words):
    text = _text(cell, among_words)
    if text is None or text in names:
        return names.get(text)
    return names.get(_plain_number(text), text)

"""
NUMBER = f"""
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
DATE = f'''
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
