"""The axes of a region plot, and the examples on it."""

from unittest import mock

import numpy as np
import pandas as pd
import pytest

import conceptlearn
from conceptlearn.output.pictures.sampling import painting_order, stratified_rows


def noise(rows=400, columns="abcdefgh"):
    values = np.random.default_rng(1).uniform(size=(rows, len(columns)))
    return pd.DataFrame(values, columns=list(columns))


def learned(frame, is_yes, learner):
    return conceptlearn.load(frame.assign(label=np.where(is_yes, "yes", "no"))).learn(learner)


def axes_of(picture):
    axes = picture.figure.axes[0]
    return axes.get_xlabel(), axes.get_ylabel()


@pytest.mark.parametrize("learner", ["naive_bayes", "svm", "knn", "tree", "rules"])
def test_the_axes_are_the_attributes_that_decide(learner):
    frame = noise()
    assert set(axes_of(learned(frame, frame.e + frame.g > 1, learner).draw("regions"))) == {*"eg"}


def test_the_axes_of_a_number_are_those_that_it_depends_on():
    frame = noise()
    model = conceptlearn.load(frame.assign(price=frame.f + frame.h), numeric=["price"]).learn("knn")
    assert set(axes_of(model.draw("regions"))) == {*"fh"}


def test_a_named_axis_keeps_its_place_and_gets_its_best_partner():
    frame = noise()
    model = learned(frame, frame.e + frame.g > 1, "naive_bayes")
    assert axes_of(model.draw(x="g")) == ("g", "e")
    assert axes_of(model.draw(y="g")) == ("e", "g")


def test_a_number_is_not_drawn_against_its_own_multiple():
    frame = noise().assign(twice=lambda frame: 2 * frame.e)
    model = learned(frame, frame.e > 0.5, "naive_bayes")
    assert set(axes_of(model.draw("regions"))) != {"e", "twice"}


def test_choosing_the_axes_asks_the_model_little():
    frame = noise(5_000, [f"x{n}" for n in range(40)])
    model = learned(frame, frame.x30 > 0.5, "naive_bayes")
    kind = type(model.learned.model)
    with mock.patch.object(kind, "predict", autospec=True, side_effect=kind.predict) as predict:
        assert "x30" in axes_of(model.draw("regions"))
    *choosing, _grid = (len(call.args[1]) for call in predict.call_args_list)
    assert len(choosing) == 2 and sum(choosing) < 2_000


@pytest.mark.parametrize(("rare", "kept"), [(3, 3), (200, 80)])
def test_a_sample_keeps_enough_of_a_rare_class(rare, kept):
    labels = np.repeat([1, 2], [50_000, rare])
    rows, favours_rare_classes = stratified_rows(labels)
    assert favours_rare_classes and np.bincount(labels[rows]).tolist() == [0, 800 - kept, kept]


def test_classes_are_interleaved_and_a_rare_one_lies_on_top():
    labels = np.repeat([1, 2, 3], [2, 400, 400])
    painted = labels[painting_order(labels)]
    assert np.count_nonzero(np.diff(painted)) > 300 and 1 not in painted[:-22]


@pytest.mark.parametrize(("share", "says_so"), [(0.01, True), (0.5, False)])
def test_the_caption_says_when_the_sample_is_not_proportional(share, says_so):
    frame = noise(3_000, "ab")
    caption = learned(frame, frame.a < share, "tree").draw("regions").figure.axes[0].get_title()
    assert "800 of 3,000" in caption and ("rare classes" in caption) == says_so


def test_few_whole_numbers_are_jittered_and_other_numbers_are_not():
    frame = noise(200, "a").assign(calls=np.arange(200) % 5)
    axes = learned(frame, frame.calls > 2, "tree").draw(x="calls", y="a").figure.axes[0]
    calls, a = np.asarray(axes.collections[-1].get_offsets()).T
    assert len(set(calls)) == 200 and "calls jittered" in axes.get_title()
    assert sorted(zip(a, calls.round(), strict=True)) == sorted(
        zip(frame.a, frame.calls, strict=True)
    )
