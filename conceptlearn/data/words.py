"""When two spellings are one value."""

import re
import unicodedata

PLAIN_NUMBER = re.compile(
    r"[+-]?(?:(?:0|[1-9][0-9]{0,400})(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
)
_SHORT_WORDS = frozenset(["no", "on", "ok", "up", "in", "ja", "si", "s\u00ed"])


def tidy_text(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())


def is_word(text: str) -> bool:
    """Whether letter case is only spelling here. In codes such as `Aa` it carries meaning."""
    folded = text.casefold()
    letters = [char for char in folded if char.isalpha()]
    return folded in _SHORT_WORDS or (len(letters) > 2 and len(set(letters)) > 1)


def spelling_key(text: str) -> object:
    """What the spellings of one word or number have in common."""
    if PLAIN_NUMBER.fullmatch(text):
        return int(text) if text.lstrip("+-").isdigit() else float(text)
    return text.casefold() if is_word(text) else text
