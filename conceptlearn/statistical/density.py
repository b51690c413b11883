"""Kernel density estimation (Parzen windows), and k-nearest-neighbour density estimation."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from conceptlearn.data.schema import Attribute, Kind
from conceptlearn.data.table import Array, Table
from conceptlearn.errors import ConceptLearnError
from conceptlearn.model.learner import Learner, Problem
from conceptlearn.model.options import option
from conceptlearn.statistical.arrays import CELLS_PER_CACHED_BATCH, map_batches
from conceptlearn.statistical.encoder import fit_encoder, needs_one_hot
from conceptlearn.statistical.instance_based import InstanceBasedModel

# Beyond this, in either direction, exp leaves the range of ordinary floats.
MAX_EXPONENT = 700
# Keeps the density finite where k examples coincide with the point.
MIN_RADIUS = 1e-9


@dataclass(eq=False, repr=False)
class DensityEstimate(InstanceBasedModel):
    """A k-nearest-neighbour density if `k` is set, and otherwise a kernel density.

    The kernel is a hypercube with edge `width`, or a Gaussian with that standard deviation.
    """

    width: float
    is_cube: bool
    noun = "a density estimate"

    @property
    def outcomes(self) -> Attribute:
        return Attribute("density", Kind.NUMERIC)

    def predict(self, table: Table) -> Array:
        if not len(table):
            return np.empty(0)
        points = self.encoder.encode(table)
        size, dimensions = self.points.shape
        if self.k:
            logs = self._log_neighbours_per_volume(points)
        elif self.is_cube:
            return np.asarray(self._count_in_hypercubes(points) / (size * self.width**dimensions))
        else:
            logs = map_batches(self._log_gaussian_kernel_sum, points, size, CELLS_PER_CACHED_BATCH)
        return np.asarray(np.exp(np.minimum(logs - math.log(size), MAX_EXPONENT)))

    def _count_in_hypercubes(self, points: Array) -> Array:
        from sklearn.neighbors import KDTree

        tree = KDTree(self.points, metric="chebyshev")
        return np.asarray(tree.query_radius(points, self.width / 2, count_only=True))

    def _log_neighbours_per_volume(self, points: Array) -> Array:
        """The logarithm of k over the volume of the ball that holds k examples."""
        dimensions = len(self.encoder)
        log_unit_ball = dimensions / 2 * math.log(math.pi) - math.lgamma(dimensions / 2 + 1)
        radii = self.nearest_neighbours(points)[0][:, -1].clip(MIN_RADIUS)
        return np.asarray(math.log(self.k) - log_unit_ball - dimensions * np.log(radii))

    def _log_gaussian_kernel_sum(self, points: Array) -> Array:
        """The logarithm of the Gaussian kernel density, before division by the sample size."""
        from scipy.spatial.distance import cdist

        # Distances by differences, unlike those by dot products, are exact far from the origin.
        logs = cdist(points, self.points, "sqeuclidean")
        logs *= -0.5 / self.width**2
        highest = logs.max(axis=1)
        logs -= highest[:, None]
        logs.clip(-MAX_EXPONENT, out=logs)  # Results that underflow are slow, and add nothing.
        sums = np.exp(logs, out=logs).sum(axis=1)
        log_volume = len(self.encoder) * math.log(math.sqrt(2 * math.pi) * self.width)
        return np.asarray(highest + np.log(sums) - log_volume)


@dataclass(frozen=True)
class DensityOptions:
    window: Literal["gaussian", "cube", "neighbours"] = option(
        "gaussian", "the shape around a point"
    )
    width: float = option(1.0, "the Gaussian's deviation, or the cube's edge", least=1e-12)
    k: int = option(5, "how many neighbours the ball holds", least=1)


def _learn(problem: Problem, options: DensityOptions) -> DensityEstimate:
    problem.need_examples()
    table = problem.table
    if nominal := [a.name for a in table.schema.attributes if needs_one_hot(a)]:
        raise ConceptLearnError(
            f"a density needs numbers, but '{nominal[0]}' is nominal. Leave it out with --ignore."
        )
    is_ball = options.window == "neighbours"
    encoder = fit_encoder(table, scale=False, centre=is_ball)
    k = options.k if is_ball else None
    return DensityEstimate.of(
        table, encoder, k, width=options.width, is_cube=options.window == "cube"
    )


density = Learner(
    "A Parzen-window or nearest-neighbour density.",
    DensityOptions,
    _learn,
    supervised=False,
    restore=DensityEstimate.restore,
)
