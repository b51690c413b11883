"""Find-S and the three searches of a version space.

Over attributes, the result comes from the hull of the positives and from the negatives, which
never blows up. The textbook's updates give the trace, and tests hold the two equal.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from conceptlearn.learners.registry import Learner, NoOptions, Problem
from conceptlearn.logic.terms import Term
from conceptlearn.models.concepts import Concept, MostSpecific, SpaceModel
from conceptlearn.spaces import searches
from conceptlearn.spaces.attribute_space import AttributeSpace
from conceptlearn.spaces.protocol import Space
from conceptlearn.spaces.searches import Update

Search = Callable[[Any, Any], Iterator[Update[Any]]]


class ExampleSeen(NamedTuple):
    """One step of a trace. The first, before any example, has no instance."""

    space: Space[Any, Any]
    row: int
    instance: Term | None
    positive: bool
    update: Update[Any]


def _find_s(problem: Problem, _: NoOptions) -> MostSpecific:
    table = problem.table
    space = AttributeSpace(table, problem.bias)
    columns, rows = space.coordinates(table), np.flatnonzero(table.positives())
    hull = space.hull(columns, rows)
    least = tuple(order.closures(hull[order.position])[0] for order in space.orders)
    return MostSpecific(table, space, [least])


def _version_space(shown: str, problem: Problem, _: NoOptions) -> SpaceModel:
    return SpaceModel(problem.table, AttributeSpace(problem.table, problem.bias), shown)


def _trace(
    search: Search, shown: str, problem: Problem, _: object, model: Concept
) -> Iterator[ExampleSeen]:
    table, space = problem.table, model.space
    positives = table.positives().tolist()
    start = Update(
        [], [space.bottom] if "S" in shown else None, [space.top] if "G" in shown else None
    )
    yield ExampleSeen(space, -1, None, False, start)
    for row, update in enumerate(search(space, zip(space.points(table), positives, strict=True))):
        yield ExampleSeen(space, row, table.instance(row), positives[row], update)


def _searcher(summary: str, search: Search, shown: str) -> Learner[NoOptions]:
    learn, trace = partial(_version_space, shown), partial(_trace, search, shown)
    return Learner(summary, NoOptions, learn, trace, incremental=True)


find_s = Learner(
    "The most specific hypothesis that covers the positive examples.",
    NoOptions,
    _find_s,
    partial(_trace, searches.find_s, "S"),
    incremental=True,
)
specific_to_general = _searcher(
    "S: the most specific hypotheses that fit all the examples.", searches.specific_to_general, "S"
)
general_to_specific = _searcher(
    "G: the most general hypotheses that fit all the examples.", searches.general_to_specific, "G"
)
candidate_elimination = _searcher(
    "The version space: every hypothesis between S and G.", searches.candidate_elimination, "SG"
)
