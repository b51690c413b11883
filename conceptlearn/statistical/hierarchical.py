"""Hierarchical clustering: agglomerative (bottom up) or divisive (top down)."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from conceptlearn.data.table import Array
from conceptlearn.errors import ConceptLearnError, ResourceError
from conceptlearn.model.learner import Learner, Problem
from conceptlearn.model.options import option
from conceptlearn.statistical.clusters import (
    CentroidClustering,
    order_of_appearance,
    require_enough_rows,
)
from conceptlearn.statistical.encoder import fit_encoder
from conceptlearn.statistical.kmeans import ClusterOptions, fit_kmeans

# The distances between all pairs of this many rows take 1.6 GB.
MAX_AGGLOMERATIVE_ROWS = 20_000
# A cluster with no more than this is one point up to rounding, and is not split.
MIN_SUM_OF_SQUARES = 1e-12


@dataclass(frozen=True)
class HierarchyOptions(ClusterOptions):
    direction: Literal["bottom_up", "top_down"] = option(
        "bottom_up", "merge examples, or split clusters"
    )
    linkage: Literal["ward", "single", "complete", "average"] = option(
        "ward", "the distance between clusters, for merging"
    )


class _Bisection(NamedTuple):
    parent: int
    child: int
    height: float


def _learn(problem: Problem, options: HierarchyOptions) -> CentroidClustering:
    table = problem.table
    require_enough_rows(table, max(options.k, 2))
    encoder = fit_encoder(table, options.scale, centre=True)
    points = encoder.encode(table)
    cluster = _cluster_agglomeratively if options.direction == "bottom_up" else _cluster_divisively
    labels, merges = cluster(points, options)
    return CentroidClustering.of(table.schema, encoder, points, labels, merges=merges)


def _cluster_agglomeratively(points: Array, options: HierarchyOptions) -> tuple[Array, Array]:
    from scipy.cluster import hierarchy

    if len(points) > MAX_AGGLOMERATIVE_ROWS:
        raise ResourceError(
            f"merging is limited to {MAX_AGGLOMERATIVE_ROWS:,} examples. Set direction=top_down."
        )
    merges = hierarchy.linkage(points, options.linkage)
    left, right, _, sizes = merges.T
    # Ranks in place of heights give exactly k clusters, even where heights tie.
    ranked = np.column_stack([left, right, np.arange(len(merges)), sizes])
    return hierarchy.fcluster(ranked, options.k, "maxclust") - 1, merges


def _cluster_divisively(points: Array, options: HierarchyOptions) -> tuple[Array, Array]:
    """Bisecting k-means: split the cluster with the largest sum of squares until there are k."""
    if options.linkage != "ward":
        raise ConceptLearnError("linkage is for the direction bottom_up. Leave it out.")
    labels = np.zeros(len(points), int)
    sums_of_squares = [_sum_of_squares(points)]
    splits = []
    while len(sums_of_squares) < options.k and max(sums_of_squares) > MIN_SUM_OF_SQUARES:
        widest, new = int(np.argmax(sums_of_squares)), len(sums_of_squares)
        rows = np.flatnonzero(labels == widest)
        halves, _ = fit_kmeans(points[rows], 2, options.seed)
        staying, leaving = rows[halves == 0], rows[halves == 1]
        labels[leaving] = new
        splits.append(_Bisection(widest, new, sums_of_squares[widest] ** 0.5))
        sums_of_squares[widest] = _sum_of_squares(points[staying])
        sums_of_squares.append(_sum_of_squares(points[leaving]))
    return labels, _linkage_matrix(splits, labels)


def _sum_of_squares(points: Array) -> float:
    return float(points.var(axis=0).sum() * len(points))


def _linkage_matrix(splits: list[_Bisection], labels: Array) -> Array:
    """The splits in reverse order, as merges of the final clusters in SciPy's format."""
    clusters = len(splits) + 1
    nodes = np.argsort(order_of_appearance(labels, clusters))
    sizes = [1] * clusters
    merges = []
    for node, (parent, child, height) in enumerate(reversed(splits), clusters):
        sizes[parent] += sizes[child]
        merges.append((nodes[parent], nodes[child], height, sizes[parent]))
        nodes[parent] = node
    return np.array(merges, float).reshape(-1, 4)


hierarchical = Learner(
    "Clusters within clusters.",
    HierarchyOptions,
    _learn,
    supervised=False,
    restore=CentroidClustering.restore,
)
