"""Mitchell's notation, and slips in hypotheses and instances. The figures are his chapter 2's."""

import warnings

import pytest

import conceptlearn
from conceptlearn.errors import ConceptLearnError, Notice
from conceptlearn.logic.syntax import read_term
from conceptlearn.logic.terms import struct
from tests.support.command import EXAMPLES

NEW_DAY = "<Sunny, Warm, Normal, Weak, Warm, Same>"


@pytest.fixture
def sport():
    base = conceptlearn.load(EXAMPLES / "enjoy_sport.cl")
    base.learn()
    return base


@pytest.mark.parametrize(
    ("goal", "holds"),
    [
        (f"covers(<Sunny, ?, ?, ?, ?, ?>, {NEW_DAY})", True),
        (f"covers('<?, ?, ?, Strong, ?, ?>', {NEW_DAY})", False),
        (f"covers(<\u2205, \u2205, \u2205, \u2205, \u2205, \u2205>, {NEW_DAY})", False),
        ("more_general(<Sunny,?,?,?,?,?>, <Sunny,?,?,Strong,?,?>)", True),
        ("H = <?, Warm, ?, Strong, ?, ?>, in_version_space(H), consistent(H)", True),
        (f"classify({NEW_DAY}, unknown), vote({NEW_DAY}, 3, 6)", True),
        (f"add_example({NEW_DAY}, positive), hypothesis_count(3), pos({NEW_DAY})", True),
        ("retract_example(<Rainy, ?, ?, ?, ?, ?>), \\+ neg(_)", True),
    ],
)
def test_a_query_takes_the_notation(sport, goal, holds):
    assert bool(list(sport.query(goal))) == holds


def test_python_takes_the_notation(sport):
    space = sport.model
    assert space.vote(NEW_DAY) == (3, 6)
    assert "<Sunny, ?, ?, Strong, ?, ?>" in space
    assert space.specific[0] < "<Sunny, ?, ?, ?, ?, ?>"
    assert not space.specific[0].covers(NEW_DAY)
    space.add_example(NEW_DAY, "negative")
    assert space.classify(NEW_DAY) == "negative"


def test_a_file_takes_the_notation():
    base = conceptlearn.loads("concept(o(a, b)). attribute(a, [x, y]). pos(<X, ?>).")
    assert list(base.query("pos(o(A, B))")) == [{"A": "x", "B": "?"}]


def test_comparisons_are_not_taken_for_the_notation():
    assert read_term("a<b,c>d") == struct(",", struct("<", "a", "b"), struct(">", "c", "d"))
    assert read_term("f(<,a,>)") == struct("f", "<", "a", ">")


def test_a_short_vector_is_refused(sport):
    with pytest.raises(ConceptLearnError, match="has 2 values"):
        list(sport.query(f"covers(<Sunny, ?>, {NEW_DAY})"))


def test_capitals_are_pointed_out(sport):
    with pytest.warns(Notice, match="Sunny, Warm are variables.*write sunny, warm"):
        list(sport.query("consistent(day(Sunny, Warm, _, _, _, _))"))
    with pytest.warns(Notice, match="Sunny is a variable"):
        assert "day(Sunny, _, _, _, _, _)" not in sport.model
    with warnings.catch_warnings(action="error"):
        list(sport.query("pos(day(Sky, Air, _, _, _, _))"))


@pytest.mark.parametrize("file", ["play_tennis.cl", "play_tennis.csv"])
@pytest.mark.parametrize(
    "goal",
    [
        "covers(<Suny, ?, ?, ?>, <Sunny, Hot, High, Weak>)",
        "covers(<Sunny, ?, ?, ?>, <Suny, Hot, High, Weak>)",
        "learn(id3), classify(<Suny, Hot, High, Weak>, _)",
    ],
)
def test_a_misspelt_value_gets_a_suggestion(file, goal):
    with pytest.warns(Notice, match="Did you mean 'sunny'"):
        list(conceptlearn.load(EXAMPLES / file).query(goal))
