"""`teach` asks nothing twice, and loses no model."""

from pathlib import Path

import pytest

import conceptlearn as cl
from conceptlearn.repl.teaching import teach

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_a_program_that_is_right_is_asked_about_new_instances():
    kb = cl.load(EXAMPLES / "foil.cl")
    kb.learn("foil", closed_world=True)
    replies = iter(["no"] * 3)
    teach(kb.knowledge, lambda _: next(replies, None))
    negatives = [str(answer["X"]) for answer in kb.query("neg(X)")]
    assert len(negatives) >= 2 and len(set(negatives)) == len(negatives)


def test_a_model_is_not_given_up_for_a_collapsed_space():
    kb = cl.load(EXAMPLES / "current_best.cl")
    before = str(kb.learn("current_best"))
    with pytest.raises(cl.ConceptLearnError, match="no conjunction fits"):
        teach(kb.knowledge, lambda _: None)
    assert str(kb.model) == before


def test_a_new_value_in_the_books_notation_has_one_spelling():
    kb = cl.loads("concept(d(sky, air)). pos(<Sunny, Warm>). pos(<sunny, Cold>).")
    (answer,) = kb.query("learn(find_s), specific(H)")
    assert str(answer["H"]) == "d(sunny, _)"
