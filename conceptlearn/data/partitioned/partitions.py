"""A table as a sequence of sheets, which can be gone through again and again."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, count, islice

from conceptlearn.data.cells import Sheet
from conceptlearn.errors import ConceptLearnError, Location, listing
from conceptlearn.parallel import prefetched, with_progress

# A partition has about this many cells, where its reader can choose. Chosen for speed and memory.
CELLS_IN_A_PARTITION = 3_000_000


@dataclass(frozen=True)
class Partitions:
    name: str
    read: Callable[[], Iterator[Sheet]]

    def sheets(self) -> Iterator[Sheet]:
        """All have the columns of the first."""
        first = None
        for sheet in with_progress(prefetched(self.read()), "partitions"):
            first = first or list(sheet.columns)
            yield (
                sheet.in_order(first) if sheet.columns.keys() == {*first} else _refuse(sheet, first)
            )

    def map[T](self, job: Callable[[int, Sheet], T]) -> Iterator[T]:
        """The job's result for each partition and its number, in order."""
        return map(job, count(), self.sheets())


type Rows = Sheet | Partitions


def rows_from(read: Callable[[], Iterator[Sheet]]) -> Rows:
    """A table of only one partition is just its sheet."""
    start = list(islice(sheets := read(), 2))
    if len(start) == 1:
        return start[0]
    begun = [chain(start, sheets)]  # The first pass goes on from here.
    return Partitions(start[0].name, lambda: begun.pop() if begun else read())


def partition_rows(columns: int) -> int:
    return max(CELLS_IN_A_PARTITION // max(columns, 1), 1)


def _refuse(sheet: Sheet, columns: list[str]) -> Sheet:
    different = listing(sorted(sheet.columns.keys() ^ {*columns}), 4)
    raise ConceptLearnError(
        f"this part of the table and the first do not both have {different}."
        " Give every part the same columns, each with a name.",
        sheet.locate(0) if sheet.rows else Location(sheet.name),
    )
