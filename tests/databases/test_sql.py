"""The exported SQL, run by the engines themselves, gives what `predict` gives."""

import pytest

import conceptlearn as cl
from tests.databases.shops import CONCEPTS, labels, new_store, prices, shop, write_folder

TO_ITEMS = "[customers:id = orders:customer_id, orders:id = items:order_id]"
TO_ORDERS = "[customers:id = orders:customer_id]"


def exports(model, store, **options):
    """In the engine's dialect, for raw and for typed columns, and in standard SQL."""
    yield model.export("sql", store.engine, **options)
    yield model.export("sql", store.engine, typed=True, **options)
    if store.engine != "mysql":
        yield model.export("sql", **options)


@pytest.mark.parametrize("concept", CONCEPTS)
def test_a_planted_concept_is_found_and_runs_as_sql(concept, store, tmp_path):
    old = write_folder(shop(CONCEPTS[concept], size=800, noise=0.05), tmp_path / "old")
    new = shop(CONCEPTS[concept], seed=2, size=100)
    model = cl.load(old, target="customers.churned").learn()
    predicted = model.predict(store.fill(new).source).tolist()
    assert sum(a == b for a, b in zip(predicted, labels(new), strict=True)) >= 95
    assert model.predict(write_folder(new, tmp_path / "new")).tolist() == predicted
    for expression in exports(model, store):
        assert store.answers(expression) == predicted
    chances = model.probabilities(store.source)[:, model.classes.index("yes")]
    assert chances.min() > 0 and chances.max() < 1
    for expression in exports(model, store, probability="yes"):
        assert store.answers(expression) == pytest.approx(chances)


def test_a_number_is_learned_from_the_database_itself(store):
    def spending(customer, orders, items):
        return float(100 * (len(orders) > 3) + 50 * bool(prices(items, "tools")) + customer["age"])

    store.fill(shop(spending, size=200))
    model = cl.load(store.source, target="customers.churned").learn()
    assert ":- scorecard(" in str(model) and ":- aggregate(count_orders," in str(model)
    for expression in exports(model, store):
        assert store.answers(expression) == pytest.approx(model.predict(store.source))


@pytest.mark.parametrize(
    ("definition", "test"),
    [
        (f"min(items:price), {TO_ITEMS}, [orders:status = kept]", "a(X, A), A < 50"),
        (f"max(items:price), {TO_ITEMS}, [items:price =< 200]", "\\+ (a(X, A), A > 150)"),
        (f"mean(items:price), {TO_ITEMS}, [items:category = food]", "missing(X, a)"),
        (f"sum(items:price), {TO_ITEMS}, [items:price > 250.5]", "a(X, 0)"),
        (f"count, {TO_ORDERS}, [orders:placed >= '2024-07-01']", "a(X, A), A >= 2"),
        (f"min(orders:placed), {TO_ORDERS}, []", "a(X, A), A @< '2024-02-10'"),
        (f"mean(orders:id), {TO_ORDERS}, []", "a(X, A), A > 100.2"),
    ],
)
def test_an_aggregate_written_by_hand_runs_as_sql(definition, test, store):
    model = cl.loads(
        f":- aggregate(a, {definition}). :- decision_list(churned/2)."
        f" churned(X, yes) :- {test}. churned(_, no)."
    ).model
    predicted = model.predict(store.fill(shop(CONCEPTS["count"], size=80)).source).tolist()
    assert set(predicted) == {"yes", "no"}
    for expression in exports(model, store):
        assert store.answers(expression) == predicted


def test_a_sum_does_not_depend_on_the_order_of_its_rows(store):
    amounts = {1: [0.1, 0.2, -0.3], 2: [-0.3, 0.2, 0.1], 3: [0.01]}
    payments = [{"customer_id": n, "amount": a} for n, own in amounts.items() for a in own]
    store.fill({"customers": [{"id": n} for n in amounts], "payments": payments})
    model = cl.loads(
        ":- aggregate(owed, sum(payments:amount), [customers:id = payments:customer_id], [])."
        " :- decision_list(owes/2). owes(X, yes) :- owed(X, A), A > 0. owes(_, no)."
    ).model
    assert model.predict(store.source).tolist() == ["no", "no", "yes"]
    for expression in exports(model, store):
        assert store.answers(expression) == ["no", "no", "yes"]


def test_awkward_names_and_values_are_quoted(store, tmp_path):
    value, child = 'it\'s "50%"; --', 'Order "Lines" 100%'
    people = [{"id": n, "table": "yes" if n % 3 else "no"} for n in range(1, 61)]
    lines = [
        {"who`s": n, "select: a@b": value if n % 3 and k == n % 2 else "plain"}
        for n in range(1, 61)
        for k in range(2)
    ]
    store.fill({"my.people": people, child: lines})
    base = cl.load(store.source, target="my.people.table", keys={f"{child}.who`s": "my.people.id"})
    base.learn().save(tmp_path / "model.cl")
    model, expected = cl.load_model(tmp_path / "model.cl"), [row["table"] for row in people]
    assert model.predict(store.source).tolist() == expected
    for expression in exports(model, store):
        assert store.answers(expression, "my.people") == expected


def test_a_code_for_missing_is_no_such_code_in_a_count(store):
    store.fill(tables := shop(CONCEPTS["childless"], size=80))
    model = cl.load(store.source, target="customers.churned", missing=0).learn()
    assert model.predict(store.source).tolist() == labels(tables)
    assert model.classify([30, 0]) == "yes"
    for expression in exports(model, store):
        assert store.answers(expression) == labels(tables)
    with pytest.raises(cl.ConceptLearnError, match="Export to sql"):
        model.export("python")


@pytest.mark.parametrize("dialect", ["tsql", "snowflake", "bigquery", "oracle"])
def test_other_dialects_get_subqueries_too(dialect, tmp_path):
    folder = write_folder(shop(CONCEPTS["sum"]), tmp_path / "shop")
    assert "(SELECT ROUND(" in cl.load(folder, target="churned").learn().export("sql", dialect)


@pytest.mark.parametrize("engine", ["duckdb", "postgres"])
@pytest.mark.parametrize(
    "concept",
    [
        "o.is_late",
        "o.amount > 80",
        "o.paid_at >= TIMESTAMPTZ '2024-01-09 00:00:00+00'",
        "o.size = 'large'",
        "o.wait = INTERVAL '2 hours'",
    ],
)
def test_the_types_of_a_real_schema_are_read(engine, concept, tmp_path):
    def uuid(number):
        return f"CAST(MD5(CAST({number} AS VARCHAR)) AS UUID)"

    with new_store(engine, tmp_path) as store:
        store.run("CREATE TYPE sizes AS ENUM ('small', 'large')")
        store.run(
            f"CREATE TABLE orders AS SELECT {uuid('n * n % 401')} AS customer_id,"
            " CAST(n % 97 + 0.25 AS DECIMAL(9, 2)) AS amount, n % 7 = 0 AS is_late,"
            " TIMESTAMPTZ '2024-01-01 10:00:00+02' + n % 11 * INTERVAL '1 day' AS paid_at,"
            " CAST(CASE WHEN n % 5 = 0 THEN 'large' ELSE 'small' END AS sizes) AS size,"
            " n % 3 * INTERVAL '1 hour' AS wait, ARRAY[n % 2] AS tags, TIME '10:00' AS hour,"
            " CAST('{\"a\": 1}' AS JSON) AS notes, CAST('ab' AS BYTEA) AS photo,"
            " CAST(NULL AS INTEGER) AS unused FROM generate_series(1, 600) AS t(n)"
        )
        store.run(
            f"CREATE TABLE customers AS SELECT id, EXISTS (SELECT 1 FROM orders o WHERE"
            f" o.customer_id = c.id AND {concept}) AS churned"
            f" FROM (SELECT {uuid('n')} AS id FROM generate_series(0, 400) AS t(n)) c ORDER BY id"
        )
        model, truth = cl.load(store.source, target="churned").learn(), store.answers("churned")
        assert model.predict(store.source).tolist() == truth
        for typed in (False, True) if "size" not in concept else (False,):
            assert store.answers(model.export("sql", engine, typed)) == truth
