"""The textbook's searches (Mitchell 1997, chapter 2; Luger, chapter 10), over any space.

Each yields one update for each example, with the reason for every change.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Generic, TypeAlias, TypeVar

from conceptlearn.errors import ResourceError
from conceptlearn.version_spaces.space import H, Space

_I = TypeVar("_I")
Examples: TypeAlias = Iterable[tuple[_I, bool]]

MAX_CANDIDATES = 1_000


class Fate(Enum):
    KEPT = auto()
    MISSES_THIS_POSITIVE = auto()
    COVERS_THIS_NEGATIVE = auto()
    MISSES_A_POSITIVE = auto()
    COVERS_A_NEGATIVE = auto()
    ABOVE_G = auto()
    BELOW_S = auto()
    REDUNDANT = auto()


@dataclass(frozen=True)
class Change(Generic[H]):
    """A member of S or G that had to go, and the fate of each candidate to replace it."""

    boundary: str
    hypothesis: H
    reason: Fate
    candidates: list[tuple[H, Fate]] = field(default_factory=list)


@dataclass(frozen=True)
class Update(Generic[H]):
    """The boundaries after one example. A search that keeps only one has None for the other."""

    changes: list[Change[H]]
    specific: list[H] | None
    general: list[H] | None


def find_s(space: Space[H, _I], examples: Examples[_I]) -> Iterator[Update[H]]:
    specific = [space.bottom]
    for instance, positive in examples:
        step = _Step(space, instance)
        if positive:
            specific = step.generalize(specific, lambda _: Fate.KEPT, most=1)
        yield Update(step.changes, specific, None)


def specific_to_general(space: Space[H, _I], examples: Examples[_I]) -> Iterator[Update[H]]:
    specific = [space.bottom]
    negatives: list[_I] = []

    def judge(h: H) -> Fate:
        return Fate.COVERS_A_NEGATIVE if any(space.covers(h, n) for n in negatives) else Fate.KEPT

    for instance, positive in examples:
        step = _Step(space, instance)
        if positive:
            specific = step.generalize(specific, judge)
        else:
            specific = step.drop_covering(specific)
            negatives.append(instance)
        yield Update(step.changes, specific, None)


def general_to_specific(space: Space[H, _I], examples: Examples[_I]) -> Iterator[Update[H]]:
    general = [space.top]
    positives: list[_I] = []

    def judge(h: H) -> Fate:
        return Fate.KEPT if all(space.covers(h, p) for p in positives) else Fate.MISSES_A_POSITIVE

    for instance, positive in examples:
        step = _Step(space, instance)
        if positive:
            general = step.drop_missing(general)
            positives.append(instance)
        else:
            general = step.specialize(general, judge)
        yield Update(step.changes, None, general)


def candidate_elimination(space: Space[H, _I], examples: Examples[_I]) -> Iterator[Update[H]]:
    specific, general = [space.bottom], [space.top]

    def below_g(h: H) -> Fate:
        return Fate.KEPT if any(space.more_general(g, h) for g in general) else Fate.ABOVE_G

    def above_s(h: H) -> Fate:
        return Fate.KEPT if any(space.more_general(h, s) for s in specific) else Fate.BELOW_S

    for instance, positive in examples:
        step = _Step(space, instance)
        if positive:
            general = step.drop_missing(general)
            specific = step.generalize(specific, below_g)
        else:
            specific = step.drop_covering(specific)
            general = step.specialize(general, above_s)
        yield Update(step.changes, specific, general)


class _Step(Generic[H]):
    """The four things that one example can do to a boundary."""

    def __init__(self, space: Space[H, Any], instance: object) -> None:
        self.space, self.instance = space, instance
        self.changes: list[Change[H]] = []

    def drop_missing(self, general: list[H]) -> list[H]:
        return self._keep("G", general, True, lambda _: [])

    def drop_covering(self, specific: list[H]) -> list[H]:
        return self._keep("S", specific, False, lambda _: [])

    def generalize(
        self, specific: list[H], judge: Callable[[H], Fate], most: int | None = None
    ) -> list[H]:
        def candidates(s: H) -> list[tuple[H, Fate]]:
            return [(h, judge(h)) for h in self.space.generalizations(s, self.instance)[:most]]

        kept = self._keep("S", specific, True, candidates)
        return self._admit("S", kept, self.space.more_general)

    def specialize(self, general: list[H], judge: Callable[[H], Fate]) -> list[H]:
        def candidates(g: H) -> list[tuple[H, Fate]]:
            return [(h, judge(h)) for h in self.space.specializations(g, self.instance)]

        kept = self._keep("G", general, False, candidates)
        return self._admit("G", kept, lambda a, b: self.space.more_general(b, a))

    def _keep(
        self,
        boundary: str,
        members: list[H],
        positive: bool,
        candidates: Callable[[H], list[tuple[H, Fate]]],
    ) -> list[H]:
        """The members that fit the example. Each of the others becomes a change."""
        reason = Fate.MISSES_THIS_POSITIVE if positive else Fate.COVERS_THIS_NEGATIVE
        kept = []
        for member in members:
            if self.space.covers(member, self.instance) == positive:
                kept.append(member)
            else:
                self.changes.append(Change(boundary, member, reason, candidates(member)))
        return kept

    def _admit(self, boundary: str, members: list[H], is_inside: Callable[[H, H], bool]) -> list[H]:
        """Add the candidates that passed, except those inside the boundary or already on it."""
        lists = [change.candidates for change in self.changes if change.boundary == boundary]
        passed = [h for candidates in lists for h, fate in candidates if fate is Fate.KEPT]
        if len(members) + len(passed) > MAX_CANDIDATES:
            raise ResourceError(
                f"{boundary} passed the limit of {MAX_CANDIDATES:,} members for a step-by-step"
                " search. Put positive examples first."
            )
        for candidates in lists:
            for n, (h, fate) in enumerate(candidates):
                if fate is not Fate.KEPT:
                    continue
                beaten = any(is_inside(h, other) and not is_inside(other, h) for other in passed)
                if beaten or any(is_inside(h, member) for member in members):
                    candidates[n] = h, Fate.REDUNDANT
                else:
                    members.append(h)
        return members
