"""The ways in which people save one table."""

import gzip
import re
import unicodedata

import pytest

from tests.data.loading import CLEAN, EXPECTED, columns, with_notices

SEMICOLONS = CLEAN.replace(",", ";")
QUOTED = re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN)


def dated(spelling):
    return re.sub(r"(\d{4})-(\d\d)-(\d\d)", spelling, CLEAN)


FORMS = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "stated separator": "sep=;\n" + SEMICOLONS,
    "decimal commas": SEMICOLONS.replace(".", ","),
    "quoted decimal commas": QUOTED.replace(".", ","),
    "thousands with commas": CLEAN.replace("1250.5", '"1,250.5"'),
    "thousands with points": SEMICOLONS.replace(".", ",").replace("1250", "1.250"),
    "thousands with spaces": CLEAN.replace("1250", "1\u202f250"),
    "thousands with apostrophes": CLEAN.replace("1250", "1'250"),
    "minus sign": CLEAN.replace("-12.5", "\u221212.5"),
    "exponent": CLEAN.replace("1250.5", "1.2505E+03"),
    "utf-8 with a mark": CLEAN.encode("utf-8-sig"),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "no last line end": CLEAN.rstrip(),
    "empty lines": CLEAN.replace("\n", "\n\n"),
    "empty trailing columns": CLEAN.replace("\n", ",,\n"),
    "spaces around cells": CLEAN.replace(",", " , "),
    "quoted": QUOTED,
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "both kinds of accent": CLEAN.replace("ö", "o\u0308", 1),
    "empty cell": CLEAN.replace("?", ""),
    "NA": CLEAN.replace("?", "NA"),
    "n/a": CLEAN.replace("?", "n/a"),
    "day first": dated(r"\3/\2/\1"),
    "month first": dated(r"\2/\3/\1"),
    "dates with points": dated(r"\3.\2.\1"),
    "midnight": dated(r"\g<0>T00:00:00"),
    "gzip": gzip.compress(CLEAN.encode()),
    "spaces": QUOTED.replace(",", "  ").replace("\n", " \n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "rows of empty cells": CLEAN.replace("no\n", "no\n,,,\n , , , \n"),
    "spaces around quotes": QUOTED.replace(",", " , "),
    "some trailing separators": CLEAN.replace("no\n", "no,\n"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table_without_a_notice(form, write):
    assert with_notices(write(FORMS[form])) == (EXPECTED, [])


@pytest.mark.parametrize(
    "content",
    [CLEAN.encode("utf-16"), ("\ufeff" + CLEAN).encode("utf-16-be"), CLEAN.encode("cp1252")],
)
def test_another_encoding_is_read_with_a_notice(content, write):
    found, [notice] = with_notices(write(content))
    assert found == EXPECTED
    assert "not UTF-8" in notice
    assert "--encoding" in notice


@pytest.mark.parametrize(("encoding", "word"), [("cp1251", "Москва"), ("shift_jis", "東京")])
def test_a_named_encoding_is_obeyed(encoding, word, write):
    content = f"town,c\n{word},p\n".encode(encoding)
    assert with_notices(write(content), encoding=encoding)[0][0][2] == [word]
    program = write(f"pos(town('{word}')).".encode(encoding), "p.cl")
    assert with_notices(program, encoding=encoding)[0][0][2] == [word]


@pytest.mark.parametrize("title", ["Sales\n", "Sales,,,\n,,,\n", "Sales, 2024\n\n", "# a, b\n"])
def test_a_title_is_skipped_with_a_notice(title, write):
    line = title.count("\n") + 1
    notice = f"t.csv: skipped 1 line above the table on line {line}."
    assert with_notices(write(title + CLEAN)) == (EXPECTED, [notice])


@pytest.mark.parametrize(
    ("tail", "values"),
    [
        (' "b",p\n', ["b"]),
        ('"b" ,p\n', ["b"]),
        ('"b\nc",p\n', ["b\nc"]),
        ('5" nail,p\n6" nail,p\n', ['5" nail', '6" nail']),
        ("b,p\rc,p\n", ["b", "c"]),
        (" , \nb,p\n", ["b"]),
        ('"",""\nb,p\n', ["b"]),
    ],
)
def test_an_oddity_far_down_a_file_is_read_as_near_its_top(tail, values, write):
    found, notices = with_notices(write("x,class\n" + "a,p\n" * 500 + tail))
    assert (found[0][2], notices) == (["a"] * 500 + values, [])


@pytest.mark.parametrize(
    "text",
    [
        "5.1,3.5,a\n4.9,3,b\n",
        "1,2,3,a\n4,5,9,b\n2,2,2,a\n",
        "2024-01-01,a\n2024-01-02,b\n2024-01-03,a\n",
        "sun,hot,no\nsun,mild,no\nrain,hot,yes\nrain,mild,yes\n",
    ],
)
def test_a_file_without_a_header_keeps_its_first_row(text, write):
    found, [notice] = with_notices(write(text))
    assert [str(values[0]) for _, _, values in found] == text.split()[0].split(",")
    assert [name for name, _, _ in found[:2]] == ["a1", "a2"]
    assert "line 1 looks like data" in notice


@pytest.mark.parametrize(
    "text",
    [
        "red,small,yes\nblue,big,no\ngreen,tiny,yes\n",
        "0,1,2\n5,3,1\n",
        "5.1,3.5,rare\n4.9,3,b\n4,2,b\n",
    ],
)
def test_a_doubtful_header_gets_a_notice(text, write):
    found, notices = with_notices(write(text))
    assert [name for name, _, _ in found] == text.split()[0].split(",")
    assert notices == ["t.csv: line 1 is taken as the header. If it is data, say --no-header."]


def test_the_header_option_overrules_the_guess(write):
    assert columns(write("x,c\nu,p\n"), header=False)[0] == ("a1", "nominal", ["x", "u"])
    assert columns(write("7,p\n9,p\n"), header=True)[0] == ("7", "numeric", [9])


def test_unnamed_row_numbers_are_left_out_with_a_notice(write):
    found, [notice] = with_notices(write(",x,c\n0,u,p\n1,v,q\n2,u,p\n"))
    assert [name for name, _, _ in found] == ["x", "c"]
    assert "left out 'a1'" in notice


def test_an_unnamed_column_gets_a_name_with_a_notice(write):
    found, [notice] = with_notices(write("x,,c\nu,w,p\nv,z,q\n"))
    assert found[1] == ("a2", "nominal", ["w", "z"])
    assert "column 2 has no name" in notice


def test_rows_without_a_label_are_counted(write):
    found, notices = with_notices(write("x,c\n1,p\n\n2,\n3,?\n4,q\n"))
    assert found[0][2] == [1, 4]
    assert notices == ["left out 2 rows without a value for 'c', the first at t.csv:4."]
