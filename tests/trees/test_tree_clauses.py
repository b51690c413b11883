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


def test_a_saved_list_that_tests_many_values_of_one_attribute_predicts_its_labels(tmp_path):
    values = range(200)
    table = {"x": [n % 100 / 4 for n in values], "word": [f"w{n % 50}" for n in values]}
    labels = ["pqr"[n % 50 % 3] for n in values]
    for learner, column in ("rote", "x"), ("id3", "word"):
        cl.load({column: table[column], "label": labels}).learn(learner).save(tmp_path / "m.cl")
        assert cl.load_model(tmp_path / "m.cl").predict(table).tolist() == labels


def test_two_negated_bounds_on_one_attribute_stay_tests_when_saved(tmp_path):
    text = """:- decision_list(c/2).
    c(X, in) :- \\+ (age(X, A), A > 9), sex(X, f), \\+ (age(X, B), B < 3).
    c(_, out)."""
    cl.loads(text).model.save(tmp_path / "m.cl")
    model = cl.load_model(tmp_path / "m.cl")
    assert len(model.rules[0].conditions) == 3
    asked = {"age": [2, 5, None, 10], "sex": ["f"] * 4}
    assert model.predict(asked).tolist() == ["out", "in", "in", "out"]
