"""The options of the tree learners."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from conceptlearn.data.coding import named_class
from conceptlearn.data.schema import Kind
from conceptlearn.data.table import Array, Table, as_numbers
from conceptlearn.errors import ConceptLearnError
from conceptlearn.model.options import option
from conceptlearn.trees.workspace import DISTANCE, GAIN, GAIN_RATIO, GINI, Settings

UNLIMITED = 2**31 - 1
# Beyond this ratio of weights, any number passes for a whole one.
MAX_REPEATS = 1e7
# How far from a whole multiple of the least weight a count may be. Chosen default.
MULTIPLE_TOLERANCE = 0.01
# Fractions are read as counts only if this share of the rows has the least. Chosen default.
SHARE_OF_SINGLE_ROWS = 0.1
# The floor of `min_leaf`, so that a branch with no weight never counts.
MIN_BRANCH_WEIGHT = 1e-9
_CRITERIA = {"gain": GAIN, "gain_ratio": GAIN_RATIO, "gini": GINI, "distance": DISTANCE}
_CRITERION = "how splits are compared; a numeric target always uses squared error"
_SUBSETS = "split in two by sets of values, and not into one branch for each value"
# Pruning confidence by table size, interpolated on log scales. A low one prunes a tiny tree to its
# root, and a high one leaves a large tree chance leaves. 0.25 is C4.5's; the rest are chosen.
CONFIDENCE_BY_ROWS = {20: 0.25, 100: 0.05, 2_000: 0.05, 50_000: 5e-4, 1_000_000: 1e-5}
# For regression trees, whatever their size. Chosen default.
CONFIDENCE_FOR_NUMBERS = 0.05
_CONFIDENCE = "the lower, the more is pruned; none suits it to the rows"
_MIN_LEAF = "the fewest examples that two branches must each have"
_PRUNE = "how the grown tree is cut back"
Criterion = Literal["gain", "gain_ratio", "gini", "distance"]
Pruning = Literal["none", "error_based", "reduced_error", "rules"]


@dataclass(frozen=True)
class GrowingOptions:
    criterion: Criterion = option("gain", _CRITERION)
    subsets: bool = option(False, _SUBSETS)
    min_gain: float = option(0.0, "the least gain for which a node is split")
    min_leaf: float = option(0.0, _MIN_LEAF)
    max_depth: int | None = option(None, "the most tests on the way to a leaf")
    costs: Mapping[str, float] | None = option(
        None, "attributes are chosen by gain squared over cost", least=1e-9
    )
    weights: str | Sequence[float] | None = option(None, "how much each example counts")
    class_weights: Literal["balanced"] | Mapping[str, float] | None = option(
        None, "how much each class counts"
    )
    seed: int = option(0, "fixes what is drawn at random")

    def settings(self, table: Table) -> Settings:
        costs = np.ones(len(table.columns) if self.costs else 0)
        for name, cost in (self.costs or {}).items():
            costs[table.schema.position(name)] = cost
        return Settings(
            criterion=_CRITERIA[self.criterion] if table.schema.target.is_coded else GINI,
            binary=self.subsets,
            mdl_penalty=False,
            min_leaf=max(self.min_leaf, MIN_BRANCH_WEIGHT),
            min_gain=self.min_gain,
            max_depth=UNLIMITED if self.max_depth is None else min(self.max_depth, UNLIMITED),
            sampled=UNLIMITED,
            seed=self.seed % UNLIMITED,
            costs=costs,
        )

    def example_weights(self, table: Table) -> tuple[Table, Array | None]:
        """The table, with any column of weights blanked, and the examples' weights, if any."""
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
        if weights is not None and not _are_weights(weights, len(table)):
            message = "give each example one weight, which is not negative or missing."
            raise ConceptLearnError(message)
        weights = None if weights is None else _normalise_weights(weights)
        if self.class_weights:
            factors = self._class_factors(table, weights)[table.labels]
            if isinstance(self.class_weights, Mapping):
                factors = _normalise_weights(factors)
            weights = factors if weights is None else factors * weights
        if weights is not None and len(table) and not weights.any():
            raise ConceptLearnError("all the weights are zero. Give some example a weight.")
        return table, weights

    def _class_factors(self, table: Table, weights: Array | None) -> Array:
        if not (target := table.schema.target).is_coded:
            raise ConceptLearnError("a numeric target has no classes to weigh. Drop class_weights.")
        sizes = np.bincount(table.labels, weights, target.other_code)
        if not isinstance(self.class_weights, Mapping):
            balanced: Array = sizes.sum() / np.count_nonzero(sizes) / np.where(sizes, sizes, np.inf)
            return balanced
        factors = np.ones(len(sizes))
        for name, factor in self.class_weights.items():
            factors[target.code_of(named_class(target, name) or 0)] = factor
        return factors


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


@dataclass(frozen=True)
class Id3Options(GrowingOptions):
    prune: Pruning = option("none", _PRUNE)
    confidence: float | None = option(0.25, _CONFIDENCE, least=1e-6, most=0.5)
    holdout: float = option(0.33, "the share kept back for reduced_error", least=0.01, most=0.9)

    def confidence_for(self, table: Table) -> float:
        if self.confidence or not table.schema.target.is_coded:
            return self.confidence or CONFIDENCE_FOR_NUMBERS
        rows, confidences = np.log(list(CONFIDENCE_BY_ROWS.items())).T
        return float(np.exp(np.interp(np.log(len(table)), rows, confidences)))


@dataclass(frozen=True)
class TreeOptions(Id3Options):
    criterion: Criterion = option("gain_ratio", _CRITERION)
    subsets: bool = option(True, _SUBSETS)
    min_leaf: float = option(2.0, _MIN_LEAF)
    prune: Pruning = option("error_based", _PRUNE)
    confidence: float | None = option(None, _CONFIDENCE, least=1e-6, most=0.5)

    def settings(self, table: Table) -> Settings:
        return super().settings(table)._replace(mdl_penalty=True)


@dataclass(frozen=True)
class ForestOptions(GrowingOptions):
    criterion: Criterion = option("gini", _CRITERION)
    subsets: bool = option(True, _SUBSETS)
    trees: int = option(100, "how many trees vote", least=1, most=100_000)
    attributes: int | None = option(
        None,
        "how many each split chooses from; else the square root, or for numbers a third",
        least=1,
    )
