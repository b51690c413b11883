"""A cell means the same to every form of a model, however it is given."""

import copy

import numpy as np
import pandas as pd
import pytest

import conceptlearn as cl


def test_printed_clauses_keep_apart_versions_that_are_equal_as_numbers():
    rows = {"version": ["1.1"] * 9 + ["1.10"] * 11, "age": ["old"] * 9 + ["new"] * 11}
    printed = str(cl.load(rows, nominal="version").learn("rules"))
    assert list(cl.loads(printed).model.predict(rows)) == rows["age"]


def test_the_python_export_reads_a_category_of_dates():
    days = pd.Categorical(pd.to_datetime(["2024-01-01", "2024-01-02"] * 10))
    frame = pd.DataFrame({"day": days, "y": ["a", "b"] * 10})
    exec(cl.load(frame).learn("id3").export("python"), module := {})
    assert list(map(module["predict"], frame.to_dict("records"))) == list(frame.y)


def test_classify_reads_the_text_of_a_cell_as_predict_does():
    model = cl.load({"x": [1.5, 2.5, 7.5, 8.5], "y": list("aabb")}).learn("id3")
    assert [model.classify({"x": "2"}), model.classify(["7.5"])] == ["a", "b"]


def test_periods_are_the_same_in_a_frame_and_in_its_parquet_file(tmp_path):
    frame = pd.DataFrame({"month": pd.PeriodIndex(["2020-01", "2020-02"] * 5, freq="M")})
    frame.assign(y=["a", "b"] * 5).to_parquet(tmp_path / "months.parquet")
    model = cl.load(tmp_path / "months.parquet").learn("id3")
    assert list(model.predict(frame)) == ["a", "b"] * 5


def test_a_column_of_formulas_without_results_is_pointed_out(tmp_path):
    rows = pd.DataFrame({"x": [1, 2, 3], "twice": ["=A2*2"] * 3, "y": list("aab")})
    rows.to_excel(tmp_path / "book.xlsx", index=False)
    with pytest.warns(cl.Notice, match="nothing stands under 'twice'"):
        cl.load(tmp_path / "book.xlsx")


def test_one_light_row_does_not_make_many_rows_of_the_others():
    random = np.random.default_rng(0)
    rows = {"x": random.random(400), "y": random.choice(["a", "b"], 400)}
    plain = cl.load(rows).learn("tree")
    weighed = cl.load(rows).learn("tree", weights=[0.1] + [1] * 399)
    assert len(weighed.rules) <= 2 * len(plain.rules)


def test_a_table_that_a_copy_or_a_prediction_has_read_is_not_overwritten(tmp_path):
    for name in "learned.csv", "asked.csv":
        (tmp_path / name).write_text("x,y\na,p\nb,q\n")
    model = copy.deepcopy(cl.load(tmp_path / "learned.csv").learn("id3"))
    model.predict(tmp_path / "asked.csv")
    for name in "learned.csv", "asked.csv":
        with pytest.raises(cl.ConceptLearnError, match="input file"):
            model.save(tmp_path / name)
