"""Models that were saved earlier, edited or written by hand, and their explanations."""

import csv
import json
from pathlib import Path

import polars as pl
import pytest

import conceptlearn as cl
from tests.support.command import EXAMPLES, run

# These files stand for those that users keep. Never write them again.
FORMAT_1 = Path(__file__).parent / "format_1"
TENNIS = EXAMPLES / "play_tennis.csv"
BY_HAND = """:- decision_list(play/2).
play(X, no) :- outlook(X, sunny).
play(X, yes) :- outlook(X, sunny), wind(X, weak).
play(_, yes).
"""


def written(folder, text):
    (path := folder / "model.cl").write_text(text)
    return path


def test_a_decision_list_of_format_1_opens():
    model = cl.load_model(FORMAT_1 / "decision_list.cl")
    assert model.predict(TENNIS).tolist() == pl.read_csv(TENNIS)["play"].to_list()
    assert [rule.support for rule in model.rules] == [3, 2, 4, 3, 2, 0, 0]


def test_a_version_space_of_format_1_opens():
    space = cl.load_model(FORMAT_1 / "version_space.cl")
    assert (space.count(), len(list(space.general))) == (6, 2)


def test_a_forest_of_format_1_opens():
    """Its two stumps split on outlook = overcast, and on humidity."""
    model = cl.load_model(FORMAT_1 / "forest.cl")
    days = pl.DataFrame({"outlook": ["overcast", "rain"], "humidity": ["normal", "high"]})
    shares = [(4 / 4 + 6 / 7) / 2, (5 / 10 + 3 / 7) / 2]
    assert model.probabilities(days)[:, 1] == pytest.approx(shares)
    assert model.predict(days).tolist() == ["yes", "no"]


def test_a_later_format_is_refused(tmp_path):
    with pytest.raises(cl.ConceptLearnError, match="format 3"):
        cl.load_model(written(tmp_path, f":- model_format(3).\n{BY_HAND}"))


def test_a_model_written_by_hand_is_scored_rule_by_rule(tmp_path):
    command = "evaluate", TENNIS, "--model", written(tmp_path, BY_HAND)
    [result] = json.loads(run(*command, "--json").out)
    assert [(r["fired"], r["correct"]) for r in result["rules"]] == [(5, 3), (0, 0), (9, 7)]
    assert result["accuracy"] == pytest.approx(10 / 14)
    assert "never fire: 2." in run(*command).out


def test_an_edit_changes_the_predictions(tmp_path):
    text = (FORMAT_1 / "decision_list.cl").read_text()
    path = written(
        tmp_path, text.replace("yes) :- outlook(X, overcast)", "no) :- outlook(X, overcast)")
    )
    assert cl.load_model(path).evaluate(TENNIS).confusion == [[5, 0], [4, 5]]


@pytest.mark.parametrize(
    ("body", "advice"),
    [("agee(X, A), A >= 5", "'age'"), ("age(X, A), A => 5", ">="), ("color(X, redd)", "red")],
)
def test_a_slip_in_a_rule_is_a_located_error_with_advice(tmp_path, body, advice):
    header = "concept(row(age, color)). attribute(age, numeric). attribute(color, [red, blue])."
    text = f"{header}\n:- decision_list(class/2).\nclass(X, p) :- {body}.\nclass(_, q).\n"
    status, _, error = run("export", written(tmp_path, text), "--to", "sql")
    assert status == 2
    assert "model.cl:3:" in error
    assert advice in error


def test_a_row_that_no_rule_covers_is_an_error(tmp_path):
    with pytest.raises(cl.ConceptLearnError, match="no rule covers row 3"):
        cl.load_model(written(tmp_path, BY_HAND.replace("play(_, yes).", ""))).predict(TENNIS)


def test_predict_gives_a_reason():
    out = run("predict", FORMAT_1 / "decision_list.cl", TENNIS, "--explain").out
    row = list(csv.DictReader(out.splitlines()))[4]
    assert (row["outlook"], row["wind"], row["prediction"]) == ("rain", "weak", "yes")
    reason = "yes, because outlook is rain and wind is weak (rule 4, right for 3 of 3 examples)."
    assert row["explanation"] == reason


@pytest.mark.parametrize(
    ("day", "fired", "why_not"),
    [
        ("sunny, weak", 1, "not(yes, comes_later(2))"),
        ("rain, weak", 3, "not(no, fails(1, outlook(_, sunny)))"),
    ],
)
def test_why_gives_the_rule_that_fired_and_then_why_not_another_class(day, fired, why_not):
    first, second = (str(answer["R"]) for answer in cl.loads(BY_HAND).query(f"why(row({day}), R)"))
    assert first.startswith(f"fired({fired},")
    assert second == why_not
