"""Loading tables and programs from files."""

import os
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

import conceptlearn as cl
from benchmarks import planted
from benchmarks.measure import COMMAND, has, output, resident_megabytes, seconds, speedup, within


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for make in (planted.nominal, planted.real):
            _table(make, Path(folder) / "table.csv")
        _shapes(Path(folder) / "table.csv")
        _facts(Path(folder) / "facts.pl")
        _model(planted.nominal(600_000), Path(folder) / "model.cl", most_seconds=3)
        _model(planted.real(200_000), Path(folder) / "model.cl")


def _load_time(frame: pl.DataFrame, path: Path, runs: int = 3) -> float:
    frame.write_csv(path, float_precision=4)
    return seconds(lambda: cl.load(path), runs)


def _table(make, path: Path) -> None:
    frame = pl.from_pandas(make(1_000_000))
    tenth, ours = _load_time(frame[:100_000], path), _load_time(frame, path)
    theirs = seconds(lambda: pl.read_csv(path, infer_schema=False))
    within(
        f"1,000,000 by 21, {make.__name__}: {ours:.2f} s", ours / theirs, "times polars's text", 2
    )
    within("  time", ours / tenth, "times that of a tenth")
    before, after = (resident_megabytes(__name__, f"load({name!r})") for name in (None, str(path)))
    within("  memory", (after - before) * 2**20 / os.path.getsize(path), "times the file", 3)


def load(path: str | None) -> None:
    cl.load(path or pl.DataFrame({"a": ["x"], "b": ["y"]}))


def _shapes(path: Path) -> None:
    wide = pl.from_pandas(planted.nominal(1_000, 5_000))
    ratio = _load_time(wide, path, 1) / _load_time(wide[:, -500:], path, 1)
    within("5,000 columns", ratio, "times as long as 500")
    words = pl.DataFrame({"word": [f"w{n}" for n in np.arange(1_000_000) % 100_000], "label": "x"})
    few = words.with_columns(pl.col("word").str.head(-1))
    within(
        "100,000 values", _load_time(words, path) / _load_time(few, path), "times as long as 10,000"
    )


def _facts(path: Path) -> None:
    """The whole command, with a query that needs two indexes."""

    def cost(count: int) -> float:
        path.write_text("".join(_fact_lines(count // 3)))
        return _cpu_seconds(COMMAND, "query", path, goal)

    goal = "knows(p77, Friend), person(Friend, Name, _, _)"
    tenth, ours = cost(30_000), cost(300_000)
    if has("swipl"):
        theirs = _cpu_seconds("swipl", "-g", goal, "-t", "halt", path)
        speedup("300,000 facts, CPU time", ours, "SWI-Prolog", theirs, 1)
    within("  time", ours / tenth, "times that of a tenth")


def _fact_lines(count: int) -> Iterator[str]:
    choose = random.Random(0)
    for n in range(count):
        name, city = choose.choice(["Ann", "Bob", "Zoe"]), choose.choice(["paris", "rome", "oslo"])
        yield f"person(p{n}, '{name} Lee {n}', {choose.randrange(90)}, {city}).\n"
    yield "/* Each order has a buyer and a price. */\n"
    for n in range(count):
        comment = "" if n % 10 else "  % checked"
        yield f"order({n}, p{choose.randrange(count)}, {choose.uniform(0, 1000):.2f}).{comment}\n"
    yield from (f"knows(p{n}, p{choose.randrange(count)}).\n" for n in range(count))


def _model(frame: pd.DataFrame, path: Path, most_seconds: float | None = None) -> None:
    """The whole command opens a tree that has learned its table's noise."""
    model = cl.load(frame).learn("id3")
    model.save(path)
    job = f"a model of {len(model.rules):,} clauses, CPU time"
    ours = _cpu_seconds(COMMAND, "query", path, "true")
    within(job, ours, "s", most_seconds)
    if has("swipl"):
        # It only reads the terms, as it would refuse the directives.
        reading = f"see('{path}'), repeat, read(Term), Term == end_of_file"
        theirs = _cpu_seconds("swipl", "-g", reading, "-t", "halt")
        speedup("  opening it", ours, "SWI-Prolog reading its terms", theirs)


def _cpu_seconds(*command: object) -> float:
    """The best of three runs."""
    times = []
    for _ in range(3):
        before = os.times()
        output(*command)
        after = os.times()
        user = after.children_user - before.children_user
        times.append(user + after.children_system - before.children_system)
    return min(times)
