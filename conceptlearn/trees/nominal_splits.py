"""Kernels that score the splits of a nominal attribute."""

from conceptlearn.data.table import Array
from conceptlearn.kernels import helper, unsigned
from conceptlearn.trees.impurity import impurity_from, weight_and_terms, weight_of, xlogx
from conceptlearn.trees.layout import Layout
from conceptlearn.trees.workspace import ABOVE, BELOW, GINI, TIE_TOLERANCE, Settings, Workspace

# Scanning the codes needs no sort, so it is preferred until they outnumber the rows by this many.
EXTRA_CODES_SCANNED = 8


@helper
def tally_rows(data: Layout, work: Workspace, node: Array, attributes: Array) -> None:
    """Fill in the contingency table of each nominal attribute given, in one pass over the rows."""
    offsets, tally, columns, count = data.offsets, work.tally, work.columns, 0
    all_codes, rows, weights, targets = data.codes, data.rows, data.weights, data.targets
    for attribute in attributes:
        columns[count] = max(data.slots[attribute], 0)
        count += 1 if data.slots[attribute] >= 0 else 0
    are_all = count == len(offsets) - 1
    for place in range(unsigned(node["start"]), unsigned(node["end"] if count else 0)):
        codes = all_codes[place]
        weight = weights[unsigned(rows[place])] if len(weights) else 1.0
        label = codes[unsigned(len(offsets) - 1)]
        for n in range(unsigned(count)):
            column = n if are_all else columns[n]
            tally[unsigned(offsets[column] + codes[column]), label] += weight
        if len(targets):
            amount = weight * targets[unsigned(rows[place])]
            for n in range(unsigned(count)):
                tally[unsigned(offsets[columns[n]] + codes[columns[n]]), 1] += amount


@helper
def list_values(data: Layout, work: Workspace, column: int, start: int, end: int) -> int:
    """List in `work.present` the codes that occur at a node, and return how many there are."""
    first, last = data.offsets[column], data.offsets[column + 1]
    count = 0
    if last - first <= EXTRA_CODES_SCANNED + end - start:
        for cell in range(first, last):
            work.present[first + count] = cell
            count += 1 if weight_of(data, work.tally[cell]) > 0 else 0
        return count
    for place in range(start, end):
        work.ranking[first + data.codes[place, column]] = -1.0
    for place in range(start, end):
        cell = first + data.codes[place, column]
        if work.ranking[cell] < 0:
            work.ranking[cell] = cell
            work.present[first + count] = cell
            count += 1
    sort_by(work.present[first : first + count], work.ranking)
    return count


@helper
def sort_by(items: Array, keys: Array) -> None:
    """Shellsort the items by `keys[item]`, then by item. In place, as kernels cannot allocate."""
    gap = len(items)
    while gap > 1:
        gap = 1 if gap < 5 else gap * 5 // 11  # Gonnet and Baeza-Yates's gap sequence.
        for n in range(gap, len(items)):
            item, place = items[n], n
            while place >= gap:
                earlier = items[place - gap]
                if (keys[earlier], earlier) <= (keys[item], item):
                    break
                items[place] = earlier
                place -= gap
            items[place] = item


@helper
def score_multiway(
    data: Layout, settings: Settings, work: Workspace, cells: Array, score: Array
) -> None:
    """Score the multiway split, which has one branch for each value."""
    squares = settings.criterion == GINI
    child_impurity, large_branches = 0.0, 0
    for cell in cells:
        weight, terms = weight_and_terms(data, squares, work.tally[cell])
        child_impurity += impurity_from(data.xlogx, squares, weight, terms)
        score["split_information"] -= xlogx(data.xlogx, weight)
        large_branches += 1 if weight >= settings.min_leaf else 0
    if large_branches > 1:
        score["impurity"] = child_impurity


@helper
def score_subsets(
    data: Layout, settings: Settings, work: Workspace, total: Array, cells: Array, score: Array
) -> None:
    """Score the best binary split into two sets of values, and put the first set first in `cells`.

    With two classes or a numeric target, the best split is a cut in the order of the values' means
    (Breiman et al., CART). With more classes, the order of each class's share is tried.
    """
    best_label = 0
    for label in range(1 if data.width == 2 else 0, data.width):
        if total[label] or len(data.targets):
            order_by_share(data, work, cells, label)
            if try_prefixes(data, settings, work, total, cells, score):
                best_label = label
            if len(cells) == 2:
                return
    if data.width > 2:
        order_by_share(data, work, cells, best_label)


@helper
def order_by_share(data: Layout, work: Workspace, cells: Array, label: int) -> None:
    for cell in cells:
        work.ranking[cell] = work.tally[cell, label] / weight_of(data, work.tally[cell])
    sort_by(cells, work.ranking)


@helper
def try_prefixes(
    data: Layout, settings: Settings, work: Workspace, total: Array, cells: Array, score: Array
) -> bool:
    """Try each prefix of `cells` as the first set, and return whether `score` improved."""
    squares, table, before = settings.criterion == GINI, data.xlogx, score["impurity"]
    left, right = work.sides[BELOW], work.sides[ABOVE]
    for label in range(unsigned(data.width)):
        left[label], right[label] = 0.0, total[label]
    for cut in range(1, len(cells)):
        for label in range(unsigned(data.width)):
            left[label] += work.tally[cells[cut - 1], label]
            right[label] -= work.tally[cells[cut - 1], label]
        low, low_terms = weight_and_terms(data, squares, left)
        high, high_terms = weight_and_terms(data, squares, right)
        child_impurity = impurity_from(table, squares, low, low_terms)
        child_impurity += impurity_from(table, squares, high, high_terms)
        is_better = child_impurity < score["impurity"] - TIE_TOLERANCE * (low + high)
        if is_better and min(low, high) >= settings.min_leaf:
            score["impurity"], score["cut"] = child_impurity, cut
            score["split_information"] = -xlogx(table, low) - xlogx(table, high)
    return bool(score["impurity"] < before)


@helper
def clear_tally(data: Layout, work: Workspace) -> None:
    for attribute in range(len(data.slots)):
        if data.slots[attribute] >= 0:
            first = data.offsets[data.slots[attribute]]
            for cell in work.present[first : first + work.scores[attribute]["values"]]:
                for label in range(unsigned(data.width)):
                    work.tally[cell, label] = 0.0
