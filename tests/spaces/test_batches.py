"""An answer about one instance does not depend on the rows beside it."""

import conceptlearn as cl

PROGRAM = "operator(s, X, early) :- X @< e. neg(o(a)). neg(o(y))."


def test_a_probability_is_the_same_alone_and_beside_new_values():
    space = cl.loads(PROGRAM).learn("candidate_elimination")
    together = space.probabilities({"a1": ["z", "c", "d"]}).tolist()
    assert together == [space.probabilities({"a1": [value]})[0].tolist() for value in "zcd"]


def test_a_spelling_keeps_its_meaning_beside_an_unknown_one():
    model = cl.load({"color": ["red", "blue", "blue"], "class": ["x", "y", "y"]}).learn("id3")
    assert model.predict({"color": ["RED", "rEd"]}).tolist() == ["x", "y"]
