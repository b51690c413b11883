"""The base class of models that are saved as arrays, and helpers for predicting in batches."""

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

# 400 kB of floats, so that repeated passes over a batch stay in the processor's cache.
CELLS_PER_CACHED_BATCH = 50_000
# 32 MB of floats. Larger batches mean fewer NumPy calls, but more memory.
CELLS_PER_BATCH = 4_000_000


@dataclass(eq=False, repr=False)
class ArrayModel(PartsModel):
    """A model whose fields, after the schema, are arrays, numbers or an encoder.

    The names of the fields are the saved format, so renaming one breaks saved models.
    """

    schema: Schema

    @property
    def _encoder(self) -> Encoder | None:
        return getattr(self, "encoder", None)

    @property
    def reads(self) -> Collection[int]:
        return set(self._encoder.positions) if self._encoder else super().reads

    def can_place(self, position: int, value: Term) -> bool:
        """Accept any number for a Boolean attribute that is encoded as the number 0 or 1."""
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
        return cls(schema, *(_restore_field(kinds[f.name], parts[f.name]) for f in fields(cls)[1:]))


def _restore_field(kind: type, array: Array) -> object:
    if kind is Encoder:
        return Encoder.from_array(array)
    return kind(array.item()) if kind in (int, float, bool) else array


def example_at(examples: Table, row: int) -> Term:
    """The example in a row, or its number if the model was loaded without its examples."""
    return examples.instance(row) if len(examples) else row + 1


def row_batches(points: Array, width: int, cells: int = CELLS_PER_BATCH) -> Iterator[Array]:
    """Split the rows into batches of about `cells` cells, at `width` cells for each row."""
    step = cells // max(width, 1) + 1
    return (points[start : start + step] for start in range(0, max(len(points), 1), step))


def map_batches(
    function: Callable[[Array], Array], points: Array, width: int, cells: int = CELLS_PER_BATCH
) -> Array:
    return np.concatenate([function(part) for part in row_batches(points, width, cells)])
