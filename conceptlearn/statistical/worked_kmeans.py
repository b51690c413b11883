"""k-means worked out: the distances, the assignments and the new centres of each iteration."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from conceptlearn.data.table import Array, Table
from conceptlearn.errors import plural
from conceptlearn.model.blocks import Block, Grid, Heading, Question, paragraph
from conceptlearn.statistical.clusters import order_of_appearance
from conceptlearn.statistical.encoder import Encoder
from conceptlearn.statistical.working import example_set, number, numbers


class Assignment(NamedTuple):
    """Centres, and the one that each example joins."""

    centres: Array
    labels: Array


def kmeans_solution(
    table: Table, encoder: Encoder, steps: Sequence[Assignment], last: Assignment, unshown: int
) -> Iterator[Block]:
    """`steps` begins with the start. Clusters have the names that they end with."""
    points = encoder.encode(table)
    order = order_of_appearance(last.labels, len(last.centres))
    names = [f"c{place + 1}" for place in range(len(order))]
    steps = [Assignment(step.centres[order], np.argsort(order)[step.labels]) for step in steps]

    def centre_table(centres: Array) -> Grid:
        features = zip(encoder.names(table.schema), encoder.unscaled(centres).T, strict=True)
        return Grid([["centre of", *names], *([name, *numbers(row)] for name, row in features)])

    if encoder.is_scaled:
        yield paragraph("The centres are shown in the table's own units.")
    yield centre_table(steps[0].centres)
    for count, (step, following) in enumerate(pairwise(steps), 1):
        yield Heading(f"Iteration {count}")
        yield from _assignments(cdist(points, step.centres), step.labels, names)
        if count > 1 and np.array_equal(step.labels, steps[count - 2].labels):
            yield paragraph("No example changed its cluster, so the centres stay.")
            continue
        yield paragraph("Each centre moves to the mean of its examples.")
        if len(set(step.labels)) < len(names):
            yield paragraph("An empty cluster first takes the example farthest from its centre.")
        yield centre_table(following.centres)
    if unshown:
        yield paragraph(f"It goes on for {plural(unshown, 'more iteration')}.")
    elif not np.array_equal(steps[-1].labels, steps[-2].labels):
        yield Heading("Last assignment")
        yield paragraph("It stops here, although an example still changes its cluster.")
        yield from _assignments(cdist(points, steps[-1].centres), steps[-1].labels, names)


def _assignments(distances: Array, labels: Array, names: list[str]) -> Iterator[Block]:
    rows = [["example", *(f"to {name}" for name in names), "joins"]]
    questions = []
    for row, (own, label) in enumerate(zip(distances, labels, strict=True)):
        tied = [names[n] for n in np.flatnonzero(np.isclose(own, own[label], atol=0)) if n != label]
        remark = f" (ties with {', '.join(tied)})" if tied else ""
        texts = dict(zip(names, numbers(own), strict=True))
        rows.append([str(row + 1), *texts.values(), names[label] + remark])
        right = [names[label], *tied]
        wrong = {
            name: f"it is {text} away, and {right[0]} only {texts[right[0]]}"
            for name, text in texts.items()
            if name not in right
        }
        questions.append(Question(f"Which cluster does example {row + 1} join?", right, wrong))
    # A quiz asks only about the closest call.
    yield questions[int(np.ptp(np.sort(distances)[:, :2], axis=1).argmin())]
    yield Grid(rows)
    members = (
        f"{name} = {example_set(np.flatnonzero(labels == n))}" for n, name in enumerate(names)
    )
    squares = (distances[np.arange(len(labels)), labels] ** 2).sum()
    yield paragraph(f"{', '.join(members)}. The squared distances add up to {number(squares)}.")
