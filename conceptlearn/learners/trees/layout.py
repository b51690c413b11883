"""Examples as the tree kernels read them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from conceptlearn.data.schema import Kind
from conceptlearn.data.table import Array, Table
from conceptlearn.errors import ConceptLearnError, ResourceError
from conceptlearn.kernels import in_parallel
from conceptlearn.models.tree import on_a_line

ROW_BITS = 32
ROW_MASK = (1 << ROW_BITS) - 1
MISSING_RANK = (1 << 31) - 1
MAX_CLASSES = 10_000
MAX_TALLY_CELLS = 200_000_000
_BLOCK_ROWS = 16_384


class Layout(NamedTuple):
    """A node owns one stretch of `rows`, and the same stretch of each line of `keys`.

    Splitting a node reorders its stretch, and keeps each child's part sorted.
    """

    codes: Array  # the nominal attributes, row by row
    offsets: Array  # where each nominal attribute's codes start in a tally
    keys: Array  # for each other attribute, its rows in order, as rank << ROW_BITS | row
    slots: Array  # for each attribute, its column of `codes`, or else ~(its line of `keys`)
    labels: Array  # classes from 0
    targets: Array  # standardised numbers to predict; empty for classes
    weights: Array  # empty if all are 1
    rows: Array
    child_of: Array  # scratch: the branch that each row takes
    spare: Array  # scratch: room for reordering a stretch
    xlogx: Array  # x * log2(x) for whole x; empty if weights are not whole
    width: int  # the numbers in one total: a weight for each class, or else weight and sum


def lay_out(table: Table, weights: Array | None = None) -> Layout:
    size, attributes, target = len(table), table.schema.attributes, table.schema.target
    nominal = [n for n, attribute in enumerate(attributes) if attribute.kind is Kind.NOMINAL]
    lined = [n for n, attribute in enumerate(attributes) if attribute.kind is not Kind.NOMINAL]
    slots = np.zeros(len(attributes), np.int64)
    slots[nominal], slots[lined] = np.arange(len(nominal)), ~np.arange(len(lined))
    offsets = np.cumsum([0, *(attributes[n].other_code for n in nominal)])
    width = len(target.values) if target.is_coded else 2
    _check_size(table, width, int(offsets[-1]))
    keys = np.empty((len(lined), size), np.int64)
    in_parallel(
        lambda n: sort_rows(on_a_line(attributes[n], table.columns[n]), keys[~slots[n]]),
        lined,
        size,
    )
    layout = Layout(
        codes=_row_by_row([table.columns[n] for n in nominal], size),
        offsets=offsets,
        keys=keys,
        slots=slots,
        labels=(table.labels - 1).astype(np.uint16)
        if target.is_coded
        else np.zeros(size, np.uint16),
        targets=np.empty(0) if target.is_coded else standardised(table.labels),
        weights=np.empty(0),
        rows=np.arange(size, dtype=np.int32),
        child_of=np.empty(size, np.int32),
        spare=np.empty(size, np.int64),
        xlogx=_xlogx_table(size),
        width=width,
    )
    return layout if weights is None else reweighted(layout, weights)


def reweighted(layout: Layout, weights: Array) -> Layout:
    """A fresh layout of the rows whose weight is not zero, which needs no new sort."""
    present = weights > 0
    rows = np.flatnonzero(present).astype(np.int32)
    keys = np.empty((len(layout.keys), len(rows)), np.int64)
    for line, old in zip(keys, layout.keys, strict=True):
        np.compress(present.take(old & ROW_MASK), old, out=line)
    tabulated = (weights % 1 == 0).all() and weights.sum() < len(layout.xlogx)
    return layout._replace(
        keys=keys,
        weights=weights.astype(float),
        rows=rows,
        child_of=np.empty_like(layout.child_of),
        spare=np.empty_like(layout.spare),
        xlogx=layout.xlogx if tabulated else np.empty(0),
    )


def standardised(numbers: Array) -> Array:
    scaled = numbers / (np.abs(numbers).max() or 1)
    centred: Array = (scaled - scaled.mean()) / (scaled.std() or 1)
    return centred


def sort_rows(column: Array, keys: Array) -> None:
    """Fill `keys` with the rows in order of value, missing ones last, each under its rank.

    NumPy sorts integers much faster than it sorts indices, so each row's number replaces the last
    bits of its value. The few values that differ only in those bits are put right afterwards.
    """
    row_bits = len(column).bit_length()
    np.add(column, 0.0, out=keys.view(float))  # Adding 0 turns -0 into 0.
    missing = np.isnan(column)
    keys ^= (keys >> 63) & np.iinfo(np.int64).max
    keys[missing] = np.iinfo(np.int64).max
    keys &= -1 << row_bits
    keys |= np.arange(len(column))
    keys.sort()
    rows, known = keys & ~(-1 << row_bits), len(column) - np.count_nonzero(missing)
    keys >>= row_bits
    rises = keys[1:known] != keys[: max(known - 1, 0)]
    if not rises.all():
        rises = _settle_near_ties(column, rows[:known], rises)
    keys[:1], keys[known:] = 0, MISSING_RANK
    np.cumsum(rises, out=keys[1:known])
    keys <<= ROW_BITS
    keys |= rows


def _settle_near_ties(column: Array, rows: Array, rises: Array) -> Array:
    tied = np.flatnonzero(np.append(~rises, False) | np.append(False, ~rises))
    values = column[rows[tied]]
    if (values[1:] < values[:-1]).any():
        order = np.argsort(values, kind="stable")
        rows[tied], values = rows[tied][order], values[order]
    rises[tied[:-1]] |= values[1:] != values[:-1]
    return rises


def _row_by_row(columns: list[Array], size: int) -> Array:
    small = all(column.dtype == np.uint8 for column in columns)
    codes = np.empty((size, len(columns)), np.uint8 if small else np.int32)

    def fill(start: int) -> None:
        rows = slice(start, start + _BLOCK_ROWS)
        codes[rows] = np.array([column[rows] for column in columns]).T

    in_parallel(fill, range(0, size if columns else 0, _BLOCK_ROWS), size)
    return codes


def _xlogx_table(size: int) -> Array:
    table = np.arange(size + 1.0)
    table[1:] *= np.log2(table[1:])
    return table


def _check_size(table: Table, width: int, codes: int) -> None:
    if not len(table):
        raise ConceptLearnError("there are no examples to learn from. Add some with example/2.")
    if width > MAX_CLASSES or width * codes > MAX_TALLY_CELLS:
        raise ResourceError(
            f"the target {table.schema.target.name} has {width:,} classes, which is too many. If it"
            " is a quantity, declare it numeric. If not, choose another with --target."
        )
