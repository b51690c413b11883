"""Kernels that find the best threshold split of a numeric or ordered attribute."""

import math

from conceptlearn.data.table import Array
from conceptlearn.kernels import helper, inlined, unsigned
from conceptlearn.trees.impurity import (
    add_row,
    impurity,
    impurity_from,
    term_change,
    weight_and_terms,
    weight_of,
    xlogx,
)
from conceptlearn.trees.keys import MISSING, RISES, row_of
from conceptlearn.trees.layout import Layout
from conceptlearn.trees.workspace import (
    ABOVE,
    BELOW,
    GINI,
    OWN_BRANCH,
    TIE_TOLERANCE,
    Settings,
    Workspace,
)

# Up to this many keys every cut is tried, as bounding blocks has a cost of its own. Chosen default.
MIN_KEYS_FOR_BLOCKS = 150
# Allowance for rounding in a block's lower bound, for each unit of weight.
BOUND_TOLERANCE = 1e-9


@inlined
def score_thresholds(
    data: Layout, settings: Settings, work: Workspace, total: Array, keys: Array, score: Array
) -> None:
    """Update `score` with the best threshold, trying each allowed branch for missing values."""
    unknown, known = work.sides[OWN_BRANCH], len(keys)
    while known and keys[known - 1] & MISSING:
        known -= 1
    sum_keys(data, keys[known:], unknown)
    first = ABOVE if settings.binary or known == len(keys) else OWN_BRANCH
    last = BELOW if settings.binary and known < len(keys) else first
    for missing in range(first, last - 1 if known else first, -1):
        for label in range(unsigned(data.width)):
            work.sides[BELOW, label] = unknown[label] if missing == BELOW else 0.0
            work.sides[ABOVE, label] = total[label] - (0.0 if missing == ABOVE else unknown[label])
        # Above a threshold at infinity there are only the rows without a value.
        end = known if missing == BELOW else known + 1
        find_best_cut(data, settings, work, keys[:end], missing, score)
    if known == len(keys):
        score["missing"] = -1


@helper
def find_best_cut(
    data: Layout, settings: Settings, work: Workspace, keys: Array, missing: int, score: Array
) -> None:
    """Update `score` with the best cut of the sorted keys, by branch and bound.

    Many keys are divided into blocks. A block is skipped if a lower bound shows that no cut inside
    it can be the best.
    """
    squares, below, above = settings.criterion == GINI, work.sides[BELOW], work.sides[ABOVE]
    has_bound = not len(data.targets) and (data.width == 2 or not squares)
    in_blocks = has_bound and len(keys) > max(MIN_KEYS_FOR_BLOCKS, data.width * data.width)
    step = int(math.sqrt(len(keys))) if in_blocks else len(keys)
    fixed = impurity(data, squares, work.sides[OWN_BRANCH]) if missing == OWN_BRANCH else 0.0
    best_at_boundary = sum_blocks(data, settings, work, keys, step) if in_blocks else math.inf
    rounding = BOUND_TOLERANCE * weight_of(data, above)
    for number, start in enumerate(range(0, len(keys) - 1, step)):
        if in_blocks:
            block = work.blocks[number]
            add_scaled(data, block, above, -1.0)
            bound = impurity_lower_bound(data, squares, below, block, above)
            if bound > min(best_at_boundary, score["impurity"] - fixed) + rounding:
                add_scaled(data, block, below, 1.0)
                continue
            add_scaled(data, block, above, 1.0)
        scan_cuts(data, settings, work, keys[: start + step + 1], start, missing, score)


@helper
def sum_blocks(data: Layout, settings: Settings, work: Workspace, keys: Array, step: int) -> float:
    """Fill in each block's total, and return the least impurity of a cut between two blocks."""
    squares, best = settings.criterion == GINI, math.inf
    below, above = work.blocks[-2], work.blocks[-1]
    for label in range(unsigned(data.width)):
        below[label], above[label] = work.sides[BELOW, label], work.sides[ABOVE, label]
    for number, start in enumerate(range(0, len(keys) - 1, step)):
        block, end = work.blocks[number], min(start + step, len(keys) - 1)
        sum_keys(data, keys[start:end], block)
        add_scaled(data, block, above, -1.0)
        add_scaled(data, block, below, 1.0)
        low, low_terms = weight_and_terms(data, squares, below)
        high, high_terms = weight_and_terms(data, squares, above)
        if keys[end] & RISES and min(low, high) >= settings.min_leaf:
            child_impurity = impurity_from(data.xlogx, squares, low, low_terms)
            best = min(best, child_impurity + impurity_from(data.xlogx, squares, high, high_terms))
    return best


@helper
def impurity_lower_bound(
    data: Layout, squares: bool, below: Array, block: Array, above: Array
) -> float:
    """A lower bound on the impurity of any cut inside a block.

    Each class of the block is added, whole and by itself, to the side where it costs less. Impurity
    is concave, so dividing a class cannot help. For entropy, and for the Gini index of two classes,
    rows of different classes only cost more together.
    """
    table = data.xlogx
    low, low_terms = weight_and_terms(data, squares, below)
    high, high_terms = weight_and_terms(data, squares, above)
    low_before = impurity_from(table, squares, low, low_terms)
    high_before = impurity_from(table, squares, high, high_terms)
    bound = low_before + high_before
    for label in range(unsigned(data.width)):
        more = block[label]
        terms = low_terms + term_change(table, squares, below[label], more)
        low_after = impurity_from(table, squares, low + more, terms)
        terms = high_terms + term_change(table, squares, above[label], more)
        high_after = impurity_from(table, squares, high + more, terms)
        bound += min(low_after - low_before, high_after - high_before)
    return bound


@helper
def add_scaled(data: Layout, block: Array, side: Array, sign: float) -> None:
    for label in range(unsigned(data.width)):
        side[label] += sign * block[label]


@helper
def sum_keys(data: Layout, keys: Array, total: Array) -> None:
    """Set `total` to the total of the rows that these keys name."""
    if data.width == 2 and not len(data.weights) and not len(data.targets):
        # With two unweighted classes, one count is enough, and it can stay in a register.
        in_second_class = sum_labels(data.labels, keys)
        total[0], total[1] = len(keys) - in_second_class, in_second_class
        return
    for label in range(unsigned(data.width)):
        total[label] = 0.0
    for key in keys:
        add_row(data, total, row_of(key), data.labels[row_of(key)])


@helper
def sum_labels(labels: Array, keys: Array) -> int:
    """The sum of these rows' labels. It takes no `Layout`, so that its loop is vectorised."""
    total = 0
    for place in range(unsigned(len(keys))):
        total += int(labels[row_of(keys[place])])
    return total


@helper
def scan_cuts(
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
    low, low_terms = weight_and_terms(data, squares, left)
    high, high_terms = weight_and_terms(data, squares, right)
    apart, apart_terms = (
        weight_and_terms(data, squares, work.sides[OWN_BRANCH])
        if missing == OWN_BRANCH
        else (0.0, 0.0)
    )
    fixed = impurity_from(table, squares, apart, apart_terms)
    margin = TIE_TOLERANCE * (low + high + apart)
    weights, labels, targets = data.weights, data.labels, data.targets
    for place in range(unsigned(start), unsigned(len(keys) - 1)):
        row = row_of(keys[place])
        weight = weights[row] if len(weights) else 1.0
        label = unsigned(1 if numeric else labels[row])
        amount = weight * targets[row] if numeric else weight
        low_terms += term_change(table, squares, left[label], amount)
        high_terms += term_change(table, squares, right[label], -amount)
        left[label], right[label] = left[label] + amount, right[label] - amount
        low, high = low + weight, high - weight
        if not keys[place + 1] & RISES:
            continue
        child_impurity = fixed + impurity_from(table, squares, low, low_terms)
        child_impurity += impurity_from(table, squares, high, high_terms)
        is_better = child_impurity < score["impurity"] - margin
        if is_better and min(low, max(high, apart)) >= settings.min_leaf:
            score["impurity"], score["cut"], score["missing"] = child_impurity, place + 1, missing
            score["split_information"] = (
                -xlogx(table, low) - xlogx(table, high) - xlogx(table, apart)
            )
