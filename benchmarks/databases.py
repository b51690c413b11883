"""Learning from three linked tables, by the whole command."""

import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.measure import COMMAND, output, whole_process, within

CUSTOMERS = 100_000
NOISE = 0.05


def run() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        unseen = write_folder(shop(20_000, seed=2, noise=0), folder / "unseen")
        tenth, _ = _learn(write_folder(shop(CUSTOMERS // 10), folder / "tenth"), folder)
        tables = shop(CUSTOMERS)
        rows = sum(map(len, tables.values()))
        for kind, write in (("CSV", write_folder), ("SQLite", write_sqlite)):
            spent, megabytes = _learn(write(tables, folder / kind), folder)
            within(f"{CUSTOMERS:,} customers, {rows:,} rows in all, as {kind}", spent, "s", 30)
            within("  memory", megabytes, "MB", 2_048)
            if kind == "CSV":
                within("  time", spent / tenth, "times that of a tenth", 10)
            scores = output(COMMAND, "evaluate", unseen, "--model", folder / "model.cl", "--json")
            errors = 100 * (1 - json.loads(scores)[0]["accuracy"])
            within("  errors on new customers, without noise", errors, "%", 2)


def _learn(source: Path, folder: Path) -> tuple[float, float]:
    target, model = "customers.churned", folder / "model.cl"
    measured = whole_process(COMMAND, "learn", source, "--target", target, "-o", model)
    assert measured, f"the command refused {source}"
    return measured


def shop(customers: int, seed: int = 1, noise: float = NOISE) -> dict[str, pl.DataFrame]:
    """Customers leave after three returns, or in the north after spending much on tools."""
    draw = np.random.default_rng(seed)
    buyer = draw.integers(customers, size=3 * customers)
    order = draw.integers(len(buyer), size=6 * customers)
    region = draw.choice(["north", "south", "east"], customers)
    status = draw.choice(["kept", "kept", "returned"], len(buyer))
    category = draw.choice(["tools", "food", "toys", "books"], len(order))
    price = draw.integers(500, 50_000, len(order)) / 100
    returns = np.bincount(buyer, status == "returned", customers)
    on_tools = np.bincount(buyer[order], price * (category == "tools"), customers)
    has_left = (returns >= 3) | ((on_tools > 600) & (region == "north"))
    has_left ^= draw.random(customers) < noise
    columns = {
        "customers": {
            "customer_id": np.arange(customers),
            "region": region,
            "age": draw.integers(18, 90, customers),
            "churned": np.where(has_left, "yes", "no"),
        },
        "orders": {
            "order_id": np.arange(len(buyer)),
            "customer_id": buyer,
            "status": status,
            "channel": draw.choice(["web", "store"], len(buyer)),
            "placed": np.datetime64("2024-01-01") + draw.integers(365, size=len(buyer)),
        },
        "items": {
            "item_id": np.arange(len(order)),
            "order_id": order,
            "category": category,
            "quantity": draw.integers(1, 6, len(order)),
            "price": price,
        },
    }
    return {name: pl.DataFrame(own) for name, own in columns.items()}


def write_folder(tables: dict[str, pl.DataFrame], path: Path) -> Path:
    path.mkdir()
    for name, frame in tables.items():
        frame.write_csv(path / f"{name}.csv")
    return path


def write_sqlite(tables: dict[str, pl.DataFrame], path: Path) -> Path:
    with closing(sqlite3.connect(path)) as connection, connection:
        for name, frame in tables.items():
            connection.execute(f"CREATE TABLE {name} ({', '.join(frame.columns)})")
            marks = ", ".join("?" * frame.width)
            rows = frame.cast({pl.Date: pl.String}).iter_rows()
            connection.executemany(f"INSERT INTO {name} VALUES ({marks})", rows)
    return path
