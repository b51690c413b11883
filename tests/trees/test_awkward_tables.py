"""Tables on which learners of trees and rules often go wrong."""

import re

import polars as pl
import pytest

import conceptlearn as cl
from tests.support.tables import AWKWARD_VALUES, planted, two_rules

every_learner = pytest.mark.parametrize("learner", ["id3", "tree", "rules"])
pruning_learners = pytest.mark.parametrize("learner", ["tree", "rules"])


def learn(learner, **columns):
    return cl.load(pl.DataFrame(columns)).learn(learner)


@every_learner
def test_an_unseen_value_gets_the_class_of_a_printed_clause(learner):
    model = learn(learner, color=["red"] * 12 + ["blue"] * 8, label=list("p" * 12 + "q" * 8))
    [text] = model.explain(pl.DataFrame({"color": ["green"]}))
    rule = model.rules[int(re.search(r"rule (\d+)", text)[1]) - 1]
    assert (model.classify(["green"]), rule.conditions) == (rule.label, ())
    assert learner == "rules" or rule.is_fallback


@every_learner
@pytest.mark.parametrize("labels", [[0, 1], [True, False], ["0", "1"], ["true", "false"]])
def test_labels_come_back_in_their_own_type(learner, labels):
    model = learn(learner, a=["u", "v"] * 10, label=labels * 10)
    answers = model.predict(pl.DataFrame({"a": ["u", "v"]})).tolist()
    assert list(map(repr, answers)) == list(map(repr, labels))


@every_learner
def test_a_step_needs_one_threshold(learner):
    model = learn(learner, x=range(1, 41), label=[x > 10 for x in range(1, 41)])
    [bound] = {float(text.split()[-1]) for rule in model.rules for text in rule.conditions}
    assert 10 <= bound <= 11
    assert [model.classify([x]) for x in (10, 11)] == [False, True]


@every_learner
def test_a_printed_threshold_separates_tiny_numbers(tmp_path, learner):
    learn(learner, x=[1e-6, 3e-6] * 10, label=["no", "yes"] * 10).save(tmp_path / "m.cl")
    assert [cl.load_model(tmp_path / "m.cl").classify([x]) for x in (1e-6, 3e-6)] == ["no", "yes"]


@every_learner
def test_awkward_values_survive_reading_saving_and_reloading(tmp_path, learner):
    table, values = tmp_path / "t.csv", list(AWKWARD_VALUES)
    pl.DataFrame({"collateral": values * 12, "label": values[::-1] * 12}).write_csv(table)
    cl.load(table).learn(learner).save(tmp_path / "m.cl")
    assert cl.load_model(tmp_path / "m.cl").predict(table).tolist() == values[::-1] * 12


@every_learner
def test_none_is_a_value_and_not_a_missing_cell(learner):
    model = learn(learner, collateral=["None", "Adequate", None] * 12, label=list("pqr") * 12)
    assert [model.classify([cell]) for cell in ("None", "Adequate", None)] == list("pqr")


@every_learner
def test_identical_rows_take_their_majority(learner):
    model = learn(learner, a=["u"] * 10, label=["neg"] + ["pos"] * 9)
    assert [rule.label for rule in model.rules] == [model.classify(["u"])] == ["pos"]


@every_learner
def test_a_rule_keeps_only_the_tightest_bounds(learner):
    model = learn(learner, x=list(range(20)) * 5, label=list("p" * 4 + "q" * 5 + "r" * 11) * 5)
    for rule in model.rules:
        assert sum("<" in text for text in rule.conditions) <= 1
        assert sum(">" in text for text in rule.conditions) <= 1
    assert [model.classify([x]) for x in (3, 4, 8, 9)] == list("pqqr")


def test_support_and_confidence_are_shown_beside_a_rule():
    model = learn("id3", a=list("uuuuvvvvvv"), label=list("pppqqqqqqq"))
    assert (model.rules[0].support, model.rules[0].confidence) == (4, 0.75)
    assert "label(X, p) :- a(X, u).  % 3 of 4" in str(model)


@every_learner
def test_one_exception_does_not_hide_a_rule(learner):
    model = learn(learner, v=list("aaaaabbbbba"), label=list("pppppnnnnnn"))
    assert [model.classify([value]) for value in "ab"] == ["p", "n"]
    assert "% 5 of 6" in str(model)


@pruning_learners
def test_constant_columns_and_identifiers_change_nothing(learner):
    frame = planted(two_rules, 200, 0.1)
    padded = frame.with_columns(same=pl.lit("k"), id=pl.Series([f"r{n}" for n in range(200)]))
    assert str(cl.load(padded, target="label").learn(learner)) == str(cl.load(frame).learn(learner))


@pruning_learners
def test_a_rare_class_with_a_clear_pattern_gets_its_rule(learner):
    frame = planted(
        lambda row: "rare" if row["a"] == row["b"] == "red" and row["x"] < 64 else "usual", 1000
    )
    assert 0.03 < (frame["label"] == "rare").mean() < 0.05
    assert cl.load(frame).learn(learner).predict(frame).tolist() == frame["label"].to_list()
