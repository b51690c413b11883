"""Exit statuses, streams and messages of the command."""

import json

import pytest

from tests.support.command import EXAMPLES, run, run_process

SPORT = EXAMPLES / "enjoy_sport.cl"
HEADER = "concept(obj(size, color)).\nattribute(color, [red, blue]).\n"


@pytest.mark.parametrize(
    ("goal", "status", "out"),
    [
        ("member(X, [a, 'B'])", 0, "X = a\nX = 'B'\n"),
        ("true.", 0, "true\n"),
        ("fail", 1, "false\n"),
    ],
)
def test_a_query_prints_its_answers(goal, status, out):
    assert run("query", SPORT, goal) == (status, out, "")


@pytest.mark.parametrize(
    ("goal", "answers"),
    [
        ("fail", []),
        ("true", [{}]),
        ("_Hidden = 1", [{}]),
        ("member(X, [1, -2.5, '1', 'a b'])", [{"X": x} for x in (1, -2.5, "'1'", "'a b'")]),
        ("X = f(_, größe)", [{"X": "f(_, größe)"}]),
    ],
)
def test_json_is_one_object_for_each_answer(goal, answers):
    status, out, _ = run("query", SPORT, goal, "--json")
    assert (status, json.loads(out)) == (0 if answers else 1, answers)


@pytest.mark.parametrize("command", [["run"], ["learn"], ["query", "true", "--json"]], ids=str)
@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        (HEADER + "pos(obj(small red)).", ":3:15:", "comma"),
        (HEADER + "attribute(sise, [big]).\npos(obj(big, red)).", ":3:11:", "'size'?"),
        (HEADER + "pos(obj(small, blu)).", ":3:16:", "'blue'?"),
        (HEADER + "pos(obj(small)).", ":3:", "2"),
        ("", ":", "nothing in this file"),
        (None, ":", "file"),
    ],
    ids=["syntax", "attribute", "value", "arity", "empty", "missing"],
)
def test_bad_input_gives_one_message_and_status_2(tmp_path, command, text, place, words):
    path = tmp_path / "pets.cl"
    if text is not None:
        path.write_text(text)
    status, out, err = run(command[0], path, *command[1:])
    assert (status, out, err.count("error:")) == (2, "", 1)
    assert words in err.splitlines()[0].partition(f"{path}{place}")[2]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["query", SPORT, "membr(X, [a])"], "'member'?"),
        (["query", SPORT, "member(X)"], "member/2"),
        (["query", SPORT, "X is 1 / 0"], "zero"),
        (["learn", SPORT, "--learner", "find-s"], "'find_s'?"),
        (["learn", SPORT, "--learner", "id3", "--set", "bogus=1"], "bogus"),
        (["export", SPORT, "--to", "prolog"], "no model"),
        (["lern"], "lern"),
    ],
)
def test_a_bad_argument_is_named(arguments, words):
    status, out, err = run(*arguments)
    assert (status, out) == (2, "")
    assert words in err


def test_a_saved_model_predicts_its_training_table(tmp_path):
    table, model = EXAMPLES / "play_tennis.csv", tmp_path / "model.cl"
    assert run("learn", table, "--learner", "id3", "-o", model).status == 0
    header, *rows = (line.split(",") for line in run("predict", model, table).out.splitlines())
    assert (header[-2:], len(rows)) == (["play", "prediction"], 14)
    assert all(row[-1] == row[-2] for row in rows)


def test_a_model_never_overwrites_its_input(tmp_path):
    path = tmp_path / "pets.cl"
    path.write_text("pos(obj(small)).")
    assert run("learn", path, "-o", path).status == 2
    assert path.read_text() == "pos(obj(small))."


@pytest.mark.parametrize("name", ["enjoy_sport.cl", "play_tennis.cl"])
def test_a_textbook_file_imports_no_heavy_library(name):
    status, _, err = run_process("run", EXAMPLES / name, python_options=["-X", "importtime"])
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in err.splitlines()}
    assert status == 0
    assert imported & {"lark", "numba", "sympy", "sklearn"} == {"lark"}
