"""Version spaces are what listing every hypothesis says they are."""

from itertools import product

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import conceptlearn as cl
from tests.support.brute_force import is_within, most_general, most_specific, problems, term
from tests.version_spaces.reading import extension, extensions, learn

SEARCHES = st.sampled_from(["candidate_elimination", "specific_to_general", "general_to_specific"])


@settings(max_examples=100)
@given(problems(), SEARCHES)
def test_boundaries_are_the_extremes_of_the_consistent_hypotheses(problem, search):
    space = cl.loads(problem.text).learn(search)
    assert extensions(problem, space.specific) == most_specific(problem.consistent)
    assert extensions(problem, space.general) == most_general(problem.consistent)
    assert space.status == problem.status


@settings(max_examples=60)
@given(problems(), SEARCHES)
def test_an_instance_gets_a_class_only_if_all_hypotheses_agree(problem, search):
    space, frame = cl.loads(problem.text).learn(search), pl.DataFrame(problem.columns)
    if not problem.consistent:
        with pytest.raises(cl.ConceptLearnError, match="conflict"):
            space.classify(term(problem.instances[0]))
        with pytest.raises(cl.ConceptLearnError, match="conflict"):
            space.predict(frame)
        return
    expected = [problem.verdict(instance) for instance in problem.instances]
    assert [space.classify(term(instance)) for instance in problem.instances] == expected
    assert space.predict(frame).tolist() == expected


@settings(max_examples=50)
@given(problems())
def test_find_s_gives_a_least_hypothesis_that_covers_the_positives(problem):
    model = cl.loads(problem.text).learn("find_s")
    [found] = extensions(problem, model.specific)
    assert found in most_specific(problem.fitting([e for e in problem.examples if e[1]]))
    expected = ["positive" if found >> n & 1 else "negative" for n in range(len(problem.instances))]
    assert model.predict(pl.DataFrame(problem.columns)).tolist() == expected


@settings(max_examples=40)
@given(problems())
def test_printed_hypotheses_read_back_with_the_same_meaning(problem):
    kb = cl.loads(problem.text)
    space = kb.learn("candidate_elimination")
    listed = ", ".join(f"{n}-{term(x)}" for n, x in enumerate(problem.instances))

    def read_back(hypothesis):
        answers = kb.query(f"member(N-_X, [{listed}]), covers(({hypothesis}), _X)")
        return sum(1 << answer["N"] for answer in answers)

    assert sorted(map(read_back, space.specific)) == most_specific(problem.consistent)
    assert sorted(map(read_back, space.general)) == most_general(problem.consistent)


@settings(max_examples=40)
@given(problem=problems())
def test_a_saved_space_has_the_same_boundaries_and_verdicts(tmp_path_factory, problem):
    path = tmp_path_factory.getbasetemp() / "space.cl"
    cl.loads(problem.text).learn("candidate_elimination").save(path)
    space = cl.load_model(path)
    assert space.status == problem.status
    assert extensions(problem, space.specific) == most_specific(problem.consistent)
    assert extensions(problem, space.general) == most_general(problem.consistent)
    if problem.consistent:
        expected = [problem.verdict(instance) for instance in problem.instances]
        assert space.predict(pl.DataFrame(problem.columns)).tolist() == expected


def test_a_verdict_does_not_depend_on_the_other_rows_of_a_batch():
    text = "concept(o(x, c)). attribute(x, numeric). is_a(red, warm). neg(o(?, red))."
    space = cl.loads(text).learn("candidate_elimination")
    batch = pl.DataFrame({"x": [1.0, 1.0], "c": ["red", "unseen"]})
    assert space.predict(batch)[0] == space.classify([1.0, "red"])


def test_an_unseen_value_outside_the_hierarchy_votes_as_the_unnamed_other():
    # The members are false and the hypothesis for any other value.
    text = "is_a(cat, pet). neg(o(red)). neg(o(green))."
    space = cl.loads(text).learn("candidate_elimination")
    assert space.vote(["blue"]) == (1, 2)


def test_an_unseen_value_that_an_operator_places_is_covered_by_its_node():
    text = "operator(sort, X, early) :- X @< d. pos(o(a)). pos(o(b)). neg(o(y))."
    space = cl.loads(text).learn("candidate_elimination")
    assert [space.classify([value]) for value in ("c", "z")] == ["positive", "negative"]


def test_leaving_out_the_only_value_of_an_attribute_adds_nothing_to_g():
    text = "attribute(a1, [a, b]). attribute(a2, [c]). operators([add_disjunct]). neg(o(a, c))."
    space = cl.loads(text).learn("candidate_elimination")
    assert list(map(str, space.general)) == ["o(b, _)"]
    assert space.estimated_count().value == space.count() == 2


@settings(max_examples=100)
@given(problems())
def test_the_members_are_listed_once_each_and_compare_as_their_extensions_do(problem):
    members = list(learn(problem))
    found = [extension(problem, member) for member in members[:300]]
    assert len(members) == len(problem.consistent)
    assert len(set(found)) == len(found) and set(found) <= problem.consistent
    for (a, wide), (b, narrow) in product(
        list(zip(members, found, strict=False))[::7][:6], repeat=2
    ):
        assert (a >= b) == (b <= a) == is_within(narrow, wide)
        assert (a > b) == (is_within(narrow, wide) and wide != narrow)
