"""Which columns are taken for keys, and which paths are followed."""

import re

import pytest

import conceptlearn as cl
from conceptlearn.data.databases import examples
from tests.databases.shops import returns_often, shop, write_folder
from tests.support.command import run

TARGET = "customers.churned"


def keys(source, **options):
    return re.findall(r"^  (\S+=.*)", cl.load(source, target=TARGET, **options).describe(), re.M)


def two_tables(folder, parent, child, value=lambda n: n, children=range(60)):
    customers = [{parent: value(n), "age": n % 7, "churned": "ny"[n % 2]} for n in range(40)]
    orders = [{child: value(n if n > 99 else n % 40), "size": n % 5} for n in children]
    return write_folder({"customers": customers, "orders": orders}, folder / "shop")


@pytest.mark.parametrize(
    ("parent", "child"),
    [
        ("customer_id", "customer_id"),
        ("id", "customer_id"),
        ("Id", "customerId"),
        ("CUSTOMERID", "CustomerID"),
        ("id", "billing_customer_id"),
        ("id", "customer"),
        ("id", "cust_no"),
        ("c_custkey", "o_custkey"),
        ("account_no", "account_no"),
    ],
)
def test_a_key_is_guessed_from_its_name(parent, child, tmp_path):
    assert keys(two_tables(tmp_path, parent, child)) == [
        f"orders.{child}=customers.{parent} (guessed)"
    ]


@pytest.mark.parametrize(
    ("parent", "child"),
    [("id", "id"), ("id", "quantity"), ("id", "store_id"), ("id", "customer_count"), ("x", "x")],
)
def test_integers_that_merely_overlap_are_no_key(parent, child, tmp_path):
    with pytest.warns(cl.Notice, match="no path of up to 3 keys leads from customers to orders"):
        assert keys(two_tables(tmp_path, parent, child, children=range(40))) == []


def test_a_name_is_not_enough_without_the_values(tmp_path):
    assert keys(two_tables(tmp_path, "id", "customer_id", children=range(100, 160))) == []


def test_the_examples_may_be_a_sample_of_the_parents(tmp_path):
    assert keys(two_tables(tmp_path, "id", "customer_id", children=range(400)))


def test_words_are_a_key_under_any_name(tmp_path):
    folder = two_tables(tmp_path, "handle", "buyer", lambda n: f"user-{n}")
    assert keys(folder) == ["orders.buyer=customers.handle (guessed)"]


def test_a_whole_number_is_the_same_key_with_a_point(tmp_path):
    tables = shop(returns_often)
    for order in tables["orders"]:
        order["customer_id"] = order["customer_id"] and float(order["customer_id"])
    model = cl.load(write_folder(tables, tmp_path / "shop"), target=TARGET).learn()
    assert " 0 training errors" in str(model)


def test_a_key_can_be_declared(tmp_path):
    folder = two_tables(tmp_path, "id", "buyer")
    _, out, err = run("describe", folder, "--target", TARGET, "--key", "orders.buyer=customers.id")
    assert "orders.buyer=customers.id (declared)" in out
    assert "the keys are" not in err


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("orders.customer_id", "is not a key"),
        ("order.customer_id=customers.id", "Did you mean 'orders'"),
        ("orders.buyer=customers.id", "a column 'buyer' in orders"),
        ("orders.id=orders.customer_id", "never visits a table twice"),
        ("orders.status=customers.churned", "cannot be a key"),
    ],
)
def test_a_faulty_key_is_explained(key, message, folder):
    with pytest.raises(cl.ConceptLearnError, match=message):
        keys(folder, keys=key)


def test_the_schema_gives_keys_of_any_name(store):
    customers = [{"n": n, "age": n % 7, "churned": "ny"[n % 2]} for n in range(40)]
    orders = [{"buyer": n % 40, "size": n % 5} for n in range(60)]
    constraints = {
        "customers": ["PRIMARY KEY (n)"],
        "orders": ["FOREIGN KEY (buyer) REFERENCES customers (n)"],
    }
    store.fill({"customers": customers, "orders": orders}, constraints)
    assert keys(store.source) == ["orders.buyer=customers.n (from the schema)"]


def test_a_key_of_several_columns_is_named_and_not_followed(store):
    customers = [{"a": n, "b": n, "age": n % 7, "churned": "ny"[n % 2]} for n in range(40)]
    constraints = {
        "customers": ["PRIMARY KEY (a, b)"],
        "orders": ["FOREIGN KEY (x, y) REFERENCES customers (a, b)"],
    }
    store.fill({"customers": customers, "orders": [{"x": 1, "y": 1}]}, constraints)
    with pytest.warns(cl.Notice, match=r"several columns \(x, y\)"):
        assert keys(store.source) == []


def test_tables_and_columns_can_be_left_out(folder):
    described = cl.load(folder, target=TARGET, ignore="items,orders.status").describe()
    assert "items" not in described and "status" not in described and "placed" in described
    assert keys(folder, ignore="orders.customer_id") == ["customers.store_id=stores.id (guessed)"]


def test_a_path_has_at_most_three_links(tmp_path):
    names = ["customers", "orders", "boxes", "parts", "screws"]
    tables = {"customers": [{"id": n, "churned": "ny"[n % 2]} for n in range(30)]}
    for name, parent in zip(names[1:], ["customer", "order", "box", "part"], strict=True):
        tables[name] = [{"id": n, f"{parent}_id": n, "size": n % 3} for n in range(30)]
    with pytest.warns(cl.Notice, match="leads from customers to screws"):
        assert len(keys(write_folder(tables, tmp_path / "shop"))) == 3


def test_a_path_that_multiplies_the_rows_is_left_out_with_a_notice(tmp_path, monkeypatch):
    monkeypatch.setattr(examples, "MAX_JOINED_ROWS", 5_000)
    tables = shop(returns_often)
    tables["visits"] = [{"store_id": n % 12 + 1, "hour": n % 24} for n in range(1_200)]
    with pytest.warns(cl.Notice, match="left out the path customers > stores > visits"):
        base = cl.load(write_folder(tables, tmp_path / "shop"), target=TARGET)
    assert " 0 training errors" in str(base.learn())
