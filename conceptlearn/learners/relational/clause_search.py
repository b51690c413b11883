"""A beam search for the best conjunction of conditions on some bindings."""

import math
from collections.abc import Callable, Iterator
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Mask
from conceptlearn.learners.relational.conditions import Condition, Conditions

BEAM = 6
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


class ClauseSearch:
    """`wanted` and `unwanted` are the positives and the negatives that no clause covers yet."""

    def __init__(self, conditions: Conditions, wanted: Mask, unwanted: Mask, max_size: int) -> None:
        self.conditions, self.wanted, self.unwanted, self.max_size = (
            conditions,
            wanted,
            unwanted,
            max_size,
        )
        self.wanted_bits, self.unwanted_bits = map(conditions.spare_bits, (wanted, unwanted))
        self.prior = max(int(wanted.sum()), 1) / max(int((wanted | unwanted).sum()), 1)
        self.was_cut_short = False

    def candidates(self, is_hopeless: Callable[[int, float], bool]) -> Iterator[Candidate]:
        """`is_hopeless` says that no clause with these positives and this size can be the best."""
        beam, seen = [self.candidate(())], set[int]()
        yield beam[0]
        while beam:
            wider = [
                entry for parent in beam for entry in self._refinements(parent, seen, is_hopeless)
            ]
            # The purest are kept beside the most informative, since they may be finished clauses.
            best = nlargest(BEAM, wider, key=lambda entry: entry[0]) + nlargest(
                2, wider, key=lambda entry: entry[1]
            )
            beam = [
                self._sharpened(self.candidate(chosen))
                for chosen in dict.fromkeys(entry[2] for entry in best)
            ]
            yield from beam

    def candidate(self, chosen: tuple[Condition, ...]) -> Candidate:
        rows, needs = self.conditions.all_rows, self.conditions.bindings.chosen
        for condition in chosen:
            rows, needs = rows & condition.rows, needs | condition.needs
        carried = rows + self.conditions.all_rows
        counts = ((carried & bits).bit_count() for bits in (self.wanted_bits, self.unwanted_bits))
        return Candidate(
            self.conditions,
            chosen,
            rows,
            needs,
            needs.bit_count() + sum(c.size for c in chosen),
            *counts,
        )

    def _refinements(
        self, parent: Candidate, seen: set[int], is_hopeless: Callable[[int, float], bool]
    ) -> Iterator[tuple[float, float, tuple[Condition, ...]]]:
        if not parent.negatives or is_hopeless(parent.positives, parent.size):
            return
        ones, own_size = self.conditions.all_rows, parent.size - parent.needs.bit_count()
        for condition in self.conditions.listed:
            rows = parent.rows & condition.rows
            positives = ((carried := rows + ones) & self.wanted_bits).bit_count()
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
            yield gain - size * BITS_FOR_A_LITERAL / 10, purity, (*parent.chosen, condition)

    def _sharpened(self, candidate: Candidate) -> Candidate:
        """Move each threshold from its quantile to the best of all the values."""
        for place, old in enumerate(candidate.chosen):
            if old.name not in ("=<", ">=") or old.operand is None:
                continue
            others = candidate.chosen[:place] + candidate.chosen[place + 1 :]
            sign = 1 if old.name == "=<" else -1
            numbers = sign * self.conditions.numbers(old.variables[0])
            rows = self.conditions.passing(self.candidate(others).rows)
            least = np.full(len(self.wanted), np.inf)
            np.fmin.at(least, self.conditions.bindings.example[rows], numbers[rows])
            cuts = np.unique(least[self.wanted & (least < np.inf)])
            kept, spoilt = (
                np.searchsorted(np.sort(least[side]), cuts, "right")
                for side in (self.wanted, self.unwanted)
            )
            cut = cuts[np.argmax(kept * np.log2(kept / (kept + spoilt) / self.prior))]
            new = self.conditions.make(
                old.name, old.variables, numbers <= cut, old.size, sign * cut
            )
            candidate = self.candidate((*others[:place], new, *others[place:]))
        return candidate

    def trimmed(self, candidate: Candidate) -> Candidate:
        """Without the conditions that keep out no negative."""
        for condition in candidate.chosen:
            shorter = self.candidate(tuple(c for c in candidate.chosen if c is not condition))
            candidate = shorter if shorter.negatives <= candidate.negatives else candidate
        return candidate
