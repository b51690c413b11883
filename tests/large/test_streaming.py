"""A table in partitions gives the answers and the figures of the table in memory."""

import csv
import io
import sqlite3
from unittest.mock import patch

import dask.dataframe as dd
import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import conceptlearn as cl
from conceptlearn.data.options import TableOptions
from conceptlearn.data.partitioned.sources import open_rows
from conceptlearn.data.readers import read_sheet, read_sheets
from tests.large.payments import SOURCES, payments, stored
from tests.support.command import run

pytestmark = [
    pytest.mark.usefixtures("tiny_partitions"),
    pytest.mark.filterwarnings("ignore::conceptlearn.errors.Notice"),
]
FRAME = payments()


@pytest.fixture
def saved(tmp_path):
    cl.load(FRAME).learn().save(path := tmp_path / "model.cl")
    return path


def figures(evaluations):
    (record,) = evaluations.to_json()
    return {k: pytest.approx(v) if isinstance(v, float) else v for k, v in record.items()}


@pytest.mark.parametrize("kind", SOURCES)
def test_every_source_is_the_same_table(kind, tmp_path):
    source, model = stored(FRAME, kind, tmp_path), cl.load(FRAME).learn()
    assert str(cl.load(source).learn()) == str(model)
    assert model.predict(source).tolist() == model.predict(FRAME).tolist()
    assert figures(model.evaluate(source)) == figures(model.evaluate(FRAME))


@pytest.mark.parametrize("kind", ["csv", "gzip", "parquet", "lazy"])
def test_these_tests_do_use_partitions(kind, tmp_path):
    rows = open_rows(stored(FRAME, kind, tmp_path), TableOptions())
    assert len([sheet.rows for sheet in rows.sheets()]) > 3


@pytest.mark.parametrize(
    ("learner", "options"), [("naive_bayes", {}), ("scorecard", {"target": "amount"})]
)
def test_figures_merge_though_a_part_lacks_a_class(learner, options, tmp_path):
    frame, model = FRAME.sort("fraud"), cl.load(FRAME, **options).learn(learner)
    weights = {} if options else {"class_weights": "balanced"}
    parts = model.evaluate(stored(frame, "parquet", tmp_path), **weights)
    assert figures(parts) == figures(model.evaluate(frame, **weights))


def test_many_probabilities_are_merged_in_bounded_memory(tmp_path, monkeypatch):
    monkeypatch.setattr("conceptlearn.evaluation.ranking.MAX_PROBABILITIES", 100)
    model = cl.load(FRAME).learn("naive_bayes")
    parts, whole = model.evaluate(stored(FRAME, "csv", tmp_path)), model.evaluate(FRAME)
    assert len(parts.scores[0].probability) < len(whole.scores[0].probability)
    assert parts.auc == pytest.approx(whole.auc, abs=1e-4)


@pytest.mark.parametrize("kind", ["csv", "parquet", "csv parts"])
def test_the_command_prints_one_header_and_every_row(kind, saved, tmp_path):
    printed = pl.read_csv(run("predict", saved, stored(FRAME, kind, tmp_path)).out.encode())
    assert printed.drop("prediction").equals(FRAME)
    assert printed["prediction"].to_list() == cl.load_model(saved).predict(FRAME).tolist()


def test_new_values_are_counted_over_all_parts_and_told_once(saved, tmp_path):
    frame = FRAME.with_columns(FRAME["channel"].clone().scatter(range(3_000), "post"))
    status, _, err = run("predict", saved, stored(frame, "parquet", tmp_path))
    assert status == 0 and err.count("never saw") == 1 and "3,000 of 6,000 rows" in err
    (tmp_path / "payments").unlink()
    status, _, err = run("predict", saved, stored(frame[:3_000], "parquet", tmp_path))
    assert status == 2 and "knows none of the values" in err


@pytest.mark.parametrize(
    ("line", "message"),
    [("1.5,web", "2 cells"), ("ten,web,30,no", "'ten'"), ("amount,channel,age,fraud", "repeats")],
)
@pytest.mark.parametrize("command", ["predict", "learn"])
def test_a_fault_far_down_is_located(line, message, command, saved, tmp_path):
    lines = FRAME.write_csv().splitlines()
    (path := tmp_path / "t.csv").write_text("\n".join([*lines[:5_000], line, *lines[5_000:]]))
    status, _, err = run(command, *([saved] if command == "predict" else []), path)
    assert status == 2 and "t.csv:5001" in err and message in err


def test_parts_may_not_read_their_dates_in_two_ways(tmp_path):
    days = ["25/01/2020", "26/02/2020", "27/11/2020", "28/12/2020"] * 10
    model = cl.load({"day": days, "late": ["no", "no", "yes", "yes"] * 10}).learn("id3")
    (tmp_path / "1.csv").write_text("day,late\n12/01/2020,yes\n")
    (tmp_path / "2.csv").write_text("day,late\n12/25/2020,yes\n")
    with pytest.raises(cl.ConceptLearnError, match="--dates dmy in one part"):
        model.predict(tmp_path)
    assert model.predict(tmp_path, dates="mdy").tolist() == ["yes", "yes"]


def test_the_keys_of_subfolders_are_columns(tmp_path):
    FRAME.write_parquet(tmp_path, partition_by="channel")
    for path in tmp_path.glob("*/*.parquet"):
        pl.read_parquet(path, hive_partitioning=False).drop("channel").write_parquet(path)
    assert cl.load(tmp_path).learn().evaluate(FRAME).accuracy > 0.99


@pytest.mark.parametrize("number", [1, 7])
def test_a_part_with_other_columns_is_named(number, tmp_path):
    folder = stored(FRAME, "csv parts", tmp_path)
    FRAME.rename({"age": "years"})[:9].write_csv(folder / f"part-{number}.csv")
    with pytest.raises(cl.ConceptLearnError, match=rf"part-{number}\.csv.*age, years"):
        cl.load(folder)


def test_a_part_that_was_cut_short_is_called_damaged(tmp_path):
    part = stored(FRAME, "parquet parts", tmp_path) / "part-3.parquet"
    part.write_bytes(part.read_bytes()[:-100])
    with pytest.raises(
        cl.ConceptLearnError, match=r"part-3\.parquet: this Parquet file is damaged"
    ):
        cl.load(part.parent)


@pytest.mark.parametrize("form", ["csv", "parquet"])
def test_the_folders_that_dask_writes_are_tables_without_their_index(form, tmp_path):
    frame = dd.from_pandas(FRAME.sort("fraud").to_pandas(), npartitions=3)
    getattr(frame, f"to_{form}")(tmp_path / "parts")
    assert "6,000 examples of 3 attributes" in cl.load(tmp_path / "parts").describe()


def test_one_table_of_a_database_can_be_used_alone(saved, tmp_path):

    path = stored(FRAME, "sqlite", tmp_path)
    (connection := sqlite3.connect(path)).execute("CREATE TABLE staff (name, age)")
    connection.close()
    assert "--table" in run("predict", saved, path).err
    assert len(run("predict", saved, path, "--table", "payments").out.splitlines()) == 6_001
    assert "in 6,000 examples" in run("learn", path, "--table", "payments", "--sample", 900).out


CELLS = st.sampled_from(["a", "", "b c", 'say "x"', "1,5", "two\nlines", "é", "7"])


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(CELLS, CELLS), min_size=30, max_size=60), st.sampled_from(["\n", "\r\n"]))
def test_blocks_have_the_cells_and_lines_of_the_whole_file(tmp_path_factory, rows, ending):
    csv.writer(text := io.StringIO(), lineterminator=ending).writerows([("p", "q"), *rows])
    (path := tmp_path_factory.mktemp("blocks") / "t.csv").write_bytes(text.getvalue().encode())
    whole = read_sheet(path, options := TableOptions(header=True))
    with patch("conceptlearn.data.readers.blocks.BLOCK_BYTES", 50):
        sheets = list(read_sheets(path, options))
    assert len(sheets) > 1
    assert np.concatenate([sheet.lines for sheet in sheets]).tolist() == whole.lines.tolist()
    for name in "pq":
        assert pl.concat(sheet.as_written(name) for sheet in sheets).equals(whole.as_written(name))
