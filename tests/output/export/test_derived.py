"""SQL and Python derive an attribute as the solver does."""

from functools import cache
from itertools import product

import polars as pl
import pytest
import sqlglot

import conceptlearn as cl
from tests.output.export.runners import on_every_engine, run_in_python

CONCEPT = """
concept(loan(debt, income, job)). target(risk).
attribute(debt, numeric). attribute(income, numeric). attribute(job, [clerk, nurse]).
"""
BY_NUMBER = """attribute(d, numeric).
:- decision_list(risk/2).
risk(X, unknown) :- missing(X, d).
risk(X, negative) :- value(X, d, D), D < 0.
risk(X, small) :- value(X, d, D), D < 0.5.
risk(X, medium) :- value(X, d, D), D < 3.
risk(_, large).
"""
BY_NAME = """attribute(d, [up, 'it''s']).
:- decision_list(risk/2).
risk(X, a) :- value(X, d, up).
risk(X, b) :- \\+ value(X, d, 'it''s').
risk(_, c).
"""
BY_POINTS = """attribute(d, numeric).
:- scorecard(risk/2, [base([low-0, high-(-1)]), unit(1)]).
points(X, high, 2) :- value(X, d, D), D > 0.5.
"""
BOTH = "d(X, R) :- debt(X, D), income(X, I), "
FORMULAS = [
    "D / I",
    "max(D, 1) - min(I, -D) * 0.1 + abs(I) ** 2 / (2 / 3)",
    "sqrt(D) + log(I)",
    "(D - 4) // I + D mod 3",
    "D rem 2 + (D - 2) div (I + 2)",
    "round(D / 2) + truncate(I / 3)",
    "floor(D / 2) * ceiling(I / 3)",
]
PROGRAMS = [
    *(f"{BOTH}R is {formula}.\n{BY_NUMBER}" for formula in FORMULAS),
    f"{BOTH}R is D / I.\n{BY_POINTS}",
    f"{BOTH}(I =:= 0 -> R = 9 ; D / I > 1 -> R = 1 ; R is D / I).\n{BY_NUMBER}",
    "d(X, R) :- job(X, nurse), !, debt(X, R), R > 1."
    f" d(X, R) :- income(X, R). d(_, -1).\n{BY_NUMBER}",
    "d(X, R) :- job(X, J), rate(J, F), value(X, debt, D), R is F * D."
    f" rate(clerk, 0.1). rate(nurse, 2).\n{BY_NUMBER}",
    f"{BOTH}\\+ 1 / D > I, (D > 2 ; I == 2), R = up."
    f" d(X, 'it''s') :- \\+ missing(X, job).\n{BY_NAME}",
]
ROWS = list(product([-1, 0, 1, 2.5, 5, None], [0, 2, 7, None], ["clerk", "nurse", None]))
FRAME = pl.DataFrame(ROWS, ["debt", "income", "job"], orient="row")
each_program = pytest.mark.parametrize("program", PROGRAMS, ids=range(len(PROGRAMS)))


def unless_refused(predict, row, error):
    try:
        return predict(row)
    except error:
        return None


@cache
def model_and_answers(program):
    model, rows = cl.loads(CONCEPT + program).model, FRAME.to_dicts()
    return model, [unless_refused(model.classify, row, cl.ConceptLearnError) for row in rows]


@each_program
def test_python_answers_and_refuses_as_predict_does(program):
    model, expected = model_and_answers(program)
    module, rows = {}, FRAME.to_dicts()
    assert len(set(expected) - {None}) > 1
    exec(model.export("python"), module)
    assert [unless_refused(module["predict"], row, ValueError) for row in rows] == expected


@on_every_engine
@each_program
def test_sql_answers_and_refuses_as_predict_does(program, run, dialect):
    model, expected = model_and_answers(program)
    for typed in (False, True):
        assert run(model.export("sql", dialect, typed), FRAME) == expected


@each_program
def test_other_dialects_parse(program):
    model, _ = model_and_answers(program)
    for dialect in ("spark", "tsql"):
        sqlglot.parse_one(model.export("sql", dialect, typed=True), dialect)


@on_every_engine
@pytest.mark.filterwarnings("ignore::conceptlearn.Notice")
def test_two_dates_are_compared(run, dialect):
    model = cl.loads(
        "concept(bill(due, paid)). attribute(due, date). attribute(paid, date). target(risk)."
        " d(X, R) :- due(X, D), paid(X, P), (P @> D -> R = up ; R = 'it''s').\n" + BY_NAME
    ).model
    paid = ["2024-01-09", "2024-01-10", "2024-01-10 08:00:00", None]
    frame = pl.DataFrame({"due": ["2024-01-10"] * 4, "paid": paid})
    expected = ["c", "c", "a", "b"]
    assert list(model.predict(frame)) == expected
    assert run_in_python(model.export("python"), frame.to_dicts()) == expected
    assert run(model.export("sql", dialect), frame) == expected


@pytest.mark.parametrize("language", ["sql", "python"])
@pytest.mark.parametrize(
    ("clauses", "cause"),
    [
        ("d(X, R) :- job(X, J), atom_length(J, R).", "atom_length"),
        ("d(X, 1) :- job(X, nurse). is_a(clerk, nurse).", "the node nurse"),
        ("d(X, R) :- debt(X, D), R is sin(D).", "sin/1"),
        ("d(X, R) :- debt(X, D), f(D, R). f(D, R) :- D > 9, E is D / 2, f(E, R).", "recursive"),
    ],
)
def test_what_cannot_be_translated_is_refused(language, clauses, cause):
    model = cl.loads(f"{CONCEPT}{clauses}\n{BY_NUMBER}").model
    with pytest.raises(cl.ConceptLearnError, match=f"derived attribute d, .*{cause}.*to Prolog"):
        model.export(language)
