"""k-means, by Lloyd's algorithm from k-means++ starts."""

import warnings
from dataclasses import dataclass

from conceptlearn.data.table import Array
from conceptlearn.model.learner import Learner, Problem
from conceptlearn.model.options import option
from conceptlearn.statistical.clusters import CentroidClustering, require_enough_rows
from conceptlearn.statistical.encoder import EncodingOptions, fit_encoder

# Restarts avoid poor local optima but multiply the time, so large tables get one start. Both
# numbers are chosen defaults.
MAX_ROWS_FOR_RESTARTS = 10_000
RESTARTS = 10


@dataclass(frozen=True)
class ClusterOptions(EncodingOptions):
    k: int = option(3, "how many clusters", least=1, most=10_000)
    seed: int = option(0, "fixes the start", most=2**32 - 1)


def fit_kmeans(points: Array, k: int, seed: int) -> tuple[Array, Array]:
    """The cluster of each point, and the centroid of each cluster."""
    from sklearn.cluster import KMeans

    starts = RESTARTS if len(points) <= MAX_ROWS_FOR_RESTARTS else 1
    with warnings.catch_warnings(action="ignore"):  # About fewer different points than clusters.
        fitted = KMeans(k, n_init=starts, random_state=seed, copy_x=False).fit(points)
    return fitted.labels_, fitted.cluster_centers_


def _learn(problem: Problem, options: ClusterOptions) -> CentroidClustering:
    table = problem.table
    require_enough_rows(table, options.k)
    encoder = fit_encoder(table, options.scale, centre=True)
    points = encoder.encode(table)
    labels, centres = fit_kmeans(points, options.k, options.seed)
    return CentroidClustering.of(table.schema, encoder, points, labels, centres)


kmeans = Learner(
    "k clusters, each around its mean.",
    ClusterOptions,
    _learn,
    supervised=False,
    restore=CentroidClustering.restore,
)
