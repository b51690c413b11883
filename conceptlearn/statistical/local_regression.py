"""Locally weighted regression: a linear fit to the neighbours of each instance."""

from dataclasses import dataclass

import numpy as np

from conceptlearn.data.table import Array, Table
from conceptlearn.model.learner import Learner, Problem
from conceptlearn.model.options import option
from conceptlearn.statistical.arrays import map_batches
from conceptlearn.statistical.encoder import EncodingOptions, fit_encoder
from conceptlearn.statistical.instance_based import InstanceBasedModel

# The ridge penalty, as a share of the neighbours' total variance: just enough to make the system
# solvable. The minimum applies where all the neighbours coincide.
RELATIVE_RIDGE = 1e-9
MIN_RIDGE = 1e-300


@dataclass(eq=False, repr=False)
class LocallyWeightedRegression(InstanceBasedModel):
    """Local linear regression, weighted by a Gaussian kernel unless `bandwidth` is 0."""

    bandwidth: float
    noun = "a local regression"

    def _kernel_weights(self, distances: Array) -> Array:
        weights = np.ones(distances.shape)
        if self.bandwidth:
            squares = (distances / self.bandwidth) ** 2
            weights = np.exp((squares.min(axis=1, keepdims=True) - squares) / 2)
        weights /= weights.sum(axis=1, keepdims=True)
        return weights

    def _predict_points(self, points: Array) -> Array:
        distances, rows = self.nearest_neighbours(points)
        weights = self._kernel_weights(distances)
        neighbours, labels = self.points[rows], self.labels[rows]
        centres = np.einsum("qk,qkf->qf", weights, neighbours)
        mean_labels = (weights * labels).sum(axis=1)
        neighbours -= centres[:, None]
        slopes = _least_squares_slopes(neighbours, labels - mean_labels[:, None], weights)
        return np.asarray(mean_labels + (slopes * (points - centres)).sum(axis=1))

    def predict(self, table: Table) -> Array:
        features = len(self.encoder)
        cells_per_fit = (self.neighbour_count + features) * features
        return map_batches(self._predict_points, self.encoder.encode(table), cells_per_fit)


def _least_squares_slopes(neighbours: Array, labels: Array, weights: Array) -> Array:
    """Weighted least squares, for many sets of centred neighbours at once."""
    weighted = (neighbours * weights[:, :, None]).mT
    covariance = weighted @ neighbours
    # A slight ridge keeps the line level in directions in which the neighbours do not vary.
    ridge = RELATIVE_RIDGE * np.trace(covariance, axis1=1, axis2=2) + MIN_RIDGE
    covariance += ridge[:, None, None] * np.eye(neighbours.shape[2])
    return np.linalg.solve(covariance, weighted @ labels[:, :, None])[:, :, 0]


@dataclass(frozen=True)
class LwrOptions(EncodingOptions):
    k: int | None = option(30, "how many neighbours the line is fitted to; none for all", least=1)
    bandwidth: float | None = option(None, "the width of a Gaussian kernel over them", least=1e-12)


def _learn(problem: Problem, options: LwrOptions) -> LocallyWeightedRegression:
    problem.need_numbers("lwr")
    encoder = fit_encoder(problem.table, options.scale, centre=True)
    return LocallyWeightedRegression.of(
        problem.table, encoder, options.k, bandwidth=options.bandwidth or 0
    )


lwr = Learner(
    "Locally weighted linear regression.",
    LwrOptions,
    _learn,
    restore=LocallyWeightedRegression.restore,
)
