"""Analogy by anti-unification: what differs between two terms says what to put for what."""

from collections.abc import Iterator
from itertools import product

from conceptlearn.logic.terms import Indicator, Struct, Term, resolve, struct


def analogies(a: Term, b: Term, c: Term) -> Iterator[Term]:
    """Each D for which A is to B as C is to D. There are several if a part has two partners."""
    partners = _partners(resolve(a), resolve(c))
    found = set()
    for choice in product(*partners.values()):
        if (d := _mapped(resolve(b), dict(zip(partners, choice, strict=True)))) not in found:
            found.add(d)
            yield d


def _partners(left: Term, right: Term) -> dict[Term | Indicator, dict[Term, None]]:
    """Compounds with as many arguments are paired, and so are their names."""
    partners: dict[Term | Indicator, dict[Term, None]] = {}
    pending = [(left, right)]
    while pending:
        one, other = pending.pop()
        if type(one) is Struct and type(other) is Struct and len(one.args) == len(other.args):
            partners.setdefault((one.name, len(one.args)), {})[other.name] = None
            pending += zip(reversed(one.args), reversed(other.args), strict=True)
        else:
            partners.setdefault(one, {})[other] = None
    return partners


def _mapped(term: Term, mapping: dict[Term | Indicator, Term]) -> Term:
    has_compounds = any(type(key) is Struct for key in mapping)
    built: list[Term] = []
    pending: list[Term | Indicator] = [term]
    while pending:
        if isinstance(part := pending.pop(), tuple):
            start = len(built) - part[1]
            built[start:] = [struct(str(mapping.get(part, part[0])), *built[start:])]
        elif type(part) is Struct and not (has_compounds and part in mapping):
            pending += [(part.name, len(part.args)), *reversed(part.args)]
        else:
            built.append(mapping.get(part, part))
    return built[0]
