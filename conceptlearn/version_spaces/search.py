"""Running an algorithm: for its answer, or step by step for a trace.

Both run the same loop. A trace lists the boundaries and takes every example in its order. The
answer takes only the examples that can change it, positives first, and keeps G as its negatives.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from conceptlearn.data.table import Table
from conceptlearn.version_spaces.attributes.selection import deciding_negatives, deciding_positives
from conceptlearn.version_spaces.attributes.space import AttributeSpace, Rows
from conceptlearn.version_spaces.attributes.version_space import ConjunctionVersionSpace
from conceptlearn.version_spaces.boundaries import (
    ListedG,
    ListedS,
    Negatives,
    Positives,
    SpecificBoundary,
)
from conceptlearn.version_spaces.changes import Change, Fate
from conceptlearn.version_spaces.clauses.space import ClauseSpace
from conceptlearn.version_spaces.clauses.version_space import BoundedG, ClauseVersionSpace
from conceptlearn.version_spaces.find_s import find_s
from conceptlearn.version_spaces.space import Example, Space
from conceptlearn.version_spaces.version_space import VersionSpace

# Past this many negatives, testing S against each in turn is slower than testing them in bulk.
NEGATIVES_FOR_A_LISTED_S = 2_000

type AnySpace = AttributeSpace | ClauseSpace


class Algorithm(NamedTuple):
    """One of the three searches, and the boundaries that it lists: S, G or SG."""

    loop: Callable[[Iterable[Example], Any, Any], Iterator[Example]]
    boundaries: str


class Update(NamedTuple):
    """What one example did, and the boundaries after it. The first update has no example."""

    example: Example | None
    changes: list[Change[Any]]
    boundaries: dict[str, list[Any]]


def version_space(algorithm: Algorithm, space: AnySpace, table: Table) -> VersionSpace[Any]:
    positives, negatives = deciding_examples(space, table)
    is_listed = "S" in algorithm.boundaries and _can_list_s(space, len(negatives))
    specific: SpecificBoundary[Any] = ListedS(space) if is_listed else Positives(space)
    general: Negatives[Any] = Negatives(space)
    for _ in algorithm.loop([*positives, *negatives], specific, general):
        pass
    if isinstance(space, ClauseSpace):
        return ClauseVersionSpace.between(space, specific, general)
    return ConjunctionVersionSpace.between(space, specific, general)


def most_specific(space: AnySpace, table: Table) -> Any:
    """The answer of Find-S."""
    positives, _ = deciding_examples(space, table, with_negatives=False)
    hypotheses: Iterator[Any] = find_s(positives, space)
    return [space.bottom, *hypotheses][-1]


def trace(algorithm: Algorithm, space: AnySpace, table: Table) -> Iterator[Update]:
    changes: list[Change[Any]] = []
    examples = _all_examples(space, table)
    listed: dict[str, ListedS[Any] | ListedG[Any]] = {}
    if "S" in algorithm.boundaries:
        listed["S"] = ListedS(space, changes)
    if "G" in algorithm.boundaries and isinstance(space, ClauseSpace):
        listed["G"] = BoundedG(space.guided_by_examples(examples), changes)
    elif "G" in algorithm.boundaries:
        listed["G"] = ListedG(space, changes)
    specific, general = (
        listed.get("S", Positives[Any](space)),
        listed.get("G", Negatives[Any](space)),
    )
    for example in chain([None], algorithm.loop(examples, specific, general)):
        yield Update(example, changes.copy(), {name: list(listed[name].members) for name in listed})
        changes.clear()


def trace_find_s(space: AnySpace, table: Table) -> Iterator[Update]:
    examples, before = _all_examples(space, table), space.bottom
    hypotheses: Iterator[Any] = find_s(examples, space)
    yield Update(None, [], {"S": [before]})
    for example, after in zip(examples, hypotheses, strict=True):
        change = Change("S", before, Fate.MISSES_THIS_POSITIVE, [(after, Fate.KEPT)])
        yield Update(example, [] if after is before else [change], {"S": [after]})
        before = after


def deciding_examples(
    space: AnySpace, table: Table, with_negatives: bool = True
) -> tuple[list[Example], list[Example]]:
    """The positives and the negatives that can change the answer. Among clauses, all can."""
    instances, is_positive = space.instances(table), table.positives()
    positives = np.flatnonzero(is_positive)
    negatives = np.flatnonzero(~is_positive) if with_negatives else positives[:0]
    if isinstance(space, AttributeSpace) and isinstance(instances, Rows):
        positives = deciding_positives(space, instances.columns, positives)
        if len(negatives):
            seed = space.hull(instances.columns, positives)
            negatives = deciding_negatives(space, seed, instances.columns, negatives)
    return (
        [Example(row, instances[row], True) for row in positives.tolist()],
        [Example(row, instances[row], False) for row in negatives.tolist()],
    )


def _can_list_s(space: AnySpace, negatives: int) -> bool:
    """Over attributes, S can double with each one whose values have several parents."""
    if isinstance(space, ClauseSpace):
        return True
    return negatives <= NEGATIVES_FOR_A_LISTED_S and not any(
        o.has_several_lggs for o in space.orders
    )


def _all_examples(space: Space[Any], table: Table) -> list[Example]:
    return list(
        map(
            Example,
            range(len(table)),
            space.instances(table),
            table.positives().tolist(),
            strict=False,
        )
    )
