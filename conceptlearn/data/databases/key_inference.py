"""Guessing foreign keys: names propose them, and an inclusion dependency confirms them."""

import re
from collections.abc import Collection, Iterator, Sequence
from enum import IntEnum
from functools import cache

import polars as pl

from conceptlearn.data.aggregates import ColumnName, Link
from conceptlearn.data.databases.database import Database
from conceptlearn.data.dates import looks_like_date
from conceptlearn.data.words import NOT_A_NUMBER, PLAIN_NUMBER

# The constants here are chosen defaults. A few rows may have lost their parent.
SHARE_CONTAINED = 0.9
# The parents may be a sample, as training examples are. Then this share of them have children.
SHARE_OF_PARENTS = 0.5
# Without a hint in the names, it takes this many different words to rule out chance.
MIN_WORDS_FOR_A_KEY = 20
MIN_ABBREVIATION = 3

_ID_WORDS = "uuid|guid|id|key|code|number|num|no|nr|ref|pk|fk"
_ID_NAME = re.compile(f"(.*?)(?:{_ID_WORDS})|id(.+)")


class _Hint(IntEnum):
    """What two names say for a key. The higher, the more."""

    NONE = 0
    SAME_NAME = 1
    NAMES_THE_TABLE = 2


class KeyInference:
    """Keys between these tables. `excluded` columns are none, and `settled` ones have a parent."""

    def __init__(
        self,
        database: Database,
        tables: Sequence[str],
        excluded: Collection[ColumnName],
        settled: Collection[ColumnName],
        missing: Collection[str],
    ) -> None:
        self.database, self.missing = database, list(missing)
        every = (ColumnName(table, name) for table in tables for name in database.columns(table))
        self.columns = [column for column in every if column not in excluded]
        self.children = [c for c in self.columns if c not in settled and not self._is_own_id(c)]
        self.parents = [c for c in self.columns if self._is_first(c) or _stem(c.column) is not None]
        self.cells = cache(self._known_cells)
        self.is_unique = cache(
            lambda name: 0 < len(self.cells(name)) == self.cells(name).n_unique()
        )
        self.holds_words = cache(self._holds_words)
        self.candidates = cache(self._candidates)

    def keys_of(self, table: str) -> Iterator[Link]:
        """From either end. Only tables that may be linked to this one are read."""
        for child in self.children:
            candidates = self.candidates(child)
            if table in (child.table, *(parent.table for _, parent in candidates)):
                found = (p for hint, p in candidates if self._is_confirmed(child, p, hint))
                if (parent := next(found, None)) and table in (child.table, parent.table):
                    yield Link(child, parent)

    def _candidates(self, child: ColumnName) -> list[tuple[_Hint, ColumnName]]:
        """The likeliest first. Values alone are a hint only where the schema states no key."""
        least = _Hint.SAME_NAME if self.database.foreign_keys else _Hint.NONE
        hints = [(self._hint(child, p), p) for p in self.parents if p.table != child.table]
        return sorted((pair for pair in hints if pair[0] >= least), key=lambda pair: -pair[0])

    def _hint(self, child: ColumnName, parent: ColumnName) -> _Hint:
        stem = _stem(child.column)
        subject = _letters(child.column) if stem is None else stem
        # `buyer_customer_id` names customers too, but `customer_count` does not.
        last = _stem("_".join(_words(child.column)[-2:])) or ""
        if self._is_own_id(parent) and any(_names(s, parent.table) for s in (subject, last)):
            return _Hint.NAMES_THE_TABLE
        is_same = _letters(child.column) == _letters(parent.column)
        if is_same and _names(subject, parent.table):
            return _Hint.NAMES_THE_TABLE
        is_telling = subject not in ("", "name", "index", "row", "unnamed", "a1")
        return _Hint.SAME_NAME if is_same and is_telling else _Hint.NONE

    def _is_first(self, name: ColumnName) -> bool:
        primary = self.database.primary_keys.get(name.table) or self.database.columns(name.table)
        return name.column == primary[0]

    def _is_own_id(self, name: ColumnName) -> bool:
        """Such as `id` or `customer_id` in customers."""
        stem = _stem(name.column)
        return stem is not None and (not stem or _names(stem, name.table))

    def _is_confirmed(self, child: ColumnName, parent: ColumnName, hint: _Hint) -> bool:
        # Numbers and dates overlap by chance, unless the name is that of a key.
        is_named = hint is _Hint.NAMES_THE_TABLE or (hint and _stem(child.column) is not None)
        if not (is_named or (self.holds_words(child) and self.holds_words(parent))):
            return False
        children, parents = self.cells(child), self.cells(parent)
        if not self.is_unique(parent) or (not hint and children.n_unique() < MIN_WORDS_FOR_A_KEY):
            return False
        found = children.filter(children.is_in(parents.implode()))
        if len(found) >= SHARE_CONTAINED * len(children) > 0:
            return True
        is_sample = found.n_unique() >= SHARE_OF_PARENTS * len(parents)
        return bool(is_named) and _stem(child.column) is not None and is_sample

    def _known_cells(self, name: ColumnName) -> pl.Series:
        cells = self.database.key_cells(name).drop_nulls()
        is_missing = cells.is_in(self.missing) | cells.str.to_lowercase().is_in(NOT_A_NUMBER)
        return cells.filter(~is_missing)

    def _holds_words(self, name: ColumnName) -> bool:
        sample = self.database.sheet(name.table).columns[name.column]().sample()[:50]
        texts = (cell.strip() for cell in sample if isinstance(cell, str))
        words = [t for t in texts if t and not (PLAIN_NUMBER.fullmatch(t) or looks_like_date(t))]
        return 2 * len(words) > len(sample)


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", name)
    return re.findall(r"[^\W_]+", spaced.casefold())


@cache
def _letters(name: str) -> str:
    """A name without its case and spacing, or a prefix for its table, as in `o_custkey`."""
    words = _words(name)
    has_prefix = len(words) > 1 and len(words[0]) == 1 and len(words[1]) > MIN_ABBREVIATION
    return "".join(words[has_prefix:])


@cache
def _stem(name: str) -> str | None:
    """What a name such as `customerId` identifies. It is empty for `id`, and None for `price`."""
    match = _ID_NAME.fullmatch(_letters(name))
    return (match[1] or match[2] or "") if match else None


@cache
def _names(stem: str, table: str) -> bool:
    """Whether a stem is a table's name: in the singular, without a prefix, or cut short."""
    words = _words(table)
    if len(words) > 1 and words[0] in ("tbl", "dim", "fact", "stg", "raw", "t"):
        words = words[1:]
    name = "".join(words)
    singulars = name, name.removesuffix("s"), name.removesuffix("es"), re.sub("ies$", "y", name)
    is_cut = len(words) == 1 and MIN_ABBREVIATION <= len(stem) <= 4 and name.startswith(stem)
    return bool(stem) and (stem in singulars or is_cut)
