"""Exported trees, rules and scorecards give the probabilities of the model."""

import random

import polars as pl
import pytest

import conceptlearn as cl
from tests.output.export.runners import on_every_engine


def noisy_frame(classes):
    draw = random.Random(1)
    sizes = [draw.randrange(90) for _ in range(200)]
    labels = [
        classes[size // 45] if draw.random() < 0.8 else draw.choice(classes) for size in sizes
    ]
    return pl.DataFrame({"size": [size or None for size in sizes], "kind": labels})


@on_every_engine
@pytest.mark.parametrize("classes", [["a", "it's", "c"], [False, True]])
@pytest.mark.parametrize("learner", ["id3", "tree", "rules", "scorecard"])
def test_sql_and_python_give_the_models_probabilities(learner, classes, run, dialect):
    frame = noisy_frame(classes)
    model, module = cl.load(frame).learn(learner), {}
    exec(model.export("python"), module)
    given = list(map(module["probabilities"], frame.to_dicts()))
    for label, expected in zip(model.classes, model.probabilities(frame).T, strict=True):
        assert [shares[label] for shares in given] == pytest.approx(expected)
        for typed in (False, True):
            assert run(model.export("sql", dialect, typed, label), frame) == pytest.approx(expected)


def test_rules_without_counts_have_numbers_but_no_probabilities():
    model = cl.loads(":- decision_list(c/2). c(X, a) :- size(X, S), S < 5. c(_, b).").model
    module = {}
    exec(model.export("python"), module)
    assert [module["rule"]({"size": size}) for size in (1, 9)] == [1, 2]
    assert "probabilities" not in module
    with pytest.raises(cl.ConceptLearnError, match="no probabilities"):
        model.export("sql", probability="a")


def test_a_probability_that_cannot_be_given_is_refused():
    model = cl.load(noisy_frame(["small", "large"])).learn("id3")
    with pytest.raises(cl.ConceptLearnError, match=r"'smal' is not a class.*small"):
        model.export("sql", probability="smal")
    with pytest.raises(cl.ConceptLearnError, match="only SQL"):
        model.export("prolog", probability="small")
    number = cl.loads(":- scorecard(p/2, [base(1), unit(1)]). points(X, p, 1) :- a(X, b).").model
    with pytest.raises(cl.ConceptLearnError, match="predicts a number"):
        number.export("sql", probability="p")
