"""Running inner loops: as plain Python while the work is small, and compiled once it is not.

Importing Numba and compiling cost far more than a textbook problem does, so both wait until they
pay. Either way it is the same function that runs.
"""

import gc
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, ParamSpec, TypeVar

_P = ParamSpec("_P")
_R = TypeVar("_R")
_T = TypeVar("_T")
_F = TypeVar("_F", bound=Callable[..., Any])

# Cells that the interpreter visits in about the time that loading compiled code takes.
WORK_WORTH_COMPILING = 400_000
ROWS_WORTH_THREADS = 50_000
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

_unregistered: list[Callable[..., Any]] = []
_compiling = threading.Lock()


def helper(function: _F) -> _F:
    """Mark a function that kernels call."""
    _unregistered.append(function)
    return function


class Kernel(Generic[_P, _R]):
    """A loop that Numba can compile."""

    def __init__(self, function: Callable[_P, _R]) -> None:
        self.function = function
        self._compiled: Callable[_P, _R] | None = None
        self._work = 0.0

    def sized(self, work: float) -> Callable[_P, _R]:
        """The function to call for this much work. Many small jobs add up to a large one."""
        self._work += work
        if self._work < WORK_WORTH_COMPILING:
            return self.function
        with _compiling:
            self._compiled = self._compiled or _compile(self.function)
        return self._compiled


def _compile(function: _F) -> Any:
    from numba import njit
    from numba.extending import register_jitable

    while _unregistered:
        register_jitable(error_model="numpy", _nrt=False, forceinline=True)(_unregistered.pop())
    try:
        return njit(nogil=True, cache=True, error_model="numpy")(function)
    except RuntimeError:  # No folder can be written to, so nothing can be cached.
        return njit(nogil=True, error_model="numpy")(function)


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
