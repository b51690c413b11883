"""Rows in order of an attribute's value. They are sorted once, and stay in order as nodes split.

A key is a row's number above two flags. Small keys matter, since every split moves all of them.
"""

import numpy as np

from conceptlearn.data.table import Array, Mask
from conceptlearn.kernels import helper, unsigned

RISES = 1  # Its value is higher than that of the key before it.
MISSING = 2  # It has no value. Such keys stand last.
FLAG_BITS = 2
MAX_ROWS = 2**29
KEYS_AT_A_TIME = 62  # as many as an integer has bits


def sort_rows(column: Array, keys: Array) -> None:
    """NumPy sorts integers much faster than it sorts indices.

    So each row's number replaces the last bits of its value. The few values that differ only in
    those bits are put right afterwards.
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
    _settle_near_ties(column, keys[:known], rises[: max(known - 1, 0)])
    keys <<= FLAG_BITS
    keys[1:] |= rises
    keys[known:] |= MISSING


def _settle_near_ties(column: Array, rows: Array, rises: Mask) -> None:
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
    values = 1
    for place in range(unsigned(1), unsigned(len(keys))):
        values += int(keys[place] & RISES)
    return values


@helper
def group_keys(keys: Array, child_of: Array, children: int, spare: Array) -> None:
    """Put the keys in order of child, by one bit of the child's number at a time."""
    bit = 0
    while 1 << bit < children:
        halve_keys(keys, child_of, bit, spare)
        bit += 1


@helper
def halve_keys(keys: Array, child_of: Array, bit: int, spare: Array) -> None:
    # A rise is owed to both sides, until the next key that goes to each.
    low, high, owed = 0, 0, 0b11
    for start in range(0, len(keys), KEYS_AT_A_TIME):
        # Looking several children up before any write lets the reads overlap.
        some, sides = keys[start : start + KEYS_AT_A_TIME], 0
        for place in range(unsigned(len(some))):
            sides |= (int(child_of[row_of(some[place])]) >> bit & 1) << int(place)
        for place in range(unsigned(len(some))):
            key, side, sides = int(some[place]), sides & 1, sides >> 1
            owed |= 0b11 * int(key & RISES)
            # Writing to both places saves a jump, which the processor would guess wrong.
            keys[unsigned(low)] = spare[unsigned(high)] = key | (owed >> side & RISES)
            low, high, owed = low + 1 - side, high + side, owed & (2 - side)
    for moved in range(unsigned(high)):
        keys[unsigned(low) + moved] = spare[moved]
