"""Forests are seeded, score themselves out of bag, and survive saving."""

import re

import numpy as np
import pytest

import conceptlearn as cl
from tests.support.tables import planted, two_rules

FRAME = planted(two_rules, 150, 0.1)


def out_of_bag(model):
    return float(re.search(r"Out-of-bag .*: (\S+)", str(model))[1])


def test_the_seed_decides_the_forest():
    first, again, other = (
        cl.load(FRAME).learn("forest", trees=7, seed=seed).probabilities(FRAME)
        for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    assert first.sum(axis=1) == pytest.approx(1)


def test_the_out_of_bag_score_is_not_fooled_by_memorized_noise():
    noise = planted(lambda row: "pq"[row["x"] % 2], 200, noise=1)
    model = cl.load(noise).learn("forest", trees=15)
    assert model.evaluate(noise).accuracy > 0.9
    assert out_of_bag(model) == pytest.approx(0.5, abs=0.12)


def test_the_out_of_bag_score_estimates_the_accuracy_on_new_rows():
    model = cl.load(FRAME).learn("forest", trees=25)
    accuracy = model.evaluate(planted(two_rules, 500, 0.1, seed=1)).accuracy
    assert accuracy > 0.8
    assert out_of_bag(model) == pytest.approx(accuracy, abs=0.08)


@pytest.mark.parametrize("target", ["label", "y"])
def test_a_reopened_forest_gives_the_same_answers(tmp_path, target):
    model = cl.load(FRAME, target=target, numeric="y").learn("forest", trees=4)
    model.save(tmp_path / "forest.cl")
    reopened, new = cl.load_model(tmp_path / "forest.cl"), planted(two_rules, 100, seed=2)
    assert reopened.predict(new).tolist() == model.predict(new).tolist()
    assert str(reopened) == str(model)


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [
        (r"model_part\(totals.*\n", ""),
        (r"(model_part\(first_child, .*?')\d+", r"\g<1>99999"),
        (r"(model_part\(first_child, .*?')\d+", r"\g<1>0"),
        (r"(model_part\(attribute, .*?')\d+", r"\g<1>77"),
        (r"(model_part\(threshold, .*?')\S+ ", r"\1"),
        (r"(model_part\(child, .*?')\d+", r"\1many"),
    ],
    ids=["lost part", "far child", "loop", "no such attribute", "short array", "not a number"],
)
def test_a_damaged_forest_is_refused(tmp_path, pattern, damage):
    path = tmp_path / "forest.cl"
    cl.load(FRAME).learn("forest", trees=2).save(path)
    path.write_text(re.sub(pattern, damage, path.read_text()))
    with pytest.raises(cl.ConceptLearnError, match="is damaged"):
        cl.load_model(path)


def test_a_forest_is_not_exported():
    with pytest.raises(cl.ConceptLearnError, match="forest"):
        cl.load(FRAME).learn("forest", trees=2).export("sql")
