"""Help, the version, completion and the lessons."""

import os
import shlex
import subprocess
import sys
import tomllib

import pytest

from conceptlearn.cli.commands import conceptlearn
from tests.support.command import EXAMPLES, ROOT, run


def help_examples(*command):
    lines = run(*command, "--help").out.partition("Example")[2].splitlines()[1:]
    return [shlex.split(line) for line in lines]


@pytest.mark.parametrize("name", sorted(set(conceptlearn.commands) - {"learners", "completion"}))
def test_help_has_examples_that_the_command_accepts(name):
    examples = help_examples(name)
    assert examples
    for program, command, *arguments in examples:
        assert (program, command) == ("conceptlearn", name)
        own = arguments[: arguments.index(">")] if ">" in arguments else arguments
        conceptlearn.commands[name].make_context(name, own)


def test_the_version_is_that_of_the_project():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert run("--version") == (0, f"conceptlearn, version {version}\n", "")


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_other_shells_get_a_script_of_their_own(shell):
    assert f"_CONCEPTLEARN_COMPLETE={shell}_complete" in run("completion", shell).out


@pytest.mark.parametrize(
    ("words", "completed"),
    [("wor", "worked"), ("worked --mit", "--mitchell"), ("learn a --learner naive", "naive_bayes")],
)
def test_bash_completes_commands_options_and_learners(tmp_path, words, completed):
    program = tmp_path / "conceptlearn"
    program.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m conceptlearn "$@"\n')
    program.chmod(0o755)
    script = f"""{run("completion", "bash").out}
        COMP_WORDS=(conceptlearn {words}) COMP_CWORD={len(words.split())}
        _conceptlearn_completion conceptlearn
        echo "${{COMPREPLY[@]}}"
    """
    env = os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    assert subprocess.check_output(["bash", "-c", script], env=env, text=True) == f"{completed}\n"


def test_every_lesson_is_listed():
    listed = [line.split()[0] for line in run("examples").out.splitlines()]
    assert listed == sorted(path.name for path in EXAMPLES.glob("*.cl"))


def test_lessons_are_copied_and_an_edited_one_is_kept(tmp_path):
    (tmp_path / "family.cl").write_text("% mine")
    status, _, err = run("examples", tmp_path)
    assert status == 0 and "family.cl is there already" in err
    assert (tmp_path / "family.cl").read_text() == "% mine"
    for name in "play_tennis.cl", "play_tennis.csv", "shop/orders.csv":
        assert (tmp_path / name).read_bytes() == (EXAMPLES / name).read_bytes()


def test_the_proof_in_the_help_can_be_drawn(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("examples", ".")
    (example,) = (words for words in help_examples("draw") if "proof" in words)
    assert run(*example[1:]).status == 0
    assert "parent(dan, gil)" in (tmp_path / "proof.svg").read_text()


def test_a_folder_among_the_lessons_is_passed_over(tmp_path, monkeypatch):
    (tmp_path / "lessons" / ".ipynb_checkpoints").mkdir(parents=True)
    (tmp_path / "lessons" / "one.cl").write_text("% One.")
    monkeypatch.setattr("conceptlearn.cli.setting_up.files", lambda _: tmp_path / "lessons")
    assert run("examples", tmp_path / "copy").status == 0
    assert os.listdir(tmp_path / "copy") == ["one.cl"]
