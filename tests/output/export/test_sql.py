"""The SQL gives the class that `predict` gives, from typed columns and from the text of a file."""

import warnings
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from random import Random
from typing import NamedTuple

import duckdb
import polars as pl
import psycopg
import pytest
import sqlglot

import conceptlearn as cl
from conceptlearn.data.reading import Reading
from conceptlearn.knowledge.learned import Learned
from tests.output.export import runners
from tests.support.command import run
from tests.support.tables import literal, random_table

RUNNERS = {
    "sqlite": runners.run_in_sqlite,
    "duckdb": runners.run_in_duckdb,
    "postgres": runners.run_in_postgres,
    "mysql": runners.run_in_mariadb,
    "spark": runners.run_in_spark,
}


class Engine(NamedTuple):
    name: str
    dialect: str | None

    def answers(self, model, cells, typed=False, **session):
        frame = cells if isinstance(cells, pl.DataFrame) else pl.DataFrame({"c": cells})
        return RUNNERS[self.name](quiet_sql(model, self.dialect, typed), frame, **session)

    def check(self, model, cells, typed=False, **session):
        expected = model.predict(pl.DataFrame({"c": cells})).tolist()
        answers = self.answers(model, cells, typed, **session)
        rows = zip(cells, answers, expected, strict=True)
        assert [(cell, answer, label) for cell, answer, label in rows if answer != label] == []

    def refuses(self, model, cell):
        try:
            return self.answers(model, [cell]) == [None]
        except duckdb.ConversionException, psycopg.DataError:
            return True


NAMED = [Engine(name, name) for name in RUNNERS if name != "spark"]
# It runs only with `-m spark`. Like the unnamed dialect, it compares times as text.
SPARK = Engine("spark", "spark")
UNNAMED = [Engine(name, None) for name in ("sqlite", "duckdb", "postgres")]


def on(engines):
    ids = [engine.dialect or f"standard on {engine.name}" for engine in engines]
    marked = [pytest.param(e, marks=[pytest.mark.spark] * (e is SPARK)) for e in engines]
    return pytest.mark.parametrize("engine", marked, ids=ids)


everywhere = on([*NAMED, *UNNAMED, SPARK])


def quiet_sql(model, dialect, typed=False):
    with warnings.catch_warnings(action="ignore", category=cl.Notice):
        return model.export("sql", dialect, typed)


def with_reading(model, **reading):
    """The model, as if its table had been read in this way."""
    rules = model.learned.model.decision_list()
    rules = replace(rules, schema=replace(rules.schema, reading=Reading(**reading)))
    return cl.Model(Learned(model.learned.knowledge, None, None, rules))


def decision_list(domain, **bodies):
    rules = " ".join(f"label(X, {label}) :- {body}." for label, body in bodies.items())
    return cl.loads(
        f"concept(row(c)). attribute(c, {domain}). target(label). :- decision_list(label/2)."
        f" {rules} label(_, other)."
    ).model


def around(domain, bound):
    """A model that says on which side of a bound a cell is."""
    relations = {"below": "<", "at": "=<", "above": ">"}
    bodies = {label: f"c(X, V), V {sign} {bound}" for label, sign in relations.items()}
    return decision_list(domain, absent="missing(X, c)", **bodies)


def test_a_name_that_spark_would_substitute_is_refused():
    model = cl.load({"${user}": ["a", "b"] * 5, "label": ["p", "q"] * 5}).learn("id3")
    with pytest.raises(cl.ConceptLearnError, match="for a variable"):
        model.export("sql", "spark")


def naming(*values):
    """A model that says which of these values a cell is: v0, v1 and so on."""
    terms = [literal(value) if isinstance(value, str) else repr(value) for value in values]
    bodies = {f"v{n}": f"c(X, {term})" for n, term in enumerate(terms)}
    return decision_list(f"open([{', '.join(terms)}])", absent="missing(X, c)", **bodies)


BLANKS = [None, "", " ", "?", " ?\t", "\u00a0"]
NO_NUMBERS = [*BLANKS, "NA", "na", "n/a", "N/A", "#N/A", "NaN", "nan", " null ", "NULL"]
NOON = datetime(2024, 1, 15, 12)


@everywhere
@pytest.mark.parametrize("values", [("true", "false"), ("True", "False"), (1, 0)])
def test_a_boolean_is_the_same_in_every_type(engine, values):
    texts = ["true", "False", " TRUE", "1", "0", "1.0", "0.00", "+1", "10", "t", "tRue", *BLANKS]
    for cells in ([True, False, None], [1, 0, 2, None], [1.0, 0.0, 0.5, None], texts):
        engine.check(naming(*values), cells)


@everywhere
@pytest.mark.parametrize("typed", [False, True])
def test_boolean_labels_are_booleans(engine, typed):
    model = cl.load({"c": [True, False], "label": [False, True]}).learn("id3")
    assert engine.answers(model, [True, False], typed) == [False, True]


@everywhere
def test_words_are_trimmed_and_compared_exactly(engine):
    model = naming("a", "A", "e", "é", "café", "red wine", "NA")
    cells = ["a", "A", "e", "é", "E", "e\u0301", " a ", "\tA\u00a0", "CAFÉ", "Cafe\u0301", "cafe"]
    engine.check(model, [*cells, "Red Wine", "red\u00a0wine", "NA", "null", *BLANKS])
    engine.check(model, ["a", "A", "e", "é", "E", "CAFÉ", "cafe", None], typed=True)


@on([*NAMED, SPARK])
def test_the_end_of_a_line_is_padding(engine):
    engine.check(naming("a", "n", "r"), ["a\r", "n\r\n", "\nr"])


@everywhere
def test_nominal_numbers_are_compared_as_numbers(engine):
    texts = ["1", "1.0", " 1", "+1", "1e0", "01", "2.50", "10", "10+", "1-2", "e1", "1e", "-", "."]
    for model in (naming(1, 2.5, 10), naming("1", "2.5", "10+", "01"), naming("1", "1.0")):
        engine.check(model, [*texts, "1.2.3", *BLANKS])
    for cells in ([1, 2, 10, None], [1.0, 2.5, 0.1, None], [Decimal("1.00"), Decimal("2.50")]):
        engine.check(naming(1, 2.5, 10), cells)
    engine.check(naming(0.3, 0.1 + 0.2), [0.3, 0.1 + 0.2])
    engine.check(naming(10**17, 10**17 + 1), [10**17, 10**17 + 1, 10**17 + 2])


@everywhere
def test_a_negated_value_holds_for_other_and_missing_cells(engine):
    cells = ["1", "1.0", "2", "many", "few", *BLANKS]
    for body in ("\\+ c(X, {1, many})", "\\+ missing(X, c), \\+ c(X, 1)"):
        engine.check(decision_list("open([1, 2, many])", p=body), cells)
    engine.check(decision_list("numeric", p="\\+ (c(X, V), V > 5)"), ["4", "6", *NO_NUMBERS])


@everywhere
def test_numbers_held_as_text_compare_as_numbers(engine):
    cells = ["9", "10", "100", " 10.0\t", "\u00a09.5", "1e1", "1.5E+1", "-11", "+11", ".5", "10."]
    engine.check(around("numeric", 10), [*cells, *NO_NUMBERS])


@everywhere
def test_numbers_keep_their_precision(engine):
    for bound in (0.3, 0.1 + 0.2):
        engine.check(around("numeric", bound), [0.3, 0.1 + 0.2, 1e-7, 1e22, None])
        engine.check(around("numeric", bound), ["0.3", " 0.30000000000000004"])
    engine.check(around("numeric", 10**15), [10**15 - 1, 10**15, 10**15 + 1])


@on([SPARK, *(engine for engine in NAMED + UNNAMED if engine.name in ("duckdb", "postgres"))])
def test_a_typed_nan_is_missing(engine):
    for model in (around("numeric", 1), naming(1, 2)):
        engine.check(model, [1.0, float("nan"), -float("nan")])


@everywhere
def test_a_stray_word_among_numbers_gets_no_class(engine):
    strays = ["many", "12 kg", "-", "e", "10-20", "1.2.3", "inf", "#DIV/0!", "1,5"]
    assert engine.answers(around("numeric", 10), strays) == [None] * len(strays)


@everywhere
def test_named_words_and_numbers_are_missing_in_every_column(engine):
    codes = ["unknown", " unknown", "9999", "9999.0", "-1", "néant", "ne\u0301ant"]
    for model, known in [
        (around("numeric", 10), {"9998": "above"}),
        (around("date", "'2024-01-15'"), {"2024-01-15": "at"}),
        (naming("red", "blue"), {"red": "v0", "Unknown": "other"}),
    ]:
        model = with_reading(model, missing=("unknown", "néant", "9999", "-1.0"))
        assert engine.answers(model, [*codes, *known]) == ["absent"] * 7 + list(known.values())


@everywhere
@pytest.mark.parametrize("typed", [False, True])
def test_a_typed_code_is_missing(engine, typed):
    for model, label in [(around("numeric", 10), "below"), (naming(1, 2), "v0")]:
        model = with_reading(model, missing=("9999", "unknown"))
        for cells in ([9999, None, 1], [9999.0, None, 1.0]):
            assert engine.answers(model, cells, typed) == ["absent", "absent", label]


@everywhere
def test_a_decimal_comma_is_read_in_text_and_not_in_typed_numbers(engine):
    model = with_reading(around("numeric", 1250.5), decimal={"c": ","})
    texts = {"1.250,5": "at", " 1250,50": "at", "1.000.000": "above", "-2.000,1": "below"}
    texts |= {"980": "below", "NA": "absent", "1,250.5": None}
    if engine.dialect:
        texts |= {"1.251": "above", "1.250": "below", "1.5": None, "0.250": None, "1250.500": None}
    assert dict(zip(texts, engine.answers(model, list(texts)), strict=True)) == texts
    for cells in ([1.251, 1250.5], [Decimal("1.251"), Decimal("1250.500")]):
        assert engine.answers(model, cells) == ["below", "at"]


@everywhere
def test_thousands_may_be_set_apart(engine):
    for mark, cells in [
        (".", ["1,250.5", "1 250.5", "1'250.5", "1250.5", "1,251", "12,5"]),
        (",", ["1.250,5", "1 250,5", "1\u202f250,5", "1\u00a0250,5", "1 251", "12 5"]),
    ]:
        model = with_reading(around("numeric", 1250.5), decimal={"c": mark}, thousands=("c",))
        assert engine.answers(model, cells) == ["at"] * 4 + ["above", None]
        assert engine.answers(model, [1.251, 1250.5]) == ["below", "at"]


@everywhere
@pytest.mark.parametrize("bound", ["2024-01-20", "2024-01-20 10:30:00", "2024-01-20 10:30:00.5"])
def test_iso_times_compare_as_times(engine, bound):
    times = ["00:00", "00:00:00.000", "10:30", "10:30:00", "10:30:00.50", "10:30:01", "09:59:59.9"]
    cells = [f"2024-01-20{gap}{time}" for gap in "T " for time in times]
    cells += [f"2024-01-20T10:30:00{zone}" for zone in ("Z", "+00:00", "+0000", "+00")]
    cells += ["2024-01-20", " 2024-01-02\t", "2024-10-01", "2024-01-19 23:59:59.999999"]
    model = around("date", f"'{bound}'")
    engine.check(model, [*cells, *NO_NUMBERS])
    in_utc, without_zone = engine.answers(model, ["2024-01-20 10:30:00 UTC", "2024-01-20 10:30"])
    assert in_utc == without_zone


@everywhere
@pytest.mark.parametrize("learner", ["id3", "tree", "rules"])
def test_a_time_on_a_learned_threshold_falls_on_the_same_side(engine, learner):
    times = [NOON + timedelta(hours=hours) for hours in range(-24, 25)]
    model = cl.load({"c": [times[0], times[-1]] * 10, "label": ["p", "q"] * 10}).learn(learner)
    engine.check(model, times)


@on(NAMED)
def test_times_with_offsets_are_compared_in_utc(engine):
    noons = ["14:00:00+02:00", "14:00:00+0200", "14:00:00+02", "14:00+02:00", "06:30:00-05:30"]
    noons += ["11:30-0030", "12:00Z", "12:00 UTC", "14:00:00.000 +02:00", "02:00-10"]
    cells = {f"2024-01-15T{time}": "at" for time in noons} | {"2024-01-16 02:00+14:00": "at"}
    cells |= {"2024-01-15 13:59:59.9999+02": "below", "2024-01-15 11:00:00.5-01:00": "above"}
    answers = engine.answers(around("date", f"'{NOON}'"), list(cells))
    assert dict(zip(cells, answers, strict=True)) == cells


@on([*UNNAMED, SPARK])
def test_where_times_are_text_an_offset_gets_no_class(engine):
    cells = ["2024-01-15T14:00:00+02:00", "2024-01-15 02:00-10"]
    assert engine.answers(around("date", f"'{NOON}'"), cells) == [None, None]


TIMES = [NOON + timedelta(seconds=n) for n in (-7200, -0.25, 0, 0.25, 7200)]
DAYS = [date(2024, 1, day) for day in (14, 15, 16)]


@everywhere
def test_typed_dates_and_times_are_read(engine):
    for cells in (DAYS, TIMES, [time.replace(tzinfo=UTC) for time in TIMES]):
        engine.check(around("date", f"'{NOON}'"), [*cells, None])


@on([Engine("duckdb", "duckdb"), Engine("postgres", "postgres")])
@pytest.mark.parametrize("zone", ["Asia/Kolkata", "America/Los_Angeles"])
def test_the_time_zone_of_the_session_changes_nothing(engine, zone):
    model = around("date", f"'{NOON}'")
    engine.check(model, ["2024-01-15 12:00", "2024-01-15T14:00:00+02:00"], zone=zone)
    for cells in (DAYS, TIMES, [time.replace(tzinfo=UTC) for time in TIMES]):
        for typed in (False, True):
            engine.check(model, cells, typed, zone=zone)


@everywhere
@pytest.mark.parametrize("order", ["dmy", "mdy"])
def test_the_day_or_the_month_may_come_first(engine, order):
    model = with_reading(around("date", "'2024-02-05 09:30:00'"), dates={"c": order})
    forms = {
        "{0:02}/{1:02}/2024": "below",
        "{0}.{1}.2024 9:30": "at",
        " {0}-{1:02}-2024 09:30:00 ": "at",
        "{0:02}/{1}/2024, 10:30": "above",
        "{0}/{1}/2024 9:30:00.5": "above",
        "{0}/{1}/2025": "above",
        "2024-02-05T09:30": "at",
        "NA": "absent",
    }
    parts = (5, 2) if order == "dmy" else (2, 5)
    assert engine.answers(model, [form.format(*parts) for form in forms]) == list(forms.values())
    assert engine.answers(model, ["15/1/2024" if order == "dmy" else "1/15/2024"]) == ["below"]
    assert engine.answers(model, [date(2024, 2, 5), date(2024, 5, 2)]) == ["below", "above"]
    for cell in ("15/15/2024", "5/2/24", "5/2/24 10:30", "5/2/2024 9:30 PM", "5/2/2024 9:30+02"):
        assert engine.refuses(model, cell), cell


@everywhere
def test_a_date_that_cannot_be_read_gets_no_class(engine):
    strays = ["15 Jan 2024", "soon", "now", "01/02/2024", "2024-13-01", "2024", "0000-00-00"]
    strays += ["2024-01-15 10:30 PM", "2024-01-15 10:30 CET"]
    for cell in strays + (["2024-02-30", "2024-01-15 25:00"] if engine.dialect else []):
        assert engine.refuses(around("date", "'2024-01-15'"), cell), cell


@everywhere
def test_an_hour_of_one_digit_does_not_sort_as_text(engine):
    model = around("date", f"'{NOON}'")
    assert engine.answers(model, ["2024-01-15 9:30"]) in (["below"], [None])


@everywhere
def test_learned_models_agree_on_typed_columns_and_on_text(engine):
    for seed in range(4):
        table = random_table(Random(seed), awkward=True)
        repeated = replace(table, rows=table.rows * 6, labels=table.labels * 6)
        model = cl.loads(repeated.text).learn(["tree", "rules"][seed % 2])
        frame = table.frame(table.all_rows)
        texts = frame.select(pl.all().cast(pl.String).fill_null("?") + " ")
        expected = model.predict(frame).tolist()
        assert engine.answers(model, texts) == expected
        assert engine.answers(model, frame) == expected
        assert engine.answers(model, frame, typed=True) == expected


@everywhere
def test_names_values_and_missing_words_stay_text(engine):
    texts = ["it's", 'a"b', "x; -- y", "back\\slash", "end\\", "@", "{0}", "%s", "`t`", "\\1"]
    for name in ("@ \\ '", 'a"b`c'):
        frame = pl.DataFrame({name: texts})
        model = cl.load(frame.with_columns(label=pl.Series(texts[::-1]))).learn("id3")
        assert engine.answers(model, frame) == texts[::-1]
    model = with_reading(around("numeric", 1), missing=tuple(texts))
    assert engine.answers(model, texts) == ["absent"] * len(texts)


@pytest.mark.parametrize("dialect", ["tsql", "spark", "bigquery", "snowflake", "oracle", "trino"])
def test_other_dialects_get_one_case_that_parses(dialect):
    reading = {"missing": ("9",), "decimal": {"c": ","}, "thousands": ("c",), "dates": {"c": "dmy"}}
    for model in (naming("é", 1.5), around("numeric", 1), around("date", "'2024-01-15'")):
        parsed = sqlglot.parse_one(quiet_sql(with_reading(model, **reading), dialect), dialect)
        assert isinstance(parsed, sqlglot.exp.Case)
        assert not parsed.find(sqlglot.exp.Select)
        assert {column.name for column in parsed.find_all(sqlglot.exp.Column)} == {"c"}


@pytest.mark.parametrize("typed", [False, True])
def test_tsql_compares_unicode_exactly(typed):
    sql = naming("é").export("sql", "tsql", typed)
    assert all(part in sql for part in ("N'é'", "N'v0'", "NVARCHAR", "_BIN2"))


def notices(model, dialect=None, typed=False):
    with warnings.catch_warnings(record=True, action="always") as caught:
        model.export("sql", dialect, typed)
    return [str(warning.message) for warning in caught]


def test_one_notice_names_the_columns_that_a_dialect_cannot_read():
    model = cl.loads(
        "concept(row(day, price, unused)). attribute(day, date). attribute(price, numeric)."
        " attribute(unused, date). :- decision_list(class/2)."
        " class(X, p) :- day(X, D), D > '2024-01-15', price(X, P), P > 1. class(_, q)."
    ).model
    model = with_reading(model, decimal={"price": ","})
    (notice,) = notices(model)
    assert all(part in notice for part in ("'day'", "'price'", "--dialect"))
    assert "unused" not in notice
    assert "SET time_zone" in notices(model, "mysql")[0]
    assert not any(notices(model, dialect) for dialect in ("sqlite", "duckdb", "postgres"))
    assert not notices(model, typed=True)
    assert not notices(around("numeric", 1))


def test_the_typed_form_is_short(tmp_path):
    decision_list("numeric", p="c(X, V), V > 5").save(tmp_path / "model.cl")
    status, output, _ = run("export", tmp_path / "model.cl", "--to", "sql", "--typed")
    assert (status, output) == (0, "CASE\n  WHEN \"c\" > 5 THEN 'p'\n  ELSE 'other'\nEND\n")
    status, _, error = run("export", tmp_path / "model.cl", "--to", "python", "--typed")
    assert status == 2
    assert "only SQL" in error
