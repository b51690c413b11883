"""Aggregates: a number for each example, from the rows that keys link to it in other tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from conceptlearn.data.reading import Reading
from conceptlearn.data.schema import Attribute, Kind
from conceptlearn.data.table import Array, Mask
from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.terms import Term, is_number

type Function = Literal["count", "sum", "mean", "min", "max"]
type Relation = Literal["=", "<", "=<", ">", ">="]

# Sums and means are rounded to this many decimals, so that the order of the rows does not matter.
DECIMALS = 6
_RELATIONS = {
    "=": np.equal,
    "<": np.less,
    "=<": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}


class ColumnName(NamedTuple):
    table: str
    column: str

    def __str__(self) -> str:
        return f"{self.table}.{self.column}"


class Link(NamedTuple):
    """One step along a key: from a column of the table reached so far, to an equal one."""

    source: ColumnName
    target: ColumnName


class RowTest(NamedTuple):
    """A missing cell fails every test."""

    column: ColumnName
    relation: Relation
    value: Term

    @property
    def kind(self) -> Kind:
        """That of a column whose cells can be ordered against the value."""
        return Kind.NUMERIC if is_number(self.value) else Kind.DATE


class Aggregate(NamedTuple):
    """A function of the rows at the end of a path that pass some tests. A count has no column."""

    function: Function
    column: ColumnName | None
    path: tuple[Link, ...]
    tests: tuple[RowTest, ...] = ()

    @property
    def columns(self) -> list[ColumnName]:
        """Those that it reads, besides the keys."""
        return [*filter(None, [self.column]), *(test.column for test in self.tests)]


@dataclass(frozen=True, eq=False)
class Join:
    """The tables on a path, joined. `example` has the example that each row belongs to.

    `columns` are those of every table after the examples' own, without keys and identifiers.
    """

    path: tuple[Link, ...]
    examples: int
    example: Array
    columns: Mapping[ColumnName, tuple[Attribute, Array]]

    def take(self, examples: Array) -> Join:
        """For just these examples, which are distinct, numbered in this order."""
        numbers = np.full(self.examples, -1)
        numbers[examples] = np.arange(len(examples))
        rows = np.flatnonzero(numbers.take(self.example) >= 0)
        columns = {name: (a, cells.take(rows)) for name, (a, cells) in self.columns.items()}
        example = numbers.take(self.example.take(rows))
        return replace(self, examples=len(examples), example=example, columns=columns)

    def passes(self, test: RowTest) -> Mask:
        attribute, cells = self.columns[test.column]
        if attribute.is_coded:
            return np.asarray(cells == attribute.code_of(test.value))
        bound = attribute.number_of(test.value)
        return np.asarray(_RELATIONS[test.relation](cells, np.nan if bound is None else bound))

    def values(self, aggregate: Aggregate) -> Array:
        """As in SQL, missing cells are passed over. Of no rows, a count or a sum is 0."""
        passing = np.ones(len(self.example), bool)
        for test in aggregate.tests:
            passing &= self.passes(test)
        if aggregate.column is None:
            return np.bincount(self.example, passing, self.examples).astype(float, copy=False)
        cells = self.columns[aggregate.column][1]
        rows = np.flatnonzero(passing & ~np.isnan(cells))
        example, cells = self.example.take(rows), cells.take(rows)
        if aggregate.function == "sum":
            return _rounded(np.bincount(example, cells, self.examples))
        counts = np.bincount(example, minlength=self.examples)
        if aggregate.function == "mean":
            totals = _rounded(np.bincount(example, cells, self.examples) / counts.clip(1))
        else:
            is_least = aggregate.function == "min"
            totals = np.full(self.examples, np.inf if is_least else -np.inf)
            (np.minimum if is_least else np.maximum).at(totals, example, cells)
        return np.where(counts, totals, np.nan)


def _rounded(numbers: Array) -> Array:
    return np.asarray(np.rint(numbers * 10**DECIMALS) / 10**DECIMALS)


class Linked(NamedTuple):
    """All that keys link to the examples. `keys`, `tables` and `sizes` are only shown.

    `own_keys` has the keys and identifiers of the examples themselves, coded, to group them by.
    """

    joins: tuple[Join, ...]
    keys: Sequence[str]
    tables: Mapping[str, Mapping[ColumnName, tuple[Attribute, Array]]]
    sizes: Mapping[str, int]
    own_keys: Mapping[str, Array]

    def take(self, examples: Array) -> Linked:
        own_keys = {name: codes.take(examples) for name, codes in self.own_keys.items()}
        joins = tuple(join.take(examples) for join in self.joins)
        return self._replace(joins=joins, own_keys=own_keys)


def linked_attributes(
    result: Attribute, aggregate: Aggregate, reading: Reading
) -> dict[ColumnName, Attribute]:
    """The columns that an aggregate reads, with the types that its definition implies."""
    kinds = {test.column: test.kind for test in aggregate.tests if test.relation != "="}
    if aggregate.column:
        is_date = result.kind is Kind.DATE and aggregate.function in ("min", "max")
        kinds[aggregate.column] = Kind.DATE if is_date else Kind.NUMERIC
    attributes = {name: Attribute(str(name), kind) for name, kind in kinds.items()}
    for name, _, value in aggregate.tests:
        known = Attribute(str(name), values=reading.values.get(name, ()), open=True)
        attributes[name] = attributes.get(name, known).extended([value])
    return attributes


def need_same_aggregates(first: Reading, second: Reading) -> None:
    """Models are compared by the names of their attributes, so a name must mean one thing."""
    for name, aggregate in first.aggregates.items():
        if second.aggregates.get(name, aggregate) != aggregate:
            raise ConceptLearnError(
                f"the two models define {name} differently. Evaluate both on one database."
            )
