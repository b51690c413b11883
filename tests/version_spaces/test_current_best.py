"""`current_best` ends with a hypothesis that fits every example, if any does."""

import random
from itertools import product

import pytest

import conceptlearn as cl


def learned(labels):
    text = "".join(f"{'pos' if own else 'neg'}(x({', '.join(row)})). " for row, own in labels)
    return cl.loads(text).learn("current_best")


def test_any_labels_are_fitted_and_some_need_backtracking():
    has_backtracked = []
    for seed in range(25):
        draw = random.Random(seed)
        rows = draw.sample(list(product("pq", "rst", "uv", "wz")), 10)
        labels = [(row, n == 0 or draw.random() < 0.5) for n, row in enumerate(rows)]
        model = learned(labels)
        for row, is_positive in labels:
            assert (model.classify(f"x({', '.join(row)})") == "positive") == is_positive
        has_backtracked.append("Backtrack" in model.worked())
    assert any(has_backtracked)


def test_a_positive_that_a_negative_contradicts_is_left_out():
    with pytest.warns(cl.Notice, match="these positives without a negative: 1"):
        model = learned([("pr", True), ("qs", True), ("pr", False)])
    assert [model.classify(own) for own in ("x(p, r)", "x(q, s)")] == ["negative", "positive"]
