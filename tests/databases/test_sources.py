"""Opening folders, files and URLs: only to read, and without showing a password."""

import sys

import polars as pl
import pytest

import conceptlearn as cl
from conceptlearn.data.databases import servers
from tests.databases.shops import labels, new_store, returns_often, server, shop
from tests.support.command import run

TARGET = "customers.churned"


def test_every_engine_gives_the_model_of_the_folder(store, folder):
    store.fill(shop(returns_often))
    ours, theirs = (cl.load(source, target=TARGET).learn() for source in (store.source, folder))
    assert str(ours) == str(theirs)


def test_without_a_target_the_tables_are_listed(folder):
    status, _, err = run("learn", folder)
    assert status == 2 and "--target TABLE.COLUMN" in err
    assert "customers, items, orders, stores" in err


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("customer.churned", "Did you mean 'customers'"),
        ("customers.churn", "Did you mean 'churned'"),
        ("id", "Choose from: customers.id, orders.id, stores.id"),
        ("nothing", "no table has it"),
    ],
)
def test_a_faulty_target_is_explained(target, message, folder):
    with pytest.raises(cl.ConceptLearnError, match=message):
        cl.load(folder, target=target)


def test_a_database_of_one_table_is_a_table(store):
    rows = [{"size": n, "big": "yes" if n > 20 else "no"} for n in range(40)]
    store.fill({"things": rows})
    for target in (None, "big", "things.big"):
        model = cl.load(store.source, target=target).learn()
        assert str(model) == str(cl.load(rows).learn())
        assert model.evaluate(store.source).accuracy == 1


def test_a_folder_may_mix_formats_and_hold_other_files(folder):
    pl.read_csv(folder / "orders.csv").write_parquet(folder / "orders.parquet")
    with pytest.raises(cl.ConceptLearnError, match="are both the table orders"):
        cl.load(folder, target=TARGET)
    (folder / "orders.csv").unlink()
    (folder / "README.txt").write_text("About the shop.")
    (folder / "returns.csv").write_text("order_id,reason\n")
    model = cl.load(folder, target=TARGET).learn()
    assert model.predict(folder).tolist() == labels(shop(returns_often))


def test_a_folder_without_tables_is_refused(tmp_path):
    with pytest.raises(cl.ConceptLearnError, match="this folder has no tables"):
        cl.load(tmp_path)


def test_a_view_is_used_only_where_it_is_named(store):
    store.fill(shop(returns_often))
    store.run("CREATE VIEW answers AS SELECT id AS customer_id, churned FROM customers")
    assert "answers" not in cl.load(store.source, target=TARGET).describe()
    key = "orders.customer_id=answers.customer_id"
    base = cl.load(store.source, target="answers.churned", keys=key, ignore="customers")
    assert " 0 training errors" in str(base.learn())


def test_new_rows_may_have_no_children_at_all(store, folder):
    store.fill(shop(returns_often, size=20)).run("DELETE FROM orders")
    assert set(cl.load(folder, target=TARGET).learn().predict(store.source)) == {"no"}


@pytest.mark.parametrize("engine", ["sqlite", "duckdb"])
def test_a_file_is_never_changed_made_or_replaced(engine, tmp_path):
    with new_store(engine, tmp_path) as store:
        path = store.fill(shop(returns_often, size=50)).source
    before = path.read_bytes()
    assert run("learn", f"{engine}:///{path}", "--target", TARGET).status == 0
    assert "input file" in run("learn", path, "--target", TARGET, "-o", path).err
    for absent in (tmp_path / "absent.db", f"{engine}:///{tmp_path}/absent.db"):
        assert "no such file" in run("learn", absent, "--target", TARGET).err
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == before
    path.write_bytes(before[:16] + b"damaged" * 1_000)
    assert "cannot read this database" in run("learn", path, "--target", TARGET).err


def test_a_server_is_read_in_a_transaction_that_cannot_write(tmp_path):
    with new_store("postgres", tmp_path) as store:
        store.run("CREATE SEQUENCE tickets")
        store.run("CREATE VIEW drawn AS SELECT nextval('tickets') AS n, 'a' AS label")
        with pytest.raises(cl.ConceptLearnError, match="read-only transaction"):
            cl.load(store.source)


def test_the_password_is_in_no_output(tmp_path):
    with new_store("postgres", tmp_path) as store:
        url, model, page = store.source, tmp_path / "model.cl", tmp_path / "report.html"
        store.fill(shop(returns_often, size=60))
        task = (url, "--target", TARGET)
        results = [
            run("learn", *task, "-o", model),
            run("report", f"{url}&password=s3cret&application_name=a", *task[1:], "-o", page),
            run("describe", *task),
            run("predict", model, url),
            run("learn", url),
            run("learn", url, "--target", "customers.absent"),
            run("learn", *task, "--numeric", "orders.status"),
            run("describe", *task, "-o", tmp_path / "start.cl"),
            run("predict", url, model),
            run("run", url),
            run("learn", "extra", url),
        ]
    assert [result.status for result in results] == [0] * 4 + [2] * 7
    assert "s3cret" not in f"{results} {model.read_text()} {page.read_text()}"


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("postgresql://postgres:s3cret@/absent?host={}", 'database "absent" does not exist'),
        ("postgres://postgres@/absent?host={}&password=s3cret", "does not exist"),
        ("postgresql://postgres:a@s3cret@/absent?host={}", "write @ as %40"),
        ("postgresql://postgres:s3cret@:port/absent?host={}", "not a database URL"),
        ("postgresql+pg8000://postgres:s3cret@/absent?unix_sock={}", "pip install pg8000"),
        ("nosuch://postgres:s3cret@/absent?host={}", "no kind of database"),
        ("postgresql//postgres:s3cret@/absent", "no such file"),
    ],
)
def test_a_faulty_url_is_explained_without_its_password(url, message, monkeypatch):
    monkeypatch.setitem(sys.modules, "pg8000", None)
    status, _, err = run("learn", url.format(server("TEST_POSTGRES_HOST")), "--target", TARGET)
    assert status == 2 and message in err and "s3cret" not in err


def test_without_sqlalchemy_the_extra_is_named(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "sqlalchemy", None)
    with pytest.raises(cl.ConceptLearnError, match=r"conceptlearn\[databases\]"):
        servers.open_url(f"postgresql:///shop?host={tmp_path}")
