"""When two spellings are one value."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from conceptlearn.logic.printing import plain_text
from conceptlearn.logic.terms import Term

PLAIN_NUMBER = re.compile(
    r"[+-]?(?:(?:0|[1-9][0-9]{0,400})(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
)
NOT_A_NUMBER = ("na", "n/a", "#n/a", "nan", "null")
_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_SHORT_WORDS = frozenset(["no", "on", "ok", "up", "in", "ja", "si", "s\u00ed"])
TRUTH_WORDS = {True: ("true", "True", "TRUE"), False: ("false", "False", "FALSE")}


def tidy_text(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())


def is_word(text: str) -> bool:
    """Whether letter case is only spelling here. In `Aa`, `AaBb` and `hId` it carries meaning."""
    if text[:1].islower() and not text.islower():
        return False
    folded = text.casefold()
    letters = [char for char in folded if char.isalpha()]
    is_code = len(letters) < 3 or len(set(letters)) == 1 or letters[::2] == letters[1::2]
    return folded in _SHORT_WORDS or not is_code


def spellings(text: str, initials: bool = False) -> list[str]:
    """A value's text, then the other ways in which it is written. Exports list these too."""
    if _DAY.fullmatch(text):
        return [text, f"{text} 00:00:00"]  # As a typed date at midnight becomes text.
    usual = (text.lower(), text.capitalize(), text.title(), text.upper())
    return list(dict.fromkeys([text, *(usual if initials or is_word(text) else ())]))


def number_in(text: str) -> int | float | None:
    if not PLAIN_NUMBER.fullmatch(text):
        return None
    return int(text) if text.lstrip("+-").isdigit() else float(text)


def truth_of(text: str) -> bool | None:
    """true and 1 are one Boolean, and false and 0 the other. Anything else gives None."""
    if (number := number_in(text)) is not None:
        return bool(number) if number in (0, 1) else None
    return next((truth for truth, words in TRUTH_WORDS.items() if text in words), None)


def are_initials(texts: Iterable[str]) -> bool:
    """Whether a column says yes and no, or true and false, in one letter."""
    return {text.lower() for text in texts} - {"?"} in ({"y", "n"}, {"t", "f"})


def unlike(word: str, taken: Collection[Term]) -> str:
    return f"{word}_2" if word in map(plain_text, taken) else word
