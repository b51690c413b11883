"""An unpruned tree on a million rows, and prediction with a short rule list."""

import tempfile
from pathlib import Path

import pandas as pd

import conceptlearn as cl
from benchmarks import peers, planted
from benchmarks.measure import has, output, peak_bytes, seconds, speedup, within

ROWS = 1_000_000
RULES = """
:- decision_list(label/2).
label(X, yes) :- a0(X, north), a1(X, east).
label(X, yes) :- a2(X, south), a3(X, west), a4(X, north).
label(X, yes) :- a5(X, east), a6(X, south).
label(_, no).
"""
TIMER = """
main :- cputime(A), forall(row(X), label(X, _)), cputime(B), T is B - A, print(T).
cputime(T) :- statistics(cputime, T).
"""


def run() -> None:
    frame = planted.nominal(ROWS)
    ours = seconds(lambda: cl.load(frame).learn("id3"), runs=5)
    speedup("id3", ours, "LightGBM", seconds(lambda: peers.lightgbm_tree(frame), runs=5), 2)
    speedup("id3", ours, "scikit-learn", seconds(lambda: peers.sklearn_tree(frame), runs=1), 10)
    text = frame.astype("str")
    ours = seconds(lambda: cl.load(text).learn("id3"))
    speedup("id3 on text columns", ours, "LightGBM", seconds(lambda: peers.lightgbm_tree(text)), 2)
    _memory(frame)
    if has("swipl"):
        with tempfile.TemporaryDirectory() as folder:
            _predict(frame, Path(folder))


def _memory(frame: pd.DataFrame) -> None:
    base = cl.load(frame)
    peak = peak_bytes(lambda: base.learn("id3"))
    tree, table = base.model.learned.model, base.knowledge.state.problem.table
    kept = tree.nodes.nbytes + tree.branches.nbytes + tree.totals.nbytes
    coded = sum(column.nbytes for column in (*table.columns, table.labels))
    within("memory beyond the tree", (peak - kept) / coded, "times the coded table", 3)


def _predict(frame: pd.DataFrame, folder: Path) -> None:
    features = frame.drop(columns="label")
    model = cl.loads(f"concept(row({', '.join(features)})).{RULES}").model
    facts = "".join(f"row(row({','.join(row)})).\n" for row in features.astype(object).to_numpy())
    (folder / "model.pl").write_text(model.export("prolog") + TIMER + facts)
    prolog = float(output("swipl", "-O", "-g", "main", "-t", "halt", folder / "model.pl"))
    speedup("predict", seconds(lambda: model.predict(features)), "SWI-Prolog", prolog, 5)
