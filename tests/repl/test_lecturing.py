"""What a lecturer types: a problem from nothing, its solution, its picture and a dialogue."""

import re
from pathlib import Path

import pytest

from tests.support.command import EXAMPLES, run

OBJECTS = """concept(obj(size, color, shape)).
attribute(size, [small, large]).
attribute(color, [red, blue]).
attribute(shape, [ball, cube]).
pos(obj(small, red, ball)).
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def typed(text, *lessons):
    return run("repl", *(EXAMPLES / name for name in lessons), stdin=text + "\n", merged=True).out


def test_what_is_typed_means_what_it_means_in_a_file():
    text = OBJECTS + "neg(<Large, Blue, Ball>).\n"
    Path("a.cl").write_text(text)
    assert typed(text + "worked(mitchell).").endswith(run("worked", "a.cl", "--mitchell").out)


def test_a_table_can_be_named():
    Path("a.csv").write_text((EXAMPLES / "play_tennis.csv").read_text())
    assert "There are 14 examples" in typed(":- data('a.csv').")


def test_a_typed_prompt_or_a_variable_makes_a_query():
    out = typed(OBJECTS + "?- pos(obj(large, red, ball)).\npos(X).")
    assert out.endswith("false\nX = obj(small, red, ball)\n")


@pytest.mark.parametrize("fault", ["attribute(colr, [red]).", "pos(obj(big, red, ball))."])
def test_a_faulty_fact_is_not_kept(fault):
    out = typed(f"{OBJECTS}{fault}\nlisting.")
    assert out.count("error:") == 1 and out.endswith(OBJECTS)


def test_the_advice_about_another_fact_works():
    (advice,) = re.findall(r"ask (assertz.*)", typed("likes(ann, tea)."))
    assert typed(f"{advice}\nlikes(ann, X).").endswith("X = tea\n")


def test_draw_replaces_only_its_own_picture():
    Path("picture.svg").write_text("mine")
    typed(OBJECTS + "draw.\ndraw.\ndraw('a.png').")
    assert sorted(path.name for path in Path().iterdir()) == [
        "a.png",
        "picture.svg",
        "picture2.svg",
    ]
    assert Path("picture.svg").read_text() == "mine"


def test_teach_explains_and_takes_back():
    """One positive of three attributes leaves 2 ** 3 conjunctions."""
    out = typed(OBJECTS + "teach.\nundo\nwhy\nyes\nundo\nstop\nhypothesis_count(N).")
    assert re.findall(r"(\d+) hypotheses left", out) == ["8", "8", "4", "8"]
    assert "a yes would leave 4 and a no 4" in out and out.endswith("N = 8\n")


def test_teach_asks_about_near_misses_of_an_arch():
    out = typed("teach.\n" + "no\n" * 3 + "stop\nfindall(x, neg(_), L).", "arch.cl")
    assert len(set(re.findall(r"^  arch\(x1\).*", out, re.MULTILINE))) == 4
    assert "error" not in out and out.endswith("L = [x, x, x, x, x]\n")


def test_teach_shows_a_programs_proof_and_undoes_what_an_answer_did_to_it():
    out = typed("teach.\nwhy\nno\nundo\nstop\nancestor(cleo, finn).", "family.cl")
    assert "`- parent(" in out and "had that wrong" in out and out.endswith("true\n")
