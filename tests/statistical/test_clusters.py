"""k-means, hierarchies and mixtures, against their definitions, SciPy and scikit-learn."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.spatial.distance import cdist
from sklearn.mixture import GaussianMixture

import conceptlearn as cl
from tests.statistical.samples import answers, blobs, frame, groups, mixed

pytestmark = pytest.mark.filterwarnings("ignore:the last column")

POINTS, CLASSES = blobs(spread=0.4)
FEW = blobs(12)[0]


def scatter(points):
    return ((points - points.mean(axis=0)) ** 2).sum()


LINKAGES = {
    "single": lambda a, b: cdist(a, b).min(),
    "complete": lambda a, b: cdist(a, b).max(),
    "average": lambda a, b: cdist(a, b).mean(),
    "ward": lambda a, b: (2 * (scatter(np.vstack([a, b])) - scatter(a) - scatter(b))) ** 0.5,
}


def likelihoods(kb):
    return np.ravel(answers(kb, "detail(log_likelihood(_, L))"))


def test_kmeans_gives_each_groups_mean_and_the_example_nearest_to_it():
    kb = cl.load(frame(POINTS))
    kb.learn("kmeans")
    means = np.array([POINTS[label == CLASSES].mean(axis=0) for label in "abc"])
    assert np.array(answers(kb, "detail(centre(_, row(X, Y)))")) == approx(means, 1e-5)
    nearest = cdist(means, POINTS, "seuclidean", V=POINTS.var(axis=0)).argmin(axis=1)
    assert np.array(answers(kb, "detail(representative(_, row(X, Y)))")) == approx(POINTS[nearest])


def test_kmeans_finds_the_split_with_the_least_scatter():
    points = FEW[:8]
    splits = [np.array([True, *rest]) for rest in product([True, False], repeat=7) if not all(rest)]
    best = min(splits, key=lambda split: scatter(points[split]) + scatter(points[~split]))
    model = cl.load(frame(points)).learn("kmeans", k=2, scale=False)
    assert groups(model.predict(frame(points))) == groups(best)


@pytest.mark.parametrize("linkage", LINKAGES)
def test_bottom_up_always_merges_the_nearest_two(linkage):
    clusters, heights, cuts = {frozenset([n]) for n in range(len(FEW))}, [], {}
    while len(clusters) > 1:
        pairs = combinations(clusters, 2)
        height, a, b = min((LINKAGES[linkage](FEW[[*a]], FEW[[*b]]), a, b) for a, b in pairs)
        clusters = clusters - {a, b} | {a | b}
        heights.append(height)
        cuts[len(clusters)] = clusters
    kb = cl.load(frame(FEW))
    model = kb.learn("hierarchical", k=4, linkage=linkage, scale=False)
    assert groups(model.predict(frame(FEW))) == cuts[4]
    assert np.ravel(answers(kb, "detail(merge(_, _, Height))")) == approx(heights, 1e-5)


def test_top_down_halves_the_most_scattered_cluster():
    points = np.array([[0], [1], [2], [100], [101], [120], [121]])
    kb = cl.load(frame(points, flat=0))
    model = kb.learn("hierarchical", direction="top_down", scale=False)
    assert list(model.predict(frame(points, flat=0))) == ["c1"] * 3 + ["c2"] * 2 + ["c3"] * 2
    merges = [({a, b}, height) for a, b, height in answers(kb, "detail(merge(A, B, Height))")]
    assert merges == [
        ({2, 3}, approx(scatter(points[3:]) ** 0.5, 1e-5)),
        ({1, 4}, approx(scatter(points) ** 0.5, 1e-5)),
    ]


def test_tied_distances_still_give_k_clusters():
    table = frame([[0], [1], [2], [3], [4]], flat=0)
    assert len(set(cl.load(table).learn("hierarchical", linkage="single").predict(table))) == 3


def test_a_gaussian_mixture_is_that_of_scikit_learn():
    points = POINTS @ [[1, 2], [0, 1]]
    theirs = GaussianMixture(3, n_init=3, random_state=0).fit(points)
    kb = cl.load(frame(points))
    between = np.linspace(points[0], points[1], 40)
    expected = theirs.predict_proba(between)[:, theirs.predict(points[:3])]
    assert kb.learn("em").probabilities(frame(between)) == approx(expected, abs=1e-3)
    assert likelihoods(kb)[-1] == approx(theirs.score(points) * len(points), 1e-4)


def test_a_gaussian_mixture_ignores_a_missing_number():
    model = cl.load(frame(POINTS)).learn("em")
    own = np.array([POINTS[label == CLASSES, 0] for label in "abc"])
    bells = np.exp(-((1 - own.mean(axis=1)) ** 2) / own.var(axis=1) / 2) / own.std(axis=1)
    assert model.probabilities(frame([[1, np.nan]]))[0] == approx(bells / bells.sum(), abs=1e-3)


def test_a_nominal_mixture_reaches_the_likelihood_of_two_pure_groups():
    table = pd.DataFrame([[*"abc"]] * 6 + [[*"xyz"]] * 2, columns=[*"pqr"])
    kb = cl.load(table)
    assert list(kb.learn("em", k=2).predict(table)) == ["c1"] * 6 + ["c2"] * 2
    assert likelihoods(kb)[-1] == approx(6 * np.log(3 / 4) + 2 * np.log(1 / 4), abs=1e-3)
    assert answers(kb, "why(row(?, ?, ?), membership(c1, P))") == [(approx(3 / 4, abs=1e-3),)]


@pytest.mark.parametrize("k", [2, 4])
@pytest.mark.parametrize(
    ("table", "mixture"),
    [
        (frame(blobs(spread=3)[0]), "gaussian"),
        (frame(blobs(spread=3)[0]), "independent"),
        (pd.DataFrame(np.random.default_rng(0).choice([*"abc"], (50, 3)), columns=[*"pqr"]), None),
        (mixed(), None),
    ],
    ids=["gaussian", "numbers", "names", "mixed"],
)
def test_the_log_likelihood_never_falls(table, mixture, k):
    kb = cl.load(table)
    kb.learn("em", k=k, mixture=mixture, iterations=40)
    steps = np.diff(likelihoods(kb))
    assert steps.min() > -1e-8
    assert steps.sum() > 0


@pytest.mark.parametrize("learner", ["kmeans", "em", "hierarchical"])
def test_the_last_column_counts_unless_it_is_the_target(learner):
    table = pd.DataFrame({"x": [0, 1, 10, 11], "last": [0, 100, 0, 100]})
    options = {"k": 2} if learner == "em" else {"k": 2, "scale": False}
    named = cl.load(table, target="last").learn(learner, **options)
    assert list(named.predict(table[["x"]])) == ["c1", "c1", "c2", "c2"]
    table = table.assign(x=[0, 0, 0, 0])
    assert list(cl.load(table).learn(learner, **options).predict(table)) == ["c1", "c2"] * 2


@pytest.mark.parametrize("learner", ["kmeans", "hierarchical"])
def test_unscaled_numbers_far_from_zero_keep_their_clusters(learner):
    table = frame(1.7e9 + np.array([[0], [1], [2], [10], [11], [12]]), flat=0)
    model = cl.load(table).learn(learner, k=2, scale=False)
    assert list(model.predict(table)) == ["c1"] * 3 + ["c2"] * 3
