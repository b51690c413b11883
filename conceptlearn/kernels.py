"""Running inner loops: as plain Python while the work is small, and compiled once it is not.

Importing Numba and compiling cost far more than a textbook problem does, so both wait until they
pay. Either way it is the same function that runs.
"""

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

_P = ParamSpec("_P")
_R = TypeVar("_R")
_T = TypeVar("_T")
_F = TypeVar("_F", bound=Callable[..., Any])

# Cells that the interpreter visits in about the time that loading compiled code takes.
WORK_WORTH_COMPILING = 400_000
SECONDS_TO_LOAD = 0.5
SECONDS_WORTH_A_WORD = 5
ROWS_WORTH_THREADS = 50_000
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

_unregistered: list[Callable[..., Any]] = []
_compiling = threading.Lock()


def helper(function: _F) -> _F:
    """Mark a function that kernels call."""
    _unregistered.append(function)
    return function


class Kernel(Generic[_P, _R]):
    """A loop that Numba can compile, which takes about `seconds` unless it has been cached."""

    def __init__(self, function: Callable[_P, _R], seconds: float = 1.0) -> None:
        self.function, self.seconds = function, seconds
        self._compiled: Callable[_P, _R] | None = None
        self._is_cached = False
        self._work = 0.0

    def sized(self, work: float) -> Callable[_P, _R]:
        """The function to call for this much work. Many small jobs add up to a large one."""
        self._work += work
        if self._work < WORK_WORTH_COMPILING:
            return self.function
        with _compiling:
            if self._compiled is None:
                self._compiled, self._is_cached = _prepared(self.function)
            if not self._is_cached:
                if self._work < WORK_WORTH_COMPILING * self.seconds / SECONDS_TO_LOAD:
                    return self.function
                self._is_cached = True
                if self.seconds > SECONDS_WORTH_A_WORD and sys.stderr and sys.stderr.isatty():
                    print("Compiling for large tables. This is done once.", file=sys.stderr)
        return self._compiled


def _prepared(function: Callable[..., Any]) -> tuple[Any, bool]:
    """What Numba will compile at its first call, and whether it seems to have done so before."""
    from numba import njit
    from numba.extending import register_jitable

    while _unregistered:
        register_jitable(error_model="numpy", _nrt=False, forceinline=True)(_unregistered.pop())
    try:
        compiled = njit(nogil=True, cache=True, error_model="numpy")(function)
    except RuntimeError:  # No folder can be written to, so nothing can be cached.
        return njit(nogil=True, error_model="numpy")(function), False
    written = Path(function.__code__.co_filename).stat().st_mtime
    indexes = Path(compiled.stats.cache_path).glob(f"*.{function.__name__}-*.nbi")
    return compiled, any(index.stat().st_mtime >= written for index in indexes)


def in_parallel(function: Callable[[_T], _R], items: Iterable[_T], rows: int) -> list[_R]:
    """Map over all cores, if `rows` says that each item is work enough."""
    if rows < ROWS_WORTH_THREADS or CORES == 1:
        return list(map(function, items))
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(CORES)
    try:
        return list(pool.map(function, items))
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def collector_paused() -> Iterator[None]:
    """While many lasting objects are made, the cycle collector would only walk them in vain."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
