"""No walk over a term, and no proof, uses Python's stack for depth."""

import pytest

import conceptlearn as cl
from conceptlearn.logic.printing import show
from conceptlearn.logic.syntax import read_term
from conceptlearn.logic.terms import Var, compare, copy, struct, variables
from conceptlearn.logic.unification import match, unify
from tests.logic.strategies import lgg

SIZE = 3_000  # Three times Python's recursion limit.
SHAPES = {
    "nested": lambda term: struct("f", term),
    "long list": lambda term: struct("[|]", "x", term),
    "nested list": lambda term: struct("[|]", term, "[]"),
    "left operator": lambda term: struct("+", term, 1),
    "right operator": lambda term: struct(",", "x", term),
    "prefix operator": lambda term: struct("-", term),
}


@pytest.fixture(params=SHAPES)
def around(request):
    def build(term):
        for _ in range(SIZE):
            term = SHAPES[request.param](term)
        return term

    return build


def test_equality_order_and_hashing_reach_the_innermost_part(around):
    a, same, b = around("a"), around("a"), around("b")
    assert len({a, same, b}) == 2
    assert (a == same, a == b, compare(a, b)) == (True, False, -1)


def test_a_large_term_prints_and_reads_back(around):
    assert compare(read_term(show(around("a"))), around("a")) == 0


def test_a_copy_has_a_new_innermost_variable(around):
    old = Var()
    (new,) = variables(copied := copy(around(old)))
    assert new is not old
    assert compare(copied, around(new)) == 0


def test_matching_and_unification_reach_the_innermost_part(around):
    x = Var()
    assert match(around(x), around("a")) == {x: "a"}
    assert not unify(x, around(x), [])
    assert unify(around(x), around("a"), [])
    assert x.ref == "a"


def test_the_lgg_keeps_everything_but_the_difference(around):
    general = lgg(around("a"), around("b"))
    assert compare(general, around(*variables(general))) == 0


def test_a_clause_may_hold_a_large_term(around):
    kb = cl.loads(f"big(X, ({show(around('hole')).replace('hole', 'X')})).")
    assert list(kb.query("big(a, _T), big(X, _T)")) == [{"X": "a"}]
    assert len(list(kb.query("big(a, T)"))) == 1


@pytest.mark.parametrize(
    "program",
    [
        f"n(N) :- N is 0{' + 1' * SIZE}.",
        f"q. n(N) :- {'q, ' * SIZE}N = {SIZE}.",
        f"n(N) :- {'fail ; ' * SIZE}N = {SIZE}.",
        f"n(N) :- {'once(' * SIZE}N = {SIZE}{')' * SIZE}.",
        f"d(0, 0) :- !. d(K, N) :- J is K - 1, d(J, M), N is M + 1. n(N) :- d({SIZE}, N).",
        f"d(0) :- !. d(K) :- J is K - 1, findall(x, d(J), [x]). n({SIZE}) :- d({SIZE}).",
    ],
    ids=["sum", "conjunction", "disjunction", "once", "recursion", "findall"],
)
def test_a_deep_proof_finishes(program):
    assert list(cl.loads(program).query("n(N)")) == [{"N": SIZE}]
