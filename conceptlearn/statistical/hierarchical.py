"""Hierarchical clustering: agglomerative (bottom up) or divisive (top down)."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from conceptlearn.data.table import Array
from conceptlearn.errors import ConceptLearnError, ResourceError
from conceptlearn.model.blocks import Block
from conceptlearn.model.learner import Exercise, Learner, Problem
from conceptlearn.model.options import option
from conceptlearn.statistical import working
from conceptlearn.statistical.clusters import (
    CentroidClustering,
    order_of_appearance,
    require_enough_rows,
)
from conceptlearn.statistical.encoder import EncodingOptions, fit_encoder
from conceptlearn.statistical.kmeans import start_count
from conceptlearn.statistical.starts import DEFAULT_CLUSTERS

# The distances between all pairs of this many rows take 1.6 GB.
MAX_AGGLOMERATIVE_ROWS = 20_000
# A cluster with no more than this is one point up to rounding, and is not split.
MIN_SUM_OF_SQUARES = 1e-12


@dataclass(frozen=True)
class HierarchyOptions(EncodingOptions):
    k: int = option(DEFAULT_CLUSTERS, "how many clusters", least=1, most=10_000)
    seed: int = option(0, "fixes the start", most=2**32 - 1)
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
        halves = _two_means(points[rows], options.seed)
        staying, leaving = rows[halves == 0], rows[halves == 1]
        labels[leaving] = new
        splits.append(_Bisection(widest, new, sums_of_squares[widest] ** 0.5))
        sums_of_squares[widest] = _sum_of_squares(points[staying])
        sums_of_squares.append(_sum_of_squares(points[leaving]))
    return labels, _linkage_matrix(splits, labels)


def _two_means(points: Array, seed: int) -> Array:
    from sklearn.cluster import KMeans

    with warnings.catch_warnings(action="ignore"):  # About fewer different points than clusters.
        fitted = KMeans(2, n_init=start_count(points), random_state=seed, copy_x=False).fit(points)
    return np.asarray(fitted.labels_)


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


def _worked(
    problem: Problem, options: HierarchyOptions, model: CentroidClustering, exercise: Exercise
) -> Iterator[Block]:
    from conceptlearn.statistical.worked_hierarchy import merging_solution, splitting_solution

    working.need_few_examples(problem.table)
    yield from working.numbered_examples(problem.table)
    yield from working.units(model.encoder, options.scale)
    if options.direction == "bottom_up":
        yield from merging_solution(model, options.linkage)
    else:
        yield from splitting_solution(model)
    yield from exercise.result(model)


hierarchical = Learner(
    "Clusters within clusters.",
    HierarchyOptions,
    _learn,
    worked=_worked,
    supervised=False,
    restore=CentroidClustering.restore,
)
