"""Tables as the commands read and write them."""

import csv
import io
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.data.loading import CLEAN, EXPECTED, columns
from tests.support.command import ROOT, run, run_process

TRAINING = "code,size,c\n" + "01,1.5,p\n1,1.5,q\n01,9,r\n1,9,r\n" * 3
ESCAPE = "\x1b[31m"


@pytest.fixture
def model(write):
    assert run("learn", write(TRAINING), "--learner", "id3", "-o", "m.cl").status == 0
    return "m.cl"


def rows_of(result):
    assert result.status == 0, result.err
    return list(csv.reader(io.StringIO(result.out)))


@pytest.mark.parametrize(
    "text",
    [
        "code,size\n01,1\n1,1\n1,10\n",
        "note,Size,c,code\nu,1,r,01\nv,1,r,1\nw,10,p,1\n",
        "code;size\n01;1,5\n1;1,5\n1;9,5\n",
    ],
)
def test_predict_finds_columns_by_name_and_types_them_as_the_model(text, model, write):
    rows = rows_of(run("predict", model, write(text)))
    assert [row[-1] for row in rows] == ["prediction", "p", "q", "r"]


def test_predict_takes_columns_without_names_in_order(model, write):
    rows = rows_of(run("predict", model, write("01,1\n1,1\n"), "--no-header"))
    assert [row[-1] for row in rows[1:]] == ["p", "q"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("code,other\n01,1\n", "the model needs a column 'size'"),
        ("code,size\n01,big\n", "t.csv:2: 'big' is not a number"),
    ],
)
def test_predict_refuses_what_the_model_cannot_read(text, cause, model, write):
    result = run("predict", model, write(text))
    assert (result.status, result.out) == (2, "")
    assert cause in result.err


def test_predict_keeps_an_earlier_prediction(model, write):
    rows = rows_of(run("predict", model, write("code,size,prediction\n01,1,old\n")))
    assert rows == [["code", "size", "old_prediction", "prediction"], ["01", "1", "old", "p"]]


@pytest.mark.parametrize("formula", ["=1+1", "+A1", "-A1", "@SUM(A1)"])
def test_no_cell_that_is_written_is_a_formula(formula, write):
    name = write(f"{formula},n,c\n{formula}0,-1.5,{formula}1\n")
    run("learn", name, "-o", "m.cl")
    assert rows_of(run("predict", "m.cl", name)) == [
        [f"'{formula}", "n", "c", "prediction"],
        [f"'{formula}0", "-1.5", f"'{formula}1", f"'{formula}1"],
    ]


@pytest.mark.parametrize(
    "command",
    [
        "describe t.csv",
        "describe t.csv --target absent",
        "learn t.csv --learner id3 --trace",
        "learn t.csv --learner candidate_elimination --trace",
        "evaluate t.csv --folds 2",
        "query t.csv example(X,Y)",
        "predict m.cl t.csv --explain",
        "simplify m.cl",
    ],
)
def test_no_output_holds_a_terminal_escape(command, write):
    write(f"{ESCAPE}x,{ESCAPE}c\n" + f"{ESCAPE}u,{ESCAPE}p\n\x9bv,q\n" * 4)
    run("learn", "t.csv", "--learner", "id3", "-o", "m.cl")
    positive = ["--positive", "q"] * ("candidate" in command)
    _, out, err = run(*command.split(), *positive)
    assert "31m" in out + err
    assert not {"\x1b", "\x9b"} & set(out + err)


def test_describe_gives_the_type_gaps_and_range_of_each_column(write):
    lines = [" ".join(line.split()) for line in run("describe", write(CLEAN)).out.splitlines()]
    assert lines[0] == "4 examples of 3 attributes:"
    assert lines[3:] == [
        "price numeric 1 3 -12.5 to 1250.5",
        "sold date 0 4 '2023-11-28' to '2024-03-09'",
        "buy nominal (target) 0 2 yes (2), no (2)",
    ]


def test_the_starting_file_reads_the_table_with_the_same_options(write):
    name = write("id;c;n;day;k\n1;p;1.234;01/02/2024;7\n2;q;none;03/04/2024;8\n")
    options = "--target c --ignore id --decimal , --dates mdy --missing none --nominal k"
    Path("work").mkdir()
    assert run("describe", name, *options.split(), "-o", "work/start.cl").status == 0
    assert columns("work/start.cl") == [
        ("n", "numeric", [1234, "?"]),
        ("day", "date", ["2024-01-02", "2024-03-04"]),
        ("k", "nominal", [7, 8]),
        ("c", "nominal", ["p", "q"]),
    ]
    assert run("run", "work/start.cl").status == 0


def test_the_starting_file_for_standard_input_holds_the_examples(tmp_path):
    assert run_process("describe", "-", "-o", tmp_path / "start.cl", stdin=CLEAN).status == 0
    assert columns(tmp_path / "start.cl") == EXPECTED


def test_the_input_is_never_overwritten(write):
    assert run("describe", write(CLEAN), "-o", "t.csv").status == 2
    assert Path("t.csv").read_text("utf-8") == CLEAN


@pytest.fixture
def endless(tmp_path):
    """The command, once it has begun to print answers without end."""
    (program := tmp_path / "p.cl").write_text("a.")
    command = [sys.executable, "-m", "conceptlearn", "query", program, "between(1, inf, X)"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=ROOT,
        # A test run in the background would pass on that Ctrl-C is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert os.read(process.stdout.fileno(), 5) == b"X = 1"
        yield process
        process.kill()


def test_ctrl_c_ends_quietly(endless):
    endless.send_signal(signal.SIGINT)
    _, err = endless.communicate(timeout=60)
    assert (endless.returncode, err.strip()) == (130, b"")


def test_a_closed_pipe_ends_quietly(endless):
    endless.stdout.close()
    assert (endless.wait(60), endless.stderr.read()) == (-signal.SIGPIPE, b"")
