"""Bitsets: sets of rows as Python integers, which intersect thousands of rows in one step."""

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import or_

import numpy as np

from conceptlearn.data.table import Array, Mask


def to_bits(mask: Mask) -> int:
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


def to_mask(bits: int, size: int) -> Mask:
    packed = np.frombuffer(bits.to_bytes((size + 7) // 8, "little"), np.uint8)
    return np.unpackbits(packed, count=size, bitorder="little").view(bool)


def to_indices(bits: int) -> Array:
    return to_mask(bits, bits.bit_length()).nonzero()[0]


def all_bits(size: int) -> int:
    """The set of all of `size` rows."""
    return (1 << size) - 1


def lowest(bits: int) -> int:
    """The position of the lowest set bit, or -1 if there is none."""
    return (bits & -bits).bit_length() - 1


def positions(bits: int) -> Iterator[int]:
    """The positions of the set bits, in ascending order."""
    while bits:
        yield lowest(bits)
        bits &= bits - 1


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)
