"""The baseline, the ranking figures, the cost and their pictures follow their definitions."""

import json

import numpy as np
import polars as pl
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.model_selection import StratifiedKFold

import conceptlearn as cl
from conceptlearn.errors import ConceptLearnError
from tests.support.command import EXAMPLES, run

ROWS = [("web", "yes")] * 40 + [("web", "no")] * 10 + [("shop", "yes")] * 10
FRAUD = pl.DataFrame(ROWS + [("shop", "no")] * 140, ["channel", "fraud"], orient="row")


def noisy(*cuts):
    """A class for each band of a blurred number."""
    x, blur = np.random.default_rng(0).normal(size=(2, 200))
    return pl.DataFrame({"x": x, "label": np.array(list("abc"))[np.digitize(x + blur, cuts)]})


def one_against_rest(model, frame, label):
    shares = model.probabilities(frame)[:, model.classes.index(label)]
    return (frame["label"] == label).to_numpy(), shares


def expected(model, frame, label):
    pair = one_against_rest(model, frame, label)
    measures = metrics.roc_auc_score, metrics.average_precision_score, metrics.brier_score_loss
    return [measure(*pair) for measure in measures]


def ranking(result):
    return [result.auc, result.average_precision, result.brier]


@pytest.mark.parametrize(
    ("declared", "stated", "label"), [(None, None, "b"), ("a", None, "a"), (None, "a", "a")]
)
def test_two_classes_are_ranked_for_the_positive_or_else_the_rarer(declared, stated, label):
    frame = noisy(1)
    model = cl.load(frame, positive=declared).learn("naive_bayes")
    result = model.evaluate(frame, positive=stated)
    assert result.positive == label
    assert ranking(result) == pytest.approx(expected(model, frame, label))
    assert result.baseline == pytest.approx((frame["label"] == "a").mean())


def test_more_classes_are_averaged_one_against_the_rest():
    frame = noisy(-1, 1)
    model = cl.load(frame).learn("naive_bayes")
    each = [expected(model, frame, label) for label in "abc"]
    assert ranking(model.evaluate(frame)) == pytest.approx(np.mean(each, axis=0))
    assert ranking(model.evaluate(frame.filter(pl.col("label") != "c"))) == [None] * 3


def test_cross_validation_averages_the_folds():
    frame = noisy(1)
    classes = (frame["label"] != frame["label"][0]).to_numpy()
    folds = StratifiedKFold(4, shuffle=True, random_state=0).split(classes, classes)
    each = [
        expected(cl.load(frame[train]).learn("naive_bayes"), frame[test], "b")
        for train, test in folds
    ]
    result = cl.load(frame).evaluate("naive_bayes", folds=4)
    assert ranking(result) == pytest.approx(np.mean(each, axis=0))


def test_a_constant_model_has_an_auc_of_a_half():
    frame = pl.DataFrame({"a": ["u"] * 43, "label": ["p"] * 7 + ["q"] * 36})
    assert cl.load(frame).evaluate("id3", folds=10).auc == 0.5
    assert cl.load(frame).evaluate("id3", folds=43).auc is None


def test_a_model_without_probabilities_has_only_the_baseline():
    result = cl.load(EXAMPLES / "enjoy_sport.cl").evaluate("find_s", folds=2)
    assert (ranking(result), result.baseline, result.cost) == ([None] * 3, 0.75, None)
    with pytest.raises(ConceptLearnError, match="needs probabilities"):
        result.draw("roc")


def test_the_cost_is_the_mean_weight_of_the_errors(tmp_path):
    table, saved = tmp_path / "t.csv", tmp_path / "m.cl"
    FRAUD.write_csv(table)
    model = cl.load(FRAUD).learn("id3")
    model.save(saved)
    command = "evaluate", table, "--model", saved, "--set", "class_weights=[yes-5]"
    assert json.loads(run(*command, "--json").out)[0]["cost"] == pytest.approx((10 * 5 + 10) / 200)
    assert " cost " in run(*command).out
    balanced = metrics.balanced_accuracy_score(FRAUD["fraud"], model.predict(FRAUD))
    assert model.evaluate(FRAUD, class_weights="balanced").cost == pytest.approx(1 - balanced)


def test_shared_class_weights_price_every_learner():
    for result in cl.load(noisy(1)).evaluate(["tree", "knn"], folds=3, class_weights={"b": 4}):
        weights = [4 if figures.label == "b" else 1 for figures in result.classes]
        errors = np.sum(result.confusion, axis=1) - np.diag(result.confusion)
        assert result.cost == pytest.approx(errors @ weights / 200)


@pytest.mark.parametrize("weights", [{"maybe": 2}, {"yes": -1}, "heavy"])
def test_bad_class_weights_are_refused(weights):
    with pytest.raises(ConceptLearnError, match=r"maybe|class_weights"):
        cl.load(FRAUD).learn("id3").evaluate(FRAUD, class_weights=weights)


def drawn(result, kind):
    return result.draw(kind).figure.axes[0].lines[0].get_data()


def test_the_area_under_the_drawn_roc_curve_is_the_auc():
    result = cl.load(noisy(1)).evaluate("naive_bayes", folds=4)
    assert metrics.auc(*drawn(result, "roc")) == pytest.approx(result.auc, abs=1e-3)


def test_lift_takes_tied_examples_evenly():
    shares, lifts = drawn(cl.load(FRAUD).learn("id3").evaluate(FRAUD), "lift")
    assert lifts[shares <= 0.25] == pytest.approx((40 / 50) / (50 / 200))
    assert lifts[-1] == pytest.approx(1)


def test_the_calibration_curve_is_scikit_learns():
    frame = noisy(1)
    model = cl.load(frame).learn("naive_bayes")
    observed, predicted = calibration_curve(
        *one_against_rest(model, frame, "b"), n_bins=10, strategy="uniform"
    )
    assert np.allclose(drawn(model.evaluate(frame), "calibration"), [predicted, observed])


@pytest.mark.parametrize("kind", ["roc", "lift", "calibration"])
def test_the_command_draws_them_for_two_classes_only(kind, tmp_path):
    table, picture = tmp_path / "t.csv", tmp_path / "p.svg"
    noisy(1).write_csv(table)
    assert run("draw", table, kind, "--learner", "naive_bayes", "-o", picture)[0] == 0
    assert picture.exists()
    with pytest.raises(ConceptLearnError, match="two classes"):
        cl.load(noisy(-1, 1)).evaluate("naive_bayes", folds=2).draw(kind)


def test_a_report_on_three_classes_leaves_them_out():
    page = cl.load(noisy(-1, 1)).learn("naive_bayes").report()
    assert "ROC curve" not in page and "Confusion matrix" in page
