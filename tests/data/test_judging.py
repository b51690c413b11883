"""What a column is taken for, and the line that says so."""

from random import Random

import pandas as pd
import pyarrow as pa
import pytest

import conceptlearn as cl
from conceptlearn.registry import MODULES
from tests.data.loading import columns, one_column, with_notices


def beside_a_colour(name, cells):
    size = len(cells)
    return {name: cells, "colour": (["red", "blue"] * size)[:size], "c": (["p", "q"] * size)[:size]}


def shuffled(values):
    return Random(0).sample(list(values), len(values))


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Sl.No", [1, 2, 3]),
        ("PassengerId", [17, 4, 230, 9]),
        ("userid", Random(0).sample(range(100, 90_000), 40)),
        ("X", range(1, 13)),
        ("ticket", shuffled(range(1000, 9000, 200))),
        ("ref", [n for n in range(60) if n % 3]),
        ("ref", shuffled(range(300))),
        ("patient_id", [n // 4 for n in range(120)]),
        ("day", ["D1", "D2", "D3"]),
        ("who", [f"person {chr(97 + n)}" for n in range(12)]),
    ],
)
def test_an_identifier_is_left_out_and_its_notice_says_how_to_keep_it(name, cells):
    table = beside_a_colour(name, list(cells))
    found, [notice] = with_notices(table)
    assert [title for title, *_ in found] == ["colour", "c"]
    option = notice.partition("--")[2].split()[0]
    kept, notices = with_notices(table, **{option: name})
    assert (kept[0][0], notices) == (name, [])


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("year", range(1980, 2020)),
        ("x", range(1, 41)),
        ("season", range(1900, 2020)),
        ("yards", range(18, 70)),
        ("salary", Random(0).sample(range(20_000, 90_000), 300)),
        ("sales_per_customer", Random(0).sample(range(100, 90_000), 40)),
        ("paid", Random(0).sample(range(100, 90_000), 40)),
        ("number", [3, 7, 12, 5]),
        ("store_id", [1, 2, 3, 7] * 10),
        ("shape", ["round", "flat", "long"]),
    ],
)
def test_a_measurement_or_a_group_stays(name, cells):
    found, notices = with_notices(beside_a_colour(name, list(cells)))
    assert (found[0][0], notices) == (name, [])


@pytest.mark.parametrize(
    "learner", sorted(set(MODULES) - {"lwr", "density", "relational", "foil", "ebg"})
)
def test_no_learner_sees_a_row_number(learner):
    table = {"id": range(30), "colour": ["red"] * 10 + ["blue"] * 20, "c": [1] * 10 + [0] * 20}
    with pytest.warns(cl.Notice, match="left out 'id'"):
        base = cl.load(pd.DataFrame(table), target="c")
    model = base.learn(learner, **({"k": 2} if learner in ("kmeans", "hierarchical", "em") else {}))
    asked = {"id": [0, 29, 29, 0], "colour": ["red", "blue", "red", "blue"]}
    answers = list(model.predict(asked))
    assert answers[2:] == answers[:2]
    assert answers[0] != answers[1]


def test_an_identifier_that_a_program_needs_stays_in_the_instance_but_is_not_learned(write):
    rows = "".join(f"{n},{'p' if n < 5 else 'q'}\n" for n in range(12))
    write("id,c\n" + rows)
    rules = "attribute(vip, [yes, no]). vip(X, V) :- id(X, N), (N < 5 -> V = yes ; V = no)."
    with pytest.warns(cl.Notice, match="left out 'id'"):
        model = cl.loads(f":- data('t.csv'). {rules}").learn("id3")
    assert model.rules[0].conditions == ("vip = yes",)


@pytest.mark.parametrize(
    ("name", "cells", "kind", "option"),
    [
        ("price", range(1000, 4000, 7), "numeric", "--nominal"),
        ("rate", [n / 4 for n in range(12)] * 5, "numeric", "--nominal"),
        ("price", [100, 150, 210, 180, 320, 275], "numeric", "--nominal"),
        ("height", [*range(69, 84)] * 5, "numeric", "--nominal"),
        ("grade", [*range(15)] * 5, "nominal", "--numeric"),
        ("digit", [*range(10)] * 5, "nominal", None),
        ("class", [*range(26)] * 5, "nominal", None),
    ],
)
def test_a_target_of_many_numbers_is_a_quantity(name, cells, kind, option):
    found, notices = with_notices({"x": ["u"] * len(cells), name: list(cells)})
    assert found[-1][1] == kind
    assert [option in notice for notice in notices] == ([True] if option else [])


def test_a_target_declared_numeric_is_a_quantity(write):
    text = "@relation r\n@attribute x {u}\n@attribute y numeric\n@data\nu,1\nu,2\n"
    assert with_notices(write(text, "t.arff")) == (
        [("x", "nominal", ["u", "u"]), ("y", "numeric", [1, 2])],
        [],
    )


@pytest.mark.parametrize("cells", [[f"c{n}" for n in range(30)], list(range(30))])
def test_a_last_column_of_names_is_not_learned_unless_it_is_asked_for(cells):
    table = {"colour": ["red", "blue"] * 15, "customer_id": cells}
    with pytest.warns(cl.Notice) as notices, pytest.raises(cl.ConceptLearnError, match="--target"):
        cl.load(table).learn()
    assert "seems to name the rows" in str(notices[-1].message)
    assert cl.load(table, target="customer_id", nominal="customer_id").learn().rules


def test_a_nearly_empty_last_column_is_questioned(write):
    _, [notice] = with_notices(write("x,c,remark\nu,p,\nv,q,late\nu,p,\n"))
    assert "--target" in notice


@pytest.mark.parametrize(
    ("cells", "kind", "values", "words"),
    [
        ("0|1|1.0|NA", "nominal", [0, 1, 1, "?"], None),
        ("TRUE|FALSE|NA", "nominal", ["TRUE", "FALSE", "?"], None),
        ("true|true|1|0", "nominal", ["true", "true", "true", "0"], "are one value"),
        ("10|25|00|31|47|52", "numeric", [10, 25, 0, 31, 47, 52], "00 is read as the number 0"),
        ("1|2|1|2|two|1", "nominal", ["1", "2", "1", "2", "two", "1"], "--missing two"),
        ("hid|hId|hid", "nominal", ["hid", "hId", "hid"], "case is taken to matter"),
        ("2024-01-05 10:00 UTC|2024-01-05 11:00 CET", "date", ["2024-01-05 10:00:00"] * 2, None),
        ("2024-01-05T12:00+02|2024-01-05 05:00 -0500", "date", ["2024-01-05 10:00:00"] * 2, None),
        ("01.02.2024", "date", ["2024-02-01"], "--dates mdy"),
    ],
)
def test_what_a_few_cells_make_of_a_column(cells, kind, values, words, write):
    found, notices = with_notices(write(one_column(cells)))
    assert found[0] == ("x", kind, values)
    assert [words in notice for notice in notices] == ([True] if words else [])


def test_bits_have_no_intervals_in_a_program_either():
    examples = ["pos(o(0, 1))", "pos(o(1, 1))", "neg(o(1, 0))", "neg(o(0, 0))"]
    assert cl.loads(". ".join([*examples, ""])).learn("candidate_elimination").count() == 1


def test_declared_values_are_not_merged(write):
    words = ["Red", "red", "red"]
    assert columns({"x": pd.Categorical(words), "c": [1, 1, 1]})[0][2] == words
    assert with_notices(write(one_column("Red|red|red")), nominal="x")[0][0][2] == words


def test_arrow_and_parquet_keep_names_and_types(tmp_path):
    frame = pd.DataFrame(
        {
            "size": pd.Categorical(["high", "low"], ["low", "mid", "high"], ordered=True),
            "zone": pd.Categorical([30, 10]),
            "at": pd.to_datetime(["2024-01-01 10:00+05:30"] * 2),
            "raw": [b"red", "é".encode()],
            "c": ["p", "q"],
        }
    )
    frame.to_parquet(tmp_path / "t.parquet")
    for source in frame, pa.table(frame), tmp_path / "t.parquet":
        assert columns(source)[:4] == [
            ("size", "ordered", ["high", "low"]),
            ("zone", "nominal", [30, 10]),
            ("at", "date", ["2024-01-01 04:30:00"] * 2),
            ("raw", "nominal", ["red", "é"]),
        ]
        assert cl.load(source).knowledge.schema.attributes[0].values == ("low", "mid", "high")
