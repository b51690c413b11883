"""Running exported models with other programs."""

import atexit
import os
import re
import shutil
import sqlite3
import subprocess
import warnings
from contextlib import closing
from datetime import date
from decimal import Decimal
from functools import cache
from unittest.mock import patch

import duckdb
import polars as pl
import psycopg
import pymysql
import pytest
import sympy

from conceptlearn.logic.syntax import read_term

_SHOW = """
:- set_prolog_flag(encoding, utf8).
show(Module) :-
    forall(Module:asked(Goal, Class),
           ( forall(Module:Goal, (write(Class), write('\\t'))), nl )).
"""


def run_in_swipl(folder, jobs):
    """For each (program, predicate, instances), every answer for each instance, as text."""
    if not (swipl := shutil.which("swipl")):
        pytest.skip("SWI-Prolog is not installed: there is no swipl on the PATH")
    main = [_SHOW, ":- set_stream(user_output, encoding(utf8))."]
    for n, (program, predicate, instances) in enumerate(jobs):
        asked = "".join(f"asked({predicate}({x}, Class), Class).\n" for x in instances)
        (folder / f"m{n}.pl").write_text(program + asked, encoding="utf-8")
        main.append(f":- load_files(m{n}:'m{n}.pl', [encoding(utf8)]), show(m{n}).")
    (folder / "main.pl").write_text("\n".join(main) + "\n", encoding="utf-8")
    command = [swipl, "-q", "-f", "none", "-g", "halt", "main.pl"]
    done = subprocess.run(
        command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8"
    )
    assert (done.returncode, done.stderr) == (0, "")
    lines = iter(done.stdout.splitlines())
    return [[next(lines).split("\t")[:-1] for _ in instances] for *_, instances in jobs]


def run_in_sympy(source, labels, rows):
    """For each row, a dict, the labels whose formula is true of it."""
    module = {}
    exec(source, module)
    formulas = {label: sympy.sympify(module["formula"](label)) for label in labels}
    symbols = set().union(*(formula.free_symbols for formula in formulas.values()))
    answers = []
    for row in rows:
        values = {symbol: _value(symbol, row) for symbol in symbols}
        answers.append([label for label in labels if formulas[label].xreplace(values)])
    return answers


def _value(symbol, row):
    if symbol.is_real:
        return sympy.Float(row[read_term(symbol.name)] or 0)
    name, value = re.fullmatch(r"(.+?)=(.+)", symbol.name).groups()
    cell = row[read_term(name)]
    return sympy.true if cell == (None if value == "?" else read_term(value)) else sympy.false


def run_in_python(source, rows):
    module = {}
    exec(source, module)
    return [module["predict"](row) for row in rows]


def _for_sqlite(cell):
    """SQLite keeps dates as text, and decimals as floats."""
    if isinstance(cell, Decimal):
        return float(cell)
    return str(cell) if isinstance(cell, date) else cell


def run_in_sqlite(expression, frame):
    rows = [list(map(_for_sqlite, row)) for row in frame.rows()]
    return run_in_sqlite_rows(expression, frame.columns, rows)


def run_in_sqlite_rows(expression, columns, rows):
    names = ", ".join('"' + name.replace('"', '""') + '"' for name in columns)
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE t ({names})")
        database.executemany(f"INSERT INTO t VALUES ({', '.join('?' * len(columns))})", rows)
        return [answer for (answer,) in database.execute(f"SELECT {expression} FROM t")]


@cache
def _duckdb():
    return duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})


def run_in_duckdb(expression, frame, zone="UTC"):
    database = _duckdb().register("t", frame.to_arrow())
    database.execute(f"SET TimeZone = '{zone}'")
    return [answer for (answer,) in database.execute(f"SELECT {expression} FROM t").fetchall()]


def _address(variable):
    """.ci/run starts the servers, and says where they are."""
    if not (address := os.environ.get(variable)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{variable} names no server")
    return address


def _sql_type(dtype, timestamp="TIMESTAMP"):
    if dtype == pl.Datetime:
        return timestamp
    if dtype == pl.Decimal:
        return f"DECIMAL({dtype.precision}, {dtype.scale})"
    if dtype.is_numeric():
        return "BIGINT" if dtype.is_integer() else "DOUBLE PRECISION"
    return "BOOLEAN" if dtype == pl.Boolean else "DATE" if dtype == pl.Date else "TEXT"


def _run_on_server(cursor, expression, frame, quote, types):
    names = [quote + name.replace(quote, quote * 2) + quote for name in frame.columns]
    columns = ", ".join(map(" ".join, zip(names, types, strict=True)))
    cursor.execute(f"CREATE TEMPORARY TABLE t (row_position INTEGER, {columns})")
    marks = ", ".join(["%s"] * (frame.width + 1))
    rows = [(position, *row) for position, row in enumerate(frame.rows())]
    try:
        cursor.executemany(f"INSERT INTO t VALUES ({marks})", rows)
        cursor.execute(f"SELECT {expression} FROM t ORDER BY row_position")
        return [answer for (answer,) in cursor.fetchall()]
    finally:
        cursor.execute("DROP TABLE t")


@cache
def _postgres(host):
    connection = psycopg.connect(host=host, port=5432, user="postgres", autocommit=True)
    # Each test has a table of other types under the same name.
    connection.prepare_threshold = None
    atexit.register(connection.close)
    return connection


def run_in_postgres(expression, frame, zone="UTC"):
    types = [
        _sql_type(dtype, "TIMESTAMPTZ" if getattr(dtype, "time_zone", None) else "TIMESTAMP")
        for dtype in frame.dtypes
    ]
    with _postgres(_address("TEST_POSTGRES_HOST")).cursor() as cursor:
        cursor.execute(f"SET TIME ZONE '{zone}'")
        return _run_on_server(cursor, expression, frame, '"', types)


@cache
def _mariadb(socket):
    connection = pymysql.connect(unix_socket=socket, user="root", autocommit=True)
    # Its default collation ignores case and accents.
    connection.query("CREATE DATABASE IF NOT EXISTS exports CHARACTER SET utf8mb4")
    connection.select_db("exports")
    return connection


def run_in_mariadb(expression, frame):
    types = [_sql_type(dtype, "DATETIME(6)") for dtype in frame.dtypes]
    with _mariadb(_address("TEST_MARIADB_SOCKET")).cursor() as cursor:
        return _run_on_server(cursor, expression, frame, "`", types)


@cache
def _spark():
    sql = pytest.importorskip("pyspark.sql", reason="pyspark is not installed: see the extra spark")
    settings = {
        "spark.master": "local[1]",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.sql.session.timeZone": "UTC",
    }
    with patch.dict(os.environ, SPARK_LOCAL_IP="127.0.0.1"):
        session = sql.SparkSession.builder.config(map=settings).getOrCreate()
    atexit.register(session.stop)
    return session


def run_in_spark(expression, frame):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
        spark = _spark()
        spark.createDataFrame(frame.to_arrow()).createOrReplaceTempView("t")
    return [answer for (answer,) in spark.sql(f"SELECT {expression} FROM t").collect()]


# Each runner with a dialect that it takes.
_ENGINES = [
    (run_in_sqlite, "sqlite"),
    (run_in_sqlite, None),
    (run_in_duckdb, "duckdb"),
    (run_in_duckdb, None),
    (run_in_postgres, "postgres"),
    (run_in_postgres, None),
    (run_in_mariadb, "mysql"),
]
on_every_engine = pytest.mark.parametrize(("run", "dialect"), _ENGINES)
