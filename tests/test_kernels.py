"""When a kernel is compiled, and when its cached code is used."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import conceptlearn

KERNEL = """
from functools import partial
from conceptlearn.kernels import Kernel
from steps import step

@partial(Kernel, seconds=10)
def apply(x):
    return step(x)
"""
STEP = "from conceptlearn.kernels import helper\n@helper\ndef step(x):\n    return x + {}\n"
MID_SIZED, LARGE = 2_000_000, 4_000_000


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


@pytest.fixture
def run(python):
    """Whether a new process runs the kernel compiled, and what it gives for 1."""

    def result(work, variant=""):
        call = f"f = apply.sized({work}, {variant!r}); print(f is not apply.function, f(1))"
        return python(f"from loop import apply; {call}").stdout.strip()

    return result


def test_a_mid_sized_job_waits_for_no_compile_until_runs_have_added_up(run):
    assert [run(MID_SIZED), run(MID_SIZED)] == ["False 2", "True 2"]
    assert run(MID_SIZED, variant="other") == "False 2"


def test_cached_code_serves_smaller_jobs_until_a_helper_changes(run, tmp_path):
    assert run(LARGE) == "True 2"
    for tally in (tmp_path / "cache").rglob("*.work"):
        tally.unlink()
    assert run(MID_SIZED) == "True 2"
    (tmp_path / "steps.py").write_text(STEP.format(5))
    assert run(LARGE) == "True 6"


FULL_DISK = """
import errno, os, pathlib, warnings
import numba.core.caching
from loop import apply

def full(*_, **__):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

def read_only(path, mode="r", *args, **options):
    return open(path, mode, *args, **options) if "r" in mode else full()

{}
warnings.simplefilter("always")
for variant in "ab":
    f = apply.sized({}, variant)
    print(f is not apply.function, f(1))
"""


@pytest.mark.parametrize(
    "writer",
    [
        "os.makedirs = full",
        "numba.core.caching.IndexDataCacheFile._open_for_write = full",
        "pathlib.Path.open = read_only",
    ],
    ids=["folder", "code", "tally"],
)
def test_a_full_disk_costs_only_the_cache_and_one_notice(python, writer):
    done = python(FULL_DISK.format(writer, LARGE))
    assert done.stdout == "True 2\nTrue 2\n"
    assert done.stderr.count("could not be cached") == done.stderr.count("NUMBA_CACHE_DIR") == 1
