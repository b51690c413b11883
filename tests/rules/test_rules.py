"""`rules` finds planted concepts, within its limits."""

import numpy as np
import polars as pl
import pytest

import conceptlearn as cl
from tests.support.command import EXAMPLES
from tests.support.tables import grounds, listed, planted, two_rules

CONCEPTS = {
    "two rules": (two_rules, 3),
    "a set": (lambda row: "pq"[row["a"] in ("red", "grey")], 1),
    "a negation": (lambda row: "pq"[row["a"] != "red" and row["b"] == "blue"], 2),
    "an interval": (lambda row: "pq"[30 <= row["x"] < 60], 2),
    "many classes": (lambda row: "high" if row["x"] >= 80 else row["a"], 4),
}


@pytest.mark.parametrize("name", CONCEPTS)
def test_a_planted_concept_is_found_through_noise(name):
    concept, conditions = CONCEPTS[name]
    model = cl.load(planted(concept, 800, 0.05)).learn("rules")
    assert model.evaluate(planted(concept, 1000, seed=1)).accuracy >= 0.99
    # The search is local, so it may spend a condition more than the shortest list needs.
    assert sum(len(rule.conditions) for rule in model.rules) <= conditions + 1


@pytest.mark.parametrize(("name", "rules"), [("an interval", 2), ("many classes", 5)])
def test_no_rule_is_left_that_only_made_up_for_a_coarse_threshold(name, rules):
    for seed in range(3):
        frame = planted(CONCEPTS[name][0], 800, 0.05, seed)
        assert len(cl.load(frame).learn("rules").rules) == rules


def test_pure_noise_gives_only_the_default():
    assert len(cl.load(planted(two_rules, 300, noise=1)).learn("rules").rules) == 1


def three_conditions(row):
    return "pq"[row["x"] > 30 and row["y"] > 30 and row["a"] != "red"]


def test_no_rule_has_more_conditions_than_the_limit():
    kb = cl.load(planted(lambda row: three_conditions(row) + row["b"][0] * (row["x"] > 90)))
    assert max(len(rule.conditions) for rule in kb.learn("rules").rules) > 2
    assert max(len(rule.conditions) for rule in kb.learn("rules", max_conditions=2).rules) == 2


@pytest.mark.parametrize("limit", [1, 2, 3])
def test_the_limit_on_rules_counts_the_default(limit):
    rules = cl.load(planted(lambda row: row["a"], 200)).learn("rules", max_rules=limit).rules
    assert (len(rules), rules[-1].conditions) == (limit, ())


def test_a_high_penalty_shortens_the_list():
    kb = cl.load(planted(two_rules, 200))
    assert len(kb.learn("rules", penalty=100).rules) < len(kb.learn("rules").rules)


def test_support_and_confidence_count_the_rows_that_a_rule_decides():
    frame = planted(two_rules, 300, 0.2)
    model = cl.load(frame).learn("rules")
    fired = pl.Series(grounds(model, frame)["rule"])
    for number, rule in enumerate(model.rules, 1):
        labels = frame["label"].filter(fired == number)
        assert rule.support == len(labels)
        assert rule.confidence == pytest.approx((labels == rule.label).mean())


@pytest.mark.parametrize("learner", ["rules", "tree"])
@pytest.mark.parametrize("column", ["a", "x"])
def test_a_missing_value_can_be_the_pattern(learner, column):
    frame = planted(lambda row: "pq"[row["y"] < 30], 200).drop("y")
    frame = frame.with_columns(pl.when(label="p").then(column).alias(column))
    model = cl.load(frame).learn(learner)
    assert model.predict(frame).tolist() == frame["label"].to_list()
    assert max(len(rule.conditions) for rule in model.rules) == 1


def test_rules_is_the_default_for_a_table():
    kb = cl.load(planted(two_rules, 200))
    assert listed(kb.learn()) == listed(kb.learn("rules")) != listed(kb.learn("tree"))


def test_a_numeric_target_is_refused():
    with pytest.raises(cl.ConceptLearnError, match="class"):
        cl.load(planted(two_rules, 20), target="x", numeric="x").learn("rules")


@pytest.mark.parametrize(("learner", "most"), [("rules", 3), ("tree", 30)])
def test_rows_whose_class_is_a_toss_up_are_not_carved_into_rules(learner, most):
    random = np.random.default_rng(3)
    columns = {f"x{n}": random.random(20_000) for n in range(6)}
    chance = np.select([columns["x0"] < 0.15, columns["x0"] < 0.3], [1, 0.5], 0)
    table = columns | {"y": np.where(random.random(20_000) < chance, "yes", "no")}
    assert len(cl.load(table).learn(learner).rules) <= most


def test_two_equally_common_classes_of_pure_noise_give_only_the_default():
    random = np.random.default_rng(4)
    table = {f"x{n}": random.random(10_000) for n in range(10)}
    assert len(cl.load(table | {"y": random.choice(["a", "b"], 10_000)}).learn("rules").rules) == 1


def test_the_pruned_tree_of_a_tiny_table_is_more_than_its_root():
    assert len(cl.load(EXAMPLES / "play_tennis.csv").learn("tree").rules) > 1
