"""The Python export reads a cell as `predict` does."""

import polars as pl

import conceptlearn as cl
from tests.output.export.runners import run_in_python


def test_only_plain_numbers_are_read_as_numbers():
    frame = pl.DataFrame({"code": ["none", "none", "10", str(2**53)], "label": list("ppqq")})
    model = cl.load(frame).learn("id3")
    cells = pl.DataFrame({"code": ["10.0", "+10", "1_0", "+010", str(2**53 + 1)]})
    answers = run_in_python(model.export("python"), cells.to_dicts())
    assert answers == model.predict(cells).tolist() == list("qqppp")
