"""The command's SQL agrees with `predict` on a local Spark. Run them with `-m spark`."""

from datetime import UTC, date, datetime, timedelta
from random import Random

import polars as pl
import pytest

import conceptlearn as cl
from tests.output.export.runners import run_in_spark
from tests.output.export.test_sql import DAYS, NOON, SPARK, TIMES, around, naming
from tests.support.command import run

pytestmark = [pytest.mark.spark, pytest.mark.filterwarnings("ignore::conceptlearn.Notice")]

WORDS = ["it's", 'a"b', "back\\slash", "x; -- y", "café", "50%_off", "${x}", "`t`", "日本"]
LABELS = ["won't", "a\\b", "très"]
NAME = "odd `name`.it's"


def table(classes):
    """Each column bears on the class, and has missing cells."""
    random, rows = Random(classes), []
    for _ in range(600):
        word, day, hours = (random.randrange(len(WORDS)) for _ in range(3))
        amount, is_member = round(random.uniform(-1, 1), 2), random.random() < 0.5
        cells = {
            NAME: WORDS[word],
            "day": date(2024, 2, 25) + timedelta(days=day),
            "seen": datetime(2024, 1, 15, 20, 30) + timedelta(hours=hours),
            "amount": amount,
            "member": is_member,
        }
        signs = word % 2 + (day > 4) + (hours > 3) + (amount > 0.1) + is_member
        cells = {name: None if random.random() < 0.08 else cell for name, cell in cells.items()}
        rows.append(cells | {"label": LABELS[signs * classes // 6]})
    return pl.DataFrame(rows)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("learner", ["rules", "tree", "scorecard"])
def test_classes_and_probabilities_are_those_of_the_model(learner, classes, tmp_path):
    pytest.importorskip("pyspark")
    frame = table(classes)
    model = cl.load(frame).learn(learner)
    model.save(tmp_path / "model.cl")
    frame = frame.drop("label")
    texts = frame.select(pl.all().cast(pl.String).fill_null("?") + " ")
    labels = model.predict(frame).tolist()
    chances = model.probabilities(frame)[:, list(model.classes).index(LABELS[1])]
    assert len(set(labels)) == classes

    def exported(*options):
        command = ["export", tmp_path / "model.cl", "--to", "sql", "--dialect", "spark"]
        status, sql, error = run(*command, *options)
        assert status == 0, error
        return sql

    for cells, form in [(frame, []), (texts, []), (frame, ["--typed"])]:
        assert run_in_spark(exported(*form), cells) == labels
        sql = exported(*form, "--probability", LABELS[1])
        assert run_in_spark(sql, cells) == pytest.approx(chances)


def test_typed_dates_are_compared_with_all_of_a_time():
    for cells in (DAYS, TIMES, [time.replace(tzinfo=UTC) for time in TIMES]):
        SPARK.check(around("date", f"'{NOON}'"), [*cells, None], typed=True)


@pytest.mark.parametrize("typed", [False, True])
def test_text_is_not_taken_for_a_variable(typed):
    texts = ["${spark.master}", "${x}", "$x", "{x}", "\\${x}", "$${x}${y}"]
    SPARK.check(naming(*texts), [*texts, "local[1]"], typed)
