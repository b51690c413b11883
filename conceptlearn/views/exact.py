"""Fractions and logarithms, exactly and as decimals."""

from collections.abc import Sequence
from typing import Any

import sympy

from conceptlearn.views.documents import Math


def equation(*sides: Math) -> Math:
    """Sides that read the same stand once."""
    distinct = list(dict.fromkeys(sides))
    return Math(
        " = ".join(side.text for side in distinct), " = ".join(side.latex for side in distinct)
    )


def combined(parts: Sequence[Math], text: str, latex: str | None = None) -> Math:
    return Math(
        text.join(part.text for part in parts), (latex or text).join(part.latex for part in parts)
    )


def fraction(part: float, whole: float) -> Math:
    """Not reduced, so that the counts can still be seen."""
    return Math(f"{part:g}/{whole:g}", rf"\frac{{{part:g}}}{{{whole:g}}}")


def ratio(part: float, whole: float) -> Any:
    return sympy.Rational(str(part)) / sympy.Rational(str(whole))


def decimal(value: Any, form: str = ".3f") -> Math:
    number = float(value.subs({s: sympy.log(int(s.name[5:-1]), 2) for s in value.free_symbols}))
    text = format(number, form) if value.free_symbols or not value.is_Integer else str(value)
    return Math(text, text)


def exact(value: Any) -> Math:
    names = {symbol: rf"\log_2 {symbol.name[5:-1]}" for symbol in value.free_symbols}
    return Math(str(value), sympy.latex(value, symbol_names=names))


def _log2(number: Any) -> Any:
    """As a sum over primes, so that equal values look equal and cancel."""
    powers = sympy.factorrat(number).items()
    return sympy.Add(
        *(power * (1 if prime == 2 else sympy.Symbol(f"log2({prime})")) for prime, power in powers)
    )


def entropy(counts: Sequence[int]) -> Any:
    shares = (ratio(count, sum(counts)) for count in counts if count)
    return sympy.expand(-sympy.Add(*(share * _log2(share) for share in shares)))


def entropy_terms(counts: Sequence[int]) -> Math:
    shares = (fraction(count, sum(counts)) for count in counts if count)
    return combined(
        [Math(f"-{s.text} log2({s.text})", rf"-{s.latex} \log_2 {s.latex}") for s in shares], " "
    )
