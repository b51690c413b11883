"""Instance-based learning: a model that stores its examples and searches for the nearest."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Self

import numpy as np

from conceptlearn.data.table import Array, Table, code_type
from conceptlearn.errors import plural
from conceptlearn.logic.terms import Struct, struct
from conceptlearn.statistical.arrays import (
    CELLS_PER_CACHED_BATCH,
    ArrayModel,
    map_batches,
    row_batches,
)
from conceptlearn.statistical.encoder import Encoder, round_significant

if TYPE_CHECKING:
    from sklearn.neighbors import NearestNeighbors

NEIGHBOURS_SHOWN = 20
# Starting threads takes as long as finding the neighbours of some hundreds of points.
MIN_POINTS_FOR_THREADS = 500
# Nominal data has many tied distances, so extra neighbours are fetched to save a second search.
# Speed only.
EXTRA_NEIGHBOURS_FOR_TIES = 24
# A search that ends within a tie is repeated for this many times the neighbours. Speed only.
WIDENING_FACTOR = 8
_INDEXES = ("auto", "kd_tree", "brute")


@dataclass(eq=False, repr=False)
class InstanceBasedModel(ArrayModel):
    """The stored examples, with a nearest-neighbour search. A `k` of 0 means all examples."""

    encoder: Encoder
    cells: Array
    labels: Array
    k: int
    index: int

    @classmethod
    def of(
        cls, table: Table, encoder: Encoder, k: int | None, index: str = "auto", **rest: float
    ) -> Self:
        cells = np.array(table.columns, float)
        k = min(k or 0, len(table))
        return cls(table.schema, encoder, cells, table.labels, k, _INDEXES.index(index), **rest)

    @property
    def neighbour_count(self) -> int:
        return self.k or len(self.labels)

    @cached_property
    def examples(self) -> Table:
        pairs = zip(self.schema.attributes, self.cells, strict=True)
        columns = tuple(cells.astype(code_type(a), copy=False) for a, cells in pairs)
        labels = self.labels.astype(code_type(self.schema.target), copy=False)
        return Table(self.schema, columns, labels)

    @cached_property
    def points(self) -> Array:
        return self.encoder.encode(self.examples)

    @cached_property
    def _search(self) -> NearestNeighbors:
        from sklearn.neighbors import NearestNeighbors

        return NearestNeighbors(algorithm=_INDEXES[self.index]).fit(self.points)

    def nearest_neighbours(self, points: Array) -> tuple[Array, Array]:
        """The distances and the rows of each point's neighbours. With `k`, the nearest is first."""
        from scipy.spatial.distance import cdist

        if self.k and len(points):
            ties_expected = EXTRA_NEIGHBOURS_FOR_TIES if all(self.encoder.codes) else 0
            rows = self._nearest_rows(points, self.k + 1 + ties_expected)
            return self._distances(points, rows), rows
        distances = cdist(points, self.points)
        return distances, np.broadcast_to(np.arange(len(self.points)), distances.shape)

    def _nearest_rows(self, points: Array, wanted: int) -> Array:
        """The rows of the k nearest examples, from a search for `wanted` of them.

        The earlier example wins a tie, because scikit-learn's choice depends on the other queries.
        """
        wanted = min(wanted, len(self.points))
        self._search.n_jobs = -1 if len(points) >= MIN_POINTS_FOR_THREADS else 1
        rows = self._search.kneighbors(points, wanted, return_distance=False)
        # Single precision makes distances that differ only by rounding compare as ties.
        distances = self._distances(points, rows).astype(np.float32)
        order = np.lexsort((rows, distances))
        rows, distances = (np.take_along_axis(part, order, 1) for part in (rows, distances))
        nearest: Array = rows[:, : self.k]
        tie_is_cut_off = distances[:, self.k - 1] == distances[:, -1]
        if wanted < len(self.points) and tie_is_cut_off.any():
            unique_points, inverse = np.unique(points[tie_is_cut_off], axis=0, return_inverse=True)
            wider = WIDENING_FACTOR * wanted
            search = partial(self._nearest_rows, wanted=wider)
            nearest[tie_is_cut_off] = map_batches(search, unique_points, wider)[inverse]
        return nearest

    def _distances(self, points: Array, rows: Array) -> Array:
        def batch_distances(batch: Array) -> Array:
            differences = self.points.take(rows[batch], axis=0)
            differences -= points[batch, None]
            return np.asarray(np.einsum("pkf,pkf->pk", differences, differences) ** 0.5)

        width = rows.shape[1] * points.shape[1]
        return map_batches(batch_distances, np.arange(len(points)), width, CELLS_PER_CACHED_BATCH)

    def reasons(self, table: Table) -> Iterator[list[Struct]]:
        example = cache(lambda row: (self.examples.instance(row), self.examples.label(row)))
        has_too_many = self.neighbour_count > NEIGHBOURS_SHOWN
        shown = replace(self, k=NEIGHBOURS_SHOWN) if has_too_many else self
        for points in row_batches(self.encoder.encode(table), shown.neighbour_count):
            for distances, rows in zip(*shown.nearest_neighbours(points), strict=True):
                order = np.argsort(distances, kind="stable")
                pairs = zip(rows[order].tolist(), distances[order].tolist(), strict=True)
                yield [
                    struct("neighbour", *example(row), round_significant(distance))
                    for row, distance in pairs
                ]

    def summary(self) -> list[str]:
        scope = f"the nearest {self.k}" if self.k else "all"
        return [f"{self.noun.capitalize()} over {scope} of {plural(len(self.labels), 'example')}."]
