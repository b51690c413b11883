"""No output replaces an input or a read-only file, and no option is dropped."""

import subprocess
import sys
from pathlib import Path

import pytest

import conceptlearn as cl
from tests.support.command import run

FILES = {
    "t.csv": "a,c\n" + "x,p\ny,q\n" * 5,
    "part.cl": ":- data('t.csv').",
    "start.cl": ":- include('part.cl').",
    "d.names": "p, q.\na: x, y.\n",
    "d.data": "x,p\ny,q\n",
    "kept.cl": "% Keep this.",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)
    Path("kept.cl").chmod(0o444)
    Path("link.csv").symlink_to("t.csv")


@pytest.mark.parametrize(
    "command",
    [
        "learn start.cl -o t.csv",
        "learn start.cl -o part.cl",
        "learn t.csv -o link.csv",
        "learn d.data -o d.names",
        "describe start.cl -o t.csv",
        "report start.cl -o t.csv",
        "learn t.csv -o kept.cl",
    ],
)
def test_the_command_refuses(command):
    result = run(*command.split())
    assert result.status == 2
    assert "Choose another name" in result.err
    assert {name: Path(name).read_text() for name in FILES} == FILES


@pytest.mark.parametrize(("source", "output"), [("t.csv", "t.csv"), ("start.cl", "part.cl")])
def test_python_refuses(source, output):
    with pytest.raises(cl.ConceptLearnError, match="input file"):
        cl.load(source).learn().save(output)


def test_the_prompt_refuses_a_file_that_was_included():
    result = run("repl", "start.cl", stdin="save('part.cl').\n")
    assert "input file" in result.err
    assert Path("part.cl").read_text() == FILES["part.cl"]


def test_a_saved_model_may_be_saved_in_its_own_place():
    cl.load("t.csv").learn().save("m.cl")
    before = Path("m.cl").read_text()
    cl.load_model("m.cl").save("m.cl")
    assert Path("m.cl").read_text() == before


@pytest.mark.parametrize(
    "options",
    ["--target a --target c", "--learner id3 --learner tree", "--set seed=1 --set seed=2"],
)
def test_an_option_that_is_given_twice_is_refused(options):
    result = run("learn", "t.csv", *options.split())
    assert result.status == 2
    assert "given twice" in result.err


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_a_full_disk_gives_a_message():
    command = [sys.executable, "-m", "conceptlearn", "learn", "t.csv"]
    with open("/dev/full", "w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "no space left" in done.stderr
