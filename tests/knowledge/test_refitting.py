"""Refitting keeps a model's rules, and counts them on a table."""

from pathlib import Path

import pytest

import conceptlearn as cl
from tests.support.command import EXAMPLES, run

pytestmark = pytest.mark.filterwarnings("ignore::conceptlearn.Notice")

TENNIS = EXAMPLES / "play_tennis.csv"
POLICY = ":- decision_list(risk/2). risk(X, high) :- job(X, pilot). risk(_, low)."
# Among those who are not pilots, the young have a class that the policy lacks.
PEOPLE = [
    *[("pilot", 40, "high")] * 4,
    *[("pilot", 40, "low")] * 6,
    *[("clerk", 20, "medium")] * 20,
    *[("clerk", 50, "low")] * 30,
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("policy.cl").write_text(POLICY)
    rows = (f"c{n},{job},{age},{risk}\n" for n, (job, age, risk) in enumerate(PEOPLE))
    Path("t.csv").write_text("id,job,age,risk\n" + "".join(rows))


def figures(model):
    return [(rule.label, rule.support, rule.confidence) for rule in model.rules]


def test_rules_keep_their_class_and_gain_counts_for_new_ones():
    status, out, err = run("refit", "policy.cl", "t.csv", "-o", "new.cl")
    assert status == 0, err
    assert "% 4 of 10" in out
    assert "rule 1 keeps its class high, though low is commoner in its rows: 6 of 10" in err
    model = cl.load_model("new.cl")
    assert figures(model) == [("high", 10, 0.4), ("low", 50, 0.6)]
    assert model.classes == ["high", "low", "medium"]
    assert model.probabilities({"job": ["pilot", "clerk"]}).argmax(axis=1).tolist() == [1, 1]


def test_the_old_model_is_unchanged():
    old = cl.load_model("policy.cl")
    old.refit("t.csv", extend=True)
    assert figures(old) == [("high", 0, None), ("low", 0, None)]


def test_a_fallback_that_decides_rows_is_counted():
    tree = cl.load(TENNIS).learn("id3")
    days = {"outlook": ["fog", "overcast"], "humidity": ["high"] * 2, "wind": ["weak"] * 2}
    model = tree.refit(days | {"play": ["no", "yes"]})
    assert sum(rule.support for rule in model.rules) == 2
    assert model.predict(TENNIS).tolist() == tree.predict(TENNIS).tolist()
    assert model.probabilities(TENNIS).sum(axis=1) == pytest.approx(1)


def test_numbers_are_kept():
    text = "attribute(y, numeric). :- decision_list(y/2). y(X, 1.5) :- a(X, p). y(_, 4)."
    model = cl.loads(text).model.refit({"a": ["p", "p", "q"], "y": [7, 8, 9]})
    assert [(rule.label, rule.support) for rule in model.rules] == [(1.5, 2), (4, 1)]
    with pytest.raises(cl.ConceptLearnError, match="y is a number"):
        model.refit({"a": ["p"], "y": [7]}, extend=True)


def test_extending_uses_columns_that_the_clauses_do_not_name():
    status, _, err = run("refit", "policy.cl", "t.csv", "--extend", "-o", "new.cl")
    assert status == 0, err
    model = cl.load_model("new.cl")
    assert figures(model)[0] == ("high", 10, 0.4)
    assert model.predict("t.csv").tolist()[10:] == [risk for *_, risk in PEOPLE[10:]]
    assert "c17" not in Path("new.cl").read_text()


def test_extending_takes_the_learners_options():
    assert len(cl.load_model("policy.cl").refit("t.csv", extend=True, max_rules=1).rules) == 2


@pytest.mark.parametrize(
    "text",
    [
        ":- decision_list(risk/2). risk(_, low).",
        "is_a(pilot, crew). :- decision_list(risk/2). risk(X, high) :- job(X, crew). risk(_, low).",
        ":- decision_list(risk/2). risk(X, low) :- age(X, A), A * 2 > 90. risk(_, high).",
        "concept(p(job, age)). attribute(age, numeric). target(risk)."
        f" attribute(job, ordered([nurse, pilot])). {POLICY}",
        "concept(p(job, age)). attribute(age, numeric). attribute(months, numeric). target(risk)."
        f" months(X, M) :- age(X, A), M is 12 * A. {POLICY}",
    ],
)
@pytest.mark.parametrize("extend", [False, True])
def test_the_counts_are_those_of_the_saved_clauses(text, extend):
    cl.loads(text).model.refit("t.csv", extend).save("new.cl")
    model = cl.load_model("new.cl")
    right = sum(rule.support * (rule.confidence or 0) for rule in model.rules)
    assert sum(rule.support for rule in model.rules) == 60
    assert right / 60 == pytest.approx(model.evaluate("t.csv").accuracy)
    assert right >= 54 or not extend


def test_a_tree_that_covers_every_row_gets_no_further_rules():
    tree = cl.load(TENNIS).learn("id3")
    with pytest.warns(cl.Notice, match="cover every row"):
        assert figures(tree.refit(TENNIS, extend=True)) == figures(tree)


def test_uncovered_rows_are_reported():
    model = cl.loads(":- decision_list(risk/2). risk(X, low) :- job(X, pilot).").model
    with pytest.warns(cl.Notice, match="no rule covers 50 of 60 rows"):
        model.refit("t.csv")


def test_a_missing_code_stays_with_the_model():
    text = ":- decision_list(risk/2). risk(X, high) :- age(X, A), A < 0. risk(_, low)."
    model = cl.loads(text).model.refit({"age": [-9, -1], "risk": ["low", "high"]}, missing=-9)
    assert figures(model) == [("high", 1, 1), ("low", 1, 1)]
    assert model.predict({"age": [-9]}).tolist() == ["low"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["t.csv", "-o", "policy.cl"], "input file"),
        (["t.csv", "-o", "t.csv"], "input file"),
        (["t.csv", "--set", "max_rules=2"], "Add --extend"),
        (["t.csv", "--extend", "--set", "sheet=2"], "not an option of rules"),
        (["bare.csv"], "refit needs the target column"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    Path("bare.csv").write_text("job\npilot\n")
    status, _, err = run("refit", "policy.cl", *arguments)
    assert status == 2
    assert message in err
    assert Path("policy.cl").read_text() == POLICY


@pytest.mark.parametrize("learner", ["forest", "naive_bayes", "candidate_elimination", "find_s"])
def test_other_models_are_refused(learner):
    with pytest.raises(cl.ConceptLearnError, match="takes a decision list or a tree"):
        cl.load(TENNIS).learn(learner).refit(TENNIS)
