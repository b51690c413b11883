"""The tutorial notebook, the cell magic, and results as frames."""

import nbformat
import pytest
from nbclient import NotebookClient

import conceptlearn
from conceptlearn.repl.magic import run_cell
from tests.support.command import EXAMPLES

TUTORIAL = EXAMPLES / "tutorial.ipynb"


def test_the_tutorial_is_stored_without_outputs():
    assert not any(cell.get("outputs") for cell in nbformat.read(TUTORIAL, 4).cells)


def test_the_tutorial_runs_in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    notebook = nbformat.read(TUTORIAL, 4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = {cell.id: cell.outputs for cell in notebook.cells if cell.cell_type == "code"}
    assert not [o for cell in outputs.values() for o in cell if o.get("name") == "stderr"]
    printed = {name: "".join(o.get("text", "") for o in cell) for name, cell in outputs.items()}
    shown = {name: cell[-1].get("data") for name, cell in outputs.items() if cell}
    assert "H = day(sunny, warm, _, strong, _, _)" in printed["sport"]  # Mitchell, figure 2.3.
    assert "Yes = 3, All = 6" in printed["vote"]  # Mitchell, table 2.6, instance C.
    assert "6 hypotheses" in shown["space"]["text/html"]
    assert "sky = sunny" in shown["lattice"]["image/svg+xml"]
    assert "<td>outlook is overcast</td>" in shown["tree"]["text/html"]
    assert "outlook is overcast" in shown["rules"]["text/html"]
    assert "<td>naive_bayes</td>" in shown["evaluation"]["text/html"]
    assert "0.940" in shown["worked"]["text/markdown"]


def test_a_cell_that_builds_on_another_leaves_it_as_it_was():
    variables = {}
    run_cell(variables, "first", "p(1).")
    for _ in range(2):
        run_cell(variables, "second from first", "p(2).")
    assert list(variables["first"].query("p(X)")) == [{"X": 1}]
    assert list(variables["second"].query("p(X)")) == [{"X": 1}, {"X": 2}]


@pytest.mark.parametrize(
    ("line", "cell", "words"),
    [("kb", "p(1).\na b.", "cell:2"), ("kb from nowhere", "p(1).", "%%cl NAME from OTHER")],
)
def test_a_faulty_cell_says_why_and_binds_nothing(capsys, line, cell, words):
    run_cell(variables := {}, line, cell)
    assert variables == {} and words in capsys.readouterr().err


@pytest.mark.parametrize("method", ["to_pandas", "to_polars"])
def test_rules_and_evaluations_become_frames(method):
    base = conceptlearn.load(EXAMPLES / "play_tennis.csv")
    model = base.learn("id3")
    rules = getattr(model, method)()
    assert sorted(n for n in rules["support"] if n) == [2, 2, 3, 3, 4]  # Mitchell, figure 3.1.
    scores = getattr(model.evaluate(EXAMPLES / "play_tennis.csv"), method)()
    assert list(scores["accuracy"]) == [1]


def test_a_repr_says_what_the_object_holds():
    base = conceptlearn.load(EXAMPLES / "enjoy_sport.cl")
    assert repr(base) == "<knowledge base with 4 examples of 6 attributes>"
    assert "6 hypotheses" in repr(base.learn("candidate_elimination"))
    assert "accuracy" in repr(base.evaluate("find_s", folds=2))
