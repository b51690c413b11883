"""The options of the tree learners."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from conceptlearn.data.table import Table
from conceptlearn.errors import ConceptLearnError
from conceptlearn.model.options import option
from conceptlearn.model.weighting import WeightOptions
from conceptlearn.trees.workspace import DISTANCE, GAIN, GAIN_RATIO, GINI, Settings

UNLIMITED = 2**31 - 1
# The floor of `min_leaf`, so that a branch with no weight never counts.
MIN_BRANCH_WEIGHT = 1e-9
# Allowance for rounding, so that 0.07 of 100 rows is 7 and not 8.
ROW_TOLERANCE = 1e-6
_CRITERIA = {"gain": GAIN, "gain_ratio": GAIN_RATIO, "gini": GINI, "distance": DISTANCE}
_CRITERION = "how splits are compared; a numeric target always uses squared error"
_SUBSETS = "split in two by sets of values, and not into one branch for each value"
# Pruning confidence by table size, interpolated on log scales. A low one prunes a tiny tree to its
# root, and a high one leaves a large tree chance leaves. 0.25 is C4.5's; the rest are chosen.
CONFIDENCE_BY_ROWS = {20: 0.25, 100: 0.05, 2_000: 0.05, 50_000: 5e-4, 1_000_000: 1e-5}
# For regression trees, whatever their size. Chosen default.
CONFIDENCE_FOR_NUMBERS = 0.05
_CONFIDENCE = "the lower, the more is pruned by errors; none suits it to the rows"
_MIN_LEAF = "the fewest examples that two branches must each have"
_PRUNE = "how the grown tree is cut back"
Criterion = Literal["gain", "gain_ratio", "gini", "distance"]
Pruning = Literal["none", "description_length", "error_based", "reduced_error", "rules"]


@dataclass(frozen=True)
class GrowingOptions(WeightOptions):
    criterion: Criterion = option("gain", _CRITERION)
    subsets: bool = option(False, _SUBSETS)
    min_gain: float = option(0.0, "the least gain for which a node is split")
    min_leaf: float = option(0.0, _MIN_LEAF)
    max_depth: int | None = option(None, "the most tests on the way to a leaf")
    costs: Mapping[str, float] | None = option(
        None, "attributes are chosen by gain squared over cost", least=1e-9
    )
    seed: int = option(0, "fixes what is drawn at random")

    def settings(self, table: Table) -> Settings:
        costs = np.ones(len(table.columns) if self.costs else 0)
        for name, cost in (self.costs or {}).items():
            costs[table.schema.position(name)] = cost
        criterion = _CRITERIA[self.criterion] if table.schema.target.is_coded else GINI
        return Settings(
            criterion=criterion,
            binary=self.subsets,
            mdl_penalty=False,
            mean_gain_filter=criterion == GAIN_RATIO,
            min_leaf=max(self.min_leaf, MIN_BRANCH_WEIGHT),
            min_gain=self.min_gain,
            max_depth=UNLIMITED if self.max_depth is None else min(self.max_depth, UNLIMITED),
            sampled=UNLIMITED,
            seed=self.seed % UNLIMITED,
            costs=costs,
            test_order=np.zeros(0, np.int64),
        )


@dataclass(frozen=True)
class Id3Options(GrowingOptions):
    prune: Pruning = option("none", _PRUNE)
    confidence: float | None = option(0.25, _CONFIDENCE, least=1e-6, most=0.5)
    holdout: float = option(0.33, "the share kept back for reduced_error", least=0.01, most=0.9)
    validation: str | None = option(None, "a table's file to prune against, by reduced_error")
    order: list[str] | None = option(None, "the attributes to test first, from the root down")
    impure_leaves: Literal["majority", "disjunction"] = option(
        "majority", "how a leaf with several classes is shown; it predicts its majority"
    )

    def __post_init__(self) -> None:
        if self.validation is None:
            return
        if self.prune not in ("reduced_error", type(self).prune):
            raise ConceptLearnError(
                f"a validation table is for prune=reduced_error, not {self.prune}. Drop one option."
            )
        object.__setattr__(self, "prune", "reduced_error")

    def settings(self, table: Table) -> Settings:
        test_order = np.array([table.schema.position(name) for name in self.order or ()], np.int64)
        return super().settings(table)._replace(mean_gain_filter=False, test_order=test_order)

    def prunes_by_bits(self, table: Table) -> bool:
        """Whether description length decides. A numeric target is pruned by its errors."""
        return self.prune == "description_length" and table.schema.target.is_coded

    def min_rows(self, rows: int) -> int:
        """The fewest rows in a leaf, when the tree learns from so many."""
        return 0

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
    prune: Pruning = option("description_length", _PRUNE)
    confidence: float | None = option(None, _CONFIDENCE, least=1e-6, most=0.5)
    min_support: float = option(0.0, "the fewest rows in a leaf; a number below 1 is a share")

    def prunes_by_bits(self, table: Table) -> bool:
        """A confidence means nothing to description length, so it asks for pruning by errors."""
        return self.confidence is None and super().prunes_by_bits(table)

    def min_rows(self, rows: int) -> int:
        least = self.min_support * rows if self.min_support < 1 else self.min_support
        return math.ceil(least - ROW_TOLERANCE)

    def settings(self, table: Table) -> Settings:
        settings = super().settings(table)
        is_ratio = settings.criterion == GAIN_RATIO
        return settings._replace(mdl_penalty=True, mean_gain_filter=is_ratio)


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
