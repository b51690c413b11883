"""A node in a rule means the same in every export."""

import sqlite3
from contextlib import closing

import pytest

import conceptlearn as cl
from tests.output.export.runners import run_in_python, run_in_swipl

LINKS = "concept(toy(color)). is_a(red, warm). is_a(pink, red). is_a(orange, warm). "
RULES = ":- decision_list(class/2). class(X, yes) :- color(X, warm). class(_, no)."
COLORS = ["red", "pink", "orange", "warm", "blue"]
EXPECTED = ["yes", "yes", "yes", "yes", "no"]


def test_a_node_covers_what_is_below_it_in_each_language(tmp_path):
    model = cl.loads(LINKS + RULES).model
    assert list(model.predict({"color": COLORS})) == EXPECTED
    assert run_in_python(model.export("python"), [{"color": c} for c in COLORS]) == EXPECTED
    with closing(sqlite3.connect(":memory:")) as database:
        query = f"SELECT {model.export('sql', 'sqlite')} FROM (SELECT ? AS color)"
        assert [database.execute(query, [c]).fetchone()[0] for c in COLORS] == EXPECTED
    job = model.export("prolog"), "class", [f"toy({color})" for color in COLORS]
    assert run_in_swipl(tmp_path, [job]) == [[[answer] for answer in EXPECTED]]


def test_a_node_whose_values_cannot_be_listed_is_refused():
    model = cl.loads(LINKS + "is_a(C, warm) :- sub_atom(C, 0, _, _, fire). " + RULES).model
    assert model.classify("toy(firebrick)") == "yes"
    with pytest.raises(cl.ConceptLearnError, match="cannot express"):
        model.export("sql")
    with pytest.raises(cl.ConceptLearnError, match="cannot list them"):
        model.export("prolog")
