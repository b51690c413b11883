"""Entropy, gain and the Gini index as a student writes them out."""

from collections.abc import Callable

from conceptlearn.data.table import Array
from conceptlearn.model.blocks import Math
from conceptlearn.model.exact import difference, equation, fraction, product
from conceptlearn.trees.measures import entropy, gini_index

DECIMALS = 3


def number(value: float) -> Math:
    """With three decimals, unless it is whole."""
    is_whole = abs(value - round(value)) < 1e-12
    text = str(round(value)) if is_whole else f"{value:.{DECIMALS}f}"
    return Math(text, text)


def entropy_sum(counts: Array) -> Math:
    terms = [
        Math(f"{s.text} log2({s.text})", rf"{s.latex} \log_2 {s.latex}") for s in _shares(counts)
    ]
    if len(terms) == 1:
        return number(0)
    text, latex = difference(terms)
    return equation(Math(f"-{text}", f"-{latex}"), number(entropy(counts)))


def gini_sum(counts: Array) -> Math:
    terms = [Math(f"({s.text})^2", f"({s.latex})^2") for s in _shares(counts)]
    if len(terms) == 1:
        return number(0)
    return equation(difference([number(1), *terms]), number(gini_index(counts)))


def gain_sum(impurity: Callable[[Array], float], branches: Array, gain: float) -> Math:
    """The impurity of all the examples, less each branch's share of its own."""
    shares = _shares(branches.sum(axis=1))
    terms = [product([s, number(impurity(b))]) for s, b in zip(shares, branches, strict=True)]
    return equation(difference([number(impurity(branches.sum(axis=0))), *terms]), number(gain))


def quotient(above: float, below: float) -> Math:
    top, bottom = number(above).text, number(below).text
    return equation(Math(f"{top} / {bottom}", f"{top} / {bottom}"), number(above / below))


def _shares(counts: Array) -> list[Math]:
    return [fraction(count, counts.sum()) for count in counts if count]
