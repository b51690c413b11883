"""Cells that their source has typed already keep their meaning."""

from datetime import date, timedelta

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

import conceptlearn as cl
from tests.data.loading import columns

CLASSES = ["p", "q"]


def first_column(source):
    return columns(source)[0][1:]


def test_a_number_is_not_read_again_by_the_decimal_mark_of_other_columns():
    table = {"x": [1.234, 2.345], "text": ["1,5", "2,5"], "class": CLASSES}
    assert [values for _, _, values in columns(table)[:2]] == [[1.234, 2.345], [1.5, 2.5]]


def test_zoned_times_are_utc_from_every_source(tmp_path):
    times = pd.to_datetime(["2024-03-01 08:00", None]).tz_localize("Asia/Tokyo")
    frame = pd.DataFrame({"x": times, "class": CLASSES})
    frame.to_csv(tmp_path / "t.csv", index=False)
    for source in frame, pl.from_pandas(frame), tmp_path / "t.csv", frame.to_dict("records"):
        assert first_column(source) == ("date", ["2024-02-29 23:00:00", "?"])


@pytest.mark.parametrize(
    "column",
    [
        pd.Series([date(2024, 3, 1), None], dtype="date32[pyarrow]"),
        pd.Series(["2024-03-01", None], dtype="timestamp[ns][pyarrow]"),
        pl.Series([date(2024, 3, 1), None]),
        list(np.array(["2024-03-01", "NaT"], "datetime64[ns]")),
    ],
)
def test_dates_of_any_type_are_dates(column):
    assert first_column({"x": column, "class": CLASSES}) == ("date", ["2024-03-01", "?"])


@pytest.mark.parametrize("make", [list, pd.Series, pl.Series, lambda v: np.array(v, "m8[ns]")])
def test_durations_are_seconds(make):
    column = make([timedelta(minutes=2), timedelta(seconds=1.5)])
    assert first_column({"x": column, "class": CLASSES}) == ("numeric", [120, 1.5])


@pytest.mark.parametrize(
    "column", [np.ma.array([3.0, 4.0], mask=[0, 1]), pl.Series([3, None], dtype=pl.Int128)]
)
def test_masked_and_wide_numbers(column):
    assert first_column({"x": column, "class": CLASSES}) == ("numeric", [3, "?"])


def test_the_index_that_pandas_saves_is_not_the_target(tmp_path):
    frame = pd.DataFrame({"x": [1, 2, 3], "class": list("pqp")}, index=[7, 2, 5])
    frame.to_parquet(tmp_path / "unnamed.parquet")
    frame.rename_axis("size").to_parquet(tmp_path / "named.parquet")
    assert columns(tmp_path / "unnamed.parquet") == columns(frame)
    assert [name for name, *_ in columns(tmp_path / "named.parquet")] == ["size", "x", "class"]


def arff(tmp_path, pattern, cell):
    header = f"@relation r\n@attribute x date {pattern}\n@attribute class {{p, q}}\n@data\n"
    (tmp_path / "t.arff").write_text(f"{header}{cell},p\n?,q\n")
    return tmp_path / "t.arff"


@pytest.mark.parametrize(
    ("pattern", "cell"),
    [
        ("MM.dd.yyyy", "01.02.2020"),
        ('"dd/MM/yyyy"', "02/01/2020"),
        ("'yy-MM-dd'", "20-01-02"),
        ("ddMMyyyy", "02012020"),
        ("\"yyyy-dd-MM'T'HH:mm\"", "2020-02-01T00:00"),
        ("", "2020-01-02T00:00:00"),
        ("YYYY-MM-dd", "2020-01-02"),
        ("\"yyyy-MM-dd'T'HH:mm:ssX\"", "2020-01-02T01:00:00+01"),
    ],
)
def test_arff_dates_follow_their_format(tmp_path, pattern, cell):
    assert first_column(arff(tmp_path, pattern, cell)) == ("date", ["2020-01-02", "?"])


def test_an_arff_date_that_breaks_its_format_is_located(tmp_path):
    with pytest.raises(cl.ConceptLearnError, match=r"t.arff:5: cannot read '31.31.2020' as MM"):
        cl.load(arff(tmp_path, "MM.dd.yyyy", "31.31.2020"))


def test_c45_escapes_are_honoured_and_definitions_refused(tmp_path):
    (tmp_path / "t.names").write_text("p, q.\nx: 10\\:30, a\\,b.\n")
    (tmp_path / "t.data").write_text("10\\:30, p\na\\,b, q.\n")
    assert first_column(tmp_path / "t.data") == ("nominal", ["10:30", "a,b"])
    (tmp_path / "t.names").write_text("p, q.\nx: continuous.\nz := x + 1.\n")
    with pytest.raises(cl.ConceptLearnError, match="defined with :="):
        cl.load(tmp_path / "t.data")


def test_a_workbook_s_errors_are_not_gaps_and_its_hidden_sheets_are_not_the_table(tmp_path):
    book = openpyxl.Workbook()
    for row in ["x", "class"], [1.5, "p"], [2.5, "q"], ["#DIV/0!", "p"]:
        book.active.append(row)
    hidden = book.create_sheet("lookup")
    hidden.sheet_state, hidden["J20"] = "veryHidden", 1
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(cl.ConceptLearnError, match="xlsx:4: '#DIV/0!' is not a number"):
        cl.load(tmp_path / "t.xlsx")


def test_notes_that_hold_a_formula_are_not_declarations(tmp_path):
    (tmp_path / "t.names").write_text("Notes on the data\nformula x := y\n")
    (tmp_path / "t.data").write_text("x,class\n1,p\n2,q\n")
    assert first_column(tmp_path / "t.data") == ("numeric", [1, 2])
