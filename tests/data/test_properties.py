"""Any text or bytes give a result or our own error."""

import csv
import gzip
import io
from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import conceptlearn as cl
from tests.data.loading import CLEAN, columns
from tests.data.test_formats import ARFF_HEADER, DENSE, SPARSE
from tests.support.command import EXAMPLES

pytestmark = pytest.mark.filterwarnings("ignore::conceptlearn.Notice")

CELLS = ["", " ", "?", "NA", "a", "Yes", "yes", "é", "1", "01", "2.5", "1,234", "1e999", "-", "nan"]
CELLS += ["2024-01-15", "1/2/24", "13/1/2024 9:00", '"', '"a"', ' "a"', '"a,b"', '""', "\r", "\t"]
MARKS = [*"\n\r\t ,;|\"'%{}()[].:-?\\_0\0\x1b\ufeff", ":-", "@data", "sep=", "/*", "0'"]
PROGRAMS = [(EXAMPLES / name).read_bytes() for name in ("enjoy_sport.cl", "hierarchy.cl")]
TABLES = [text.encode() for text in (CLEAN, ARFF_HEADER + DENSE, ARFF_HEADER + SPARSE)]

pieces = st.sampled_from(MARKS + CELLS).map(str.encode) | st.binary(max_size=3)
noise = st.lists(pieces, max_size=30).map(b"".join) | st.text().map(str.encode) | st.binary()


@st.composite
def mutated(draw, samples):
    content = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(content)))
        content = content[:start] + draw(pieces) + content[start + draw(st.integers(0, 8)) :]
    return content


def grids(cells):
    return st.lists(st.tuples(cells, cells, cells), min_size=1, max_size=6)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("generated")


@given(content=noise | mutated(PROGRAMS))
def test_any_program_loads_or_is_refused(content, folder):
    (path := folder / "p.cl").write_bytes(content)
    with suppress(cl.ConceptLearnError):
        assert "example" in cl.load(path).describe()


@given(content=noise | mutated([*TABLES, gzip.compress(TABLES[0], mtime=0)]))
def test_any_table_loads_or_is_refused(content, folder):
    (path := folder / "t.csv").write_bytes(content)
    with suppress(cl.ConceptLearnError):
        assert "(target)" in cl.load(path).describe()


@given(content=mutated([b"p, q.\nsize: continuous.\nid: ignore.\nhue: red, blue.\n"]))
@example(content=b"p, q.\n: continuous.\nid: ignore.\nhue: red, blue.\n")
def test_any_names_file_loads_or_is_refused(content, folder):
    (folder / "t.data").write_text("1,u,red,p\n2,v,blue,q\n")
    (path := folder / "t.names").write_bytes(content)
    with suppress(cl.ConceptLearnError):
        assert "(target)" in cl.load(path).describe()


@given(rows=grids(st.sampled_from(["u", " v", '"a,b"', '5"', ' "w"', '"x\ny"', '"q""r"'])))
def test_cells_are_those_that_the_csv_module_finds(rows, folder):
    text = "\n".join(["x,y,c", *map(",".join, rows)])
    (path := folder / "t.csv").write_bytes(text.encode())
    _, *expected = csv.reader(io.StringIO(text), skipinitialspace=True)
    found = columns(path, header=True, nominal="x,y,c")
    assert list(map(list, zip(*(values for _, _, values in found), strict=True))) == expected


@given(rows=grids(st.text("uvwß ,;\"'\n", max_size=6).map("<{}>".format)))
def test_what_the_csv_module_writes_is_read_back(rows, folder):
    csv.writer(text := io.StringIO()).writerows([("x", "y", "c"), *rows])
    (path := folder / "t.csv").write_bytes(text.getvalue().encode())
    assert list(zip(*(values for _, _, values in columns(path)), strict=True)) == rows
