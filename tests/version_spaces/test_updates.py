"""The textbook's updates, the lazy boundaries and incremental learning agree."""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import conceptlearn as cl
from conceptlearn.version_spaces import search
from conceptlearn.version_spaces.attributes.space import AttributeSpace
from tests.support.brute_force import most_general, most_specific, problems, term
from tests.support.command import EXAMPLES


def outcome(space):
    return space.status, sorted(map(str, space.specific)), sorted(map(str, space.general))


def afresh(problem, examples):
    text = replace(problem, examples=tuple(examples)).text
    return outcome(cl.loads(text).learn("candidate_elimination"))


@pytest.mark.parametrize(
    "learner", ["candidate_elimination", "specific_to_general", "general_to_specific"]
)
@settings(max_examples=50)
@given(problems())
def test_each_step_of_a_trace_is_the_answer_for_the_examples_so_far(learner, problem):
    model = cl.loads(problem.text).learn(learner).learned.model
    algorithm, space, table = model.settings.algorithm, model.space, model.examples
    updates = list(search.trace(algorithm, space, table))
    assert len(updates) == 1 + len(table)
    for seen, update in enumerate(updates):
        answer = search.version_space(algorithm, space, table.take(np.arange(seen)))
        derived = {"S": list(answer.specific()), "G": list(answer.general())}
        for name, listed in update.boundaries.items():
            assert (len(listed), set(listed)) == (len(derived[name]), set(derived[name]))


@settings(max_examples=100)
@given(problems())
def test_the_trace_of_find_s_ends_in_its_result(problem):
    model = cl.loads(problem.text).learn("find_s").learned.model
    *_, last = search.trace_find_s(model.space, model.examples)
    assert last.boundaries["S"] == model.disjuncts


@pytest.mark.parametrize(
    "learner", ["find_s", "candidate_elimination", "specific_to_general", "general_to_specific"]
)
@pytest.mark.parametrize("space", ["attributes", "clauses"])
def test_the_textbook_loop_is_what_answers(learner, space):
    entered = set()
    kb = cl.load(EXAMPLES / "enjoy_sport.cl")
    sys.setprofile(lambda frame, *_: entered.add(Path(frame.f_code.co_filename).stem))
    try:
        kb.learn(learner, space=space)
    finally:
        sys.setprofile(None)
    assert learner in entered


def test_reading_a_property_never_learns(monkeypatch):
    kb = cl.loads("pos(o(a, x)). neg(o(b, y)).")
    earlier, space = kb.learn("find_s"), kb.learn("candidate_elimination")
    kb.add_example("o(a, y)", "positive")
    list(kb.query("add_example(o(c, z), negative)"))
    monkeypatch.setattr(AttributeSpace, "__init__", lambda *_: pytest.fail("it learned"))
    assert str(space.specific) == str(earlier.specific) == str(kb.model.specific) == "[o(a, _)]"
    assert space.status == "converged"


def test_a_change_that_leaves_no_model_can_be_taken_back():
    kb = cl.loads("pos(f(g(a))).")
    space = kb.learn("candidate_elimination", space="clauses")
    kb.retract_example("f(g(a))")
    with pytest.raises(cl.ConceptLearnError, match="no examples"):
        list(space.specific)
    kb.add_example("f(g(b))", "positive")
    assert str(space.specific) == "[f(g(b))]"


@settings(max_examples=50)
@given(problems())
def test_coverage_of_coded_columns_is_that_of_the_language(problem):
    learned = cl.loads(problem.text).learn("candidate_elimination")
    model = learned.learned.model
    columns = model.space.coordinates(learned.code(pl.DataFrame(problem.columns)))

    def covered(hypothesis):
        return sum(1 << int(n) for n in np.flatnonzero(model.space.covered(hypothesis, columns)))

    assert sorted(map(covered, model.members.specific())) == most_specific(problem.consistent)
    assert sorted(map(covered, model.members.general())) == most_general(problem.consistent)


@settings(max_examples=50)
@given(problems())
def test_adding_examples_one_by_one_equals_learning_afresh(problem):
    kb = cl.loads(replace(problem, examples=problem.examples[:1]).text)
    space = kb.learn("candidate_elimination")
    for seen, (instance, sign) in enumerate(problem.examples[1:], 2):
        space.add_example(term(instance), "positive" if sign else "negative")
        assert outcome(space) == afresh(problem, problem.examples[:seen])


@settings(max_examples=50)
@given(problems(), st.randoms())
def test_retracting_examples_equals_learning_afresh(problem, random):
    examples = list(dict(problem.examples).items())
    space = cl.loads(replace(problem, examples=tuple(examples)).text).learn("candidate_elimination")
    while examples[1:]:
        instance, _ = examples.pop(random.randrange(len(examples)))
        space.retract_example(term(instance))
        assert outcome(space) == afresh(problem, examples)
