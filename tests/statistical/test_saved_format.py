"""Models that version 0.1.0 saved still open, and predict as their learners define."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import norm

import conceptlearn as cl

SAVED = Path(__file__).parents[1] / "model" / "format_1"
# Their examples. The classes are a, a, a, b, b, b, and the number is 2x + 1.
EXAMPLES = pd.DataFrame({"x": [0, 1, 2, 10, 11, 12], "colour": ["red"] * 3 + ["blue"] * 3})
NEW = np.array([-1, 1.5, 7, 13])


def predictions(learner, rows):
    return list(cl.load_model(SAVED / f"{learner}.cl").predict(rows))


@pytest.mark.parametrize("learner", ["knn", "naive_bayes", "perceptron", "voted_perceptron", "svm"])
def test_a_classifier_gives_its_training_labels(learner):
    assert predictions(learner, EXAMPLES) == [*"aaabbb"]


@pytest.mark.parametrize("learner", ["kmeans", "em", "hierarchical"])
def test_a_clustering_parts_the_two_groups(learner):
    assert predictions(learner, EXAMPLES) == ["c1"] * 3 + ["c2"] * 3


def test_a_local_regression_follows_the_line():
    assert predictions("lwr", pd.DataFrame({"x": NEW})) == approx(2 * NEW + 1)


def test_a_density_is_the_mean_of_bells_of_width_two():
    bells = norm.pdf(NEW[:, None], EXAMPLES["x"], 2)
    assert predictions("density", pd.DataFrame({"x": NEW})) == approx(bells.mean(axis=1))
