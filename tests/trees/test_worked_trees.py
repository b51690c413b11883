"""Trees by hand, against Mitchell's chapter 3, Russell and Norvig's restaurant, and definitions."""

import math
import re
from collections import Counter
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import conceptlearn as cl
from tests.support import naive_id3
from tests.support.command import EXAMPLES, run
from tests.support.tables import tables

TENNIS, RESTAURANT = EXAMPLES / "play_tennis.csv", EXAMPLES / "restaurant.cl"
NOISY, VALIDATION = EXAMPLES / "pruning.cl", EXAMPLES / "pruning.csv"


def solution(path, learner="id3", **options):
    return cl.load(path).learn(learner, **options).worked()


def first_table(text, heading):
    lines = re.search(rf"^  {heading} .*\n((?:  .*\n)+)", text, re.MULTILINE)[1].splitlines()
    return {name: cells for name, *cells in (re.split(r"\s{2,}", line.strip()) for line in lines)}


def test_the_measures_at_the_root_are_the_published_ones():
    """Gain, split information and ratio are Quinlan's (1986), who rounds along the way."""
    table = first_table(solution(TENNIS), "attribute")
    assert list(map(float, table["outlook"])) == pytest.approx(
        [0.246, 1.578, 0.156, 12 / 35, 45 / 98 - 12 / 35], abs=0.0011
    )
    assert list(map(float, table["humidity"][:3])) == pytest.approx([0.151, 1, 0.151], abs=0.0011)


def test_sums_are_written_as_a_student_would():
    text = solution(TENNIS)
    assert "Entropy(S) = -5/14 log2(5/14) - 9/14 log2(9/14) = 0.940\n" in text
    assert "Gain(S, wind) = 0.940 - 8/14 * 0.811 - 6/14 * 1 = 0.048\n" in text


@pytest.mark.parametrize("criterion", ["gain", "gain_ratio", "gini", "distance"])
@pytest.mark.parametrize("learner", ["id3", "tree"])
def test_every_sum_adds_up(learner, criterion):
    text = solution(RESTAURANT, learner, criterion=criterion)
    sums = re.findall(r"^\w+\(S.*?\) = (.*) = (.*)", text, re.MULTILINE)
    assert len(sums) > 10
    for working, result in sums:
        value = eval(working.replace(" log2", " * log2").replace("^", "**"), {"log2": math.log2})
        assert value == pytest.approx(float(result), abs=0.003)


def test_the_restaurant_has_patrons_at_the_root_and_then_a_tie():
    text = solution(RESTAURANT)
    assert "The highest gain is that of patrons, 0.541" in text
    assert "tie between hungry, price, booked, type and minutes for the highest gain, 0.252" in text


def test_the_thresholds_are_those_of_section_3_7_2():
    table = first_table(solution(EXAMPLES / "choosing_tests.cl"), "cut")
    assert {cut: cells[:2] for cut, cells in table.items()} == {
        "54": ["48 and 60", "0.459"],
        "85": ["80 and 90", "0.191"],
    }


@pytest.mark.parametrize("seed", range(10))
def test_threshold_gives_each_midpoint_at_which_the_class_changes(seed):
    random = Random(seed)
    values, labels = random.choices(range(2, 60), k=20), random.choices("pqr", k=20)
    expected = {}
    for low, high in pairwise(sorted(set(values))):
        if len({c for v, c in zip(values, labels, strict=True) if v in (low, high)}) > 1:
            sides = [[r for r in range(20) if (values[r] <= low) == side] for side in (0, 1)]
            expected[(low + high) / 2] = naive_id3.gain(labels, range(20), sides)
    answers = cl.load({"x": values, "label": labels}, numeric="x").query("threshold(x, Cut, Gain)")
    assert {answer["Cut"]: answer["Gain"] for answer in answers} == pytest.approx(expected)


def test_an_attribute_without_an_order_has_no_thresholds():
    tennis = cl.load(TENNIS)
    assert not list(tennis.query("threshold(_, Cut, Gain)"))
    with pytest.raises(cl.ConceptLearnError, match="no order"):
        list(tennis.query("threshold(wind, Cut, Gain)"))


def test_gain_ratio_is_the_gain_over_the_split_information():
    tennis = cl.load(TENNIS)
    [answer] = tennis.query("gain_ratio(temperature, [outlook = sunny], Ratio)")
    assert answer["Ratio"] == pytest.approx(0.571 / naive_id3.entropy("hhmmc"), abs=0.001)
    [answer] = tennis.query("gain_ratio(outlook, [outlook = sunny], Ratio)")
    assert answer["Ratio"] == 0


@pytest.mark.parametrize(("learner", "root"), [("id3", "q"), ("tree", "p")])
def test_only_tree_passes_over_a_ratio_whose_gain_is_below_the_mean(learner, root):
    """p gains 0.189 with a ratio of 0.189, and q gains 0.138 with a ratio of 0.254."""
    columns = {"p": [*"aaabbbba"] * 9, "q": [*"xxxxxxxy"] * 9, "label": [*"ssssnnnn"] * 9}
    options = {"criterion": "gain_ratio", "max_depth": 1, "prune": "none"}
    assert cl.load(columns).learn(learner, **options).rules[0].conditions[0].startswith(root)


def test_an_order_gives_the_first_tests_and_the_criterion_the_rest():
    model = cl.load(TENNIS).learn("id3", order=["wind", "temperature"])
    paths = [[c.split()[0] for c in rule.conditions] for rule in model.rules if rule.support]
    assert {tuple(path[:2]) for path in paths} == {("wind", "temperature")}
    assert model.evaluate(TENNIS).accuracy == 1
    assert "The order that was given puts wind next" in model.worked()
    with pytest.raises(cl.ConceptLearnError, match="wind"):
        cl.load(TENNIS).learn("id3", order=["wnid"])


def test_an_order_that_cannot_be_followed_is_noted():
    examples = cl.load({"a": [*"uuuu"], "b": [*"xxyy"], "label": [*"ppqq"]})
    with pytest.warns(cl.Notice, match="order begins with 'a'"):
        examples.learn("id3", order=["a"])


def test_costs_add_a_column_with_the_gain_squared_over_the_cost():
    table = first_table(solution(TENNIS, costs={"outlook": 4}), "attribute")
    assert float(table["outlook"][-1]) == pytest.approx(0.246**2 / 4, abs=0.001)


def test_a_disjunctive_leaf_is_shown_as_such_and_predicts_its_majority():
    model = cl.load(TENNIS).learn("id3", max_depth=1, impure_leaves="disjunction")
    assert "outlook = sunny: no or yes (3 and 2; predicts no)" in str(model)
    assert "outlook = overcast: yes (4 of 4)" in str(model)
    assert model.classify(["sunny", "hot", "normal", "weak"]) == "no"


def test_a_validation_table_prunes_the_test_that_fits_the_noise():
    text = solution(NOISY, validation=VALIDATION)
    assert re.findall(r"^Step .* test of (\w+).*\. (Keep|Prune)", text, re.MULTILINE) == [
        ("temperature", "Prune"),
        ("humidity", "Keep"),
        ("wind", "Keep"),
        ("outlook", "Keep"),
    ]
    assert "= 1 with the test of temperature, and 0 with a leaf" in text


def fewest_errors(training, held, column):
    """Of all prunings of the tree that tests the columns in order. No majority may be tied."""
    majority = Counter(row[-1] for row in training).most_common(1)[0][0]
    as_leaf = sum(row[-1] != majority for row in held)
    if column == 2:
        return as_leaf
    parts = ([[r for r in rows if r[column] == v] for rows in (training, held)] for v in "uvw")
    return min(as_leaf, sum(fewest_errors(*part, column + 1) for part in parts))


@pytest.mark.parametrize("seed", range(10))
def test_no_pruning_has_fewer_errors_on_the_validation_table(seed, tmp_path):
    random = Random(seed)
    training, held = (
        [(a, b, random.choice("pq")) for a in "uvw" for b in "uvw" for _ in range(3)] for _ in "12"
    )
    for name, rows in ("training.csv", training), ("held.csv", held):
        (tmp_path / name).write_text("\n".join(map(",".join, [("a", "b", "label"), *rows])))
    options = {"order": ["a", "b"], "validation": tmp_path / "held.csv"}
    model = cl.load(tmp_path / "training.csv").learn("id3", **options)
    errors = (1 - model.evaluate(tmp_path / "held.csv").accuracy) * len(held)
    assert errors == pytest.approx(fewest_errors(training, held, 0))


@pytest.mark.parametrize(
    ("content", "more", "message"),
    [
        (None, [], "held.csv"),
        ("outlook,play\nsunny,no\n", [], "humidity"),
        ("outlook,humidity,wind\nsunny,high,weak\n", [], "play"),
        ("outlook,humidity,wind,play\n" + "sunny,high,weak,nein\n" * 2, [], "knows none"),
        ("", ["--set", "prune=rules"], "reduced_error"),
    ],
)
def test_a_bad_validation_table_is_explained(tmp_path, content, more, message):
    if content is not None:
        (tmp_path / "held.csv").write_text(content)
    setting = f"validation={tmp_path / 'held.csv'}"
    status, _, err = run("learn", TENNIS, "--learner", "id3", "--set", setting, *more)
    assert status == 2 and message in err


OPTIONS = [
    {},
    {"criterion": "gini", "subsets": True},
    {"criterion": "distance"},
    {"prune": "rules"},
    {"prune": "reduced_error"},
    {"prune": "error_based", "class_weights": "balanced", "impure_leaves": "disjunction"},
]


@settings(max_examples=60, deadline=None)
@given(tables(), st.sampled_from(["id3", "tree"]), st.sampled_from(OPTIONS))
def test_any_table_has_a_worked_solution(table, learner, options):
    text = cl.loads(table.text).learn(learner, **options).worked()
    assert "At the root" in text and not re.search(r"\bnan\b|-0\.000", text)
