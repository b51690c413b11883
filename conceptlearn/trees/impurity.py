"""Impurity measures: entropy, the Gini index and squared error.

Each is summed over the examples, not averaged, so the impurities of branches add. A "total" holds
the weight of each class, or for a numeric target the weight and the weighted sum.
"""

import math

from conceptlearn.data.table import Array
from conceptlearn.kernels import helper, hot_helper, unsigned
from conceptlearn.trees.layout import Layout

# A weight up to this is the rounding error of a subtraction, and counts as zero.
NEGLIGIBLE_WEIGHT = 1e-12


@helper
def xlogx(table: Array, x: float) -> float:
    """x * log2(x), looked up in `table` if it reaches that far."""
    if 0 <= x < len(table):
        return float(table[unsigned(x)])
    return x * math.log2(x) if x > NEGLIGIBLE_WEIGHT else 0.0


@helper
def term(table: Array, squares: bool, x: float) -> float:
    """One class's term in the impurity: x squared with `squares`, and otherwise x * log2(x)."""
    return x * x if squares else xlogx(table, x)


@helper
def term_change(table: Array, squares: bool, x: float, more: float) -> float:
    return term(table, squares, x + more) - term(table, squares, x)


@helper
def impurity_from(table: Array, squares: bool, weight: float, terms: float) -> float:
    """Entropy, or with `squares` Gini's index or squared error, up to a constant for each row."""
    if squares:
        return weight - terms / weight if weight > NEGLIGIBLE_WEIGHT else 0.0
    return xlogx(table, weight) - terms


@hot_helper
def weight_and_terms(data: Layout, squares: bool, total: Array) -> tuple[float, float]:
    """The weight of a total, and the sum of its terms."""
    if len(data.targets):
        return total[0], total[1] * total[1]
    table = data.xlogx
    weight = terms = 0.0
    for label in range(unsigned(data.width)):
        weight += total[label]
        terms += term(table, squares, total[label])
    return weight, terms


@helper
def weight_of(data: Layout, total: Array) -> float:
    """The weight of the examples in a total."""
    weight = 0.0
    for label in range(unsigned(1 if len(data.targets) else data.width)):
        weight += total[label]
    return weight


@helper
def add_row(data: Layout, total: Array, row: int, label: int) -> None:
    weight = data.weights[row] if len(data.weights) else 1.0
    total[label] += weight
    if len(data.targets):
        total[1] += weight * data.targets[row]


@helper
def impurity(data: Layout, squares: bool, total: Array) -> float:
    weight, terms = weight_and_terms(data, squares, total)
    return impurity_from(data.xlogx, squares, weight, terms)
