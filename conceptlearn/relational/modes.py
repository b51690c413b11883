"""Which arguments of a predicate may be given, and what its declarations say of that."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.printing import brief
from conceptlearn.logic.terms import Struct, Term, arguments

# The modes of a relation double with each argument. So a wider one is given one argument, two, or
# all but at most one.
MAX_ARITY_WITH_ALL_MODES = 4
_SIGNS = {"+", "-", "const", "any"}


class Mode(NamedTuple):
    inputs: tuple[int, ...]
    # The arguments that may be compared with constants; None for any.
    constant_at: frozenset[int] | None


def modes_of(arity: int, declared: Sequence[Term]) -> Iterator[Mode]:
    """The modes that some declaration allows, or all, with the fewest inputs first.

    A predicate can always be a test, with every argument given.
    """
    signs = list(map(signs_of, declared))
    for size in range(arity + 1):
        if arity > MAX_ARITY_WITH_ALL_MODES and 2 < size < arity - 1:
            continue
        for inputs in combinations(range(arity), size):
            fitting = [own for own in signs if _allows(own, inputs)]
            if fitting or not signs or size == arity:
                constant_at = frozenset(n for own in fitting for n in constant_positions(own))
                yield Mode(inputs, constant_at if signs else None)


def _allows(signs: Sequence[str], inputs: tuple[int, ...]) -> bool:
    return all(sign == "any" or (sign == "+") == (n in inputs) for n, sign in enumerate(signs))


def constant_positions(signs: Sequence[str]) -> list[int]:
    return [n for n, sign in enumerate(signs) if sign in ("const", "any")]


def signs_of(mode: Term) -> list[str]:
    signs = [a.name if type(a) is Struct and len(a.args) == 1 else "" for a in arguments(mode)]
    if not signs or not set(signs) <= _SIGNS:
        raise ConceptLearnError(
            f"in mode({brief(mode)}), write each argument as +type, -type, const(type)"
            " or any(type)."
        )
    return signs
