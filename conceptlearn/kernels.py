"""Running inner loops: as plain Python while the work is small, and compiled once it is not.

Importing Numba and compiling cost far more than a textbook problem does, so both wait until they
pay. Either way it is the same function that runs.
"""

import inspect
import sys
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

from conceptlearn.errors import notify

# Work is counted in the cells that a loop visits. Interpreting this many takes about as long as
# loading compiled code.
WORK_WORTH_COMPILING = 250_000
# A rough estimate of the cells that the interpreter visits in a second.
WORK_IN_A_SECOND = 300_000
# The work log grows by a byte for this much work, and one call logs at most this many seconds of
# it. Both keep the file small.
WORK_PER_LOG_BYTE = 50_000
MAX_SECONDS_LOGGED = 100
# A compile that is expected to take longer than this is announced on a terminal.
SECONDS_BEFORE_NOTICE = 5

_unregistered: list[Callable[..., Any]] = []
_compiling = threading.Lock()


def helper[F: Callable[..., Any]](function: F) -> F:
    """Mark a function that kernels call. Keep it in their folder, which `_source_digest` covers."""
    _unregistered.append(function)
    return function


@helper
def unsigned(number: Any) -> int:
    """Cast an index to unsigned, so that compiled code skips the check for a negative one."""
    return int(number)


class Kernel[**P, R]:
    """A loop that Numba can compile, which takes about `seconds` unless it has been cached."""

    def __init__(self, function: Callable[P, R], seconds: float = 1.0) -> None:
        self.function, self.seconds = function, seconds
        self._builds: dict[str, _Build] = {}
        self._work = 0.0

    def sized(self, work: float, variant: str = "") -> Callable[P, R]:
        """The function to call for this much work. Many small jobs add up to a large one.

        Arguments of other types need a compile of their own, so they name another `variant`.
        """
        self._work += work
        if self._work < WORK_WORTH_COMPILING:
            return self.function
        with _compiling:
            if variant not in self._builds:
                self._builds[variant] = _Build(self.function, variant)
            build = self._builds[variant]
            if not build.should_compile:
                if build.record_work(work) < WORK_IN_A_SECOND * self.seconds:
                    return self.function
                build.should_compile = True
                if self.seconds > SECONDS_BEFORE_NOTICE and sys.stderr and sys.stderr.isatty():
                    print("Compiling for large tables. This is done once.", file=sys.stderr)
        return build.compiled


class _Build:
    """A function that Numba will compile, or load from its cache, at the first call."""

    def __init__(self, function: Callable[..., Any], variant: str) -> None:
        njit = _compiler()
        # Numba's cache misses changes outside the kernel's file, so the name includes a digest.
        own = FunctionType(function.__code__, function.__globals__)
        own.__qualname__ = self.name = f"{function.__name__}_{_source_digest(function)}_{variant}"
        self.folder: Path | None = None
        self.compiled: Callable[..., Any] = njit(nogil=True, error_model="numpy")(own)
        with _cache_failure_as_notice(RuntimeError):  # Numba's error if it can write to no folder.
            self.compiled = cached = njit(nogil=True, error_model="numpy", cache=True)(own)
            self.folder = Path(cached.stats.cache_path)
            # Numba saves during the first call, and has no option to go on if that fails.
            cached._cache.save_overload = _cache_failure_as_notice()(cached._cache.save_overload)
        written = Path(inspect.getfile(function)).stat().st_mtime
        indexes = self.folder.glob(f"*.{self.name}-*.nbi") if self.folder else ()
        self.should_compile = any(index.stat().st_mtime >= written for index in indexes)
        self._work = 0.0

    def record_work(self, work: float) -> float:
        """Add to the work done uncompiled, and return the total over all runs.

        The total is kept as the length of a log file. Without it, a mid-sized job that is run again
        and again would never be compiled.
        """
        self._work += work
        if self.folder:
            with _cache_failure_as_notice(), (self.folder / f"{self.name}.work").open("ab") as log:
                logged = min(work, MAX_SECONDS_LOGGED * WORK_IN_A_SECOND)
                log.write(b"." * int(logged // WORK_PER_LOG_BYTE))
                return max(self._work, log.tell() * WORK_PER_LOG_BYTE)
        return self._work


@contextmanager
def _cache_failure_as_notice(failure: type[Exception] = OSError) -> Iterator[None]:
    try:
        yield
    except OSError, failure:
        _notify_uncached()


@cache  # Once for all kernels.
def _notify_uncached() -> None:
    notify(
        "compiled code could not be cached, so later runs will be slow to start too. Free some disk"
        " space, or set NUMBA_CACHE_DIR to a folder that can be written to."
    )


def _compiler() -> Any:
    """Numba's decorator, once it has been told of all that kernels call."""
    from numba import njit
    from numba.extending import overload, register_jitable

    while _unregistered:
        if (function := _unregistered.pop()) is unsigned:
            overload(unsigned)(lambda number: lambda number: np.uint64(np.int64(number)))
        else:
            register_jitable(error_model="numpy", _nrt=False, forceinline=True)(function)
    return njit


def _source_digest(function: Callable[..., Any]) -> str:
    """A checksum of all the Python files in a function's folder."""
    sources = sorted(Path(inspect.getfile(function)).parent.glob("*.py"))
    return f"{zlib.crc32(b''.join(map(Path.read_bytes, sources))):08x}"
