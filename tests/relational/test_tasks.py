"""Popper's folders and Aleph's files load as they are."""

import pytest

import conceptlearn as cl
from tests.support.command import run

COLOURS = ["red", "blue", "grey"]
# An eastbound train has a red car. So does every train whose number is painted on.
FACTS = "".join(
    f"has_car(t{n}, c{n}). colour(c{n}, {COLOURS[n % 3]}).\n" + f"painted(t{n}).\n" * (n % 3 == 0)
    for n in range(15)
)
EAST, WEST = ([f"east(t{n})" for n in range(15) if (n % 3 == 0) == own] for own in (True, False))
CLAUSE = "east(A) :- has_car(A, B), colour(B, red)."
BIAS = """
max_vars(4). head_pred(east,1). body_pred(has_car,2).
body_pred(colour, 2).
% body_pred(painted,1).
type(east,(train,)). type(has_car,(train,car)). type(colour,(car,colour)).
direction(has_car,(in,out)).
:- clause(C), #count{V : var_type(C,V,train)} != 1.
"""
MODES = """
:- set(i, 2).
:- modeh(1, east(+train)).
:- modeb(*, has_car(+train, -car)).
:- modeb(1, colour(+car, #colour)).
:- modeb(1, painted(+train)).
:- determination(east/1, has_car/2).
:- determination(east/1, colour/2).
:- [cars].
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "bk.pl").write_text(FACTS)
    lines = [f"pos({atom})." for atom in EAST] + [f"neg({atom})." for atom in WEST]
    (tmp_path / "exs.pl").write_text("\n".join(lines))
    return tmp_path


def test_a_folder_needs_no_bias(folder):
    assert run("learn", folder)[1].startswith("east(A) :- painted(A).")


def test_a_bias_narrows_the_search_and_the_model_reopens(folder):
    (folder / "bias.pl").write_text(BIAS)
    status, printed, notes = run("learn", folder, "-o", folder / "model.cl")
    assert status == 0 and printed.startswith(CLAUSE) and "limits and constraints" in notes
    assert cl.load_model(folder / "model.cl").evaluate(folder).results[0].figures.accuracy == 1


def test_alephs_modes_and_determinations_narrow_the_search(tmp_path):
    (tmp_path / "cars.pl").write_text(FACTS)
    (tmp_path / "trains.b").write_text(MODES)
    status, _, message = run("learn", tmp_path / "trains.b")
    assert status == 2 and "trains.f" in message
    (tmp_path / "trains.f").write_text(".\n".join([*EAST, ""]))
    (tmp_path / "trains.n").write_text(".\n".join([*WEST, ""]))
    assert run("learn", tmp_path / "trains.b")[1].startswith(CLAUSE)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("(in,out)", "(in,ot)", "in or out"),
        ("head_pred(east", "head_pred(west", "east/1"),
        ("(train,car)", "(trian,car)", "Did you mean 'train'"),
    ],
)
def test_a_slip_in_the_bias_is_named(folder, right, wrong, message):
    (folder / "bias.pl").write_text(BIAS.replace(right, wrong))
    assert message in run("learn", folder)[2]


def test_a_folder_without_background_is_still_a_relational_task(tmp_path):
    examples = "pos(f([a], a)). pos(f([b, c], b)). neg(f([a], b)). neg(f([b, c], c))."
    (tmp_path / "exs.pl").write_text(examples)
    assert run("learn", tmp_path)[1].startswith("f([A|_], A).")
