"""Kernels that find the best threshold of an attribute with an order."""

import math

import numpy as np

from conceptlearn.data.table import Array
from conceptlearn.kernels import helper
from conceptlearn.learners.trees.impurity import (
    add_row,
    impurity,
    impurity_from,
    term,
    weigh,
    xlogx,
)
from conceptlearn.learners.trees.layout import MISSING_RANK, ROW_BITS, ROW_MASK, Layout
from conceptlearn.learners.trees.workspace import (
    ABOVE,
    APART,
    BELOW,
    GINI,
    TIE,
    Settings,
    Workspace,
)

BLOCK_ROWS = 24


@helper
def count_values(keys: Array) -> int:
    values = 1
    for place in range(1, len(keys)):
        values += 1 if keys[place] >> ROW_BITS != keys[place - 1] >> ROW_BITS else 0
    return values


@helper
def score_thresholds(
    data: Layout,
    settings: Settings,
    work: Workspace,
    total: Array,
    keys: Array,
    score: Array,
    ceiling: float,
) -> float:
    """The least impurity below `ceiling` that a threshold leaves. Missing values stand last."""
    unknown = work.sums[2]
    unknown[:] = 0.0
    known = len(keys)
    while known and keys[known - 1] >> ROW_BITS == MISSING_RANK:
        known -= 1
        row = keys[known] & ROW_MASK
        add_row(data, unknown, row, data.labels[row])
    best, first = ceiling, ABOVE if settings.binary or known == len(keys) else APART
    ways = 2 if first == ABOVE and known < len(keys) else 1
    for missing in range(first, first - ways if known else first, -1):
        # Above a threshold at infinity there are only the rows without a value.
        scanned = keys[: known if missing == BELOW else known + 1]
        best = best_cut(data, settings, work, total, scanned, missing, score, best)
    if known == len(keys):
        score["missing"] = -1
    return best if best < ceiling else math.inf


@helper
def best_cut(
    data: Layout,
    settings: Settings,
    work: Workspace,
    total: Array,
    keys: Array,
    missing: int,
    score: Array,
    best: float,
) -> float:
    """Move the rows from right to left: a block at a time, or one by one where that can pay."""
    left, right, unknown = work.sums[0], work.sums[1], work.sums[2]
    for label in range(data.width):
        left[label] = unknown[label] if missing == BELOW else 0.0
        right[label] = total[label] - (0.0 if missing == ABOVE else unknown[label])
    in_blocks = len(keys) > 8 * BLOCK_ROWS and not len(data.targets) and data.width < BLOCK_ROWS
    step = BLOCK_ROWS if in_blocks else len(keys)
    for start in range(0, len(keys) - 1, step):
        end = min(start + step, len(keys) - 1)
        if not (in_blocks and skip_block(data, settings, work, keys[start:end], best)):
            best = scan(data, settings, work, keys, start, end, missing, score, best)
    return best


@helper
def skip_block(data: Layout, settings: Settings, work: Workspace, keys: Array, best: float) -> bool:
    """Rows never lower an impurity, so no cut in a block beats leaving the block out."""
    squares, left, right, block = (
        settings.criterion == GINI,
        work.sums[0],
        work.sums[1],
        work.sums[3],
    )
    if data.width == 2 and not len(data.weights):
        seconds = 0
        for key in keys:
            seconds += int(data.labels[np.uint32(key & ROW_MASK)])
        block[0], block[1] = len(keys) - seconds, seconds
    else:
        block[:] = 0.0
        for key in keys:
            add_row(data, block, key & ROW_MASK, data.labels[np.uint32(key & ROW_MASK)])
    for label in range(data.width):
        right[label] -= block[label]
    hopeless = impurity(data, squares, left) + impurity(data, squares, right) > best
    for label in range(data.width):
        (left if hopeless else right)[label] += block[label]
    return hopeless


@helper
def scan(
    data: Layout,
    settings: Settings,
    work: Workspace,
    keys: Array,
    start: int,
    end: int,
    missing: int,
    score: Array,
    best: float,
) -> float:
    """Try the cut after each row, updating only the term that the row changes."""
    squares, table, numeric = settings.criterion == GINI, data.xlogx, len(data.targets) > 0
    left, right = work.sums[0], work.sums[1]
    low, low_terms = weigh(data, squares, left)
    high, high_terms = weigh(data, squares, right)
    apart, apart_terms = weigh(data, squares, work.sums[2]) if missing == APART else (0.0, 0.0)
    fixed, margin = impurity_from(table, squares, apart, apart_terms), TIE * (low + high + apart)
    for place in range(np.uint32(start), np.uint32(end)):
        row = np.uint32(keys[place] & ROW_MASK)
        weight = data.weights[row] if len(data.weights) else 1.0
        label = np.uint32(1 if numeric else data.labels[row])
        amount = weight * data.targets[row] if numeric else weight
        was_left, was_right = left[label], right[label]
        left[label], right[label] = was_left + amount, was_right - amount
        low_terms += term(table, squares, was_left + amount) - term(table, squares, was_left)
        high_terms += term(table, squares, was_right - amount) - term(table, squares, was_right)
        low, high = low + weight, high - weight
        if keys[place + 1] >> ROW_BITS == keys[place] >> ROW_BITS:
            continue
        left_over = fixed + impurity_from(table, squares, low, low_terms)
        left_over += impurity_from(table, squares, high, high_terms)
        if left_over < best - margin and min(low, max(high, apart)) >= settings.min_leaf:
            best, score["cut"], score["missing"] = left_over, place + 1, missing
            score["spread"] = -xlogx(table, low) - xlogx(table, high) - xlogx(table, apart)
    return best
