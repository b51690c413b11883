"""ARFF is read as Weka's ArffLoader reads it, and KEEL's header as KEEL defines it."""

import pytest

import conceptlearn as cl
from conceptlearn.data.readers.arff import read_arff
from tests.data.loading import columns, with_notices

HEADER = "@relation r\n@attribute x numeric\n@attribute y {a, 'b c'}\n@attribute z {p, q}\n"
ROWS = "@data\n1,a,p\n2.5,'b c',q\n"
TABLE = [("x", "numeric", [1, 2.5]), ("y", "nominal", ["a", "b c"]), ("z", "nominal", ["p", "q"])]


@pytest.fixture
def first_column(write):
    """The values of an attribute of this type, in rows that start with these cells."""

    def first_column(kind, *cells):
        header = f"@relation r\n@attribute x {kind}\n@attribute z {{p}}\n@data\n"
        return columns(write(header + "".join(f"{cell},p\n" for cell in cells)))[0][2]

    return first_column


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("numeric", "integer [1,10]"),
        ("numeric", "real [0.0, 1.0]"),
        ("numeric", "REAL[0.0,1.0]"),
        ("numeric", "'numeric' it's skipped"),
        ("numeric", "numeric {0.5}"),
        ("@attribute", "\t@AtTrIbUtE\t"),
        ("@data", "@DATA"),
        ("@data\n", "@data "),
        ("@relation r", "% a\n\n@Relation Bob's {own} data"),
        ("z {p, q}", '"z"{p q,}'),
        (",", " "),
        (",", "\t"),
        (",", " ,, "),
        ("\n", ",\n"),
        ("\n", "% it's {a} comment\n\n%\n"),
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("'", '"'),
        (",q\n", ",'q"),
        ("1,a,p", "'1''a'\"p\""),
        ("1,a,p", "{0 1}"),
        ("2.5,'b c',q", "{ 0,2.5 1 'b c'\t2 q, }"),
    ],
)
def test_every_spelling_gives_the_same_table(old, new, write):
    assert columns(write((HEADER + ROWS).replace(old, new))) == TABLE


@pytest.mark.parametrize(
    ("written", "value"),
    [
        (r"'it\'s'", "it's"),
        (r'"a \"b\""', 'a "b"'),
        ('"it\'s"', "it's"),
        (r"'a\\'", "a\\"),
        (r"'a\tb\nc'", "a\tb\nc"),
        (r"'5\% \q'", "5% q"),
        (r"'\101\608'", "A08"),
        ("'{a, %b}'", "{a, %b}"),
        (r"a\n", r"a\n"),
        ("a\xa0b", "a\xa0b"),
        ("@data", "@data"),
    ],
)
def test_quotes_and_escapes_are_those_of_java(written, value, first_column):
    assert first_column("string", written) == [value]
    assert first_column(f"{{{written}}}", written) == [value]
    assert list(read_arff(f"@relation r\n@attribute {written} real\n@data", "t").columns) == [value]


@pytest.mark.parametrize("kind", ["string", "{a, '?'}", "{a, ?}"])
def test_a_quoted_question_mark_is_not_missing(kind, first_column):
    assert first_column(kind, "a", "?", "'?'", '"?"') == ["a", "?", "'?'", "'?'"]


def test_numbers_are_those_of_java(first_column):
    cells = ["+1", ".5", "2.", "1E2", "1.5f", "2d", "0x1p-2", "NaN", "?"]
    assert first_column("real", *cells) == [1, 0.5, 2, 100, 1.5, 2, 0.25, "?", "?"]


@pytest.mark.parametrize(
    "kind", ["DATE 'dd MM yyyy' % it's", "date dd MM yyyy % day first", 'date "dd MM yyyy" {2}']
)
def test_the_format_of_a_date_ends_before_a_comment_or_weight(kind, first_column):
    assert first_column(kind, "'02 01 2020'") == ["2020-01-02"]


def test_a_sparse_row_leaves_out_zeros_and_first_values(write):
    text = HEADER.replace("r\n", "r\n@attribute d date\n") + "@data\n{}\n{0 2020-01-02, 1 ?, 3 q}"
    found = [values for _, _, values in columns(write(text))]
    assert found == [["1970-01-01", "2020-01-02"], [0, "?"], ["a", "a"], ["p", "q"]]


def test_attributes_declared_as_numbers_are_known_as_such():
    kinds = ["numeric", "integer", "real", "string", "date"]
    header = "".join(f"@attribute {kind} {kind}\n" for kind in kinds)
    assert read_arff(f"@relation r\n{header}@data", "t").numeric == {"numeric", "integer", "real"}


@pytest.mark.parametrize("lines", ["@inputs x, z\n@outputs y\n", "@OUTPUT 'y'\n", "@input x,z\n"])
def test_the_output_of_keel_is_the_target(lines, write):
    assert with_notices(write(HEADER + lines + ROWS)) == ([TABLE[0], TABLE[2], TABLE[1]], [])


def test_a_column_that_is_no_input_of_keel_is_pointed_out(write):
    _, [notice] = with_notices(write(HEADER + "@inputs x\n@outputs y, z\n" + ROWS))
    assert "kept y, though not in @inputs" in notice


def test_null_is_missing_as_in_keel_unless_it_is_declared(first_column):
    assert first_column("real", "1", "<null>") == [1, "?"]
    assert first_column("{a}", "a", "<null>") == ["a", "?"]
    assert first_column("{a, <null>}", "a", "<null>") == ["a", "<null>"]


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("x numeric", "", 2, "write a name and a type"),
        ("x numeric", "x", 2, "give the attribute a type"),
        ("x numeric", "x }", 2, "give the attribute a type"),
        ("x numeric", "shoe size numeric", 2, "'size' is not a type.*quotes around a name"),
        ("numeric", "relational\n@attribute w real\n@end x", 2, "relational attributes are not"),
        ("'b c'}", "'b c'", 3, "close the values with }"),
        ("'b c'}", "'b c}", 3, "close the values with }"),
        ("@attribute z", "@atribute z", 4, "expected @attribute or @data"),
        ("@attribute z", "@attribute x", 4, "two columns are called 'x'"),
        (ROWS, "", 4, "expected @attribute or @data"),
        ("@data\n", "", 5, "expected @attribute or @data"),
        (HEADER, "@relation r\n", 2, "declare each column"),
        ("@data", "@outputs zz\n@data", 5, "the output 'zz' is not an attribute"),
        ("@data", "@inputs {x}\n@data", 5, "put quotes around a name"),
        ("1,a,p", "1,,p", 6, r"2 values, and not 3. Write \?"),
        ("1,a,p", "1,b c,p", 6, "4 values, and not 3"),
        ("1,a,p", "one,a,p", 6, "'one' is not a number, but 'x' is numeric"),
        ("1,a,p", "1,A,p", 6, "'A' is not among the values.*Did you mean 'a'"),
        ("1,a,p", "1,},p", 6, "put quotes around a value"),
        ("1,a,p", "1,a,p,{5}", 6, "instance weights are not supported"),
        ("1,a,p", "{0 1}, {5}", 6, "instance weights are not supported"),
        ("1,a,p", "{0 1", 6, "pairs of index and value"),
        ("1,a,p", "{0}", 6, "pairs of index and value"),
        ("1,a,p", "{3 p}", 6, "bad index 3. Use each of 0 to 2"),
        ("1,a,p", "{-1 p}", 6, "bad index -1"),
        ("1,a,p", "{0 1, 0 2}", 6, "bad index 0"),
    ],
)
def test_a_mistake_is_explained_at_its_line(old, new, line, message, write):
    with pytest.raises(cl.ConceptLearnError, match=f"arff:{line}: .*{message}"):
        columns(write((HEADER + ROWS).replace(old, new), "t.arff"))


@pytest.mark.parametrize("old", ["'b c'}", "1,a,p"])
@pytest.mark.parametrize("piece", ["a,", " ", "'\\", "{", "1"])
def test_a_long_bad_line_is_refused_without_backtracking(old, piece):
    with pytest.raises(cl.ConceptLearnError):
        read_arff((HEADER + ROWS).replace(old, piece * 50_000 + "x"), "t")
