"""k nearest neighbours: the class, or the mean, of the nearest examples."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from conceptlearn.data.table import Array, Table
from conceptlearn.model.learner import Learner, Problem
from conceptlearn.model.options import option
from conceptlearn.statistical.arrays import map_batches
from conceptlearn.statistical.encoder import EncodingOptions, fit_encoder
from conceptlearn.statistical.instance_based import InstanceBasedModel

# Each neighbour weighs this much less than the one before, which is enough to break a tie.
TIE_BREAK_PER_RANK = 1e-12
# Rounding to this many decimals hides the tie-break from the probabilities.
PROBABILITY_DECIMALS = 10


@dataclass(eq=False, repr=False)
class KNearestNeighbours(InstanceBasedModel):
    """A k-NN classifier or regressor. `by_distance` weights by inverse squared distance."""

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
            weights -= TIE_BREAK_PER_RANK * np.arange(distances.shape[1])
        return weights

    def _weighted_means(self, points: Array) -> Array:
        distances, rows = self.nearest_neighbours(points)
        return np.asarray(np.average(self.labels[rows], axis=1, weights=self._weights(distances)))

    def _vote_shares(self, points: Array) -> Array:
        distances, rows = self.nearest_neighbours(points)
        weights = self._weights(distances)
        weights /= weights.sum(axis=1, keepdims=True)
        classes = len(self.outcomes.values)
        cells = np.arange(len(points))[:, None] * classes + self.examples.labels[rows] - 1
        votes = np.bincount(cells.ravel(), weights.ravel(), len(points) * classes)
        return votes.reshape(-1, classes)

    def predict(self, table: Table) -> Array:
        points = self.encoder.encode(table)
        if not self.outcomes.is_coded:
            return map_batches(self._weighted_means, points, self.neighbour_count)
        return np.asarray(
            map_batches(self._vote_shares, points, self.neighbour_count).argmax(axis=1) + 1
        )

    def probabilities(self, table: Table) -> Array:
        if not self.outcomes.is_coded:
            return super().probabilities(table)
        shares = map_batches(self._vote_shares, self.encoder.encode(table), self.neighbour_count)
        return shares.round(PROBABILITY_DECIMALS)


@dataclass(frozen=True)
class KnnOptions(EncodingOptions):
    k: int = option(5, "how many neighbours vote", least=1)
    weighting: Literal["plain", "distance", "shepard"] = option(
        "plain", "shepard weighs all the examples by distance"
    )
    attribute_weights: Mapping[str, float] | None = option(None, "stretches each attribute's axis")
    index: Literal["auto", "kd_tree", "brute"] = option("auto", "how neighbours are found")


def _learn(problem: Problem, options: KnnOptions) -> KNearestNeighbours:
    problem.need_examples()
    encoder = fit_encoder(problem.table, options.scale, options.attribute_weights, centre=True)
    k = None if options.weighting == "shepard" else options.k
    by_distance = options.weighting != "plain"
    return KNearestNeighbours.of(problem.table, encoder, k, options.index, by_distance=by_distance)


knn = Learner(
    "The class, or the mean, of the nearest examples.",
    KnnOptions,
    _learn,
    restore=KNearestNeighbours.restore,
)
