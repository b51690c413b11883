"""The estimators' `feature_importances_`."""

import pickle

import polars as pl
import pytest

from conceptlearn.estimators import ForestClassifier, RuleClassifier, TreeClassifier, TreeRegressor

X = pl.DataFrame(
    {"id": [f"c{n}" for n in range(60)], "same": ["a"] * 60, "color": ["red", "blue"] * 30}
)


@pytest.mark.filterwarnings("ignore::conceptlearn.Notice")
@pytest.mark.parametrize("kind", [RuleClassifier, TreeClassifier, TreeRegressor, ForestClassifier])
def test_the_only_useful_column_has_it_all(kind):
    fitted = kind().fit(X, [0, 1] * 30)
    assert fitted.feature_importances_.tolist() == [0, 0, 1]
    assert pickle.loads(pickle.dumps(fitted)).feature_importances_.tolist() == [0, 0, 1]


def test_a_split_counts_the_rows_that_reach_it():
    both = pl.DataFrame({"a": ["p", "p", "q", "q"] * 10, "b": ["r", "s"] * 20})
    fitted = TreeClassifier().fit(both, ["x", "x", "y", "z"] * 10)
    assert fitted.feature_importances_.tolist() == pytest.approx([40 / 60, 20 / 60])


def test_a_model_that_tests_nothing_has_zeros():
    assert TreeClassifier().fit(X[["same"]], [0, 1] * 30).feature_importances_.tolist() == [0]
