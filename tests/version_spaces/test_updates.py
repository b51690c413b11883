"""The textbook's updates, the lazy boundaries and incremental learning agree."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import conceptlearn as cl
from conceptlearn.version_spaces import searches
from conceptlearn.version_spaces.attributes.version_space import VersionSpace
from tests.support.brute_force import most_general, most_specific, problems, term


def outcome(space):
    return space.status, sorted(map(str, space.specific)), sorted(map(str, space.general))


def afresh(problem, examples):
    text = replace(problem, examples=tuple(examples)).text
    return outcome(cl.loads(text).learn("candidate_elimination"))


@pytest.mark.parametrize(
    ("search", "boundaries"),
    [
        (searches.candidate_elimination, ["specific", "general"]),
        (searches.specific_to_general, ["specific"]),
        (searches.general_to_specific, ["general"]),
    ],
)
@settings(max_examples=50)
@given(problems())
def test_textbook_updates_equal_the_lazy_boundaries_at_each_step(search, boundaries, problem):
    model = cl.loads(problem.text).learn("candidate_elimination").learned.model
    space, signs = model.space, np.array([sign for _, sign in problem.examples])
    updates = list(search(space, zip(space.points(model.examples), signs.tolist(), strict=True)))
    assert len(updates) == len(signs)
    for seen, update in enumerate(updates, 1):
        rows = np.flatnonzero(signs[:seen]), np.flatnonzero(~signs[:seen])
        lazy = VersionSpace.of(space, model.columns, *rows)
        for name in boundaries:
            stepwise, derived = getattr(update, name), list(getattr(lazy, name)())
            assert (len(stepwise), set(stepwise)) == (len(derived), set(derived))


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
