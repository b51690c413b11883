"""Evaluation gives the figures that scikit-learn gives for the same splits."""

import json
from math import sqrt

import numpy as np
import polars as pl
import pytest
from sklearn import metrics
from sklearn.model_selection import KFold, StratifiedKFold

import conceptlearn as cl
from conceptlearn.evaluation.splits import Plan, make_splits
from tests.support.command import EXAMPLES, run
from tests.support.tables import planted, two_rules

FRAME = planted(lambda row: "r" if row["y"] < 25 else two_rules(row), 120, 0.3)
TRUTH = FRAME["label"].to_numpy()
# How a splitter deals the rows depends on the order of the classes.
FIRST_ROW_OF_CLASS = [list(TRUTH).index(label) for label in TRUTH]


def answers(splitter, frame=FRAME, weights=None, **options):
    """The rows that were held out, and what a tree of the other rows says about them."""
    rows, said = [], []
    for train, test in splitter.split(frame, FIRST_ROW_OF_CLASS):
        own = None if weights is None else weights[np.sort(train)]
        model = cl.load(frame[np.sort(train)], **options).learn("tree", weights=own)
        rows += list(test)
        said += list(model.predict(frame[test]))
    return rows, said


def test_the_figures_of_a_model_are_scikit_learns():
    model = cl.load(
        planted(lambda row: "r" if row["y"] < 25 else two_rules(row), 200, 0.4, 1)
    ).learn("tree")
    result, said = model.evaluate(FRAME), model.predict(FRAME)
    labels = [figures.label for figures in result.classes]
    assert result.accuracy == pytest.approx(metrics.accuracy_score(TRUTH, said))
    assert result.confusion == metrics.confusion_matrix(TRUTH, said, labels=labels).tolist()
    ours = [(c.precision, c.recall, c.f_measure, c.examples) for c in result.classes]
    theirs = metrics.precision_recall_fscore_support(TRUTH, said, labels=labels, average=None)
    assert np.transpose(ours) == pytest.approx(np.array(theirs))
    shares = model.probabilities(FRAME)[:, np.argsort(model.classes)]
    assert result.log_loss == pytest.approx(metrics.log_loss(TRUTH, shares))


def test_the_interval_is_wilsons():
    result, n, z = cl.load(FRAME).learn("tree").evaluate(FRAME), len(FRAME), 1.959964
    p = result.accuracy
    middle, half = p + z * z / (2 * n), z * sqrt(p * (1 - p) / n + z * z / (4 * n * n))
    assert result.interval == pytest.approx(
        np.array([middle - half, middle + half]) / (1 + z * z / n)
    )


@pytest.mark.parametrize("weights", [None, np.arange(120) % 4])
def test_cross_validation_pools_the_stratified_folds(weights):
    rows, said = answers(StratifiedKFold(4, shuffle=True, random_state=3), weights=weights)
    given = None if weights is None else weights.tolist()
    result = cl.load(FRAME).evaluate("tree", folds=4, seed=3, weights=given)
    assert result.accuracy == pytest.approx(metrics.accuracy_score(TRUTH[rows], said))


def test_a_hold_out_tests_once_on_its_share():
    base = cl.load(FRAME)
    ((train, test),), _ = make_splits(base.knowledge.state.problem.table, Plan(holdout=0.25))
    assert sorted([*train, *test]) == list(range(120)) and len(test) == 30
    assert all(abs(sum(TRUTH[test] == c) - sum(c == TRUTH) / 4) < 1 for c in set(TRUTH))
    said = cl.load(FRAME[train]).learn("tree").predict(FRAME[test])
    result = base.evaluate("tree", holdout=0.25)
    assert result.accuracy == pytest.approx(metrics.accuracy_score(TRUTH[test], said))


def test_the_errors_for_a_numeric_target_are_scikit_learns():
    frame = FRAME.select("x", "y", z=pl.col("x") * 2.5 + pl.col("y"))
    rows, said = answers(KFold(3, shuffle=True, random_state=0), frame, numeric="z")
    result, truth = cl.load(frame, numeric="z").evaluate("tree", folds=3), frame["z"][rows]
    assert result.absolute_error == pytest.approx(metrics.mean_absolute_error(truth, said))
    assert result.squared_error == pytest.approx(metrics.mean_squared_error(truth, said))
    assert result.r_squared == pytest.approx(metrics.r2_score(truth, said))


def test_the_errors_for_a_numeric_target_are_printed_under_their_usual_names():
    frame = FRAME.select("x", "y", z=pl.col("x") * 2.5 + pl.col("y"))
    text = str(cl.load(frame, numeric="z").evaluate("tree", folds=3, curve=True))
    header = " ".join(text.splitlines()[1].split())
    assert header.startswith("mean absolute error mean squared error root mean squared error")
    assert "tree, root mean squared error as the examples grow:" in text


def test_several_learners_see_the_same_folds():
    kb = cl.load(FRAME)
    together = kb.evaluate({"id3": {"max_depth": 2}, "tree": {}}, folds=3)
    assert together["tree"].to_json() == kb.evaluate("tree", folds=3).to_json()
    assert together["id3"].to_json() == kb.evaluate("id3", folds=3, max_depth=2).to_json()


def test_a_curve_grows_to_the_whole_training_part():
    result = cl.load(planted(two_rules, 200)).evaluate("id3", holdout=0.5, curve=True)
    assert [point.examples for point in result.curve] == [10, 25, 50, 75, 100]
    assert {point.on_training for point in result.curve} == {1}
    assert result.curve[0].on_held_out < result.curve[-1].on_held_out == result.accuracy


def test_a_class_that_the_model_never_saw_counts_as_wrong():
    model = cl.load(pl.DataFrame({"a": list("uv"), "label": list("pq")})).learn("id3")
    result = model.evaluate(pl.DataFrame({"a": list("uvv"), "label": list("pqz")}))
    assert result.confusion == [[1, 0, 0], [0, 1, 0], [0, 1, 0]]
    assert result.classes[2].precision is None


def test_the_command_prints_an_object_for_each_learner():
    options = "--learner", "id3", "--learner", "rules", "--folds", 3, "--json"
    results = json.loads(run("evaluate", EXAMPLES / "play_tennis.csv", *options).out)
    assert [(r["learner"], np.sum(r["confusion"])) for r in results] == [("id3", 14), ("rules", 14)]


@pytest.mark.parametrize(
    "option", [("--folds", 1), ("--folds", 15), ("--holdout", 1.5), ("--seed", -1)]
)
def test_an_impossible_plan_is_bad_input(option):
    status, _, error = run("evaluate", EXAMPLES / "play_tennis.csv", *option)
    assert status == 2
    assert option[0].lstrip("-") in error
