"""Hierarchical clustering worked out: each merge or split, read off the model's dendrogram."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np
from scipy.spatial.distance import cdist

from conceptlearn.data.table import Array
from conceptlearn.errors import plural
from conceptlearn.model.blocks import Block, Grid, Heading, Question, paragraph
from conceptlearn.statistical.clusters import CentroidClustering
from conceptlearn.statistical.working import example_set, number, numbers

# The matrix of distances is shown in bands of this many columns, to fit a page.
COLUMNS_IN_A_BAND = 8
MAX_EXAMPLES_IN_A_MATRIX = 16
_LINKAGES = {
    "single": "the least distance between a member of one and a member of the other",
    "complete": "the greatest distance between a member of one and a member of the other",
    "average": "the mean distance between a member of one and a member of the other",
    "ward": "the root of twice what merging them adds to the sum of squares",
}


def merging_solution(model: CentroidClustering, linkage: str) -> Iterator[Block]:
    size = len(model.anchors)
    if size <= MAX_EXAMPLES_IN_A_MATRIX:
        yield from _distance_matrix(model)
    members = _members(model, [[row] for row in range(size)])
    yield Heading("Merges")
    yield paragraph(
        f"The two nearest clusters merge. With {linkage} linkage, their distance is"
        f" {_LINKAGES[linkage]}."
    )
    clusters = members[:size]
    for step, (left, right, height, _) in enumerate(model.merges, 1):
        one, other = sorted([members[int(left)], members[int(right)]])
        if size <= MAX_EXAMPLES_IN_A_MATRIX and len(clusters) > 2:
            yield _merge_question(model.anchors, linkage, clusters, (one, other))
            clusters = [*(c for c in clusters if c not in (one, other)), sorted(one + other)]
        yield paragraph(
            f"Merge {step}: {example_set(one)} and {example_set(other)}, at {number(height)}."
        )
    kept = plural(size - len(model.sizes), "merge")
    yield paragraph(f"The tree is cut after {kept}, which leaves k = {len(model.sizes)}.")
    yield _clusters(model)


def _merge_question(
    points: Array, linkage: str, clusters: list[list[int]], merged: tuple[list[int], list[int]]
) -> Question:
    def name(pair: tuple[list[int], ...]) -> str:
        return " and ".join(map(example_set, pair))

    least = _distance(linkage, points[merged[0]], points[merged[1]])
    answers, others = [name(merged)], {}
    for pair in permutations(sorted(clusters), 2):
        distance = _distance(linkage, points[pair[0]], points[pair[1]])
        if not np.isclose(distance, least, atol=0):
            nearest = f"{name(merged)} are {number(least)} apart"
            others[name(pair)] = f"Their distance is {number(distance)}, but {nearest}."
        elif pair != merged:
            answers.append(name(pair))
    listed = ", ".join(map(example_set, sorted(clusters)))
    return Question(f"Which two of {listed} merge? Say one `and` the other.", answers, others)


def _distance(linkage: str, one: Array, other: Array) -> float:
    if linkage == "ward":
        weight = 2 * len(one) * len(other) / (len(one) + len(other))
        return float(np.sqrt(weight) * np.linalg.norm(one.mean(axis=0) - other.mean(axis=0)))
    between = cdist(one, other)
    measures = {"single": between.min(), "complete": between.max(), "average": between.mean()}
    return float(measures[linkage])


def splitting_solution(model: CentroidClustering) -> Iterator[Block]:
    members = _members(model, _cluster_members(model))
    yield Heading("Splits")
    yield paragraph("The cluster with the greatest sum of squares is halved by 2-means.")
    for step, (left, right, height, _) in enumerate(model.merges[::-1], 1):
        one, other = sorted([members[int(left)], members[int(right)]])
        yield paragraph(
            f"Split {step}: {example_set(members[-step])}, with the sum of squares"
            f" {number(height**2)}, into {example_set(one)} and {example_set(other)}."
        )
    yield _clusters(model)


def _distance_matrix(model: CentroidClustering) -> Iterator[Block]:
    """Its lower triangle."""
    distances = cdist(model.anchors, model.anchors)
    size = len(distances)
    yield Heading("Distances")
    for first in range(0, size - 1, COLUMNS_IN_A_BAND):
        band = range(first, min(first + COLUMNS_IN_A_BAND, size - 1))
        rows = [["example", *(str(column + 1) for column in band)]]
        for row in range(first + 1, size):
            cells = numbers(distances[row, first : min(row, band.stop)])
            rows.append([str(row + 1), *cells, *[""] * (len(band) - len(cells))])
        yield Grid(rows)


def _members(model: CentroidClustering, leaves: list[list[int]]) -> list[list[int]]:
    """The rows below each node of the dendrogram."""
    members = list(leaves)
    for left, right, _, _ in model.merges:
        members.append(sorted(members[int(left)] + members[int(right)]))
    return members


def _cluster_members(model: CentroidClustering) -> list[list[int]]:
    return [np.flatnonzero(model.owner == n).tolist() for n in range(len(model.sizes))]


def _clusters(model: CentroidClustering) -> Block:
    pairs = zip(model.outcomes.values, _cluster_members(model), strict=True)
    return paragraph(", ".join(f"{name} = {example_set(rows)}" for name, rows in pairs) + ".")
