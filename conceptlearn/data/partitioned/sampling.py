"""A sample of a table, drawn in one pass: uniform, and with more rows of the rare classes.

Each row gets a random key. The uniform sample is the rows with the lowest keys, and each class also
keeps its own lowest. The limits on the keys only fall, so a partition may use ones that are stale.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from conceptlearn.data.cells import SAMPLE_ROWS, Cells, Numbers, Sheet
from conceptlearn.data.coding import target_name
from conceptlearn.data.options import TableOptions
from conceptlearn.data.partitioned.partitions import Partitions
from conceptlearn.data.partitioned.stacking import stacked, taken
from conceptlearn.data.table import Array, Mask

# Unless the option `sample` says otherwise, this much of a table is held in memory.
ROWS_HELD = 1_000_000
CELLS_HELD = 25_000_000
# A class keeps up to this share of the sample's size, and all of them together up to the second.
SHARE_FOR_A_CLASS = 0.05
SHARE_FOR_ALL_CLASSES = 0.5
# A target with more different values is not sampled by class.
MAX_CLASSES = 200
# The rows are thinned out when there are this many times as many as will be kept.
SLACK = 1.5
# Not a common seed, with which the table itself may have been drawn.
SEED = 0x5A3F_11E5


class Sample(NamedTuple):
    """`rows` counts those of the whole table."""

    sheet: Sheet
    is_uniform: Mask
    rows: int


class _Piece(NamedTuple):
    sheet: Sheet
    keys: Array
    rows: int
    has_classes: bool


@dataclass
class _Limits:
    """The keys up to which rows are still wanted."""

    options: TableOptions
    by_class: dict[object, float]
    uniform: float = 1.0
    has_classes: bool = True

    def size(self, sheet: Sheet) -> int:
        return self.options.sample or min(ROWS_HELD, CELLS_HELD // len(sheet.columns))

    def pick(self, number: int, sheet: Sheet) -> _Piece:
        keys = np.random.default_rng([SEED, number]).random(sheet.rows)
        own = _Limits(self.options, dict(self.by_class), self.uniform, self.has_classes)
        rows = own.tighten(sheet, keys)
        return _Piece(taken(sheet, rows), keys[rows], sheet.rows, own.has_classes)

    def tighten(self, sheet: Sheet, keys: Array) -> Array:
        """Lower the limits as far as these rows allow, and give those that are within them."""
        size = self.size(sheet)
        self.uniform = min(self.uniform, _key_of_rank(keys, size))
        is_wanted = keys <= self.uniform
        target = target_name(sheet, self.options)
        self.has_classes &= bool(target) and _may_be_classes(cells := sheet.columns[target]())
        if self.has_classes:
            classes = cells.distinct()
            self.has_classes = len({*classes.values, *self.by_class}) <= MAX_CLASSES
        if not self.has_classes:
            return np.flatnonzero(is_wanted)
        named = [(c, value) for c, value in enumerate(classes.values, 1) if value == value]
        quota = int(size * min(SHARE_FOR_A_CLASS, SHARE_FOR_ALL_CLASSES / max(len(named), 1))) + 1
        for code, value in named:
            is_own = classes.codes == code
            limit = min(self.by_class.get(value, 1.0), _key_of_rank(keys[is_own], quota))
            is_wanted |= is_own & (keys <= limit)
            self.by_class[value] = limit
        return np.flatnonzero(is_wanted)


def draw_sample(partitions: Partitions, options: TableOptions) -> Sample:
    limits, pieces, rows = _Limits(options, {}), list[_Piece](), 0

    def thinned() -> _Piece:
        sheet = stacked([piece.sheet for piece in pieces], partitions.name)
        keys = np.concatenate([piece.keys for piece in pieces])
        pieces.clear()
        if len(keys) > limits.size(sheet) and len(kept := limits.tighten(sheet, keys)) < len(keys):
            sheet, keys = taken(sheet, kept), keys[kept]
        return _Piece(sheet, keys, rows, limits.has_classes)

    for piece in partitions.map(limits.pick):
        pieces.append(piece)
        rows += piece.rows
        limits.has_classes &= piece.has_classes
        if sum(len(own.keys) for own in pieces[1:]) > (SLACK - 1) * limits.size(piece.sheet):
            pieces.append(thinned())
    sheet, keys, *_ = thinned()
    return Sample(sheet, keys <= _key_of_rank(keys, limits.size(sheet)), rows)


def _key_of_rank(keys: Array, rank: int) -> float:
    return float(np.partition(keys, rank - 1)[rank - 1]) if len(keys) >= rank else 1.0


def _may_be_classes(cells: Cells) -> bool:
    """A quick look, which saves listing every different number of a quantity."""
    first = np.unique(cells.numbers[:SAMPLE_ROWS]) if isinstance(cells, Numbers) else cells.sample()
    return len(first) <= MAX_CLASSES
