"""Examples as coded columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conceptlearn.data.schema import MISSING_CODE, Attribute, Kind, Schema
from conceptlearn.data.words import number_in, truth_of
from conceptlearn.errors import ConceptLearnError, listing
from conceptlearn.logic.printing import plain_text, show
from conceptlearn.logic.terms import Term, struct

type Array = NDArray[Any]
type Mask = NDArray[np.bool_]

_SIGNS = "positive/negative pos/neg yes/no y/n true/false t/f 1/0 1/-1 +/-"


@dataclass(frozen=True, eq=False)
class Table:
    """One column for each attribute, and the labels. Instances to classify have no labels."""

    schema: Schema
    columns: tuple[Array, ...]
    labels: Array

    def __len__(self) -> int:
        return len(self.labels)

    @classmethod
    def unlabelled(cls, schema: Schema, columns: Sequence[Array], rows: int) -> Table:
        return cls(schema, tuple(columns), blank_column(schema.target, rows))

    def take(self, rows: Array | slice | list[int]) -> Table:
        if isinstance(rows, np.ndarray) and rows.dtype == bool:
            rows = np.flatnonzero(rows)  # Once, and not for every column.
        return Table(self.schema, tuple(column[rows] for column in self.columns), self.labels[rows])

    def followed_by(self, other: Table) -> Table:
        """Both tables, under the schema of the second, which may have added values."""
        columns = tuple(map(np.concatenate, zip(self.columns, other.columns, strict=True)))
        return Table(other.schema, columns, np.concatenate([self.labels, other.labels]))

    def recoded_after(self, other: Table) -> Table:
        """In codes that go on from another's, where each has added values of its own."""
        pairs = zip(_with_target(other.schema), _with_target(self.schema), strict=True)
        attributes, columns = [], []
        for (first, own), column in zip(pairs, (*self.columns, self.labels), strict=True):
            attributes.append(both := first.extended(own.values))
            codes = np.array([MISSING_CODE, *map(both.code_of, own.values)], code_type(both))
            columns.append(codes[column] if own.is_coded else column)
        schema = replace(self.schema, attributes=tuple(attributes[:-1]), target=attributes[-1])
        return Table(schema, tuple(columns[:-1]), columns[-1])

    def with_schema(self, **changes: Any) -> Table:
        return replace(self, schema=replace(self.schema, **changes))

    def blanked(self, positions: Sequence[int]) -> Table:
        """With every value of some attributes missing, so that no learner uses them."""
        columns = list(self.columns)
        for position in positions:
            columns[position] = blank_column(self.schema.attributes[position], len(self))
        return replace(self, columns=tuple(columns))

    def select(self, positions: Sequence[int]) -> Table:
        """With just these attributes, in this order."""
        schema = replace(
            self.schema, attributes=tuple(self.schema.attributes[n] for n in positions)
        )
        return Table(schema, tuple(self.columns[n] for n in positions), self.labels)

    def row(self, row: int) -> tuple[float, ...]:
        return tuple(column.item(row) for column in self.columns)

    def instance(self, row: int) -> Term:
        pairs = zip(self.schema.attributes, self.row(row), strict=True)
        return struct(self.schema.name, *(a.term_of(cell) for a, cell in pairs if not a.derived))

    def label(self, row: int) -> Term:
        return self.schema.target.term_of(self.labels[row])

    def positives(self) -> Mask:
        if is_missing(self.labels).any():
            raise ConceptLearnError("some examples have no class. Give them one, or remove them.")
        positives: Mask = self.labels == self.schema.target.code_of(positive_class(self.schema))
        return positives


def _with_target(schema: Schema) -> tuple[Attribute, ...]:
    return (*schema.attributes, schema.target)


def code_type(attribute: Attribute) -> np.dtype[Any]:
    return np.min_scalar_type(attribute.other_code) if attribute.is_coded else np.dtype(float)


def blank_column(attribute: Attribute, rows: int) -> Array:
    missing = MISSING_CODE if attribute.is_coded else np.nan
    return np.broadcast_to(np.array(missing, code_type(attribute)), rows)


def is_missing(column: Array) -> Mask:
    missing: Mask = np.isnan(column) if column.dtype.kind == "f" else column == MISSING_CODE
    return missing


def class_sizes(table: Table, weights: Array | None = None) -> Array:
    """By their codes. A numeric target has no classes."""
    target = table.schema.target
    return np.bincount(table.labels, weights, target.other_code) if target.is_coded else np.zeros(1)


def label_sums(table: Table, groups: Array, count: int, weights: Array | None = None) -> Array:
    """A row for each group: the weight of each class, or else the weight and the sum."""
    if not (classes := len(table.schema.target.values)):
        amounts = table.labels if weights is None else table.labels * weights
        return np.column_stack([np.bincount(groups, own, count) for own in (weights, amounts)])
    cells = groups.astype(np.intp) * classes + table.labels - 1
    return np.bincount(cells, weights, count * classes).reshape(count, classes)


def positive_class(schema: Schema) -> Term:
    """The class that is the concept. Labels such as yes and no say which by themselves."""
    if schema.positive is not None:
        return schema.positive
    target = schema.target
    found = {plain_text(value).casefold(): value for value in target.values}
    for positive, negative in (pair.split("/") for pair in _SIGNS.split()):
        if target.is_coded and found.keys() <= {positive, negative}:
            return found.get(positive, 1 if positive == "1" else positive)
    raise ConceptLearnError(
        f"say which value of {show(target.name)} is the positive one, with --positive, positive="
        f" or a fact positive(Value). Its values are: {listing(map(show, target.values))}."
    )


def ranks(values: Array) -> Array:
    """For each value, the number of different values below it."""
    return np.unique(values, return_inverse=True)[1]


def same_rows(columns: Sequence[Array]) -> Array:
    """A number for each row, which equal rows share."""
    kinds = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        codes = ranks(column) if column.dtype.kind == "f" else column
        width = int(codes.max(initial=0)) + 1
        if int(kinds.max(initial=0)) * width >= 1 << 62:
            kinds = ranks(kinds)
        kinds = kinds * width + codes
    return kinds


def commonest_codes(uses: Array, most: int) -> Array:
    """The codes of the values used most, in order. `uses` counts each value, from code 1."""
    return np.sort(np.argsort(-uses, kind="stable")[: min(np.count_nonzero(uses), most)]) + 1


def ordinal_ranks(attribute: Attribute, column: Array) -> Array:
    """A column as it is compared with thresholds: ordered values as their ranks."""
    if attribute.kind is not Kind.ORDERED:
        return column
    return np.where((column > 0) & (column < attribute.other_code), column, np.nan)


def as_numbers(attribute: Attribute, column: Array) -> Array:
    """Like `ordinal_ranks`, but Booleans are 0 and 1, and other nominal numbers are themselves."""
    if attribute.kind is not Kind.NOMINAL:
        return ordinal_ranks(attribute, column)
    texts = map(plain_text, attribute.values)
    numbers = [truth_of(text) if (n := number_in(text)) is None else n for text in texts]
    return np.array([None, *numbers, None], float).take(column, mode="clip")
