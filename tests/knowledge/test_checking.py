"""Checking an answer about EnjoySport, whose version space is Mitchell's figure 2.3."""

from itertools import product

import pytest

import conceptlearn
from conceptlearn.logic.printing import show
from tests.support.command import EXAMPLES, run

SPORT = EXAMPLES / "enjoy_sport.cl"
POSITIVES = [
    ("sunny", "warm", "normal", "strong", "warm", "same"),
    ("sunny", "warm", "high", "strong", "warm", "same"),
    ("sunny", "warm", "high", "strong", "cool", "change"),
]
NEGATIVE = ("rainy", "cold", "high", "strong", "warm", "change")
S = "<Sunny, Warm, ?, Strong, ?, ?>"
G = ["<Sunny, ?, ?, ?, ?, ?>", "<?, Warm, ?, ?, ?, ?>"]


def covers(hypothesis, day):
    return all(slot in ("_", value) for slot, value in zip(hypothesis, day, strict=True))


def term(slots):
    return f"day({', '.join(slots)})"


def test_each_mistake_comes_with_an_example_that_proves_it():
    base, right = conceptlearn.load(SPORT), 0
    for slots in product(*(("_", value) for value in POSITIVES[1])):
        missed = [term(day) for day in POSITIVES if not covers(slots, day)]
        expected = {"misses": missed[0]} if missed else {}
        expected |= {"covers": term(NEGATIVE)} if covers(slots, NEGATIVE) else {}
        assert {m.kind: show(m.proof) for m in base.check(term(slots))} == expected
        right += not expected
    assert right == 6


def test_the_boundaries_of_the_book_are_right():
    assert run("check", SPORT, "-S", S, "-G", G[1], "-G", G[0]) == (0, "Right.\n", "")


def test_a_member_between_the_boundaries_is_shown_a_better_one():
    between = ["<Sunny, ?, ?, Strong, ?, ?>"]
    found = conceptlearn.load(SPORT).check(specific=between, general=between)
    assert {(m.kind, show(m.proof)) for m in found} == {
        ("not_most_specific", "day(sunny, warm, _, strong, _, _)"),
        ("lacks", "day(sunny, warm, _, strong, _, _)"),
        ("not_most_general", "day(sunny, _, _, _, _, _)"),
        ("lacks", "day(sunny, _, _, _, _, _)"),
        ("lacks", "day(_, warm, _, _, _, _)"),
    }


def test_a_wrong_answer_has_status_1():
    assert run("check", SPORT, "-G", G[0]) == (1, "G lacks day(_, warm, _, _, _, _).\n", "")


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (["<Suny, ?, ?, ?, ?, ?>"], "'sunny'?"),
        (["<Sunny, Warm>"], "day(sky, air, humidity, wind, water, forecast)"),
        ([], "Give a hypothesis"),
    ],
)
def test_an_answer_that_cannot_be_read_is_not_marked(answer, words):
    status, out, err = run("check", SPORT, *answer)
    assert (status, out) == (2, "") and words in err


def test_zero_is_a_number_in_mitchells_notation():
    base = conceptlearn.loads("pos(point(0, 1)). pos(point(0, 2)). neg(point(3, 1)).")
    assert base.check("<0, ?>") == []
