"""Clauses with loops, conditionals, cuts and inline arithmetic answer as in SWI-Prolog."""

import random

import pytest

import conceptlearn as cl
from conceptlearn.errors import ResourceError
from tests.support.prolog import run_prolog

TESTS = ["X > 1", "X mod 2 =:= 0", "(X - 2) // 2 < 0", "var(R)", "integer(R)", "X * X >= 4, X < 3"]
GOALS = ["!", "true", "R = X", "Y = X", "Y is X + 1", "member(Y, [1, 2])", "fail", "R = f(Y, Y)"]


def random_goal(draw, depth):
    if depth and draw.random() < 0.5:
        then, otherwise = (random_goal(draw, depth - 1) for _ in range(2))
        return f"( {draw.choice(TESTS)} -> {then} ; {otherwise} )"
    return draw.choice(GOALS + TESTS[:1] + ["true"] * 3)


def random_predicate(draw, name):
    clauses = [f"{name}([], done, [])."]
    for _ in range(draw.choice([1, 1, 2])):
        body = ", ".join(random_goal(draw, 2) for _ in range(draw.randint(1, 2)))
        clauses.append(f"{name}([X|Xs], R, [Y|Ys]) :- {body}, {name}(Xs, _, Ys).")
    draw.shuffle(clauses)
    return "\n".join(clauses)


def test_random_recursions_have_the_same_answers():
    draw, names = random.Random(0), [f"p{n}" for n in range(150)]
    program = "\n".join(random_predicate(draw, name) for name in names)
    program += f"""
        plain(T, v) :- var(T), !.
        plain(T, P) :- T =.. [F|As], maplist(plain, As, Ps), P =.. [F|Ps].
        main :- member(P, [{", ".join(names)}]), member(L, [[1, 2, 3], [2, 1, 0, 4], [3]]),
            call(P, L, R, Ys), maplist(plain, [P, R|Ys], Shown), forall(member(S, Shown), write(S)),
            nl, fail.
        main.
    """
    kb, printed = cl.loads(program), []
    kb.knowledge.database.write = printed.append
    list(kb.query("main"))
    expected = run_prolog(":- style_check(-singleton), style_check(-no_effect).\n" + program)
    assert len(expected.splitlines()) > 200
    assert "".join(printed).replace(" ", "") == expected


def test_a_cut_in_a_later_turn_of_a_loop_keeps_the_first_calls_choices():
    kb = cl.loads(
        "p([X|Xs], R) :- ( X > 1 -> ! ; true ), p(Xs, R). p([], end). q(L, R) :- p(L, R)."
    )
    first = kb.query("L = [1, 2], ( R = start ; q(L, R) ; R = last )")
    assert [answer["R"] for answer in first] == ["start", "end", "last"]


def test_a_loop_sees_a_clause_that_is_added_later():
    kb = cl.loads(":- dynamic(p/2). p([], end). p([_|Xs], R) :- p(Xs, R).")
    assert [answer["R"] for answer in kb.query("p([a, b], R)")] == ["end"]
    found = kb.query("assertz(p([b|_], found)), p([a, b], R)")
    assert [answer["R"] for answer in found] == ["end", "found"]


def test_a_loop_that_never_ends_meets_the_limit():
    kb = cl.loads(":- set_prolog_flag(max_inferences, 100000). p(s(X)) :- p(s(X)).")
    with pytest.raises(ResourceError, match="max_inferences"):
        list(kb.query("p(s(0))"))


def test_inline_arithmetic_is_exact_on_large_integers():
    kb = cl.loads("p(A, B, [S, P, Q, M]) :- S is A + B, P is A * B, Q is A // B, M is A mod B.")
    a, b = -(3**50), 2**62
    (answer,) = kb.query(f"p({a}, {b}, R)")
    assert answer["R"] == [a + b, a * b, -(-a // b), a % b]
