"""`scorecard` recovers planted effects, and its points give its answers."""

import re

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

import conceptlearn as cl
from tests.support.command import run
from tests.support.tables import grounds


def accounts(rows, seed=0):
    """A table with a rare class, and the true probability of it for each row."""
    random = np.random.default_rng(seed)
    late, debt = random.integers(0, 6, rows), random.integers(0, 100, rows)
    plan = random.choice(["basic", "plus", "gold"], rows)
    risk = 1 / (1 + np.exp(4 - 2 * (late >= 4) - 1.2 * (plan == "basic") - (debt >= 70)))
    lost = np.where(random.random(rows) < risk, "yes", "no")
    columns = {"late": late, "debt": debt, "plan": plan, "shoe": random.integers(35, 47, rows)}
    return pl.DataFrame({**columns, "lost": lost}), risk


def risk_by(model, frame):
    return model.probabilities(frame)[:, list(model.classes).index("yes")]


TRAINING, _ = accounts(4000)
NEW, TRUTH = accounts(4000, seed=1)


@pytest.mark.parametrize(("learner", "error"), [("scorecard", 0.02), ("rules", 0.04)])
def test_the_risk_of_new_rows_is_near_the_planted_one(learner, error):
    risk = risk_by(cl.load(TRAINING).learn(learner), NEW)
    assert np.abs(risk - TRUTH).mean() < error
    is_lost = NEW["lost"] == "yes"
    assert roc_auc_score(is_lost, risk) > roc_auc_score(is_lost, TRUTH) - 0.03


@pytest.mark.parametrize("seed", range(3))
def test_noise_gives_no_rule(seed):
    shuffled = TRAINING.with_columns(pl.col("lost").shuffle(seed))
    assert cl.load(shuffled).learn("scorecard").rules == []
    assert len(cl.load(shuffled).learn("rules").rules) == 1


def test_a_number_gets_a_scorecard_by_default_and_its_effects_are_found():
    def rent(frame):
        return (
            500 + 200 * (frame["late"].to_numpy() >= 2) - 80 * (frame["plan"] == "gold").to_numpy()
        )

    noise = np.random.default_rng(2).normal(0, 20, len(TRAINING))
    model = cl.load(TRAINING.drop("lost").with_columns(rent=rent(TRAINING) + noise)).learn()
    assert len(model.rules) == 2
    assert all(isinstance(rule.points, int) for rule in model.rules)
    assert np.abs(model.predict(NEW) - rent(NEW)).max() < 15


@pytest.mark.parametrize("total", [1, 2, 5])
def test_the_conditions_keep_to_their_budget(total):
    model = cl.load(TRAINING).learn("scorecard", total_conditions=total)
    assert 1 <= sum(len(rule.conditions) for rule in model.rules) <= total


@pytest.mark.parametrize(("option", "sign"), [("increasing", 1), ("decreasing", -1)])
def test_a_column_is_held_monotone_even_against_the_data(option, sign):
    bent = TRAINING.with_columns((pl.col("debt") - 50).abs() * 2)
    bent = bent.with_columns(
        lost=pl.when(pl.col("debt") < 10).then(pl.lit("yes")).otherwise("lost")
    )
    model = cl.load(bent).learn("scorecard", **{option: "debt"})
    risks = [risk_by(model, NEW[:200].with_columns(debt=debt)) for debt in range(0, 101, 5)]
    assert (sign * np.diff(risks, axis=0) >= 0).all()


@pytest.mark.parametrize("learner", ["scorecard", "rules"])
def test_a_costly_class_is_predicted_more_often_and_support_is_kept(learner):
    base = cl.load(TRAINING)
    plain, costly = base.learn(learner), base.learn(learner, class_weights={"yes": 10})
    assert (costly.predict(NEW) == "yes").sum() > 2 * (plain.predict(NEW) == "yes").sum()
    rules = [rule for rule in base.learn(learner, min_support=0.2).rules if rule.conditions]
    assert rules
    assert min(rule.support for rule in rules) >= 0.2 * len(TRAINING)


@pytest.mark.parametrize("learner", ["scorecard", "rules"])
def test_a_saved_model_gives_the_same_probabilities(learner, tmp_path):
    model = cl.load(TRAINING).learn(learner)
    model.save(tmp_path / "model.cl")
    opened = cl.load(tmp_path / "model.cl").model
    assert risk_by(opened, NEW) == pytest.approx(risk_by(model, NEW))


def test_rules_show_a_segment_whose_majority_does_not_flip():
    fraud = ["yes"] * 20 + ["no"] * 30 + ["yes"] * 2 + ["no"] * 948
    model = cl.load({"channel": ["web"] * 50 + ["shop"] * 950, "fraud": fraud}).learn("rules")
    asked = {"channel": ["web", "shop"]}
    assert model.predict(asked).tolist() == ["no", "no"]
    assert risk_by(model, asked) == pytest.approx([0.4, 0.002], abs=0.05)


def test_an_exact_number_is_not_shrunk_and_no_rule_is_repeated():
    frame = TRAINING[:100].select("late", "plan", rent=100 + 50 * (pl.col("late") > 2).cast(int))
    model = cl.load(frame, numeric="rent").learn()
    assert len(model.rules) == 1
    assert model.predict(frame) == pytest.approx(frame["rent"].to_numpy(), abs=0.5)


def test_a_card_with_costs_says_from_which_total_it_decides():
    model = cl.load(TRAINING).learn("scorecard", class_weights="balanced")
    cut = int(re.search(r"yes from a total of (-?\d+)", str(model))[1])
    totals = np.array(grounds(model, NEW)["points"])
    assert ((totals >= cut) == (model.predict(NEW) == "yes")).all()


def test_an_irrelevant_column_of_many_values_gives_no_long_set():
    states = np.random.default_rng(2).integers(0, 50, len(TRAINING))
    frame = TRAINING.clone().insert_column(0, pl.Series("state", [f"s{n}" for n in states]))
    for learner in ("scorecard", "rules"):
        tests = [test for rule in cl.load(frame).learn(learner).rules for test in rule.conditions]
        assert not [test for test in tests if "state" in test and test.count(",") >= 3]


def test_a_list_for_a_rare_class_prints_each_probability():
    model = cl.load(TRAINING).learn("rules")
    printed = {float(share) for share in re.findall(r"P\(yes\) ([\d.]+)%", str(model))}
    assert printed == set((100 * risk_by(model, TRAINING)).round(1))


def test_the_positive_class_is_saved(tmp_path):
    for learner in ("scorecard", "rules"):
        cl.load(TRAINING, positive="no").learn(learner).save(tmp_path / "model.cl")
        assert "for the class no" in str(cl.load_model(tmp_path / "model.cl").evaluate(NEW))


def test_a_class_that_can_never_be_the_answer_is_named():
    rare = pl.when(pl.int_range(pl.len()) < 3).then(pl.lit("fraud")).otherwise("lost")
    frame = TRAINING.with_columns(
        lost=pl.when(pl.col("debt") < 20).then(pl.lit("new")).otherwise(rare)
    )
    assert "No total makes the answer fraud" in str(cl.load(frame).learn("scorecard"))


def test_names_in_a_list_option_may_have_capitals(tmp_path):
    TRAINING.rename(str.title).write_csv(tmp_path / "accounts.csv")
    settings = ["--set", "increasing=[Late, Debt]", "--set", "class_weights=[Yes-10]"]
    status, printed, _ = run(
        "learn", tmp_path / "accounts.csv", "--learner", "scorecard", *settings
    )
    assert status == 0 and "yes-10" in printed


@pytest.mark.parametrize("rows", [100, 1000])
def test_labels_drawn_by_a_fair_coin_seldom_give_a_rule(rows):
    def has_rules(seed):
        frame, _ = accounts(rows, seed)
        coins = np.random.default_rng(seed + 99).choice(["yes", "no"], rows)
        return len(cl.load(frame.with_columns(lost=coins)).learn("rules").rules) > 1

    assert sum(map(has_rules, range(20))) <= 2
