"""A saved rule keeps its counts as long as they hold, whatever the comments say."""

import re

import pytest

import conceptlearn as cl

# Of 10 rows each, 9 at the top are p, 8 in the middle q, and 7 at the bottom r.
TABLE = {"level": ["top"] * 10 + ["mid"] * 10 + ["low"] * 10, "c": [*"p" * 9, *"q" * 9, *"pp"]}
TABLE["c"] += [*"r" * 7, *"ppp"]


@pytest.fixture
def saved(tmp_path):
    cl.load(TABLE).learn("id3").save(tmp_path / "m.cl")
    return (tmp_path / "m.cl").read_text()


def supports(text):
    return [rule.support for rule in cl.loads(text).model.rules if not rule.is_fallback]


def test_comments_layout_and_names_of_variables_do_not_matter(saved):
    for text in (
        re.sub("%.*", "", saved),
        saved.replace(" of ", "0 of 9"),
        saved.replace("X", "Row"),
    ):
        shares = cl.loads(text).model.probabilities({"level": ["top", "mid"]})
        assert shares.ravel() == pytest.approx([0.9, 0.1, 0, 0.2, 0.8, 0])


def test_an_edited_condition_voids_its_counts_and_those_after_it(saved):
    edited = saved.replace("level(X, mid)", "level(X, {mid, low})")
    assert supports(edited) == [10, 0, 0, 0]
    model = cl.loads(edited).model
    assert model.probabilities({"level": ["top"]})[0] == pytest.approx([0.9, 0.1, 0])
    with pytest.raises(cl.ConceptLearnError, match="rule 2 has no counts"):
        model.probabilities({"level": ["low"]})
    assert "training error" not in str(model)
    assert model.evaluate(TABLE).log_loss is None


def test_an_edited_class_voids_only_its_own_counts(saved):
    assert supports(saved.replace("c(X, q)", "c(X, r)")) == [10, 0, 10]


def test_an_inserted_rule_voids_the_counts_after_it(saved):
    assert supports(saved.replace("c(X, r)", "c(X, q) :- level(X, low).\nc(X, r)"))[:4] == [
        10,
        10,
        0,
        0,
    ]


def test_reordering_the_classes_keeps_each_count_with_its_class(saved):
    model = cl.loads(saved.replace("open([p, q, r])", "open([r, q, p])")).model
    assert model.probabilities({"level": ["top"]})[0] == pytest.approx([0, 0.1, 0.9])


def test_a_fallback_has_the_shares_of_the_examples_above_it(saved):
    with pytest.warns(cl.Notice, match="never saw"):
        shares = cl.loads(saved).model.probabilities({"level": ["attic"]})
    assert shares[0] == pytest.approx([14 / 30, 9 / 30, 7 / 30])


def test_an_edited_setting_voids_the_counts_that_rest_on_it(tmp_path):
    cl.loads("""
        concept(box(w)). attribute(size, [big, small]). limit(10).
        size(box(W), Size) :- limit(L), (W > L -> Size = big ; Size = small).
        example(box(12), yes). example(box(15), yes). example(box(9), no).
    """).learn("id3", costs={"w": 9}).save(tmp_path / "m.cl")
    text = (tmp_path / "m.cl").read_text()
    assert supports(text + "note(hello).") == [2, 1]
    assert supports(text.replace("limit(10)", "limit(13)")) == [0, 0, 0]
