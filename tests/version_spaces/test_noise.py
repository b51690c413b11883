"""What is said when no hypothesis fits, against listing every hypothesis."""

import warnings
from dataclasses import replace
from math import log2

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import conceptlearn as cl
from tests.support.brute_force import MISSING, most_general, most_specific, problems, term
from tests.version_spaces.reading import answer, collapsed, extension, extensions, learn

few = settings(max_examples=15)


@st.composite
def mislabelled(draw):
    problem = draw(problems())
    instances = dict.fromkeys(x for x, _ in problem.examples)
    return replace(problem, examples=tuple((x, draw(st.booleans())) for x in instances))


noisy = st.one_of(mislabelled(), collapsed)


@few
@given(noisy, st.integers(1, 2))
def test_errors_k_keeps_the_hypotheses_with_at_most_k_wrong(problem, errors):
    members = {h for h in problem.language if len(problem.wrong(h)) <= errors}
    space = learn(problem, errors=errors)
    assert space.count() == len(members)
    assert extensions(problem, space.specific) == most_specific(members)
    assert extensions(problem, space.general) == most_general(members)
    for h in learn(problem, errors=errors + 4).gibbs_sample(3):
        assert (h in space) == (extension(problem, h) in members)
    for instance in problem.instances[::5] if members else ():
        yes = sum(problem.covers(h, instance) for h in members)
        assert space.vote(term(instance)) == (yes, len(members))
        verdict = "positive" if yes == len(members) else "unknown" if yes else "negative"
        assert space.classify(term(instance)) == verdict


@few
@given(noisy)
def test_the_best_conjunction_has_the_fewest_errors_and_names_them(problem):
    space = learn(problem)
    best, least = space.best_hypothesis(), min(len(problem.wrong(h)) for h in problem.language)
    found = extension(problem, best.hypothesis)
    assert found in problem.language
    assert [example.row for example in best.exceptions] == problem.wrong(found)
    assert (len(best.exceptions), best.exact) == (least, True)
    assert len(problem.wrong(extension(problem, space.ml_hypothesis()))) == least


@few
@given(noisy)
def test_the_mdl_hypothesis_takes_the_fewest_bits_with_its_exceptions(problem):
    def bits(h):
        return problem.bits(h) + len(problem.wrong(h)) * log2(max(2, len(problem.examples)))

    found = extension(problem, learn(problem).mdl_hypothesis().hypothesis)
    assert bits(found) == pytest.approx(min(map(bits, problem.language)))


@few
@given(collapsed)
def test_a_conflict_is_minimal_and_ends_at_the_example_of_collapse(problem):
    kb, examples = cl.loads(problem.text), problem.examples
    rows = [example.row for example in kb.learn("candidate_elimination").conflict()]
    assert not problem.fitting([examples[row] for row in rows])
    for spared in rows:
        assert problem.fitting([examples[row] for row in rows if row != spared])
    first = next(n for n in range(len(examples) + 1) if not problem.fitting(examples[:n]))
    assert answer(kb, "collapsed_at(N)")["N"] == first == rows[-1] + 1


def test_a_conflict_gives_the_lines_of_its_examples(tmp_path):
    (path := tmp_path / "x.cl").write_text("pos(o(a, c)).\n\npos(o(b, c)).\nneg(o(d, c)).\n")
    places = [e.place for e in cl.load(path).learn("candidate_elimination").conflict()]
    assert [place.partition("x.cl:")[2][0] for place in places] == ["1", "3", "4"]


@settings(max_examples=25)
@given(collapsed)
def test_every_remedy_fits_the_examples(problem):
    remedies = learn(problem).remedies()
    assert remedies
    for remedy in remedies:
        if remedy.startswith("operators"):
            declarations = remedy.replace("), operators", "). operators")
            kb = cl.loads(f"{problem.text}{declarations}.")
            assert kb.learn("candidate_elimination").status != "collapsed"
        elif "errors" in remedy:
            assert answer(cl.loads(problem.text), f"{remedy}, status(S)")["S"] != "collapsed"
        elif remedy == "learn(rules)":
            assert len(dict(problem.examples)) < len(set(problem.examples))
        else:
            answer(kb := cl.loads(problem.text), remedy)
            for instance, sign in problem.examples:
                assert kb.model.classify(term(instance)) == ("positive" if sign else "negative")


@few
@given(noisy)
def test_disjuncts_cover_no_negative_and_every_positive_that_can_be(problem):
    negatives = [example for example in problem.examples if not example[1]]
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always")
        model = cl.loads(problem.text).learn("disjunctive")
    disjuncts = extensions(problem, model.disjuncts)
    assert set(disjuncts) <= problem.fitting(negatives)
    positives = [x for x, sign in problem.examples if sign]
    possible = [bool(problem.fitting([(x, True), *negatives])) for x in positives]
    assert [any(problem.covers(h, x) for h in disjuncts) for x in positives] == possible
    assert any("without a negative" in str(n.message) for n in notices) == (not all(possible))
    covered = [any(problem.covers(h, x) for h in disjuncts) for x in problem.instances]
    assert (model.predict(pl.DataFrame(problem.columns)) == "positive").tolist() == covered


@few
@given(mislabelled())
def test_without_bias_only_the_examples_have_a_class(problem):
    known = {x: "positive" if sign else "negative" for x, sign in problem.examples}
    expected = [known.get(instance, "unknown") for instance in problem.instances]
    space, frame = learn(problem, unbiased=True), pl.DataFrame(problem.columns)
    assert cl.loads(problem.text).learn("rote").predict(frame).tolist() == expected
    assert space.predict(frame).tolist() == expected
    unseen = [x for x in problem.instances if MISSING not in x and x not in known]
    assert space.count() == 2 ** len(unseen)
    for instance in unseen[:2]:
        assert space.vote(term(instance)) == (2 ** (len(unseen) - 1), 2 ** len(unseen))
