"""Quizzes, answered from Mitchell's chapters 2 and 3."""

import os
import re
import subprocess
import sys

import pytest

from conceptlearn.knowledge.checking.choices import choice_meant
from conceptlearn.model.blocks import Question
from tests.support.command import EXAMPLES, ROOT, run

SPORT, TENNIS = EXAMPLES / "enjoy_sport.cl", EXAMPLES / "play_tennis.csv"
S = [
    "<Sunny, Warm, Normal, Strong, Warm, Same>",
    "<Sunny, Warm, ?, Strong, Warm, Same>",
    "same",
    "<Sunny, Warm, ?, Strong, ?, ?>",
]
G = [
    "same",
    "<?, ?, ?, ?, ?, ?>",
    "<Sunny, ?, ?, ?, ?, ?>, <?, Warm, ?, ?, ?, ?>, <?, ?, ?, ?, ?, Same>",
    "{day(sunny, _, _, _, _, _), day(_, warm, _, _, _, _)}",
]
TREE = ["Outlook", "Humidity", "No", "Yes", "Yes", "Wind", "Yes", "No"]


def quiz(path, learner, answers, *more):
    lines = "".join(f"{answer}\n" for answer in answers)
    return run("quiz", path, "--learner", learner, *more, stdin=lines)


@pytest.mark.parametrize(
    ("path", "learner", "answers"),
    [
        (SPORT, "candidate_elimination", [a for pair in zip(S, G, strict=True) for a in pair]),
        (SPORT, "find_s", S),
        (SPORT, "specific_to_general", S),
        (TENNIS, "id3", TREE),
    ],
)
def test_the_steps_of_the_book_are_right(path, learner, answers):
    status, out, _ = quiz(path, learner, answers)
    assert status == 0 and out.endswith(f"{len(answers)} of {len(answers)} right.\n")


@pytest.mark.parametrize(
    ("lesson", "learner"),
    [
        ("hierarchy", "candidate_elimination"),
        ("hierarchy", "find_s"),
        ("rectangles", "candidate_elimination"),
        ("noise", "candidate_elimination"),
        ("general_to_specific", "general_to_specific"),
        ("arch", "candidate_elimination"),
        ("restaurant", "id3"),
        ("rectangles", "id3"),
        ("trains", "foil"),
        ("play_tennis", "sequential_covering"),
        ("enjoy_sport", "current_best"),
        ("perceptron", "perceptron"),
        ("kmeans", "kmeans"),
    ],
)
def test_the_answers_that_it_reveals_are_right(lesson, learner):
    path = EXAMPLES / f"{lesson}.cl"
    shown = quiz(path, learner, [""] * 200, "--mitchell").out
    answers = re.findall(r"^The answer is (.*)\.$", shown, re.MULTILINE)
    assert answers and quiz(path, learner, answers).status == 0


def test_a_mistake_is_shown_by_an_example():
    status, out, _ = quiz(SPORT, "find_s", [S[0], "same", "quit"])
    assert "misses the positive example 2" in out
    assert status == 1 and out.endswith("1 of 2 right, with more to go.\n")


def test_a_tie_is_accepted(tmp_path):
    (path := tmp_path / "xor.csv").write_text("a,b,c\nf,f,no\nf,t,yes\nt,f,yes\nt,t,no\n")
    assert all("1 of 1 right" in quiz(path, "id3", [name]).out for name in "ab")


def test_on_a_pipe_an_unreadable_answer_takes_its_turn():
    assert quiz(TENNIS, "id3", ["outlok", *TREE[1:]]).out.endswith("7 of 8 right.\n")


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_on_a_terminal_an_unreadable_answer_is_asked_again():
    keyboard, terminal = os.openpty()
    os.write(keyboard, "\n".join(["outlok", *TREE, ""]).encode())
    command = [sys.executable, "-m", "conceptlearn", "quiz", TENNIS]
    done = subprocess.run(command, stdin=terminal, capture_output=True, cwd=ROOT, timeout=60)
    os.close(keyboard)
    os.close(terminal)
    assert b"'outlook'?" in done.stdout and done.stdout.endswith(b"8 of 8 right.\n")


def test_a_method_without_choices_is_an_error():
    status, out, err = quiz(TENNIS, "naive_bayes", [])
    assert (status, out) == (2, "") and "no choice" in err


def test_naive_bayes_asks_for_the_class_of_the_books_day():
    day = "--instance", "day(sunny, cool, high, strong)"
    lesson = TENNIS.with_suffix(".cl")
    assert quiz(lesson, "naive_bayes", ["no"], *day).status == 0
    assert "yes has probability" in quiz(lesson, "naive_bayes", ["yes"], *day).out


@pytest.mark.parametrize("linkage", ["single", "complete", "average", "ward"])
def test_the_nearest_clusters_merge_in_either_order(tmp_path, linkage):
    (path := tmp_path / "line.csv").write_text("x\n0.5\n1.5\n4.5\n20.5\n")
    chosen = "--set", f"linkage={linkage}"
    assert quiz(path, "hierarchical", ["2 and 1", "{1, 2} and {3}"], *chosen).status == 0
    assert "Their distance is" in quiz(path, "hierarchical", ["3 and 4"], *chosen).out


@pytest.mark.parametrize(
    ("answer", "reply"),
    [
        ("father(A, Z)", "Right: father(A, C)."),
        ("father(A, _)", "Right: father(A, C)."),
        ("female(B)", "Right: female(B) ties with father(A, C), which is taken."),
        ("B \\= A", "its gain is only 0.445"),
        ("not father(X, A)", "its gain is only 1.807"),
        ("\u00acfather(_, A)", "its gain is only 1.807"),
        ("not femal(A)", "Did you mean '\\+ female(A)'?"),
    ],
)
def test_a_literal_may_be_spelt_in_other_ways(answer, reply):
    assert reply in quiz(EXAMPLES / "foil.cl", "foil", [answer]).out


@pytest.mark.parametrize(
    ("choice", "answer"),
    [
        ("age =< 26", "age <= 26"),
        ("a = x and b = y", "b = y \u2227 a = x"),
        ("age", "age <= 25"),
        ("specialize", "Specialise"),
        ("1", "example 1"),
    ],
)
def test_a_choice_may_be_spelt_in_other_ways(choice, answer):
    assert choice_meant(Question("", ["other"], {choice: ""}), answer) == choice


def test_the_perceptron_offers_every_example_and_none(tmp_path):
    (path := tmp_path / "or.csv").write_text("a,b,out\n0,0,no\n0,1,yes\n1,0,yes\n1,1,yes\n")
    out = quiz(path, "perceptron", ["9"], "--set", "scale=false", "--set", "seed=none").out
    assert "Choose from: 1, 2, 3, 4, none." in out


def test_mistakes_are_explained_in_mitchells_notation():
    out = quiz(SPORT, "candidate_elimination", ["<Sunny, ?, ?, ?, ?, ?>", "{}"], "--mitchell").out
    assert f"<Sunny, ?, ?, ?, ?, ?> is not in S: {S[0]}" in out and "day(" not in out
