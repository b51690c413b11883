"""Several conjunctions, for a concept that no single one describes."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from conceptlearn.data.bits import lowest, to_bits
from conceptlearn.data.table import Array, Table
from conceptlearn.errors import ResourceError, listing, notify
from conceptlearn.model.learner import Learner, NoOptions, Problem, Step
from conceptlearn.version_spaces.attributes.selection import Dominance
from conceptlearn.version_spaces.attributes.space import (
    AttributeSpace,
    Columns,
    Conjunction,
    point_at,
)
from conceptlearn.version_spaces.concepts import Disjunction
from conceptlearn.version_spaces.notation import Line, hypothesis_lines

MAX_DISJUNCTS = 1_000
# Among this many positives or fewer, each is tried, so that a trace shows them all.
FEW_ROWS = 30


class Attempt(NamedTuple):
    """Trying to cover one more positive. `blocker` is the negative that stood in the way."""

    row: int
    before: Conjunction
    after: Conjunction
    blocker: int | None


class Cluster(NamedTuple):
    """One step of the trace. The hypothesis is `false` if its first example covers a negative."""

    space: AttributeSpace
    examples: Table
    attempts: list[Attempt]
    hypothesis: Conjunction


def grow_clusters(space: AttributeSpace, table: Table) -> Iterator[Cluster]:
    """Start from the first positive not yet covered, and take in every other that can be."""
    columns, positive = space.coordinates(table), table.positives()
    waiting = np.flatnonzero(positive)
    negative_rows = np.flatnonzero(~positive)
    negatives = [column[negative_rows] for column in columns]

    def blocker_of(hypothesis: Conjunction) -> int | None:
        covered = space.covered(hypothesis, negatives)
        return int(negative_rows[covered.argmax()]) if covered.any() else None

    while len(waiting):
        attempts = list(_attempts(space, columns, waiting, blocker_of))
        hypothesis = attempts[-1].after if attempts[-1].blocker is None else attempts[-1].before
        yield Cluster(space, table, attempts, hypothesis)
        waiting = waiting[1:][~space.covered(hypothesis, [c[waiting[1:]] for c in columns])]


def _attempts(
    space: AttributeSpace, columns: Columns, rows: Array, blocker_of: Callable[..., int | None]
) -> Iterator[Attempt]:
    candidates = [column[rows] for column in columns]
    hypothesis, untried = space.bottom, to_bits(np.ones(len(rows), bool))
    dominance = Dominance(space, hypothesis, candidates)
    while untried:
        place = lowest(untried)
        untried &= untried - 1
        wider_ones = space.generalizations(hypothesis, point_at(candidates, place))
        tried = [(h, blocker_of(h)) for h in wider_ones]
        wider, blocker = min(tried, key=lambda pair: pair[1] is not None)
        yield Attempt(int(rows[place]), hypothesis, wider, blocker)
        if blocker is None:
            hypothesis, dominance = wider, Dominance(space, wider, candidates)
            untried &= ~to_bits(space.covered(wider, candidates))
        elif hypothesis == space.bottom:
            return
        elif len(rows) > FEW_ROWS:
            # One negative usually stands in the way of many positives, which need not be tried.
            untried &= ~dominance.by(point_at(columns, blocker))


def _learn(problem: Problem, _: NoOptions) -> Disjunction:
    space = AttributeSpace(problem.table, problem.bias)
    disjuncts, left_out = [], []
    for cluster in grow_clusters(space, problem.table):
        if cluster.hypothesis == space.bottom:
            left_out.append(cluster.attempts[0].row + 1)
        else:
            disjuncts.append(cluster.hypothesis)
        if len(disjuncts) + len(left_out) > MAX_DISJUNCTS:
            raise ResourceError(
                f"the concept needs more disjuncts than the limit of {MAX_DISJUNCTS:,}, so its"
                " labels are probably noisy. Learn rules instead."
            )
    if left_out:
        notify(f"no hypothesis covers these positives without a negative: {listing(left_out)}.")
    return Disjunction(problem.table, space, disjuncts)


def cluster_lines(cluster: Cluster) -> Iterator[str]:
    lines = []
    yield f"A cluster starts from example {cluster.attempts[0].row + 1}"
    for row, before, after, blocker in cluster.attempts:
        lines.append(Line(f"example {row + 1}", instance=cluster.examples.instance(row)))
        if blocker is not None:
            remark = f"covers the negative example {blocker + 1}"
            lines.append(Line("  reject", after, remark=remark))
        elif operators := cluster.space.operators(before, after):
            lines.append(Line("  accept", after, remark=f"by {', '.join(operators)}"))
    yield from hypothesis_lines(cluster.space, [*lines, Line("result", cluster.hypothesis)])


def _trace(problem: Problem, _: NoOptions, model: Disjunction) -> Iterator[Step]:
    return (
        Step(cluster_lines(cluster)) for cluster in grow_clusters(model.attributes, problem.table)
    )


disjunctive = Learner(
    "Clusters of positive examples, each generalized while it covers no negative.",
    NoOptions,
    _learn,
    _trace,
    incremental=True,
)
