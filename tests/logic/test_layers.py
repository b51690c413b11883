"""A layer behaves as a full copy of its program would, and leaves the program as it was."""

import random

import pytest

from conceptlearn.logic.builtins import CORE
from conceptlearn.logic.control import answers
from conceptlearn.logic.database import Database, Layer
from conceptlearn.logic.syntax import read_term

CLAUSES = [*(f"e({a}, {b})" for a in range(3) for b in range(3)), "p(X, Y) :- e(X, Z), e(Z, Y)"]
GOALS = [
    "p({}, _)",
    "e(_, {})",
    "clause(e({}, _), _)",
    "retract(e(_, {}))",
    "asserta(e({}, 7))",
    "assertz((e(7, X) :- X = {}))",
    "e({}, X), retract(e(X, _))",
]


def program():
    database = Database(CORE)
    for clause in CLAUSES:
        database.add(read_term(clause))
    return database


def ask(database, text):
    goal = read_term(text)
    return list(map(repr, answers(database, goal, goal)))


@pytest.mark.parametrize("seed", range(20))
def test_changes_show_in_the_layer_alone(seed):
    chance, base, copy = random.Random(seed), program(), program()
    layer = Layer(base)
    for _ in range(8):
        goal = chance.choice(GOALS).format(chance.randrange(3))
        assert ask(layer, goal) == ask(copy, goal)
    assert ask(base, "p(_, _)") == ask(program(), "p(_, _)")


def test_facts_are_not_copied_to_be_read():
    base = program()
    assert list(Layer(base).procedure(("e", 2)).clauses()) == list(
        base.procedure(("e", 2)).clauses()
    )
