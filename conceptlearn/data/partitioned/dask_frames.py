"""A Dask DataFrame, whose partitions are worked on where they are."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any

from conceptlearn.data.cells import Sheet
from conceptlearn.data.frames import FRAME_NAME, frame_sheet
from conceptlearn.data.partitioned.partitions import Partitions
from conceptlearn.errors import notify, recording

# This bounds the results that wait in the caller's memory.
MAX_PARTITIONS_AT_ONCE = 1_024


@dataclass(frozen=True)
class DaskPartitions(Partitions):
    frame: Any

    @classmethod
    def of(cls, frame: Any) -> DaskPartitions:
        def read() -> Iterator[Sheet]:
            return (_sheet(n, part.compute()) for n, part in enumerate(frame.to_delayed()))

        return cls(FRAME_NAME, read, frame)

    def map[T](self, job: Callable[[int, Sheet], T]) -> Iterator[T]:
        """In waves that double, so that a job that samples asks less and less of each partition."""
        dask, parts, start = import_module("dask"), self.frame.to_delayed(), 0
        while start < len(parts):
            numbers = range(start, min(2 * start + 1, start + MAX_PARTITIONS_AT_ONCE, len(parts)))
            task = dask.delayed(partial(_run, job), name="conceptlearn", traverse=False)
            for result, notices in dask.compute(*(task(n, parts[n]) for n in numbers)):
                for notice in notices:
                    notify(notice)
                yield result
            start = numbers.stop


def _run[T](job: Callable[[int, Sheet], T], number: int, part: Any) -> tuple[T, list[str]]:
    """Notices travel with the result, since nobody reads a worker's log."""
    with recording(notices := list[str]()):
        return job(number, _sheet(number, part)), notices


def _sheet(number: int, part: Any) -> Sheet:
    return frame_sheet(part, f"partition {number}")
