"""Splitting by time or by group, testing on another table, and comparing saved models."""

import json
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

import conceptlearn as cl
from conceptlearn.errors import ConceptLearnError
from conceptlearn.evaluation.splits import Plan, make_splits
from tests.support.command import run

DRAW = np.random.default_rng(0)
DAYS = DRAW.permutation(120) // 3
SHOPS = DRAW.integers(12, size=120)
FRAME = pl.DataFrame(
    {
        "day": [date(2024, 1, 1) + timedelta(int(day)) for day in DAYS],
        "shop": [f"s{shop}" for shop in SHOPS],
        "x": DRAW.normal(size=120) + SHOPS % 2,
        "label": np.where(SHOPS % 2, "p", "q"),
    }
)
EARLY, LATE = FRAME.filter(DAYS < 30), FRAME.filter(DAYS >= 30)


def splits(**plan):
    return make_splits(cl.load(FRAME).knowledge.state.problem.table, Plan(**plan))[0]


@pytest.mark.parametrize("share", [0.001, 0.26, 0.999])
def test_every_training_row_is_earlier_than_every_test_row(share):
    ((train, test),) = splits(time="day", holdout=share)
    assert DAYS[train].max() < DAYS[test].min()
    assert len(train) + len(test) == 120


@pytest.mark.parametrize("learner", ["tree", "rules", "naive_bayes", "knn", "svm"])
def test_the_time_column_is_no_attribute(learner):
    by_hand = cl.load(EARLY, ignore=["day", "shop"]).learn(learner).evaluate(LATE)
    result = cl.load(FRAME, ignore="shop").evaluate(learner, time="day")
    assert result.accuracy == by_hand.accuracy
    assert result.auc == pytest.approx(by_hand.auc)
    assert "from 2024-01-31" in result.method


@pytest.mark.parametrize("plan", [{"folds": 4}, {"folds": 12}, {"holdout": 0.3}])
def test_no_group_is_on_both_sides(plan):
    for train, test in splits(group="shop", **plan):
        assert len(test) and not set(SHOPS[train]) & set(SHOPS[test])


def test_the_group_column_is_no_attribute():
    kb = cl.load(FRAME.select("shop", "label"))
    assert kb.evaluate("id3", folds=3).accuracy == 1
    assert kb.evaluate("id3", folds=3, group="shop").auc == 0.5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--time shop", "no order in time"),
        ("--time dya", "not an attribute"),
        ("--time day --ignore day", "is ignored"),
        ("--group label", "is the target"),
        ("--group shop --folds 13", "at most 12"),
        ("--time day --group shop", "do not go together"),
        ("--time day --folds 3", "do not go together"),
        ("--test t.csv --curve", "do not go together"),
        ("--test absent.csv", "absent.csv"),
        ("--model m.cl --time day", "as it is"),
    ],
)
def test_a_split_that_cannot_be_made_is_bad_input(options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FRAME.write_csv("t.csv")
    status, _, error = run("evaluate", "t.csv", *options.split())
    assert status == 2 and message in error


def test_a_gap_in_the_column_that_splits_is_refused():
    frame = FRAME.with_columns(shop=pl.col("shop").replace("s1", None))
    with pytest.raises(ConceptLearnError, match="'shop' is missing in"):
        cl.load(frame).evaluate(group="shop")


def test_a_test_table_scores_what_the_whole_table_teaches(tmp_path):
    kb = cl.load(EARLY, ignore="shop")
    right = np.mean(kb.learn("naive_bayes").predict(LATE) == LATE["label"].to_numpy())
    assert kb.evaluate(["naive_bayes", "tree"], test=LATE)["naive_bayes"].accuracy == right
    assert kb.model.learned.name == "naive_bayes"
    EARLY.write_csv(early := tmp_path / "early.csv")
    LATE.write_csv(late := tmp_path / "late.csv")
    options = "--test", late, "--ignore", "shop", "--learner", "naive_bayes", "--json"
    assert json.loads(run("evaluate", early, *options).out)[0]["accuracy"] == right


def test_saved_models_are_compared_on_the_same_rows_and_class(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    old = cl.load(EARLY, ignore="shop").learn("tree")
    new = cl.load(EARLY, positive="q").learn("tree")
    old.save("old.cl")
    new.save("new.cl")
    LATE.write_csv("late.csv")
    options = "--model", "old.cl", "--model", "new.cl", "--json"
    results = json.loads(run("evaluate", "late.csv", *options).out)
    assert [(r["learner"], r["positive"]) for r in results] == [("old.cl", "q"), ("new.cl", "q")]
    right = [np.mean(model.predict(LATE) == LATE["label"].to_numpy()) for model in (old, new)]
    assert [r["accuracy"] for r in results] == right
    together = old.evaluate(LATE, against=new)
    assert [together[name].accuracy for name in ("tree", "tree 2")] == right


def test_only_models_of_one_target_are_compared():
    model = cl.load(FRAME).learn("tree")
    with pytest.raises(ConceptLearnError, match="do not predict the same"):
        model.evaluate(FRAME, against=cl.load(FRAME, target="x").learn("tree"))
    with pytest.raises(ConceptLearnError, match="load_model"):
        model.evaluate(FRAME, against="m.cl")
