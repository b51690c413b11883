"""A knowledge base owns its predicates, examples and model."""

import pytest

import conceptlearn as cl

OBJECTS = "concept(obj(size, color)). pos(obj(small, red)). neg(obj(small, blue))."


def values(kb, goal):
    return [answer["X"] for answer in kb.query(goal)]


def test_a_program_shadows_a_library_predicate_only_for_itself():
    mine, other = cl.loads("member(ann, club). in(X) :- member(X, _)."), cl.loads("a.")
    assert values(mine, "in(X)") == ["ann"]
    assert values(other, "member(X, [1, 2])") == [1, 2]


def test_shadowing_does_not_change_the_rest_of_the_library():
    assert values(cl.loads("member(ann, club)."), "memberchk(X, [1, 2])") == [1]


def test_a_library_predicate_can_be_shadowed_after_it_was_called():
    kb = cl.loads("p(X) :- last([1, 2], X).")
    assert values(kb, "p(X)") == [2]
    assert values(kb, "assertz(last(_, mine)), p(X)") == ["mine"]


def test_an_iso_predicate_cannot_be_redefined():
    with pytest.raises(cl.ConceptLearnError, match=r":2:1: atom/1 is built in"):
        cl.loads("a.\natom(x).")


def test_an_asserted_fact_is_absent_from_another_knowledge_base():
    one, other = (cl.loads(":- dynamic seen/1.") for _ in range(2))
    assert values(one, "assertz(seen(a)), seen(X)") == ["a"]
    assert values(other, "seen(X)") == []


def test_examples_and_models_are_not_shared():
    one, other = cl.loads(OBJECTS), cl.loads(OBJECTS)
    one.add_example("obj(large, red)", "positive")
    one.learn("find_s")
    assert values(one, "pos(obj(X, _))") == ["small", "large"]
    assert values(other, "pos(obj(X, _))") == ["small"]
    with pytest.raises(cl.ConceptLearnError, match="no model"):
        values(other, "specific(X)")


def test_open_queries_are_lazy_and_independent():
    kb = cl.loads("n(0). n(N) :- n(M), N is M + 1.")
    first, second = kb.query("n(X)"), kb.query("n(X)")
    assert [next(query)["X"] for query in (first, first, second, first)] == [0, 1, 0, 2]


def test_unification_is_sound_in_goals_and_in_heads():
    kb = cl.loads("same(X, X). wrap(X, f(X)).")
    assert values(kb, "X = f(X) ; same(X, f(X)) ; wrap(X, X)") == []
