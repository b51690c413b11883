"""Hierarchical clustering, from the bottom up or the top down."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from conceptlearn.data.table import Array
from conceptlearn.errors import ConceptLearnError, ResourceError
from conceptlearn.model.learner import Learner, Problem
from conceptlearn.model.options import option
from conceptlearn.statistical.clusters import Centred, by_appearance, need_rows
from conceptlearn.statistical.encoder import fit_encoder
from conceptlearn.statistical.kmeans import ClusterOptions, fit_means

MAX_ROWS_FROM_THE_BOTTOM = 20_000


@dataclass(frozen=True)
class HierarchyOptions(ClusterOptions):
    direction: Literal["bottom_up", "top_down"] = option(
        "bottom_up", "merge examples, or split clusters"
    )
    linkage: Literal["ward", "single", "complete", "average"] = option(
        "ward", "the distance between clusters, for merging"
    )


class _Split(NamedTuple):
    parent: int
    child: int
    height: float


def _learn(problem: Problem, options: HierarchyOptions) -> Centred:
    table = problem.table
    need_rows(table, max(options.k, 2))
    encoder = fit_encoder(table, options.scale, centre=True)
    points = encoder.encode(table)
    cluster = _bottom_up if options.direction == "bottom_up" else _top_down
    labels, merges = cluster(points, options)
    return Centred.of(table.schema, encoder, points, labels, merges=merges)


def _bottom_up(points: Array, options: HierarchyOptions) -> tuple[Array, Array]:
    from scipy.cluster import hierarchy

    if len(points) > MAX_ROWS_FROM_THE_BOTTOM:
        raise ResourceError(
            f"merging is limited to {MAX_ROWS_FROM_THE_BOTTOM:,} examples. Set direction=top_down."
        )
    merges = hierarchy.linkage(points, options.linkage)
    left, right, _, sizes = merges.T
    # Ranks in place of heights give exactly k clusters, even where heights tie.
    ranked = np.column_stack([left, right, np.arange(len(merges)), sizes])
    return hierarchy.fcluster(ranked, options.k, "maxclust") - 1, merges


def _top_down(points: Array, options: HierarchyOptions) -> tuple[Array, Array]:
    """Halve the cluster with the most scatter, by 2-means, until there are k."""
    if options.linkage != "ward":
        raise ConceptLearnError("linkage is for the direction bottom_up. Leave it out.")
    labels = np.zeros(len(points), int)
    scatters = [_scatter(points)]
    splits = []
    while len(scatters) < options.k and max(scatters) > 1e-12:
        widest, new = int(np.argmax(scatters)), len(scatters)
        rows = np.flatnonzero(labels == widest)
        halves, _ = fit_means(points[rows], 2, options.seed)
        staying, leaving = rows[halves == 0], rows[halves == 1]
        labels[leaving] = new
        splits.append(_Split(widest, new, scatters[widest] ** 0.5))
        scatters[widest] = _scatter(points[staying])
        scatters.append(_scatter(points[leaving]))
    return labels, _as_merges(splits, labels)


def _scatter(points: Array) -> float:
    return float(points.var(axis=0).sum() * len(points))


def _as_merges(splits: list[_Split], labels: Array) -> Array:
    """Read backwards, the splits are merges of the final clusters."""
    clusters = len(splits) + 1
    nodes = np.argsort(by_appearance(labels, clusters))
    sizes = [1] * clusters
    merges = []
    for node, (parent, child, height) in enumerate(reversed(splits), clusters):
        sizes[parent] += sizes[child]
        merges.append((nodes[parent], nodes[child], height, sizes[parent]))
        nodes[parent] = node
    return np.array(merges, float).reshape(-1, 4)


hierarchical = Learner(
    "Clusters within clusters.", HierarchyOptions, _learn, supervised=False, restore=Centred.restore
)
