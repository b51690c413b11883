"""Models that are not made of clauses. They print as a summary, and are saved as arrays.

An array is `array(Shape, Text)`, where the text lists its numbers. One atom reads far faster than
a list of a million numbers would.
"""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

import numpy as np

from conceptlearn.data.schema import MAX_EXACT
from conceptlearn.data.table import Array
from conceptlearn.logic.terms import Struct, Term, make_list, split_list, struct
from conceptlearn.model.blocks import Block, Grid, Verbatim
from conceptlearn.model.declaring import fact
from conceptlearn.model.grid import aligned
from conceptlearn.model.model import Model
from conceptlearn.model.saving import Origin, background_lines, schema_lines

type Parts = Mapping[str, Array]


class PartsModel(Model):
    @abstractmethod
    def parts(self) -> dict[str, Term]:
        """Its arrays, as `pack` gives them."""

    @abstractmethod
    def summary(self) -> Sequence[str | list[str]]:
        """Lines of text, and lists, which are the rows of one table."""

    def lines(self, most_rules: int | None = None) -> list[str]:
        summary = self.summary()
        rows = [row for row in summary if isinstance(row, list)]
        table = iter(aligned(rows, right=range(1, max(map(len, rows), default=0))))
        return [line if isinstance(line, str) else next(table) for line in summary]

    def blocks(self, most_rules: int) -> Iterator[Block]:
        for are_rows, group in groupby(self.summary(), lambda line: isinstance(line, list)):
            lines = list(group)
            yield Grid(lines) if are_rows else Verbatim(list(map(str, lines)))

    def saved_lines(self, origin: Origin) -> Iterator[str]:
        yield from schema_lines(self.schema)
        if self.schema.has_derived:
            yield from background_lines(origin.database)
        yield from self._part_lines(origin)

    def session_lines(self, origin: Origin) -> Iterable[str]:
        return super().session_lines(origin) if origin.options else self._part_lines(origin)

    def _part_lines(self, origin: Origin) -> Iterator[str]:
        yield fact(struct("model", origin.learner), ":- ")
        yield from (fact(struct("model_part", *part)) for part in self.parts().items())


def pack(**arrays: Array) -> dict[str, Term]:
    return {
        name: struct("array", make_list(array.shape), _text(array))
        for name, array in arrays.items()
    }


def _text(array: Array) -> str:
    numbers = array.astype(float).ravel()
    if (np.abs(numbers) < MAX_EXACT).all() and (numbers == numbers.round()).all():
        numbers = numbers.astype(int)
    return " ".join(map(repr, numbers.tolist()))


def unpack(facts: Iterable[tuple[Term, ...]]) -> Parts:
    """Raises ValueError or TypeError if the facts are not arrays."""
    parts = {}
    for name, term in facts:
        match term:
            case Struct("array", (shape, str(text))):
                sizes = [int(str(size)) for size in split_list(shape)[0]]
                parts[str(name)] = np.array(text.split(), float).reshape(sizes)
            case _:
                raise ValueError(f"{name} is not an array")
    return parts
