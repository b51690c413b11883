"""Columns that name or number the examples, and so say nothing about any other."""

import re
from collections.abc import Sequence
from dataclasses import replace
from shlex import quote

import numpy as np

from conceptlearn.data.schema import Attribute, Kind
from conceptlearn.data.table import Array, Table, is_missing
from conceptlearn.errors import notify
from conceptlearn.logic.printing import show

# In an identifier, at least this share of the rows have a value of their own.
OWN_SHARE = 0.9
# Up to this many different values under a name such as `store_id` are groups, and not examples.
MOST_GROUPS = 20
# The fewer hints there are, the more rows it takes to rule out chance.
ROWS_OF_WORDS = 8
ROWS_THAT_COUNT_UP = 10
ROWS_UNDER_A_LIKELY_NAME = 20
ROWS_IN_ORDER = 30
ROWS_IN_ANY_ORDER = 200
_SAMPLE_ROWS = 200

_SURE_WORDS = {"id", "uuid", "guid", "rowid", "rowname", "rownames", "identifier", "unnamed"}
# A whole name such as `customer`, one such as `order_no`, or one run together as `userid` is.
_LIKELY_NAME = re.compile(
    "account|case|client|customer|employee|index|instance|invoice|item|member|obs|observation"
    "|order|participant|patient|record|respondent|row|sample|serial|student|subject|ticket|user"
    "|(.* )?(code|idx|key|name|no|nr|num|number|seqn?)|(row|record) index"
    "|(?!.*(a|ac|b|flu|gr|hum|lip|liqu|sol)id$)[a-z]+id|id[a-z]{1,3}|(s|sl|sr|rec|row)(no|num)"
)
_is_quantity = re.compile(
    "age|amount|depth|distance|dose|height|income|length|month|price|score|size|t|temperature"
    "|time|value|week|weight|x|y|year|z"
).fullmatch


def with_identifiers_marked(table: Table, exempt: set[str], unnamed: str = "") -> Table:
    """A column that counts is an attribute after all where nothing else varies.

    `unnamed` is a first column that had no name, as pandas and R write their row numbers.
    """
    attributes = table.schema.attributes
    pairs = list(zip(attributes, table.columns, strict=True))
    marks = [
        a.name not in exempt and not a.derived and is_identifier(a, column, a.name == unnamed)
        for a, column in pairs
    ]
    if not any(marks):
        return table
    others = (column for (_, column), mark in zip(pairs, marks, strict=True) if not mark)
    has_others = any(len(np.unique(column)) > 1 for column in others)
    marked = (
        replace(a, is_identifier=mark and (has_others or a.is_coded or has_sure_name(a)))
        for a, mark in zip(attributes, marks, strict=True)
    )
    return table.with_schema(attributes=tuple(marked))


def is_identifier(attribute: Attribute, column: Array, unnamed: bool = False) -> bool:
    if len(column) < 3 or attribute.kind not in (Kind.NOMINAL, Kind.NUMERIC):
        return False
    if attribute.is_coded:
        return _names_rows(attribute, column)
    sample = column[:_SAMPLE_ROWS]
    if (sample % 1 > 0).any():
        return False
    is_sure = unnamed or has_sure_name(attribute)
    if not is_sure and len(np.unique(sample)) < OWN_SHARE * len(sample):
        return False
    return _numbers_rows(attribute, column[~is_missing(column)], len(column), is_sure)


def certain_identifiers(table: Table) -> list[int]:
    """Those that not even a textbook's learner should see, unless it would see nothing else."""
    attributes = table.schema.attributes
    found = [n for n, a in enumerate(attributes) if a.is_identifier and _is_certain(a, len(table))]
    return found if len(found) < len(attributes) else []


def without_identifiers(table: Table, positions: Sequence[int] | None = None) -> Table:
    """Blank these identifiers, or else all that the examples still have."""
    attributes = table.schema.attributes
    if positions is None:
        positions = [n for n, attribute in enumerate(attributes) if attribute.is_identifier]
    for position in positions:
        note_left_out(attributes[position], in_a_table=bool(table.schema.reading.columns))
    return table.blanked(positions)


def note_left_out(attribute: Attribute, in_a_table: bool) -> None:
    name, kind = attribute.name, "nominal" if attribute.is_coded else "numeric"
    domain = "[its values]" if attribute.is_coded else kind
    keeper = f"--{kind} {quote(name)}" if in_a_table else f"attribute({show(name)}, {domain})"
    verb = "name" if attribute.is_coded else "number"
    notify(f"left out '{name}', which seems to {verb} the examples. {keeper} keeps it.")


def _is_certain(attribute: Attribute, rows: int) -> bool:
    """A few rows may differ in any attribute, and a version space has its use for that."""
    if not attribute.is_coded or rows >= ROWS_OF_WORDS or has_sure_name(attribute):
        return True
    stems = {re.sub(r"\d+$", "#", str(value)) for value in attribute.values}
    return len(stems) == 1 or _has_likely_name(attribute)


def has_sure_name(attribute: Attribute) -> bool:
    words = _words(attribute)
    return words[0] in _SURE_WORDS or words[-1] in _SURE_WORDS


def _has_likely_name(attribute: Attribute) -> bool:
    return bool(_LIKELY_NAME.fullmatch(" ".join(_words(attribute))))


def _words(attribute: Attribute) -> list[str]:
    """The words of a name such as `PassengerId`, `Sl.No` or `order_no`."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", attribute.name.replace("#", " no"))
    # R calls its column of row names X, whereas x is a coordinate.
    return [word if word == "X" else word.lower() for word in words] or [""]


def _names_rows(attribute: Attribute, codes: Array) -> bool:
    count = len(attribute.values)
    if has_sure_name(attribute) and count > max(MOST_GROUPS, len(codes) / 10):
        return True
    if 2 * count < len(codes):
        return False
    return OWN_SHARE * len(codes) < int(np.count_nonzero(np.bincount(codes)[1:] == 1))


def _look_like_measures(numbers: Array) -> bool:
    """Numbering starts near 1 or runs to many digits. These may be ages, distances or years."""
    low, high = numbers.min(), numbers.max()
    return bool(low < 0 or 5 < low < 100 or (low > 1_500 and high < 2_100))


def _numbers_rows(attribute: Attribute, numbers: Array, rows: int, is_sure: bool) -> bool:
    if not len(numbers):
        return False
    steps, span = np.diff(numbers), np.ptp(numbers) + 1
    if is_sure:
        least_rows = 0
    elif _has_likely_name(attribute):
        least_rows = 0 if (steps == 1).all() else ROWS_UNDER_A_LIKELY_NAME
    elif _is_quantity(_words(attribute)[-1]) or span > 2 * rows or _look_like_measures(numbers):
        return False
    elif (steps == 1).all():
        least_rows = ROWS_THAT_COUNT_UP
    else:
        least_rows = ROWS_IN_ORDER if (steps > 0).all() or (steps < 0).all() else ROWS_IN_ANY_ORDER
    if rows < least_rows or (numbers % 1).any():
        return False
    count = len(np.unique(numbers))
    return count >= OWN_SHARE * rows or (is_sure and count > MOST_GROUPS)
