"""A relation in one mode: found among its facts, or computed on demand."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Array, Mask, same_rows
from conceptlearn.logic.terms import Term, struct
from conceptlearn.logic.unification import unify
from conceptlearn.relational.constants import UNBOUND

type Row = tuple[int, ...]
# Up to this many possible keys, an index lists them all, and needs no binary search.
MAX_DENSE_KEYS = 100_000


class JoinResult(NamedTuple):
    """For each solution of a lookup, the query row that it answers, and its output values."""

    query_rows: Array
    outputs: list[Array]


class _Solutions(NamedTuple):
    """For each query row, where its solutions start and end among the rows of `outputs`."""

    start: Array
    end: Array
    outputs: Array


@dataclass(eq=False)
class Lookup(ABC):
    """`inputs` are the bound arguments. With no outputs, it is a test."""

    name: str
    inputs: tuple[int, ...]
    types: Sequence[int]
    # The arguments that may be compared with constants; None for any.
    constant_at: Collection[int] | None = field(default=None, kw_only=True)
    _answers: dict[Row, Sequence[Row]] = field(default_factory=dict, init=False)
    # Whether a clause says it with a goal, and not by unifying its arguments.
    is_goal = True

    @cached_property
    def outputs(self) -> list[int]:
        return [n for n in range(len(self.types)) if n not in self.inputs]

    @property
    @abstractmethod
    def is_determinate(self) -> bool:
        """Whether no input has more than one solution."""

    @abstractmethod
    def _solve(self, given: Row) -> Sequence[Row]: ...

    def answers(self, given: Row) -> Sequence[Row]:
        """The outputs of each solution for one row of inputs."""
        if (found := self._answers.get(given)) is None:
            found = self._answers[given] = () if UNBOUND in given else self._solve(given)
        return found

    def _solutions(self, columns: Sequence[Array]) -> _Solutions:
        columns = columns or [np.zeros(1, np.int64)]
        kinds = same_rows([column + 1 for column in columns])
        _, firsts, kind_of_row = np.unique(kinds, return_index=True, return_inverse=True)
        distinct = zip(*(column.take(firsts).tolist() for column in columns), strict=True)
        found = list(map(self.answers, distinct)) if self.inputs else [self.answers(())]
        sizes = np.fromiter(map(len, found), np.int64, len(found))
        rows = [*chain.from_iterable(found), (UNBOUND,) * len(self.outputs)]
        end = sizes.cumsum().take(kind_of_row)
        return _Solutions(end - sizes.take(kind_of_row), end, np.array(rows, np.int64))

    def holds(self, columns: Sequence[Array]) -> Mask:
        start, end, _ = self._solutions(columns)
        return np.less(start, end)

    def determinate_outputs(self, columns: Sequence[Array]) -> list[Array]:
        """The outputs of a determinate lookup, which are UNBOUND where it has no solution."""
        start, end, outputs = self._solutions(columns)
        return [np.where(start < end, own.take(start, mode="clip"), UNBOUND) for own in outputs.T]

    def count(self, columns: Sequence[Array]) -> int:
        """The number of rows that `join` would give."""
        start, end, _ = self._solutions(columns)
        return int((end - start).sum())

    def join(self, columns: Sequence[Array]) -> JoinResult:
        start, end, outputs = self._solutions(columns)
        sizes = end - start
        query_rows = np.repeat(np.arange(len(sizes)), sizes)
        places = np.arange(len(query_rows)) + (end - sizes.cumsum()).take(query_rows)
        return JoinResult(query_rows, [own.take(places) for own in outputs.T])

    def goals(self, args: Sequence[Term]) -> list[Term]:
        return [struct(self.name, *args)]


@dataclass(eq=False)
class FactLookup(Lookup):
    """Solved for whole columns at once, by a sorted index of the facts."""

    rows: Array

    @cached_property
    def _radix(self) -> int:
        """One digit is for UNBOUND, and the highest for any constant that no fact has."""
        return int(self.rows.max()) + 3

    def _keys(self, columns: Sequence[Array], rows: int) -> Array:
        # Python's integers take over where 63 bits cannot hold the key.
        keys = np.zeros(rows, np.int64 if self._radix ** len(columns) < 2**63 else object)
        for column in columns:
            keys = keys * self._radix + np.minimum(column + 1, self._radix - 1).astype(keys.dtype)
        return keys

    @cached_property
    def _index(self) -> tuple[Array, Array]:
        """The sorted keys, and the outputs in their order."""
        keys = self._keys(list(self.rows[:, self.inputs].T), len(self.rows))
        order = np.argsort(keys, kind="stable")
        return keys[order], np.asfortranarray(self.rows[order][:, self.outputs])

    @cached_property
    def is_determinate(self) -> bool:
        keys = self._index[0]
        return bool((keys[1:] != keys[:-1]).all())

    @cached_property
    def _start_of_key(self) -> Array:
        return np.searchsorted(self._index[0], np.arange(self._radix ** len(self.inputs) + 1))

    def _solutions(self, columns: Sequence[Array]) -> _Solutions:
        known, outputs = self._index
        keys = self._keys(columns, len(columns[0]) if columns else 1)
        if len(columns) == 1 or self._radix ** len(columns) <= MAX_DENSE_KEYS:
            return _Solutions(
                self._start_of_key.take(keys), self._start_of_key.take(keys + 1), outputs
            )
        return _Solutions(known.searchsorted(keys), known.searchsorted(keys, "right"), outputs)

    def _solve(self, given: Row) -> Sequence[Row]:
        (start,), (end,), outputs = self._solutions([np.array([value]) for value in given])
        return list(map(tuple, outputs[start:end].tolist()))


@dataclass(eq=False)
class ComputedLookup(Lookup):
    """Solved by a function, once for each row of inputs that is asked about."""

    compute: Callable[[Row], Sequence[Row]]
    has_one_answer: bool = True

    @property
    def is_determinate(self) -> bool:
        return self.has_one_answer

    def _solve(self, given: Row) -> Sequence[Row]:
        return self.compute(given)


@dataclass(eq=False)
class TermLookup(ComputedLookup):
    """`Whole = name(Part, ...)`, or with no parts, `Whole = constant`."""

    constant: Term | None = None
    is_goal = False

    def goals(self, args: Sequence[Term]) -> list[Term]:
        whole, *parts = args
        unify(whole, struct(self.name, *parts) if self.constant is None else self.constant, [])
        return []
