"""Marking what exams ask, against brute force and Mitchell's figures."""

import json
import re
from itertools import product
from random import Random

import pytest

import conceptlearn
from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.printing import show
from tests.support import naive_id3
from tests.support.command import EXAMPLES, run

SPORT, TENNIS = EXAMPLES / "enjoy_sport.cl", EXAMPLES / "play_tennis.csv"
DOMAINS = {"a": ["a1", "a2", "a3"], "b": ["b1", "b2"], "c": ["c1", "c2"]}
DECLARED = "concept(o(a, b, c)). " + " ".join(
    f"attribute({name}, [{', '.join(values)}])." for name, values in DOMAINS.items()
)
INSTANCES = list(product(*DOMAINS.values()))
# Each hypothesis, with the instances that it covers.
EXTENSIONS = {"<\u2205, \u2205, \u2205>": frozenset()} | {
    f"<{', '.join(slots)}>": frozenset(
        i for i in INSTANCES if all(s in ("?", v) for s, v in zip(slots, i, strict=True))
    )
    for slots in product(*(["?", *values] for values in DOMAINS.values()))
}
BOOK_TREE = """Outlook = Sunny
    Humidity = High: No
    Humidity = Normal: Yes
Outlook = Overcast: Yes
Outlook = Rain
    Wind = Strong: No
    Wind = Weak: Yes"""


def random_examples(seed, count):
    random = Random(seed)
    examples = [(i, random.random() < 0.5) for i in random.sample(INSTANCES, count)]
    facts = (f"{'pos' if sign else 'neg'}(o({', '.join(i)}))." for i, sign in examples)
    return examples, conceptlearn.loads(f"{DECLARED} {' '.join(facts)}")


def kinds(mistakes):
    return [mistake.kind for mistake in mistakes]


@pytest.mark.parametrize("seed", range(12))
def test_only_the_true_boundaries_are_right_after_each_example(seed):
    examples, base = random_examples(seed, 4)
    for after in range(5):
        seen = examples[:after]
        fit = {h: e for h, e in EXTENSIONS.items() if all((i in e) == sign for i, sign in seen)}
        specific = [h for h in fit if not any(other < fit[h] for other in fit.values())]
        general = [h for h in fit if not any(other > fit[h] for other in fit.values())]
        assert base.check(None, specific, general, empty=not fit, after=after) == []
        assert base.check(empty=bool(fit), after=after)
        for name, members in ("specific", specific), ("general", general):
            for h in Random(after).sample(list(EXTENSIONS), 6) + members:
                assert base.check(**{name: set(members) ^ {h}}, after=after)


@pytest.mark.parametrize("mitchell", [False, True])
@pytest.mark.parametrize(
    "lesson",
    ["enjoy_sport", "rectangles", "hierarchy", "disjunction", "general_to_specific", "arch"],
)
def test_every_boundary_of_a_worked_solution_is_read_and_right(lesson, mitchell):
    base = conceptlearn.load(EXAMPLES / f"{lesson}.cl")
    worked = base.learn("candidate_elimination").worked(mitchell=mitchell)
    printed = list(re.finditer(r"^([SG])(\d+) = .*", worked, re.MULTILINE))
    assert printed
    for line in printed:
        name = "specific" if line[1] == "S" else "general"
        assert base.check(**{name: line[0]}, after=int(line[2])) == [], line[0]


def test_g_needs_only_the_values_that_the_table_shows():
    base = conceptlearn.loads("neg(o(big, red)). pos(o(small, blue)).")
    assert base.check(general="{<Small, ?>, <?, Blue>}", after=1) == []


@pytest.mark.parametrize(
    ("lesson", "answer", "expected"),
    [
        ("trains", "eastbound(T) :- has_car(T, C), short(C), closed(C)", {}),
        ("trains", "eastbound(T) :- has_car(T, C), short(C).", {"covers": "eastbound(t4)"}),
        ("family", "ancestor(A, B) :- parent(A, B)", {"misses": "ancestor(ada, eve)"}),
        ("family", "ancestor(A, B) :- ancestor(A, B)", {"misses": "ancestor(ada, ben)"}),
        (
            "family",
            "ancestor(A, B) :- ancestor(A, C), parent(C, B). ancestor(A, B) :- parent(A, B)",
            {},
        ),
        ("arch", "arch(A) :- top(A, T), shape(T, block), holds(L, T), apart(L, _)", {}),
        ("arch", "arch(A) :- top(A, T), holds(_, T)", {"covers": "arch(s3)"}),
    ],
)
def test_a_clause_is_shown_the_examples_that_it_gets_wrong(lesson, answer, expected):
    found = conceptlearn.load(EXAMPLES / f"{lesson}.cl").check(answer)
    assert {m.kind: show(m.proof).partition(" :-")[0] for m in found} == expected


@pytest.mark.parametrize("lesson", ["trains", "family", "lists"])
def test_a_printed_program_is_right(lesson):
    printed = run("learn", path := EXAMPLES / f"{lesson}.cl").out
    assert conceptlearn.load(path).check(printed) == []


@pytest.mark.parametrize("goal", ["retract(short(_))", "\\+ assertz(short(c11))", "write(T)", "G"])
def test_an_answer_cannot_change_the_problem(goal):
    with pytest.raises(ConceptLearnError, match=r"cannot call|not a literal"):
        conceptlearn.load(EXAMPLES / "trains.cl").check(f"eastbound(T) :- {goal}")


def test_the_gains_of_the_book_are_right_to_their_digits():
    base = conceptlearn.load(TENNIS)
    book = {"Outlook": "0.246", "Humidity": "0.151", "Wind": "0.048", "Temperature": "0.029"}
    assert base.check(gains=book, entropy="0.940") == []
    sunny = {"humidity": ".970", "temperature": ".570", "wind": ".019"}
    assert base.check(gains=sunny, at="outlook = sunny") == []
    right = ["0.2", "0.25", "0,247", "0.24675"]
    figures = [*right, "0", "0.3", "0.250", "0.245", "0.2460"]
    assert [f for f in figures if not base.check(gains={"outlook": f})] == right


@pytest.mark.parametrize("seed", range(15))
def test_a_tree_is_right_just_if_each_test_is_among_the_best(seed):
    examples, base = random_examples(seed, 7)
    labels, random = ["positive" if sign else "negative" for _, sign in examples], Random(seed)

    def grow(rows, depth, choices):
        splits = {}
        for n, (name, values) in enumerate(DOMAINS.items()):
            parts = {
                v: part for v in values if (part := [r for r in rows if examples[r][0][n] == v])
            }
            if len(parts) > 1:
                splits[name] = parts
        gains = {
            name: naive_id3.gain(labels, rows, parts.values()) for name, parts in splits.items()
        }
        name = random.choice(list(splits))
        choices.append(gains[name] > max(gains.values()) - 1e-9)
        for value, part in splits[name].items():
            is_pure = len({labels[row] for row in part}) == 1
            yield "|   " * depth + f"{name} = {value}" + (f": {labels[part[0]]}" * is_pure)
            yield from () if is_pure else grow(part, depth + 1, choices)

    for _ in range(8 if len(set(labels)) > 1 else 0):
        text = "\n".join(grow(range(len(labels)), 0, choices := []))
        assert kinds(base.check(tree=text)) == ["not_best"] * choices.count(False), text


@pytest.mark.parametrize("name", ["play_tennis.csv", "restaurant.cl", "rectangles.cl", "credit.cl"])
def test_a_printed_tree_is_right(name):
    printed = run("learn", EXAMPLES / name, "--learner", "id3").out
    assert run("check", EXAMPLES / name, "--tree", "-", stdin=printed)[:2] == (0, "Right.\n")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", "", []),
        ("Overcast: Yes", "Overcast: No", ["wrong_class"]),
        ("Outlook = Overcast: Yes", "", ["branches"]),
        ("Overcast: Yes", "Overcast\n wind = weak: yes\n wind = strong: yes", ["needless_test"]),
        ("\n    Wind = Strong: No\n    Wind = Weak", "", ["stops_early"]),
    ],
)
def test_each_slip_in_a_tree_is_named(old, new, expected):
    assert kinds(conceptlearn.load(TENNIS).check(tree=BOOK_TREE.replace(old, new))) == expected


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--gain", "outlok=0.2"], "'outlook'?"),
        (["--gain", "outlook=much"], "not a number"),
        (["--gain", "0.2"], "ATTRIBUTE=BITS"),
        (["--entropy", "1", "--at", "wind = weak, wind = strong"], "no example has"),
        (["--tree", "outlook = sunny: no; wind = weak"], "several attributes"),
        (["--tree", "outlook: yes"], "not a test"),
        (["--tree", "-"], "without a class"),
        (["--empty", "--after", "15"], "from 0 to 14"),
        (["--entropy", "1", "--after", "2"], "`after` is for"),
    ],
)
def test_bad_input_is_an_error(arguments, words):
    status, out, err = run("check", TENNIS, *arguments)
    assert (status, out) == (2, "") and words in err


def test_a_class_is_marked_past_blank_and_unreadable_answers(tmp_path):
    (path := tmp_path / "class.csv").write_text(
        "student;S1;empty;gain sky;email\n"
        "007;<Sunny, Warm, Normal, Strong, Warm, Same>;no;0.81;x\n"
        "s2\x1b[2J;<Suny, ?, ?, ?, ?, ?>;yes\n"
    )
    status, out, err = run("check", SPORT, "--answers", path, "--json")
    marks = {s["student"]: [a["verdict"] for a in s["answers"]] for s in json.loads(out)}
    assert marks == {"007": ["right"] * 3, "s2\x1b[2J": ["unreadable", "wrong", "blank"]}
    assert status == 1 and "'email' is not marked" in err
    assert "\x1b" not in out + run("check", SPORT, "--answers", path).out


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "empty"),
        ("student,S\n", "no answers"),
        ("student,S9\ns1,false\n", "no example 9"),
        ("student,S\ns1,<Sunny, ?>\n", "class.csv:2"),
        ('student,S\ns1,"false\n', "not CSV"),
    ],
)
def test_a_bad_file_of_answers_is_an_error(tmp_path, text, words):
    (path := tmp_path / "class.csv").write_text(text)
    status, out, err = run("check", SPORT, "--answers", path)
    assert (status, out) == (2, "") and words in err


@pytest.mark.parametrize(
    ("lesson", "specific"),
    [
        ("enjoy_sport", "sky = sunny, air = warm, wind = strong"),
        ("enjoy_sport", "sunny  warm  _         strong  _      _"),
        ("rectangles", "x >= 4 and =< 6, y >= 3 and =< 5"),
        ("rectangles", ">= 4 and =< 6  >= 3 and =< 5"),
    ],
)
def test_the_notations_of_a_trace_are_read(lesson, specific):
    assert conceptlearn.load(EXAMPLES / f"{lesson}.cl").check(specific=specific) == []


def test_rules_that_name_classes_are_tried_in_order():
    base = conceptlearn.load(TENNIS)
    assert base.check(run("learn", TENNIS, "--learner", "id3").out) == []
    found = base.check("play(X, no) :- outlook(X, sunny). play(X, yes) :- wind(X, weak).")
    assert {m.kind: show(m.proof) for m in found} == {
        "wrong_class": "row(sunny, cool, normal, weak)",
        "misses": "row(rain, cool, normal, strong)",
    }


@pytest.mark.parametrize(
    "answer", [{"tree": "'" * 301 + ":"}, {"hypothesis": f"a. {'%' * 300}\nb("}]
)
def test_a_run_of_punctuation_is_refused_at_once(answer):
    with pytest.raises(ConceptLearnError):
        conceptlearn.load(TENNIS).check(**answer)


def test_values_with_capitals_in_a_term_are_pointed_out():
    status, _, err = run("check", SPORT, "day(Sunny, Warm, _, _, _, _)")
    assert status == 1 and "write sunny, warm" in err
