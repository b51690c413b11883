"""Operators that a program declares: how they read, print and last."""

import pickle
from itertools import product

import pytest

import conceptlearn as cl
from conceptlearn.data.options import TableOptions
from conceptlearn.logic.printing import Style, show
from conceptlearn.logic.syntax import read_term
from conceptlearn.logic.terms import struct
from conceptlearn.repl.workbench import Workbench
from tests.support.prolog import parts, prolog_terms, run_prolog

DECLARED = """
:- op(700, xfx, [likes, less_than]), op(200, xfy, and), op(900, fy, no), op(500, fx, -).
:- op(100, yf, ++), op(150, xf, squared), op(950, xfy, #), op(300, yfx, @@).
"""
TEXTS = """
ann likes tea and cake and jam
ann likes(tea)
ann likes(tea, cake)
likes(ann, tea)
no no a less_than b # -c # d
x ++ ++ + y squared * 2
f(likes, [no], a @@ b @@ c)
a likes b likes c
a b
"""
LIKES = ":- op(700, xfx, likes).\nann likes tea.\n"
DRINKERS = """
:- op(700, xfx, likes), op(0, xfx, =<), op(200, xfy, +).
concept(guest(name, age)).
attribute(name, [ann, bo, cy, di]). attribute(drinks, boolean).
drinks(guest(Who, _), Answer) :- ( Who likes _ + _ + _ -> Answer = true ; Answer = false ).
ann likes tea + milk + sugar. cy likes a + b + c.
pos(guest(ann, 1)). neg(guest(bo, 2)). pos(guest(cy, 3)). neg(guest(di, 4)).
"""


def answers(base, goal):
    return list(base.query(goal))


def test_declared_operators_read_as_in_swi_prolog():
    operators = cl.loads(DECLARED).knowledge.database.operators

    def read(text):
        try:
            return parts(read_term(text, operators))
        except cl.ConceptLearnError:
            return parts("syntax_error")

    texts = TEXTS.strip().splitlines()
    assert list(map(read, texts)) == prolog_terms(texts, program=DECLARED)


@pytest.mark.parametrize("spaced", [True, False])
def test_printed_operators_read_back_here_and_in_swi_prolog(spaced):
    operators = cl.loads(DECLARED).knowledge.database.operators
    unary, binary = ["no", "-", "++", "squared"], ["less_than", "and", "#", "@@", "-", ","]
    operands = ["a", 1, -1, "likes", *(struct(name, "a") for name in unary)]
    operands += [struct(name, "a", "b") for name in binary]
    terms = [struct(name, operand) for name, operand in product(unary, operands)]
    terms += [struct(name, *pair) for name in binary for pair in product(operands, repeat=2)]
    texts = [show(term, style=Style(spaced=spaced, operators=operators)) for term in terms]
    assert [
        t for t, term in zip(texts, terms, strict=True) if read_term(t, operators) != term
    ] == []
    theirs = prolog_terms(texts, program=DECLARED)
    assert [t for t, a, b in zip(texts, terms, theirs, strict=True) if parts(a) != b] == []


def test_output_uses_declared_operators(capsys):
    program = DECLARED + "main :- writeq(no a likes 'B'), nl, format('~w', [x squared # y]), nl."
    answers(cl.loads(program), "main")
    assert capsys.readouterr().out == run_prolog(program)


def test_an_operator_holds_only_after_its_declaration():
    with pytest.raises(cl.ConceptLearnError, match="operator is missing"):
        cl.loads("ann likes tea.\n:- op(700, xfx, likes).")


def test_knowledge_bases_share_no_operators():
    first, second = cl.loads(LIKES), cl.loads("likes(ann, tea).")
    assert answers(first, "ann likes X, current_op(P, T, likes)") == [
        {"X": "tea", "P": 700, "T": "xfx"}
    ]
    assert answers(second, "current_op(_, _, likes)") == []
    answers(second, "op(200, xf, squared)")
    assert answers(second, "X squared = squared(2)") == [{"X": 2}]
    assert answers(first, "current_op(_, _, squared)") == []


def test_operators_pass_into_and_out_of_included_files(tmp_path):
    (tmp_path / "inner.pl").write_text(":- op(200, xfy, and).\nbo likes tea and cake.")
    (tmp_path / "outer.cl").write_text(LIKES + ":- include(inner).\ncy likes jam and bread.")
    assert answers(cl.load(tmp_path / "outer.cl"), "W likes _ and _") == [{"W": "bo"}, {"W": "cy"}]


def test_a_bad_declaration_is_an_error_on_its_line():
    with pytest.raises(cl.ConceptLearnError, match=r":2:1: an operator's type is one of"):
        cl.loads("a.\n:- op(700, infix, likes).")


def test_a_saved_model_reopens_with_its_operators(tmp_path):
    model = cl.loads(DRINKERS).learn("tree")
    model.save(tmp_path / "model.cl")
    (tmp_path / "both.cl").write_text(":- op(0, xfy, ;).\n:- include('model.cl').")
    for name in ("model.cl", "both.cl"):
        assert answers(cl.load(tmp_path / name), "ann likes X + _") == [{"X": "tea"}]
    copied = pickle.loads(pickle.dumps(model.learned.knowledge.database))
    assert set(copied.operators) == set(model.learned.knowledge.database.operators)


def test_the_prompt_reads_prints_saves_and_undoes_operators(tmp_path, capsys):
    def printed(session, *inputs):
        capsys.readouterr()
        for text in inputs:
            session.enter(text, lambda _: False, lambda _: None)
        return capsys.readouterr().out

    session, path = Workbench([], TableOptions()), str(tmp_path / "session.cl")
    printed(session, "op(700, xfx, likes).", "assertz(ann likes tea).", f"save('{path}').")
    assert printed(session, "listing(likes).") == "ann likes tea.\n"
    assert printed(session, "undo.", "undo.", "X = likes(a, b).").endswith("X = likes(a, b)\n")
    reopened = Workbench([path], TableOptions())
    assert printed(reopened, "ann likes _X, Y = [_X likes b].") == "Y = [tea likes b]\n"
