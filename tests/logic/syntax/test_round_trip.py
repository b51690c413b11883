"""A printed term reads back as itself, here and in SWI-Prolog."""

from itertools import product

import pytest
from hypothesis import given, settings

from conceptlearn.logic.operators import STANDARD
from conceptlearn.logic.printing import Style, show
from conceptlearn.logic.syntax import read_term
from conceptlearn.logic.terms import String, struct
from tests.logic.strategies import HOSTILE, hostile_terms
from tests.support.prolog import parts, prolog_terms


def operator_terms():
    infix = [":-", ";", "->", ",", "=", "is", "-", "*", "mod", "**", "^", ":"]
    operands = ["a", 1, -1, -0.5, "-", "mod", "dynamic", "\\+", ",", struct("{}", "a")]
    operands += [struct(name, x) for name in STANDARD.prefix for x in ("a", 1)]
    operands += [struct(name, x, "b") for name in infix for x in ("a", -1)]
    for name, operand in product(STANDARD.prefix, operands):
        yield struct(name, operand)
    for name, operand in product(infix, operands):
        yield from (struct(name, operand, "z"), struct(name, "z", operand))
    for outer, inner in product(STANDARD.infix, repeat=2):
        yield struct(outer, struct(inner, "a", "b"), "c")


def reads_back(term, text):
    return parts(read_term(f"t(({text}))").args[0]) == parts(term)


@settings(max_examples=250)
@given(hostile_terms)
def test_a_generated_term_reads_back(term):
    for style in (Style(), Style(spaced=False)):
        assert reads_back(term, show(term, style=style))


@pytest.mark.parametrize("name", HOSTILE, ids=ascii)
def test_a_hostile_name_reads_back_as_atom_functor_and_string(name):
    term = struct(name, name, String(name))
    assert reads_back(term, show(term))


def test_nested_operators_read_back():
    assert [show(t) for t in operator_terms() if not reads_back(t, show(t))] == []


def test_swi_prolog_reads_printed_terms_as_the_same_terms():
    terms = [*operator_terms(), *(struct("f", name, String(name)) for name in HOSTILE)]
    theirs = prolog_terms([show(term) for term in terms])
    assert [show(t) for t, read in zip(terms, theirs, strict=True) if parts(t) != read] == []
