"""The models that the clustering learners share."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

import numpy as np

from conceptlearn.data.schema import Attribute, Schema
from conceptlearn.data.table import Array, Table
from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Struct, Term, struct
from conceptlearn.model.shapes import Dendrogram
from conceptlearn.statistical.arrays import ArrayModel, example_at, map_batches, row_batches
from conceptlearn.statistical.encoder import Encoder, round_significant

ATTRIBUTES_SHOWN = 30


@dataclass(eq=False, repr=False)
class Clustering(ArrayModel):
    """Clusters named c1, c2 and so on, in order of their first example."""

    sizes: Array
    noun = "a clustering"

    @cached_property
    def outcomes(self) -> Attribute:
        return Attribute("cluster", values=tuple(f"c{n + 1}" for n in range(len(self.sizes))))


@dataclass(eq=False, repr=False)
class CentroidClustering(Clustering):
    """A hard clustering with a centroid for each cluster, from k-means or a hierarchy.

    An instance joins the cluster of the nearest of the `anchors`, which are the centroids or else
    the examples. `owner` is the cluster of each anchor, and `typical` the row of the example
    nearest to each centroid. `merges` is a SciPy linkage matrix, empty if there is no dendrogram.
    """

    encoder: Encoder
    centres: Array
    typical: Array
    anchors: Array
    owner: Array
    merges: Array

    @classmethod
    def of(
        cls,
        schema: Schema,
        encoder: Encoder,
        points: Array,
        labels: Array,
        centres: Array | None = None,
        merges: Array | None = None,
    ) -> Self:
        """Build the model from each point's cluster. Without `centres`, the points are anchors."""
        sizes = np.bincount(labels)
        order = order_of_appearance(labels, len(sizes))[: np.count_nonzero(sizes)]
        members = [np.flatnonzero(labels == cluster) for cluster in order]
        if centres is None:
            centres = np.array([points[rows].mean(axis=0) for rows in members])
            anchors, owner = points, np.argsort(order)[labels]
        else:
            centres = centres[order]
            anchors, owner = centres, np.arange(len(order))
        if merges is None:
            merges = np.empty((0, 4))
        typical = _representatives(points, members, centres)
        return cls(schema, sizes[order], encoder, centres, typical, anchors, owner, merges)

    def predict(self, table: Table) -> Array:
        from scipy.cluster.vq import vq

        if not len(table):
            return np.empty(0, int)
        points = self.encoder.encode(table)
        nearest = map_batches(lambda part: vq(part, self.anchors)[0], points, len(self.anchors))
        return np.asarray(self.owner[nearest].astype(int) + 1)

    def cluster_of_leaves(self) -> Array:
        """The cluster of each leaf of the dendrogram, which is an example or else a cluster."""
        return self.owner if len(self.owner) == len(self.merges) + 1 else np.arange(len(self.sizes))

    @property
    def picture_name(self) -> str | None:
        return "dendrogram" if len(self.merges) else None

    def picture(self, most_leaves: int) -> Dendrogram:
        owners = _cluster_of_each_node(self)
        return Dendrogram(self.merges, owners, partial(_node_label, self, owners))

    def _decoded_centres(self) -> list[list[Term]]:
        return [list(self.encoder.decode(self.schema, centre)) for centre in self.centres]

    def reasons(self, table: Table) -> Iterator[list[Struct]]:
        from scipy.spatial.distance import cdist

        names = self.outcomes.values
        for points in row_batches(self.encoder.encode(table), len(self.anchors)):
            to_anchors = cdist(self.anchors, points)
            nearest = np.array([to_anchors[self.owner == n].min(axis=0) for n in range(len(names))])
            for distances in nearest.T:
                order = np.argsort(distances, kind="stable")
                yield [struct("distance", names[n], round_significant(distances[n])) for n in order]

    def summary(self) -> list[list[str]]:
        centres = self._decoded_centres()
        rows = [["centre of", *map(show, self.outcomes.values)]]
        for position, attribute in enumerate(self.schema.attributes[:ATTRIBUTES_SHOWN]):
            rows.append([show(attribute.name), *(show(centre[position]) for centre in centres)])
        rows.append(["examples", *(f"{size:,.0f}" for size in self.sizes)])
        rows.append(["typical example", *(f"{row + 1:.0f}" for row in self.typical)])
        return rows

    def details(self, examples: Table) -> list[Term]:
        details: list[Term] = []
        clusters = zip(self.outcomes.values, self._decoded_centres(), self.typical, strict=True)
        for name, values, row in clusters:
            centre = struct(self.schema.name, *values[: self.schema.arity])
            details.append(struct("centre", name, centre))
            details.append(struct("representative", name, example_at(examples, int(row))))
        for a, b, height, _ in self.merges:
            details.append(struct("merge", int(a) + 1, int(b) + 1, round_significant(height)))
        return details


def _representatives(points: Array, members: list[Array], centres: Array) -> Array:
    """The row of the member nearest to each centroid."""
    squares = np.einsum("rf,rf->r", points, points)
    pairs = zip(members, centres, strict=True)
    return np.array([rows[(squares[rows] - 2 * points[rows] @ c).argmin()] for rows, c in pairs])


def _cluster_of_each_node(model: CentroidClustering) -> list[int]:
    """The cluster of each dendrogram node: leaves, then merges, except those above the cut."""
    owners = list(map(int, model.cluster_of_leaves()))
    for left, right, _, _ in model.merges[: len(model.merges) + 1 - len(model.sizes)]:
        owners.append(owners[int(left)] if owners[int(left)] == owners[int(right)] else -1)
    return owners


def _node_label(model: CentroidClustering, owners: list[int], node: int) -> str:
    leaves = len(model.merges) + 1
    by_example = leaves == model.sizes.sum()
    name = f"c{owners[node] + 1}" if node < len(owners) else "several"
    if node >= leaves:
        size = model.merges[node - leaves, 3]
        return f"{name}: {size:,.0f} {'examples' if by_example else 'clusters'}"
    if by_example:
        return f"{name}: example {node + 1}"
    return f"{name}: {model.sizes[node]:,.0f} examples"


def order_of_appearance(labels: Array, count: int) -> Array:
    """The cluster numbers, sorted by their first occurrence in `labels`."""
    first = np.full(count, len(labels))
    first[labels[::-1]] = np.arange(len(labels))[::-1]
    return np.argsort(first, kind="stable")


def require_enough_rows(table: Table, clusters: int) -> None:
    if len(table) < clusters:
        advice = "Lower k." if len(table) > 1 else "Add some."
        raise ConceptLearnError(
            f"{clusters} clusters need {clusters} examples, but there are {len(table)}. {advice}"
        )
