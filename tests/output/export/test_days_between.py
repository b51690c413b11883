"""The solver, SQL and Python count the days between dates as `datetime` does."""

from datetime import UTC, date, datetime, timedelta, timezone
from functools import cache
from itertools import pairwise
from random import Random

import polars as pl
import pytest
import sqlglot

import conceptlearn as cl
from tests.output.export import runners
from tests.output.export.runners import on_every_engine

pytestmark = pytest.mark.filterwarnings("ignore:.*(UTC|time zone|offset):conceptlearn.Notice")

CONCEPT = """
concept(row(a, b)). attribute(a, date). attribute(b, date). attribute(d, numeric). target(label).
"""
# Leap days, centuries, days that end in 0, the ends of a day, and times before 1970.
TIMES = [
    datetime(1600, 2, 29),
    datetime(1900, 2, 28, 12),
    datetime(1900, 3, 1),
    datetime(1969, 12, 31, 23, 59, 59),
    datetime(1970, 1, 1),
    datetime(2000, 2, 29, 10),
    datetime(2023, 12, 31, 23, 59, 59, 999_999),
    datetime(2024, 1, 1, 0, 0, 1),
    *(datetime(2024, month, 10 * (month % 3 + 1) - (month == 2)) for month in range(1, 13)),
    datetime(2100, 3, 1),
    datetime(9999, 12, 31),
]
PAIRS = [
    *pairwise(TIMES),
    *zip(TIMES, reversed(TIMES), strict=True),
    (TIMES[5], TIMES[5]),
    (TIMES[5], None),
    (None, TIMES[5]),
    (None, None),
]
FRAME = pl.DataFrame(PAIRS, ["a", "b"], orient="row")
BOTH = "d(X, D) :- a(X, A), b(X, B), "
# Clauses for `d`, and the same in Python, which gives None where a day that it needs is None.
DERIVATIONS = {
    "two columns": (BOTH + "days_between(A, B, D).", lambda a, b: a and b and (b - a).days),
    "a fixed date": (
        "today('2024-03-01 18:00'). d(X, D) :- value(X, b, B), today(T), days_between(B, T, D).",
        lambda _, b: b and (date(2024, 3, 1) - b).days,
    ),
    "weeks": (
        BOTH + "days_between(A, B, N), D is N div 7.",
        lambda a, b: a and b and (b - a).days // 7,
    ),
    "a given count": (
        BOTH + "(days_between(A, B, 1) -> D = 1 ; D = 0).",
        lambda a, b: a and b and int((b - a).days == 1),
    ),
    "the user's own": (
        "days_between(A, B, D) :- (A == B -> D = 5 ; D = 6). " + BOTH + "days_between(A, B, D).",
        lambda a, b: a and b and (5 if a == b else 6),
    ),
}
each_derivation = pytest.mark.parametrize("name", DERIVATIONS)


def counting_model(clauses, counts):
    """A model whose class is the value of `d`, and the class for each of these values."""
    known = sorted(set(counts) - {None})
    rules = "".join(f"label(X, 'n{n}') :- value(X, d, D), D =:= {n}.\n" for n in known)
    last = "label(X, absent) :- missing(X, d). label(_, other)."
    model = cl.loads(f"{CONCEPT}{clauses}\n:- decision_list(label/2).\n{rules}{last}").model
    return model, ["absent" if n is None else f"n{n}" for n in counts]


@cache
def model_and_answers(name):
    clauses, count = DERIVATIONS[name]
    return counting_model(clauses, [count(a and a.date(), b and b.date()) for a, b in PAIRS])


@each_derivation
def test_predict_and_python_count_as_datetime_does(name):
    model, expected = model_and_answers(name)
    assert list(model.predict(FRAME)) == expected
    assert runners.run_in_python(model.export("python"), FRAME.to_dicts()) == expected


@on_every_engine
@each_derivation
def test_sql_counts_as_datetime_does(name, run, dialect):
    model, expected = model_and_answers(name)
    for frame, typed in [(FRAME, True), (FRAME, False), (FRAME.cast(pl.String), False)]:
        assert run(model.export("sql", dialect, typed), frame) == expected
    assert run(model.export("sql", dialect, True), FRAME.cast(pl.Date)) == expected


@on_every_engine
def test_an_offset_moves_the_day(run, dialect):
    model, expected = counting_model(DERIVATIONS["two columns"][0], [10, 8, None])
    later = ["2024-01-10T23:00:00-05:00", "2024-01-10 01:00:00+02:00", "NA"]
    frame = pl.DataFrame({"a": ["2024-01-01"] * 3, "b": later})
    assert list(model.predict(frame)) == expected
    assert runners.run_in_python(model.export("python"), frame.to_dicts()) == expected
    refused = [None, None, "absent"]
    assert run(model.export("sql", dialect), frame) == (expected if dialect else refused)


@pytest.mark.parametrize("typed", [False, True])
@pytest.mark.parametrize("dialect", ["postgres", "duckdb"])
def test_the_sessions_zone_does_not_move_the_day(dialect, typed):
    model, expected = counting_model(DERIVATIONS["two columns"][0], [0])
    early = datetime(2024, 1, 9, 20, tzinfo=timezone(timedelta(hours=-5))).astimezone(UTC)
    frame = pl.DataFrame({"a": [early], "b": [early + timedelta(hours=22)]})
    run = getattr(runners, f"run_in_{dialect}")
    assert run(model.export("sql", dialect, typed), frame, zone="Asia/Tokyo") == expected


@on_every_engine
@pytest.mark.parametrize("learner", ["rules", "scorecard"])
def test_a_model_learned_from_a_file_is_saved_and_exported(tmp_path, learner, run, dialect):
    draw, rows = Random(0), []
    for n in range(120):
        start = date(2023, 1, 1) + timedelta(draw.randrange(700))
        days = draw.randrange(60)
        last = f"{start + timedelta(days):%d/%m/%Y}" if n % 10 else None
        rows.append((f"{start:%d/%m/%Y}", last, "loyal" if last and days > 30 else "gone"))
    frame = pl.DataFrame(rows, ["signed_up", "last_order", "kind"], orient="row")
    frame.write_csv(tmp_path / "t.csv")
    (tmp_path / "t.cl").write_text(
        ":- data('t.csv'). attribute(active, numeric)."
        " active(X, D) :- signed_up(X, S), last_order(X, L), days_between(S, L, D)."
    )
    cl.load(tmp_path / "t.cl").learn(learner).save(tmp_path / "model.cl")
    model = cl.load(tmp_path / "model.cl").model
    expected = frame["kind"].to_list()
    assert list(model.predict(frame)) == expected
    assert runners.run_in_python(model.export("python"), frame.to_dicts()) == expected
    assert run(model.export("sql", dialect), frame) == expected


@pytest.mark.parametrize("dialect", ["tsql", "spark", "bigquery", "snowflake", "oracle"])
def test_other_dialects_parse(dialect):
    model, _ = counting_model(DERIVATIONS["two columns"][0], [1])
    for typed in (False, True):
        sqlglot.parse_one(model.export("sql", dialect, typed), dialect)


@pytest.mark.parametrize("fixed", ["'2023-02-29'", "2024-01-15", "'2024-01-15 23:00-05:00'", "7"])
def test_what_is_not_a_date_is_refused(fixed):
    model, _ = counting_model(f"d(X, D) :- a(X, A), days_between(A, {fixed}, D).", [1])
    with pytest.raises(cl.ConceptLearnError, match=r"not a date in UTC\. Write one in quotes"):
        model.predict(FRAME)
    for language in ("sql", "python"):
        with pytest.raises(cl.ConceptLearnError, match="which is not a date"):
            model.export(language)
