"""Grammar rules describe the lists that they do in SWI-Prolog."""

import random

import pytest

import conceptlearn as cl
from tests.logic.test_solver import disagreements
from tests.support.prolog import run_prolog

GRAMMAR = r"""
digits([D|Ds]) --> [D], { code_type(D, digit) }, !, digits(Ds).
digits([]) --> [].
sum(N) --> digits(A), "+", digits(B), { number_codes(X, A), number_codes(Y, B), N is X + Y }.
peek(X), [X] --> [X].
swap, "b" --> "a".
twice(G) --> G, G.
pair(G, X, Y) --> call(G, X), call(G, Y).
item(X) --> [X].
other(X) --> \+ [a], [X].
choice --> [a] | [b], {}.
:- table list//0.
list --> list, [x].
list --> [].
"""
GOALS = r"""
phrase(sum(N), `12+30`), L = `a``b\n''`
phrase(digits(D), [49, 50], [50])
phrase(peek(X), [a, b], Rest)
phrase(swap, [97, 99], Rest)
phrase(twice(([a] ; [b, c])), L)
phrase(pair(item, X, Y), [1, 2])
phrase(other(X), [a]) ; phrase(other(X), [b])
phrase(choice, L)
phrase(list, [x, x])
phrase(("ab", !), L, T) ; true
phrase(_, [])
phrase(1, [])
phrase(choice, foo)
phrase([a], "a")
"""


def test_phrases_have_swi_prologs_answers_and_errors():
    assert disagreements(GOALS.strip().splitlines(), GRAMMAR) == {}


def random_body(rng, depth):
    if depth == 0:
        return rng.choice(["[a]", "[b]", "[_]", "[]", "!", "{fail}", "{!}", "choice", "peek(a)"])
    form = rng.choice(["A, B", "A, B", "A ; B", "A -> B ; C", "A -> B", "A *-> B ; C", "\\+ A"])
    return f"({''.join(random_body(rng, depth - 1) if c in 'ABC' else c for c in form)})"


def test_generated_rules_have_swi_prologs_answers():
    rng = random.Random(0)
    rules = "".join(f"g{n} --> {random_body(rng, 1 + n % 3)}.\ng{n} --> [a].\n" for n in range(90))
    goals = [f"phrase(g{n}, {rest})" for n in range(90) for rest in ("[a, b], R", "[a]")]
    assert disagreements(goals, GRAMMAR + rules) == {}


@pytest.mark.parametrize("rule", ["X --> [a].", "[a] --> b.", "a --> 1.", "a, b --> c."])
def test_a_faulty_rule_is_an_error_on_its_line(rule):
    with pytest.raises(cl.ConceptLearnError, match=":2:1: "):
        cl.loads(f"fine.\n{rule}")


def test_a_long_rule_loads():
    base = cl.loads("long --> " + ", ".join(["[a]"] * 2_000) + ".")
    assert list(base.query("phrase(long, _L), length(_L, N)")) == [{"N": 2_000}]


def test_a_model_that_uses_a_grammar_is_saved_and_exported(tmp_path):
    model = cl.loads("""
        :- op(700, xfx, spells).
        concept(row(word)). attribute(word, open([ab])). attribute(laugh, boolean).
        laugh(row(W), A) :- W spells Cs, ( phrase((ha, more), Cs) -> A = true ; A = false ).
        W spells Cs :- atom_chars(W, Cs).
        ha --> [h, a].
        more --> [] ; ha, more.
        :- decision_list(class/2).
        class(X, yes) :- laugh(X, true).
        class(_, no).
    """).model
    model.save(tmp_path / "model.cl")
    reopened = cl.load(tmp_path / "model.cl")
    goal = "class(row(haha), A), class(row(hah), B)"
    assert list(reopened.query(goal)) == [{"A": "yes", "B": "no"}]
    assert run_prolog(model.export("prolog"), f"{goal}, write(A-B)") == "yes-no"
