"""Naive Bayes, against Mitchell's figures and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import softmax
from sklearn.naive_bayes import CategoricalNB, GaussianNB

import conceptlearn as cl
from tests.statistical.samples import answers, blobs, frame
from tests.support.command import EXAMPLES

DAY = "row(sunny, cool, high, strong)"


@pytest.fixture
def tennis():
    kb = cl.load(EXAMPLES / "play_tennis.csv")
    kb.learn("naive_bayes", smoothing=0)
    return kb


def test_why_gives_mitchells_products(tennis):
    products = dict(answers(tennis, f"why({DAY}, product(Class, P))"))
    assert products == approx({"yes": 0.0053, "no": 0.0206}, abs=5e-5)
    assert answers(tennis, f"probability({DAY}, no, P)") == [(approx(0.795, abs=5e-4),)]


def test_why_gives_the_prior_and_each_factor(tennis):
    assert answers(tennis, f"why({DAY}, prior(yes, P))") == [(approx(9 / 14, 1e-5),)]
    factors = dict(answers(tennis, f"why({DAY}, factor(no, Name = _, P))"))
    assert factors == approx({"outlook": 0.6, "temperature": 0.2, "humidity": 0.8, "wind": 0.6})


@pytest.mark.parametrize("outlook", ["?", "foggy"])
def test_a_missing_or_unseen_value_is_no_evidence(tennis, outlook):
    goal = f"why(row({outlook}, cool, high, strong), product(no, P))"
    assert answers(tennis, goal) == [(approx(5 / 14 * 0.2 * 0.8 * 0.6, 1e-5),)]


def test_an_example_with_a_gap_counts_for_its_other_attributes():
    kb = cl.loads("example(p(u, 1), a). example(p(?, 3), a). example(p(v, ?), a). neg(p(v, 9)).")
    kb.learn("naive_bayes", smoothing=0)
    factors = dict(answers(kb, "why(p(u, 2), factor(a, Name = _, P))"))
    assert factors == approx({"a1": 1 / 2, "a2": (2 * np.pi) ** -0.5}, 1e-5)


@pytest.mark.parametrize("smoothing", [0.1, 1, 5])
def test_mixed_columns_multiply_scikit_learns_two_models(smoothing):
    points, classes = blobs(50)
    codes = np.random.default_rng(0).integers(3, size=(50, 1))
    table = frame(points, colour=np.array(["red", "green", "blue"])[codes[:, 0]], y=classes)
    numbers = GaussianNB(var_smoothing=0).fit(points, classes)
    names = CategoricalNB(alpha=smoothing).fit(codes, classes)
    logs = numbers.predict_joint_log_proba(points) + names.predict_joint_log_proba(codes)
    expected = softmax(logs - names.class_log_prior_, axis=1)
    model = cl.load(table).learn("naive_bayes", smoothing=smoothing)
    assert model.probabilities(table) == approx(expected)


def test_a_number_that_never_varies_in_a_class_still_separates():
    table = pd.DataFrame({"x": [1, 1, 5, 5], "same": 7, "y": [*"aabb"]})
    model = cl.load(table).learn("naive_bayes")
    assert [model.classify([x, 8]) for x in (2, 4)] == ["a", "b"]
