"""Grouping, text, output and error terms are SWI-Prolog's."""

import random
from itertools import product

import pytest

import conceptlearn as cl
from tests.logic.test_solver import disagreements
from tests.support.prolog import run_prolog

GROUPING = r"""
bagof(X, fail, L)
bagof(X-Y, (n(X), n(Y), X < Y), L)
bagof(X, member(X-Y, [1-b, 2-a, 3-b]), L)
bagof(X, member(X, [Y, Z]), L)
setof(K-L, setof(X, member(X-K, [2-b, 2-a, 1-b]), L), All)
aggregate_all(count, fail, N), aggregate_all(sum(X), fail, S), aggregate_all(bag(X), fail, B)
aggregate_all(max(X), fail, M)
aggregate_all(sum(X * 2), n(X), S), aggregate_all(max(X + 0.5), n(X), M)
aggregate_all(min(X, Y), member(X-Y, [2-a, 1-b, 1-c]), M)
aggregate_all(max(X), member(X, [b, c, a]), M)
aggregate_all(min(X-Y), member(X-Y, [2-a, 1-b]), M)
"""
TEXT = r"""
atom_chars(X, [a, b]), atom_chars(12, L), atom_codes(ab, C), char_code(Y, 97)
atom_length('', N), atom_length(123, M), atom_length("abc", K)
atom_concat(X, Y, abc)
atom_concat(a, X, abc), atom_concat(Y, c, abc), atom_concat(1, 2, Z)
sub_atom(abc, B, L, A, S)
sub_atom(abab, B, _, A, ab)
sub_atom(hello, B, 2, 0, S)
atom_number('12', X), atom_number('-1.5e3', Y), \+ atom_number(a, _)
atom_number('1.0e100', X), atom_number('2.5e-300', Y)
number_codes(X, " 12"), number_chars(1.5, L)
atomic_list_concat([a, 1, "s"], X), atomic_list_concat(L, ',', 'a,,b')
atomic_list_concat([a, X], '-', 'a-b')
atom_string(A, "x"), string_concat(a, "b", S), string_length(S, N), upcase_atom('a b', U)
"""
ERRORS = r"""
atom_length(X, Y)
atom_chars(X, Y)
atom_concat(X, b, Y)
number_codes(X, "1a")
arg(a, f(1), X)
arg(1, a, X)
functor(X, Y, 1)
functor(X, f(a), 1)
X =.. Y
X =.. [f(a), b]
length(a, N)
length(L, -1)
length(L, a)
sort(a, L)
keysort([a], L)
between(1, a, X)
assertz(X)
assertz((foo :- 1))
assertz((1 :- true))
throw(X)
bagof(X, G, L)
X is 1 / 0
X is 1.5 mod 2
1 < a
"""
UPDATES = r"""
assertz(p(1)), assertz(p(2)), assertz(p(3)), p(X), retractall(p(_))
assertz(q(1)), assertz(q(2)), retract(q(X)), Y is X + 2, assertz(q(Y))
assertz(r(1)), assertz(r(2)), r(X), asserta(r(0)), findall(Y, r(Y), L)
assertz(s(a, 1)), assertz(s(b, 1)), s(X, 1), assertz(s(c, 1)), findall(Y, s(Y, 1), L)
"""
OUTPUT = r"""
write(f('A b', "s", [1, 2 | c], {x, y}))
writeq(f('A b', "s", [], '\n', a:b:c))
writeq([1 - (2 - 3), 1 - 2 - 3, -(1), - a, 1 - -1, 2 ** 3, \+ a, -(-(a))])
writeq((a :- b, c ; d -> e))
writeq([a = b, a is b, f((a, b)), 1.0, 1.0e10, f(-), 1 * (2 + 3)])
format("~w and ~q, ~a~~", ['A', 'A', b])
format("~d ~D ~2d", [1234, 1234567, 1234])
format("~2f ~0f ~e ~4f", [3.14159, 2.7, 1.5, 2])
format("~s~c~i~w", ["ab", 99, skipped, d])
format("~w~10|~w", [left, right])
format("~t~w~10|~w~t~6+~w", [a, b, c])
format("~`-t~20|")
format("~t~w~t~11|~*c", [mid, 3, 120])
format("~w", hello), tab(2), print('X')
"""


@pytest.mark.parametrize(
    "goals", [GROUPING, TEXT, ERRORS, UPDATES], ids=["grouping", "text", "errors", "updates"]
)
def test_built_ins_have_swi_prologs_answers_and_errors(goals):
    assert disagreements(goals.strip().splitlines()) == {}


def test_generated_groupings_have_swi_prologs_answers():
    rng = random.Random(1)
    facts = "".join(
        f"t({rng.choice('abc')}, {rng.randrange(4)}, {rng.choice(['u', 'f(v)', '1.5'])}).\n"
        for _ in range(15)
    )
    shapes = product(["bagof", "setof"], ["X", "Y", "Z-X"], ["", "X^", "Y^Z^"], ["", ", Y > 1"])
    goals = [f"{name}({t}, {hidden}(t(X, Y, Z){test}), L)" for name, t, hidden, test in shapes]
    kinds = ["count", "sum(Y)", "max(Y)", "min(Y)", "bag(Z)", "set(Z-X)", "max(Y, Z)"]
    goals += [f"aggregate_all({kind}, t({x}, Y, Z), R)" for kind in kinds for x in "Xad"]
    assert disagreements(goals, facts) == {}


def test_output_is_swi_prologs(capsys):
    program = "main :- " + ",\n".join(f"{goal}, nl" for goal in OUTPUT.strip().splitlines()) + "."
    list(cl.loads(program).query("main"))
    assert capsys.readouterr().out.splitlines() == run_prolog(program).splitlines()
