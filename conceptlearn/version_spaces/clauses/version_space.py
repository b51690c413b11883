"""A version space of clauses, from S and from G's negatives."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from conceptlearn.data.table import Mask
from conceptlearn.errors import ConceptLearnError, ResourceError
from conceptlearn.logic.subsumption import reduced
from conceptlearn.logic.terms import Term
from conceptlearn.version_spaces.boundaries import ListedG, ListedS, Negatives, SpecificBoundary
from conceptlearn.version_spaces.changes import Change, Fate
from conceptlearn.version_spaces.clauses import steps
from conceptlearn.version_spaces.clauses.space import ClauseSpace
from conceptlearn.version_spaces.space import Example
from conceptlearn.version_spaces.version_space import Collapsed, Status, Tally, VersionSpace


class BoundedG(ListedG[Term]):
    """G cut off at `max_literals`, so S's candidates are checked against the negatives instead."""

    def __init__(self, space: ClauseSpace, changes: list[Change[Term]]) -> None:
        super().__init__(space, changes)
        self.negatives = Negatives(space)

    def specialize(self, negative: Example, within: SpecificBoundary[Term]) -> None:
        self.negatives.add(negative)
        super().specialize(negative, within)

    def check_candidate(self, hypothesis: Term) -> Fate:
        return (
            Fate.KEPT if self.negatives.check_candidate(hypothesis) is Fate.KEPT else Fate.ABOVE_G
        )


class ClauseVersionSpace(VersionSpace[Term]):
    space: ClauseSpace

    def __init__(
        self, space: ClauseSpace, least: ListedS[Term], negatives: Negatives[Term]
    ) -> None:
        self.least, self.negatives = least, negatives
        guides = [member for member in least.members if member != space.bottom]
        self.space = space.guided_by(guides, guides or [e.instance for e in negatives.examples])

    @classmethod
    def between(
        cls, space: ClauseSpace, specific: SpecificBoundary[Term], general: Negatives[Term]
    ) -> ClauseVersionSpace:
        """The space that an algorithm has left."""
        if isinstance(specific, ListedS):
            return cls(space, specific, general)
        least = ListedS(space)
        for positive in specific.examples:
            least.generalize(positive, within=general)
        return cls(space, least, general)

    def __contains__(self, hypothesis: Term) -> bool:
        return (
            self.least.check_candidate(hypothesis)
            is self.negatives.check_candidate(hypothesis)
            is Fate.KEPT
        )

    def specific(self) -> Iterator[Term]:
        return iter(self.least.members)

    def general(self) -> Iterator[Term]:
        return iter(self._general)

    @cached_property
    def _general(self) -> list[Term]:
        if self.is_collapsed():
            return []
        general = ListedG(self.space)
        for negative in self.negatives.examples:
            general.specialize(negative, within=self.least)
        if not general.members and self.space.guides:
            raise ResourceError(
                f"every member of G has over {self.space.max_literals} literals."
                " Raise the option max_literals, as in"
                f" learn(candidate_elimination, [max_literals({self.space.max_literals + 2})])."
            )
        return general.members or [self.space.bottom]

    def members(self) -> Iterator[Term]:
        """S, and the members with at most `max_literals`."""
        listed: list[Term] = []
        for clause in chain(self.specific(), self._short_members()):
            is_alike = self.space.more_general
            if not any(is_alike(clause, other) and is_alike(other, clause) for other in listed):
                listed.append(clause)
                yield reduced(clause, self.space.bias.taxonomy)

    def _short_members(self) -> Iterator[Term]:
        yield from self._general
        yield from filter(self.__contains__, self.space.refinements(self._general, lambda _: True))

    def status(self) -> Status:
        """S is alone if no single step up from it fits too."""
        if self.is_collapsed():
            return Status.COLLAPSED
        least, *others = self.least.members
        if others or (least == self.space.bottom and self._general != [least]):
            return Status.OPEN
        wider = (h for _, h in steps.generalizations(least, self.space.bias))
        if any(h in self and not self.space.more_general(least, h) for h in wider):
            return Status.OPEN
        return Status.CONVERGED if self.space.more_general(least, self._general[0]) else Status.OPEN

    def verdicts(self, instances: Sequence[Term]) -> tuple[Mask, Mask]:
        if self.is_collapsed():
            raise Collapsed
        positive, negative = np.zeros((2, len(instances)), bool)
        for row, instance in enumerate(instances):
            positive[row] = all(self.space.covers(s, instance) for s in self.specific())
            negative[row] = next(self.covering(instance), None) is None
        return positive, negative

    def covering(self, instance: Term) -> Iterator[Term]:
        """The most specific members that cover an instance."""
        for member in self.specific():
            if self.space.covers(member, instance):
                yield member
            else:
                wider = self.space.generalizations(member, instance)
                yield from (h for h in wider if self.negatives.check_candidate(h) is Fate.KEPT)

    def tally(self, free_bits: list[int]) -> Tally:
        raise ConceptLearnError("a space of clauses is endless, so it cannot be counted.")
