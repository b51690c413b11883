"""Which type a column gets, and which cells are missing."""

import pytest

import conceptlearn as cl
from tests.data.loading import CLEAN, columns, one_column, with_notices


@pytest.mark.parametrize(
    "cells",
    [
        "None|no|01|NA|O'Hara|>50K|?",
        "2|3|4|5more",
        "01|02|10",
        "a|A",
        "Aa|aa|AA",
        "AaBb|AABB|aabb",
        "1.2.3|1.2.4",
        "10-19|20-29",
    ],
)
def test_words_and_codes_stay_as_written(cells, write):
    found, notices = with_notices(write(one_column(cells)))
    assert (found[0], notices) == (("x", "nominal", cells.split("|")), [])


def test_integers_that_a_float_would_merge_stay_apart(write):
    assert columns(write(one_column(f"{2**53}|{2**53 + 1}")))[0][2] == [2**53, 2**53 + 1]


@pytest.mark.parametrize(
    ("cells", "options", "kind", "values"),
    [
        ("1|NA|n/a||?|NaN|2", {}, "numeric", [1, "?", "?", "?", "?", "?", 2]),
        ("1|-999|-999.0", {"missing": -999}, "numeric", [1, "?", "?"]),
        ("red|unknown", {"missing": "unknown"}, "nominal", ["red", "?"]),
        ("1|2", {"nominal": "x"}, "nominal", [1, 2]),
        ("01|02", {"numeric": "x"}, "numeric", [1, 2]),
        ("1.234|2,5", {}, "numeric", [1234, 2.5]),
        ("1.234", {"decimal": "."}, "numeric", [1.234]),
        ("1.234", {"decimal": ","}, "numeric", [1234]),
        ("01/02/2024", {"dates": "dmy"}, "date", ["2024-02-01"]),
        ("01/02/2024", {"dates": "mdy"}, "date", ["2024-01-02"]),
        ("5 March 2024|Mar 5th, 2024|05-Mar-24", {}, "date", ["2024-03-05"] * 3),
        ("Sept 7, 2024|Saturday, September 7, 2024", {}, "date", ["2024-09-07"] * 2),
        ("1/13/2024 3:00 PM", {}, "date", ["2024-01-13 15:00:00"]),
        ("2024-01-01T10:00:00+02:00", {}, "date", ["2024-01-01 08:00:00"]),
    ],
)
def test_cells_are_read_as_they_were_meant(cells, options, kind, values, write):
    found, notices = with_notices(write(one_column(cells)), **options)
    assert (found[0], notices) == (("x", kind, values), [])


@pytest.mark.parametrize(
    ("cells", "values", "notice"),
    [
        ("Yes|yes|yes|YES|no", ["yes"] * 4 + ["no"], "differ in case are one value"),
        ("$5|$6.50", ["$5", "$6.50"], "such as $5 are not plain numbers"),
        ("5%|7.5%", ["5%", "7.5%"], "such as 5% are not plain numbers"),
        ("24-01-15", ["2015-01-24"], "24-01-15 is read as 2015-01-24"),
    ],
)
def test_a_choice_made_for_the_user_gets_a_notice(cells, values, notice, write):
    found, [given] = with_notices(write(one_column(cells)))
    assert found[0][2] == values
    assert notice in given


def test_a_quoted_comma_in_a_comma_file_parts_thousands_with_a_notice(write):
    found, notices = with_notices(write('x,c\n"1,234",p\n'))
    assert (found[0][2], notices) == (
        [1234],
        ["in column 'x', 1,234 is read as 1234. --decimal overrules."],
    )


def test_another_column_settles_the_decimal_mark(write):
    assert columns(write("x;y;c\n1,234;0,5;p\n"))[0][2] == [1.234]


def test_the_target_is_a_class_unless_declared_numeric(write):
    name = write("x,y\nu,1.5\nv,2\n")
    assert columns(name)[-1] == ("y", "nominal", [1.5, 2])
    assert columns(name, numeric="y")[-1] == ("y", "numeric", [1.5, 2])


def test_options_name_columns_in_any_case(write):
    found = columns(write(CLEAN), target="Town", ignore="price,SOLD")
    assert [name for name, _, _ in found] == ["buy", "town"]


@pytest.mark.parametrize("labels", ["yes no", "TRUE FALSE", "1 0", "+ -"])
def test_a_target_that_says_yes_or_no_needs_no_positive(labels, write):
    yes, no = labels.split()
    base = cl.load(write(f"x,c\nv,{no}\nu,{yes}\n"))
    base.learn("candidate_elimination")
    assert list(base.query("specific(row(X))")) == [{"X": "u"}]


def test_any_other_target_asks_for_the_positive_and_lists_its_values(write):
    with pytest.raises(cl.ConceptLearnError, match=r"--positive.*cat, dog"):
        cl.load(write("x,c\nu,cat\nv,dog\n")).learn("candidate_elimination")
