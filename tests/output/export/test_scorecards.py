"""An exported scorecard gives the answers of `predict`."""

from itertools import product

import polars as pl
import pytest
import sqlglot

import conceptlearn as cl
from tests.output.export.runners import on_every_engine, run_in_python, run_in_swipl

CONCEPT = (
    "concept(person(age, job)). attribute(age, numeric). attribute(job, [clerk, nurse, pilot]).\n"
)
ONE = """
points(X, high, 3) :- age(X, A), A < 25.
points(X, high, 2) :- missing(X, job).
points(X, high, 1) :- job(X, {nurse, pilot}).
points(X, high, -2) :- age(X, A), A >= 60, \\+ job(X, clerk).
points(_, high, 1).
"""
TWO = ONE + "points(X, low, 2) :- job(X, pilot).\n"
MANY = TWO + "points(X, 'it''s', 4) :- job(X, clerk). points(X, 7, 5) :- missing(X, age).\n"
FOUR = "base([low-0, high-(-0.3), 'it''s'-(-0.1), 7-(-0.2)]), unit(0.1)"
CARDS = {
    "a tie": ("base([low-0, high-(-2)]), unit(0.5)", ONE),
    "a tie against the scored class": ("base([fine-0, high-(-2)]), unit(0.5)", ONE),
    "a negative unit": ("base([low-0, high-1]), unit(-0.5)", ONE),
    "one answer": ("base([low-9, high-0]), unit(0.5)", ONE),
    "no rules": ("base([low-0, high-1]), unit(1)", ""),
    "costs": ("base([low-0, high-(-2)]), unit(0.5), costs([high-3])", ONE),
    "both scored": ("base([low-0, high-(-1)]), unit(0.5)", TWO),
    "a free class": ("base([low-0, high-(-1)]), unit(0.5), costs([low-0])", TWO),
    "three classes": ("base([low-0, mid-0.5, high-(-1)]), unit(0.5)", TWO),
    "ties that rounding settles": (FOUR, MANY),
    "several costs": (FOUR + ", costs([low-1.2, 7-0.9])", MANY),
    "a number": ("base(100), unit(2.5)", ONE.replace("high", "risk")),
}
ROWS = list(product([19, 25, 70, None], ["clerk", "nurse", "pilot", None]))
FRAME = pl.DataFrame(ROWS, ["age", "job"], orient="row")
PEOPLE = [f"person({age or '?'}, {job or '?'})" for age, job in ROWS]


def scorecard(options, clauses):
    return cl.loads(f"{CONCEPT}:- scorecard(risk/2, [{options}]).\n{clauses}").model


def module_of(model):
    module = {}
    exec(model.export("python"), module)
    return module


@pytest.mark.parametrize("name", CARDS)
def test_python_and_prolog_answer_as_predict_does(name, tmp_path):
    model = scorecard(*CARDS[name])
    expected = model.predict(FRAME).tolist()
    assert run_in_python(model.export("python"), FRAME.to_dicts()) == expected
    read = float if name == "a number" else str
    expected = list(map(read, expected))
    (answers,) = run_in_swipl(tmp_path, [(model.export("prolog"), "risk", PEOPLE)])
    assert [read(answer) for (answer,) in answers] == expected


@on_every_engine
@pytest.mark.parametrize("name", CARDS)
def test_sql_answers_as_predict_does(name, run, dialect):
    model = scorecard(*CARDS[name])
    read = float if name == "a number" else str
    expected = list(map(read, model.predict(FRAME)))
    for typed in (False, True):
        assert list(map(read, run(model.export("sql", dialect, typed), FRAME))) == expected


@on_every_engine
@pytest.mark.parametrize("name", [name for name in CARDS if name != "a number"])
def test_probabilities_need_no_exp(name, run, dialect):
    model = scorecard(*CARDS[name])
    probabilities = module_of(model)["probabilities"]
    for label, expected in zip(model.classes, model.probabilities(FRAME).T, strict=True):
        assert [probabilities(row)[label] for row in FRAME.to_dicts()] == pytest.approx(expected)
        for typed in (False, True):
            sql = model.export("sql", dialect, typed, label)
            assert "EXP(" not in sql
            assert run(sql, FRAME) == pytest.approx(expected)


@on_every_engine
def test_scores_far_apart_do_not_overflow(run, dialect):
    model = scorecard("base([low-0, high-(-800)]), unit(400)", TWO)
    with pytest.warns(match="needs EXP"):
        sql = model.export("sql", dialect, probability="high")
    expected = model.probabilities(FRAME)[:, list(model.classes).index("high")]
    assert run(sql, FRAME) == pytest.approx(expected)


@on_every_engine
def test_more_rules_than_sqlite_has_levels(run, dialect):
    clauses = "".join(f"points(X, high, 1) :- age(X, A), A > {n / 10}.\n" for n in range(1100))
    model = scorecard("base([low-0, high-(-3)]), unit(0.01)", clauses)
    assert run(model.export("sql", dialect, typed=True), FRAME) == list(model.predict(FRAME))


@on_every_engine
def test_an_unreadable_cell_gives_null(run, dialect):
    sql = scorecard(*CARDS["a tie"]).export("sql", dialect)
    assert run(sql, pl.DataFrame({"age": ["old"], "job": ["clerk"]})) == [None]


@pytest.mark.parametrize("dialect", ["postgres", "mysql", "tsql", "spark", "bigquery"])
def test_other_dialects_parse(dialect):
    model = scorecard(*CARDS["several costs"])
    for label in (None, "high"):
        sqlglot.parse_one(model.export("sql", dialect, probability=label), dialect)


def test_python_gives_the_points():
    row = {"age": 19, "job": "pilot"}
    assert module_of(scorecard(*CARDS["a tie"]))["points"](row) == 3 + 1 + 1
    assert module_of(scorecard(*CARDS["both scored"]))["points"](row) == {"low": 2, "high": 5}


def test_a_goal_with_two_proofs_counts_once_in_prolog(tmp_path):
    clauses = "points(X, risk, 3) :- age(X, A), member(B, [1, 2]), A > B."
    job = scorecard("base(1), unit(2)", clauses).export("prolog"), "risk", ["person(9, clerk)"]
    assert run_in_swipl(tmp_path, [job]) == [[["7"]]]


def test_latex_has_the_points_and_how_they_decide():
    text = scorecard(*CARDS["costs"]).export("latex")
    assert r"\item $+3$ for $\textrm{high}$ if $\textit{age} < \textrm{25}$" in text
    assert r"The bases are $-2$ for $\textrm{high}$, $0$ for $\textrm{low}$." in text
    assert r"its cost: $3$ for $\textrm{high}$, $1$ for $\textrm{low}$." in text
    assert "is $100$, plus $2.5$ for each point" in scorecard(*CARDS["a number"]).export("latex")


@pytest.mark.parametrize("language", ["sympy", "dot"])
def test_a_language_without_sums_is_refused(language):
    with pytest.raises(cl.ConceptLearnError, match="Export it to sql"):
        scorecard(*CARDS["a tie"]).export(language)
