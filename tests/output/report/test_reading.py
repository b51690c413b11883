"""A report on a phone, on paper, and after the browser's Back."""

import shutil
import subprocess

import polars as pl
import pytest

from tests.output.report.tables import loans, written
from tests.support.command import EXAMPLES

CUT_OFF = """[...document.querySelectorAll("main, main *")]
    .filter((e) => e.getBoundingClientRect().right > 390 || e.scrollWidth > e.clientWidth + 2)
    .filter((e) => e.clientWidth && !e.matches(".bar, select"))
    .map((e) => e.outerHTML.slice(0, 80))"""


def printed(page):
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext on PATH")
    text = subprocess.run(["pdftotext", "-", "-"], input=page.pdf(), capture_output=True).stdout
    return " ".join(text.decode().split())


@pytest.mark.parametrize("learner", ["tree", "scorecard", "naive_bayes", "kmeans"])
def test_nothing_is_cut_off_on_a_phone(report, tmp_path, learner):
    frame = loans(200).with_columns(pl.col("home") + "_" + "a_value_without_any_spaces" * 3)
    page = report(written(tmp_path, frame), "--learner", learner)
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate(CUT_OFF) == []
    small = page.locator(".enlarge img").last
    small.click()
    assert page.locator("dialog img").bounding_box()["width"] > 1.5 * small.bounding_box()["width"]


def test_the_stepper_counts_and_survives_going_back(report):
    page = report(EXAMPLES / "enjoy_sport.cl")
    shown = page.locator("#steps pre:visible")
    start = shown.inner_text()
    page.click("#back")
    assert shown.inner_text() == start
    for _ in range(3):
        page.click("#next")
    page.goto("about:blank")
    page.go_back()
    assert (page.inner_text("#position"), page.input_value("#step")) == ("3 of 4", "3")
    assert "negative" in shown.inner_text() and "rainy" in shown.inner_text()
    page.press("#step", "End")
    page.click("#next")
    assert page.inner_text("#position") == "4 of 4" and "cool" in shown.inner_text()


def test_print_has_every_step(report):
    page = report(EXAMPLES / "enjoy_sport.cl")
    text = printed(page)
    firsts = [step.splitlines()[0] for step in page.locator("#steps pre").all_text_contents()]
    assert len(firsts) == 5 and all(" ".join(line.split()) in text for line in firsts)


def test_print_has_the_end_of_a_long_model(report, tmp_path):
    rules = (f"default(X, yes) :- age(X, A), A > {1000 - n}.5.\n" for n in range(150))
    model = tmp_path / "long.cl"
    model.write_text(f":- decision_list(default/2).\n{''.join(rules)}default(_, no).")
    text = printed(report(written(tmp_path, loans(50)), "--model", model))
    assert all(f"age > {1000 - n}.5" in text for n in range(150))
