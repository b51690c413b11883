"""Many bitsets in one array: each is a column of 64-bit words.

With the sets along the last axis, NumPy's inner loops are long however few words a set has.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from conceptlearn.data.table import Array, Mask

WORD = np.dtype("<u8")
_LOW_BITS = np.array([(1 << count) - 1 for count in range(65)], WORD)
_ONE_BIT = np.array([0, *(1 << place for place in range(64)), 0], WORD)


def word_count(size: int) -> int:
    return max(1, -(-size // 64))


def to_columns(sets: Sequence[int], size: int) -> Array:
    """Sets of numbers below `size`, from Python integers."""
    words = word_count(size)
    packed = b"".join(bits.to_bytes(8 * words, "little") for bits in sets)
    return np.frombuffer(packed, WORD).reshape(-1, words).T.copy()


def to_integers(columns: Array) -> list[int]:
    if len(columns) == 1:
        words: list[int] = columns[0].tolist()
        return words
    packed = _as_bytes(columns, 8 * len(columns)).tolist()
    return [int.from_bytes(bits, "little") for bits in packed]


def singletons(numbers: Array, words: int) -> Array:
    """For each number, the set of it alone."""
    sets: Array = _ONE_BIT.take(numbers - (_word_starts(words) - 1), mode="clip")
    return sets


def numbers_below(limits: Array, words: int) -> Array:
    """For each limit, the set of the numbers below it."""
    return _LOW_BITS.take(limits - _word_starts(words), mode="clip")


def are_nonempty(columns: Array) -> Mask:
    nonempty: Mask = np.logical_or.reduce(columns != 0, axis=-2)
    return nonempty


def have(columns: Array, indices: Array, numbers: Array) -> Array:
    """For each index, 1 if that column has the matching number, and otherwise 0."""
    words = columns.view("<i8").take((numbers >> 6) * columns.shape[1] + indices)
    bits: Array = (words >> (numbers & 63)) & 1
    return bits


def least_numbers(columns: Array) -> Array:
    """The least number in each set. No set may be empty."""
    trailing_zeros = np.bitwise_count(~columns & (columns - 1))
    numbers = _word_starts(len(columns)) + trailing_zeros
    least: Array = np.where(columns != 0, numbers, 64 * len(columns)).min(axis=0)
    return least


def contents(columns: Array, size: int) -> tuple[Array, Array]:
    """The numbers, all below `size`, of each set in turn: their columns, and themselves."""
    used_bytes = max(1, -(-size // 8))
    packed = _as_bytes(columns, used_bytes).copy().view(np.uint8)
    (places,) = np.unpackbits(packed, bitorder="little").view(bool).nonzero()
    width = 8 * used_bytes
    indices = places // width
    return indices, places - indices * width


def _as_bytes(columns: Array, count: int) -> Array:
    """The first bytes of each set, as one item."""
    rows = columns.T.ravel().view(np.uint8).reshape(-1, 8 * len(columns))
    return rows[:, :count].view(f"V{count}")[:, 0]


@cache
def _word_starts(words: int) -> Array:
    return np.arange(0, 64 * words, 64)[:, None]
