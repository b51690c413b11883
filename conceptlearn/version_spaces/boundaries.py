"""The boundaries S and G. Each has two forms, with one interface.

The textbook's form lists the members. The other keeps just the examples that bound them: the
negatives for G, and the positives for S (Hirsh 1992; Hirsh, Mishra and Pitt 1997). That form is
never larger than the examples, and the members are derived from it when they are asked for.
"""

from collections.abc import Callable
from itertools import chain

from conceptlearn.errors import ResourceError
from conceptlearn.version_spaces.changes import Change, Fate
from conceptlearn.version_spaces.space import Example, Space

MAX_MEMBERS = 1_000


class _Listed[H]:
    """A boundary as the list of its members. With `changes`, it records what happens to them."""

    name: str

    def __init__(self, space: Space[H], start: H, changes: list[Change[H]] | None) -> None:
        self.space, self.members, self.changes = space, [start], changes

    def remove_inconsistent(self, example: Example) -> list[Change[H]]:
        """Remove the members that get the example wrong."""
        reason = Fate.MISSES_THIS_POSITIVE if example.is_positive else Fate.COVERS_THIS_NEGATIVE
        kept, removed = [], []
        for member in self.members:
            if self.space.covers(member, example.instance) == example.is_positive:
                kept.append(member)
            else:
                removed.append(Change(self.name, member, reason))
        self.members = kept
        if self.changes is not None:
            self.changes += removed
        return removed

    def _add(self, changes: list[Change[H]], is_redundant_beside: Callable[[H, H], bool]) -> None:
        """Add the candidates that were kept, except those that another member makes redundant."""
        kept = [h for change in changes for h, fate in change.candidates if fate is Fate.KEPT]
        if len(self.members) + len(kept) > MAX_MEMBERS:
            raise ResourceError(
                f"{self.name} passed the limit of {MAX_MEMBERS:,} members for a step-by-step"
                " search. Put positive examples first."
            )
        for candidates in (change.candidates for change in changes):
            for position, (h, fate) in enumerate(candidates):
                if fate is not Fate.KEPT:
                    continue
                better = (other for other in kept if not is_redundant_beside(other, h))
                if any(is_redundant_beside(h, other) for other in chain(self.members, better)):
                    candidates[position] = h, Fate.REDUNDANT
                else:
                    self.members.append(h)


class ListedS[H](_Listed[H]):
    """The most specific hypotheses."""

    name = "S"

    def __init__(self, space: Space[H], changes: list[Change[H]] | None = None) -> None:
        super().__init__(space, space.bottom, changes)

    def generalize(self, positive: Example, within: GeneralBoundary[H]) -> None:
        """Replace each member that misses the positive by its minimal generalizations below G.

        Then remove any that is more general than another member.
        """
        changes = self.remove_inconsistent(positive)
        for change in changes:
            for h in self.space.generalizations(change.hypothesis, positive.instance):
                change.candidates.append((h, within.check_candidate(h)))
        self._add(changes, self.space.more_general)

    def check_candidate(self, hypothesis: H) -> Fate:
        """A candidate for G is kept if it lies above some member of S."""
        is_above = any(self.space.more_general(hypothesis, s) for s in self.members)
        return Fate.KEPT if is_above else Fate.BELOW_S


class ListedG[H](_Listed[H]):
    """The most general hypotheses."""

    name = "G"

    def __init__(self, space: Space[H], changes: list[Change[H]] | None = None) -> None:
        super().__init__(space, space.top, changes)

    def specialize(self, negative: Example, within: SpecificBoundary[H]) -> None:
        """Replace each member that covers the negative by its minimal specializations above S.

        Then remove any that is less general than another member.
        """
        changes = self.remove_inconsistent(negative)
        for change in changes:
            for h in self.space.specializations(change.hypothesis, negative.instance):
                change.candidates.append((h, within.check_candidate(h)))
        self._add(changes, lambda h, other: self.space.more_general(other, h))

    def check_candidate(self, hypothesis: H) -> Fate:
        """A candidate for S is kept if it lies below some member of G."""
        is_below = any(self.space.more_general(g, hypothesis) for g in self.members)
        return Fate.KEPT if is_below else Fate.ABOVE_G


class _Implicit[H]:
    """A boundary as the examples that bound it."""

    def __init__(self, space: Space[H]) -> None:
        self.space = space
        self.examples: list[Example] = []

    def add(self, example: Example) -> None:
        self.examples.append(example)

    def remove_inconsistent(self, example: Example) -> None:
        """No member is stored. Those that are derived later stay within the other boundary."""


class Positives[H](_Implicit[H]):
    """S as its positives: a hypothesis is above some member of S just if it covers them all."""

    def generalize(self, positive: Example, within: GeneralBoundary[H]) -> None:
        """Storing the example is all that it takes."""
        self.add(positive)

    def check_candidate(self, hypothesis: H) -> Fate:
        covers_all = all(self.space.covers(hypothesis, e.instance) for e in self.examples)
        return Fate.KEPT if covers_all else Fate.MISSES_A_POSITIVE


class Negatives[H](_Implicit[H]):
    """G as its negatives: a hypothesis is below some member of G just if it covers none of them."""

    def specialize(self, negative: Example, within: SpecificBoundary[H]) -> None:
        """Storing the example is all that it takes."""
        self.add(negative)

    def check_candidate(self, hypothesis: H) -> Fate:
        covers_one = any(self.space.covers(hypothesis, e.instance) for e in self.examples)
        return Fate.COVERS_A_NEGATIVE if covers_one else Fate.KEPT


type SpecificBoundary[H] = ListedS[H] | Positives[H]
type GeneralBoundary[H] = ListedG[H] | Negatives[H]
