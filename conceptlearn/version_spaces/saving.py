"""A concept is saved as the examples that decide it, and is learned again when it is opened."""

from collections.abc import Iterable, Iterator

from conceptlearn.data.table import Table
from conceptlearn.model.saving import Origin, background_lines, example_lines


def relearning_lines(origin: Origin, examples: Table, rows: Iterable[int]) -> Iterator[str]:
    yield from background_lines(origin.database)
    yield ""
    yield "% The examples that decide the model. Other positives would change nothing."
    yield from example_lines(examples, rows)
    yield origin.learning_line(":- ")
