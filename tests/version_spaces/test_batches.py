"""An answer about one instance does not depend on the rows beside it."""

import numpy as np

import conceptlearn as cl
from conceptlearn.version_spaces.attributes import selection

PROGRAM = "operator(s, X, early) :- X @< e. neg(o(a)). neg(o(y))."


def test_a_probability_is_the_same_alone_and_beside_new_values():
    space = cl.loads(PROGRAM).learn("candidate_elimination")
    together = space.probabilities({"a1": ["z", "c", "d"]}).tolist()
    assert together == [space.probabilities({"a1": [value]})[0].tolist() for value in "zcd"]


def test_a_spelling_keeps_its_meaning_beside_an_unknown_one():
    model = cl.load({"color": ["red", "blue", "blue"], "class": ["x", "y", "y"]}).learn("id3")
    assert model.predict({"color": ["RED", "rEd"]}).tolist() == ["x", "y"]


def test_sifting_negatives_by_a_sample_leaves_the_same_general_boundary(monkeypatch):
    points = np.random.default_rng(2).integers(40, size=(2, 600))
    table = {"x": points[0], "y": points[1], "label": (abs(points - 20) < 8).all(axis=0)}
    plain = set(cl.load(table).learn("candidate_elimination").general)
    monkeypatch.setattr(selection, "NEGATIVES_WITHOUT_A_SAMPLE", 50)
    monkeypatch.setattr(selection, "SAMPLING_STEP", 4)
    assert set(cl.load(table).learn("candidate_elimination").general) == plain


def test_each_row_is_explained_by_members_that_cover_it_and_that_do_not():
    base = cl.loads("concept(o(a, b)). pos(o(x, u)). neg(o(y, v)).")
    space = base.learn("candidate_elimination")
    assert space.explain({"a": ["x", "x", "y"], "b": ["u", "v", "v"]}).tolist() == [
        "covered_by(o(x, u))",
        "covered_by(o(x, _)); not_covered_by(o(x, u))",
        "not_covered_by(o(x, u))",
    ]
