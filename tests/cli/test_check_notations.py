"""`check` reads what the worked solutions print, and calls no untested clause right."""

import pytest

from tests.support.command import EXAMPLES, run


@pytest.mark.parametrize(
    ("lesson", "answer", "status"),
    [
        ("current_best", "patrons = some and hungry = yes", 1),
        ("current_best", "patrons = some or hungry = yes and friday = yes", 0),
        ("current_best", "patrons = some \u2228 (hungry = yes \u2227 friday = yes)", 0),
        ("current_best", "patrons = some or friday = yes", 1),
        ("rectangles", "x >= 4 and =< 6 and y >= 3 and y <= 5", 0),
    ],
)
def test_and_and_or_are_read(lesson, answer, status):
    assert run("check", EXAMPLES / f"{lesson}.cl", answer).status == status


def test_round_brackets_get_advice_that_works():
    _, _, err = run("check", EXAMPLES / "enjoy_sport.cl", "(Sunny, Warm, ?, ?, ?, ?)")
    assert "Write <Sunny, Warm, ?, ?, ?, ?>." in err


def test_headings_may_be_those_of_a_worked_solution(tmp_path):
    # The figures are from Quinlan's "Induction of decision trees".
    (path := tmp_path / "class.csv").write_text(
        "student;Entropy(S);Gain(S, outlook);gain ratio outlook;GainRatio(S, humidity)\n"
        "a;0.940;0.246;0.156;0.151\nb;0.940;0.246;0.246;0.151\n"
    )
    out = run("check", EXAMPLES / "play_tennis.csv", "--answers", path).out
    assert "4 of 4" in out and "3 of 4" in out and "split information 1.577" in out


def test_without_negatives_the_world_is_closed():
    lesson = EXAMPLES / "foil.cl"
    status, out, _ = run("check", lesson, "granddaughter(_, _)")
    # Seven people make 49 pairs, of which two are positive and one is named.
    assert status == 1 and "46 other false atoms" in out
    grandchild = "granddaughter(A, B) :- father(A, C), father(C, B)"
    assert run("check", lesson, grandchild).status == 1
    assert run("check", lesson, f"{grandchild}, female(B)").status == 0


def test_a_clause_that_nothing_could_refute_is_not_called_right(tmp_path):
    (path := tmp_path / "lists.cl").write_text("pos(first(a, [a, b])). pos(first(c, [c])).\n")
    status, _, err = run("check", path, "first(_, _)")
    assert status == 2 and "no negative" in err
