"""Choosing the best subset of a pool of clauses, by branch and bound."""

from collections.abc import Sequence
from typing import NamedTuple

from conceptlearn.data.bits import union
from conceptlearn.relational.costs import BITS_PER_LITERAL, CONSISTENCY_BONUS_BITS, Costs
from conceptlearn.relational.literals import CandidateClause

# After weighing this many clauses, the choice is the best so far. Chosen default.
MAX_CLAUSES_WEIGHED = 150_000


class PooledClause(NamedTuple):
    clause: CandidateClause
    covered: int  # a bit set of examples

    @property
    def size(self) -> float:
        return 1 + self.clause.size


def program_bits(costs: Costs, clauses: Sequence[PooledClause]) -> float:
    return costs.bits(sum(own.size for own in clauses), union(own.covered for own in clauses))


class SubsetSearch:
    """`best` starts as a program to beat. `is_complete` says whether none better can be made."""

    def __init__(self, costs: Costs, best: list[PooledClause], max_clauses: int) -> None:
        self.costs, self.max_clauses = costs, max_clauses
        self.best, self.best_bits = best, program_bits(costs, best)
        self._weighed = 0

    @property
    def is_complete(self) -> bool:
        return self._weighed <= MAX_CLAUSES_WEIGHED

    def run(self, pool: Sequence[PooledClause]) -> None:
        pool = self._undominated(pool)
        self._improve_by_swaps(pool)
        self._extend([], 0, 0.0, pool)

    def _undominated(self, pool: Sequence[PooledClause]) -> list[PooledClause]:
        """Without each clause for which a smaller one has all its positives and no more errors."""
        kept: list[PooledClause] = []
        agreements: list[int] = []
        for own in sorted(pool, key=lambda own: (own.size, self.costs.errors(own.covered))):
            agreement = own.covered ^ self.costs.negatives
            if all(agreement | other != other for other in agreements):
                kept.append(own)
                agreements.append(agreement)
        return kept

    def _improve_by_swaps(self, pool: Sequence[PooledClause]) -> None:
        """A good start lets the bound cut more, and is the answer if the search is cut short."""
        before = None
        while before is not self.best:
            before = self.best
            for place in range(len(before) + (len(before) < self.max_clauses)):
                rest = before[:place] + before[place + 1 :]
                size, covered = sum(own.size for own in rest), union(own.covered for own in rest)
                self._consider(rest, size, covered)
                for own in pool:
                    self._consider([*rest, own], size + own.size, covered | own.covered)

    def _consider(self, clauses: list[PooledClause], size: float, covered: int) -> None:
        if (bits := self.costs.bits(size, covered)) < self.best_bits - 1e-9:
            self.best, self.best_bits = clauses, bits

    def _extend(
        self, chosen: list[PooledClause], covered: int, size: float, pool: Sequence[PooledClause]
    ) -> None:
        """Branch on the clause that adds most: first with it, and then without."""
        costs = self.costs
        self._consider(chosen, size, covered)
        missed = costs.positives & ~covered
        self._weighed += len(pool)
        useful = [own for own in pool if own.covered & missed]
        useful.sort(key=lambda own: (own.covered & missed).bit_count() / own.size)
        reaches = [covered]
        for own in useful:
            reaches.append(reaches[-1] | own.covered & missed)
        while useful and len(chosen) < self.max_clauses and self.is_complete:
            own = useful.pop()
            rate = (own.covered & missed).bit_count() / own.size
            if self._bound(size, covered, reaches.pop(), rate) >= self.best_bits:
                return
            self._extend([*chosen, own], covered | own.covered, size + own.size, useful)

    def _bound(self, size: float, covered: int, reach: int, rate: float) -> float:
        """The least cost, if a literal adds at most `rate` positives from those within reach.

        The bits of the errors are concave, so the least is at one end: all of them, or none.
        """
        costs = self.costs
        literals = (reach ^ covered).bit_count() / rate
        bonus = CONSISTENCY_BONUS_BITS if costs.is_exact(reach) else 0
        with_all = BITS_PER_LITERAL * (size + literals) + costs.error_bits(costs.errors(reach))
        return min(with_all - bonus, costs.bits(size, covered))
