"""Predicted against actual values."""

import numpy as np
import pandas as pd
import pytest

import conceptlearn
from tests.support.command import EXAMPLES


def evaluation(copies):
    """A model that answers 10.5 or 30.5, and a test on which it is always out by 2."""
    frame = pd.DataFrame({"size": ["small", "large"] * 20, "price": [10.5, 30.5] * 20})
    test = pd.DataFrame({"size": ["small", "large"] * copies, "price": [8.5, 32.5] * copies})
    return conceptlearn.load(frame, numeric=["price"]).learn("tree").evaluate(test)


def test_it_is_the_default_for_numbers_and_has_actual_across():
    picture = evaluation(1).draw()
    axes = picture.figure.axes[0]
    assert axes.collections[0].get_offsets().tolist() == [[8.5, 10.5], [32.5, 30.5]]
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("actual price", "predicted price")
    assert np.array_equal(*axes.lines[0].get_data())
    assert f"absolute error is 2, and R squared is {1 - 2**2 / 12**2:.3f}" in picture.description


def test_a_large_table_is_sampled():
    picture = evaluation(50_000).draw("predicted")
    assert "800 of 100,000 examples" in picture.description and len(picture.svg()) < 200_000


@pytest.mark.parametrize("kind", ["confusion", "roc", "lift", "calibration"])
def test_pictures_of_classes_advise_it(kind):
    with pytest.raises(conceptlearn.ConceptLearnError, match="Draw the picture 'predicted'"):
        evaluation(1).draw(kind)


def test_classes_are_refused():
    result = conceptlearn.load(EXAMPLES / "play_tennis.csv").evaluate("id3", folds=2)
    with pytest.raises(conceptlearn.ConceptLearnError, match="is for a numeric target"):
        result.draw("predicted")
