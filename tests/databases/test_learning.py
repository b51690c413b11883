"""Learning from linked tables, and using the model."""

import json
import pickle
import random
import re

import pytest

import conceptlearn as cl
from conceptlearn.relational import aggregate_search
from tests.databases.shops import CONCEPTS, labels, returns_often, shop, write_folder
from tests.support.command import run

TARGET = "customers.churned"
COUNT = "count, [customers:id = orders:customer_id], [orders:status = returned]"


def learned(folder, learner=None, **options):
    return cl.load(folder, target=TARGET).learn(learner, **options)


def coin_tosses(seed):
    draw = random.Random(seed + 100)
    return shop(lambda *_: draw.random() < 0.4, seed, size=600)


@pytest.mark.parametrize("learner", [None, "relational", "rules", "tree", "scorecard"])
def test_the_printed_saved_and_pickled_model_gives_the_same_answers(learner, folder, tmp_path):
    model, new = learned(folder, learner), shop(returns_often, seed=2)
    unseen = write_folder(new, tmp_path / "new")
    model.save(tmp_path / "model.cl")
    saved = cl.load_model(tmp_path / "model.cl")
    for own in (model, saved, cl.loads(str(model)).model, pickle.loads(pickle.dumps(model))):
        assert own.predict(unseen).tolist() == labels(new)
    assert saved.probabilities(unseen) == pytest.approx(model.probabilities(unseen))
    assert f":- aggregate(count_orders_returned, {COUNT})." in " ".join(str(model).split())


@pytest.mark.parametrize("seed", range(5))
def test_pure_noise_gives_no_rule(seed, tmp_path):
    folder = write_folder(coin_tosses(seed), tmp_path / "shop")
    model = learned(folder)
    assert len(model.rules) == 1 and "aggregate" not in str(model)
    assert set(cl.loads(str(model)).model.predict(folder)) == {"no"}


@pytest.mark.parametrize("seed", range(5))
def test_a_few_examples_of_a_rare_class_get_no_chance_aggregate(seed, tmp_path):
    draw = random.Random(seed + 100)
    tables = shop(lambda *_: draw.random() < 0.02, seed, size=300)
    assert "aggregate" not in str(learned(write_folder(tables, tmp_path / "shop")))


def test_an_aggregate_is_found_beside_many_columns_that_matter_too(tmp_path):
    draw, tables = random.Random(0), shop(returns_often, size=3_000)
    for customer in tables["customers"]:
        own = {f"x{n}": round(draw.gauss(), 2) for n in range(20)}
        score = sum(own.values()) + 3 * (customer["churned"] == "yes")
        customer.update(own, churned="yes" if score > 0 else "no")
    assert "count_orders_returned" in str(learned(write_folder(tables, tmp_path / "shop")))


def test_a_key_can_group_the_examples_of_an_evaluation(tmp_path):
    tables = shop(returns_often)
    tables["customers"] = [row for row in tables["customers"] if row["store_id"]]
    base = cl.load(write_folder(tables, tmp_path / "shop"), target=TARGET)
    result = base.evaluate(group="store_id", folds=3)
    assert "in 12 groups by store_id" in result.method and result.accuracy == 1


def test_an_aggregate_that_the_model_does_not_use_is_dropped(tmp_path):
    def either(*rows):
        return CONCEPTS["count"](*rows) or CONCEPTS["sum"](*rows)

    folder = write_folder(shop(either), tmp_path / "shop")
    learned(folder, "tree", max_depth=1).save(tmp_path / "model.cl")
    assert str(learned(folder)).count(":- aggregate(") == 2
    assert (tmp_path / "model.cl").read_text().count(":- aggregate(") == 1


def test_each_fold_chooses_its_aggregates_without_its_test_rows(folder, monkeypatch):
    base, seen = cl.load(folder, target=TARGET), []
    base.learn()
    choose = aggregate_search.choose_aggregates

    def watched(table, joins, seconds):
        seen.append((len(table), {join.examples for join in joins}, list(table.schema.positions)))
        return choose(table, joins, seconds)

    monkeypatch.setattr(aggregate_search, "choose_aggregates", watched)
    assert base.evaluate(folds=4).accuracy == 1
    assert seen == [(300, {300}, ["age"])] * 4


def test_keys_and_ids_are_never_used_even_where_they_tell_the_class(tmp_path):
    def early(customer, *_):
        return customer["id"] < 200

    folder = write_folder(shop(early), tmp_path / "shop")
    assert len(learned(folder).rules) == 1


def test_rows_without_a_class_keep_the_others_with_their_own_orders(tmp_path):
    tables = shop(returns_often)
    expected = labels(tables)
    for customer in tables["customers"][::3]:
        customer["churned"] = None
    folder = write_folder(tables, tmp_path / "shop")
    model = learned(folder)
    assert model.predict(folder).tolist() == expected
    assert model.evaluate(folder).accuracy == 1


def test_a_table_of_only_a_key_and_the_target_is_enough(tmp_path):
    tables = shop(returns_often)
    tables["customers"] = [{"id": c["id"], "churned": c["churned"]} for c in tables["customers"]]
    folder = write_folder(tables, tmp_path / "shop")
    learned(folder).save(tmp_path / "model.cl")
    assert cl.load_model(tmp_path / "model.cl").predict(folder).tolist() == labels(tables)


def test_class_weights_reach_the_rules(tmp_path):
    folder = write_folder(shop(returns_often, noise=0.2), tmp_path / "shop")
    assert set(learned(folder, "rules", class_weights={"yes": 50}).predict(folder)) == {"yes"}
    assert set(learned(folder, class_weights={"yes": 50}).predict(folder)) == {"yes"}


def test_running_out_of_time_is_said(folder):
    with pytest.warns(cl.Notice, match="ran out of time"):
        assert "aggregate" not in str(learned(folder, seconds=1e-9))


def test_ctrl_c_keeps_the_aggregates_so_far_but_ends_an_evaluation(folder, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(aggregate_search._AggregateSearch, "_explain_by", interrupt)
    with pytest.warns(cl.Notice, match="Ctrl-C stopped"):
        assert "count_orders_returned" in str(learned(folder))
    with pytest.raises(KeyboardInterrupt):
        cl.load(folder, target=TARGET).evaluate()


def test_an_option_for_programs_is_refused(folder):
    with pytest.raises(cl.ConceptLearnError, match="max_clauses is an option for logic programs"):
        learned(folder, max_clauses=2)


def test_another_learner_says_that_it_uses_one_table(folder):
    base = cl.load(folder, target=TARGET)
    base.learn()
    with pytest.warns(cl.Notice, match="naive_bayes uses only the table customers"):
        model = base.learn("naive_bayes")
    assert "count_orders" not in str(model) and len(model.predict(folder)) == 400


def test_queries_see_the_aggregates_of_the_examples(folder):
    base = cl.load(folder, target=TARGET)
    base.learn()
    assert list(base.query("example(X, Class), churned(X, Answer), Class \\== Answer")) == []
    counts = {a["N"] for a in base.query("example(X, no), count_orders_returned(X, N)")}
    assert counts == {0, 1}
    with pytest.raises(cl.ConceptLearnError, match="Add the new rows to its tables"):
        base.add_example([30, 1], "no")


def test_a_retracted_example_takes_its_orders_along(folder):
    base = cl.load(folder, target=TARGET)
    base.retract_example([shop(returns_often)["customers"][0]["age"]])
    assert " 0 training errors" in str(base.learn())


def test_an_edited_definition_changes_the_answers_and_ends_the_counts(folder, tmp_path):
    learned(folder).save(path := tmp_path / "model.cl")
    path.write_text(path.read_text().replace("status = returned", "status = kept"))
    edited = cl.load_model(path)
    tables = shop(lambda _, orders, items: sum(o["status"] == "kept" for o in orders) >= 2)
    assert edited.predict(folder).tolist() == labels(tables)
    with pytest.raises(cl.ConceptLearnError, match="refit"):
        edited.probabilities(folder)
    with pytest.raises(cl.ConceptLearnError, match="define count_orders_returned differently"):
        edited.equivalent(learned(folder))
    assert edited.refit(folder).probabilities(folder).shape == (400, 2)


def test_a_new_definition_needs_no_declaration(folder, tmp_path):
    learned(folder).save(path := tmp_path / "model.cl")
    start = ":- decision_list(churned/2).\n"
    added = ":- aggregate(n, count, [customers:id = orders:customer_id], []).\n"
    path.write_text(
        path.read_text().replace(start, f"{added}{start}churned(X, idle) :- n(X, 0).\n")
    )
    idle = [label == "yes" for label in labels(shop(CONCEPTS["childless"]))]
    assert (cl.load_model(path).predict(folder) == "idle").tolist() == idle


def test_values_that_differ_only_in_case_stay_apart_if_they_were(tmp_path):
    tables = shop(returns_often)
    for order in tables["orders"]:
        order["status"] = {"kept": "Returned"}.get(order["status"], order["status"])
    folder = write_folder(tables, tmp_path / "shop")
    model = cl.load(folder, target=TARGET, nominal="orders.status").learn()
    for own in (model, cl.loads(str(model)).model):
        assert own.predict(folder).tolist() == labels(tables)


def test_the_notation_of_a_linked_column_is_kept(tmp_path):
    def in_german(tables):
        for order in filter(lambda order: order["placed"], tables["orders"]):
            order["placed"] = f"{order['placed']:%d/%m/%Y}"
        return tables

    model = learned(write_folder(in_german(shop(CONCEPTS["latest"])), tmp_path / "old"))
    new = {
        "customers": [{"id": 1, "age": 30}, {"id": 2, "age": 30}],
        "orders": [
            {"customer_id": 1, "placed": "01/11/2024"},
            {"customer_id": 2, "placed": "11/01/2024"},
        ],
    }
    unseen = write_folder(new, tmp_path / "new")
    for own in (cl.loads(str(model)).model, pickle.loads(pickle.dumps(model))):
        assert own.predict(unseen).tolist() == ["no", "yes"]


def test_the_commands_take_a_database(folder, tmp_path):
    model, other = tmp_path / "model.cl", tmp_path / "tree.cl"
    new = write_folder(shop(returns_often, seed=2), tmp_path / "new")
    task = (folder, "--target", TARGET)
    assert run("learn", *task, "-o", model).status == 0
    assert "count_orders" in run("learn", *task, "--learner", "tree", "--trace", "-o", other).out
    assert run("predict", model, new).out.startswith("id,store_id,age,churned,prediction\n")
    assert "count_orders_returned" in run("predict", model, new, "--explain").out
    for arguments in (
        (new, "--model", model, "--model", other),
        (new, "--model", model, "--target", TARGET),
        (*task, "--test", new),
        (*task, "--folds", 3, "--curve"),
    ):
        assert {
            row["accuracy"] for row in json.loads(run("evaluate", *arguments, "--json").out)
        } == {1}
    assert run("describe", *task, "-o", tmp_path / "start.cl").status == 0
    assert "count_orders_returned" in run("learn", tmp_path / "start.cl").out
    assert run("learn", *task, "-o", folder / "items.csv").status == 2


def test_a_missing_table_or_column_is_named(folder):
    model = learned(folder)
    orders = folder / "orders.csv"
    orders.write_text(orders.read_text().replace("status", "statue"))
    with pytest.raises(cl.ConceptLearnError, match=r"'status' in orders.*Did you mean 'statue'"):
        model.predict(folder)
    orders.unlink()
    with pytest.raises(cl.ConceptLearnError, match="the model needs a table 'orders'"):
        model.predict(folder)
    with pytest.raises(cl.ConceptLearnError, match="from orders, but this is a single table"):
        model.predict(folder / "customers.csv")


def test_other_exports_take_the_aggregates_as_inputs(folder):
    model, module = learned(folder), {}
    with pytest.warns(cl.Notice, match="takes as given inputs: count_orders_returned"):
        exec(model.export("python"), module)
    rows = [{"count_orders_returned": 1}, {"count_orders_returned": 2}]
    assert list(map(module["predict"], rows)) == model.predict(rows).tolist() == ["no", "yes"]


@pytest.mark.parametrize(
    ("definition", "message"),
    [
        ("median(b:x), [a:k = b:k], []", "is not an aggregate"),
        ("count, [], []", "give the path a link"),
        ("count, [a:k], []", "is not a link"),
        ("count, [a:k = b:k, b:j = a:j], []", "to one that it has not"),
        ("sum(c:x), [a:k = b:k], []", "does not lead to c"),
        ("count, [a:k = b:k], [b:x = Red]", "is not a test"),
        ("count, [a:k = b:k], [x = red]", "is not a column"),
        ("count, [a:k = b:k], [b:x > red]", "cannot be compared with red"),
        ("count, [a:k = b:k], none", "list"),
    ],
)
def test_a_faulty_definition_is_explained_at_its_line(definition, message):
    with pytest.raises(cl.ConceptLearnError, match=f"<text>:2.*{re.escape(message)}"):
        cl.loads(f"\n:- aggregate(n, {definition}).")
