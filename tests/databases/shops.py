"""Generated shops, the places where they can be stored, and SQL run on those."""

import csv
import os
import random
import sqlite3
from contextlib import closing, contextmanager
from datetime import date, timedelta
from uuid import uuid4

import duckdb
import psycopg
import pymysql
import pytest

ENGINES = ["sqlite", "duckdb", "postgres", "mysql"]
_TYPES = {int: "INTEGER", float: "DOUBLE PRECISION", date: "DATE", bool: "BOOLEAN", str: "TEXT"}


def shop(concept, seed=1, size=400, noise=0.0):
    """Each table as a list of dicts. A concept is given a customer, their orders and their items.

    Some customers have no orders, some orders no items or no customer, and some cells are NULL.
    """
    draw = random.Random(seed)

    def sometimes(value):
        return value if draw.random() > 0.05 else None

    stores = [{"id": n, "kind": ["mall", "street", "outlet"][n % 3]} for n in range(1, 13)]
    customers, all_orders, all_items = [], [], []
    for number in range(1, size + 1):
        store, orders, items = sometimes(draw.choice(stores)), [], []
        for _ in range(draw.randint(0, 6)):
            order = {
                "id": len(all_orders) + len(orders) + 1,
                "customer_id": number,
                "status": sometimes(draw.choice(["kept", "kept", "returned"])),
                "placed": sometimes(date(2024, 1, 1) + timedelta(draw.randrange(366))),
            }
            orders.append(order)
            for _ in range(draw.randint(0, 3)):
                category = sometimes(draw.choice(["tools", "food", "kid's toys"]))
                price = sometimes(draw.randint(500, 30_000) / 100)
                items.append({"order_id": order["id"], "category": category, "price": price})
        customer = {"id": number, "store_id": store and store["id"], "age": draw.randint(18, 80)}
        answer = concept(customer | {"store": store}, orders, items)
        if isinstance(answer, bool):
            answer = "yes" if answer != (draw.random() < noise) else "no"
        customers.append(customer | {"churned": answer})
        all_orders += orders
        all_items += items
    all_orders.append({"id": 10**6, "customer_id": None, "status": "returned", "placed": None})
    return {"stores": stores, "customers": customers, "orders": all_orders, "items": all_items}


def prices(items, category=None):
    wanted = (item for item in items if category in (None, item["category"]))
    return [item["price"] for item in wanted if item["price"] is not None]


def returns_often(customer, orders, items):
    return sum(order["status"] == "returned" for order in orders) >= 2


CONCEPTS = {
    "count": returns_often,
    "childless": lambda _, orders, items: not orders,
    "sum": lambda _, orders, items: sum(prices(items, "kid's toys")) > 300,
    "mean": lambda _, orders, items: sum(prices(items)) > 160 * len(prices(items)),
    "latest": lambda _, orders, items: all(
        order["placed"] < date(2024, 9, 1) for order in orders if order["placed"]
    ),
    "parent": lambda own, *_: bool(own["store"] and own["store"]["kind"] == "mall"),
}


def labels(tables):
    return [customer["churned"] for customer in tables["customers"]]


def write_folder(tables, folder):
    folder.mkdir()
    for name, rows in tables.items():
        with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
    return folder


def server(variable):
    """.ci/run starts the servers, and says where they are."""
    if not (address := os.environ.get(variable)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{variable} names no server")
    return address


class Store:
    """A database of a test's own. `source` is its path or URL."""

    def __init__(self, engine, source, connect):
        self.engine, self.source, self.connect = engine, source, connect

    def quoted(self, name):
        mark = "`" if self.engine == "mysql" else '"'
        return mark + name.replace(mark, mark * 2) + mark

    def run(self, statement):
        with closing(self.connect()) as connection:
            cursor = connection.cursor()
            cursor.execute(statement)
            return [row[0] for row in cursor.fetchall()] if cursor.description else None

    def fill(self, tables, constraints=None):
        for name, rows in tables.items():
            kinds = {c: next(type(r[c]) for r in rows if r[c] is not None) for c in rows[0]}
            parts = [f"{self.quoted(column)} {_TYPES[kind]}" for column, kind in kinds.items()]
            parts += (constraints or {}).get(name, [])
            self.run(f"CREATE TABLE {self.quoted(name)} ({', '.join(parts)})")
            values = ", ".join(f"({', '.join(map(_literal, row.values()))})" for row in rows)
            self.run(f"INSERT INTO {self.quoted(name)} VALUES {values}")
        return self

    def answers(self, expression, table="customers"):
        return self.run(f"SELECT {expression} FROM {self.quoted(table)} ORDER BY id")


def _literal(cell):
    if cell is None or isinstance(cell, int | float):
        return "NULL" if cell is None else repr(cell)
    return "'" + str(cell).replace("'", "''") + "'"


@contextmanager
def new_store(engine, folder):
    name = f"shop_{uuid4().hex}"
    path = folder / name
    if engine == "sqlite":
        yield Store(engine, path, lambda: sqlite3.connect(path, isolation_level=None))
        return
    if engine == "duckdb":
        yield Store(engine, path, lambda: duckdb.connect(path, config={"threads": 1}))
        return
    if engine == "postgres":
        host = server("TEST_POSTGRES_HOST")
        url = f"postgresql://postgres:s3cret@/{name}?host={host}"

        def connect(database=name):
            return psycopg.connect(host=host, user="postgres", dbname=database, autocommit=True)
    else:
        socket = server("TEST_MARIADB_SOCKET")
        url = f"mysql://root@/{name}?unix_socket={socket}"

        def connect(database=name):
            return pymysql.connect(
                unix_socket=socket, user="root", database=database, autocommit=True
            )

    owner = Store(engine, None, lambda: connect(None))
    owner.run(f"CREATE DATABASE {name}")
    try:
        yield Store(engine, url, connect)
    finally:
        owner.run(f"DROP DATABASE {name}")
