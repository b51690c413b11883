"""Workbooks, ARFF, C4.5, Parquet and frames give the table that CSV gives."""

from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

import conceptlearn as cl
from tests.data.loading import EXPECTED, columns, with_notices

VALUES = {
    name: [None if v == "?" else date.fromisoformat(v) if kind == "date" else v for v in values]
    for name, kind, values in EXPECTED
}
ROWS = list(zip(*VALUES.values(), strict=True))
ARFF_HEADER = """
% Sales
@RELATION sales
@attribute town {Zürich, Köln, 'New York'} % it's a comment
\t@attribute\tprice\tinteger
@attribute sold date "yyyy-MM-dd"
@attribute buy{yes,no}
@data
"""
DENSE = """\
Zürich,1250.5,2024-01-15,yes
% between rows
Köln,980.25,2024-02-03,no % after a row
'New York',?,2023-11-28,yes
Köln,-12.5,2024-03-09,no
"""
SPARSE = """\
{1 1250.5, 2 2024-01-15}
{0 Köln, 1 980.25, 2 2024-02-03, 3 no}
{0 'New York', 1 ?, 2 2023-11-28}
{0 Köln, 1 -12.5, 2 2024-03-09, 3 no}
"""


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_a_workbook_gives_its_largest_sheet_unless_one_is_chosen(tmp_path):
    path = workbook(tmp_path / "t.xlsx", small=[["x", "c"], [1, "p"]], sales=[list(VALUES), *ROWS])
    found, [notice] = with_notices(path)
    assert found == EXPECTED
    assert notice.endswith("read the sheet 'sales'. --sheet chooses another: small.")
    assert columns(path, sheet="small")[0] == ("x", "numeric", [1])
    with pytest.raises(cl.ConceptLearnError, match="Did you mean 'sales'"):
        columns(path, sheet="sale")


def test_an_error_in_a_workbook_has_the_row_that_the_sheet_shows(tmp_path):
    rows = [[], [], ["x", "c"], *([n, "p"] for n in [1, 2, 3, "four", 5, 6, 7])]
    with pytest.raises(cl.ConceptLearnError, match="xlsx:7: 'four' is not a number"):
        columns(workbook(tmp_path / "t.xlsx", sheet=rows))


def test_a_workbook_keeps_true_apart_from_one(tmp_path):
    rows = [["x", "c"], [True, "p"], [1, "p"], ["word", "q"]]
    assert columns(workbook(tmp_path / "t.xlsx", sheet=rows))[0][2] == ["true", "1", "word"]


@pytest.mark.parametrize("rows", [DENSE, SPARSE], ids=["dense", "sparse"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_arff_gives_the_clean_table(rows, line_end, write):
    assert columns(write((ARFF_HEADER + rows).replace("\n", line_end), "t.arff")) == EXPECTED


def test_arff_declarations_overrule_the_look_of_cells(write):
    text = "@relation r\n@attribute a {1,2}\n@attribute b string\n@attribute c {'5%'}\n@data\n"
    found = columns(write(text + "1,2,'5%'\n", "t.arff"))
    assert found == [("a", "nominal", [1]), ("b", "nominal", [2]), ("c", "nominal", ["5%"])]


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("Köln,-12.5", "Bonn,-12.5", 13),
        ("Köln,-12.5", "Köln", 13),
        ("-12.5", "little", 13),
        ("integer", "whole", 5),
    ],
)
def test_bad_arff_is_refused_with_its_line(old, new, line, write):
    with pytest.raises(cl.ConceptLearnError, match=f"arff:{line}: this is not valid ARFF"):
        columns(write((ARFF_HEADER + DENSE).replace(old, new), "t.arff"))


@pytest.mark.parametrize("name", ["t.names", "t.data"])
def test_c45_takes_names_and_types_from_the_names_file(name, write):
    write("p, q. | classes\nid: ignore.\nsize: continuous.\ndoors: 2, 4.\n", "t.names")
    write("a, 1.5, 2, p.\nb, ?, 4, q | doubtful\n", "t.data")
    assert columns(name) == [
        ("size", "numeric", [1.5, "?"]),
        ("doors", "nominal", [2, 4]),
        ("class", "nominal", ["p", "q"]),
    ]


def test_a_word_in_a_continuous_column_is_refused(write):
    write("p, q.\nsize: continuous.\n", "t.names")
    with pytest.raises(cl.ConceptLearnError, match="data:2: 'big' is not a number"):
        columns(write("1,p\nbig,q\n", "t.data"))


def test_a_names_file_of_prose_is_passed_over(write):
    write("1. Title: Flowers\n2. Sources: a garden, in May.\n", "t.names")
    assert with_notices(write("1.5,2,p\n2.5,3,p\n", "t.data"))[0][0][::2] == ("a1", [1.5, 2.5])


def test_parquet_gives_the_clean_table(tmp_path):
    pd.DataFrame(VALUES).to_parquet(tmp_path / "t.parquet")
    assert columns(tmp_path / "t.parquet") == EXPECTED


@pytest.mark.parametrize(
    "make",
    [
        dict,
        pd.DataFrame,
        lambda values: pd.DataFrame(values).convert_dtypes(),
        lambda values: pd.DataFrame(values).astype({"sold": "datetime64[s]"}),
        pl.DataFrame,
        pl.LazyFrame,
        lambda values: pl.DataFrame(values).cast({"town": pl.Categorical}),
        lambda values: pl.DataFrame(values).to_dicts(),
    ],
)
def test_a_frame_gives_the_clean_table(make):
    assert columns(make(VALUES)) == EXPECTED


def test_the_columns_of_an_array_are_numbered():
    renamed = [(f"a{n}", kind, values) for n, (_, kind, values) in enumerate(EXPECTED, 1)]
    assert columns(np.array(ROWS, object)) == renamed
    assert columns(np.array([[1.5, 0], [np.nan, 1]]))[0] == ("a1", "numeric", [1.5, "?"])


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (pd.DataFrame([[1, 2]], columns=["x", "x"]), "two columns are called 'x'"),
        ({"x": [1, 2], "c": [1]}, "differ in length"),
        ({"x": np.array([1, np.inf]), "c": [1, 2]}, "row 2: 'inf' is not a number"),
        (np.arange(3), "cannot read a table from this ndarray"),
    ],
)
def test_a_bad_frame_is_refused(frame, cause):
    with pytest.raises(cl.ConceptLearnError, match=cause):
        columns(frame)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_program_saved_on_windows_loads(encoding, write):
    name = write("concept(o(größe)).\r\npos(o(été)).\r\n".encode(encoding), "p.cl")
    assert columns(name)[0] == ("größe", "nominal", ["été"])
