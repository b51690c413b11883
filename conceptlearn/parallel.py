"""Work on many cores: in threads, or as joblib's jobs, which any of its backends can run."""

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import copy_context
from functools import partial
from itertools import islice
from typing import Any

# With fewer rows, starting threads is likely to cost more than it saves. Chosen default.
ROWS_WORTH_THREADS = 50_000
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# Work that ends sooner than this shows no progress bar.
SECONDS_BEFORE_A_BAR = 1.0


def run_jobs[T](
    function: Callable[..., T], jobs: Sequence[tuple[Any, ...]], what: str, threads: bool = False
) -> Iterator[T]:
    """Call `function` with each job's arguments, and yield the results in order.

    Unless joblib is configured, the jobs run one by one, or in threads if `threads` is set. Threads
    pay only for jobs that spend their time in kernels, which release the GIL.
    """
    if not threads and "joblib" not in sys.modules:  # Then nothing has configured it.
        return with_progress((function(*job) for job in jobs), what, len(jobs))
    from joblib import Parallel, delayed
    from joblib.parallel import get_active_backend

    backend, workers = get_active_backend()
    pool = Parallel(
        workers or (-1 if threads and not backend.nesting_level else 1),
        prefer="threads" if threads else None,
        return_as="generator" if backend.supports_return_generator else "list",
    )
    return with_progress(pool(delayed(function)(*job) for job in jobs), what, len(jobs))


def with_progress[T](items: Iterable[T], what: str, total: int | None = None) -> Iterator[T]:
    """Iterate over the items, with a progress bar on a terminal if that takes long."""
    if not _shows_progress():
        return iter(items)
    from tqdm import tqdm

    bar: Iterable[T] = tqdm(items, what, total, leave=False, delay=SECONDS_BEFORE_A_BAR)
    return iter(bar)


def prefetched[T](items: Iterator[T]) -> Iterator[T]:
    """Each item is made in another thread, while the one before it is in use."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:
        fetch = partial(copy_context().run, lambda: list(islice(items, 1)))
        coming = pool.submit(fetch)
        while fetched := coming.result():
            coming = pool.submit(fetch)
            yield fetched.pop()


def status_line() -> Any:
    """A tqdm line for work of unknown length, or None if there is no terminal."""
    if not _shows_progress():
        return None
    from tqdm import tqdm

    return tqdm(bar_format="{elapsed} {desc}", leave=False, delay=SECONDS_BEFORE_A_BAR, miniters=0)


def _shows_progress() -> bool:
    is_terminal = bool(sys.stderr and sys.stderr.isatty())
    return is_terminal and threading.current_thread() is threading.main_thread()


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause the cyclic garbage collector, which is wasted while many lasting objects are made."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def in_parallel[T, R](function: Callable[[T], R], items: Iterable[T], rows: int) -> list[R]:
    """Map `function` over the items: in threads if each has enough `rows` to work on."""
    items = list(items)
    if rows < ROWS_WORTH_THREADS or CORES == 1 or len(items) < 2:
        return list(map(function, items))
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(CORES)
    try:
        futures = [pool.submit(copy_context().run, function, item) for item in items]
        return [future.result() for future in futures]
    finally:
        pool.shutdown(cancel_futures=True)
