"""Running the `conceptlearn` command."""

import io
import os
import subprocess
import sys
import warnings
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pytest

from conceptlearn.cli import main

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"


class Result(NamedTuple):
    status: int
    out: str
    err: str


def run(*arguments, stdin="", merged=False):
    """Run the command's entry point in this process, which saves starting Python.

    With `merged`, errors stand among the output, as they do on a terminal.
    """
    out, err = io.StringIO(), io.StringIO()
    with (
        patch.object(sys, "argv", ["conceptlearn", *map(str, arguments)]),
        patch.object(sys, "stdin", io.StringIO(stdin)),
        # The entry point changes these two for the whole process.
        patch("signal.signal"),
        warnings.catch_warnings(),
        redirect_stdout(out),
        redirect_stderr(out if merged else err),
        pytest.raises(SystemExit) as stopped,
    ):
        main()
    return Result(stopped.value.code or 0, out.getvalue(), err.getvalue())


def run_process(*arguments, stdin="", python_options=()):
    """Run the command in a Python of its own."""
    done = subprocess.run(
        [sys.executable, *python_options, "-m", "conceptlearn", *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"PYTHONUTF8": "1"},
        cwd=ROOT,
        timeout=120,
    )
    return Result(done.returncode, done.stdout, done.stderr)
