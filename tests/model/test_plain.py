"""Plain words, read as anyone would read them, mean what the clauses do."""

import itertools
import re
from random import Random

import polars as pl
import pytest

import conceptlearn as cl
from conceptlearn.model.plain import number_text, share_text
from tests.support.command import EXAMPLES, run
from tests.support.tables import grounds

pytestmark = pytest.mark.filterwarnings("ignore::conceptlearn.errors.Notice")

DOMAINS = {
    "Age": [*range(17, 24), None],
    "color": ["red", "green", "blue", "grey", None],
    "size": ["big", "small", None],
    "paid": [True, False, None],
}
EVERY_CASE = pl.DataFrame(list(itertools.product(*DOMAINS.values())), list(DOMAINS), orient="row")
NAME = "|".join(DOMAINS)


def is_true(text, case):
    """Each test becomes True or False, and Python's `and` binds closer than `or`, as usual."""

    def test(match):
        value, words = case[match["name"]], match["words"]
        word = {True: "yes", False: "no", None: "missing"}.get(value, value)
        if comparison := re.match(r"([<>]=?) ([\d.]+)( or missing)?", words):
            known = value is not None and eval(f"{value} {comparison[1]} {comparison[2]}")
            return f"{known} or {value is None}" if comparison[3] else str(known)
        if words.startswith(("is not", "is none of")):
            return str(word not in re.findall(r"\w+", words))
        return " or ".join(
            str(value is not None if own == "known" else word == own)
            for own in re.split(", | or ", words.removeprefix("is "))
        )

    text = re.sub(rf"({NAME}) is known and (?=not |none )", r"\1 is known and \1 is ", text)
    words = r"is none of \(.*?\)|is not \w+|is \w+(?:(?:, | or )\w+)*|[<>]=? [\d.]+(?: or missing)?"
    return eval(re.sub(rf"(?P<name>{NAME}) (?P<words>{words})", test, text) or "True")


def random_model(learner, seed):
    random, rows = Random(seed), EVERY_CASE.sample(300, with_replacement=True, seed=seed)
    effects = [{value: random.gauss() for value in values} for values in DOMAINS.values()]
    scores = [sum(map(dict.get, effects, row, strict=True)) for row in rows.rows()]
    cuts = sorted(scores)[100 :: 200 if seed % 2 else 100]
    labels = ["pqr"[sum(score > cut for cut in cuts)] for score in scores]
    return cl.load(rows.with_columns(label=pl.Series(labels))).learn(learner)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("learner", ["rules", "tree"])
def test_the_first_rule_whose_words_hold_is_the_one_that_decides(learner, seed):
    model = random_model(learner, seed)
    texts = [rule.plain for rule in model.rules]
    assert not re.search(r"'|=<|\\\+|@", model.plain())
    cases = EVERY_CASE.to_dicts()
    first = [next(n for n, t in enumerate(texts, 1) if is_true(t, case)) for case in cases]
    assert first == grounds(model, EVERY_CASE)["rule"].tolist()


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("learner", ["rules", "tree"])
def test_an_explanation_is_true_of_its_row_and_enough_for_the_answer(learner, seed):
    model, cases = random_model(learner, seed), EVERY_CASE.to_dicts()
    lines, answers = model.explain(EVERY_CASE), model.predict(EVERY_CASE)
    for line in set(lines):
        answer, reason = re.fullmatch(r"(\w), because (.*) \(rule \d+.*\)\.", line).groups()
        alike = [is_true(reason, case) for case in cases]
        assert all(itertools.compress(alike, lines == line))
        assert set(answers[alike]) == {answer}


def test_or_stands_in_brackets_and_classes_that_are_figures_get_their_name():
    model = cl.loads(r"""
        :- decision_list(churn/2).
        churn(X, 1) :- \+ ('Age'(X, A), A =< 19), plan(X, 'Pay as you go').
        churn(_, 0).
    """).model
    assert model.rules[0].plain == "(Age > 19 or missing) and plan is Pay as you go"
    assert model.explain({"Age": [None, 3], "plan": ["Pay as you go"] * 2}).tolist() == [
        "churn = 1, because Age is missing and plan is Pay as you go (rule 1).",
        "churn = 0, because Age <= 19 (rule 2).",
    ]


def test_a_scorecards_reason_names_the_points_that_were_missed():
    card = cl.loads("""
        :- scorecard(risk/2, [base([bad-0.5, good-0]), unit(1)]).
        points(X, bad, -3) :- income(X, I), I > 50.
        points(X, bad, 1) :- arrears(X, yes).
    """).model
    assert card.explain({"income": [20, 90], "arrears": ["no", "yes"]}).tolist() == [
        "bad (a total of 0 puts the chance of bad at 62.2%)."
        " Not met, and would count against it: income > 50 (-3).",
        "good (a total of -2 puts the chance of bad at 18.2%)."
        " For this answer: income > 50 (-3). Against it: arrears is yes (+1).",
    ]


def test_the_command_prints_sentences():
    lines = run("learn", EXAMPLES / "play_tennis.csv", "--plain").out.splitlines()
    assert lines[1] == "1. If outlook is sunny and humidity is high, then play is no."


@pytest.mark.parametrize(
    ("number", "text"),
    [(35.4321, "35.4"), (1234567.8, "1,234,568"), (2020, "2020"), (1e-6, "0.000001"), (-0.0, "0")],
)
def test_numbers_have_sensible_digits(number, text):
    assert number_text(number) == text


def test_a_share_is_never_rounded_to_all_or_none():
    texts = list(map(share_text, [0, 0.0001, 0.5, 0.9999, 1]))
    assert texts == ["0%", "under 0.1%", "50%", "over 99.9%", "100%"]
