"""Why a version space is empty."""

from bisect import bisect_left
from collections.abc import Callable

import numpy as np

from conceptlearn.data.table import Array


def minimal_conflict(size: int, collapses: Callable[[Array], bool]) -> list[int]:
    """Rows that no hypothesis fits, though one fits any smaller set of them.

    The last is the example at which the space collapses. All `size` rows together must collapse it.
    """
    conflict: list[int] = []

    def enough(prefix: int) -> bool:
        return collapses(np.concatenate([np.arange(prefix), np.array(conflict, int)]))

    while not enough(0):
        reach = 1
        while reach < size and not enough(reach):
            reach *= 2
        size = bisect_left(range(min(reach, size) + 1), True, lo=reach // 2, key=enough) - 1
        conflict.append(size)
    return conflict[::-1]
