"""A tree's printed clauses are the model."""

from hypothesis import given, settings
from hypothesis import strategies as st

import conceptlearn as cl
from tests.support.tables import instance, tables

TABLES = st.one_of(tables(), tables(awkward=True))


def solved(kb, rows):
    goal = f"member(_X, [{', '.join(map(instance, rows))}]), label(_X, Class)"
    return [answer["Class"] for answer in kb.query(goal)]


@settings(max_examples=50)
@given(TABLES)
def test_the_solver_gives_one_class_for_each_row_and_it_is_the_predicted_one(table):
    kb = cl.loads(table.text)
    model = kb.learn("id3")
    predicted = model.predict(table.frame(table.all_rows)).tolist()
    assert solved(kb, table.all_rows) == predicted
    assert [model.classify(row) for row in table.new_rows] == predicted[len(table.rows) :]


@settings(max_examples=50)
@given(TABLES)
def test_the_printed_model_is_a_program_that_predicts_the_same(table):
    model = cl.loads(table.text).learn("id3")
    pasted = cl.loads(f"{table.text}{model}\n")
    assert solved(pasted, table.all_rows) == model.predict(table.frame(table.all_rows)).tolist()


@settings(max_examples=50)
@given(table=TABLES)
def test_a_reloaded_model_has_the_same_rules_and_predictions(tmp_path_factory, table):
    path, frame = tmp_path_factory.getbasetemp() / "tree.cl", table.frame(table.all_rows)
    model = cl.loads(table.text).learn("id3")
    model.save(path)
    reloaded = cl.load_model(path)
    assert reloaded.predict(frame).tolist() == model.predict(frame).tolist()
    assert [(r.conditions, r.label, r.support, r.confidence) for r in reloaded.rules] == [
        (r.conditions, r.label, r.support, r.confidence) for r in model.rules
    ]
