"""The solver gives SWI-Prolog's answers, in its order, and its errors."""

import random
import re
from itertools import product

import pytest

import conceptlearn as cl
from conceptlearn.knowledge.querying import ask
from conceptlearn.logic.syntax import read_goal
from tests.support.prolog import parts, prolog_terms

FACTS = "n(1). n(2). n(3). same(X, X). k(a, 1). k(_, 2). k(f(_), 3). k(1, 4). k(1.0, 5).\n"
GOALS = r"""
n(X), n(Y), X < Y
same(a, b)
same(1, 1.0)
member(K, [a, f(x), 1, 1.0, _]), k(K, V)
n(X), !, n(Y)
n(X), call(!), \+ X = 2
n(X), G = !, G
( n(X), X > 1 -> n(Y) ; Y = none )
( n(X) *-> Y = X ; Y = none )
once(n(X)), ignore(fail), forall(n(Y), Y > 0)
catch((n(X), X > 1, throw(got(X))), got(Y), true)
catch(catch(throw(a), b, X = inner), a, X = outer)
catch((catch(n(X), _, Y = inner), throw(out)), out, Y = outer)
catch((n(X), (X = 2 -> throw(t) ; true)), t, X = caught)
X is Y + 1
X is foo + 1
nowhere(1)
call(1)
findall(X-Y, (n(X), member(Y, [X, _])), L)
assertz(a(1)), asserta(a(0)), assertz((a(X) :- n(X))), findall(Y, a(Y), L)
assertz(b(1)), assertz(b(2)), b(X), assertz(b(3))
assertz(c(1)), assertz(c(2)), retract(c(X)), findall(Y, c(Y), L)
assertz(d(1)), retractall(d(_)), \+ d(_)
assertz((e(X) :- n(X), X > 1)), clause(e(Y), Body)
assertz(atom(1))
functor(T, f, 2), T =.. L, arg(N, f(a, b), A), copy_term(T-T, C)
msort([b, 1, 1.0, f(a), "s", a, 0.5, g(a, b), _], L)
sort([c, a, b, a], L), keysort([b-1, a-2, b-0], K), sort(0, @>=, [1, 3, 1], M)
append(X, Y, [1, 2])
append([[1], [], [2, 3]], L), reverse(L, R), last(L, Z)
length(L, 2), length([a | T], 3)
nth0(I, [a, b], X), nth1(1, [a, b], Y)
select(X, [1, 2, 3], R), permutation(R, P)
delete([a, f(1), b], f(_), L), flatten([a, [[b], _], []], F)
numlist(1, 4, L), sum_list(L, S), max_list(L, A), min_list(L, B)
list_to_set([b, a, b], S), union([a, b], S, U), subtract(U, [a], D), intersection(U, [b], I)
maplist(succ, [1, 2], L), include(<(2), L, I), exclude(<(2), L, X), partition(<(2), L, A, B)
maplist(n, [X, Y]), pairs_keys_values(P, [X], [Y])
between(1, 3, X), succ(Y, X)
subsumes_term(f(_), f(a)), \+ subsumes_term(f(X, X), f(_, _)), f(_) =@= f(_)
""".strip().splitlines()
BINARY = ["+", "-", "*", "/", "//", "mod", "rem", "div", "min", "max", "**", "^", ">>", "gcd"]
UNARY = ["-", "abs", "sign", "round", "truncate", "floor", "ceiling", "sqrt", "float", "log"]
NUMBERS = [-7, -1, 0, 2, 2.5, -0.5]
# SWI-Prolog makes 2.5 ** 0 and 0 ** 2.5 integers, and calls log(0) an overflow.
QUIRKS = re.compile(r"Y = 0, X is (log|(\*\*|\^)\(-?\d\.5)|Y = 2\.5, X is (\*\*|\^)\(0,")


def outcome(goal):
    """A goal that binds Out to every solution, or to the error."""
    return f"catch(findall(_G, (_G = ({goal}), call(_G)), Out), error(_E, _), Out = _E)"


def disagreements(goals, program=FACTS):
    texts = [f"Out-{outcome(goal)}" for goal in goals]
    theirs = prolog_terms(texts, "Term = Result-Goal, call(Goal)", program)
    knowledge = cl.loads(program).knowledge
    ours = [parts(next(ask(knowledge, read_goal(outcome(g)))).bindings["Out"]) for g in goals]
    return {g: (a, b) for g, a, b in zip(goals, ours, theirs, strict=True) if a != b}


def in_clauses(goals):
    """Clause bodies are compiled and queries are interpreted, so each goal is run both ways."""
    clauses = "".join(f"t{n}([X, Y]) :- {goal}.\nt{n}(last).\n" for n, goal in enumerate(goals))
    found = disagreements([f"t{n}(_)" for n in range(len(goals))], FACTS + clauses)
    return {goals[int(call[1:-3])]: both for call, both in found.items()}


def random_goal(rng, depth):
    if depth == 0:
        return rng.choice(["n(X)", "n(Y)", "n(X)", "!", "X = 2", "X == Y", "fail", "true"])
    forms = ["A, B", "A, B", "A ; B", "A -> B ; C", "A -> B", "A *-> B ; C", "\\+ A", "call(A)"]
    form = rng.choice([*forms, "catch(A, _, B)"])
    return f"({''.join(random_goal(rng, depth - 1) if c in 'ABC' else c for c in form)})"


def test_goals_have_swi_prologs_answers():
    assert disagreements(GOALS) == {}


@pytest.mark.parametrize("compared", [disagreements, in_clauses], ids=["query", "clause"])
def test_nested_control_has_swi_prologs_answers(compared):
    rng = random.Random(0)
    assert compared([random_goal(rng, 1 + n % 3) for n in range(240)]) == {}


@pytest.mark.parametrize("compared", [disagreements, in_clauses], ids=["query", "clause"])
def test_arithmetic_has_swi_prologs_values_and_errors(compared):
    goals = [f"Y = {b}, X is {f}({a}, Y)" for f, a, b in product(BINARY, NUMBERS, NUMBERS)]
    goals += [f"Y = {a}, X is {f}(Y)" for f, a in product(UNARY, NUMBERS)]
    assert compared([goal for goal in goals if not QUIRKS.search(goal)]) == {}


def test_a_partial_list_is_never_shorter_than_its_known_items():
    assert list(cl.loads(FACTS).query("length([a, b | _], 1)")) == []
