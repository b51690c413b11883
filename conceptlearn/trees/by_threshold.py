"""Kernels that find the best threshold of an attribute with an order."""

import math

from conceptlearn.data.table import Array
from conceptlearn.kernels import helper, unsigned
from conceptlearn.trees.impurity import add_row, impurity, impurity_from, term_change, weigh, xlogx
from conceptlearn.trees.keys import MISSING, RISES, row_of
from conceptlearn.trees.layout import Layout
from conceptlearn.trees.workspace import ABOVE, APART, BELOW, GINI, TIE, Settings, Workspace

LEAST_KEYS_FOR_BLOCKS = 150


@helper
def score_thresholds(
    data: Layout, settings: Settings, work: Workspace, total: Array, keys: Array, score: Array
) -> None:
    """Improve on the score with any threshold, and any side for the rows without a value."""
    unknown, known = work.sides[APART], len(keys)
    while known and keys[known - 1] & MISSING:
        known -= 1
    total_keys(data, keys[known:], unknown)
    first = ABOVE if settings.binary or known == len(keys) else APART
    last = BELOW if settings.binary and known < len(keys) else first
    for missing in range(first, last - 1 if known else first, -1):
        for label in range(data.width):
            work.sides[BELOW, label] = unknown[label] if missing == BELOW else 0.0
            work.sides[ABOVE, label] = total[label] - (0.0 if missing == ABOVE else unknown[label])
        # Above a threshold at infinity there are only the rows without a value.
        end = known if missing == BELOW else known + 1
        best_cut(data, settings, work, keys[:end], missing, score)
    if known == len(keys):
        score["missing"] = -1


@helper
def best_cut(
    data: Layout, settings: Settings, work: Workspace, keys: Array, missing: int, score: Array
) -> None:
    """Move the rows below the cut: a block at a time, or one by one where that can pay."""
    squares, below, above = settings.criterion == GINI, work.sides[BELOW], work.sides[ABOVE]
    has_floor = not len(data.targets) and (data.width == 2 or not squares)
    in_blocks = has_floor and len(keys) > max(LEAST_KEYS_FOR_BLOCKS, data.width**2)
    step = int(math.sqrt(len(keys))) if in_blocks else len(keys)
    fixed = impurity(data, squares, work.sides[APART]) if missing == APART else 0.0
    ceiling = count_blocks(data, settings, work, keys, step) if in_blocks else math.inf
    rounding = 1e-9 * weigh(data, True, above)[0]
    for number, start in enumerate(range(0, len(keys) - 1, step)):
        if in_blocks:
            block = work.blocks[number]
            move(data, block, above, -1.0)
            least = floor(data, squares, below, block, above)
            if least > min(ceiling, score["left_over"] - fixed) + rounding:
                move(data, block, below, 1.0)
                continue
            move(data, block, above, 1.0)
        scan(data, settings, work, keys[: start + step + 1], start, missing, score)


@helper
def count_blocks(
    data: Layout, settings: Settings, work: Workspace, keys: Array, step: int
) -> float:
    """Fill in each block's total. Returns the least impurity that a cut between blocks leaves."""
    squares, best = settings.criterion == GINI, math.inf
    below, above = work.blocks[-2], work.blocks[-1]
    for label in range(data.width):
        below[label], above[label] = work.sides[BELOW, label], work.sides[ABOVE, label]
    for number, start in enumerate(range(0, len(keys) - 1, step)):
        block, end = work.blocks[number], min(start + step, len(keys) - 1)
        total_keys(data, keys[start:end], block)
        move(data, block, above, -1.0)
        move(data, block, below, 1.0)
        low, low_terms = weigh(data, squares, below)
        high, high_terms = weigh(data, squares, above)
        if keys[end] & RISES and min(low, high) >= settings.min_leaf:
            left_over = impurity_from(data.xlogx, squares, low, low_terms)
            best = min(best, left_over + impurity_from(data.xlogx, squares, high, high_terms))
    return best


@helper
def floor(data: Layout, squares: bool, below: Array, block: Array, above: Array) -> float:
    """No cut in a block leaves less: here each class goes whole to its cheaper side, and alone.

    Impurity is concave, so parting a class cannot help. For entropy, and for Gini's index of two
    classes, rows of different classes only cost more together.
    """
    table = data.xlogx
    low, low_terms = weigh(data, squares, below)
    high, high_terms = weigh(data, squares, above)
    low_before = impurity_from(table, squares, low, low_terms)
    high_before = impurity_from(table, squares, high, high_terms)
    least = low_before + high_before
    for label in range(data.width):
        more = block[label]
        terms = low_terms + term_change(table, squares, below[label], more)
        low_after = impurity_from(table, squares, low + more, terms)
        terms = high_terms + term_change(table, squares, above[label], more)
        high_after = impurity_from(table, squares, high + more, terms)
        least += min(low_after - low_before, high_after - high_before)
    return least


@helper
def move(data: Layout, block: Array, side: Array, sign: float) -> None:
    for label in range(data.width):
        side[label] += sign * block[label]


@helper
def total_keys(data: Layout, keys: Array, total: Array) -> None:
    if (
        data.width == 2 and not len(data.weights) and not len(data.targets)
    ):  # Then the sum can stay in a register.
        seconds = 0
        for place in range(unsigned(len(keys))):
            seconds += int(data.labels[row_of(keys[place])])
        total[0], total[1] = len(keys) - seconds, seconds
        return
    for label in range(data.width):
        total[label] = 0.0
    for key in keys:
        add_row(data, total, row_of(key), data.labels[row_of(key)])


@helper
def scan(
    data: Layout,
    settings: Settings,
    work: Workspace,
    keys: Array,
    start: int,
    missing: int,
    score: Array,
) -> None:
    """Try the cut after each row from `start`, updating only the term that the row changes."""
    squares, table, numeric = settings.criterion == GINI, data.xlogx, len(data.targets) > 0
    left, right = work.sides[BELOW], work.sides[ABOVE]
    low, low_terms = weigh(data, squares, left)
    high, high_terms = weigh(data, squares, right)
    apart, apart_terms = weigh(data, squares, work.sides[APART]) if missing == APART else (0.0, 0.0)
    fixed, margin = impurity_from(table, squares, apart, apart_terms), TIE * (low + high + apart)
    for place in range(unsigned(start), unsigned(len(keys) - 1)):
        row = row_of(keys[place])
        weight = data.weights[row] if len(data.weights) else 1.0
        label = unsigned(1 if numeric else data.labels[row])
        amount = weight * data.targets[row] if numeric else weight
        low_terms += term_change(table, squares, left[label], amount)
        high_terms += term_change(table, squares, right[label], -amount)
        left[label], right[label] = left[label] + amount, right[label] - amount
        low, high = low + weight, high - weight
        if not keys[place + 1] & RISES:
            continue
        left_over = fixed + impurity_from(table, squares, low, low_terms)
        left_over += impurity_from(table, squares, high, high_terms)
        is_better = left_over < score["left_over"] - margin
        if is_better and min(low, max(high, apart)) >= settings.min_leaf:
            score["left_over"], score["cut"], score["missing"] = left_over, place + 1, missing
            score["spread"] = -xlogx(table, low) - xlogx(table, high) - xlogx(table, apart)
