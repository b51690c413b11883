"""k nearest neighbours: the class, or the mean, of the nearest examples."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from conceptlearn.data.table import Array, Table
from conceptlearn.model.learner import Learner, Problem
from conceptlearn.model.options import option
from conceptlearn.statistical.arrays import map_slices
from conceptlearn.statistical.encoder import EncodingOptions, fit_encoder
from conceptlearn.statistical.memory import Memory


@dataclass(eq=False, repr=False)
class Neighbours(Memory):
    """`by_distance` weighs a neighbour by one over its squared distance."""

    by_distance: bool
    noun = "a vote of neighbours"

    def _weights(self, distances: Array) -> Array:
        if self.by_distance:
            is_exact = distances == 0
            inverses = 1 / np.where(is_exact, 1, distances) ** 2
            has_exact = is_exact.any(axis=1, keepdims=True)
            return np.asarray(np.where(has_exact, is_exact, inverses))
        weights = np.ones(distances.shape)
        if self.outcomes.is_coded:  # At a tie, the nearer neighbours win.
            weights -= 1e-12 * np.arange(distances.shape[1])
        return weights

    def _means(self, points: Array) -> Array:
        distances, rows = self.nearest(points)
        return np.asarray(np.average(self.labels[rows], axis=1, weights=self._weights(distances)))

    def _votes(self, points: Array) -> Array:
        distances, rows = self.nearest(points)
        weights = self._weights(distances)
        weights /= weights.sum(axis=1, keepdims=True)
        classes = len(self.outcomes.values)
        cells = np.arange(len(points))[:, None] * classes + self.examples.labels[rows] - 1
        votes = np.bincount(cells.ravel(), weights.ravel(), len(points) * classes)
        return votes.reshape(-1, classes)

    def predict(self, table: Table) -> Array:
        points = self.encoder.encode(table)
        if not self.outcomes.is_coded:
            return map_slices(self._means, points, self.neighbours)
        return np.asarray(map_slices(self._votes, points, self.neighbours).argmax(axis=1) + 1)

    def probabilities(self, table: Table) -> Array:
        if not self.outcomes.is_coded:
            return super().probabilities(table)
        return map_slices(self._votes, self.encoder.encode(table), self.neighbours).round(10)


@dataclass(frozen=True)
class KnnOptions(EncodingOptions):
    k: int = option(5, "how many neighbours vote", least=1)
    weighting: Literal["plain", "distance", "shepard"] = option(
        "plain", "shepard weighs all the examples by distance"
    )
    attribute_weights: Mapping[str, float] | None = option(None, "stretches each attribute's axis")
    index: Literal["auto", "kd_tree", "brute"] = option("auto", "how neighbours are found")


def _learn(problem: Problem, options: KnnOptions) -> Neighbours:
    problem.need_examples()
    encoder = fit_encoder(problem.table, options.scale, options.attribute_weights, centre=True)
    k = None if options.weighting == "shepard" else options.k
    by_distance = options.weighting != "plain"
    return Neighbours.of(problem.table, encoder, k, options.index, by_distance=by_distance)


knn = Learner(
    "The class, or the mean, of the nearest examples.",
    KnnOptions,
    _learn,
    restore=Neighbours.restore,
)
