"""Numbers as people spell them: with a decimal point or comma, and with thousands apart."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from conceptlearn.data.schema import MISSING
from conceptlearn.data.table import Array, Mask
from conceptlearn.data.words import NOT_A_NUMBER

if TYPE_CHECKING:
    import polars as pl

GAPS = " \u00a0\u202f'\u2019"


def _pattern(decimal: str, thousands: str) -> str:
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands}{GAPS}][0-9]{{3}})+)"
    return f"[-+\u2212]?(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"


NUMBER_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_MATCHERS = {mark: re.compile(pattern).fullmatch for mark, pattern in NUMBER_PATTERNS.items()}
# `007` is a code, and so is an integer too long for a float to keep.
CODE_PATTERN = r"^\s*(?:0[0-9]+|[-+]?(?:9[0-9]{15}|[0-9]{17,}))\s*$"


class Parsed(NamedTuple):
    """A float for each cell, and the cells that are neither read nor missing."""

    numbers: Array
    strays: Mask
    # The decimal mark, or the order of day and month, if the cells showed one.
    notation: str = ""
    has_thousands: bool = False


def marks_for(text: str) -> list[str]:
    """The decimal marks under which this text is a number."""
    return [mark for mark, matches in _MATCHERS.items() if matches(text)]


def is_amount(text: str) -> bool:
    """Whether this is a number but for a currency, a percent sign or the width of its digits."""
    return bool(marks_for(unicodedata.normalize("NFKC", text).strip("$\u20ac\u00a3\u00a5% -")))


def is_failed_number(text: str) -> bool:
    """Whether this was meant as a number: `#DIV/0!`, `inf`, or one with the other decimal mark."""
    return bool(marks_for(text) or re.fullmatch(r"#[A-Z/0]+[!?]|(?i:[-+]?inf(?:inity)?)", text))


def settled_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark that most of the unambiguous numbers have."""
    votes = [marks[0] for text in texts if len(marks := marks_for(text.strip())) == 1]
    return max(NUMBER_PATTERNS, key=votes.count) if votes else None


def read_numbers(
    texts: pl.Series, missing: Collection[str], choose_mark: Callable[[pl.Series], str]
) -> Parsed:
    """`choose_mark` says which mark is decimal, or gives "" if the cells have neither."""
    import polars as pl

    plain = texts.cast(pl.Float64, strict=False)
    if not missing and plain.null_count() == texts.null_count():
        numbers = plain.to_numpy()
        if not np.isinf(numbers).any() and (shown := choose_mark(texts)) != ",":
            return Parsed(numbers, np.zeros(len(texts), bool), shown)
    texts = texts.str.strip_chars().fill_null("")
    absent, shown = are_absent(texts, missing), choose_mark(texts)
    mark = shown or "."
    thousands = dict.fromkeys(GAPS + ("," if mark == "." else "."), "")
    respelt = texts.str.replace_many(thousands | {mark: ".", "\u2212": "-"})
    numbers = respelt.cast(pl.Float64, strict=False).to_numpy()
    is_number = texts.str.contains(f"^(?:{NUMBER_PATTERNS[mark]})$").to_numpy() & np.isfinite(
        numbers
    )
    is_known = is_number & ~absent
    has_thousands = bool(texts.filter(is_known).str.contains_any(list(thousands)).any())
    return Parsed(np.where(is_known, numbers, np.nan), ~is_number & ~absent, shown, has_thousands)


def are_absent(texts: pl.Series, missing: Collection[str]) -> Mask:
    """Which cells of a column of numbers or dates say that there is no value."""
    absent = texts.is_in(["", MISSING, *missing]) | texts.str.to_lowercase().is_in(NOT_A_NUMBER)
    return absent.to_numpy()
