"""Answers from Mitchell's Machine Learning (chapters 2 and 7), and from constructions."""

from itertools import islice
from math import ceil, log
from pathlib import Path

import pytest

import conceptlearn as cl
from tests.version_spaces.reading import answer

SPORT = (Path(__file__).parents[2] / "examples/enjoy_sport.cl").read_text(encoding="utf-8")
DECLARED = "\n".join(x for x in SPORT.splitlines() if x.startswith(("concept(", "attribute(")))
DAYS = [line for line in SPORT.splitlines() if line.startswith(("pos(", "neg("))]
LEARNERS = ["find_s", "specific_to_general", "general_to_specific", "candidate_elimination"]
BOXES = """
concept(box(width, height)).
attribute(width, integer(1, 4)). attribute(height, integer(1, 4)).
attribute(form, [square, oblong]).
form(box(W, H), F) :- ( W =:= H -> F = square ; F = oblong ).
pos(box(1, 1)). pos(box(4, 4)). pos(box(2, 2)). neg(box(1, 3)). neg(box(4, 2)). neg(box(2, 3)).
"""


def sport(days=DAYS):
    kb = cl.loads("\n".join([DECLARED, *days]))
    kb.learn("candidate_elimination")
    return kb


def haussler(pairs):
    """One positive, and for each pair of attributes a negative that differs on just those."""
    negatives = (
        ["f" if n // 2 == pair else "t" for n in range(2 * pairs)] for pair in range(pairs)
    )
    lines = [f"neg(o({', '.join(values)}))." for values in negatives]
    return cl.loads("\n".join([f"pos(o({', '.join('t' * 2 * pairs)})).", *lines]))


# Backwards: 2^6 above the last day; 2^3 of those cover the negative; the second day leaves four
# constants, of which two exclude it, so 2^4 - 2^2.
@pytest.mark.parametrize(
    ("days", "sizes"), [(DAYS, [973, 64, 32, 28, 6]), (DAYS[::-1], [973, 64, 56, 12, 6])]
)
def test_enjoy_sport_shrinks_to_six_hypotheses_in_either_order(days, sizes):
    assert [answer(sport(days[:n]), "hypothesis_count(N)")["N"] for n in range(5)] == sizes


def test_retracting_the_last_day_brings_back_the_hypotheses_that_it_removed():
    goal = "retract_example(day(sunny, warm, high, strong, cool, change)), hypothesis_count(N)"
    assert answer(sport(), goal) == {"N": 28}


@pytest.mark.parametrize(
    ("day", "yes", "label"),
    [
        ("sunny, warm, normal, strong, cool, change", 6, "positive"),
        ("rainy, cold, normal, weak, warm, same", 0, "negative"),
        ("sunny, warm, normal, weak, warm, same", 3, "unknown"),
        ("sunny, cold, normal, strong, warm, same", 2, "negative"),
    ],
)
def test_votes_on_the_new_days_are_those_of_the_book(day, yes, label):
    goal = f"vote(day({day}), Yes, All), bayes_optimal(day({day}), Class)"
    assert answer(sport(), goal) == {"Yes": yes, "All": 6, "Class": label}


def test_the_language_asks_for_a_day_that_half_the_hypotheses_cover():
    assert answer(sport(), "next_query(_I), vote(_I, Yes, 6)") == {"Yes": 3}
    pool = "[day(sunny, cold, high, strong, warm, same), day(sunny, warm, high, weak, warm, same)]"
    assert answer(sport(), f"next_query({pool}, _I), wind(_I, Wind)") == {"Wind": "weak"}


def test_the_language_tells_members_from_other_hypotheses():
    goal = "gibbs_sample(1, _H), in_version_space(_H), posterior(_H, P)"
    assert answer(sport(), goal)["P"] == pytest.approx(1 / 6)
    assert not list(sport().query("in_version_space(day(_, _, _, strong, _, _))"))


def test_the_bounds_follow_from_the_973_hypotheses():
    kb, needed = sport(), ceil((log(973) + log(1 / 0.05)) / 0.1)
    goal = "language_size(_F, H), H =:= _F, sample_bound(0.1, 0.05, _, M), mistake_bound(_, K)"
    assert answer(kb, goal) == {"H": 973, "M": needed, "K": 9}
    assert ceil(kb.model.sample_bound(0.1, 0.05).expression) == needed
    assert float(kb.model.mistake_bound().expression) == pytest.approx(log(973, 2))
    assert kb.learn("candidate_elimination", unbiased=True).language_size().value == 2**96


def test_hausslers_exponential_boundary_is_counted_and_listed_in_part():
    space = haussler(100).learn("candidate_elimination")
    assert space.count() == 3**100
    assert space.vote(["f", *"t" * 199]) == (3**99, 3**100)
    members = list(islice(space.general, 100))
    assert len(set(members)) == 100
    assert {len(member.constraints) for member in members} == {100}
    assert len(set(haussler(7).learn("candidate_elimination").general)) == 2**7


@pytest.mark.parametrize("learner", [*LEARNERS, "disjunctive", "id3"])
def test_a_derived_attribute_decides_before_and_after_saving(tmp_path, learner):
    model = cl.loads(BOXES).learn(learner)
    model.save(tmp_path / "model.cl")
    for each in model, cl.load_model(tmp_path / "model.cl"):
        assert [each.classify(box) for box in ("box(3, 3)", "box(3, 1)")] == [
            "positive",
            "negative",
        ]


def test_the_next_query_is_an_instance_without_its_derived_values():
    kb = cl.loads(BOXES.replace("pos(box(4, 4)).", ""))
    kb.learn("candidate_elimination")
    votes = answer(kb, "next_query(box(_W, _H)), vote(box(_W, _H), Yes, All)")
    assert 0 < votes["Yes"] < votes["All"]


@pytest.mark.parametrize("learner", [*LEARNERS, "disjunctive"])
@pytest.mark.parametrize(
    ("operator", "declarations"),
    [
        ("climb_hierarchy", "attribute(a1, [a, b, c]). is_a(a, n). is_a(b, n)."),
        ("lift", "attribute(a1, [a, b, c]). operator(lift, a, n). operator(lift, b, n)."),
        ("widen_interval", "attribute(a1, ordered([a, b, c]))."),
        ("add_disjunct", "attribute(a1, [a, b, c]). operators([add_disjunct])."),
    ],
)
def test_a_trace_names_the_operator_of_a_step(learner, operator, declarations):
    model = cl.loads(f"{declarations} pos(o(a)). pos(o(b)). neg(o(c)).").learn(learner)
    named = "const_to_var" if learner == "general_to_specific" else operator
    assert named in "\n".join(model.trace())
