"""New rows are read as the model's table was, and what it never saw is said."""

import csv
import io
from datetime import date
from decimal import Decimal
from pathlib import Path

import joblib
import pandas as pd
import pytest

import conceptlearn as cl
from tests.output.export.runners import run_in_python, run_in_sqlite_rows
from tests.support.command import EXAMPLES, run


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def learn(text, *options):
    Path("t.csv").write_text(text)
    result = run("learn", "t.csv", "-o", "m.cl", *options)
    assert result.status == 0, result.err
    Path("printed.cl").write_text(result.out)


def predict(text, model="m.cl"):
    Path("new.csv").write_text(text)
    return run("predict", model, "new.csv")


def answers(result):
    assert result.status == 0, result.err
    return [row["prediction"] for row in csv.DictReader(io.StringIO(result.out))]


def table(low, high):
    rows = [f"{cell};low" for cell in low] + [f"{cell};high" for cell in high]
    return "x;c\n" + "\n".join(rows * 5)


@pytest.mark.parametrize(
    ("low", "high", "options", "asked"),
    [
        (["1", "2", "-1"], ["8", "9", "99"], [], {"99.0": "high", "2": "low"}),
        (["1", "2", "99"], ["8", "9"], ["--missing", "99"], {"99.0": "low", "98": "high"}),
        (["2,5", "30"], ["1.200,5", "900"], [], {"1.250": "high", "1,250": "low"}),
        (["2.5", "30"], ["1,200.5", "900"], [], {"1,250": "high", "1.250": "low"}),
        (["13/01/2024"], ["13/06/2024"], [], {"06/01/2024": "low", "01/06/2024": "high"}),
        (["01/13/2024"], ["06/13/2024"], [], {"06/01/2024": "high", "01/06/2024": "low"}),
        (["FALSE"], ["TRUE"], [], {"1": "high", "0": "low", "true": "high"}),
        (["0"], ["1"], [], {"True": "high", "false": "low", "1.0": "high"}),
        (["2024-01-01 09:00"], ["2024-01-01 11:00"], [], {"2024-01-01T11:00+02:00": "low"}),
    ],
)
def test_the_model_and_its_exports_read_cells_as_its_table_was_read(low, high, options, asked):
    learn(table(low, high), *options)
    cells, expected = list(asked), list(asked.values())
    model = cl.load_model("m.cl")
    for cell, label in asked.items():
        assert answers(predict(f"x;note\n{cell};n\n")) == [label]
    assert run_in_python(model.export("python"), [{"x": cell} for cell in cells]) == expected
    assert run_in_sqlite_rows(model.export("sql", "sqlite"), ["x"], zip(cells)) == expected
    assert answers(run("predict", "printed.cl", "t.csv")) == answers(
        run("predict", "m.cl", "t.csv")
    )


def test_cells_that_contradict_the_model_s_notation_are_read_as_they_are_with_a_notice():
    learn(table(["2,5"], ["900,5"]))
    result = predict("x;note\n2.5;n\n")
    assert answers(result) == ["low"]
    assert "--decimal" in result.err


def test_unseen_values_are_counted_by_column():
    learn(table(["monthly"], ["yearly"]))
    result = predict("x\nmonth\nyearly\nmonth\nweek\n")
    assert len(answers(result)) == 4
    assert "in 3 of 4 rows, 'x'" in result.err
    assert "month (2), week (1)" in result.err


def test_a_column_with_no_known_value_is_an_error_but_one_row_is_not():
    learn(table(["monthly"], ["yearly"]))
    result = predict("x\nmonth\nyear\n")
    assert (result.status, result.out) == (2, "")
    assert "knows none of the values in column 'x'" in result.err
    assert len(answers(predict("x\nmonth\n"))) == 1


def test_clauses_without_declarations_do_not_know_what_was_seen():
    Path("m.cl").write_text(":- decision_list(c/2). c(X, p) :- x(X, web). c(_, q).")
    result = predict("x\nshop\nshop\n")
    assert (answers(result), result.err) == (["q", "q"], "")


def test_renamed_classes_are_not_scored_as_errors():
    learn(table(["a"], ["b"]))
    with pytest.raises(cl.ConceptLearnError, match="none of the values in column 'c'"):
        cl.load_model("m.cl").evaluate({"x": ["a", "b"], "c": ["L", "H"]})


@pytest.mark.parametrize(
    ("text", "rows"), [("x,y\n,\na,1\n\n,\n", 3), ("x\na\n\nb\n\n", 3), ('x\na\n""\n', 2)]
)
def test_an_empty_row_gets_an_answer(text, rows):
    learn(table(["a"], ["b"]))
    assert len(answers(predict(text))) == rows


def test_columns_without_names_stand_as_in_the_model_s_table():
    learn("id,x,c\n" + "".join(f"{n},{'ab'[n % 2]},{'pq'[n % 2]}\n" for n in range(20)))
    assert list(cl.load_model("m.cl").predict([[31, "b"], [32, "a"]])) == ["q", "p"]


def test_other_columns_pass_through():
    learn(table(["a"], ["b"]))
    assert predict(",x,n\n0,a,?\n1,b, 007\n").out == ",x,n,prediction\n0,a,?,low\n1,b, 007,high\n"
    cells = {"x": "a", "day": date(2024, 1, 15), "sum": Decimal("1.50"), "n": 2.0, "big": 2**60 + 1}
    pd.DataFrame([cells | {"at": pd.Timestamp("2024-01-15 10:00+05:30")}]).to_parquet("t.parquet")
    row = run("predict", "m.cl", "t.parquet").out.splitlines()[1]
    assert row == f"a,2024-01-15,1.50,2.0,{2**60 + 1},2024-01-15 10:00:00+05:30,low"


@pytest.mark.parametrize(
    ("lesson", "learner"),
    [("hierarchy", "find_s"), ("own_operators", "find_s"), ("trains", "relational")],
)
def test_other_processes_get_the_hierarchy_operators_and_facts(lesson, learner):
    base = cl.load(path := EXAMPLES / f"{lesson}.cl")
    model, expected = base.learn(learner), base.evaluate(learner, folds=2).to_json()
    with joblib.parallel_config("loky", n_jobs=2):
        assert base.evaluate(learner, folds=2).to_json() == expected
        (found,) = joblib.Parallel()([joblib.delayed(model.predict)(path)])
    assert list(found) == list(model.predict(path))
