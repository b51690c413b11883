"""Kernels that score every attribute at one node.

Impurity here is a total over the examples, not a mean, so the impurities of branches simply add.
"""

import math
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Array
from conceptlearn.kernels import helper
from conceptlearn.learners.trees.layout import MISSING_RANK, ROW_BITS, ROW_MASK, Layout

GAIN, GAIN_RATIO, GINI, DISTANCE = range(4)
TIE = 1e-12
UNUSABLE = -1.0
# Where the rows without a value go at a threshold.
BELOW, ABOVE, APART = range(3)

# What the best split on one attribute achieves. `cut` counts the rows, or else the listed values,
# that go to the first branch, and is 0 for one branch per value.
SCORE = np.dtype(
    [("gain", "f8"), ("spread", "f8"), ("cut", "i8"), ("missing", "i8"), ("values", "i8")]
)


class Settings(NamedTuple):
    criterion: int
    binary: bool  # two branches always, with sets of values
    cautious: bool  # charge a split the bits that it takes to describe
    min_leaf: float
    min_gain: float
    max_depth: int
    sampled: int  # how many attributes, drawn at random, a node may choose from
    seed: int
    costs: Array  # for each attribute; empty if there are none


class Workspace(NamedTuple):
    """Scratch for one thread. The tally is all zeros between nodes."""

    tally: Array  # a total for each code of each nominal attribute
    listed: Array  # each nominal attribute's codes that occur at the node
    ranking: Array  # a number for each code
    scores: Array
    order: Array  # the attributes, in the order in which they are tried
    sums: Array  # a few totals
    child_for: Array  # the branch that each code of the chosen attribute takes
    starts: Array  # the next free place in each branch


def new_workspace(layout: Layout) -> Workspace:
    codes, attributes = int(layout.offsets[-1]), len(layout.slots)
    widest = int(np.diff(layout.offsets).max(initial=3))
    return Workspace(
        tally=np.zeros((codes, layout.width)),
        listed=np.zeros(codes, np.int64),
        ranking=np.zeros(codes),
        scores=np.zeros(attributes, SCORE),
        order=np.arange(attributes),
        sums=np.zeros((4, layout.width)),
        child_for=np.zeros(widest, np.uint32),
        starts=np.zeros(widest, np.uint32),
    )


@helper
def xlogx(table: Array, x: float) -> float:
    if 0 <= x < len(table):
        return float(table[np.uint32(x)])
    return x * math.log2(x) if x > 1e-12 else 0.0


@helper
def term(table: Array, squares: bool, x: float) -> float:
    return x * x if squares else xlogx(table, x)


@helper
def impurity_from(table: Array, squares: bool, weight: float, terms: float) -> float:
    """Entropy, or with `squares` Gini's index or squared error, up to a constant for each row."""
    if squares:
        return weight - terms / weight if weight > 1e-12 else 0.0
    return xlogx(table, weight) - terms


@helper
def weigh(data: Layout, squares: bool, total: Array) -> tuple[float, float]:
    """The weight of a total, and the sum of its terms."""
    if len(data.targets):
        return total[0], total[1] * total[1]
    weight = terms = 0.0
    for label in range(data.width):
        weight += total[label]
        terms += term(data.xlogx, squares, total[label])
    return weight, terms


@helper
def add_row(data: Layout, total: Array, row: int, label: int) -> None:
    weight = data.weights[row] if len(data.weights) else 1.0
    total[label] += weight
    if len(data.targets):
        total[1] += weight * data.targets[row]


@helper
def tally_rows(data: Layout, tally: Array, start: int, end: int) -> None:
    offsets, columns = data.offsets, len(data.offsets) - 1
    for place in range(start, end if columns else start):
        codes = data.codes[np.uint32(place)]
        weight = data.weights[data.rows[place]] if len(data.weights) else 1.0
        label = codes[columns]
        for column in range(columns):
            tally[np.uint64(offsets[column] + codes[column]), label] += weight
        if len(data.targets):
            amount = weight * data.targets[data.rows[place]]
            for column in range(columns):
                tally[np.uint64(offsets[column] + codes[column]), 1] += amount


@helper
def list_values(data: Layout, work: Workspace, column: int, start: int, end: int) -> int:
    """List the codes that occur, by going through the codes or the rows, whichever are fewer."""
    first, last = data.offsets[column], data.offsets[column + 1]
    count = 0
    if last - first <= 8 + end - start:
        for cell in range(first, last):
            weight = 0.0
            for label in range(1 if len(data.targets) else data.width):
                weight += work.tally[cell, label]
            work.listed[first + count] = cell
            count += 1 if weight > 0 else 0
        return count
    for place in range(start, end):
        work.ranking[first + data.codes[place, column]] = -1.0
    for place in range(start, end):
        cell = first + data.codes[place, column]
        if work.ranking[cell] < 0:
            work.ranking[cell] = cell
            work.listed[first + count] = cell
            count += 1
    sort_by(work.listed[first : first + count], work.ranking)
    return count


@helper
def sort_by(items: Array, keys: Array) -> None:
    """Shell's sort, which needs no memory, as kernels allocate none. Ties go by item."""
    gap = len(items)
    while gap > 1:
        gap = 1 if gap < 5 else gap * 5 // 11
        for n in range(gap, len(items)):
            item, place = items[n], n
            while place >= gap and (keys[items[place - gap]], items[place - gap]) > (
                keys[item],
                item,
            ):
                items[place] = items[place - gap]
                place -= gap
            items[place] = item


@helper
def score_each_value(
    data: Layout, settings: Settings, work: Workspace, cells: Array, score: Array
) -> float:
    """The impurity that one branch for each value leaves."""
    squares = settings.criterion == GINI
    left_over, large = 0.0, 0
    for cell in cells:
        weight, terms = weigh(data, squares, work.tally[cell])
        left_over += impurity_from(data.xlogx, squares, weight, terms)
        score["spread"] -= xlogx(data.xlogx, weight)
        large += 1 if weight >= settings.min_leaf else 0
    return left_over if large > 1 else math.inf


@helper
def score_subsets(
    data: Layout, settings: Settings, work: Workspace, total: Array, cells: Array, score: Array
) -> float:
    """The least impurity that two sets of values leave. `cells` ends up with the first set first.

    With two classes or a number, the best sets are a cut in the order of the values' means
    (Breiman). With more, the order of each class's share is tried.
    """
    best, best_label = math.inf, 0
    for label in range(1 if data.width == 2 else 0, data.width):
        if total[label] or len(data.targets):
            order_by_share(data, work, cells, label)
            left_over = best_prefix(data, settings, work, total, cells, score, best)
            if left_over < best:
                best, best_label = left_over, label
            if len(cells) == 2:
                return best
    if data.width > 2:
        order_by_share(data, work, cells, best_label)
    return best


@helper
def order_by_share(data: Layout, work: Workspace, cells: Array, label: int) -> None:
    for cell in cells:
        work.ranking[cell] = work.tally[cell, label] / weigh(data, True, work.tally[cell])[0]
    sort_by(cells, work.ranking)


@helper
def best_prefix(
    data: Layout,
    settings: Settings,
    work: Workspace,
    total: Array,
    cells: Array,
    score: Array,
    best: float,
) -> float:
    squares, table = settings.criterion == GINI, data.xlogx
    left, right = work.sums[0], work.sums[1]
    for label in range(data.width):
        left[label], right[label] = 0.0, total[label]
    for cut in range(1, len(cells)):
        for label in range(data.width):
            left[label] += work.tally[cells[cut - 1], label]
            right[label] -= work.tally[cells[cut - 1], label]
        low, low_terms = weigh(data, squares, left)
        high, high_terms = weigh(data, squares, right)
        left_over = impurity_from(table, squares, low, low_terms) + impurity_from(
            table, squares, high, high_terms
        )
        if left_over < best - TIE * (low + high) and min(low, high) >= settings.min_leaf:
            best, score["cut"] = left_over, cut
            score["spread"] = -xlogx(table, low) - xlogx(table, high)
    return best


@helper
def score_thresholds(
    data: Layout, settings: Settings, work: Workspace, total: Array, keys: Array, score: Array
) -> float:
    """The least impurity that a threshold leaves. The rows without a value stand last."""
    unknown = work.sums[2]
    unknown[:] = 0.0
    known = len(keys)
    while known and keys[known - 1] >> ROW_BITS == MISSING_RANK:
        known -= 1
        row = keys[known] & ROW_MASK
        add_row(data, unknown, row, data.labels[row])
    best = math.inf
    if not known:
        return best
    first = ABOVE if settings.binary or known == len(keys) else APART
    for missing in range(
        first, BELOW - 1 if first == ABOVE and known < len(keys) else first - 1, -1
    ):
        # Above a threshold at infinity there are only the rows without a value.
        scanned = keys[: known if missing == BELOW else known + 1]
        best = best_cut(data, settings, work, total, scanned, missing, score, best)
    if known == len(keys):
        score["missing"] = -1
    return best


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
    """Move the rows one by one from right to left, and update only the term that changes."""
    squares, table, numeric = settings.criterion == GINI, data.xlogx, len(data.targets) > 0
    left, right, unknown = work.sums[0], work.sums[1], work.sums[2]
    for label in range(data.width):
        left[label] = unknown[label] if missing == BELOW else 0.0
        right[label] = total[label] - (0.0 if missing == ABOVE else unknown[label])
    low, low_terms = weigh(data, squares, left)
    high, high_terms = weigh(data, squares, right)
    apart, apart_terms = weigh(data, squares, unknown) if missing == APART else (0.0, 0.0)
    fixed = impurity_from(table, squares, apart, apart_terms)
    margin, values = TIE * (low + high + apart), 1
    for cut in range(1, len(keys)):
        row = np.uint32(keys[cut - 1] & ROW_MASK)
        weight = data.weights[row] if len(data.weights) else 1.0
        label = 1 if numeric else data.labels[row]
        amount = weight * data.targets[row] if numeric else weight
        was_left, was_right = left[label], right[label]
        left[label], right[label] = was_left + amount, was_right - amount
        low_terms += term(table, squares, was_left + amount) - term(table, squares, was_left)
        high_terms += term(table, squares, was_right - amount) - term(table, squares, was_right)
        low, high = low + weight, high - weight
        if keys[cut] >> ROW_BITS == keys[cut - 1] >> ROW_BITS:
            continue
        values += 1
        left_over = impurity_from(table, squares, low, low_terms) + impurity_from(
            table, squares, high, high_terms
        )
        if left_over + fixed < best - margin and min(low, max(high, apart)) >= settings.min_leaf:
            best, score["cut"], score["missing"] = left_over + fixed, cut, missing
            score["spread"] = -xlogx(table, low) - xlogx(table, high) - xlogx(table, apart)
    score["values"] = values
    return best


@helper
def score_attribute(
    data: Layout,
    settings: Settings,
    work: Workspace,
    total: Array,
    attribute: int,
    start: int,
    end: int,
) -> None:
    """Fill in the gain and the split information, both for each unit of weight."""
    score, slot = work.scores[attribute], data.slots[attribute]
    score["cut"], score["spread"], score["missing"] = 0, 0.0, -1
    if slot < 0:
        left_over = score_thresholds(
            data, settings, work, total, data.keys[~slot, start:end], score
        )
        bits = math.log2(max(score["values"] - 1, 1))
    else:
        cells = work.listed[data.offsets[slot] : data.offsets[slot] + score["values"]]
        if len(cells) < 2:
            left_over = math.inf
        elif settings.binary:
            left_over = score_subsets(data, settings, work, total, cells, score)
        else:
            left_over = score_each_value(data, settings, work, cells, score)
        bits = len(cells) - 2.0
    squares = settings.criterion == GINI
    weight, terms = weigh(data, squares, total)
    gain = max(impurity_from(data.xlogx, squares, weight, terms) - left_over, 0.0)
    if settings.cautious and not squares:
        gain -= bits
    usable = left_over < math.inf and gain >= settings.min_gain * weight
    score["gain"] = gain / weight if usable else UNUSABLE
    score["spread"] = (score["spread"] + xlogx(data.xlogx, weight)) / weight


@helper
def choose_attribute(
    data: Layout, settings: Settings, work: Workspace, total: Array, start: int, end: int
) -> int:
    """Score the attributes, and return the best, or -1. The caller must then clear the tally."""
    scores, count = work.scores, len(work.scores)
    tally_rows(data, work.tally, start, end)
    for attribute in range(count):
        scores[attribute]["gain"], work.order[attribute] = UNUSABLE, attribute
        if data.slots[attribute] >= 0:
            scores[attribute]["values"] = list_values(data, work, data.slots[attribute], start, end)
    usable, gains = 0, 0.0
    state = (settings.seed + 40_503 * int(start) + 9_973 * int(end)) % 2_147_483_646 + 1
    for turn in range(count):
        if settings.sampled < count:
            if turn >= settings.sampled and usable:
                break
            state = state * 48_271 % 2_147_483_647 * 48_271 % 2_147_483_647
            other = turn + state % (count - turn)
            work.order[turn], work.order[other] = work.order[other], work.order[turn]
        score_attribute(data, settings, work, total, work.order[turn], start, end)
        if scores[work.order[turn]]["gain"] != UNUSABLE:
            usable, gains = usable + 1, gains + scores[work.order[turn]]["gain"]
    return best_scored(data, settings, scores, total, gains / max(usable, 1))


@helper
def best_scored(
    data: Layout, settings: Settings, scores: Array, total: Array, mean_gain: float
) -> int:
    weight, terms = weigh(data, False, total)
    entropy = impurity_from(data.xlogx, False, weight, terms) / weight
    best, best_merit = -1, -1.0
    for attribute in range(len(scores)):
        merit = gain = scores[attribute]["gain"]
        # As in C4.5, a ratio counts only if the gain itself is at least the mean.
        if gain == UNUSABLE or (settings.criterion == GAIN_RATIO and gain < mean_gain - 1e-9):
            continue
        if settings.criterion == GAIN_RATIO:
            merit = gain / scores[attribute]["spread"]
        elif settings.criterion == DISTANCE:
            merit = gain / (scores[attribute]["spread"] + entropy - gain)
        if len(settings.costs):
            merit = merit * merit / settings.costs[attribute]
        if merit > best_merit + TIE:
            best, best_merit = attribute, merit
    return best


@helper
def clear_tally(data: Layout, work: Workspace) -> None:
    for attribute in range(len(data.slots)):
        if data.slots[attribute] >= 0:
            first = data.offsets[data.slots[attribute]]
            for cell in work.listed[first : first + work.scores[attribute]["values"]]:
                for label in range(data.width):
                    work.tally[cell, label] = 0.0
