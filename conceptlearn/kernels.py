"""Running inner loops: as plain Python while the work is small, and compiled once it is not.

Importing Numba and compiling cost far more than a textbook problem does, so both wait until they
pay. Either way it is the same function that runs.
"""

import inspect
import sys
import threading
import zlib
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import FunctionType
from typing import Any

from conceptlearn.errors import notify

# Work is counted in the cells that a loop visits. Interpreting this many takes about as long as
# importing Numba and compiling a short loop.
WORK_WORTH_COMPILING = 250_000
# A long kernel takes several seconds to compile, so it waits for this many times the work: about a
# second of interpreting, or a tree on 2,000 rows of 20 numbers. Chosen default.
LONG_KERNEL_FACTOR = 3
# Kernels allocate nothing, so they need not count references, which is slow on shared arrays.
_OPTIONS = {"error_model": "numpy", "_nrt": False}

_unregistered: list[Callable[..., Any]] = []
_hot: set[Callable[..., Any]] = set()
_inlined: set[Callable[..., Any]] = set()
_building = threading.Lock()


def helper[F: Callable[..., Any]](function: F) -> F:
    """Mark a function that kernels call. Keep it in their folder, which `_source_digest` covers."""
    _unregistered.append(function)
    return function


def hot_helper[F: Callable[..., Any]](function: F) -> F:
    """Mark a short helper that runs so often that LLVM should copy its code into each caller."""
    _hot.add(function)
    return helper(function)


def inlined[F: Callable[..., Any]](function: F) -> F:
    """Mark a function that is compiled as part of its caller: a kernel, or another such function.

    Numba optimises a helper anew with all that it calls, so a deep chain of them compiles slowly.
    Inlining is slow too, and pays only for a function that is called once and leads to much code.
    """
    _inlined.add(function)
    return function


def unsigned(number: Any) -> int:
    """Cast an index to unsigned, so that compiled code skips the check for a negative one."""
    return int(number)


def by_reference[T: tuple[Any, ...]](fields: T) -> T:
    """Have compiled code pass a named tuple by its address, until the calling function returns.

    Numba otherwise passes each array in it as seven words or more, and calls with hundreds of
    arguments are slow to compile and to run. The fields can then be read only by name.

    Each read goes to memory, so a hot loop should take its arrays into variables first. A function
    that reads a field is optimised for size, which compiles sooner. A loop that gains from being
    unrolled or vectorised belongs in a helper that takes only arrays and numbers.
    """
    return fields


class Kernel[**P, R]:
    """A loop that Numba can compile. It `is_long` if that takes several seconds."""

    def __init__(self, function: Callable[P, R], is_long: bool = False) -> None:
        self.function = function
        self.is_long = is_long
        self._compiled: _Compiled[P, R] | None = None
        self._work = 0.0

    def sized(self, work: float) -> Callable[P, R]:
        """The function to call for this much work. Many small jobs add up to a large one."""
        self._work += work
        if self._work < WORK_WORTH_COMPILING * (LONG_KERNEL_FACTOR if self.is_long else 1):
            return self.function
        if not _has_numba():
            return self.function
        with _building:
            self._compiled = self._compiled or _Compiled(self.function, self.is_long)
        return self._compiled


class _Compiled[**P, R]:
    """A function that Numba compiles, or loads from its cache, at the first call."""

    def __init__(self, function: Callable[P, R], is_announced: bool) -> None:
        from numba import njit

        _register_helpers()
        own = _with_inlining(function)
        # Numba's cache misses changes outside the kernel's file, so the name includes a digest.
        own.__qualname__ = f"{function.__name__}_{_source_digest(function)}"
        self._uncached: Callable[P, R] = njit(nogil=True, **_OPTIONS)(own)
        try:
            self._cached: Callable[P, R] = njit(nogil=True, cache=True, **_OPTIONS)(own)
        except RuntimeError:  # Numba's error if it can write to no folder.
            self._cached = self._uncached
            _notify_uncached()
        if is_announced:
            _announce_compiling(own)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        # Only the cache raises OSError, and before the kernel starts. If saving failed, Numba has
        # kept the code, and the second try runs it. If loading failed, that fails too.
        for _ in range(2):
            try:
                return self._cached(*args, **kwargs)
            except OSError:
                _notify_uncached()
        self._cached = self._uncached
        return self._uncached(*args, **kwargs)


@cache
def _has_numba() -> bool:
    if not (found := find_spec("numba")):
        notify(
            "Numba is not installed, so this is slow on a large table. --sample takes fewer rows."
        )
    return bool(found)


@cache  # Once for all kernels.
def _notify_uncached() -> None:
    notify(
        "compiled code could not be cached, so later runs will be slow to start too. Free some disk"
        " space, or set NUMBA_CACHE_DIR to a folder that can be written to."
    )


def _announce_compiling(function: FunctionType) -> None:
    """Say on a terminal when Numba finds no cached code for the function, and starts to compile."""
    from numba.core import event

    class Announcer(event.Listener):  # type: ignore[misc]
        def on_start(self, started: Any) -> None:
            if started.data["dispatcher"].py_func is function:
                print("Compiling for large tables. This is done once.", file=sys.stderr)

        def on_end(self, ended: Any) -> None:
            pass

    if sys.stderr and sys.stderr.isatty():
        event.register("numba:compile", Announcer())


def _register_helpers() -> None:
    """Tell Numba of all that kernels call."""
    from numba.extending import register_jitable

    _register_intrinsics()
    while _unregistered:
        function = _unregistered.pop()
        register_jitable(forceinline=function in _hot, **_OPTIONS)(function)


@cache
def _register_intrinsics() -> None:
    from conceptlearn import intrinsics

    intrinsics.define_unsigned(unsigned)
    intrinsics.define_by_reference(by_reference)


def _with_inlining(function: Callable[..., Any]) -> FunctionType:
    """A copy of a function, in which Numba will inline the calls of those marked `inlined`."""
    from numba import njit

    names = dict(function.__globals__)
    for name in function.__code__.co_names:
        if inspect.isfunction(callee := names.get(name)) and callee in _inlined:
            names[name] = njit(inline="always")(_with_inlining(callee))
    return FunctionType(function.__code__, names)


def _source_digest(function: Callable[..., Any]) -> str:
    """A checksum of the Python files in a function's folder, and of those that compile it."""
    here = Path(__file__)
    sources = sorted(Path(inspect.getfile(function)).parent.glob("*.py"))
    sources += [here, here.with_name("intrinsics.py")]
    return f"{zlib.crc32(b''.join(map(Path.read_bytes, sources))):08x}"
