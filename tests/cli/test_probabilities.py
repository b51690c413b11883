"""`predict --probabilities`."""

import csv
from pathlib import Path

import pytest

import conceptlearn as cl
from tests.support.command import EXAMPLES, run

TENNIS = EXAMPLES / "play_tennis.csv"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def predicted(table):
    status, out, err = run("predict", "m.cl", table, "--probabilities")
    assert status == 0, err
    return list(csv.DictReader(out.splitlines()))


@pytest.mark.parametrize("learner", ["id3", "rules", "naive_bayes", "forest"])
def test_each_class_has_a_column(learner):
    model = cl.load(TENNIS).learn(learner)
    model.save("m.cl")
    rows = predicted(TENNIS)
    for label, shares in zip(model.classes, model.probabilities(TENNIS).T, strict=True):
        assert [float(row[f"probability_{label}"]) for row in rows] == pytest.approx(shares)
    assert ("rule" in rows[0]) == (learner in ("id3", "rules"))


def test_a_number_gets_its_rule_and_an_old_column_gives_way():
    Path("m.cl").write_text(
        "attribute(y, numeric). :- decision_list(y/2). y(X, 1.5) :- a(X, p). y(_, 4)."
    )
    Path("t.csv").write_text("a,rule\nq,mine\n")
    assert predicted("t.csv") == [{"a": "q", "old_rule": "mine", "prediction": "4", "rule": "2"}]


def test_a_scorecard_gives_its_points():
    Path("m.cl").write_text(
        ":- scorecard(y/2, [base([no-0, yes-0]), unit(1)]). points(X, yes, 3) :- a(X, p)."
    )
    Path("t.csv").write_text("a\np\n")
    (row,) = predicted("t.csv")
    assert row["points"] == "3"
    assert float(row["probability_yes"]) > float(row["probability_no"])


def test_rules_without_counts_are_sent_to_refit():
    Path("m.cl").write_text(":- decision_list(play/2). play(X, no) :- wind(X, weak). play(_, yes).")
    status, out, err = run("predict", "m.cl", TENNIS, "--probabilities")
    assert (status, out) == (2, "")
    assert "with refit" in err
