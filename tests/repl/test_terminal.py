"""The prompt in a terminal. Expected answers are computed, so an echo cannot pass for one."""

import os
import sys

import pytest

from tests.support.command import ROOT

pexpect = pytest.importorskip("pexpect")
pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")

UP, CTRL_C, CTRL_D = "\x1b[A", "\x03", "\x04"
READING = "\x1b[?2004h"  # prompt_toolkit turns bracketed paste on whenever it starts to read.


@pytest.fixture
def start(tmp_path):
    children = []
    own = dict.fromkeys(["XDG_CONFIG_HOME", "HOME"], str(tmp_path))
    env = os.environ | own | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}

    def spawn():
        command = ["-m", "conceptlearn"]
        child = pexpect.spawn(sys.executable, command, env=env, cwd=ROOT, encoding="utf-8")
        children.append(child)
        child.expect_exact(READING)
        return child

    yield spawn
    for child in children:
        child.close(force=True)


def enter(child, keys, *shown):
    """Type, see the output, and wait until the prompt reads again."""
    child.send(keys)
    for text in (*shown, READING):
        child.expect_exact(text)


def test_a_query_spans_lines_and_an_error_ends_only_itself(start):
    child = start()
    enter(child, "nowhere.\r", "no predicate nowhere/0")
    enter(child, "X is\r6 *\r7.\r", "X = 42")
    child.send(CTRL_D)
    child.expect(pexpect.EOF)
    assert child.wait() == 0


def test_a_semicolon_asks_for_more_and_enter_stops(start):
    child = start()
    enter(child, "between(1, 9, _N), X is 11 * _N.\r", "X = 11")
    enter(child, ";", "X = 22")
    enter(child, "\r")
    assert "X = 33" not in child.before
    enter(child, "Y is 6 * 7.\r", "Y = 42")


def test_history_outlives_the_process(start):
    enter(start(), "X is 6 * 7.\r", "X = 42")
    child = start()
    child.expect_exact("?-")
    child.send(UP)
    child.expect_exact("7.")
    enter(child, "\r", "X = 42")


def test_ctrl_c_drops_a_line_or_stops_a_goal_and_keeps_the_facts(start):
    child = start()
    enter(child, "assertz(kept(42)).\r", "true")
    enter(child, f"half(typed{CTRL_C}")
    child.send("X is 7 * 111. repeat, fail.\r")
    child.expect_exact("777")
    enter(child, CTRL_C, "Interrupted")
    enter(child, "kept(X).\r", "X = 42")
