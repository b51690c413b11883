"""Presorted attribute lists: rows are sorted by value once, and stay in order as nodes split.

A key is a row's number above two flag bits. Keys are kept small, since every split moves them all.
"""

import numpy as np

from conceptlearn.data.table import Array, Mask
from conceptlearn.kernels import helper, unsigned

RISES = 1  # Its value is higher than that of the key before it.
MISSING = 2  # It has no value. Such keys stand last.
FLAG_BITS = 2
MAX_ROWS = 2**29  # A row's number and the flags must fit in a signed 32-bit key.
KEYS_PER_WORD = 62  # One bit for each must fit in a signed 64-bit integer.


def sort_rows(column: Array, keys: Array) -> None:
    """Fill `keys` with the rows in order of value, missing values last.

    NumPy sorts integers much faster than it sorts indices, so each row's number replaces the last
    bits of its value. The few values that differ only in those bits are sorted afterwards.
    """
    row_mask, highest = (1 << len(column).bit_length()) - 1, np.iinfo(np.int64).max
    packed = (column + 0.0).view(np.int64)  # Adding 0 turns -0 into 0.
    if packed.min() < 0:
        packed ^= (packed >> 63) & highest  # Negative floats run backwards.
    missing = np.isnan(column)
    packed[missing] = highest
    packed &= ~row_mask
    packed |= np.arange(len(column), dtype=np.int32)
    packed.sort()
    np.bitwise_and(packed, row_mask, out=keys, casting="unsafe")
    packed &= ~row_mask
    rises, known = packed[1:] != packed[:-1], len(column) - np.count_nonzero(missing)
    _sort_near_ties(column, keys[:known], rises[: max(known - 1, 0)])
    keys <<= FLAG_BITS
    keys[1:] |= rises
    keys[known:] |= MISSING


def _sort_near_ties(column: Array, rows: Array, rises: Mask) -> None:
    is_tied = np.zeros(len(rows), bool)
    is_tied[1:] = ~rises
    is_tied[:-1] |= ~rises
    tied = np.flatnonzero(is_tied)
    values = column.take(rows.take(tied))
    if (values[1:] < values[:-1]).any():
        order = np.argsort(values, kind="stable")
        rows[tied], values = rows[tied][order], values[order]
    rises[tied[:-1][values[1:] != values[:-1]]] = True


def keep_rows(keys: Array, present: Mask, kept: Array) -> None:
    """Fill `kept` with the keys of some of the rows."""
    (places,) = present.take(keys >> FLAG_BITS).nonzero()
    keys.take(places, out=kept, mode="clip")
    if not (keys[1:] & RISES).all():
        ranks = np.cumsum(keys & RISES, dtype=np.int32).take(places)
        kept[1:] |= ranks[1:] != ranks[:-1]


@helper
def row_of(key: int) -> int:
    return unsigned(int(key) >> FLAG_BITS)


@helper
def count_values(keys: Array) -> int:
    """The number of distinct values among the keys."""
    values = 1
    for place in range(unsigned(1), unsigned(len(keys))):
        values += int(keys[place] & RISES)
    return values


@helper
def group_keys(keys: Array, child_of: Array, children: int, spare: Array) -> None:
    """Group the keys by child with a stable radix sort, one bit of the child's number at a time."""
    bit = 0
    while 1 << bit < children:
        partition_by_bit(keys, child_of, bit, spare)
        bit += 1


@helper
def partition_by_bit(keys: Array, child_of: Array, bit: int, spare: Array) -> None:
    """Stably partition the keys by one bit of their child's number, keeping `RISES` correct."""
    # A rise stays pending for each side, as one bit, until the next key that goes to that side.
    low, high, pending_rises = 0, 0, 0b11
    for start in range(0, len(keys), KEYS_PER_WORD):
        # Looking several children up before any write lets the reads overlap.
        some, sides = keys[start : start + KEYS_PER_WORD], 0
        for place in range(unsigned(len(some))):
            sides |= (int(child_of[row_of(some[place])]) >> bit & 1) << int(place)
        for place in range(unsigned(len(some))):
            key, side, sides = int(some[place]), sides & 1, sides >> 1
            pending_rises |= 0b11 * int(key & RISES)
            # Writing to both places saves a branch, which the processor would mispredict.
            keys[unsigned(low)] = spare[unsigned(high)] = key | (pending_rises >> side & RISES)
            low, high, pending_rises = low + 1 - side, high + side, pending_rises & (2 - side)
    for moved in range(unsigned(high)):
        keys[unsigned(low) + moved] = spare[moved]
