"""The options that say how much each example counts, and what an error in each class costs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from conceptlearn.data.coding import named_class
from conceptlearn.data.schema import Attribute, Kind
from conceptlearn.data.table import Array, Table, as_numbers, class_sizes
from conceptlearn.errors import ConceptLearnError, plural
from conceptlearn.model.options import option

# Beyond this ratio of weights, any number passes for a whole one.
MAX_REPEATS = 1e7
# How far from a whole multiple of the least weight a count may be. Chosen default.
MULTIPLE_TOLERANCE = 0.01
# Fractions are read as counts only if this share of the rows has the least. Chosen default.
SHARE_OF_SINGLE_ROWS = 0.1


@dataclass(frozen=True)
class WeightOptions:
    weights: str | Sequence[float] | None = option(None, "how much each example counts")
    class_weights: Literal["balanced"] | Mapping[str, float] | None = option(
        None, "the cost of getting an example of each class wrong"
    )

    def row_weights(self, table: Table) -> tuple[Table, Array | None]:
        """The table, with any column of weights blanked, and the weights of its rows, if any."""
        weights = None
        if isinstance(self.weights, str):
            position = table.schema.position(self.weights)
            attribute = table.schema.attributes[position]
            weights = as_numbers(attribute, table.columns[position])
            table = table.blanked([position])
            if attribute.kind not in (Kind.NUMERIC, Kind.INTEGER) and not attribute.is_boolean:
                raise ConceptLearnError(f"the weights in '{self.weights}' must be numbers.")
        elif self.weights is not None:
            weights = np.asarray(self.weights, float)
        if weights is None:
            return table, None
        if not _are_weights(weights, len(table)):
            message = "give each example one weight, which is not negative or missing."
            if isinstance(self.weights, str):
                bad = plural(int((~(np.isfinite(weights) & (weights >= 0))).sum()), "row")
                message = f"'{self.weights}' is no weight in {bad}. G{message[1:]}"
            raise ConceptLearnError(message)
        return table, _checked(_normalise_weights(weights))

    def example_weights(self, table: Table) -> tuple[Table, Array | None]:
        """Like `row_weights`, but each is multiplied by the weight of its row's class."""
        table, weights = self.row_weights(table)
        if not self.class_weights:
            return table, weights
        sizes = class_sizes(table, weights)
        factors = class_factors(table.schema.target, sizes, self.class_weights)[table.labels]
        if isinstance(self.class_weights, Mapping):
            factors = _normalise_weights(factors)
        return table, _checked(factors if weights is None else factors * weights)

    def class_costs(self, table: Table, weights: Array | None) -> tuple[float, ...]:
        """The cost of an error in each class. Empty if none is given."""
        return self.costs_for(table.schema.target, class_sizes(table, weights)[1:])

    def costs_for(self, target: Attribute, sizes: Array) -> tuple[float, ...]:
        """Like `class_costs`, from the size of each class."""
        if not self.class_weights:
            return ()
        return tuple(class_factors(target, np.append(0, sizes), self.class_weights)[1:].tolist())


def class_factors(target: Attribute, sizes: Array, class_weights: object) -> Array:
    """The weight of each class, by its code. Any but a mapping balances the classes."""
    if not target.is_coded:
        raise ConceptLearnError("a numeric target has no classes to weigh. Drop class_weights.")
    if not isinstance(class_weights, Mapping):
        balanced: Array = sizes.sum() / np.count_nonzero(sizes) / np.where(sizes, sizes, np.inf)
        return balanced
    factors = np.ones(len(sizes))
    for name, factor in class_weights.items():
        factors[target.code_of(named_class(target, name) or 0)] = factor
    return factors


def _checked(weights: Array) -> Array:
    if len(weights) and not weights.any():
        raise ConceptLearnError("all the weights are zero. Give some example a weight.")
    return weights


def _normalise_weights(weights: Array) -> Array:
    """Rescale weights: to whole numbers of rows if they look like counts, or else to mean 1."""
    if not len(used := weights[weights > 0]):
        return weights
    multiples = weights / used.min()
    are_multiples = np.allclose(multiples, multiples.round(), rtol=0, atol=MULTIPLE_TOLERANCE)
    # One row with a tenth of the usual weight does not make ten rows of each of the others.
    is_unit = not (used % 1).any() or np.mean(used == used.min()) >= SHARE_OF_SINGLE_ROWS
    if are_multiples and is_unit and multiples.max() < MAX_REPEATS:
        return np.asarray(multiples.round())
    # Dropping the last bits keeps rounding from breaking ties one way at one scale.
    return np.asarray((weights / used.mean()).astype(np.float32), float)


def _are_weights(weights: Array, rows: int) -> bool:
    return bool(weights.shape == (rows,) and np.isfinite(weights).all() and (weights >= 0).all())
