"""Dates as people spell them."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

import numpy as np

from conceptlearn.data.numbers import Parsed, are_absent
from conceptlearn.data.table import Array

if TYPE_CHECKING:
    import polars as pl

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_WEEKDAY = "(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+"
looks_like_date = re.compile(
    f"(?:{_WEEKDAY})?"
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|\d\d[-.]\d\d[-.]\d\d"
    rf"|\d\d?[a-z.]*[- /]{_MONTH}[-, /.]+\d{{2,4}}|{_MONTH}[- .]+\d\d?[a-z]*,?[- ]\d{{2,4}})"
    r"(?:[T ,]+\d\d?:\d\d.{0,20})?",
    re.IGNORECASE,
).fullmatch
has_short_year = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d\d(?!\d)").match

# Formats apply after every separator has become a space. `%y` comes first, as `%Y` takes 24 too.
_NAMED = ["%d %B %y", "%d %B %Y", "%B %d %y", "%B %d %Y"]
_NUMBERED = {"dmy": ["%d %m %y", "%d %m %Y"], "mdy": ["%m %d %y", "%m %d %Y"]}
_TIMES = [" %H:%M:%S%.f", " %H:%M", " %I:%M:%S %p", " %I:%M %p", " %H:%M:%S%.f%#z"]
_PARTS = r"^(?P<day>[^:]+?)(?:[T ,]+(?P<time>\d\d?:.*))?$"
# The years 1 to 9999, which are all that can be printed.
_FIRST_SECOND, _LAST_SECOND = -62_135_596_800, 253_402_300_799


def read_dates(
    texts: pl.Series, missing: Collection[str], choose_order: Callable[[int], str]
) -> Parsed:
    """`choose_order` is given a row that reads both ways, and answers `dmy` or `mdy`."""
    texts = texts.str.strip_chars().fill_null("")
    absent = are_absent(texts, missing)
    day, time = _day_and_time(texts)
    times = ([""] if time.has_nulls() else []) + (_TIMES if time.count() else [])
    spaced = day + (" " + time).fill_null("")

    def seconds(days: list[str]) -> Array:
        return _first_that_parses(spaced, [d + t for d in days for t in times])

    year_first = day.str.contains(r"^\d{4}").fill_null(False).to_numpy()
    known = np.where(year_first, seconds(["%Y %m %d"]), seconds(_NAMED))
    is_open = np.isnan(known) & ~year_first
    readings = {order: np.where(is_open, seconds(days), known) for order, days in _NUMBERED.items()}
    unread = {order: int(np.isnan(reading).sum()) for order, reading in readings.items()}
    order = min(unread, key=unread.__getitem__)
    differing = np.flatnonzero(np.abs(readings["dmy"] - readings["mdy"]) > 0)
    if unread["dmy"] == unread["mdy"] and len(differing):
        # Nobody who writes dates with points puts the month first.
        order = "dmy" if "." in texts[int(differing[0])][:3] else choose_order(int(differing[0]))
    numbers = np.where(absent, np.nan, readings[order])
    return Parsed(numbers, np.isnan(numbers) & ~absent)


def _day_and_time(texts: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Both parts of each date, with the day as three words that the formats know."""
    day, time = texts.str.extract_groups(_PARTS).struct.unnest().get_columns()
    day = day.str.replace_all(rf"(?i)^{_WEEKDAY}|(\d)(?:st|nd|rd|th)|(sep)t\b", "${1}${2}")
    return day.str.replace_all(r"[-/., ]+", " "), time


def _first_that_parses(texts: pl.Series, formats: list[str]) -> Array:
    import polars as pl

    column = pl.first().str
    attempts = (column.to_datetime(f, time_unit="ms", strict=False).dt.epoch("ms") for f in formats)
    seconds: Array = texts.to_frame().select(pl.coalesce(attempts)).to_series().to_numpy() / 1000
    return np.where((seconds >= _FIRST_SECOND) & (seconds <= _LAST_SECOND), seconds, np.nan)
