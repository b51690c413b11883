"""Models of format 1 open whole, and keep their meaning when they are saved as format 2."""

from pathlib import Path

import pytest

import conceptlearn as cl

# These files stand for those that users keep. Never write them again.
FORMAT_1 = Path(__file__).parent / "format_1"
WARM_DAY = "day(sunny, warm, normal, strong, warm, same)"
ANSWERS = {
    "boolean_rules": {"row(true)": True, "row(false)": False},
    "clause_space": {
        "arch(s) :- top(s, t), shape(t, wedge), holds(a, t), holds(b, t), apart(a, b)": "positive"
    },
    "column_named_attribute": {"row(colour)": "yes", "row(size)": "no"},
    "declared_boolean": {"person(true)": "ill", "person(false)": "well"},
    "derived": {"box(11)": "yes", "box(10)": "no"},
    "disjunctive": {"fruit(banana, yellow, small)": "positive", "fruit(fig, red, big)": "negative"},
    "find_s": {"animal(eagle, forest)": "positive", "animal(dog, town)": "negative"},
    "general_to_specific": {WARM_DAY: "positive"},
    "program": {"eastbound(t1)": "positive", "eastbound(t4)": "negative"},
    "recursive_program": {"ancestor(ada, hana)": "positive", "ancestor(hana, ada)": "negative"},
    "regression_tree": {"row(1)": 11, "row(6)": 32, "row(?)": 21.5},
    "rote": {WARM_DAY: "positive", WARM_DAY.replace("strong", "weak"): "unknown"},
    "specific_to_general": {WARM_DAY: "positive"},
    "three_classes": {"row(x)": "p", "row(y)": "r"},
    "with_identifier": {"row(zed, x)": "p", "row(n0, y)": "q"},
}

pytestmark = pytest.mark.filterwarnings("ignore::conceptlearn.Notice")


def both_formats(name, folder):
    old = cl.load_model(FORMAT_1 / f"{name}.cl")
    old.save(folder / "m.cl")
    assert (folder / "m.cl").read_text().startswith(":- model_format(2).")
    return old, cl.load_model(folder / "m.cl")


@pytest.mark.parametrize("name", ANSWERS)
def test_every_kind_of_model_gives_its_answers(name, tmp_path):
    for model in both_formats(name, tmp_path):
        assert {instance: model.classify(instance) for instance in ANSWERS[name]} == ANSWERS[name]


def test_counts_come_out_of_the_comments(tmp_path):
    for model in both_formats("three_classes", tmp_path):
        shares = model.probabilities({"a": ["x", "y"]}).ravel()
        assert shares == pytest.approx([9 / 18, 6 / 18, 3 / 18, 0, 3 / 12, 9 / 12])
        assert [rule.is_fallback for rule in model.rules] == [False, False, True]


def test_the_counts_after_a_rule_without_its_comment_lapse():
    text = (FORMAT_1 / "three_classes.cl").read_text().replace("% 9 of 18; also q: 6, r: 3", "")
    assert [rule.support for rule in cl.loads(text).model.rules] == [0, 0, 0]


def test_new_names_in_a_column_that_was_left_out_do_no_harm():
    model = cl.load_model(FORMAT_1 / "with_identifier.cl")
    assert list(model.predict({"name": ["ann", "bob"], "a": ["y", "x"]})) == ["q", "p"]


def test_arrays_that_cannot_tell_true_from_false_are_refused():
    with pytest.raises(cl.ConceptLearnError, match=r"which value of 'smoker' is true\. Learn it"):
        cl.load_model(FORMAT_1 / "boolean_knn.cl")


def test_a_rule_that_spelt_a_value_otherwise_than_its_table_still_finds_it():
    text = """
        :- model_format(1).
        concept(row(sky)). target(play). attribute(sky, open(['Sunny', 'Rainy'])).
        attribute(fine, [yes, no]). attribute(play, open([in, out])).
        fine(X, F) :- (sky(X, sunny) -> F = yes ; F = no).
        :- decision_list(play/2).
        play(X, out) :- value(X, fine, yes).
        play(_, in).
    """
    assert list(cl.loads(text).model.predict({"sky": ["Sunny", "Rainy"]})) == ["out", "in"]
