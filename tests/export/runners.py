"""Running exported models with other programs."""

import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from datetime import date
from functools import cache

import duckdb
import pytest
import sympy

from conceptlearn.syntax import read_term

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


def run_in_sqlite(expression, frame):
    names = ", ".join('"' + name.replace('"', '""') + '"' for name in frame.columns)
    rows = [[str(c) if isinstance(c, date) else c for c in row] for row in frame.rows()]
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE t ({names})")
        database.executemany(f"INSERT INTO t VALUES ({', '.join('?' * frame.width)})", rows)
        return [answer for (answer,) in database.execute(f"SELECT {expression} FROM t")]


@cache
def _duckdb():
    return duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})


def run_in_duckdb(expression, frame):
    database = _duckdb().register("t", frame.to_arrow())
    return [answer for (answer,) in database.execute(f"SELECT {expression} FROM t").fetchall()]
