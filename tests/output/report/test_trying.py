"""The panel in the page gives the answers of `predict`."""

import itertools
import re

import polars as pl
import pytest

import conceptlearn as cl
from tests.output.report.tables import loans, written
from tests.support.command import EXAMPLES, run
from tests.support.tables import grounds

pytestmark = pytest.mark.filterwarnings("ignore::conceptlearn.errors.Notice")

# Fills in the form as a reader would, by the labels and the choices that it shows.
TRY = """(cases) => cases.map((row) => {
    for (const label of document.querySelectorAll("#try label")) {
        const control = label.lastChild, value = row[label.firstChild.data];
        if (control.options) {
            const named = (text) => [...control.options].find((own) => own.text === text);
            (named(value ?? "(missing)") ?? named("(something else)")).selected = true;
        } else control.value = value ?? "";
        control.dispatchEvent(new Event("input", { bubbles: true }));
    }
    const text = (selector) => document.querySelector(selector)?.textContent;
    return [text("#answer"), text("#chances"), text("#fired .label")];
})"""


def typed(frame):
    """The cells as they are typed or chosen."""
    words = pl.col(pl.Boolean).replace_strict({True: "yes", False: "no"}, default=None)
    return frame.with_columns(words).cast(pl.String).to_dicts()


@pytest.mark.parametrize(
    ("target", "learner", "settings"),
    [
        ("default", "rules", []),
        ("default", "tree", []),
        ("default", "id3", []),
        ("default", "scorecard", ["--set", "class_weights=[yes-4, no-1]"]),
        ("grade", "scorecard", []),
        ("grade", "rules", []),
        ("loss", "scorecard", []),
        ("loss", "tree", []),
    ],
)
def test_the_panel_agrees_with_predict(report, tmp_path, target, learner, settings):
    table, saved = written(tmp_path, loans(), target), tmp_path / "model.cl"
    learning = run("learn", table, "--learner", learner, "--missing", 18, *settings, "-o", saved)
    assert learning.status == 0
    page, model = report(table, "--model", saved), cl.load_model(saved)
    new = loans(300, seed=1, gaps=0.2).with_columns(pl.col("home").replace("family", "boat"))
    cases = pl.concat([loans(300), new])
    expected = grounds(model, cases) | {"prediction": model.predict(cases)}
    if target != "loss":
        expected |= dict(zip(model.classes, model.probabilities(cases).T, strict=True))
    for row, (answer, chances, label) in enumerate(page.evaluate(TRY, typed(cases))):
        name, value = answer.split(": ")
        if target == "loss":
            assert float(value) == pytest.approx(expected["prediction"][row], rel=1e-3)
        else:
            assert (name, value) == (target, expected["prediction"][row])
            shares = re.findall(r"([\d.]+)% (\w+)", chances)
            assert len(shares) == len(model.classes)
            for share, own in shares:
                exact = 100 * expected[own][row]
                assert float(share) == pytest.approx(exact, abs=0.051)
        if "rule" in expected:
            assert label == f"rule {expected['rule'][row]}"
        if "points" in expected:
            assert re.match(rf"\(total {expected['points'][row]}\b", chances)


def test_the_panel_of_a_version_space_agrees_too(report):
    page = report(EXAMPLES / "enjoy_sport.cl")
    model = cl.load(EXAMPLES / "enjoy_sport.cl").learn()
    values = ["sunny", "rainy", None], ["warm", "cold", None], ["strong", "weak", None]
    cases = pl.DataFrame(list(itertools.product(*values)), ["sky", "air", "wind"], orient="row")
    answers = [answer.split(": ")[1] for answer, *_ in page.evaluate(TRY, cases.to_dicts())]
    assert answers == model.predict(cases).tolist() and len(set(answers)) == 3
