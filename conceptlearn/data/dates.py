"""Dates as people spell them."""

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
    r"(?:[T ,]+\d\d?:\d\d.{0,60})?",
    re.IGNORECASE,
).fullmatch
has_short_year = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d\d(?!\d)").match

# Formats apply after every separator has become a space. `%y` comes first, as `%Y` takes 24 too.
NAMED_FORMATS = ["%d %B %y", "%d %B %Y", "%B %d %y", "%B %d %Y"]
NUMBERED_FORMATS = {"dmy": ["%d %m %y", "%d %m %Y"], "mdy": ["%m %d %y", "%m %d %Y"]}
_TIMES = [" %H:%M:%S%.f", " %H:%M", " %I:%M:%S %p", " %I:%M %p"]
DATE_PARTS = r"^(?P<day>[^:]+?)(?:[T ,]+(?P<time>\d\d?:[\d:.]+(?i: ?[ap]m)?) *(?P<zone>.+)?)?$"
NEEDLESS_LETTERS = rf"(?i)^{_WEEKDAY}|(\d)(?:st|nd|rd|th)|(sep)t\b"
# An offset, which the name of its zone may follow, as Go and Java write it.
OFFSET = re.compile(r"(?:UTC|GMT)?([-+])(\d\d?)(?::?(\d\d))?(?: [A-Z]+| ?[\[(].*[\])])?")
# Hours from UTC. Those for North America are RFC 5322's.
ZONES = {"Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2}
ZONES |= {"EET": 2, "EEST": 3, "JST": 9, "AEST": 10, "AEDT": 11, "EST": -5, "EDT": -4}
ZONES |= {"CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
# The years 1 to 9999, which are all that can be printed.
_FIRST_SECOND, _LAST_SECOND = -62_135_596_800, 253_402_300_799


def read_dates(
    texts: pl.Series, missing: Collection[str], choose_order: Callable[[int], str]
) -> Parsed:
    """`choose_order` is given a row that reads both ways, and answers `dmy` or `mdy`."""
    if not len(texts):  # polars cannot take the parts of no dates apart.
        return Parsed(np.zeros(0), np.zeros(0, bool))
    texts = texts.str.strip_chars().fill_null("")
    absent = are_absent(texts, missing)
    day, time, zone = _day_time_and_zone(texts)
    times = ([""] if time.has_nulls() else []) + (_TIMES if time.count() else [])
    spaced = day + (" " + time).fill_null("")

    def seconds(days: list[str]) -> Array:
        return _first_that_parses(spaced, [d + t for d in days for t in times])

    year_first = day.str.contains(r"^\d{4}").fill_null(False).to_numpy()
    known = np.where(year_first, seconds(["%Y %m %d"]), seconds(NAMED_FORMATS))
    is_open = np.isnan(known) & ~year_first
    readings = {
        order: np.where(is_open, seconds(days), known) for order, days in NUMBERED_FORMATS.items()
    }
    unread = {order: int(np.isnan(reading).sum()) for order, reading in readings.items()}
    order = min(unread, key=unread.__getitem__)
    shown = order if unread["dmy"] != unread["mdy"] else ""
    differing = np.flatnonzero(np.abs(readings["dmy"] - readings["mdy"]) > 0)
    if unread["dmy"] == unread["mdy"] and len(differing):
        shown = order = choose_order(int(differing[0]))
    offsets = {text: _seconds_from_utc(text) for text in zone.drop_nulls().unique()}
    numbers = readings[order]
    if offsets:
        numbers = numbers - zone.replace_strict(offsets, default=0.0).to_numpy()
    numbers = np.where(
        absent | (numbers < _FIRST_SECOND) | (numbers > _LAST_SECOND), np.nan, numbers
    )
    return Parsed(numbers, np.isnan(numbers) & ~absent, shown)


def _seconds_from_utc(zone: str) -> float:
    if not (offset := OFFSET.fullmatch(zone)):
        return 3600.0 * ZONES.get(zone.upper(), np.nan)
    sign, hours, minutes = offset.groups("0")
    return float(f"{sign}1") * (3600 * int(hours) + 60 * int(minutes))


def _day_time_and_zone(texts: pl.Series) -> tuple[pl.Series, pl.Series, pl.Series]:
    """The parts of each date, with the day as three words that the formats know."""
    day, time, zone = texts.str.extract_groups(DATE_PARTS).struct.unnest().get_columns()
    day = day.str.replace_all(NEEDLESS_LETTERS, "${1}${2}")
    return day.str.replace_all(r"[-/., ]+", " "), time, zone


def _first_that_parses(texts: pl.Series, formats: list[str]) -> Array:
    import polars as pl

    column = pl.first().str
    attempts = (column.to_datetime(f, time_unit="ms", strict=False).dt.epoch("ms") for f in formats)
    seconds: Array = texts.to_frame().select(pl.coalesce(attempts)).to_series().to_numpy() / 1000
    return seconds
