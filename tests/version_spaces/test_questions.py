"""Counts, votes, queries and Bayesian answers are those of listing every hypothesis."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import conceptlearn as cl
from conceptlearn.logic.printing import show
from tests.support.brute_force import MISSING, most_general, most_specific, problems, term
from tests.version_spaces.reading import answer, extension, extensions, learn, solvable

PRIORS = st.sampled_from(["description_length", "uniform"])
few = settings(max_examples=15)


def posteriors(problem, prior):
    weights = {
        h: Fraction(1, 1 if prior == "uniform" else 2 ** problem.bits(h))
        for h in problem.consistent
    }
    total = sum(weights.values())
    return {h: weight / total for h, weight in weights.items()}


def imbalance(problem, instance):
    yes, everyone = problem.vote(instance)
    return abs(2 * yes - everyone)


@settings(max_examples=25)
@given(problems())
def test_counts_and_votes_are_exact(problem):
    space = learn(problem)
    assert space.count() == len(problem.consistent)
    assert space.language_size().value == len(problem.language)
    for instance in problem.instances[::3] if problem.consistent else ():
        assert space.vote(term(instance)) == problem.vote(instance)


@few
@given(solvable, PRIORS)
def test_members_share_the_posterior_by_their_priors_and_others_get_none(problem, prior):
    space, expected = learn(problem, prior=prior), posteriors(problem, prior)
    anything = learn(problem, errors=len(problem.examples))
    for h in {*anything.gibbs_sample(8), *space.specific, *space.general}:
        meaning = extension(problem, h)
        assert (str(h) in space) == (meaning in expected)
        assert space.posterior(str(h)) == pytest.approx(float(expected.get(meaning, 0)))


@few
@given(solvable)
def test_shortest_general_lists_g_by_the_number_of_constraints(problem):
    found = [extension(problem, h) for h in learn(problem).shortest_general]
    assert sorted(found) == most_general(problem.consistent)
    lengths = [len(problem.constrained(h)) for h in found]
    assert lengths == sorted(lengths)


@few
@given(solvable)
def test_the_next_query_splits_the_space_as_evenly_as_any_complete_instance(problem):
    least = min(imbalance(problem, x) for x in problem.instances if MISSING not in x)
    space = learn(problem)
    if (query := space.next_query()) is None:
        assert least == len(problem.consistent)
    else:
        yes, everyone = space.vote(show(query))
        assert abs(2 * yes - everyone) == least < everyone


@few
@given(solvable)
def test_the_next_query_from_a_pool_is_its_most_even_row(problem):
    least = min(imbalance(problem, x) for x in problem.instances)
    row = learn(problem).next_query(pl.DataFrame(problem.columns))
    if least == len(problem.consistent):
        assert row is None
    else:
        assert imbalance(problem, problem.instances[row]) == least


@few
@given(solvable, PRIORS)
def test_the_bayes_optimal_class_has_most_of_the_posterior(problem, prior):
    space, weights = learn(problem, prior=prior), posteriors(problem, prior)
    shares = [sum(p for h, p in weights.items() if problem.covers(h, x)) for x in problem.instances]
    found = space.probabilities(pl.DataFrame(problem.columns))[:, 0]
    assert found.tolist() == pytest.approx(list(map(float, shares)))
    for instance, share in list(zip(problem.instances, shares, strict=True))[::5]:
        expected = "unknown" if 2 * share == 1 else "positive" if 2 * share > 1 else "negative"
        assert space.bayes_optimal(term(instance)) == expected


@few
@given(solvable)
def test_the_map_hypothesis_is_a_member_with_the_shortest_description(problem):
    kb = cl.loads(problem.text)
    best = kb.learn("candidate_elimination", prior="description_length").map_hypothesis()
    least = min(map(problem.bits, problem.consistent))
    assert extension(problem, best) in {h for h in problem.consistent if problem.bits(h) == least}
    assert answer(kb, "map_hypothesis(_H), description_length(_H, Bits)") == {"Bits": least}


@few
@given(solvable, PRIORS)
def test_gibbs_samples_are_members_and_follow_their_seed(problem, prior):
    samples = learn(problem, prior=prior).gibbs_sample(5, seed=3)
    assert set(extensions(problem, samples)) <= problem.consistent
    assert samples == learn(problem, prior=prior).gibbs_sample(5, seed=3)


@pytest.mark.parametrize(
    ("prior", "shares"), [("uniform", [1 / 3] * 3), ("description_length", [0.2, 0.4, 0.4])]
)
def test_gibbs_samples_come_as_often_as_their_posteriors_say(prior, shares):
    kb = cl.loads("attribute(a1, [a, b]). attribute(a2, [c, d]). pos(o(a, c)). neg(o(b, d)).")
    drawn = Counter(map(str, kb.learn("candidate_elimination", prior=prior).gibbs_sample(1500)))
    found = [drawn[h] / 1500 for h in ("o(a, c)", "o(a, _)", "o(_, c)")]
    assert found == pytest.approx(shares, abs=0.05)


@few
@given(problems(), st.integers(0, 7))
def test_merging_two_spaces_equals_learning_from_all_their_examples(problem, cut):
    cut = 1 + cut % len(problem.examples)
    parts = problem.examples[:cut], problem.examples[cut - 1 :]
    first, second = (learn(replace(problem, examples=part)) for part in parts)
    before, both = first.count(), first.merge(second)
    assert extensions(problem, both.specific) == most_specific(problem.consistent)
    assert extensions(problem, both.general) == most_general(problem.consistent)
    assert (both.count(), first.count()) == (len(problem.consistent), before)


@few
@given(problems())
def test_the_estimate_of_a_small_space_is_its_count(problem):
    value, low, high = learn(problem).estimated_count()
    assert low <= value == len(problem.consistent) <= high


@few
@given(solvable, st.booleans())
def test_a_step_up_and_a_step_down_undo_each_other(problem, downward):
    names = "generalization", "specialization"
    there, back = names[::-1] if downward else names
    kb = cl.loads(problem.text)
    for h in kb.learn("candidate_elimination").gibbs_sample(2):
        steps = f"_H = ({h}), {there}(_H, Operator, Next)"
        order = "_H, Next" if downward else "Next, _H"
        same = "more_general(_H, _Back), more_general(_Back, _H)"
        undone = f"strictly_more_general({order}), {back}(Next, Operator, _Back), {same}"
        assert list(kb.query(f"{steps}, \\+ ({undone})")) == []


def test_a_node_above_every_value_is_no_specialization_of_a_variable():
    text = "attribute(a1, [a, b]). is_a(a, n). is_a(b, n). pos(o(a))."
    kb = cl.loads(f"{text} operators([add_disjunct, climb_hierarchy]).")
    assert {str(step["H"]) for step in kb.query("specialization(o(_), _, H)")} == {"o(a)", "o(b)"}
