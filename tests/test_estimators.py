"""The estimators keep scikit-learn's conventions."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import AdaBoostClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import check_estimator

from conceptlearn.estimators import (
    ForestClassifier,
    RuleClassifier,
    ScorecardClassifier,
    ScorecardRegressor,
    TreeClassifier,
    TreeRegressor,
    VersionSpaceClassifier,
)
from tests.support.tables import planted

CLASSIFIERS = [
    RuleClassifier(),
    ScorecardClassifier(),
    TreeClassifier(),
    ForestClassifier(trees=5),
    VersionSpaceClassifier(),
]
FRAME = planted(lambda row: "pq"[row["a"] == "red"], 100).select("a", "x", "label")


@pytest.mark.parametrize(
    "estimator", [*CLASSIFIERS, TreeRegressor(), ScorecardRegressor()], ids=repr
)
def test_scikit_learns_own_checks_pass(estimator):
    results = check_estimator(estimator, on_fail=None, on_skip=None)
    assert len(results) > 40
    assert {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"} == {}


@pytest.mark.parametrize("estimator", CLASSIFIERS, ids=repr)
@pytest.mark.parametrize("frame", [FRAME, FRAME.to_pandas()], ids=["polars", "pandas"])
def test_text_columns_are_taken_as_they_are_and_survive_pickling(estimator, frame):
    fitted = estimator.fit(frame[["a"]], frame["label"])
    assert list(fitted.feature_names_in_) == ["a"]
    for model in fitted, pickle.loads(pickle.dumps(fitted)):
        assert model.predict(frame[["a"]]).tolist() == list(frame["label"])


@pytest.mark.parametrize(
    "labels", [["b", "a"], ["yes", "Yes"], ["?", ""], [7, -1], ["01", "1"], ["2", "10"]]
)
def test_probabilities_stand_in_the_order_of_the_classes(labels):
    X = pd.DataFrame({"a": ["u", "v"] * 10})
    model = TreeClassifier().fit(X, labels * 10)
    assert model.predict(X[:2]).tolist() == labels
    assert model.classes_[model.predict_proba(X[:2]).argmax(axis=1)].tolist() == labels


def test_a_grid_search_finds_the_depth_that_is_needed():
    frame = FRAME.to_pandas()
    search = GridSearchCV(TreeClassifier(), {"max_depth": [0, 1]}, cv=2)
    assert search.fit(frame[["a", "x"]], frame["label"]).best_params_ == {"max_depth": 1}


@pytest.mark.parametrize(("unknown", "expected"), [("negative", 0), ("positive", 1)])
def test_the_option_unknown_decides_where_hypotheses_disagree(unknown, expected):
    model = VersionSpaceClassifier(unknown).fit(np.array([["a", "x"], ["b", "y"]]), [1, 0])
    assert model.predict(np.array([["a", "y"]])).tolist() == [expected]


def test_adaboost_improves_on_one_stump():
    points = np.random.default_rng(0).uniform(-1, 1, (300, 2))
    labels = points.sum(axis=1) > 0
    stump = TreeClassifier(max_depth=1)
    boosted = AdaBoostClassifier(stump, n_estimators=20).fit(points, labels)
    assert stump.fit(points, labels).score(points, labels) < 0.85 < boosted.score(points, labels)
