"""Locally weighted regression: for each instance, a line through its neighbours."""

from dataclasses import dataclass

import numpy as np

from conceptlearn.data.table import Array, Table
from conceptlearn.model.learner import Learner, Problem
from conceptlearn.model.options import option
from conceptlearn.statistical.arrays import map_slices
from conceptlearn.statistical.encoder import EncodingOptions, fit_encoder
from conceptlearn.statistical.memory import Memory


@dataclass(eq=False, repr=False)
class LocalLines(Memory):
    """`bandwidth` is that of a Gaussian kernel, or 0 for none."""

    bandwidth: float
    noun = "a local regression"

    def _weights(self, distances: Array) -> Array:
        weights = np.ones(distances.shape)
        if self.bandwidth:
            squares = (distances / self.bandwidth) ** 2
            weights = np.exp((squares.min(axis=1, keepdims=True) - squares) / 2)
        weights /= weights.sum(axis=1, keepdims=True)
        return weights

    def _values(self, points: Array) -> Array:
        distances, rows = self.nearest(points)
        weights = self._weights(distances)
        near, labels = self.points[rows], self.labels[rows]
        centres = np.einsum("qk,qkf->qf", weights, near)
        levels = (weights * labels).sum(axis=1)
        near -= centres[:, None]
        slopes = _slopes(near, labels - levels[:, None], weights)
        return np.asarray(levels + (slopes * (points - centres)).sum(axis=1))

    def predict(self, table: Table) -> Array:
        features = len(self.encoder)
        cells_of_a_fit = (self.neighbours + features) * features
        return map_slices(self._values, self.encoder.encode(table), cells_of_a_fit)


def _slopes(near: Array, labels: Array, weights: Array) -> Array:
    """Weighted least squares, for many sets of centred neighbours at once."""
    weighted = (near * weights[:, :, None]).mT
    spread = weighted @ near
    # A slight ridge keeps the line level in directions in which the neighbours do not vary.
    ridge = 1e-9 * np.trace(spread, axis1=1, axis2=2) + 1e-300
    spread += ridge[:, None, None] * np.eye(near.shape[2])
    return np.linalg.solve(spread, weighted @ labels[:, :, None])[:, :, 0]


@dataclass(frozen=True)
class LwrOptions(EncodingOptions):
    k: int | None = option(30, "how many neighbours the line is fitted to; none for all", least=1)
    bandwidth: float | None = option(None, "the width of a Gaussian kernel over them", least=1e-12)


def _learn(problem: Problem, options: LwrOptions) -> LocalLines:
    problem.need_numbers("lwr")
    encoder = fit_encoder(problem.table, options.scale, centre=True)
    return LocalLines.of(problem.table, encoder, options.k, bandwidth=options.bandwidth or 0)


lwr = Learner("Locally weighted linear regression.", LwrOptions, _learn, restore=LocalLines.restore)
