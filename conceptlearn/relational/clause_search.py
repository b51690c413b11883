"""A beam search for the best conjunction of conditions on some bindings."""

import math
from collections.abc import Callable, Iterator
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Mask
from conceptlearn.relational.conditions import Condition, Conditions

BEAM = 6
PUREST_KEPT = 2
BITS_FOR_A_LITERAL = 5.0


class Candidate(NamedTuple):
    conditions: Conditions
    chosen: tuple[Condition, ...]
    rows: int
    needs: int
    size: float
    positives: int
    negatives: int

    @property
    def covered(self) -> Mask:
        return self.conditions.covered(self.rows)


class _Refinement(NamedTuple):
    gain: float
    purity: float
    chosen: tuple[Condition, ...]


class ClauseSearch:
    """`wanted` and `unwanted` are the positives and the negatives that no clause covers yet."""

    def __init__(self, conditions: Conditions, wanted: Mask, unwanted: Mask, max_size: int) -> None:
        self.conditions = conditions
        self.wanted, self.unwanted = wanted, unwanted
        self.wanted_bits = conditions.spare_bits(wanted)
        self.unwanted_bits = conditions.spare_bits(unwanted)
        self.max_size = max_size
        self.prior = max(int(wanted.sum()), 1) / max(int((wanted | unwanted).sum()), 1)
        self.was_cut_short = False

    def candidates(self, is_hopeless: Callable[[int, float], bool]) -> Iterator[Candidate]:
        """`is_hopeless` says that no clause with these positives and this size can be the best."""
        beam = [self.candidate(())]
        seen: set[int] = set()
        while beam:
            yield from beam
            refined = [r for parent in beam for r in self._refinements(parent, seen, is_hopeless)]
            best = nlargest(BEAM, refined, key=lambda refinement: refinement.gain)
            # The purest are kept beside the most informative, since they may be finished clauses.
            best += nlargest(PUREST_KEPT, refined, key=lambda refinement: refinement.purity)
            distinct = dict.fromkeys(refinement.chosen for refinement in best)
            beam = [self._sharpened(self.candidate(chosen)) for chosen in distinct]

    def candidate(self, chosen: tuple[Condition, ...]) -> Candidate:
        rows, needs = self.conditions.all_rows, self.conditions.bindings.chosen
        for condition in chosen:
            rows, needs = rows & condition.rows, needs | condition.needs
        carried = rows + self.conditions.all_rows
        positives = (carried & self.wanted_bits).bit_count()
        negatives = (carried & self.unwanted_bits).bit_count()
        size = needs.bit_count() + sum(condition.size for condition in chosen)
        return Candidate(self.conditions, chosen, rows, needs, size, positives, negatives)

    def _refinements(
        self, parent: Candidate, seen: set[int], is_hopeless: Callable[[int, float], bool]
    ) -> Iterator[_Refinement]:
        if not parent.negatives or is_hopeless(parent.positives, parent.size):
            return
        all_rows = self.conditions.all_rows
        own_size = parent.size - parent.needs.bit_count()
        for condition in self.conditions.listed:
            rows = parent.rows & condition.rows
            carried = rows + all_rows
            positives = (carried & self.wanted_bits).bit_count()
            if not positives or rows in seen or rows == parent.rows:
                continue
            size = own_size + condition.size + (parent.needs | condition.needs).bit_count()
            if is_hopeless(positives, size):
                continue
            if size > self.max_size + 0.9:
                self.was_cut_short = True
                continue
            seen.add(rows)
            negatives = (carried & self.unwanted_bits).bit_count()
            gain = positives * math.log2(positives / (positives + negatives) / self.prior)
            purity = (positives - size / 100) / (1 + 2 * negatives)
            chosen = (*parent.chosen, condition)
            yield _Refinement(gain - size * BITS_FOR_A_LITERAL / 10, purity, chosen)

    def _sharpened(self, candidate: Candidate) -> Candidate:
        """Move each threshold from its quantile to the best of all the values."""
        for place, old in enumerate(candidate.chosen):
            if old.name in ("=<", ">=") and old.operand is not None:
                before, after = candidate.chosen[:place], candidate.chosen[place + 1 :]
                new = self._best_threshold(old, self.candidate(before + after))
                candidate = self.candidate((*before, new, *after))
        return candidate

    def _best_threshold(self, old: Condition, others: Candidate) -> Condition:
        sign = 1 if old.name == "=<" else -1
        numbers = sign * self.conditions.numbers(old.variables[0])
        rows = self.conditions.passing(others.rows)
        # An example is covered if the least number of its rows is.
        least = np.full(len(self.wanted), np.inf)
        np.fmin.at(least, self.conditions.bindings.example[rows], numbers[rows])
        cuts = np.unique(least[self.wanted & (least < np.inf)])
        positives = np.sort(least[self.wanted]).searchsorted(cuts, "right")
        negatives = np.sort(least[self.unwanted]).searchsorted(cuts, "right")
        gains = positives * np.log2(positives / (positives + negatives) / self.prior)
        cut = cuts[gains.argmax()]
        return self.conditions.make(old.name, old.variables, numbers <= cut, old.size, sign * cut)

    def trimmed(self, candidate: Candidate) -> Candidate:
        """Without the conditions that keep out no negative."""
        for condition in candidate.chosen:
            shorter = self.candidate(tuple(c for c in candidate.chosen if c is not condition))
            if shorter.negatives <= candidate.negatives:
                candidate = shorter
        return candidate
