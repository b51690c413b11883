"""Background facts as arrays of interned constants, and the ways to look them up."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from conceptlearn.data.schema import MAX_EXACT
from conceptlearn.data.table import Array, Mask
from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.printing import brief
from conceptlearn.logic.terms import Indicator, Struct, Term, arguments, indicator, is_number
from conceptlearn.relational.type_inference import infer_types

# The value of a variable whose determinate literal has no solution.
UNBOUND = -1
# The limits here are chosen defaults. Without modes, a lookup that is not given the first argument
# may have this many solutions on average.
MAX_BACKWARD_FAN_OUT = 4
# The modes of a relation double with each argument, so a wider one is looked up by its first only.
MAX_ARITY_WITH_ALL_LOOKUPS = 4
# A head argument can be a key only if its values occur in fewer examples than this, on average.
MAX_EXAMPLES_PER_KEY = 20


class JoinResult(NamedTuple):
    """For each solution of a lookup, the query row that it answers, and its output values."""

    query_rows: Array
    outputs: list[Array]


class _SortedIndex(NamedTuple):
    keys: Array  # sorted
    rows: Array  # in the order of their keys


@dataclass(eq=False)
class Lookup:
    """A relation in one mode: `inputs` are the bound arguments. With no outputs, it is a test."""

    name: str
    rows: Array
    inputs: tuple[int, ...]
    types: Sequence[int]
    constants: int
    # The arguments that may be compared with constants; None for any.
    constant_at: Sequence[int] | None = None

    @cached_property
    def outputs(self) -> list[int]:
        return [n for n in range(self.rows.shape[1]) if n not in self.inputs]

    def _keys(self, columns: Sequence[Array]) -> Array:
        # Python's integers take over where 63 bits cannot hold the key.
        fits = (self.constants + 1) ** len(columns) < 2**63
        keys = np.zeros(len(columns[0]), np.int64 if fits else object)
        for column in columns:
            keys = keys * (self.constants + 1) + (column + 1).astype(keys.dtype)
        return keys

    @cached_property
    def _index(self) -> _SortedIndex:
        keys = self._keys(list(self.rows[:, self.inputs].T))
        order = np.argsort(keys, kind="stable")
        return _SortedIndex(keys[order], self.rows[order])

    @cached_property
    def fan_out(self) -> float:
        """The mean number of solutions for an input that has any. It is 1 if determinate."""
        keys = self._index.keys
        return len(keys) / (1 + int(np.count_nonzero(keys[1:] != keys[:-1])))

    @cached_property
    def _start_of_key(self) -> Array:
        return np.searchsorted(self._index.keys, np.arange(self.constants + 2))

    def _spans(self, columns: Sequence[Array]) -> tuple[Array, Array]:
        """For each query row, where its solutions start and end in the index."""
        if len(columns) == 1:
            return self._start_of_key.take(columns[0] + 1), self._start_of_key.take(columns[0] + 2)
        keys, known = self._keys(columns), self._index.keys
        return known.searchsorted(keys, "left"), known.searchsorted(keys, "right")

    def holds(self, columns: Sequence[Array]) -> Mask:
        start, end = self._spans(columns)
        return np.less(start, end)

    def determinate_outputs(self, columns: Sequence[Array]) -> list[Array]:
        """The outputs of a determinate lookup, which are UNBOUND where it has no solution."""
        start, end = self._spans(columns)
        outputs = (self._index.rows[:, n].take(start, mode="clip") for n in self.outputs)
        return [np.where(start < end, output, UNBOUND) for output in outputs]

    def join(self, columns: Sequence[Array], most: int) -> JoinResult | None:
        """All the solutions for each query row, or None if there are more than `most` in all."""
        start, end = self._spans(columns)
        sizes = end - start
        if sizes.sum() > most:
            return None
        query_rows = np.repeat(np.arange(len(sizes)), sizes)
        places = np.arange(len(query_rows)) + (end - sizes.cumsum()).take(query_rows)
        return JoinResult(query_rows, [self._index.rows[:, n].take(places) for n in self.outputs])


class Relations:
    """The examples and facts with their constants interned, and the lookups a clause may use."""

    def __init__(
        self,
        facts: Mapping[Indicator, Sequence[tuple[Term, ...]]],
        examples: Sequence[Term],
        modes: Sequence[Term],
    ) -> None:
        numbers: dict[Term | tuple[float], int] = {}
        self.examples = _intern([arguments(example) for example in examples], numbers)
        tables = {key: _intern(rows, numbers) for key, rows in facts.items() if rows}
        self.terms: list[Term] = [key[0] if isinstance(key, tuple) else key for key in numbers]
        # The value of each constant, and then one for UNBOUND.
        self.values = np.array([*map(_numeric_value, self.terms), math.nan])
        is_numeric = ~np.isnan(self.values)
        self.head_types, *others = infer_types([self.examples, *tables.values()], is_numeric)
        types = dict(zip(tables, others, strict=True))
        # Modes give the predicates and their directions. The facts still give the types.
        self.lookups = [
            self._declared_lookup(mode, key[0], tables[key], types[key])
            for mode in modes
            if (key := indicator(mode)) and key in tables
        ]
        self.has_modes = bool(self.lookups)
        if not self.has_modes:
            for key, rows in tables.items():
                self.lookups += self._inferred_lookups(key[0], rows, types[key])

    @cached_property
    def key_types(self) -> set[int]:
        """The types that identify examples. They get no constants, thresholds or order tests."""
        looked_up = {x.types[0] for x in self.lookups if x.types[0] != x.types[-1]}
        heads = zip(self.head_types, self.examples.T, strict=True)
        varied = {
            kind
            for kind, column in heads
            if MAX_EXAMPLES_PER_KEY * len(np.unique(column)) > len(column)
        }
        return looked_up & varied

    def _inferred_lookups(self, name: str, rows: Array, types: Sequence[int]) -> Iterator[Lookup]:
        is_symmetric = self._is_symmetric(rows)
        for inputs in _choices_of_inputs(rows.shape[1]):
            lookup = Lookup(name, rows, inputs, types, len(self.terms))
            if 0 in inputs or (not is_symmetric and lookup.fan_out <= MAX_BACKWARD_FAN_OUT):
                yield lookup

    def _is_symmetric(self, rows: Array) -> bool:
        if rows.shape[1] != 2:
            return False
        first, second = rows.T
        size = len(self.terms)
        return bool(np.isin(second * size + first, first * size + second).all())

    def _declared_lookup(self, mode: Term, name: str, rows: Array, types: Sequence[int]) -> Lookup:
        signs = [a.name if type(a) is Struct and len(a.args) == 1 else "" for a in arguments(mode)]
        if "+" not in signs or not set(signs) <= {"+", "-", "const"}:
            raise ConceptLearnError(
                f"in mode({brief(mode)}), write each argument as +type, -type or"
                " const(type), with at least one +."
            )
        inputs = tuple(n for n, sign in enumerate(signs) if sign == "+")
        constant_at = [n for n, sign in enumerate(signs) if sign == "const"]
        return Lookup(name, rows, inputs, types, len(self.terms), constant_at)


def _intern(rows: Sequence[tuple[Term, ...]], numbers: dict[Term | tuple[float], int]) -> Array:
    # A float is kept apart from the integer that it equals, as unification keeps it.
    keys = [(term,) if type(term) is float else term for row in rows for term in row]
    cells = [numbers.setdefault(key, len(numbers)) for key in keys]
    return np.array(cells, np.int64).reshape(len(rows), -1)


def _numeric_value(term: Term) -> float:
    return term if is_number(term) and abs(term) < MAX_EXACT else math.nan


def _choices_of_inputs(arity: int) -> list[tuple[int, ...]]:
    if arity > MAX_ARITY_WITH_ALL_LOOKUPS:
        return [(0,)]
    return [inputs for size in range(arity, 0, -1) for inputs in combinations(range(arity), size)]
