"""The few examples that can change a version space, picked out in bulk before the loop runs.

A positive matters only if it widens some attribute. A negative matters only if no other dominates
it. A dominates B if every hypothesis that covers the positives and excludes A also excludes B.
"""

import numpy as np

from conceptlearn.data.bits import all_bits, lowest, to_bits, to_mask, union
from conceptlearn.data.table import Array, Mask
from conceptlearn.parallel import in_parallel
from conceptlearn.version_spaces.attributes.order import ANY, Order
from conceptlearn.version_spaces.attributes.space import (
    AttributeSpace,
    Columns,
    Conjunction,
    Point,
    Row,
)

# These were chosen for speed on planted tables. They never change the result.
# Most attributes are seen to be free within this many positives.
FIRST_ROWS = 256
# The search for dominated negatives stops after this many in a row that dominate none.
PATIENCE = 300
# Among more negatives than this, a sample of one in SAMPLING_STEP is tried against all first.
NEGATIVES_WITHOUT_A_SAMPLE = 20_000
SAMPLING_STEP = 50
MAX_CACHED_BITS = 2**30


def deciding_positives(space: AttributeSpace, columns: Columns, rows: Array) -> Array:
    """Some of the rows, which have the same least generalizations as all of them."""

    def deciding(order: Order) -> list[int]:
        column = columns[order.position]
        first = column.take(rows[:FIRST_ROWS])
        chosen = order.extremes(first)
        if len(rows) > FIRST_ROWS and not order.is_free(order.hull(first)):
            chosen = order.extremes(column.take(rows))
        return chosen

    found = in_parallel(deciding, space.orders, len(rows)) if len(rows) else []
    return rows[sorted(set[int]().union(*found))]


def deciding_negatives(
    space: AttributeSpace, seed: Conjunction, columns: Columns, rows: Array
) -> Array:
    """The rows less most of the dominated ones, with those nearest to the seed first."""
    if len(rows) > NEGATIVES_WITHOUT_A_SAMPLE:
        # Where few of a sample are left, they dominate nearly all the others.
        sample = deciding_negatives(space, seed, columns, rows[::SAMPLING_STEP])
        if len(sample) < PATIENCE:
            dominance = Dominance(space, seed, constrained_rows(seed, columns, rows))
            is_dominated = dominance.by_any(constrained_rows(seed, columns, sample))
            rows = np.concatenate([sample, rows[~is_dominated]])
    return _undominated(space, seed, columns, rows)


def _undominated(space: AttributeSpace, seed: Conjunction, columns: Columns, rows: Array) -> Array:
    differences = np.zeros(len(rows), np.uint16)
    for order, hull in zip(space.orders, seed, strict=True):
        if hull is not ANY:
            differences += ~order.covers(hull, columns[order.position].take(rows))
    rows = rows[np.argsort(differences, kind="stable")]
    negatives = constrained_rows(seed, columns, rows)
    dominance = Dominance(space, seed, negatives)
    kept, unseen, idle = 0, all_bits(len(rows)), 0
    while unseen and idle < PATIENCE:
        row = lowest(unseen)
        dominated = dominance.by(Row(negatives, row)) | 1 << row
        idle = 0 if (dominated & (kept | unseen)).bit_count() > 1 else idle + 1
        kept, unseen = kept & ~dominated | 1 << row, unseen & ~dominated
    return rows[to_mask(kept | unseen, len(rows))]


class Dominance:
    """Which rows a negative dominates: no hypothesis above the seed covers them without it."""

    def __init__(self, space: AttributeSpace, seed: Conjunction, columns: Columns) -> None:
        self.orders = [order for order in space.orders if seed[order.position] is not ANY]
        self.seed, self.columns = seed, columns
        self.size = len(columns[0])
        self.cache: dict[tuple[int, float], int] = {}

    def by_any(self, negatives: Columns) -> Mask:
        points = zip(*(column.tolist() for column in negatives), strict=True)
        return to_mask(union(map(self.by, points)), self.size)

    def by(self, negative: Point) -> int:
        """The rows, as bits."""
        dominated = all_bits(self.size)
        for order in self.orders:
            position, value = key = order.position, negative[order.position]
            if (bits := self.cache.get(key)) is None:
                if order.allows(self.seed[position], value):
                    continue  # No hypothesis leaves it out by this attribute.
                bits = to_bits(~order.escapes(self.seed[position], value, self.columns[position]))
                if len(self.cache) * self.size < MAX_CACHED_BITS:
                    self.cache[key] = bits
            dominated &= bits
        return dominated


def constrained_rows(seed: Conjunction, columns: Columns, rows: Array) -> Columns:
    """Some rows of the columns. Those that the seed leaves free take no memory."""
    unused = np.broadcast_to(np.uint8(0), len(rows))

    def taken(position: int) -> Array:
        return unused if seed[position] is ANY else columns[position].take(rows)

    return in_parallel(taken, range(len(seed)), len(rows))
