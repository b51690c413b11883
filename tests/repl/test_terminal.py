"""The prompt in a terminal. Expected answers are computed, so an echo cannot pass for one."""

import os
import re
import sys

import pytest

from tests.support.command import EXAMPLES, ROOT, run

pexpect = pytest.importorskip("pexpect")
pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")

UP, CTRL_C, CTRL_D = "\x1b[A", "\x03", "\x04"
READING = "\x1b[?2004h"  # prompt_toolkit turns bracketed paste on whenever it starts to read.
COLOR = r"\x1b\[(?:\d+;)*(?:3[0-8]|9[0-7])[;\d]*m"
SPORT = EXAMPLES / "enjoy_sport.cl"


@pytest.fixture
def start(tmp_path):
    children = []
    own = dict.fromkeys(["XDG_CONFIG_HOME", "HOME"], str(tmp_path))
    usual = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}

    def spawn(*arguments, **variables):
        command = ["-m", "conceptlearn", *map(str, arguments)]
        env = usual | own | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"} | variables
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
    child.expect_exact("*")
    enter(child, "\r", "X = 42")


def test_ctrl_c_drops_a_line_or_stops_a_goal_and_keeps_the_facts(start):
    child = start()
    enter(child, "assertz(kept(42)).\r", "true")
    enter(child, f"half(typed{CTRL_C}")
    child.send("X is 7 * 111. repeat, fail.\r")
    child.expect_exact("777")
    enter(child, CTRL_C, "Interrupted")
    enter(child, "kept(X).\r", "X = 42")


def test_variables_numbers_and_quotes_have_colours_of_their_own(start):
    child = start()
    child.send("_ = f(Who, 12, 'it').\r")
    child.expect_exact("true")
    colors = [re.findall(f"({COLOR}){word}", child.before) for word in ("Who", "12", "'it'")]
    assert len({found[-1] for found in colors}) == 3


def test_no_color_turns_the_colours_off(start):
    child = start(NO_COLOR="1")
    child.send("_ = f(Who, 12, 'it').\r")
    child.expect_exact("true")
    assert "Who" in child.before and not re.search(COLOR, child.before)


def test_tab_completes_predicates_attributes_values_and_paths(start):
    child = start("repl", SPORT)
    enter(child, "assertz(grandparent(42)).\r", "true")
    for begun, added, rest, shown in [
        ("grandp", "arent", "(X).", "X = 42"),
        ("attribute(hum", "idity", ", L).", "L = [normal, high]"),
        ("X = clo", "udy", ".", "X = cloudy"),
        ("X = day(sunny, c", "old", ").", "X = day(sunny, cold)"),  # Not cloudy, cool or change.
        ("learn(find_", "s", "), specific(H).", "H = day(sunny, warm, _, strong, _, _)"),
        ("load('examples/enjoy_", "sport.cl", "').", "Loaded."),
    ]:
        child.send(begun)
        child.expect_exact(re.split(r"\W", begun)[-1])
        child.send("\t")
        child.expect_exact(added)
        enter(child, f"{rest}\r", shown)


def test_teach_finds_the_concept_in_mind_and_the_dialogue_is_saved(start, tmp_path):
    child = start("repl", SPORT)
    child.send("teach.\r")
    while child.expect([r"sky = (\w+), .* wind = (\w+),", "is converged"]) == 0:
        belongs = child.match.groups() == ("sunny", "strong")
        child.expect_exact("Does it belong?")
        child.send("yes\r" if belongs else "no\r")
    child.expect_exact(READING)
    enter(child, "save('~/dialogue.cl').\r", "Saved")
    goal = "learn(candidate_elimination), status(S), general(H)"
    shown = "S = converged, H = day(sunny, _, _, strong, _, _)\n"
    assert run("query", tmp_path / "dialogue.cl", goal).out == shown
