"""Sequential covering, under the minimum description length (MDL) principle.

A program costs the bits of its literals, plus the bits that identify the examples it gets wrong.
"""

import math
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Mask
from conceptlearn.model.description_length import error_bits
from conceptlearn.relational.bindings import BindingTable
from conceptlearn.relational.clause_search import BITS_PER_LITERAL, CandidateClause, ClauseSearch
from conceptlearn.relational.literals import LiteralPool

# The constants here are chosen defaults. A program without errors may be this many bits longer, so
# that a few examples suffice to learn it.
CONSISTENCY_BONUS_BITS = 40.0
# Bounds the time and memory that nondeterminate literals take.
MAX_BINDING_TABLES = 60
# Among consistent clauses, covering one more positive is worth this many literals.
LITERALS_PER_POSITIVE = 3
# A clause counts as general if its positives exceed, and its negatives stay below, the number of
# uncovered positives divided by this.
GENERAL_CLAUSE_DIVISOR = 4
# An exact program with fewer positives for each literal may be memorising noise.
MIN_POSITIVES_PER_LITERAL = 2


class ProgramLimits(NamedTuple):
    max_literals: int
    max_clauses: int
    max_choices: int  # nondeterminate literals in a body


def program_size(clauses: list[CandidateClause]) -> float:
    """The size of a program, with its heads."""
    return sum(1 + clause.size for clause in clauses)


class _Incumbent:
    """The best clause found so far, whose cost bounds the rest of the search.

    `uncovered` counts the positives still to cover, and `errors` the mistakes of the program so
    far. With `consistent`, a clause may cover no negative.
    """

    def __init__(
        self, uncovered: int, errors: int, consistent: bool, error_bits: Callable[[int], float]
    ) -> None:
        self.uncovered, self.errors = uncovered, errors
        self.consistent = consistent
        self.error_bits = error_bits
        self.best: CandidateClause | None = None
        self.best_cost = math.inf

    def _cost(self, positives: int, negatives: int, size: float) -> float:
        if not self.consistent:
            return BITS_PER_LITERAL * size + self.error_bits(self.errors - positives + negatives)
        if negatives:
            return math.inf
        # Coverage counts for more than size, and covering every remaining positive counts double.
        bonus = self.uncovered if positives == self.uncovered else 0
        return size / LITERALS_PER_POSITIVE - positives - bonus

    def can_prune(self, positives: int, size: float) -> bool:
        return self._cost(positives, 0, size) >= self.best_cost

    def improve(self, search: ClauseSearch) -> None:
        for found in search.candidates(self.can_prune):
            # A clause without a body must be right more often than wrong.
            if found.positives <= (0 if found.size else found.negatives):
                continue
            if self._cost(found.positives, found.negatives, found.size) < self.best_cost:
                self.best = best = search.drop_redundant_literals(found)
                self.best_cost = self._cost(best.positives, best.negatives, best.size)

    def should_stop(self, earlier_best: CandidateClause | None) -> bool:
        if (best := self.best) is None:
            return False
        is_perfect = best.positives == self.uncovered and not best.negatives
        threshold = self.uncovered / GENERAL_CLAUSE_DIVISOR
        is_general = best.positives > threshold > best.negatives
        # A general clause that the last level did not improve is unlikely to gain from the next.
        return is_perfect or (is_general and best is earlier_best)


class SequentialCovering:
    """Learns a program one clause at a time, each for the positives that are still uncovered."""

    def __init__(self, start: BindingTable, positive: Mask, limits: ProgramLimits) -> None:
        self.positive, self.limits = positive, limits
        self.levels = [[LiteralPool(start, len(positive))]]
        # The limits that kept the search from looking further.
        self.limits_met: set[str] = set()
        # The last clause that did not pay for itself, for the report.
        self.rejected_clause: CandidateClause | None = None
        self.error_bits = cache(partial(error_bits, len(positive), 2))

    def covered(self, clauses: list[CandidateClause]) -> Mask:
        covered = np.zeros(len(self.positive), bool)
        for clause in clauses:
            covered |= clause.covered
        return covered

    def errors(self, clauses: list[CandidateClause]) -> int:
        return int(np.count_nonzero(self.covered(clauses) != self.positive))

    def cost(self, clauses: list[CandidateClause]) -> float:
        """The description length of a program and its errors, in bits."""
        errors = self.errors(clauses)
        error_bits = self.error_bits(errors) if errors else -CONSISTENCY_BONUS_BITS
        return BITS_PER_LITERAL * program_size(clauses) + error_bits

    def learn_program(
        self, to_beat: float = math.inf, only_exact: bool = False
    ) -> list[CandidateClause]:
        """Learn a consistent program. Unless it is exact and compact, also try one with errors."""
        exact = self._cover(to_beat, consistent=True)
        if not self.errors(exact):
            exact = self._revise_clauses(exact, consistent=True)
        body_size = sum(clause.size for clause in exact)
        is_compact = len(exact) == 1 or body_size <= self.positive.sum() / MIN_POSITIVES_PER_LITERAL
        if only_exact or (is_compact and not self.errors(exact)):
            return exact
        noisy = self._revise_clauses(self._cover(to_beat, consistent=False), consistent=False)
        return min(exact, noisy, key=self.cost)

    def _cover(self, to_beat: float, consistent: bool) -> list[CandidateClause]:
        """Sequential covering: add the best clause repeatedly, and keep the cheapest program."""
        clauses: list[CandidateClause] = []
        best = clauses
        while (self.positive & ~self.covered(clauses)).any():
            if len(clauses) >= self.limits.max_clauses:
                self.limits_met.add("max_clauses")
                break
            if (found := self._best_clause(clauses, consistent)) is None:
                break
            clauses = [*clauses, found]
            if self.cost(clauses) < self.cost(best):
                best = clauses
            elif not consistent or self.cost(clauses) > self.cost(best) + CONSISTENCY_BONUS_BITS:
                self.rejected_clause = found
                break
            if BITS_PER_LITERAL * program_size(clauses) - CONSISTENCY_BONUS_BITS > to_beat:
                break
        return best

    def _revise_clauses(
        self, clauses: list[CandidateClause], consistent: bool
    ) -> list[CandidateClause]:
        """Drop or relearn each clause in turn, given the others, where that costs fewer bits."""
        if len(clauses) < 2:
            return clauses
        for clause in list(clauses):
            rest = [other for other in clauses if other is not clause]
            programs = [rest, clauses]
            if found := self._best_clause(rest, consistent):
                programs.append([*rest, found])
            clauses = min(programs, key=self.cost)
        return clauses

    def _best_clause(
        self, clauses: list[CandidateClause], consistent: bool
    ) -> CandidateClause | None:
        uncovered = ~self.covered(clauses)
        positive, negative = self.positive & uncovered, ~self.positive & uncovered
        incumbent = _Incumbent(
            int(positive.sum()), self.errors(clauses), consistent, self.error_bits
        )
        for level in self._levels():
            earlier_best = incumbent.best
            for pool in level:
                search = ClauseSearch(pool, positive, negative, self.limits.max_literals)
                incumbent.improve(search)
                if search.hit_size_limit:
                    self.limits_met.add("max_literals")
            if incumbent.should_stop(earlier_best):
                break
        return incumbent.best

    def _levels(self) -> Iterator[list[LiteralPool]]:
        """The pools for 0, 1, 2, ... nondeterminate literals, each level built on demand."""
        for choices in range(min(self.limits.max_choices, self.limits.max_literals) + 1):
            if choices == len(self.levels):
                self.levels.append(list(self._next_level(self.levels[-1])))
            yield self.levels[choices]
        if self.levels[-1]:
            self.limits_met.add("max_choices")

    def _next_level(self, level: list[LiteralPool]) -> Iterator[LiteralPool]:
        room = MAX_BINDING_TABLES - sum(map(len, self.levels))
        for pool in level:
            for extended in pool.bindings.extensions():
                if room <= 0:
                    self.limits_met.add("size")
                    return
                if extended is None:
                    self.limits_met.add("size")
                elif self.positive[extended.example].any():
                    room -= 1
                    yield LiteralPool(extended, len(self.positive))
