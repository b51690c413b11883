"""Given starts and worked solutions, against the algorithms as the books state them."""

import re

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.distance import cdist
from scipy.stats import norm

import conceptlearn as cl
from tests.statistical.samples import answers, blobs, frame, labelled, mixed

pytestmark = pytest.mark.filterwarnings("ignore:the last column", "ignore:the target")

LINE = np.array([2, 4, 10, 12, 3, 20, 30, 11, 25.0])
FEW, CLASSES = blobs(12)


def rows_named(text, name):
    """The numbers of each table row that begins with this name."""
    found = re.findall(rf"^ *{re.escape(name)}((?: +[-\d.e+]+)+)$", text, re.M)
    return np.array([list(map(float, row.split())) for row in found])


def on_a_line(numbers):
    return cl.load(frame(np.c_[numbers], y="any"), target="y")


def steps_of(model):
    return model.worked().partition("\nResult\n")[0]


def test_kmeans_shows_the_centres_that_a_hand_computes_and_names_a_tie():
    model = on_a_line(LINE).learn("kmeans", start=[2, 4], scale=False)
    expected = [[2, 4], [2.5, 16], [3, 18], [4.75, 19.6], [7, 25]]
    assert rows_named(steps_of(model), "x0").tolist() == expected
    assert "c1 (ties with c2)" in model.worked()


@pytest.mark.parametrize("iterations", [1, 2, 5])
def test_kmeans_takes_its_start_in_the_tables_units(iterations):
    centres = FEW[:3] + 1
    kb = cl.load(frame(FEW))
    kb.learn("kmeans", start=centres, iterations=iterations)
    for _ in range(iterations):
        labels = cdist(FEW, centres, "seuclidean", V=FEW.var(axis=0)).argmin(axis=1)
        centres = np.array([FEW[labels == n].mean(axis=0) for n in range(3)])
    found = answers(kb, "detail(centre(_, row(X, Y)))")
    assert np.array(sorted(found)) == approx(np.array(sorted(centres.tolist())), 1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_the_steps_from_a_random_start_end_in_the_model(seed):
    kb = cl.load(frame(blobs(30, 3, seed)[0]))
    steps = steps_of(kb.learn("kmeans", seed=seed))
    centres = np.ravel(answers(kb, "detail(centre(_, row(X, _)))"))
    assert rows_named(steps, "x0")[-1] == approx(centres, 1e-3)
    model = (kb := cl.load(frame(blobs(30, 1, seed)[0]))).learn("em", seed=seed, iterations=5)
    means = re.findall(r"(\S+) \+-", re.search(r"^x0.*", str(model), re.M)[0])
    assert rows_named(steps_of(model), "mean of x0")[-1] == approx(list(map(float, means)), 1e-3)


@pytest.mark.parametrize("mixture", ["gaussian", "independent"])
def test_em_shows_each_e_and_m_step(mixture):
    options = {"start": [3, 20], "deviation": 5, "iterations": 3, "mixture": mixture}
    steps = steps_of(on_a_line(LINE).learn("em", **options))
    weights, means, variances = np.array([0.5, 0.5]), np.array([3, 20]), np.array([25, 25])
    for iteration in range(3):
        shares = weights * norm.pdf(LINE[:, None], means, variances**0.5)
        shares /= shares.sum(axis=1, keepdims=True)
        weights, means = shares.mean(axis=0), LINE @ shares / shares.sum(axis=0)
        variances = ((LINE[:, None] - means) ** 2 * shares).sum(axis=0) / shares.sum(axis=0)
        assert rows_named(steps, "3")[iteration] == approx(shares[2], abs=1e-4)
        assert rows_named(steps, "mean of x0")[iteration + 1] == approx(means, 1e-3)
        assert rows_named(steps, "variance of x0")[iteration + 1] == approx(variances, 1e-3)


def test_a_hierarchy_shows_each_merge_or_split():
    kb = on_a_line([0, 1, 4, 10, 12])
    merges = kb.learn("hierarchical", linkage="complete", scale=False).worked()
    assert "Merge 3: {1, 2} and {3}, at 4." in merges
    assert "Merge 4: {1, 2, 3} and {4, 5}, at 12." in merges
    splits = kb.learn("hierarchical", direction="top_down", scale=False).worked()
    assert "Split 2: {1, 2, 3}, with the sum of squares 8.667, into {1, 2} and {3}." in splits


@pytest.mark.parametrize("learner", ["perceptron", "voted_perceptron"])
def test_a_perceptron_shows_the_updates_of_exact_arithmetic(learner):
    points, signs = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), [-1, -1, -1, 1]
    tenths, expected = np.array([3, 1, -2]), []
    for point, sign in 20 * list(zip(np.c_[points, [1] * 4], signs, strict=True)):
        if sign * tenths @ point <= 0:
            tenths = tenths + sign * point
            expected.append(list(tenths / 10))
    kb = labelled(points, ["a", "a", "a", "b"])
    model = kb.learn(learner, start=[0.3, 0.1, -0.2], rate=0.1, scale=False, seed=None)
    shown = re.findall(r"\d +\((\S+), (\S+)\) +(\S+)$", model.worked(), re.M)
    assert [list(map(float, row)) for row in shown] == expected
    assert "only to a start at 0" in str(model)


def test_a_linear_svm_prints_the_w_and_b_of_its_scores():
    kb = labelled(FEW + 50, np.where(CLASSES == "a", "a", "b"))
    text = str(kb.learn("svm", kernel="linear"))
    w0, w1, b = (rows_named(text, name).item() for name in ("w: x0", "w: x1", "b"))
    ((score,),) = answers(kb, "why(row(51, 48), score(_, _, S))")
    assert 51 * w0 + 48 * w1 + b == approx(score, abs=1e-3)


def test_an_svms_picture_rings_the_support_vectors_and_draws_the_margin():
    kb = labelled([[0, 0], [-2, 1], [4, 0], [7, 2]], ["a", "a", "b", "b"])
    axes = kb.learn("svm", kernel="linear", c=1000).draw(x="x0", y="x1").figure.axes[0]
    *_, boundary, margin, rings = axes.collections
    assert rings.get_offsets().tolist() == [[0, 0], [4, 0]]
    for path, x in zip([*boundary.get_paths(), *margin.get_paths()], [2, 0, 4], strict=True):
        assert path.vertices[:, 0] == approx(x, abs=1e-2)


@pytest.mark.parametrize("learner", ["kmeans", "em", "hierarchical"])
@pytest.mark.parametrize("k", [1, 3])
def test_steps_are_shown_with_names_and_gaps_but_not_for_a_large_table(learner, k):
    assert "Result" in cl.load(mixed(24)).learn(learner, k=k).worked("latex")
    with pytest.raises(cl.ConceptLearnError, match="at most 40 examples"):
        cl.load(mixed(41)).learn(learner, k=k).worked()


def test_kmeans_shows_an_empty_cluster():
    model = on_a_line(LINE).learn("kmeans", start=[2, 400], scale=False)
    assert "An empty cluster" in model.worked()


@pytest.mark.parametrize(
    ("learner", "options", "message"),
    [
        ("kmeans", "start([1, 2])", "2 numbers for each cluster, in this order: x0, x1"),
        ("kmeans", "start([[1, 2], [3]])", "a list of numbers"),
        ("kmeans", "start([row(1, 2)])", "a list of numbers"),
        ("kmeans", "start([])", "start is empty"),
        ("kmeans", "start([[1, 2]]), k(2)", "k is 2, but start has 1 point"),
        ("em", "deviation(1)", "goes with start"),
        ("perceptron", "start([1, 2])", "3 numbers, in this order: x0, x1, bias"),
    ],
)
def test_a_bad_start_is_refused(learner, options, message):
    kb = labelled(FEW, CLASSES) if learner == "perceptron" else cl.load(frame(FEW))
    with pytest.raises(cl.ConceptLearnError, match=message):
        list(kb.query(f"learn({learner}, [{options}])"))


def test_a_saved_model_that_had_a_start_opens(tmp_path):
    cl.load(frame(FEW)).learn("kmeans", start=FEW[:2]).save(tmp_path / "model.cl")
    assert answers(cl.load(tmp_path / "model.cl"), "detail(centre(C, _))") == [("c1",), ("c2",)]
