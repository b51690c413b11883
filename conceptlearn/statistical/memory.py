"""Learning by remembering: a model that keeps its examples, and finds the nearest ones."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Self

import numpy as np

from conceptlearn.data.table import Array, Table, code_type
from conceptlearn.errors import plural
from conceptlearn.logic.terms import Struct, struct
from conceptlearn.statistical.arrays import CELLS_IN_THE_CACHE, ArrayModel, in_slices, map_slices
from conceptlearn.statistical.encoder import Encoder, rounded

if TYPE_CHECKING:
    from sklearn.neighbors import NearestNeighbors

NEIGHBOURS_SHOWN = 20
# Starting threads takes as long as finding the neighbours of some hundreds of points.
POINTS_WORTH_THREADS = 500
# Nominal values give few different distances, and one wide search is cheaper than two.
TIES_AMONG_NOMINALS = 24
_INDEXES = ("auto", "kd_tree", "brute")


@dataclass(eq=False, repr=False)
class Memory(ArrayModel):
    """The examples themselves. `k` is 0 where all of them count."""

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
    def neighbours(self) -> int:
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

    def nearest(self, points: Array) -> tuple[Array, Array]:
        """The distances and the rows of each point's neighbours. With `k`, the nearest is first."""
        from scipy.spatial.distance import cdist

        if self.k and len(points):
            ties_expected = TIES_AMONG_NOMINALS if all(self.encoder.codes) else 0
            rows = self._nearest_rows(points, self.k + 1 + ties_expected)
            return self._distances(points, rows), rows
        distances = cdist(points, self.points)
        return distances, np.broadcast_to(np.arange(len(self.points)), distances.shape)

    def _nearest_rows(self, points: Array, asked: int) -> Array:
        """The earlier example wins a tie. The library's choice varies with the other points."""
        asked = min(asked, len(self.points))
        self._search.n_jobs = -1 if len(points) >= POINTS_WORTH_THREADS else 1
        rows = self._search.kneighbors(points, asked, return_distance=False)
        distances = self._distances(points, rows).astype(np.float32)  # Rounding is no difference.
        order = np.lexsort((rows, distances))
        rows, distances = (np.take_along_axis(part, order, 1) for part in (rows, distances))
        nearest: Array = rows[:, : self.k]
        may_go_on = distances[:, self.k - 1] == distances[:, -1]
        if asked < len(self.points) and may_go_on.any():
            different, kinds = np.unique(points[may_go_on], axis=0, return_inverse=True)
            wider = partial(self._nearest_rows, asked=8 * asked)
            nearest[may_go_on] = map_slices(wider, different, 8 * asked)[kinds]
        return nearest

    def _distances(self, points: Array, rows: Array) -> Array:
        def of(some: Array) -> Array:
            differences = self.points.take(rows[some], axis=0)
            differences -= points[some, None]
            return np.asarray(np.einsum("pkf,pkf->pk", differences, differences) ** 0.5)

        width = rows.shape[1] * points.shape[1]
        return map_slices(of, np.arange(len(points)), width, CELLS_IN_THE_CACHE)

    def reasons(self, table: Table) -> Iterator[list[Struct]]:
        example = cache(lambda row: (self.examples.instance(row), self.examples.label(row)))
        few = replace(self, k=NEIGHBOURS_SHOWN) if self.neighbours > NEIGHBOURS_SHOWN else self
        for points in in_slices(self.encoder.encode(table), few.neighbours):
            for distances, rows in zip(*few.nearest(points), strict=True):
                order = np.argsort(distances, kind="stable")
                pairs = zip(rows[order].tolist(), distances[order].tolist(), strict=True)
                yield [struct("neighbour", *example(row), rounded(far)) for row, far in pairs]

    def summary(self) -> list[str]:
        scope = f"the nearest {self.k}" if self.k else "all"
        return [f"{self.noun.capitalize()} over {scope} of {plural(len(self.labels), 'example')}."]
