"""Whole commands on tables of millions of rows, beside polars reading and writing them."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from pyarrow import parquet

from benchmarks.measure import COMMAND, whole_process, within

ROWS_AT_A_TIME = 1_000_000
NAMES = {
    "channel": ["web", "shop", "phone", "app"],
    "region": [f"region number {n}" for n in range(30)],
    "plan": ["basic", "plus", "premium"],
}


def payments(seed: int) -> pl.DataFrame:
    """Six numbers, three names and a class that one row in 300 has."""
    random, size = np.random.default_rng(seed), ROWS_AT_A_TIME
    frame = pl.DataFrame(
        {
            "amount": random.lognormal(4, 1, size).round(2),
            "age": random.integers(18, 90, size),
            "hour": random.integers(0, 24, size),
            "score": random.normal(size=size).round(4),
            "balance": random.normal(1_000, 900, size).round(2),
            "visits": random.poisson(3, size),
        }
        | {n: pl.Series(own).gather(random.integers(0, len(own), size)) for n, own in NAMES.items()}
    )
    at_night = (pl.col("channel") == "web") & (pl.col("amount") > 400) & (pl.col("hour") < 6)
    risk = pl.when(at_night).then(0.6).when(pl.col("score") > 2.8).then(0.2).otherwise(0.002)
    is_fraud = risk > pl.Series(random.random(size))
    return frame.with_columns(fraud=pl.when(is_fraud).then(pl.lit("yes")).otherwise(pl.lit("no")))


def write(folder: Path, millions: int) -> dict[str, Path]:
    paths = {form: folder / f"{millions}.{form}" for form in ("parquet", "csv")}
    with (
        parquet.ParquetWriter(paths["parquet"], payments(0).to_arrow().schema) as writer,
        paths["csv"].open("wb") as text,
    ):
        for seed in range(millions):
            writer.write_table((part := payments(seed)).to_arrow())
            part.write_csv(text, include_header=not seed)
    return paths


def timed(*command: object, runs: int = 2) -> tuple[float, float]:
    return min(whole_process(*command) for _ in range(runs))


def run() -> None:
    with tempfile.TemporaryDirectory() as name:
        model = Path(name, "model.cl")
        for millions in 10, 30:
            for form, path in write(Path(name), millions).items():
                _time_commands(f"{millions} million rows, {form}", path, model, millions == 10)


def _time_commands(label: str, path: Path, model: Path, is_smaller: bool) -> None:
    runs, is_parquet = 1 + is_smaller, path.suffix == ".parquet"
    for learner in ("tree", "scorecard", "rules") if is_parquet else ("rules",):
        spent, size = timed(COMMAND, "learn", path, "--learner", learner, "-o", model, runs=runs)
        within(f"{learner} on {label}", spent, "s", 8 if is_parquet and is_smaller else None)
        within("  its memory", size, "MB", 2_000)
    spent, size = timed(COMMAND, "evaluate", path, "--model", model, runs=runs)
    within(f"evaluate --model on {label}", spent, f"s, {size:.0f} MB")
    spent, size = timed(COMMAND, "predict", model, path, runs=runs)
    within(f"predict on {label}", spent, f"s, {size:.0f} MB")
    if is_smaller:
        copy = f"polars.read_{path.suffix[1:]}(sys.argv[1]).write_csv(sys.stdout)"
        theirs, _ = timed(sys.executable, "-c", f"import polars, sys; {copy}", path)
        within(f"  beside polars, which takes {theirs:.2f} s", spent / theirs, "times as long", 3)
