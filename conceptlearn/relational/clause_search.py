"""Top-down beam search for one clause. A refinement adds a literal, scored much as in FOIL."""

import math
from collections.abc import Callable, Iterator
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Mask
from conceptlearn.relational.literals import CandidateLiteral, LiteralPool

# The constants here are chosen defaults. Each round keeps this many refinements by gain, and a few
# more by purity. A wider beam finds more, in more time.
BEAM_WIDTH = 6
PUREST_KEPT = 2
# The description length of a literal. More bits give shorter programs with more errors.
BITS_PER_LITERAL = 5.0
# A clause's bits are divided by this in its gain, so that length only mildly lowers its rank.
GAIN_PENALTY_DIVISOR = 10
# In the purity, size only breaks ties, and each covered negative weighs heavily.
PURITY_SIZE_DIVISOR = 100
PURITY_NEGATIVE_WEIGHT = 2
# Sizes are fractional, so a clause may pass the size limit by less than a whole literal.
SIZE_SLACK = 0.9


class CandidateClause(NamedTuple):
    """A clause body, with its size and the numbers of uncovered examples that it covers.

    `rows` is a bit set of the binding rows that satisfy it, and `required` one of the binding
    literals that it includes.
    """

    pool: LiteralPool
    literals: tuple[CandidateLiteral, ...]
    rows: int
    required: int
    size: float
    positives: int
    negatives: int

    @property
    def covered(self) -> Mask:
        return self.pool.covered(self.rows)


class _Refinement(NamedTuple):
    gain: float
    purity: float
    literals: tuple[CandidateLiteral, ...]


class ClauseSearch:
    """A beam search over one pool. `positive` and `negative` mark the examples not yet covered."""

    def __init__(self, pool: LiteralPool, positive: Mask, negative: Mask, max_size: int) -> None:
        self.pool = pool
        self.positive, self.negative = positive, negative
        self.positive_bits = pool.carry_bits(positive)
        self.negative_bits = pool.carry_bits(negative)
        self.max_size = max_size
        self.prior = max(int(positive.sum()), 1) / max(int((positive | negative).sum()), 1)
        self.hit_size_limit = False

    def candidates(self, can_prune: Callable[[int, float], bool]) -> Iterator[CandidateClause]:
        """Yield each clause that enters the beam, from general to specific.

        `can_prune(positives, size)` says that no such clause can beat the best so far.
        """
        beam = [self.candidate(())]
        seen: set[int] = set()
        while beam:
            yield from beam
            refined = [r for parent in beam for r in self._refinements(parent, seen, can_prune)]
            best = nlargest(BEAM_WIDTH, refined, key=lambda refinement: refinement.gain)
            # The purest are kept beside the most informative, since they may be finished clauses.
            best += nlargest(PUREST_KEPT, refined, key=lambda refinement: refinement.purity)
            distinct = dict.fromkeys(refinement.literals for refinement in best)
            beam = [self._tune_thresholds(self.candidate(literals)) for literals in distinct]

    def candidate(self, literals: tuple[CandidateLiteral, ...]) -> CandidateClause:
        rows, required = self.pool.all_rows, self.pool.bindings.nondeterminate
        for literal in literals:
            rows, required = rows & literal.rows, required | literal.required
        carried = rows + self.pool.all_rows
        positives = (carried & self.positive_bits).bit_count()
        negatives = (carried & self.negative_bits).bit_count()
        size = required.bit_count() + sum(literal.size for literal in literals)
        return CandidateClause(self.pool, literals, rows, required, size, positives, negatives)

    def _refinements(
        self, parent: CandidateClause, seen: set[int], can_prune: Callable[[int, float], bool]
    ) -> Iterator[_Refinement]:
        """The refinement operator: `parent` plus each literal that gives a new set of rows."""
        if not parent.negatives or can_prune(parent.positives, parent.size):
            return
        all_rows = self.pool.all_rows
        own_size = parent.size - parent.required.bit_count()
        for literal in self.pool.literals:
            rows = parent.rows & literal.rows
            carried = rows + all_rows
            positives = (carried & self.positive_bits).bit_count()
            if not positives or rows in seen or rows == parent.rows:
                continue
            size = own_size + literal.size + (parent.required | literal.required).bit_count()
            if can_prune(positives, size):
                continue
            if size > self.max_size + SIZE_SLACK:
                self.hit_size_limit = True
                continue
            seen.add(rows)
            negatives = (carried & self.negative_bits).bit_count()
            # Information gain as in FOIL, but measured from the prior and not from the parent.
            gain = positives * math.log2(positives / (positives + negatives) / self.prior)
            gain -= size * BITS_PER_LITERAL / GAIN_PENALTY_DIVISOR
            support = positives - size / PURITY_SIZE_DIVISOR
            purity = support / (1 + PURITY_NEGATIVE_WEIGHT * negatives)
            literals = (*parent.literals, literal)
            yield _Refinement(gain, purity, literals)

    def _tune_thresholds(self, candidate: CandidateClause) -> CandidateClause:
        """Move each threshold from its quantile to the best of all the values."""
        for place, old in enumerate(candidate.literals):
            if old.name in ("=<", ">=") and old.operand is not None:
                before, after = candidate.literals[:place], candidate.literals[place + 1 :]
                new = self._best_threshold(old, self.candidate(before + after))
                candidate = self.candidate((*before, new, *after))
        return candidate

    def _best_threshold(self, old: CandidateLiteral, others: CandidateClause) -> CandidateLiteral:
        sign = 1 if old.name == "=<" else -1
        numbers = sign * self.pool.numbers(old.variables[0])
        rows = self.pool.row_mask(others.rows)
        # An example is covered if the least number of its rows is.
        least = np.full(len(self.positive), np.inf)
        np.fmin.at(least, self.pool.bindings.example[rows], numbers[rows])
        cuts = np.unique(least[self.positive & (least < np.inf)])
        positives = np.sort(least[self.positive]).searchsorted(cuts, "right")
        negatives = np.sort(least[self.negative]).searchsorted(cuts, "right")
        gains = positives * np.log2(positives / (positives + negatives) / self.prior)
        cut = cuts[gains.argmax()]
        return self.pool.make_literal(old.name, old.variables, numbers <= cut, old.size, sign * cut)

    def drop_redundant_literals(self, candidate: CandidateClause) -> CandidateClause:
        """Remove each literal that excludes no negative example."""
        for literal in candidate.literals:
            shorter = self.candidate(tuple(c for c in candidate.literals if c is not literal))
            if shorter.negatives <= candidate.negatives:
                candidate = shorter
        return candidate
