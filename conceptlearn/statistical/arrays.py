"""Models that are saved as arrays, and that answer for a slice of the rows at a time."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, fields
from typing import Self, get_type_hints

import numpy as np

from conceptlearn.data.schema import Schema
from conceptlearn.data.table import Array, Table
from conceptlearn.data.words import number_in
from conceptlearn.logic.printing import plain_text
from conceptlearn.logic.terms import Term
from conceptlearn.model.parts import Parts, PartsModel, pack
from conceptlearn.statistical.encoder import Encoder

CELLS_IN_THE_CACHE = 50_000
CELLS_AT_A_TIME = 4_000_000


@dataclass(eq=False, repr=False)
class ArrayModel(PartsModel):
    """Its fields after the schema are arrays, numbers or an encoder. They are the saved format."""

    schema: Schema

    @property
    def _encoder(self) -> Encoder | None:
        return getattr(self, "encoder", None)

    @property
    def reads(self) -> Collection[int]:
        return set(self._encoder.positions) if self._encoder else super().reads

    def can_place(self, position: int, value: Term) -> bool:
        """A point may lie between 0 and 1, or beyond."""
        is_number = number_in(plain_text(value)) is not None
        is_boolean = self.schema.attributes[position].is_boolean
        return (
            bool(self._encoder and position in self._encoder.numeric_positions)
            and is_boolean
            and is_number
        )

    def parts(self) -> dict[str, Term]:
        arrays = {}
        for field in fields(self)[1:]:
            part = getattr(self, field.name)
            arrays[field.name] = part.to_array() if isinstance(part, Encoder) else np.asarray(part)
        return pack(**arrays)

    @classmethod
    def restore(cls, schema: Schema, parts: Parts) -> Self:
        kinds = get_type_hints(cls)
        return cls(schema, *(_restored(kinds[f.name], parts[f.name]) for f in fields(cls)[1:]))


def _restored(kind: type, array: Array) -> object:
    if kind is Encoder:
        return Encoder.from_array(array)
    return kind(array.item()) if kind in (int, float, bool) else array


def example_at(examples: Table, row: int) -> Term:
    """A reopened model has no examples, and names them by their numbers."""
    return examples.instance(row) if len(examples) else row + 1


def in_slices(points: Array, width: int, cells: int = CELLS_AT_A_TIME) -> Iterator[Array]:
    """Few enough rows at a time that a table of them by `width` has about so many cells."""
    step = cells // max(width, 1) + 1
    return (points[start : start + step] for start in range(0, max(len(points), 1), step))


def map_slices(
    function: Callable[[Array], Array], points: Array, width: int, cells: int = CELLS_AT_A_TIME
) -> Array:
    return np.concatenate([function(part) for part in in_slices(points, width, cells)])
