"""Learning from pandas and polars frames."""

import pandas as pd
import polars as pl
import pytest

import conceptlearn as cl
from tests.support.tables import AWKWARD_VALUES


@pytest.fixture(params=[pd.DataFrame, pl.DataFrame], ids=["pandas", "polars"])
def frame(request):
    return request.param


def typed(values):
    return [(type(value), value) for value in values]


@pytest.mark.parametrize("learner", ["id3", "candidate_elimination", "find_s"])
@pytest.mark.parametrize(("yes", "no"), [(1, 0), (True, False), ("1", "0"), ("true", "false")])
def test_labels_keep_their_type_also_after_saving(frame, tmp_path, learner, yes, no):
    labels = [no, yes, yes, no]
    table = frame({"color": ["blue", "red", "red", "grey"], "label": labels})
    model = cl.load(table, positive=yes).learn(learner)
    model.save(tmp_path / "model.cl")
    assert typed(model.predict(table).tolist()) == typed(labels)
    assert typed(cl.load_model(tmp_path / "model.cl").predict(table).tolist()) == typed(labels)


def test_awkward_values_survive_saving(frame, tmp_path):
    table = frame({"value": list(AWKWARD_VALUES), "class": list(AWKWARD_VALUES[::-1])})
    cl.load(table).learn("id3").save(tmp_path / "model.cl")
    assert tuple(cl.load_model(tmp_path / "model.cl").predict(table)) == AWKWARD_VALUES[::-1]


def test_columns_are_found_by_name(frame):
    table = frame({"y": list("pqrs"), "a": list("uuvv"), "b": list("uvuv")})
    model = cl.load(table, target="y").learn("id3")
    assert list(model.predict(frame({"b": ["v"], "extra": [1], "a": ["u"]}))) == ["q"]
    assert model.classify({"b": "u", "a": "v"}) == "r"
    with pytest.raises(cl.ConceptLearnError, match=r"\bb\b"):
        model.predict(frame({"a": ["u"]}))


def test_an_unseen_value_gets_its_class_from_a_printed_fallback(frame):
    model = cl.load(frame({"color": ["red", "blue", "blue"], "y": list("pqq")})).learn("id3")
    assert list(model.predict(frame({"color": ["green", None]}))) == ["q", "q"]
    assert [rule.label for rule in model.rules if rule.is_fallback] == ["q"]
    assert "y(_, q)." in str(model)


def test_the_word_none_is_not_a_missing_value(frame):
    table = frame({"collateral": ["None", "Adequate", None], "risk": ["high", "low", "unsure"]})
    assert list(cl.load(table).learn("id3").predict(table)) == ["high", "low", "unsure"]


def test_a_step_in_a_number_takes_one_threshold(frame):
    table = frame({"x": list(range(1, 41)), "y": [x > 10 for x in range(1, 41)]})
    rules = [rule for rule in cl.load(table).learn("id3").rules if not rule.is_fallback]
    assert [(len(r.conditions), r.label, r.support) for r in rules] == [
        (1, False, 10),
        (1, True, 30),
    ]


@pytest.mark.parametrize("pair", [(1e-6, 3e-6), (0.3, 0.1 + 0.2), (-1e308, 1e308), (0.0, 5e-324)])
def test_a_printed_threshold_separates_its_neighbours(frame, tmp_path, pair):
    table = frame({"x": list(pair), "y": ["low", "high"]})
    cl.load(table).learn("id3").save(tmp_path / "model.cl")
    assert list(cl.load_model(tmp_path / "model.cl").predict(table)) == ["low", "high"]


def test_identical_rows_take_their_majority(frame):
    model = cl.load(frame({"a": ["x"] * 10, "y": ["no"] + ["yes"] * 9})).learn("id3")
    assert [(r.label, r.support, r.confidence) for r in model.rules] == [("yes", 10, 0.9)]
    assert model.classify(["x"]) == "yes"


def test_bounds_on_one_path_are_merged(frame):
    table = frame({"x": list(range(1, 21)), "y": ["p"] * 3 + ["q"] * 5 + ["r"] * 12})
    rules = [rule for rule in cl.load(table).learn("id3").rules if not rule.is_fallback]
    assert {rule.label: len(rule.conditions) for rule in rules} == {"p": 1, "q": 2, "r": 1}


def test_a_rule_shows_its_support_and_confidence(frame):
    table = frame({"same": ["k"] * 10, "a": list("xxxxyyyyyy"), "y": list("pppnnnnnnn")})
    model = cl.load(table).learn("id3")
    [rule] = [rule for rule in model.rules if rule.label == "p"]
    assert (len(rule.conditions), rule.support, rule.confidence) == (1, 4, 0.75)
    assert any(str(rule) in line and "3 of 4" in line for line in str(model).splitlines())


@pytest.mark.parametrize(
    ("old", "new", "hint"), [("age(X", "agee(X", "age"), (" > ", " => ", ">=")]
)
def test_a_slip_in_an_edited_rule_is_a_located_error(tmp_path, old, new, hint):
    path = tmp_path / "model.cl"
    cl.load(pl.DataFrame({"age": [10, 50], "y": ["p", "q"]})).learn("id3").save(path)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(cl.ConceptLearnError) as raised:
        cl.load_model(path)
    assert new in raised.value.location.text
    assert hint in raised.value.message.replace("agee", "")
