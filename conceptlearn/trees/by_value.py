"""Kernels that score the splits of a nominal attribute."""

from conceptlearn.data.table import Array
from conceptlearn.kernels import helper, unsigned
from conceptlearn.trees.impurity import impurity_from, weigh, xlogx
from conceptlearn.trees.layout import Layout
from conceptlearn.trees.workspace import ABOVE, BELOW, GINI, TIE, Settings, Workspace


@helper
def tally_rows(data: Layout, work: Workspace, node: Array, attributes: Array) -> None:
    """Add a node's rows to the totals of the nominal ones among some attributes, in one sweep."""
    offsets, tally, count = data.offsets, work.tally, 0
    for attribute in attributes:
        work.columns[count] = max(data.slots[attribute], 0)
        count += 1 if data.slots[attribute] >= 0 else 0
    are_all = count == len(offsets) - 1
    for place in range(unsigned(node["start"]), unsigned(node["end"] if count else 0)):
        codes = data.codes[place]
        weight = data.weights[unsigned(data.rows[place])] if len(data.weights) else 1.0
        label = codes[unsigned(len(offsets) - 1)]
        for n in range(unsigned(count)):
            column = n if are_all else work.columns[n]
            tally[unsigned(offsets[column] + codes[column]), label] += weight
        if len(data.targets):
            amount = weight * data.targets[data.rows[place]]
            for column in work.columns[:count]:
                tally[offsets[column] + codes[column], 1] += amount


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
            while place >= gap:
                earlier = items[place - gap]
                if (keys[earlier], earlier) <= (keys[item], item):
                    break
                items[place] = earlier
                place -= gap
            items[place] = item


@helper
def score_each_value(
    data: Layout, settings: Settings, work: Workspace, cells: Array, score: Array
) -> None:
    """One branch for each value."""
    squares = settings.criterion == GINI
    left_over, large = 0.0, 0
    for cell in cells:
        weight, terms = weigh(data, squares, work.tally[cell])
        left_over += impurity_from(data.xlogx, squares, weight, terms)
        score["spread"] -= xlogx(data.xlogx, weight)
        large += 1 if weight >= settings.min_leaf else 0
    if large > 1:
        score["left_over"] = left_over


@helper
def score_subsets(
    data: Layout, settings: Settings, work: Workspace, total: Array, cells: Array, score: Array
) -> None:
    """Two sets of values. `cells` ends up with the first set first.

    With two classes or a number, the best sets are a cut in the order of the values' means
    (Breiman). With more, the order of each class's share is tried.
    """
    best_label = 0
    for label in range(1 if data.width == 2 else 0, data.width):
        if total[label] or len(data.targets):
            order_by_share(data, work, cells, label)
            if best_prefix(data, settings, work, total, cells, score):
                best_label = label
            if len(cells) == 2:
                return
    if data.width > 2:
        order_by_share(data, work, cells, best_label)


@helper
def order_by_share(data: Layout, work: Workspace, cells: Array, label: int) -> None:
    for cell in cells:
        work.ranking[cell] = work.tally[cell, label] / weigh(data, True, work.tally[cell])[0]
    sort_by(cells, work.ranking)


@helper
def best_prefix(
    data: Layout, settings: Settings, work: Workspace, total: Array, cells: Array, score: Array
) -> bool:
    """Whether some cut in this order of the values improved on the score."""
    squares, table, before = settings.criterion == GINI, data.xlogx, score["left_over"]
    left, right = work.sides[BELOW], work.sides[ABOVE]
    for label in range(data.width):
        left[label], right[label] = 0.0, total[label]
    for cut in range(1, len(cells)):
        for label in range(data.width):
            left[label] += work.tally[cells[cut - 1], label]
            right[label] -= work.tally[cells[cut - 1], label]
        low, low_terms = weigh(data, squares, left)
        high, high_terms = weigh(data, squares, right)
        left_over = impurity_from(table, squares, low, low_terms)
        left_over += impurity_from(table, squares, high, high_terms)
        is_better = left_over < score["left_over"] - TIE * (low + high)
        if is_better and min(low, high) >= settings.min_leaf:
            score["left_over"], score["cut"] = left_over, cut
            score["spread"] = -xlogx(table, low) - xlogx(table, high)
    return bool(score["left_over"] < before)


@helper
def clear_tally(data: Layout, work: Workspace) -> None:
    for attribute in range(len(data.slots)):
        if data.slots[attribute] >= 0:
            first = data.offsets[data.slots[attribute]]
            for cell in work.listed[first : first + work.scores[attribute]["values"]]:
                for label in range(data.width):
                    work.tally[cell, label] = 0.0
