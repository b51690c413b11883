"""Every statistical learner through files, the command and Python, and described as rules."""

import csv
import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import conceptlearn as cl
from conceptlearn.errors import ConceptLearnError
from tests.statistical.samples import answers, blobs, frame, labelled, mixed
from tests.support.command import run

pytestmark = pytest.mark.filterwarnings("ignore:the last column")

CLASSIFIERS = ["knn", "naive_bayes", "perceptron", "voted_perceptron", "svm"]
CLUSTERINGS = ["kmeans", "em", "hierarchical"]
TABLE = mixed().drop(columns="noise")
AWKWARD = pd.DataFrame(
    {"x": [0, None, 5, None], "colour": ["pink", "blue", None, None], "kind": [*"acb", None]}
)


@pytest.fixture
def table_file(tmp_path):
    TABLE.to_csv(path := tmp_path / "table.csv", index=False)
    return path


def reopened(model, folder):
    model.save(folder / "model.cl")
    return cl.load_model(folder / "model.cl")


@pytest.mark.parametrize("learner", CLASSIFIERS + CLUSTERINGS)
def test_a_saved_model_answers_alike_on_missing_and_unseen_values(learner, tmp_path):
    model, rows = cl.load(TABLE).learn(learner), pd.concat([TABLE, AWKWARD])
    again = reopened(model, tmp_path)
    assert list(again.predict(rows)) == list(model.predict(rows))
    assert list(again.explain(AWKWARD)) == list(model.explain(AWKWARD))
    assert str(again) == str(model)


@pytest.mark.parametrize(
    ("learner", "options"),
    [
        ("knn", {"weighting": "shepard"}),
        ("lwr", {"k": None, "bandwidth": 0.5}),
        ("density", {"window": "cube"}),
        ("density", {"window": "neighbours"}),
        ("em", {"mixture": "gaussian"}),
        ("hierarchical", {"direction": "top_down", "k": 1}),
    ],
)
def test_a_saved_model_of_numbers_answers_exactly_alike(learner, options, tmp_path):
    points = blobs(30)[0]
    model = labelled(points, points.prod(axis=1)).learn(learner, **options)
    rows = frame([*points + 0.1, [np.nan, 1]], y=1.0)
    assert list(reopened(model, tmp_path).predict(rows)) == list(model.predict(rows))


@pytest.mark.parametrize("learner", CLASSIFIERS + CLUSTERINGS)
def test_the_command_learns_saves_and_predicts(learner, table_file, tmp_path):
    assert run("learn", table_file, "--learner", learner, "-o", tmp_path / "m.cl").status == 0
    rows = list(csv.DictReader(run("predict", tmp_path / "m.cl", table_file).out.splitlines()))
    expected = ["a", "b", "c"] if learner in CLASSIFIERS else ["c1", "c2", "c3"]
    assert [row["prediction"] for row in rows[21:]] == expected * 13


@pytest.mark.parametrize("learner", CLASSIFIERS)
def test_cross_validation_finds_an_easy_table_easy(learner, table_file):
    status, out, _ = run("evaluate", table_file, "--learner", learner, "--folds", 3, "--json")
    assert status == 0
    assert json.loads(out)[0]["accuracy"] > 0.9


@pytest.mark.parametrize(
    ("learner", "options", "message"),
    [
        ("lwr", {}, "lwr predicts numbers, but kind is a class"),
        ("density", {}, "'colour' is nominal"),
        ("em", {"mixture": "gaussian"}, "needs a number in every cell"),
        ("knn", {"k": 0}, "k takes a whole number from 1"),
        ("knn", {"weighting": "far"}, "plain, distance or shepard"),
        ("knn", {"attribute_weights": {"z": 1}}, "'z' is not an attribute"),
        ("knn", {"attribute_weights": {"x": -1}}, "attribute_weights takes"),
        ("naive_bayes", {"smoothing": -1}, "smoothing takes a number from 0"),
        ("perceptron", {"k": 3}, "'k' is not an option of perceptron"),
        ("svm", {"kernel": "rbf"}, "linear, polynomial or radial"),
        ("svm", {"c": 0}, "c takes a number"),
        ("hierarchical", {"direction": "top_down", "linkage": "single"}, "linkage is for"),
        *((learner, {"k": 61}, "61 clusters need 61 examples") for learner in CLUSTERINGS),
    ],
)
def test_what_does_not_fit_the_learner_is_refused(learner, options, message):
    with pytest.raises(ConceptLearnError, match=message):
        cl.load(TABLE).learn(learner, **options)


@pytest.mark.parametrize("learner", CLASSIFIERS[1:])
def test_a_numeric_target_is_refused_where_classes_are_needed(learner):
    with pytest.raises(ConceptLearnError, match="predicts classes, but y is a number"):
        labelled([[1], [2]], [0.5, 1.5]).learn(learner)


@pytest.mark.parametrize("learner", CLASSIFIERS)
def test_examples_without_a_class_are_refused(learner):
    with pytest.raises(ConceptLearnError, match="needs a class for every example"):
        cl.loads("example(p(1), a). example(p(2), b). example(p(3)).").learn(learner)


@pytest.mark.parametrize("learner", CLUSTERINGS)
def test_described_clusters_are_named_concepts(learner):
    kb = cl.load(TABLE)
    kb.learn(learner)
    assert answers(kb, "describe_model([names([low, high, middle])], F)")[0][0] > 0.9
    assert answers(kb, "cluster(row(5, green, b), Name)") == [("high",)]


def test_the_command_saves_a_description_that_can_be_queried(table_file, tmp_path):
    model, rules = tmp_path / "model.cl", tmp_path / "rules.cl"
    run("learn", table_file, "--learner", "kmeans", "-o", model)
    out = run("describe-model", model, table_file, "--names", "low,high,middle", "-o", rules).out
    assert "on 15 held-out rows" in out
    assert run("query", rules, "cluster(row(2, blue, c), Name)").out.strip() == "Name = middle"


@pytest.mark.parametrize("learner", [*CLASSIFIERS, "forest"])
def test_fidelity_foretells_the_agreement_on_new_rows(learner):
    model = labelled(*blobs(400)).learn(learner, **({"trees": 3} if learner == "forest" else {}))
    rules, new = model.describe(), frame(blobs(600, seed=1)[0])
    assert rules.fidelity == approx(np.mean(rules.predict(new) == model.predict(new)), abs=0.07)
    assert rules.fidelity > 0.8


def test_rules_follow_the_model_and_not_the_labels():
    points, classes = blobs(40)[0], np.where(np.arange(40) % 4, "common", "rare")
    rules = labelled(points, classes).learn("knn", k=40).describe()
    assert rules.fidelity == 1
    assert set(rules.predict(frame(points))) == {"common"}


def test_memorised_noise_has_the_fidelity_of_guessing():
    random = np.random.default_rng(0)
    model = labelled(random.random((400, 2)), random.choice(["a", "b"], 400)).learn("knn", k=1)
    assert model.describe().fidelity == approx(0.5, abs=0.15)


def test_a_model_of_numbers_is_described_with_r_squared():
    points = np.arange(200.0)[:, None] % 2
    rules = labelled(points, 10 * points[:, 0]).learn("lwr", k=None).describe()
    assert rules.fidelity == approx(1)
    assert rules.predict(frame([[0], [1]])) == approx([0, 10], abs=1e-6)


@pytest.mark.parametrize("names", [["a", "b"], ["a", "a", "b"]])
def test_each_cluster_needs_a_name_of_its_own(names):
    with pytest.raises(ConceptLearnError, match="give 3 different names"):
        cl.load(TABLE).learn("kmeans").describe(names=names)


def test_a_model_of_numbers_takes_no_names():
    with pytest.raises(ConceptLearnError, match="gives numbers, which take no names"):
        labelled(np.eye(4), np.arange(4.0)).learn("knn").describe(names=["a"])
