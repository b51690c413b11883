"""The report, opened from a file in a browser."""

import csv
import re
import shutil
from unittest.mock import patch

import pytest
from matplotlib.layout_engine import ConstrainedLayoutEngine
from playwright.sync_api import sync_playwright

import conceptlearn
from tests.support.command import EXAMPLES, run

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
HOSTILE = ["</pre><script>alert(1)</script>", '"><img src=x.png onerror=alert(2)>', "$title $$ {0}"]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def report(browser, tmp_path):
    """Opens a report. Afterwards, it must have asked for no other file and raised no alarm."""
    page, path = browser.new_page(offline=True), tmp_path / "report.html"
    requests, alarms = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("dialog", lambda dialog: (alarms.append(dialog.message), dialog.dismiss()))
    page.on("pageerror", lambda error: alarms.append(error))
    page.on("console", lambda message: alarms.append(message.text))

    def opened(*arguments):
        assert run("report", *arguments, "-o", path).status == 0
        page.goto(path.as_uri())
        return page

    yield opened
    page.close()
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
    assert alarms == []


def pictures_are_shown(page):
    widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
    return len(widths) > 1 and all(widths)


def test_a_report_has_the_data_the_rules_and_the_evaluation(report):
    page = report(EXAMPLES / "play_tennis.csv", "--learner", "id3")
    assert page.locator("h2").all_inner_texts() == ["The data", "The model", "Evaluation"]
    assert "Examples: 14. Attributes: 4." in page.inner_text("body")
    rule = page.locator("tr", has_text="outlook = overcast").locator("td").all_inner_texts()
    assert rule[1:] == ["outlook = overcast", "yes", "4", "100.0%"]
    assert pictures_are_shown(page)


def test_the_control_steps_through_the_examples(report):
    page = report(EXAMPLES / "enjoy_sport.cl", "--learner", "candidate_elimination")
    shown = page.locator("#steps pre:visible")
    start = shown.inner_text()
    page.click("#back")
    assert shown.inner_text() == start
    for _ in range(3):
        page.click("#next")
    assert "negative" in shown.inner_text() and "rainy" in shown.inner_text()
    page.press("#step", "End")
    page.click("#next")
    assert "cool" in shown.inner_text() and "negative" not in shown.inner_text()
    page.press("#step", "Home")
    assert shown.inner_text() == start


@pytest.mark.parametrize("learner", ["id3", "candidate_elimination"])
def test_hostile_names_and_values_stay_text(report, tmp_path, learner):
    path = tmp_path / "a&amp;b.csv"
    with path.open("w", newline="") as file:
        rows = [[value, "same", "yes" if value == HOSTILE[0] else "no"] for value in HOSTILE]
        csv.writer(file).writerows([HOSTILE, *rows * 2])
    page = report(path, "--learner", learner, "--header")
    assert page.title() == f"a&amp;b.csv: {learner}"
    assert all(text in page.inner_text("body") for text in HOSTILE)
    assert page.locator("script").count() == 1 and pictures_are_shown(page)


def test_each_picture_is_computed_and_laid_out_once():
    model = conceptlearn.load(EXAMPLES / "play_tennis.csv").learn("id3")
    tree, engine = model.learned.model, ConstrainedLayoutEngine
    with (
        patch.object(tree, "predict", wraps=tree.predict) as predict,
        patch.object(engine, "execute", autospec=True, side_effect=engine.execute) as lay_out,
    ):
        page = model.report()
    of_evaluation = ["confusion matrix", "ROC curve", "lift curve", "calibration curve"]
    assert re.findall('<img alt="(.*?)"', page) == ["model", "regions", *of_evaluation]
    assert predict.call_count == 1  # For the regions.
    assert lay_out.call_count == 5  # The model's boxes need no layout from matplotlib.
