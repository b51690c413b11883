"""Impurity as a total over the examples, not a mean, so that those of branches simply add."""

import math

from conceptlearn.data.table import Array
from conceptlearn.kernels import helper, unsigned
from conceptlearn.trees.layout import Layout


@helper
def xlogx(table: Array, x: float) -> float:
    if 0 <= x < len(table):
        return float(table[unsigned(x)])
    return x * math.log2(x) if x > 1e-12 else 0.0


@helper
def term(table: Array, squares: bool, x: float) -> float:
    return x * x if squares else xlogx(table, x)


@helper
def term_change(table: Array, squares: bool, x: float, more: float) -> float:
    return term(table, squares, x + more) - term(table, squares, x)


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
def impurity(data: Layout, squares: bool, total: Array) -> float:
    weight, terms = weigh(data, squares, total)
    return impurity_from(data.xlogx, squares, weight, terms)
