"""The learners under scikit-learn's conventions. They take frames with text columns as they are."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from conceptlearn.api import KnowledgeBase, load
from conceptlearn.api.rows import asked_rows
from conceptlearn.data.cells import Cells, Distinct, Numbers, Sheet
from conceptlearn.data.frames import frame_sheet
from conceptlearn.data.nominal import cell_term
from conceptlearn.data.options import TableOptions
from conceptlearn.data.table import Array, Table
from conceptlearn.errors import ConceptLearnError
from conceptlearn.model.model import Model
from conceptlearn.model.verdicts import POSITIVE, UNKNOWN
from conceptlearn.version_spaces.model import need_version_space

__all__ = [
    "ForestClassifier",
    "RuleClassifier",
    "ScorecardClassifier",
    "ScorecardRegressor",
    "TreeClassifier",
    "TreeRegressor",
    "VersionSpaceClassifier",
]


class _BadData(ConceptLearnError, ValueError):
    """scikit-learn's callers expect a ValueError."""


@contextmanager
def _as_value_errors() -> Iterator[None]:
    try:
        yield
    except ConceptLearnError as error:
        raise _BadData(error.message, error.location) from None


class _Estimator(BaseEstimator):  # type: ignore[misc]
    """After `fit`, `model_` is the model that `conceptlearn` itself would give."""

    _learner: str
    _names: list[str]
    nominal: Any
    numeric: Any

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _sheet(self, X: Any, reset: bool) -> Sheet:
        if not reset:
            check_is_fitted(self)
        if not hasattr(X, "columns"):
            dtype = object if isinstance(X, list) else None
            X = check_array(X, dtype=dtype, ensure_all_finite=False)
        validate_data(self, X, reset=reset, skip_check_array=True)
        sheet = frame_sheet(X, "X")
        if reset:
            self._names = list(sheet.columns)
        return replace(sheet, columns=dict(zip(self._names, sheet.columns.values(), strict=True)))

    def _fit(self, X: Any, y: Any, **options: Any) -> Self:
        sheet = self._sheet(X, reset=True)
        if y is None:
            name = type(self).__name__
            raise ValueError(f"{name} requires y to be passed, but the target y is None")
        target = str(getattr(y, "name", None) or "class")
        while target in sheet.columns:
            target += "_"
        y = column_or_1d(check_array(y, ensure_2d=False, dtype=None, input_name="y"), warn=True)
        check_consistent_length(range(sheet.rows), y)
        cells = self._target_cells(y)
        sheet = replace(sheet, columns={**sheet.columns, target: lambda: cells})
        stated = TableOptions.of(nominal=self.nominal, numeric=self.numeric)
        numeric = [*stated.numeric, *([target] if isinstance(cells, Numbers) else [])]
        with _as_value_errors():
            base = load(
                sheet,
                target=target,
                nominal=stated.nominal,
                numeric=numeric,
                positive=self._positive(),
            )
            self.model_ = self._learn(base, options)
        return self

    def _target_cells(self, y: Array) -> Cells:
        return Numbers(y.astype(float))

    def _positive(self) -> object:
        return None

    def _learn(self, base: KnowledgeBase, options: dict[str, Any]) -> Any:
        own = {k: v for k, v in self.get_params().items() if k not in ("nominal", "numeric")}
        return base.learn(self._learner, **own, **options)

    def _ask(self, X: Any, method: str) -> Array:
        sheet = self._sheet(X, reset=False)
        with _as_value_errors():
            answers: Array = getattr(self.model_.learned.model, method)(self.model_.code(sheet))
        return answers


class _WithImportances(_Estimator):
    """After `fit`, `feature_importances_` has each column's share in deciding the examples."""

    def _fit(self, X: Any, y: Any, **options: Any) -> Self:
        super()._fit(X, y, **options)
        decided = Counter[int]()
        for model in self._members():
            decided.update(model.importance())
            decided.subtract(model.reads)  # The count of 1 for merely being read.
        positions = self.model_.learned.model.schema.positions
        weights = np.array([decided[positions[n]] if n in positions else 0 for n in self._names])
        self.feature_importances_ = weights / (weights.sum() or 1)
        return self

    def _members(self) -> list[Model]:
        """The models whose importances add up to the estimator's."""
        return [self.model_.learned.model]


class _Weighted(_WithImportances):
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        weights = None if sample_weight is None else np.asarray(sample_weight, float)
        return self._fit(X, y, weights=weights)


class _Regressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    def predict(self, X: Any) -> Array:
        return self._ask(X, "predict")


def _survive_reading(names: list[str]) -> bool:
    """Whether reading would neither merge any of these labels nor take one for a missing value."""
    terms = set(map(cell_term, names))
    return "?" not in terms and len(terms) == len(names)


class _Classifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    def _target_cells(self, y: Array) -> Cells:
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        names = [str(label) for label in self.classes_]
        if _survive_reading(names):
            return Distinct(self.classes_.tolist(), codes + 1, categorical=True)
        return Distinct(
            [repr(numbered) for numbered in enumerate(names)], codes + 1, categorical=True
        )

    def fit(self, X: Any, y: Any) -> Self:
        return self._fit(X, y)

    def predict(self, X: Any) -> Array:
        codes = self._ask(X, "predict")
        labels: Array = self.classes_.take(codes - 1)
        return labels


class _Probabilistic(_Classifier):
    def predict_proba(self, X: Any) -> Array:
        return self._ask(X, "probabilities")


class RuleClassifier(_Weighted, _Probabilistic):
    """A short decision list."""

    _learner = "rules"

    def __init__(
        self,
        max_rules: int = 200,
        max_conditions: int = 12,
        penalty: float = 1.0,
        nominal: Any = None,
        numeric: Any = None,
        min_support: float = 0,
        class_weights: Any = None,
    ) -> None:
        self.nominal, self.numeric = nominal, numeric
        self.max_rules, self.max_conditions, self.penalty = max_rules, max_conditions, penalty
        self.min_support, self.class_weights = min_support, class_weights


class _Scorecard(_Weighted):
    _learner = "scorecard"

    def __init__(
        self,
        total_conditions: int | None = None,
        max_conditions: int = 3,
        penalty: float = 1.0,
        min_support: float = 0,
        increasing: Any = None,
        decreasing: Any = None,
        class_weights: Any = None,
        nominal: Any = None,
        numeric: Any = None,
    ) -> None:
        self.nominal, self.numeric, self.class_weights = nominal, numeric, class_weights
        self.total_conditions, self.max_conditions = total_conditions, max_conditions
        self.penalty, self.min_support = penalty, min_support
        self.increasing, self.decreasing = increasing, decreasing


class ScorecardClassifier(_Scorecard, _Probabilistic):
    """A few rules whose points add up to the odds of a class."""


class ScorecardRegressor(_Regressor, _Scorecard):
    """A few rules whose points add up to a number."""


class _Tree(_Weighted):
    _learner = "tree"

    def __init__(
        self,
        criterion: str = "gain_ratio",
        prune: str = "description_length",
        confidence: float | None = None,
        min_leaf: float = 2,
        min_gain: float = 0,
        max_depth: int | None = None,
        subsets: bool = True,
        class_weights: Any = None,
        seed: int = 0,
        nominal: Any = None,
        numeric: Any = None,
        min_support: float = 0,
    ) -> None:
        self.nominal, self.numeric, self.min_support = nominal, numeric, min_support
        self.criterion, self.prune, self.confidence = criterion, prune, confidence
        self.min_leaf, self.min_gain, self.max_depth = min_leaf, min_gain, max_depth
        self.subsets, self.class_weights, self.seed = subsets, class_weights, seed


class TreeClassifier(_Tree, _Probabilistic):
    """A pruned decision tree."""


class TreeRegressor(_Regressor, _Tree):
    """A pruned tree whose leaves are means."""


class ForestClassifier(_Probabilistic, _WithImportances):
    """A random forest. After `fit`, `oob_score_` is its out-of-bag accuracy."""

    _learner = "forest"

    def __init__(
        self,
        trees: int = 100,
        attributes: int | None = None,
        criterion: str = "gini",
        min_leaf: float = 0,
        max_depth: int | None = None,
        class_weights: Any = None,
        seed: int = 0,
        nominal: Any = None,
        numeric: Any = None,
    ) -> None:
        self.nominal, self.numeric = nominal, numeric
        self.trees, self.attributes, self.criterion = trees, attributes, criterion
        self.min_leaf, self.max_depth = min_leaf, max_depth
        self.class_weights, self.seed = class_weights, seed

    def fit(self, X: Any, y: Any) -> Self:
        self.oob_score_ = self._fit(X, y).model_.learned.model.out_of_bag
        return self

    def _members(self) -> list[Model]:
        return list(self.model_.learned.model.trees)


class VersionSpaceClassifier(_Classifier):
    """A version space for the second of two classes, made to answer about every instance.

    Where its hypotheses disagree, `unknown` decides: "negative", "positive" or "vote". If none
    fits, the best conjunction that a search of `budget` steps finds answers instead.
    """

    def __init__(
        self,
        unknown: str = "negative",
        budget: int = 50_000,
        nominal: Any = None,
        numeric: Any = None,
    ) -> None:
        self.nominal, self.numeric = nominal, numeric
        self.unknown, self.budget = unknown, budget

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _target_cells(self, y: Array) -> Cells:
        self._cells = super()._target_cells(y).distinct()
        if len(self.classes_) > 2:
            raise ValueError("Only binary classification is supported. Use RuleClassifier.")
        return self._cells

    def _positive(self) -> object:
        return self._cells.values[-1]

    def _learn(self, base: KnowledgeBase, options: dict[str, Any]) -> Any:
        if self.unknown not in ("negative", "positive", "vote"):
            raise ValueError(f"unknown is 'negative', 'positive' or 'vote', not {self.unknown!r}.")
        space = base.learn("candidate_elimination")
        model, is_collapsed = need_version_space(space.learned.model), space.status == "collapsed"
        self.best_ = model.search_for_fewest_errors(self.budget) if is_collapsed else None
        return space

    def predict(self, X: Any) -> Array:
        sheet = self._sheet(X, reset=False)
        positive = self._is_positive(
            asked_rows(self.model_.learned, sheet, {}, every_column=True)[1]
        )
        labels: Array = self.classes_[np.where(positive, -1, 0)]
        return labels

    def _is_positive(self, table: Table) -> Array:
        model = self.model_.learned.model
        if self.best_:
            coordinates = model.space.coordinates(table)
            return np.asarray(model.space.covered(self.best_.hypothesis, coordinates))
        verdicts = model.predict(table)
        positive: Array = verdicts == POSITIVE
        is_open = verdicts == UNKNOWN
        if self.unknown == "positive":
            positive[is_open] = True
        elif self.unknown == "vote":
            positive[is_open] = model.probabilities(table.take(is_open))[:, 0] > 0.5
        return positive
