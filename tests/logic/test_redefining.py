"""A program may define any predicate that ISO does not reserve."""

import pytest

import conceptlearn as cl
from conceptlearn.knowledge.predicates.library import library_steps
from conceptlearn.logic.builtins import CORE, LIBRARY
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import struct
from tests.support.prolog import run_prolog

LIBRARY_GOALS = """
permutation([1, 2], P)
union([a, b], [b, c], U), subset([a], U), list_to_set([a, a], S)
max_list([1, 3], M), max_member(X, [a, b]), pairs_keys([a-1], K)
ignore(fail), nth1(2, [a, b], X), flatten([[a], b], F)
"""
HELPERS = """
append(a, b, c). member(a, b). memberchk(a, b). select(a, b, c). same_length(a, b).
foldl(a, b, c, d). partition(a, b, c, d). exclude(a, b, c). pairs_keys_values(a, b, c).
"""


def fact(name, arity):
    return struct(name, *["mine"] * arity) if arity else name


def test_only_isos_predicates_are_reserved():
    heads = ", ".join(f"({show(fact(*key))})" for key in CORE)
    main = f"main :- forall((member(H, [{heads}]), \\+ predicate_property(H, iso)), print(H))."
    assert run_prolog(main) == ""


@pytest.mark.parametrize("library", [lambda: LIBRARY, library_steps], ids=["native", "clauses"])
def test_a_programs_own_version_answers(library):
    facts = [show(fact(*key)) for key in library()]
    base = cl.loads("".join(f"{text}.\n" for text in facts))
    assert [text for text in facts if list(base.query(text)) != [{}]] == []


def test_the_library_keeps_calling_its_own_versions():
    plain, shadowing = cl.loads("unrelated."), cl.loads(HELPERS)
    for goal in LIBRARY_GOALS.strip().splitlines():
        assert list(shadowing.query(goal)) == list(plain.query(goal)) != []
