"""Ground terms as small integers, so that relations can be arrays."""

import math
from collections.abc import Sequence

import numpy as np

from conceptlearn.data.schema import MAX_EXACT
from conceptlearn.data.table import Array
from conceptlearn.logic.terms import CONS, NIL, Struct, Term, is_number

# The value of a variable whose determinate literal has no solution.
UNBOUND = -1


class Constants:
    """Equal terms get the same number. A compound term's parts are numbered too."""

    def __init__(self) -> None:
        self.terms: list[Term] = []
        # The arguments of each compound term.
        self.parts: dict[int, tuple[int, ...]] = {}
        # The number of symbols in each term.
        self.sizes: list[int] = []
        self._numbers: dict[object, int] = {}
        # Terms share their parts, which then need no second walk. Holding a term keeps its id.
        self._walked: dict[int, tuple[int, Term]] = {}
        self._values = np.array([math.nan])

    def __len__(self) -> int:
        return len(self.terms)

    def number(self, term: Term) -> int:
        if type(term) is not Struct:
            # A float is kept apart from the integer that it equals, as unification keeps it.
            return self._added((term,) if type(term) is float else term, term)
        pending = [] if id(term) in self._walked else [term]
        while pending:
            top = pending[-1]
            if new := [a for a in top.args if type(a) is Struct and id(a) not in self._walked]:
                pending += new
                continue
            parts = tuple(map(self.number, pending.pop().args))
            number = self._added((top.name, parts), top, parts)
            self._walked[id(top)], self.parts[number] = (number, top), parts
        return self._walked[id(term)][0]

    def _added(self, key: object, term: Term, parts: Sequence[int] = ()) -> int:
        if (number := self._numbers.setdefault(key, len(self.terms))) == len(self.terms):
            self.terms.append(term)
            self.sizes.append(1 + sum(self.sizes[part] for part in parts))
        return number

    def table(self, rows: Sequence[Sequence[Term]]) -> Array:
        cells = [self.number(term) for row in rows for term in row]
        return np.array(cells, np.int64).reshape(len(rows), -1)

    @property
    def values(self) -> Array:
        """The value of each number, and NaN for other terms. The last is for UNBOUND."""
        if new := self.terms[len(self._values) - 1 :]:
            values = [t if is_number(t) and abs(t) < MAX_EXACT else math.nan for t in new]
            self._values = np.concatenate([self._values[:-1], values, [math.nan]])
        return self._values

    def shape(self, number: int) -> tuple[str, ...]:
        """What sort of term it is, and what sort its arguments are."""
        return tuple(_sort(self.terms[n]) for n in (number, *self.parts.get(number, ())))


def _sort(term: Term) -> str:
    if type(term) is Struct:
        return term.name
    return "number" if is_number(term) else CONS if term == NIL else "atom"
