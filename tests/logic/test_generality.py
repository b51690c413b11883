"""Unification, matching, subsumption and lgg, held to their definitions."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptlearn.logic.subsumption import subsumes
from conceptlearn.logic.syntax import read_term
from conceptlearn.logic.terms import Struct, Var, copy, make_clause, resolve, struct, subterms
from conceptlearn.logic.unification import match, undo, unify
from tests.logic.strategies import VARIABLES, lgg, small_terms
from tests.support.prolog import parts, prolog_terms

substitutions = st.fixed_dictionaries(dict.fromkeys(VARIABLES, small_terms))
_arguments = st.sampled_from([*VARIABLES, "a"])
_literals = st.builds(struct, st.sampled_from("pq"), _arguments, _arguments)
clauses = st.tuples(st.builds(struct, st.just("h"), _arguments), st.lists(_literals, max_size=3))
_SAMPLES = "X Y a 1 1.0 f(X) f(a) f(X,X) f(X,Y) f(Y,X) f(a,b) f(b,b) f(Y,g(Y)) f(g(X),Y) f(1,1.0)"
PAIRS = [f"{a} = {b}" for a, b in product(_SAMPLES.split(), repeat=2)]


def applied(theta, term):
    if type(term) is Struct:
        return struct(term.name, *(applied(theta, arg) for arg in term.args))
    return theta.get(term, term)


def identical(a, b):
    return parts(struct("-", a, b)) == parts(struct("-", a, a))


def unified(a, b):
    trail = []
    try:
        return resolve(struct("=", a, b)) if unify(a, b, trail) else "no"
    finally:
        undo(trail, 0)


def test_the_unifier_is_swi_prologs_with_the_occurs_check():
    goal = "Term = (A = B), (unify_with_occurs_check(A, B) -> Result = Term ; Result = no)"
    assert [parts(unified(*read_term(p).args)) for p in PAIRS] == prolog_terms(PAIRS, goal)


def test_the_lgg_of_terms_is_swi_prologs():
    expected = prolog_terms(PAIRS, "Term = (A = B), term_subsumer(A, B, Result)")
    assert [parts(lgg(*read_term(pair).args)) for pair in PAIRS] == expected


@given(small_terms, small_terms)
def test_a_unifier_makes_both_sides_identical_whichever_comes_first(a, b):
    forward, backward = unified(a, b), unified(b, a)
    assert parts(forward) == parts(backward)
    assert forward == "no" or identical(*forward.args)


@given(small_terms, substitutions)
def test_a_term_matches_its_instances_and_binds_nothing(pattern, theta):
    instance = applied(theta, pattern)
    assert identical(applied(match(pattern, instance), pattern), instance)
    assert all(variable.ref is None for variable in VARIABLES)


@given(small_terms, small_terms)
def test_a_match_exists_only_if_a_substitution_does(pattern, term):
    choices = product(list(subterms(term)), repeat=len(VARIABLES))
    thetas = (dict(zip(VARIABLES, values, strict=True)) for values in choices)
    exists = any(identical(applied(theta, pattern), term) for theta in thetas)
    assert (match(pattern, term) is not None) == exists


@given(clauses, clauses)
def test_subsumption_is_a_substitution_into_a_subset(general, specific):
    def maps_into(values):
        theta = dict(zip(VARIABLES, values, strict=True))
        head, *body = (applied(theta, literal) for literal in [general[0], *general[1]])
        return head == specific[0] and all(literal in specific[1] for literal in body)

    exists = any(map(maps_into, product([*VARIABLES, "a"], repeat=len(VARIABLES))))
    assert subsumes(make_clause(*general), make_clause(*specific)) == exists


@given(clauses, substitutions, substitutions, _literals)
def test_the_lgg_is_above_both_and_below_any_other_generalization(common, one, other, extra):
    head, body = common
    a, b = (copy(applied(theta, make_clause(head, [*body, extra]))) for theta in (one, other))
    least = lgg(a, b)
    assert subsumes(least, a) and subsumes(least, b)
    assert subsumes(make_clause(head, body), least)


@pytest.mark.parametrize("redundant", ["h(X) :- p(X, Y), p(X, Z)", "h(X) :- p(X, Y), p(W, Y)"])
def test_the_lgg_has_no_redundant_literal(redundant):
    x = Var()
    shortest = make_clause(struct("h", x), [struct("p", x, Var())])
    assert parts(lgg(read_term(redundant), read_term(redundant))) == parts(shortest)
