"""The prompt, fed through a pipe."""

import pytest

from tests.support.command import EXAMPLES, run, run_process


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("X =\n f(a,\n b).\n", "X = f(a, b)\n"),
        ("member(X, [1, 2]).\n;\nfail.\n", "X = 1\nX = 2\nfalse\n"),
        ("% a comment\n\n?- X = 'a. b'.", "X = 'a. b'\n"),
        ("assertz(p(1)).\np(X).\n", "true\nX = 1\n"),
        ("halt.\nX = 1.\n", ""),
    ],
)
def test_queries_are_answered(typed, shown):
    assert run("repl", stdin=typed) == (0, shown, "")


@pytest.mark.parametrize("mistake", ["a b.", "nowhere.", "X is 1 / 0.", "throw(x).", "p(a.", "'a."])
def test_the_prompt_survives_an_error(mistake):
    _, out, err = run("repl", stdin=f"{mistake}\nX = 1.\n")
    assert (out, err.count("error:")) == ("X = 1\n", 1)


def test_unfinished_input_is_reported():
    assert "never closed" in run("repl", stdin="p(a,\n").err


def test_endless_answers_go_on_only_after_a_semicolon():
    once, twice = (run(stdin=f"between(1, inf, X).\n{more}Y = 0.\n").out for more in ("", ";\n"))
    assert twice.count("X = ") == 2 * once.count("X = ") > 0
    assert once.endswith("Y = 0\n") and twice.endswith("Y = 0\n")


def test_a_real_pipe_answers_about_a_loaded_file():
    typed = "learn(find_s), specific(H).\n"
    shown = "H = day(sunny, warm, _, strong, _, _)\n"  # Mitchell, section 2.4.
    assert run_process("repl", EXAMPLES / "enjoy_sport.cl", stdin=typed) == (0, shown, "")
