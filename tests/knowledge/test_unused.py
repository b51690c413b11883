"""Clauses that do less than they seem to get a notice, and the lessons get none."""

import warnings

import pytest

import conceptlearn as cl
from tests.support.command import EXAMPLES, run

DAYS = "concept(day(sky)). pos(day(sunny)). neg(day(rainy)). "


def notices(text, learner):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", cl.Notice)
        cl.loads(text).learn(learner)
    return [str(notice.message) for notice in caught]


@pytest.mark.parametrize(
    ("text", "learner", "words"),
    [
        ("negative(day(cloudy)).", "find_s", "1:54: negative/1 is only background"),
        ("positive(day(a)). positive(day(b)).", "find_s", "Did you mean pos/1?"),
        ("exemple(day(cloudy), negative).", "find_s", "Did you mean example/2?"),
        ("isa(sunny, dry).", "find_s", "Did you mean is_a/2?"),
        ("atribute(sky, [sunny, rainy]).", "find_s", "Did you mean attribute/2?"),
        ("operator([add_disjunct]).", "find_s", "operator/1 is only background"),
        ("false :- pos(day(rainy)).", "find_s", "does not obey constraints"),
        ("class(X, negative) :- sky(X, foggy).", "rules", "your clauses for class/2"),
        ("dry(X, yes) :- sky(X, sunny).", "rules", "declare attribute(dry, Domain)"),
        ("is_a(sunny, dry).", "id3", "id3 does not use is_a/2"),
        (":- decision_list(class/2). class(_, negative).", "id3", "the model in the file"),
    ],
)
def test_a_clause_that_has_no_effect_is_pointed_out(text, learner, words):
    (notice,) = notices(DAYS + text, learner)
    assert words in notice


@pytest.mark.parametrize(
    "text",
    [
        "negative(electron).",
        "isa(sunny, dry). is_a(X, Y) :- isa(X, Y).",
        "bright(X) :- sky(X, sunny). ?- bright(day(sunny)).",
    ],
)
def test_a_clause_with_a_use_is_not(text):
    assert notices(DAYS + text, "find_s") == []


LESSONS = sorted(set(EXAMPLES.glob("*.c*")) - {EXAMPLES / "students_answers.csv"})


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.name)
def test_a_lesson_prints_no_notice(lesson):
    assert run("run" if lesson.suffix == ".cl" else "learn", lesson).err == ""
