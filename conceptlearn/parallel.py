"""Independent jobs, through joblib, so that any of its backends runs them unchanged."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

_T = TypeVar("_T")
SECONDS_BEFORE_A_BAR = 1.0


def run_jobs(
    function: Callable[..., _T], jobs: Sequence[tuple[Any, ...]], what: str, threads: bool = False
) -> Iterator[_T]:
    """The results in order. Unless joblib is configured, the jobs run one by one, or in `threads`.

    Threads pay only for jobs that spend their time in kernels, which release the lock.
    """
    from joblib import Parallel, delayed
    from joblib.parallel import get_active_backend

    backend, workers = get_active_backend()
    pool = Parallel(
        workers or (-1 if threads and not backend.nesting_level else 1),
        prefer="threads" if threads else None,
        return_as="generator" if backend.supports_return_generator else "list",
    )
    return with_progress(pool(delayed(function)(*job) for job in jobs), what, len(jobs))


def with_progress(items: Iterable[_T], what: str, total: int | None = None) -> Iterator[_T]:
    """Show a bar on a terminal, once the work has proved to be long."""
    if (
        not (sys.stderr and sys.stderr.isatty())
        or threading.current_thread() is not threading.main_thread()
    ):
        return iter(items)
    from tqdm import tqdm

    bar: Iterable[_T] = tqdm(items, what, total, leave=False, delay=SECONDS_BEFORE_A_BAR)
    return iter(bar)
