"""The values of number and quoted tokens."""

import math
import re
import sys
from functools import partial

MAX_DIGITS = 3_000
_ESCAPE = re.compile(
    r"\\x([0-9a-fA-F]+)\\|\\(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})|\\([0-7]+)\\|\\(.)|''|\"\"|``", re.S
)
_SINGLE = dict(zip("abfnrtves0\\'\"`", "\a\b\f\n\r\t\v\x1b \0\\'\"`", strict=True)) | {"\n": ""}


def number_value(text: str) -> int | float:
    """Raises ValueError, with a message for the user, past a limit."""
    if len(text) > MAX_DIGITS:
        raise ValueError(f"a number may have at most {MAX_DIGITS:,} digits.")
    sign, digits = (-1, text[1:]) if text[0] == "-" else (1, text)
    if digits.startswith("0'"):
        return sign * ord(unquote(f"'{digits[2:]}'"))
    if digits[:2] in ("0x", "0o", "0b"):
        return int(text, 0)
    if digits.replace("_", "").isdigit():
        return int(text)
    if math.isinf(value := float(text)):
        raise ValueError("this number is too large for a float.")
    return value


def unquote(token: str) -> str:
    """Raises ValueError, with a message for the user, at a bad escape."""
    text, quote = token[1:-1], token[0]
    if "\\" not in text and quote not in text:
        return text
    return _ESCAPE.sub(partial(_unescaped, quote), text)


def _unescaped(quote: str, found: re.Match[str]) -> str:
    hexadecimal, unicode, octal, single = found.groups()
    if single is not None:
        if single not in _SINGLE:
            raise ValueError(f"\\{single} is not an escape. Write \\\\ for a backslash.")
        return _SINGLE[single]
    if not found[0].startswith("\\"):
        return quote if found[0][0] == quote else found[0]
    code = int(octal, 8) if octal else int(hexadecimal or unicode[1:], 16)
    if code > sys.maxunicode or 0xD800 <= code <= 0xDFFF:
        raise ValueError(f"{found[0]} is not a character.")
    return chr(code)
