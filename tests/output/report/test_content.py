"""What a report says, against figures that are worked out here."""

import csv
import re
from random import Random

import polars as pl
import pytest

import conceptlearn as cl
from tests.output.report.tables import loans, written
from tests.support.command import EXAMPLES, run

HOSTILE = ["</pre><script>alert(1)</script>", '"><img src=x.png onerror=alert(2)>', "{{ 7*7 }} $a"]
POLICY = """:- decision_list(default/2).
default(X, yes) :- home(X, rent), age(X, A), A < 35.
default(X, no) :- age(X, A), A > 60.
default(_, no).
"""


def pictures_are_shown(page):
    widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
    return len(widths) > 1 and all(widths)


def percent(share):
    return f"{share:.1%}".replace(".0%", "%")


def test_the_answer_comes_first_and_the_inventory_last(report, tmp_path):
    frame = loans()
    page = report(path := written(tmp_path, frame))
    assert page.locator("section").evaluate_all("all => all.map(s => s.id)") == [
        *("summary", "notices", "model", "try", "evaluation", "data")
    ]
    summary, figures = page.inner_text("#summary"), cl.load(path).evaluate()
    assert f"On held-out rows it is right {percent(figures.accuracy)} of the time" in summary
    assert f"Always guessing “no” is right {percent((frame['default'] == 'no').mean())}" in summary
    assert "It does better than the baseline." in summary
    assert "home is rent" in page.inner_text(".picks li")
    assert page.locator("#summary").bounding_box()["height"] < page.viewport_size["height"] * 0.8
    assert f"age ({percent(frame['age'].null_count() / 600)})" in page.inner_text("#notices")
    descriptions = page.locator("img").evaluate_all("all => all.map(image => image.alt)")
    assert len(set(descriptions)) == 5 and all(re.search(r"\d", text) for text in descriptions)
    assert pictures_are_shown(page)


def test_noise_is_said_to_do_no_better_and_notices_are_passed_on(report, tmp_path):
    random, path = Random(1), tmp_path / "noise.csv"
    columns = {name: random.choices("pq", [3, 1], k=300) for name in ("a", "b", "label")}
    pl.DataFrame({"id": [f"c{n}" for n in range(300)]} | columns).write_csv(path)
    page = report(path)
    assert "It does no better than the baseline." in page.inner_text("#summary")
    assert "'id'" in page.inner_text("#notices")


def test_a_model_that_only_ranks_is_not_called_useless(report, tmp_path):
    random, path = Random(2), tmp_path / "rare.csv"
    groups = random.choices("pq", [4, 1], k=1_500)
    fraud = ["yes" if random.random() < (0.3 if g == "q" else 0.01) else "no" for g in groups]
    pl.DataFrame({"group": groups, "fraud": fraud}).write_csv(path)
    assert "It ranks rows better than chance" in report(path).inner_text("#summary")


def test_a_lead_that_rounding_would_hide_is_given_in_errors(report, tmp_path):
    (model := tmp_path / "policy.cl").write_text(POLICY)
    rows = [("rent", 20, "yes")] * 5 + [("own", 40, "yes")] * 85 + [("own", 40, "no")] * 29_910
    pl.DataFrame(rows, ["home", "age", "default"], orient="row").write_csv(tmp_path / "t.csv")
    summary = report(tmp_path / "t.csv", "--model", model).inner_text("#summary")
    assert "That is 85 errors for the model, and 90 for the guess." in summary


def test_a_report_on_a_sample_says_so(report, tmp_path):
    summary = report(written(tmp_path, loans()), "--sample", 200).inner_text("#summary")
    assert "a table of 600 rows, of which this page looks at 200." in summary


def test_a_model_written_by_hand_is_counted_on_the_table(report, tmp_path):
    frame = loans()
    (model := tmp_path / "policy.cl").write_text(POLICY)
    page = report(written(tmp_path, frame), "--model", model)
    picked = frame.filter(pl.col("home") == "rent", pl.col("age") < 35)
    rate = percent((picked["default"] == "yes").mean())
    first = page.locator(".rules li").first
    assert first.locator(".body").inner_text() == "home is rent and age < 35 →\xa0yes"
    assert first.locator(".size").inner_text() == f"{len(picked)} rows"
    assert first.locator(".rate").inner_text() == f"{rate} yes"
    assert "held-out" not in page.inner_text("#summary")
    assert "phone" not in page.inner_text("#data table")  # It was not read.


def test_a_report_never_replaces_its_model(tmp_path):
    table, model = written(tmp_path, loans(60)), tmp_path / "model.cl"
    run("learn", table, "-o", model)
    saved = model.read_text()
    assert run("report", table, "--model", model, "-o", model).status
    assert model.read_text() == saved


def test_a_tree_is_drawn_before_its_rules_and_its_fallbacks_are_folded(report, tmp_path):
    page = report(written(tmp_path, loans(gaps=0), "loss"), "--learner", "tree")
    tops = [page.locator(f"#model {part}").first.bounding_box()["y"] for part in ("img", "li")]
    assert tops == sorted(tops)
    assert page.locator("details li").count() and not page.locator("details li:visible").count()
    assert re.match(r"mean \d", page.inner_text(".rules .rate"))
    assert "Predicted against actual loss" in page.get_attribute("#evaluation img", "alt")


def test_unknown_is_an_abstention(report):
    page = report(EXAMPLES / "enjoy_sport.cl")
    headline = "It abstains on 3 of 4 held-out examples, and gives no wrong answer."
    assert headline in page.inner_text("#summary")
    assert "25%" not in page.inner_text("main")
    lines = run("evaluate", EXAMPLES / "enjoy_sport.cl", "--folds", 4).out
    assert "abstains on 3 of 4. It gets 1 right and 0 wrong." in lines


def test_a_relational_task_shows_clauses_a_proof_and_facts(report):
    page = report(EXAMPLES / "family.cl")
    assert "ancestor(A, B) :- parent(A, B)." in page.inner_text("#model")
    assert page.get_attribute("#model img", "alt").startswith("A proof of ancestor(")
    assert "parent(ada, ben)." in page.inner_text("#data") and "a1" not in page.inner_text("main")


@pytest.mark.parametrize("learner", ["id3", "candidate_elimination"])
def test_hostile_names_and_values_stay_text(report, tmp_path, learner):
    path = tmp_path / "a&amp;b.csv"
    with path.open("w", newline="") as file:
        rows = [[value, "same", "yes" if value == HOSTILE[0] else "no"] for value in HOSTILE]
        csv.writer(file).writerows([HOSTILE, *rows * 2])
    page = report(path, "--learner", learner, "--header")
    assert page.title() == f"a&amp;b.csv: {learner}"
    assert all(text in page.inner_text("body") for text in HOSTILE)
    assert page.locator("script").count() == 2 and pictures_are_shown(page)
