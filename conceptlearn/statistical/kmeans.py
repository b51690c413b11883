"""k-means, by Lloyd's algorithm from k-means++ starts."""

import warnings
from dataclasses import dataclass

from conceptlearn.data.table import Array
from conceptlearn.model.learner import Learner, Problem
from conceptlearn.model.options import option
from conceptlearn.statistical.clusters import Centred, need_rows
from conceptlearn.statistical.encoder import EncodingOptions, fit_encoder

ROWS_WORTH_RESTARTS = 10_000


@dataclass(frozen=True)
class ClusterOptions(EncodingOptions):
    k: int = option(3, "how many clusters", least=1, most=10_000)
    seed: int = option(0, "fixes the start", most=2**32 - 1)


def fit_means(points: Array, k: int, seed: int) -> tuple[Array, Array]:
    """The cluster of each point, and the centre of each cluster."""
    from sklearn.cluster import KMeans

    starts = 10 if len(points) <= ROWS_WORTH_RESTARTS else 1
    with warnings.catch_warnings(action="ignore"):  # About fewer different points than clusters.
        fitted = KMeans(k, n_init=starts, random_state=seed, copy_x=False).fit(points)
    return fitted.labels_, fitted.cluster_centers_


def _learn(problem: Problem, options: ClusterOptions) -> Centred:
    table = problem.table
    need_rows(table, options.k)
    encoder = fit_encoder(table, options.scale, centre=True)
    points = encoder.encode(table)
    labels, centres = fit_means(points, options.k, options.seed)
    return Centred.of(table.schema, encoder, points, labels, centres)


kmeans = Learner(
    "k clusters, each around its mean.",
    ClusterOptions,
    _learn,
    supervised=False,
    restore=Centred.restore,
)
