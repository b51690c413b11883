"""The pruned tree on a million rows, the forest, and the wait for the first compile."""

import os
import tempfile
from pathlib import Path
from unittest.mock import patch

import pandas as pd

import conceptlearn as cl
from benchmarks import peers, planted
from benchmarks.measure import COMMAND, has, output, peak_bytes, seconds, speedup, within


def run() -> None:
    for make in (planted.nominal, planted.real):
        _tree(make.__name__, make(1_000_000))
        _forest(make.__name__, make(30_000), make(20_000, seed=1))
        _first_run(make.__name__, make(300_000))


def _tree(kind: str, frame: pd.DataFrame) -> None:
    def learn() -> None:
        cl.load(frame).learn("tree")

    ours, job = seconds(learn), f"tree, {kind}"
    speedup(job, ours, "LightGBM", seconds(lambda: peers.lightgbm_tree(frame)), 2)
    if has("weka"):
        speedup(job, ours, *peers.weka_seconds("trees.J48", frame, give_up_after=15 * ours), 10)
    if kind == "real":
        # The whole table takes it minutes, and its time grows faster than the rows do.
        tenth = seconds(lambda: peers.sklearn_tree(frame[:100_000]), runs=1)
        speedup(job, ours, "scikit-learn, ten times its time on a tenth", 10 * tenth, 20)
    within("  peak memory", peak_bytes(learn) / frame.memory_usage().sum(), "times the table", 4)


def _first_run(kind: str, frame: pd.DataFrame) -> None:
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, NUMBA_CACHE_DIR=folder):
        frame.to_parquet(path := Path(folder) / "table.parquet")
        first, *later = (_cpu_seconds("learn", path, "--learner", "tree") for _ in range(4))
    job = f"tree, {kind}, by the command"
    print(f"  {job}: {first:.1f} s of CPU with nothing compiled, and then {min(later):.2f} s")
    within("  the first run", first / min(later), "times a later one", 6)


def _cpu_seconds(*arguments: object) -> float:
    before = os.times()
    output(COMMAND, *arguments)
    after = os.times()
    user = after.children_user - before.children_user
    return user + after.children_system - before.children_system


def _forest(kind: str, frame: pd.DataFrame, held_out: pd.DataFrame) -> None:
    scores = {}

    def ours() -> None:
        scores["ours"] = (
            cl.load(frame).learn("forest").predict(held_out) == held_out["label"]
        ).mean()

    theirs = seconds(lambda: scores.update(theirs=peers.sklearn_forest(frame, held_out)), runs=1)
    speedup(f"forest, {kind}", seconds(ours, runs=2), "scikit-learn", theirs, 2)
    print(f"    accuracy {scores['ours']:.4f} against its {scores['theirs']:.4f}")
