"""Top-down beam search for one clause. A refinement adds a literal, scored much as in FOIL."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from heapq import nlargest
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Mask
from conceptlearn.relational.costs import BITS_PER_LITERAL
from conceptlearn.relational.literals import CandidateClause, CandidateLiteral, LiteralPool

# The constants here are chosen defaults. Beside the beam's refinements by gain, each round keeps
# this many by purity.
PUREST_KEPT = 2
# The table without joins has the parts of all the others as literals, so its beam is wider.
FIRST_TABLE_WIDTH = 2
# A clause's bits are divided by this in its gain, so that length only mildly lowers its rank.
GAIN_PENALTY_DIVISOR = 10
# In the purity, size only breaks ties, and each covered negative weighs heavily.
PURITY_SIZE_DIVISOR = 100
PURITY_NEGATIVE_WEIGHT = 2
# Sizes are fractional, so a clause may pass the size limit by less than a whole literal.
SIZE_SLACK = 0.9


class ScoredClause(NamedTuple):
    """A clause, with how many of the examples still uncovered it covers."""

    clause: CandidateClause
    positives: int
    negatives: int


class _Node(NamedTuple):
    """`useful` has the literals that may still refine the clause."""

    scored: ScoredClause
    useful: list[CandidateLiteral]


class _Refinement(NamedTuple):
    gain: float
    purity: float
    parent: CandidateClause
    literal: CandidateLiteral
    useful: list[CandidateLiteral]


class ClauseSearch:
    """A beam search over one pool. `positive` and `negative` mark the examples not yet covered.

    `can_prune(positives, size)` says that no such clause can beat the best so far.
    """

    def __init__(
        self,
        pool: LiteralPool,
        positive: Mask,
        negative: Mask,
        can_prune: Callable[[int, float], bool],
    ) -> None:
        self.pool, self.bounds, self.can_prune = pool, pool.bindings.bounds, can_prune
        self.positive, self.negative = positive, negative
        self.joins = pool.bindings.join_bits
        self.width = self.bounds.beam * (1 if self.joins else FIRST_TABLE_WIDTH)
        self.positive_bits = pool.carry_bits(positive)
        self.negative_bits = pool.carry_bits(negative)
        self.prior = max(int(positive.sum()), 1) / max(int((positive | negative).sum()), 1)

    def candidates(self) -> Iterator[ScoredClause]:
        """Yield each clause that enters the beam, from general to specific."""
        beam = [_Node(self.scored(()), self.pool.literals)]
        seen: set[int] = set()
        while beam:
            yield from (node.scored for node in beam)
            refined = [new for node in beam for new in self._refinements(node, seen)]
            best = nlargest(self.width, refined, key=itemgetter(0))
            # The purest are kept beside the most informative, since they may be finished clauses.
            best += nlargest(PUREST_KEPT, refined, key=itemgetter(1))
            beam = [
                _Node(self._tune_thresholds((*new.parent.literals, new.literal)), new.useful)
                for new in {id(new): new for new in best}.values()
            ]

    def scored(self, literals: tuple[CandidateLiteral, ...]) -> ScoredClause:
        clause = self.pool.clause(literals)
        carried = clause.rows + self.pool.all_rows
        positives, negatives = carried & self.positive_bits, carried & self.negative_bits
        return ScoredClause(clause, positives.bit_count(), negatives.bit_count())

    def _refinements(self, node: _Node, seen: set[int]) -> Iterator[_Refinement]:
        """The refinement operator: the clause plus each literal that gives a new set of rows."""
        parent, all_positives, all_negatives = node.scored
        if not all_negatives or self.can_prune(all_positives, parent.size):
            return
        # A literal that leaves too few positives here leaves too few in every refinement.
        needed = _least(lambda count: not self.can_prune(count, parent.size), all_positives)
        all_rows, useful = self.pool.all_rows, list[CandidateLiteral]()
        positive_bits, parent_rows = self.positive_bits, parent.rows
        own_size = parent.size - parent.required.bit_count()
        for literal in node.useful:
            rows = parent_rows & literal.rows
            carried = rows + all_rows
            positives = (carried & positive_bits).bit_count()
            if positives < needed or rows == parent_rows:
                continue
            size = own_size + literal.size + (parent.required | literal.required).bit_count()
            if size > self.bounds.max_literals + SIZE_SLACK:
                if not self.can_prune(positives, size):
                    self.bounds.met.add("max_literals")
                continue
            useful.append(literal)
            if rows in seen or not (parent.literals or self._can_start(literal)):
                continue
            seen.add(rows)
            negatives = (carried & self.negative_bits).bit_count()
            # Information gain as in FOIL, but measured from the prior and not from the parent.
            gain = positives * math.log2(positives / (positives + negatives) / self.prior)
            gain -= size * BITS_PER_LITERAL / GAIN_PENALTY_DIVISOR
            support = positives - size / PURITY_SIZE_DIVISOR
            purity = support / (1 + PURITY_NEGATIVE_WEIGHT * negatives)
            yield _Refinement(gain, purity, parent, literal, useful)

    def _can_start(self, literal: CandidateLiteral) -> bool:
        """The first test uses the last join, and links it to another. Else a smaller table does."""
        used = literal.required & self.joins
        is_linking = used.bit_count() >= min(self.joins.bit_count(), 2)
        return is_linking and used.bit_length() == self.joins.bit_length()

    def _tune_thresholds(self, literals: tuple[CandidateLiteral, ...]) -> ScoredClause:
        """Move each threshold from its quantile to the best of all the values."""
        for place, old in enumerate(literals):
            if old.test in ("=<", ">=") and old.operand is not None:
                before, after = literals[:place], literals[place + 1 :]
                new = self._best_threshold(old, self.pool.clause(before + after))
                literals = (*before, new, *after)
        return self.scored(literals)

    def _best_threshold(self, old: CandidateLiteral, others: CandidateClause) -> CandidateLiteral:
        sign = 1 if old.test == "=<" else -1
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
        return old._replace(rows=self.pool.row_bits(numbers <= cut), operand=sign * cut)

    def drop_redundant_literals(self, found: ScoredClause) -> ScoredClause:
        """Remove each literal that excludes no negative example."""
        for literal in found.clause.literals:
            shorter = self.scored(tuple(c for c in found.clause.literals if c is not literal))
            if shorter.negatives <= found.negatives:
                found = shorter
        return found


def _least(is_enough: Callable[[int], bool], most: int) -> int:
    return bisect_left(range(1, most + 1), True, key=is_enough) + 1
