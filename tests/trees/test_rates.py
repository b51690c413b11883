"""By default a tree keeps the splits where class rates differ, and smooths its probabilities."""

import math

import numpy as np
import polars as pl
import pytest

import conceptlearn as cl
from conceptlearn.trees.description_length import label_bits
from tests.support.tables import listed, planted, two_rules

SALES = {
    "channel": ["web"] * 50 + ["shop"] * 950,
    "fraud": ["yes"] * 20 + ["no"] * 30 + ["yes"] * 2 + ["no"] * 948,
}
CHANNELS = {"channel": ["web", "shop"]}


def chances(model, rows):
    return model.probabilities(rows)[:, list(model.classes).index("yes")]


def leaves(model):
    return [rule for rule in model.rules if not rule.is_fallback]


def test_a_split_is_kept_where_only_the_rate_differs():
    model = cl.load(SALES).learn("tree")
    web, shop = chances(model, CHANNELS)
    assert 0.25 < web < 20 / 50
    assert 2 / 950 < shop < 0.015
    assert sorted((r.label, r.support) for r in leaves(model)) == [("no", 50), ("no", 950)]


def test_a_table_of_counts_is_not_tiny():
    counted = {"channel": ["web", "web", "shop", "shop"], "fraud": ["yes", "no"] * 2}
    model = cl.load(counted).learn("tree", weights=[20, 30, 1, 949])
    assert 0.25 < chances(model, CHANNELS)[0] < 20 / 50


@pytest.mark.parametrize("options", [{"prune": "error_based"}, {"confidence": 0.25}])
def test_pruning_by_errors_drops_that_split(options):
    assert len(cl.load(SALES).learn("tree", **options).rules) == 1


@pytest.mark.parametrize("costs", [{"yes": 5}, {"yes": 5e-15, "no": 1e-15}, "balanced"])
def test_class_weights_move_the_decision(costs):
    model = cl.load(SALES).learn("tree", class_weights=costs)
    assert model.predict(CHANNELS).tolist() == ["yes", "no"]
    assert sorted(rule.support for rule in leaves(model)) == [50, 950]


@pytest.mark.parametrize("costs", [None, "balanced"])
@pytest.mark.parametrize("rate", [0.05, 0.5])
@pytest.mark.parametrize("seed", range(3))
def test_noise_gives_no_split(seed, rate, costs):
    random = np.random.default_rng(seed)
    frame = pl.DataFrame(random.random((600, 3))).with_columns(
        word=random.choice(list("abcdefgh"), 600),
        label=np.where(random.random(600) < rate, "yes", "no"),
    )
    assert len(cl.load(frame).learn("tree", class_weights=costs).rules) == 1


def test_the_bits_of_two_classes_are_those_of_laplaces_rule():
    """Under a uniform prior, a sequence with k of n has probability 1 / ((n + 1) C(n, k))."""
    expected = [math.log2(11 * math.comb(10, 3)), math.log2(6)]
    assert label_bits(np.array([[3.0, 7.0], [5.0, 0.0]])) == pytest.approx(expected)


def test_a_small_pure_leaf_keeps_its_class_but_is_not_certain():
    frame = {"a": ["u"] * 4 + ["v"] * 996, "label": ["yes"] * 24 + ["no"] * 976}
    assert 0.5 < chances(cl.load(frame).learn("tree"), {"a": ["u"]})[0] < 1


@pytest.mark.filterwarnings("ignore:.*never saw")
@pytest.mark.parametrize("costs", [None, {"p": 2.5}])
def test_a_saved_tree_gives_exactly_the_same_probabilities(tmp_path, costs):
    frame = planted(two_rules, 400, 0.2)
    asked = pl.concat([frame, frame.head(20).with_columns(a=pl.lit("unseen"))])
    model = cl.load(frame).learn("tree", class_weights=costs)
    model.save(tmp_path / "tree.cl")
    reloaded = cl.load_model(tmp_path / "tree.cl")
    assert len(leaves(model)) > 2
    assert reloaded.probabilities(asked).tolist() == model.probabilities(asked).tolist()
    assert listed(reloaded) == listed(model)


@pytest.mark.parametrize(("support", "rows"), [(30, 30), (0.1, 40)])
@pytest.mark.parametrize("options", [{}, {"subsets": False}, {"weights": [1, 9] * 200}])
def test_no_leaf_has_fewer_rows_than_min_support(support, rows, options):
    kb = cl.load(planted(two_rules, 400, 0.2))
    found = leaves(kb.learn("tree", prune="none", min_support=support, **options))
    assert len(found) > 1
    assert min(rule.support for rule in found) >= rows


@pytest.mark.parametrize(("support", "count"), [(50, 2), (0.05, 2), (51, 1), (5000, 1)])
def test_a_leaf_may_have_exactly_min_support(support, count):
    assert len(leaves(cl.load(SALES).learn("tree", min_support=support))) == count
