"""Timing, memory, and the lines that report them."""

import shutil
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("conceptlearn"))
EXAMPLES = Path(__file__).parent.parent / "examples"
# A child's peak memory counts its parent's, so a small process starts the command.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(status, time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def seconds(job: Callable[[], object], runs: int = 3) -> float:
    """The best of some runs. With several, the first also warms caches and compiled code."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def output(*command: object) -> str:
    return subprocess.run(
        list(map(str, command)), check=True, capture_output=True, text=True
    ).stdout


def peak_bytes(job: Callable[[], object]) -> int:
    """The most that Python and NumPy held at once, beyond what they held before."""
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def resident_megabytes(module: str, call: str) -> float:
    """The peak size of a new process that calls one function, with all that it imports."""
    peak = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    return int(output(sys.executable, "-c", f"import {module} as m; m.{call}; {peak}")) / 1024


def whole_process(*command: object) -> tuple[float, float] | None:
    """A command's seconds and peak megabytes, or None if it refuses the job."""
    status, spent, kilobytes = output(sys.executable, "-S", "-c", _LAUNCHER, *command).split()
    if status not in ("0", "2"):
        raise RuntimeError(f"{command} ended with status {status}")
    return (float(spent), int(kilobytes) / 1024) if status == "0" else None


def has(program: str) -> bool:
    if not (found := shutil.which(program)):
        print(f"  {program} is not installed, so it is left out")
    return bool(found)


def speedup(job: str, ours: float, peer: str, theirs: float, goal: float | None = None) -> None:
    ratio = theirs / ours
    aim = f"  (goal {goal:.3g}x: {'met' if ratio >= goal else 'MISSED'})" if goal else ""
    print(f"  {job}: {ours:.3f} s; {peer}: {theirs:.3f} s; {ratio:.3g}x its speed{aim}", flush=True)


def within(what: str, value: float, unit: str, most: float | None = None) -> None:
    aim = f"  (goal at most {most:g}: {'met' if value <= most else 'MISSED'})" if most else ""
    print(f"  {what}: {value:.3g} {unit}{aim}", flush=True)
