"""Pruning removes what only fits noise, and regression trees predict means."""

import numpy as np
import polars as pl
import pytest
from sklearn.tree import DecisionTreeRegressor

import conceptlearn as cl
from tests.support.tables import listed, planted, two_rules


@pytest.mark.parametrize("prune", ["error_based", "reduced_error", "rules"])
def test_pruning_gives_a_smaller_model_that_is_nearer_the_concept(prune):
    kb, clean = cl.load(planted(two_rules, 500, 0.25)), planted(two_rules, 1000, seed=1)
    full, cut = kb.learn("id3", subsets=True), kb.learn("id3", subsets=True, prune=prune)
    assert len(cut.rules) < len(full.rules)
    assert cut.evaluate(clean).accuracy > full.evaluate(clean).accuracy


def test_error_based_pruning_drops_the_subtree_that_quinlan_drops():
    """C4.5, chapter 4: pure leaves of 6, 9 and 1 cases become one leaf with one error."""
    votes = pl.DataFrame({"spending": list("n" * 6 + "y" * 9 + "u"), "party": list("d" * 15 + "r")})
    [rule] = cl.load(votes).learn("id3", prune="error_based", confidence=0.25).rules
    assert (rule.label, rule.support, rule.confidence) == ("d", 16, 15 / 16)


def test_a_lower_confidence_prunes_more():
    kb = cl.load(planted(two_rules, 300, 0.4))
    low, high = (len(kb.learn("id3", prune="error_based", confidence=c).rules) for c in (0.01, 0.5))
    assert low < high


def test_reduced_error_pruning_grows_on_the_rows_that_are_not_kept_back():
    model = cl.load(planted(two_rules, 200)).learn("tree", prune="reduced_error", holdout=0.25)
    assert sum(rule.support for rule in model.rules) == 150


def test_rule_pruning_drops_the_condition_that_a_tree_must_repeat():
    frame = planted(lambda row: "p" if "red" in (row["a"], row["b"]) else "q")
    model = cl.load(frame).learn("tree", prune="rules")
    assert {len(rule.conditions) for rule in model.rules if rule.label == "p"} <= {0, 1}
    assert model.predict(frame).tolist() == frame["label"].to_list()


@pytest.mark.parametrize("prune", ["error_based", "reduced_error", "rules"])
def test_a_split_whose_branches_agree_becomes_one_leaf(prune):
    frame = pl.DataFrame({"a": list("u" * 50 + "v" * 50), "label": list("p" * 85 + "q" * 15)})
    assert [r.label for r in cl.load(frame).learn("tree", prune=prune).rules] == ["p"]


def test_a_leaf_that_cannot_be_split_shows_all_its_classes():
    frame = pl.DataFrame({"a": ["u"] * 6, "label": list("pppqqr")})
    assert "3 of 6; also q: 2, r: 1" in str(cl.load(frame).learn("id3"))


@pytest.mark.parametrize(("depth", "least"), [(1, 1), (3, 5), (5, 12)])
def test_a_regression_tree_predicts_what_scikit_learns_does(depth, least):
    random = np.random.default_rng(depth)
    X = random.random((250, 3))
    y = np.sin(5 * X[:, 0]) + X[:, 1] + random.normal(0, 0.2, 250)
    frame = pl.DataFrame(X).with_columns(y=y)
    model = cl.load(frame, numeric="y").learn("tree", prune="none", max_depth=depth, min_leaf=least)
    peer = DecisionTreeRegressor(max_depth=depth, min_samples_leaf=least).fit(X, y)
    assert model.predict(frame) == pytest.approx(peer.predict(X))


def test_a_noisy_step_is_pruned_to_its_two_means():
    x = np.arange(200)
    y = 10 * (x >= 80) + np.random.default_rng(0).normal(size=200)
    rules = listed(cl.load(pl.DataFrame({"x": x, "y": y}), numeric="y").learn("tree"))
    assert [(label, size) for _, label, size in rules if size] == [
        pytest.approx((y[:80].mean(), 80)),
        pytest.approx((y[80:].mean(), 120)),
    ]
