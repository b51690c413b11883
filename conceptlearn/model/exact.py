"""Formulas, and fractions exactly and as decimals. SymPy is slow to import, so it waits."""

from collections.abc import Sequence
from typing import Any

from conceptlearn.model.blocks import Math


def equation(*sides: Math) -> Math:
    """Sides that read the same stand once."""
    return _joined(list(dict.fromkeys(sides)), " = ", " = ")


def product(factors: Sequence[Math]) -> Math:
    return _joined(factors, " * ", r" \cdot ")


def difference(terms: Sequence[Math]) -> Math:
    return _joined(terms, " - ", " - ")


def _joined(parts: Sequence[Math], text: str, latex: str) -> Math:
    return Math(text.join(part.text for part in parts), latex.join(part.latex for part in parts))


def fraction(part: float, whole: float) -> Math:
    """Not reduced, so that the counts can still be seen."""
    return Math(f"{part:g}/{whole:g}", rf"\frac{{{part:g}}}{{{whole:g}}}")


def ratio(part: float, whole: float) -> Any:
    import sympy

    return sympy.Rational(str(part)) / sympy.Rational(str(whole))


def decimal(value: Any, form: str = ".3f") -> Math:
    text = str(value) if value.is_Integer else format(float(value), form)
    return Math(text, text)


def exact(value: Any) -> Math:
    import sympy

    return Math(str(value), sympy.latex(value))
