"""Examples as the tree kernels read them."""

from typing import NamedTuple

import numpy as np

from conceptlearn.data.schema import Kind
from conceptlearn.data.table import Array, Table, ordinal_ranks
from conceptlearn.errors import ConceptLearnError, ResourceError
from conceptlearn.parallel import in_parallel
from conceptlearn.trees.keys import MAX_ROWS, keep_rows, sort_rows

# Limits that turn an excessive use of memory into an error. Classes must also fit in 16 bits.
MAX_CLASSES = 10_000
MAX_TALLY_CELLS = 200_000_000
# Codes are moved in words of this many bytes.
WORD_BYTES = 8
# Columns are transposed in blocks meant to fit in the cache, several to a job. Chosen defaults.
_BLOCK_ROWS = 8_192
_JOB_ROWS = 16 * _BLOCK_ROWS
# Nominal splits take few logarithms, so without thresholds their table is capped. Chosen default.
_NOMINAL_XLOGX_SIZE = 65_536


class Layout(NamedTuple):
    """The training examples, arranged so that each node's are contiguous.

    A node owns one range of places in `codes`, in `rows` and in each line of `keys`. Splitting it
    reorders that range, so every node is read in one sweep of memory.
    """

    codes: Array  # for each place, the nominal attributes and then the class
    words: Array  # the same memory as `codes`, for moving it eight bytes at a time
    offsets: Array  # where each nominal attribute's codes start in a tally
    keys: Array  # a line of sorted keys for each numeric or ordered attribute
    slots: Array  # for each attribute, its column of `codes`, or else ~(its line of `keys`)
    rows: Array  # for each place; empty if the three below are
    labels: Array  # for each row, its class from 0; empty if there are no keys
    targets: Array  # for each row, the standardised number to predict; empty for classes
    weights: Array  # for each row; empty if all are 1
    child_of: Array  # scratch: the branch that each row takes; as large as `labels`
    spare_rows: Array  # scratch: as large as `rows`
    spare_words: Array  # scratch: as large as `words`
    xlogx: Array  # x * log2(x) for the first whole x; empty if weights are not whole
    width: int  # the numbers in one total: a weight for each class, or else weight and sum


def lay_out(table: Table, weights: Array | None = None) -> Layout:
    size, attributes, target = len(table), table.schema.attributes, table.schema.target
    nominal = [n for n, attribute in enumerate(attributes) if attribute.kind is Kind.NOMINAL]
    ordinal = [n for n, attribute in enumerate(attributes) if attribute.kind is not Kind.NOMINAL]
    slots = np.zeros(len(attributes), np.int64)
    slots[nominal], slots[ordinal] = np.arange(len(nominal)), ~np.arange(len(ordinal))
    offsets = np.cumsum([0, *(attributes[n].other_code for n in nominal)])
    width = len(target.values) if target.is_coded else 2
    _check_size(table, width, int(offsets[-1]))
    labels = table.labels - 1 if target.is_coded else np.zeros(size, np.uint8)
    codes = _row_major([*(table.columns[n] for n in nominal), labels])
    rows = np.arange(size if ordinal or not target.is_coded else 0, dtype=np.int32)
    layout = Layout(
        codes=codes,
        words=codes.view(np.int64).ravel(),
        offsets=offsets,
        keys=_sorted_keys(table, ordinal),
        slots=slots,
        rows=rows,
        labels=labels[: size if ordinal else 0].astype(np.uint16),
        targets=np.empty(0) if target.is_coded else standardise(table.labels),
        weights=np.empty(0),
        child_of=np.empty(size if ordinal else 0, np.int32),
        spare_rows=np.empty_like(rows),
        spare_words=np.empty(codes.nbytes // WORD_BYTES, np.int64),
        xlogx=_xlogx_table(size if ordinal else min(size, _NOMINAL_XLOGX_SIZE)),
        width=width,
    )
    return layout if weights is None else with_weights(layout, weights)


def with_weights(layout: Layout, weights: Array) -> Layout:
    """A weighted copy of a layout, without the rows of weight zero and without sorting again.

    No tree may have been grown on `layout`, since growing reorders it.
    """
    present = weights > 0
    rows = np.flatnonzero(present).astype(np.int32)
    keys = np.empty((len(layout.keys), len(rows)), np.int32)
    for old, new in zip(layout.keys, keys, strict=True):
        keep_rows(old, present, new)
    codes = layout.codes.take(rows, axis=0)
    are_whole = weights.dtype.kind != "f" or (weights == weights.round()).all()
    return layout._replace(
        codes=codes,
        words=codes.view(np.int64).ravel(),
        keys=keys,
        rows=rows,
        weights=weights.astype(float),
        child_of=np.empty_like(layout.child_of),
        spare_rows=np.empty_like(rows),
        spare_words=np.empty_like(layout.spare_words),
        xlogx=layout.xlogx if are_whole else np.empty(0),
    )


def _sorted_keys(table: Table, positions: list[int]) -> Array:
    keys = np.empty((len(positions), len(table)), np.int32)

    def fill(line: int) -> None:
        n = positions[line]
        sort_rows(ordinal_ranks(table.schema.attributes[n], table.columns[n]), keys[line])

    in_parallel(fill, range(len(positions)), len(table))
    return keys


def standardise(numbers: Array) -> Array:
    scaled = numbers / (np.abs(numbers).max() or 1)
    centred: Array = (scaled - scaled.mean()) / (scaled.std() or 1)
    return centred


def _row_major(columns: list[Array]) -> Array:
    size, small = len(columns[0]), all(column.dtype == np.uint8 for column in columns)
    padded_width = -(-len(columns) // WORD_BYTES) * WORD_BYTES
    codes = np.zeros((size, padded_width), np.uint8 if small else np.uint32)

    def fill(start: int) -> None:
        # Blocks that fit in the cache transpose several times faster than whole columns.
        for first in range(start, min(start + _JOB_ROWS, size), _BLOCK_ROWS):
            rows = slice(first, first + _BLOCK_ROWS)
            for position, column in enumerate(columns):
                codes[rows, position] = column[rows]

    in_parallel(fill, range(0, size, _JOB_ROWS), size)
    return codes


def _xlogx_table(size: int) -> Array:
    table = np.arange(size + 1.0)
    table[1:] *= np.log2(table[1:])
    return table


def _check_size(table: Table, width: int, codes: int) -> None:
    if not len(table):
        raise ConceptLearnError("there are no examples to learn from. Add some with example/2.")
    if len(table) >= MAX_ROWS:
        raise ResourceError(f"a tree may learn from {MAX_ROWS:,} examples. Take a sample.")
    if width > MAX_CLASSES or width * codes > MAX_TALLY_CELLS:
        raise ResourceError(
            f"the target {table.schema.target.name} has {width:,} classes, which is too many. If it"
            " is a quantity, declare it numeric. If not, choose another with --target."
        )
