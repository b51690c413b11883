"""The four searches over conjunctions of literals and over nested terms."""

import random
from itertools import product

import pytest

import conceptlearn as cl
from conceptlearn.errors import ConceptLearnError
from tests.support.command import EXAMPLES

SEARCHES = ["find_s", "specific_to_general", "general_to_specific", "candidate_elimination"]
NESTED = """
pos(pair(box(red, small), box(red, large))). neg(pair(box(red, small), box(blue, large))).
pos(pair(box(blue, small), box(blue, small))). neg(pair(box(red, large), box(red, large))).
"""
FACTS = """
on(s1, a). red(a). round(a). on(s2, b). red(b). flat(b). on(s3, c). round(c).
pos(good(s1)). pos(good(s2)). neg(good(s3)).
"""
ARCH = "(arch(S) :- top(S, T), shape(T, block), holds(A, T), holds(B, T), apart(A, B))"
TASKS = {
    "nested": (NESTED, "pair(box(C, small), box(C, _))"),
    "facts": (FACTS, "(good(S) :- on(S, X), red(X))"),
    "arch": ((EXAMPLES / "arch.cl").read_text("utf-8"), ARCH),
}


def holds(kb, goal):
    return bool(list(kb.query(goal)))


def is_equivalent(kb, goal, clause):
    return holds(kb, f"{goal}, more_general(H, {clause}), more_general({clause}, H)")


@pytest.mark.parametrize(("task", "search"), list(product(TASKS, SEARCHES)))
def test_a_search_finds_the_least_generalization_and_reopens_with_it(tmp_path, task, search):
    text, least = TASKS[task]
    kb = cl.loads(text)
    model = kb.learn(search)
    model.save(tmp_path / "model.cl")
    for base in kb, cl.load(tmp_path / "model.cl"):
        assert is_equivalent(base, "specific(H)", least)
        assert holds(base, "forall(pos(I), classify(I, positive))")
        assert holds(base, "forall(neg(I), classify(I, negative))")
    assert str(cl.load_model(tmp_path / "model.cl")) == str(model)
    steps = [line for line in "\n".join(model.trace()).splitlines() if line.startswith("Example")]
    assert len(steps) == text.count("pos(") + text.count("neg(")


def test_g_over_nested_terms_keeps_just_what_the_negatives_need():
    kb = cl.loads(NESTED)
    kb.learn("candidate_elimination")
    assert is_equivalent(kb, "findall(G, general(G), [H])", TASKS["nested"][1])
    assert holds(kb, "status(converged)")


def test_verdicts_on_nested_terms_are_those_of_every_pattern_that_fits():
    def term(values):
        return "t(f({}, {}), {})".format(*values)

    def covers(pattern, values):
        seen = {}
        return all(
            seen.setdefault(p, v) == v if p.isupper() else p == v
            for p, v in zip(pattern, values, strict=True)
        )

    instances, patterns = list(product("abc", repeat=3)), list(product("abcXYZ", repeat=3))
    for rng in map(random.Random, range(12)):
        target = rng.choice([p for p in patterns if 3 <= sum(covers(p, i) for i in instances) <= 9])
        pos = rng.sample([i for i in instances if covers(target, i)], 2)
        neg = rng.sample([i for i in instances if not covers(target, i)], 3)
        fit = [p for p in patterns if all(covers(p, i) == (i in pos) for i in pos + neg)]
        kb = cl.loads("".join(f"{'pos' if i in pos else 'neg'}({term(i)}). " for i in pos + neg))
        model = kb.learn("candidate_elimination")
        for instance in instances:
            votes = {covers(p, instance) for p in fit}
            expected = "unknown" if len(votes) > 1 else "positive" if True in votes else "negative"
            assert model.classify(term(instance)) == expected
        assert holds(kb, "forall(general(G), consistent(G))")
        assert all(holds(kb, f"general(G), more_general(G, {term(p)})") for p in fit)


def test_a_contradiction_collapses_the_space():
    kb = cl.loads(NESTED + "neg(pair(box(green, small), box(green, large))).")
    assert kb.learn("candidate_elimination").status == "collapsed"


def test_a_bound_too_low_for_g_is_named():
    model = cl.loads(FACTS).learn("candidate_elimination", max_literals=1)
    with pytest.raises(ConceptLearnError, match="max_literals"):
        list(model.general)


def test_a_new_positive_generalizes_s():
    kb = cl.loads(NESTED)
    kb.learn("candidate_elimination")
    assert holds(kb, "retract_example(pair(box(red, large), box(red, large)))")
    assert holds(kb, "add_example(pair(box(red, large), box(red, small)), positive)")
    assert is_equivalent(kb, "specific(H)", "pair(box(C, _), box(C, _))")


def test_the_relative_lgg_keeps_the_facts_that_both_share():
    assert is_equivalent(cl.loads(FACTS), "rlgg(good(s1), good(s2), H)", TASKS["facts"][1])
