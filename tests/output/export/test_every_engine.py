"""Prolog, SQL, Python and SymPy give each row the class that `predict` gives it."""

from dataclasses import replace
from datetime import date, datetime, timedelta
from random import Random

import polars as pl
import pytest
import sqlglot

import conceptlearn as cl
from tests.output.export import runners
from tests.support.tables import instance, random_table

every_learner = pytest.mark.parametrize("learner", ["id3", "tree", "rules"])
HOSTILE = ['a"b', "it's", "x; -- y", "back\\slash", "{rules}", "%s ?", "select", "`t`", "[é]"]


def check_sql_and_python(model, frame):
    expected = model.predict(frame).tolist()
    assert runners.run_in_python(model.export("python"), frame.to_dicts()) == expected
    for typed in (False, True):
        assert runners.run_in_sqlite(model.export("sql", typed=typed), frame) == expected
        assert runners.run_in_duckdb(model.export("sql", "duckdb", typed), frame) == expected
    return expected


@every_learner
@pytest.mark.parametrize("awkward", [False, True])
def test_every_export_agrees_on_random_tables(tmp_path, learner, awkward):
    jobs, answers, conditions = [], [], 0
    for seed in range(12):
        table = random_table(Random(seed), awkward)
        # Repeating the rows makes their chance patterns worth a rule.
        repeated = replace(table, rows=table.rows * 6, labels=table.labels * 6)
        model, frame = cl.loads(repeated.text).learn(learner), table.frame(table.all_rows)
        answers.append([[label] for label in check_sql_and_python(model, frame)])
        jobs.append((model.export("prolog"), "label", list(map(instance, table.all_rows))))
        conditions += sum(len(rule.conditions) for rule in model.rules)
        if seed < 3:
            rows = frame.to_dicts()[-10:]
            assert (
                runners.run_in_sympy(model.export("sympy"), model.classes, rows)
                == answers[-1][-10:]
            )
    assert conditions > 24
    assert runners.run_in_swipl(tmp_path, jobs) == answers


DAYS = [date(2024, 2, 25) + timedelta(n) for n in range(8)]
TIMES = [datetime(2024, 2, 28, 18) + timedelta(hours=3 * n) for n in range(8)]
COLUMNS = {
    "letter case": (["red", "Blue"], ["RED", "Red", "blue", "BLUE", "grEen"]),
    "booleans": ([True, False], []),
    "yes and no": (["yes", "no"], ["Yes", "NO", "y", "N", "maybe"]),
    "dates": (DAYS, [date(1960, 1, 1), date(2100, 1, 1)]),
    "times": (TIMES, [datetime(2024, 2, 29, 4, 30), datetime(2024, 2, 29, 5, 59, 59)]),
    "digits as text": (["01", "1"], ["001", "2"]),
    "close floats": ([0.3, 0.1 + 0.2], [0.29, 0.31]),
    "large integers": ([10**15, 10**15 + 1], [0]),
}


@every_learner
@pytest.mark.filterwarnings("ignore:.*offset from UTC:conceptlearn.Notice")
@pytest.mark.parametrize("kind", COLUMNS)
def test_sql_and_python_agree_on_each_kind_of_column(learner, kind):
    seen, unseen = COLUMNS[kind]
    labels = [2 * n < len(seen) for n in range(len(seen))]
    model = cl.load(pl.DataFrame({"c": seen * 10, "label": labels * 10})).learn(learner)
    answers = check_sql_and_python(model, pl.DataFrame({"c": [*seen, *unseen, None]}))
    assert answers[: len(seen)] == labels


@every_learner
@pytest.mark.parametrize("kind", ["letter case", "yes and no", "booleans", "dates", "times"])
def test_prolog_agrees_on_each_kind_of_column(tmp_path, learner, kind):
    seen, unseen = COLUMNS[kind]
    labels = ["pq"[2 * n < len(seen)] for n in range(len(seen))]
    model = cl.load(pl.DataFrame({"c": seen * 10, "label": labels * 10})).learn(learner)
    cells = [*seen, *unseen]
    texts = [
        str(c).lower() if isinstance(c, bool) else str(c).removesuffix(" 00:00:00") for c in cells
    ]
    job = model.export("prolog"), "label", [instance([text]) for text in [*texts, None]]
    expected = [[label] for label in model.predict(pl.DataFrame({"c": [*cells, None]}))]
    assert runners.run_in_swipl(tmp_path, [job]) == [expected]


def test_hostile_names_and_values_stay_data(tmp_path):
    jobs = []
    for name in HOSTILE:
        frame = pl.DataFrame({name: HOSTILE, "label": HOSTILE[::-1]})
        model = cl.load(frame).learn("id3")
        assert check_sql_and_python(model, frame) == HOSTILE[::-1]
        jobs.append((model.export("prolog"), "label", [instance([text]) for text in HOSTILE]))
    expected = [[label] for label in HOSTILE[::-1]]
    assert runners.run_in_sympy(model.export("sympy"), HOSTILE, frame.to_dicts()) == expected
    assert runners.run_in_swipl(tmp_path, jobs) == [expected] * len(HOSTILE)


def test_columns_with_like_names_stay_distinct():
    frame = pl.DataFrame({"a b": list("xxyy"), "a-b": list("xyxy"), "label": list("pqrs")})
    assert check_sql_and_python(cl.load(frame).learn("id3"), frame) == list("pqrs")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("x(X, V), V > 5", "qqpq"),
        ("x(X, V), V =\\= 5", "pqpq"),
        ("x(X, V), V =:= 5", "qpqq"),
        ("\\+ (x(X, V), V > 5)", "ppqp"),
        ("missing(X, x)", "qqqp"),
        ("\\+ missing(X, x)", "pppq"),
    ],
)
def test_every_comparison_fails_on_a_missing_value(tmp_path, body, expected):
    model = cl.loads(
        "concept(row(x)). attribute(x, numeric). target(label). :- decision_list(label/2)."
        f" label(X, p) :- {body}. label(_, q)."
    ).model
    frame = pl.DataFrame({"x": [4.0, 5.0, 6.0, None]})
    assert check_sql_and_python(model, frame) == list(expected)
    job = model.export("prolog"), "label", list(map(instance, frame.rows()))
    assert runners.run_in_swipl(tmp_path, [job]) == [[[label] for label in expected]]


def test_a_regression_tree_exports_its_means():
    frame = pl.DataFrame({"x": [1, 2, 3, 4], "y": [0.5, 1.0, -3.0, -4.0]})
    model = cl.load(frame, numeric="y").learn("id3", max_depth=1)
    assert check_sql_and_python(model, frame) == [0.75, 0.75, -3.5, -3.5]


@pytest.mark.parametrize("dialect", ["spark", "bigquery", "mysql", "snowflake", "tsql", "postgres"])
def test_each_dialect_reads_back_the_same_names_and_values(dialect):
    model = cl.load(pl.DataFrame({'a "b` ]c': HOSTILE, "label": HOSTILE})).learn("id3")
    parsed = sqlglot.parse_one(model.export("sql", dialect), dialect)
    assert {column.name for column in parsed.find_all(sqlglot.exp.Column)} == {'a "b` ]c'}
    assert [branch.args["true"].this for branch in parsed.args["ifs"]] == HOSTILE


@pytest.mark.parametrize("language", ["sql", "python", "sympy", "latex"])
def test_a_goal_that_a_language_cannot_express_is_refused_by_name(language):
    model = cl.loads(
        "concept(row(x)). attribute(x, numeric). odd(N) :- 1 =:= N mod 2."
        " :- decision_list(class/2). class(X, p) :- x(X, N), odd(N). class(_, q)."
    ).model
    with pytest.raises(cl.ConceptLearnError, match=r"rule 1 uses .*odd"):
        model.export(language)
