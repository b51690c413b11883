"""Instances as feature vectors: one-hot encoding, mean imputation and standardisation."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from conceptlearn.data.identifiers import without_identifiers
from conceptlearn.data.schema import MISSING, Attribute, Kind, Schema, tidy_number
from conceptlearn.data.table import Array, Table, as_numbers, commonest_codes
from conceptlearn.errors import ConceptLearnError, ResourceError
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Term
from conceptlearn.model.options import option

# Only an attribute's commonest values get a feature, which bounds the width. A chosen default.
MAX_ONE_HOT_VALUES = 200
# A limit on memory: 8 GB of floats.
MAX_CELLS = 1_000_000_000
# Rows that are encoded at once. Speed only.
_BLOCK_ROWS = 4_096


@dataclass(frozen=True)
class EncodingOptions:
    scale: bool = option(True, "measure each number in standard deviations")


@dataclass(frozen=True, eq=False)
class Encoder:
    """A map from instances to points. Each field has an entry for each feature.

    A feature is a number or a one-hot indicator, and is encoded as (value - shift) * factor.
    """

    positions: list[int]  # of the attributes
    codes: list[int]  # of the values that are indicated, or 0 for numbers
    means: Array  # stand in for missing values
    shifts: Array
    factors: Array

    @classmethod
    def from_array(cls, features: Array) -> Encoder:
        positions, codes, means, shifts, factors = features.T
        return cls(list(map(int, positions)), list(map(int, codes)), means, shifts, factors)

    def to_array(self) -> Array:
        return np.column_stack([self.positions, self.codes, self.means, self.shifts, self.factors])

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def numeric_positions(self) -> set[int]:
        return {n for n, code in zip(self.positions, self.codes, strict=True) if not code}

    @property
    def is_scaled(self) -> bool:
        """Whether any number is stretched."""
        pairs = zip(self.codes, self.factors, strict=True)
        return any(factor != 1 for code, factor in pairs if not code)

    def encode(self, table: Table) -> Array:
        attributes = table.schema.attributes
        numbers = {n: as_numbers(attributes[n], table.columns[n]) for n in self.numeric_positions}
        columns = dict(enumerate(table.columns)) | numbers
        points = np.empty((len(table), len(self)))
        # Columns are turned into rows a block at a time, which stays in the cache.
        buffer = np.empty((len(self), _BLOCK_ROWS))
        for start in range(0, len(table), _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            block = buffer[:, : len(table) - start]
            for n, (position, code) in enumerate(zip(self.positions, self.codes, strict=True)):
                cells = columns[position][rows]
                block[n] = np.where(cells, cells == code, self.means[n]) if code else cells
            np.copyto(block, self.means[:, None], where=np.isnan(block))
            block -= self.shifts[:, None]
            block *= self.factors[:, None]
            points[rows] = block.T
        return points

    def scaled(self, values: Array) -> Array:
        """Features in the table's own units, as points."""
        return np.asarray((values - self.shifts) * self.factors)

    def unscaled(self, points: Array) -> Array:
        return np.asarray(points / np.where(self.factors, self.factors, np.inf) + self.shifts)

    def decode(self, schema: Schema, point: Array) -> Iterator[Term]:
        """The value of each attribute that is nearest to a point."""
        values = self.unscaled(point)
        positions = np.array(self.positions)
        for position, attribute in enumerate(schema.attributes):
            features = np.flatnonzero(positions == position)
            if not len(features):
                yield MISSING
            elif self.codes[features[0]]:
                yield attribute.term_of(self.codes[features[values[features].argmax()]])
            elif attribute.kind in (Kind.NUMERIC, Kind.INTEGER, Kind.NOMINAL):
                yield tidy_number(round_significant(values[features[0]]))
            else:
                yield attribute.term_of(round(values[features[0]]))

    def names(self, schema: Schema) -> Iterator[str]:
        for position, code in zip(self.positions, self.codes, strict=True):
            attribute = schema.attributes[position]
            name = show(attribute.name)
            yield f"{name} = {show(attribute.term_of(code))}" if code else name


def fit_encoder(
    table: Table, scale: bool, weights: Mapping[str, float] | None = None, centre: bool = False
) -> Encoder:
    """Fit an encoder to a table. `scale` standardises numbers; `weights` stretches attributes.

    `centre` moves even unscaled numbers near 0, so that dot products lose no precision.
    """
    table = without_identifiers(table)
    axis_weights = {table.schema.position(name): weight for name, weight in (weights or {}).items()}
    features = []
    for position, attribute in enumerate(table.schema.attributes):
        if needs_one_hot(attribute):
            encodings = _one_hot_features(table.columns[position])
        else:
            encodings = _numeric_features(
                as_numbers(attribute, table.columns[position]), scale, centre
            )
        for code, mean, shift, unit in encodings:
            features.append((position, code, mean, shift, axis_weights.get(position, 1.0) / unit))
    if not features:
        raise ConceptLearnError("no attribute has values to learn from. Check the table.")
    if len(features) * len(table) > MAX_CELLS:
        raise ResourceError(f"as numbers, this table passes the limit of {MAX_CELLS:,} cells.")
    return Encoder.from_array(np.array(features))


def needs_one_hot(attribute: Attribute) -> bool:
    """Whether an attribute is one-hot encoded. A Boolean is not: it is the number 0 or 1."""
    return attribute.kind is Kind.NOMINAL and len(attribute.truths) < 2


def _one_hot_features(column: Array) -> list[tuple[int, float, float, float]]:
    """Each indicator's code, mean, shift and unit. The unit puts different values 1 apart."""
    uses = np.bincount(column)[1:]
    codes = commonest_codes(uses, MAX_ONE_HOT_VALUES)
    return [(code, uses[code - 1] / uses.sum(), 0, math.sqrt(2)) for code in codes]


def _numeric_features(
    column: Array, scale: bool, centre: bool
) -> list[tuple[int, float, float, float]]:
    """A number's code, mean, shift and unit, or no feature if it is always missing."""
    known = column[~np.isnan(column)] if np.isnan(column.sum()) else column
    if not len(known):
        return []
    mean = known.mean()
    if scale:
        return [(0, mean, mean, known.std() or 1)]
    return [(0, mean, mean.round() if centre else 0, 1)]


def round_significant(number: float) -> float:
    """Round to six significant digits, the precision of reasons and details."""
    return float(f"{number:.6g}")
