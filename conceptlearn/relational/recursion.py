"""Learning a recursive program that fits exactly: a skeleton, and then tests for its clauses."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from conceptlearn.data.table import Mask
from conceptlearn.logic.terms import Term
from conceptlearn.relational.bounds import Bounds
from conceptlearn.relational.clock import Clock
from conceptlearn.relational.guards import GuardSearch
from conceptlearn.relational.lookups import Row
from conceptlearn.relational.proofs import ProofGraph, TooLargeError
from conceptlearn.relational.relations import Relations
from conceptlearn.relational.skeletons import Skeleton, Skeletons

# Tests are chosen on the smallest examples, for as long as their proofs have fewer steps than this
# in all. The program is then checked on the others. Chosen default.
MAX_INSTANCES = 400
# A skeleton must prove at least this many positives in full.
MIN_POSITIVES_PROVED = 2


class RecursionSearch:
    def __init__(
        self, relations: Relations, atoms: Sequence[Row], positive: Mask, clock: Clock
    ) -> None:
        self.relations, self.clock = relations, clock
        sizes = [sum(relations.constants.sizes[n] for n in atom) for atom in atoms]
        order = sorted(range(len(atoms)), key=sizes.__getitem__)
        self.labels = {atoms[n]: bool(positive[n]) for n in order}
        self.positives = [atom for atom, label in self.labels.items() if label]
        self.skeletons = Skeletons(relations, self.positives, clock)
        self.can_step = self.skeletons.can_step()
        self.is_function = len({atom[:-1] for atom in self.positives}) == len(self.positives)

    def promising(self, skeletons: Iterable[Skeleton]) -> Iterator[Skeleton]:
        """The skeletons that prove each positive, as far as that can be followed."""
        for skeleton in skeletons:
            self.clock.check()
            graph, proved = ProofGraph(skeleton), 0
            with suppress(TooLargeError):
                for atom in self.positives:
                    if graph.atom(atom) is None:
                        proved = 0
                        break
                    proved += 1
            if proved >= min(MIN_POSITIVES_PROVED, len(self.positives)):
                yield skeleton

    def programs(
        self, skeleton: Skeleton, bounds: Bounds, size: float, first: Sequence[Row]
    ) -> Iterator[tuple[list[Term], float]]:
        """Programs smaller than `size`, with their sizes. The examples in `first` are heeded."""
        graph = ProofGraph(skeleton)
        true: list[int] = []
        false: list[int] = []
        others: list[int] = []
        for example in dict.fromkeys([*first, *self.labels]):
            if len(graph.instances) > MAX_INSTANCES and example not in first:
                break
            try:
                atom = graph.atom(example)
            except TooLargeError:
                continue
            if atom is not None:
                (true if self.labels[example] else false).append(atom)
            if self.labels[example]:
                others += [own for own in graph.answers(example).values() if own != atom]
        if not true or len({instance.clause for instance in graph.instances}) < len(skeleton):
            return
        search = GuardSearch(self.relations, bounds, graph, self.clock)
        # Where each input has one answer among the examples, any other may well be false.
        for wrong in [false, false + others] if others and self.is_function else [false]:
            if not (clauses := search.run(true, wrong, size)):
                return
            yield clauses, search.size
