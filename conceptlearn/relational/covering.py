"""A program of several clauses, under a description length.

A program costs the bits of its literals, and those that name the examples it gets wrong.
"""

import math
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Mask
from conceptlearn.model.description_length import error_bits
from conceptlearn.relational.bindings import Bindings
from conceptlearn.relational.clause_search import BITS_FOR_A_LITERAL, Candidate, ClauseSearch
from conceptlearn.relational.conditions import Conditions

# A program without errors may be this many bits longer, so that a few examples suffice.
BONUS_FOR_FITTING = 40.0
MAX_BINDINGS = 60


class Bounds(NamedTuple):
    literals: int
    clauses: int
    choices: int


def literals(clauses: list[Candidate]) -> float:
    """The size of a program, with its heads."""
    return sum(1 + clause.size for clause in clauses)


class _Contest:
    """The best clause so far for the positives that are `left`, in a program with `errors`."""

    def __init__(
        self, left: int, errors: int, consistent: bool, error_bits: Callable[[int], float]
    ) -> None:
        self.left, self.errors = left, errors
        self.consistent = consistent
        self.error_bits = error_bits
        self.best: Candidate | None = None
        self.least = math.inf

    def _cost(self, positives: int, negatives: int, size: float) -> float:
        if not self.consistent:
            return BITS_FOR_A_LITERAL * size + self.error_bits(self.errors - positives + negatives)
        if negatives:
            return math.inf
        # A long clause is better than none, and a wide one than a short one.
        bonus = self.left if positives == self.left else 0
        return size / 3 - positives - bonus

    def is_hopeless(self, positives: int, size: float) -> bool:
        return self._cost(positives, 0, size) >= self.least

    def enter(self, search: ClauseSearch) -> None:
        for found in search.candidates(self.is_hopeless):
            # A clause without a body must be right more often than wrong.
            is_useful = found.positives > (0 if found.size else found.negatives)
            if is_useful and self._cost(found.positives, found.negatives, found.size) < self.least:
                self.best = best = search.trimmed(found)
                self.least = self._cost(best.positives, best.negatives, best.size)

    def is_over(self, earlier_best: Candidate | None) -> bool:
        if (best := self.best) is None:
            return False
        is_perfect = best.positives == self.left and not best.negatives
        # A wide clause that one more choice did not improve is unlikely to gain from two.
        is_wide = 4 * best.positives > self.left > 4 * best.negatives
        return is_perfect or (is_wide and best is earlier_best)


class Covering:
    def __init__(self, start: Bindings, positive: Mask, bounds: Bounds) -> None:
        self.positive, self.bounds = positive, bounds
        self.levels = [[Conditions(start, len(positive))]]
        # The limits that kept the search from looking further.
        self.limits_met: set[str] = set()
        self.nearest: Candidate | None = None
        self.error_bits = cache(partial(error_bits, len(positive), 2))

    def covered(self, clauses: list[Candidate]) -> Mask:
        covered = np.zeros(len(self.positive), bool)
        for clause in clauses:
            covered |= clause.covered
        return covered

    def errors(self, clauses: list[Candidate]) -> int:
        return int(np.count_nonzero(self.covered(clauses) != self.positive))

    def cost(self, clauses: list[Candidate]) -> float:
        errors = self.errors(clauses)
        error_bits = self.error_bits(errors) if errors else -BONUS_FOR_FITTING
        return BITS_FOR_A_LITERAL * literals(clauses) + error_bits

    def program(self, to_beat: float = math.inf, only_exact: bool = False) -> list[Candidate]:
        """First without covering any negative. If that does not fit briefly, with errors."""
        exact = self._greedy(to_beat, consistent=True)
        if not self.errors(exact):
            exact = self._revised(exact, consistent=True)
        is_brief = len(exact) == 1 or sum(c.size for c in exact) <= self.positive.sum() / 2
        if only_exact or (is_brief and not self.errors(exact)):
            return exact
        noisy = self._revised(self._greedy(to_beat, consistent=False), consistent=False)
        return min(exact, noisy, key=self.cost)

    def _greedy(self, to_beat: float, consistent: bool) -> list[Candidate]:
        """Add the best clause again and again, and keep the cheapest of those programs."""
        clauses: list[Candidate] = []
        best = clauses
        while (self.positive & ~self.covered(clauses)).any():
            if len(clauses) >= self.bounds.clauses:
                self.limits_met.add("max_clauses")
                break
            if (found := self._best_clause(clauses, consistent)) is None:
                break
            clauses = [*clauses, found]
            if self.cost(clauses) < self.cost(best):
                best = clauses
            elif not consistent or self.cost(clauses) > self.cost(best) + BONUS_FOR_FITTING:
                self.nearest = found
                break
            if BITS_FOR_A_LITERAL * literals(clauses) - BONUS_FOR_FITTING > to_beat:
                break
        return best

    def _revised(self, clauses: list[Candidate], consistent: bool) -> list[Candidate]:
        """With the others in place, a clause may be needless, or a shorter one may do."""
        if len(clauses) < 2:
            return clauses
        for clause in list(clauses):
            rest = [other for other in clauses if other is not clause]
            programs = [rest, clauses]
            if found := self._best_clause(rest, consistent):
                programs.append([*rest, found])
            clauses = min(programs, key=self.cost)
        return clauses

    def _best_clause(self, clauses: list[Candidate], consistent: bool) -> Candidate | None:
        uncovered = ~self.covered(clauses)
        wanted, unwanted = self.positive & uncovered, ~self.positive & uncovered
        contest = _Contest(int(wanted.sum()), self.errors(clauses), consistent, self.error_bits)
        for level in self._levels():
            earlier_best = contest.best
            for conditions in level:
                search = ClauseSearch(conditions, wanted, unwanted, self.bounds.literals)
                contest.enter(search)
                if search.was_cut_short:
                    self.limits_met.add("max_literals")
            if contest.is_over(earlier_best):
                break
        return contest.best

    def _levels(self) -> Iterator[list[Conditions]]:
        """Bindings with ever more choices, made only when the search gets to them."""
        for choices in range(min(self.bounds.choices, self.bounds.literals) + 1):
            if choices == len(self.levels):
                self.levels.append(list(self._wider(self.levels[-1])))
            yield self.levels[choices]
        if self.levels[-1]:
            self.limits_met.add("max_choices")

    def _wider(self, level: list[Conditions]) -> Iterator[Conditions]:
        room = MAX_BINDINGS - sum(map(len, self.levels))
        for conditions in level:
            for wider in conditions.bindings.extensions():
                if room <= 0:
                    self.limits_met.add("size")
                    return
                if wider is None:
                    self.limits_met.add("size")
                elif self.positive[wider.example].any():
                    room -= 1
                    yield Conditions(wider, len(self.positive))
