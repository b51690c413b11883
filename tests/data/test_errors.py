"""What cannot be read is refused, with its place and its cause."""

import gzip

import pytest

import conceptlearn as cl
from conceptlearn.data import readers
from tests.data.loading import CLEAN, columns, one_column


def refusal(source, kind=cl.ConceptLearnError, **options):
    with pytest.raises(kind) as raised:
        columns(source, **options)
    return str(raised.value)


@pytest.mark.parametrize("above", [2, 500])
@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("u,1", "this row has 2 cells, and not 3"),
        ("u,1,p,q", "this row has 4 cells, and not 3"),
        ('"u,1,p', "a quote in this row is never closed"),
        ('"u"v,1,p', "a quote in this row is not closed at the end of its cell"),
        ("x,n,c", "this row repeats the header"),
        ("u,#DIV/0!,p", "'#DIV/0!' is not a number"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(row, cause, above, write):
    rows = "".join(f"u,{n},p\n" for n in range(above))
    message = refusal(write(f"x,n,c\n{rows}\n{row}\nv,2,q\n"))
    assert message.startswith(f"t.csv:{above + 3}: {cause}")


@pytest.mark.parametrize(
    ("cells", "start"),
    [
        ("1|2|3|four|5|6|7", "5: 'four' is not a number"),
        ("1.5|2.5|(3.5)|4|5", "4: '(3.5)' is not a number"),
        ("1.5|2,5|3.5", "3: '2,5' is not a number"),
        ("1|2|inf", "4: 'inf' is not a number"),
        ("7|1,234", "3: in column 'x', 1,234 may have decimals or thousands"),
        ("01/01/2024|01/02/2024", "3: in column 'x', 01/02/2024 may have the day or the month"),
        ("2024-01-01|2024-02-30", "3: '2024-02-30' is not a date"),
        ("13/02/2024|02/13/2024", "3: '02/13/2024' is not a date"),
        ("0000-01-01|2024-01-01", "2: '0000-01-01' is not a date"),
    ],
)
def test_a_bad_cell_is_refused_with_its_line(cells, start, write):
    assert refusal(write(one_column(cells))).startswith(f"t.csv:{start}")


@pytest.mark.parametrize(
    ("content", "start"),
    [
        ("\nx,x,c\n1,2,p\n", "t.csv:2: two columns are called 'x'"),
        ('x,c\n"two\nlines",p\nu\n', "t.csv:4: this row has 1 cell"),
        ("", "t.csv: there is nothing in this file"),
        ("x,c\n", "t.csv: this table has no rows of data"),
        ("x\nu\nv\n", "t.csv: this table has one column"),
        ("x,c\n1,\n", "t.csv: the target column 'c' is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "t.csv: this is not a text file"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "t.csv: this gzip file is damaged"),
        (b"PAR1 and no more PAR1", "t.csv: this Parquet file is damaged"),
        (b"PK\x03\x04 and no more", "t.csv: this is not a workbook"),
    ],
)
def test_a_file_without_a_table_is_refused(content, start, write):
    assert refusal(write(content)).startswith(start)


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"target": "byu"}, "Choose from: town, price, sold, buy"),
        ({"ignore": "prise"}, "Did you mean 'price'?"),
        ({"targte": "buy"}, "Did you mean 'target'?"),
        ({"dates": "ymd"}, "'dmy' or 'mdy'"),
        ({"numeric": "town"}, "t.csv:2: 'Zürich' is not a number"),
    ],
)
def test_a_wrong_option_is_refused_with_advice(options, advice, write):
    assert advice in refusal(write(CLEAN), **options)


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("a(\u2018x\u2019).\n", "p.cl:1:3: this is a curly quote"),
        ("pos(o(a))\nneg(o(b)).\n", "p.cl:1:10: a full stop is missing"),
        (":- include('p.cl').\n", "p.cl:1:1: these files include one another"),
    ],
)
def test_a_slip_in_a_program_is_named(text, start, write):
    assert refusal(write(text, "p.cl")).startswith(start)


@pytest.mark.parametrize(
    ("name", "make", "limit"),
    [
        ("p.cl", lambda: "a(" * 200_001 + "x" + ")" * 200_001 + ".", "nest 200,000 deep"),
        ("t.csv", lambda: ("x," * 50_000 + "c\n") * 2, "50,000 columns"),
    ],
)
def test_a_refusal_past_a_limit_names_the_limit(name, make, limit, write):
    assert limit in refusal(write(make(), name), cl.ResourceError)


def test_a_number_may_have_3000_digits():
    assert list(cl.loads(f"n({'9' * 3000}).").query("n(N)")) == [{"N": 10**3000 - 1}]
    with pytest.raises(cl.ConceptLearnError, match="3,000 digits"):
        cl.loads(f"n({'9' * 3001}).")


def test_includes_may_nest_50_deep(write):
    for n in range(50):
        write(f":- include('{n + 1}.cl').", f"{n}.cl")
    write("last.", "50.cl")
    assert list(cl.load("1.cl").query("last")) == [{}]
    assert "nest 50 deep" in refusal("0.cl", cl.ResourceError)


def test_gzip_is_unpacked_only_up_to_the_limit(write, monkeypatch):
    name = write(gzip.compress(CLEAN.encode()))
    monkeypatch.setattr(readers, "MAX_UNPACKED_BYTES", len(CLEAN.encode()))
    assert len(columns(name)) == 4
    monkeypatch.setattr(readers, "MAX_UNPACKED_BYTES", len(CLEAN.encode()) - 1)
    assert "more than the limit" in refusal(name, cl.ResourceError)
