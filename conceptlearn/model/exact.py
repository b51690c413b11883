"""Fractions and logarithms, exactly and as decimals."""

from collections.abc import Sequence
from typing import Any

import sympy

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
    return sympy.Rational(str(part)) / sympy.Rational(str(whole))


def decimal(value: Any, form: str = ".3f") -> Math:
    number = float(value.subs({log: sympy.log(_prime_in(log), 2) for log in value.free_symbols}))
    text = str(value) if value.is_Integer else format(number, form)
    return Math(text, text)


def exact(value: Any) -> Math:
    names = {log: rf"\log_2 {_prime_in(log)}" for log in value.free_symbols}
    return Math(str(value), sympy.latex(value, symbol_names=names))


def _log2(number: Any) -> Any:
    """As a sum over primes, so that equal values look equal and cancel."""
    powers = sympy.factorrat(number).items()
    return sympy.Add(*(power * _log2_of_prime(prime) for prime, power in powers))


def _log2_of_prime(prime: int) -> Any:
    return 1 if prime == 2 else sympy.Symbol(f"log2({prime})")


def _prime_in(logarithm: Any) -> int:
    return int(logarithm.name.removeprefix("log2(").removesuffix(")"))


def entropy(counts: Sequence[int]) -> Any:
    shares = (ratio(count, sum(counts)) for count in counts if count)
    return sympy.expand(-sympy.Add(*(share * _log2(share) for share in shares)))


def entropy_terms(counts: Sequence[int]) -> Math:
    shares = (fraction(count, sum(counts)) for count in counts if count)
    terms = [Math(f"-{s.text} log2({s.text})", rf"-{s.latex} \log_2 {s.latex}") for s in shares]
    return _joined(terms, " ", " ")
