"""id3 grows the tree that a naive ID3 grows."""

import math
import re

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import conceptlearn as cl
from conceptlearn import kernels, parallel
from tests.support import naive_id3
from tests.support.tables import RANKS, tables


def naive_leaves(table, max_depth):
    columns = {
        name: [RANKS.index(row[n]) if row[n] in RANKS else row[n] for row in table.rows]
        for n, name in enumerate(table.kinds)
    }
    nominal = {name for name, kind in table.kinds.items() if kind in ("open", "closed")}
    return naive_id3.leaves(columns, nominal, table.labels, max_depth)


def attributes_in(rule):
    return sorted(set(re.findall(r"\b[abcd]\b", " ".join(rule.conditions))))


@settings(max_examples=150)
@given(tables(), st.sampled_from([None, None, 1, 2]))
def test_leaves_and_predictions_are_those_of_a_naive_id3(table, max_depth):
    options = {"max_depth": max_depth} if max_depth else {}
    model, leaves = cl.loads(table.text).learn("id3", **options), naive_leaves(table, max_depth)
    assert sorted(
        (attributes_in(r), r.label, r.support) for r in model.rules if r.support
    ) == sorted((sorted(leaf.tested), leaf.label, len(leaf.rows)) for leaf in leaves)
    expected = dict(sorted((row, leaf.label) for leaf in leaves for row in leaf.rows))
    assert model.predict(table.frame(table.rows)).tolist() == list(expected.values())


@settings(max_examples=30)
@given(tables())
def test_entropy_and_gain_follow_their_definitions(table):
    kb, rows = cl.loads(table.text), range(len(table.rows))
    [answer] = kb.query("entropy(Bits)")
    assert answer["Bits"] == pytest.approx(naive_id3.entropy(table.labels))
    for n, (name, kind) in enumerate(table.kinds.items()):
        column = [RANKS.index(row[n]) if row[n] in RANKS else row[n] for row in table.rows]
        splits = naive_id3.partitions(column, kind in ("open", "closed"), rows)
        if gains := [naive_id3.gain(table.labels, rows, parts) for parts in splits]:
            [answer] = kb.query(f"gain({name}, Bits)")
            assert answer["Bits"] == pytest.approx(max(gains), abs=1e-9)


@pytest.mark.parametrize(
    ("examples", "asked", "expected"),
    [
        ("xp xq yq", "x", "q"),
        ("xp yq yq", "z", "q"),
        ("yq xp xq zp", "x", "q"),
        ("zp xq xp yq", "x", "p"),
    ],
    ids=["tied leaf", "empty leaf", "tied parent", "tied parent, reordered"],
)
def test_an_undecided_leaf_asks_its_parent_and_then_the_order_of_classes(examples, asked, expected):
    facts = " ".join(f"example(o({value}), {label})." for value, label in examples.split())
    model = cl.loads(f"concept(o(a)). attribute(a, [x, y, z]). {facts}").learn("id3")
    assert model.classify([asked]) == expected


def test_the_compiled_kernels_on_threads_equal_the_interpreted_ones(monkeypatch):
    random, size = np.random.default_rng(0), parallel.ROWS_WORTH_THREADS + 1
    a, b, x = (random.integers(0, count, size) for count in (3, 4, 6))
    labels = np.where(random.random(size) < 0.1, 0, (a + b * (x > 2)) % 3)
    frame = pl.DataFrame(
        {
            "a": np.array(["r", "g", "b"])[a],
            "b": np.array(["k", "l", "m", "n"])[b],
            "x": pl.Series(np.where(x == 5, np.nan, x / 2), nan_to_null=True),
            "label": labels,
        }
    )

    def outcome(work_worth_compiling):
        monkeypatch.setattr(kernels, "WORK_WORTH_COMPILING", work_worth_compiling)
        model = cl.load(frame).learn("id3", max_depth=3)
        rules = [(str(rule), rule.support, rule.confidence) for rule in model.rules]
        return rules, model.predict(frame.head(500)).tolist()

    compiled = outcome(0)
    assert len(compiled[0]) > 10
    assert compiled == outcome(math.inf)
