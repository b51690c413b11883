"""When a kernel is compiled, what it then gives, and how it copes with its cache."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import conceptlearn
from conceptlearn.kernels import LONG_KERNEL_FACTOR, WORK_WORTH_COMPILING, Kernel

KERNEL = """
from functools import partial
from conceptlearn.kernels import Kernel
from steps import step

@partial(Kernel, is_long=True)
def apply(x):
    return step(x)
"""
STEP = "from conceptlearn.kernels import helper\n@helper\ndef step(x):\n    return x + {}\n"
# Two types of argument, so two compiles.
CALLS = """
import warnings
from loop import apply
warnings.simplefilter("always")
compiled = apply.sized(float("inf"))
print(compiled is not apply.function, compiled(1), compiled(0.5))
"""


@pytest.fixture
def python(tmp_path):
    """Runs code in a new process, which has a kernel to import and a cache of its own."""
    (tmp_path / "loop.py").write_text(KERNEL)
    (tmp_path / "steps.py").write_text(STEP.format(1))
    root = Path(conceptlearn.__file__).parent.parent
    environment = os.environ | {"PYTHONPATH": str(root), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def finished(code):
        command = [sys.executable, "-B", "-c", code]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, text=True, capture_output=True, check=True
        )

    return finished


@pytest.mark.parametrize(("is_long", "factor"), [(False, 1), (True, LONG_KERNEL_FACTOR)])
def test_a_kernel_is_interpreted_until_its_work_adds_up(is_long, factor):
    kernel = Kernel(lambda: None, is_long)
    shares = [0.6, 0.3, 0.2, 0]
    chosen = [kernel.sized(share * factor * WORK_WORTH_COMPILING) for share in shares]
    assert [function is kernel.function for function in chosen] == [True, True, False, False]


def test_without_numba_a_kernel_is_interpreted(python):
    finished = python(f"import sys; sys.modules['numba'] = None{CALLS}")
    assert finished.stdout == "False 2 1.5\n" and "Numba is not installed" in finished.stderr


def test_cached_code_is_renewed_when_a_helper_changes(python, tmp_path):
    assert python(CALLS).stdout == "True 2 1.5\n"
    (tmp_path / "steps.py").write_text(STEP.format(5))
    assert python(CALLS).stdout == "True 6 5.5\n"


def test_a_terminal_is_told_of_a_compile_but_not_of_a_load(python):
    on_a_terminal = "import sys; sys.stderr.isatty = lambda: True" + CALLS
    assert "Compiling" in python(on_a_terminal).stderr
    assert python(on_a_terminal).stderr == ""


NO_FOLDER = """
import os
def refuse(*_, **__):
    raise PermissionError
os.makedirs = refuse
"""
NO_ROOM = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"


def assert_works_with_one_notice(done):
    assert done.stdout == "True 2 1.5\n"
    assert done.stderr.count("could not be cached") == done.stderr.count("NUMBA_CACHE_DIR") == 1


@pytest.mark.parametrize("obstacle", [NO_FOLDER, NO_ROOM], ids=["no folder", "no room"])
def test_a_cache_that_cannot_be_written_costs_one_notice(python, obstacle):
    assert_works_with_one_notice(python(obstacle + CALLS))


def test_a_cache_that_cannot_be_read_costs_one_notice(python, tmp_path):
    python(CALLS)
    for path in [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]:
        path.unlink()
        path.mkdir()
    assert_works_with_one_notice(python(CALLS))


REFERENCES = """
from typing import NamedTuple
import numpy as np
from conceptlearn.kernels import Kernel, by_reference, helper, inlined, unsigned

class Fields(NamedTuple):
    is_on: bool
    cells: np.ndarray
    scale: float

@helper
def scale_cell(fields, place):
    if fields.is_on:
        fields.cells[unsigned(place)] *= fields.scale

@inlined
def scale_ends(fields):
    scale_cell(fields, 0)
    scale_cell(fields, len(fields.cells) - 1)

@Kernel
def scale_both(first, second):
    first, second = by_reference(first), by_reference(second)
    scale_ends(first)
    scale_ends(second)
    return unsigned(first.cells[0]) + second.is_on

for function in scale_both.function, scale_both.sized(float("inf")):
    first, second = Fields(True, np.array([1.0, 2, 3]), 2.5), Fields(False, np.ones(2), 7.0)
    print(function(first, second), first.cells.tolist(), second.cells.tolist())
"""


def test_tuples_passed_by_reference_keep_their_fields_and_share_their_arrays(python, tmp_path):
    (tmp_path / "references.py").write_text(REFERENCES)
    assert python("import references").stdout == "2 [2.5, 2.0, 7.5] [1.0, 1.0]\n" * 2
