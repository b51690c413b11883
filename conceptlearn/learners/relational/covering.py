"""A program of several clauses, under a description length.

A program costs the bits of its literals, and those that name the examples it gets wrong.
"""

import math
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Mask
from conceptlearn.learners.description_length import error_bits
from conceptlearn.learners.relational.bindings import Bindings
from conceptlearn.learners.relational.clause_search import (
    BITS_FOR_A_LITERAL,
    Candidate,
    ClauseSearch,
)
from conceptlearn.learners.relational.conditions import Conditions

# A program without errors may be this many bits longer, so that a few examples suffice.
BONUS_FOR_FITTING = 40.0
MAX_BINDINGS = 60


class Bounds(NamedTuple):
    literals: int
    clauses: int
    choices: int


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
        literals, errors = sum(1 + clause.size for clause in clauses), self.errors(clauses)
        return BITS_FOR_A_LITERAL * literals + (
            self.error_bits(errors) if errors else -BONUS_FOR_FITTING
        )

    def program(self, to_beat: float = math.inf, only_exact: bool = False) -> list[Candidate]:
        """First without covering any negative. If that does not fit briefly, with errors."""
        exact = self._extended([], True, to_beat)
        exact = exact if self.errors(exact) else self._revised(exact, True)
        is_brief = len(exact) == 1 or sum(c.size for c in exact) <= self.positive.sum() / 2
        if only_exact or (is_brief and not self.errors(exact)):
            return exact
        return min(exact, self._revised(self._extended([], False, to_beat), False), key=self.cost)

    def _extended(
        self, clauses: list[Candidate], consistent: bool, to_beat: float
    ) -> list[Candidate]:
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
            if BITS_FOR_A_LITERAL * sum(1 + c.size for c in clauses) - BONUS_FOR_FITTING > to_beat:
                break
        return best

    def _revised(self, clauses: list[Candidate], consistent: bool) -> list[Candidate]:
        """With the others in place, a clause may be needless, or a shorter one may do."""
        for clause in list(clauses) if len(clauses) > 1 else ():
            rest = [other for other in clauses if other is not clause]
            found = self._best_clause(rest, consistent)
            clauses = min(rest, clauses, *([[*rest, found]] if found else []), key=self.cost)
        return clauses

    def _best_clause(self, clauses: list[Candidate], consistent: bool) -> Candidate | None:
        covered = self.covered(clauses)
        wanted, unwanted = self.positive & ~covered, ~self.positive & ~covered
        errors, left = self.errors(clauses), int(wanted.sum())
        best, least = None, math.inf

        def cost(positives: int, negatives: int, size: float) -> float:
            if consistent:  # A long clause is better than none, and a wide one than a short one.
                return math.inf if negatives else size / 3 - positives - left * (positives == left)
            return BITS_FOR_A_LITERAL * size + self.error_bits(errors - positives + negatives)

        def is_hopeless(positives: int, size: float) -> bool:
            return cost(positives, 0, size) >= least

        for level in self._levels():
            before = best
            for conditions in level:
                search = ClauseSearch(conditions, wanted, unwanted, self.bounds.literals)
                for found in search.candidates(is_hopeless):
                    if (
                        found.positives > (0 if found.size else found.negatives)
                        and cost(found.positives, found.negatives, found.size) < least
                    ):
                        best = search.trimmed(found)
                        least = cost(best.positives, best.negatives, best.size)
                self.limits_met |= {"max_literals"} if search.was_cut_short else set()
            is_perfect = best and best.positives == left and not best.negatives
            # A wide clause that one more choice did not improve is unlikely to gain from two.
            if is_perfect or (
                best and best is before and 4 * best.positives > left > 4 * best.negatives
            ):
                break
        return best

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
        for wider in (wider for conditions in level for wider in conditions.bindings.extensions()):
            if wider is None or room <= 0:
                self.limits_met.add("size")
                if room <= 0:
                    return
            elif self.positive[wider.example].any():
                room -= 1
                yield Conditions(wider, len(self.positive))
