"""Answers from Mitchell's Machine Learning (1997), and cases small enough to work out by hand."""

from itertools import islice
from pathlib import Path

import pytest

import conceptlearn as cl

EXAMPLES = Path(__file__).parents[2] / "examples"
DAYS = [
    "pos(day(sunny, warm, normal, strong, warm, same)).",
    "pos(day(sunny, warm, high, strong, warm, same)).",
    "neg(day(rainy, cold, high, strong, warm, change)).",
    "pos(day(sunny, warm, high, strong, cool, change)).",
]


def learn(text):
    return cl.loads(text).learn("candidate_elimination")


def shown(hypotheses):
    return sorted(map(str, hypotheses))


@pytest.mark.parametrize("days", [DAYS, DAYS[::-1]], ids=["book order", "reversed"])
def test_enjoy_sport_has_the_boundaries_of_the_book(days):
    space = learn("\n".join(days))
    assert shown(space.specific) == ["day(sunny, warm, _, strong, _, _)"]
    assert shown(space.general) == ["day(_, warm, _, _, _, _)", "day(sunny, _, _, _, _, _)"]
    assert space.status == "open"


def test_g_keeps_both_constraints_when_each_is_needed():
    space = learn("pos(o(a, x)). neg(o(a, y)). neg(o(b, x)).")
    assert (shown(space.general), space.status) == (["o(a, x)"], "converged")


def test_a_space_collapses_at_the_example_that_nothing_fits_and_recovers_without_it():
    space = learn("pos(o(a, x)). pos(o(b, y)).")
    assert space.status == "converged"
    space.add_example(["a", "y"], False)
    assert (space.status, shown(space.specific), shown(space.general)) == ("collapsed", [], [])
    space.retract_example(["a", "y"])
    assert shown(space.general) == ["o(_, _)"]


def test_a_collapsed_space_names_the_example_that_emptied_it():
    printed = str(learn("pos(o(a, x)). pos(o(b, y)). neg(o(a, y))."))
    assert "collapsed" in printed
    assert "o(a, y)" in printed or "example 3" in printed.lower()


def test_an_exponential_g_is_listed_lazily():
    """Haussler's example: each negative leaves a choice of two attributes, so G has 2^40."""
    rows = [", ".join("f" if n // 2 == pair else "t" for n in range(80)) for pair in range(41)]
    space = learn(f"pos(o({rows.pop()})). " + " ".join(f"neg(o({row}))." for row in rows))
    assert [len(h.constraints) for h in set(islice(space.general, 5))] == [40] * 5


def test_the_trace_shows_a_member_of_g_that_a_later_example_drops():
    trace = cl.load(EXAMPLES / "enjoy_sport.cl").learn("candidate_elimination").trace()
    *_, third, fourth = " ".join(" ".join(trace).split()).split("Example ")
    assert "add to G _ _ _ _ _ same" in third
    assert "drop from G _ _ _ _ _ same does not cover this positive" in fourth


def test_play_tennis_has_the_tree_and_the_gains_of_the_book():
    model = cl.load(EXAMPLES / "play_tennis.csv").learn("id3")
    assert {(*r.conditions, r.label) for r in model.rules if not r.is_fallback} == {
        ("outlook = sunny", "humidity = high", "no"),
        ("outlook = sunny", "humidity = normal", "yes"),
        ("outlook = overcast", "yes"),
        ("outlook = rain", "wind = strong", "no"),
        ("outlook = rain", "wind = weak", "yes"),
    }
    lines = list(model.trace())
    book = {"entropy": 0.94, "outlook": 0.246, "humidity": 0.151, "wind": 0.048}
    for name, bits in book.items():
        words = next(line.split() for line in lines if line.split()[:1] == [name])
        assert float(words[1]) == pytest.approx(bits, abs=0.001)


def test_knowledge_bases_share_no_state():
    first, second = (cl.loads(":- dynamic seen/1. pos(o(a)).") for _ in range(2))
    assert list(first.query("assertz(seen(a)), add_example(o(b), positive)")) == [{}]
    assert list(first.query("seen(X)")) == [{"X": "a"}]
    assert list(second.query("seen(X)")) == []
    assert shown(second.learn("find_s").specific) == ["o(a)"]
