"""Thresholds are as round as the gap between two values allows."""

import pytest

import conceptlearn as cl


def labels_at(learner, low, high, asked):
    frame = {"x": [low - 0.5, low, high, high + 0.5] * 15, "label": list("ppqq") * 15}
    return cl.load(frame, numeric="x").learn(learner).predict({"x": asked}).tolist()


@pytest.mark.parametrize("learner", ["tree", "rules"])
@pytest.mark.parametrize(
    ("low", "high", "threshold"),
    [
        (0, 2e-6, 0),
        (0, 0.01, 0),
        (0, 40, 0),
        (2, 3, 2),
        (-3, -2, -3),
        (10, 30, 20),
        (2.2, 2.8, 2.5),
    ],
)
def test_a_threshold_is_zero_or_whole_where_it_can_be(learner, low, high, threshold):
    assert labels_at(learner, low, high, [threshold, threshold + 1e-9]) == ["p", "q"]


@pytest.mark.parametrize(("low", "high"), [(0, 1), (2, 3)])
def test_id3_keeps_the_midpoint(low, high):
    assert labels_at("id3", low, high, [low + 0.5, low + 0.51]) == ["p", "q"]
