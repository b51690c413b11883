"""Following keys: the rows of each table on a path, joined."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import polars as pl

from conceptlearn.data.aggregates import ColumnName, Join, Link
from conceptlearn.data.column import Coded
from conceptlearn.data.table import Array


class JoinedRows(NamedTuple):
    """For each joined row, its example, and its row in each table on the path."""

    path: tuple[Link, ...]
    examples: int
    example: Array
    rows: Mapping[str, Array]

    @classmethod
    def start(cls, table: str, rows: Array) -> JoinedRows:
        return cls((), len(rows), np.arange(len(rows)), {table: rows})

    def size_after(self, link: Link, source: pl.Series, target: pl.Series) -> int:
        """The rows that `follow` would give, counted without making them."""
        sizes = target.value_counts(name="rows")
        return int(self._keys(link, source).join(sizes, "key")["rows"].cast(pl.Int64).sum())

    def follow(self, link: Link, source: pl.Series, target: pl.Series) -> JoinedRows:
        """An inner join, given the keys at the link's two ends."""
        ours = self._keys(link, source).with_row_index("ours")
        theirs = target.to_frame().with_row_index("theirs")
        pairs = ours.join(theirs, "key", maintain_order="left_right")
        kept = pairs["ours"].to_numpy()
        rows = {table: own.take(kept) for table, own in self.rows.items()}
        rows[link.target.table] = pairs["theirs"].to_numpy()
        return JoinedRows((*self.path, link), self.examples, self.example.take(kept), rows)

    def with_columns(self, columns: Mapping[ColumnName, Coded]) -> Join:
        """`columns` are whole, as their own tables have them."""
        joined = {
            name: (attribute, cells.take(self.rows[name.table]))
            for name, (attribute, cells) in columns.items()
        }
        return Join(self.path, self.examples, self.example, joined)

    def _keys(self, link: Link, source: pl.Series) -> pl.DataFrame:
        return source.gather(self.rows[link.source.table]).to_frame()
