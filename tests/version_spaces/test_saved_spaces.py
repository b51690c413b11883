"""Saved version spaces, in cases that random problems seldom reach."""

import pytest

import conceptlearn as cl


@pytest.fixture
def reloaded(tmp_path):
    def save_and_load(text):
        cl.loads(text).learn("candidate_elimination").save(tmp_path / "space.cl")
        return cl.load_model(tmp_path / "space.cl")

    return save_and_load


def test_a_space_without_positives_can_be_reloaded(reloaded):
    space = reloaded("concept(o(a)). attribute(a, [x, y]). neg(o(x)).")
    assert list(map(str, space.general)) == ["o(y)"]


def test_a_reloaded_space_goes_on_learning(reloaded):
    space = reloaded("pos(o(a, x)). neg(o(b, y)).")
    assert space.classify(["a", "z"]) == "unknown"
    space.add_example(["a", "y"], "positive")
    assert (space.status, space.classify(["a", "z"])) == ("converged", "positive")
