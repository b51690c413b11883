"""Payments, of which few are frauds, and the places where such a table may be kept."""

import gzip
import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import polars as pl

SOURCES = ["csv", "gzip", "parquet", "csv parts", "parquet parts", "sqlite", "duckdb", "lazy"]


def payments(size=6_000, seed=0):
    """One in fifty is large and on the web, and most of those are frauds."""
    random = np.random.default_rng(seed)
    amount, channel = random.integers(0, 1_000, size), random.choice(["web", "shop", "app"], size)
    risk = np.where((amount >= 940) & (channel == "web"), 0.8, 0.002)
    return pl.DataFrame(
        {
            "amount": amount + 0.5,
            "channel": channel,
            "age": pl.Series(random.integers(18, 80, size)).scatter([5, size - 5], None),
            "fraud": np.where(random.random(size) < risk, "yes", "no"),
        }
    )


def stored(frame, kind, folder):
    path = folder / "payments"
    if kind == "lazy":
        return frame.lazy()
    if kind.endswith("parts"):
        path.mkdir()
        (path / "_SUCCESS").touch()
        for number, part in enumerate(frame.iter_slices(500)):
            form = kind.split()[0]
            getattr(part, f"write_{form}")(path / f"part-{number}.{form}")
    elif kind == "sqlite":
        with closing(sqlite3.connect(path)) as connection:
            frame.to_pandas().to_sql("payments", connection, index=False)
    elif kind == "duckdb":
        with duckdb.connect(path) as connection:
            connection.from_arrow(frame.to_arrow()).create("payments")
    elif kind == "gzip":
        path.write_bytes(gzip.compress(frame.write_csv().encode()))
    else:
        getattr(frame, f"write_{kind}")(path)
    return path
