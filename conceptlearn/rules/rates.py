"""Refining a decision list by the rates of its classes, and not only by its errors.

A list costs the bits of its conditions, and those of the labels under each rule's own distribution
(Proenca and van Leeuwen 2020). So a rule pays for itself wherever the rate of a class differs, even
if the majority stays the same.
"""

import math
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from conceptlearn.data.bits import to_bits, to_indices
from conceptlearn.data.table import Array
from conceptlearn.rules.binning import BinCondition
from conceptlearn.rules.growing import MIN_IMPROVEMENT, Body
from conceptlearn.rules.search import (
    LEAST_BIT_WEIGHT,
    MAX_ROUNDS,
    MIN_SHARE_PER_ROUND,
    Search,
    rule_bits,
)

# Each class starts with this count, which is Jeffreys's prior.
PRIOR_COUNT = 0.5
# With two classes, what it costs for the risk to rise again further down. Chosen default.
BITS_PER_REVERSAL = 3.0
# Two rates that differ by less than this are level to a reader.
LEVEL_RATES = 0.02
# With two classes, a new rule is grown for this many positions, evenly spread. With more, the lists
# are long and gain less, so only the ends are tried. Chosen default.
POSITIONS_GROWN = 6
# With several classes, rules are grown for this many of those with the most errors.
CLASSES_TRIED = 2
# Only this many of a rule's best positions are costed in full.
POSITIONS_TRIED = 2
TINY = 1e-12


class RateList(NamedTuple):
    """`counts` has the weight of each class for each rule, and last for the default."""

    bodies: list[Body]
    fired: Array
    counts: Array
    cost: float


class RateSearch:
    def __init__(self, search: Search, weights: Array, support: float, known: list[Body]) -> None:
        self.binned = binned = search.binned
        self.splits, self.limits = search.candidates, search.limits
        self.weights, self.support = weights, support
        self.labels = binned.table.labels.astype(np.intp) - 1
        self.sizes = np.bincount(self.labels, weights)
        self._all_rows = np.arange(len(weights))
        self._covered = cache(lambda body: to_indices(binned.covered(body)))
        self._log_gamma = np.vectorize(math.lgamma, otypes=[float])
        left, whole = (self._label_bits(self._decided(own)[1]).sum() for own in (known, []))
        # The first rule pays for its bits in full, so that noise gives none. Later ones pay less,
        # by how much is left unexplained: only there can many weak effects hide.
        self.bit_weight = 1 - (1 - LEAST_BIT_WEIGHT) * min(float(left / max(whole, TINY)), 1)

    def list_of(self, bodies: list[Body]) -> RateList:
        fired, counts = self._decided(bodies)
        return RateList(bodies, fired, counts, self._cost(bodies, counts))

    def _decided(self, bodies: list[Body]) -> tuple[Array, Array]:
        fired = np.full(len(self.labels), len(bodies))
        for position in reversed(range(len(bodies))):
            fired[self._covered(bodies[position])] = position
        return fired, self._counts(fired, self._all_rows, len(bodies) + 1)

    def improve(self, start: RateList, may_revise: bool = True) -> RateList:
        current = start
        for _ in range(MAX_ROUNDS):
            before = current.cost
            current = self._add_rules(current)
            for body in list(current.bodies) if may_revise else ():
                current = self._revise(current, current.bodies.index(body))
            if current.cost > before * (1 - MIN_SHARE_PER_ROUND):
                break
        return current

    def _add_rules(self, current: RateList) -> RateList:
        while (last := len(current.bodies)) < self.limits.rules:
            steps = POSITIONS_GROWN - 1 if len(self.sizes) <= 2 else 1
            positions = {last * step // steps for step in range(steps + 1)}
            grown = [body for n in positions for body in self._grow(current, n, ())]
            if (better := self._best_with(current, grown)) is current:
                break
            current = better
        return current

    def _revise(self, current: RateList, position: int) -> RateList:
        """Drop, move, shorten or refine one rule."""
        body = current.bodies[position]
        rest = self.list_of(current.bodies[:position] + current.bodies[position + 1 :])
        shorter = [body[:n] + body[n + 1 :] for n in range(len(body)) if body[1:]]
        best = self._best_with(rest, [body, *shorter, *self._grow(rest, position, body)])
        return best if best.cost < current.cost - MIN_IMPROVEMENT else current

    def _best_with(self, current: RateList, bodies: list[Body]) -> RateList:
        """The list with the best of these rules at its best position, if that is better."""
        best, least = None, current.cost - MIN_IMPROVEMENT
        whole = self._label_bits(current.counts)
        for body in dict.fromkeys(body for body in bodies if body not in current.bodies):
            taken = self._counts(current.fired, self._covered(body), len(current.counts))
            left, own = (current.counts - taken).clip(0), taken[::-1].cumsum(axis=0)[::-1]
            bits = self._label_bits(own) + (self._label_bits(left) - whole)[::-1].cumsum()[::-1]
            for n in np.argsort(bits, kind="stable")[:POSITIONS_TRIED].tolist():
                counts = np.vstack([current.counts[:n], own[n], left[n:]])
                listed = [*current.bodies[:n], body, *current.bodies[n:]]
                if (cost := self._cost(listed, counts, whole.sum() + bits[n])) < least:
                    best, least = listed, cost
        return current if best is None else self.list_of(best)

    def _counts(self, fired: Array, rows: Array, rules: int) -> Array:
        classes = len(self.sizes)
        cells = fired.take(rows) * classes + self.labels.take(rows)
        return np.bincount(cells, self.weights.take(rows), rules * classes).reshape(rules, classes)

    def _label_bits(self, counts: Array) -> Array:
        """For each rule, the code length of its labels: the Dirichlet-multinomial evidence."""
        prior = PRIOR_COUNT * counts.shape[1]
        each = (self._log_gamma(counts + PRIOR_COUNT) - math.lgamma(PRIOR_COUNT)).sum(axis=1)
        nats = self._log_gamma(counts.sum(axis=1) + prior) - math.lgamma(prior) - each
        return np.asarray(nats / math.log(2))

    def _cost(self, bodies: list[Body], counts: Array, label_bits: float | None = None) -> float:
        if label_bits is None:
            label_bits = float(self._label_bits(counts).sum())
        bits = list(map(rule_bits, bodies))
        own = self.bit_weight * sum(bits) + (1 - self.bit_weight) * min(bits, default=0)
        sizes = counts.sum(axis=1)
        if counts.shape[1] == 2:
            steps = np.diff((counts[:, self.sizes.argmin()] + PRIOR_COUNT) / (sizes + 1))
            rises, falls = (steps > LEVEL_RATES).sum(), (steps < -LEVEL_RATES).sum()
            own += BITS_PER_REVERSAL * min(rises, 1 + falls)
        # A rule with too few rows costs more than any labels could.
        lacking = np.count_nonzero(sizes[:-1] < self.support) * len(self.sizes) * self.sizes.sum()
        return float(label_bits + self.limits.penalty * own + lacking)

    def _grow(self, current: RateList, position: int, start: Body) -> Iterator[Body]:
        """Greedy refinements of a body for this position, each as long as it gains."""
        reaching = to_bits(current.fired >= position)
        for label in self._classes_for(current, reaching, start):
            is_own = self.labels == label
            shares = (current.counts[:, label] + PRIOR_COUNT) / (current.counts.sum(axis=1) + 1)
            now = shares.take(current.fired)
            bits = -np.log2(np.where(is_own, now, 1 - now))
            amounts = [self.weights * amount for amount in (is_own, 1, bits, now)]
            variance = float((self.weights * now * (1 - now)).take(to_indices(reaching)).sum())
            body, gain = start, -math.inf
            while found := self._refinement(reaching, amounts, variance, body):
                if found[0] <= gain:
                    break
                gain, body = found[0], (*body, found[1])
                yield body

    def _classes_for(self, current: RateList, reaching: int, start: Body) -> list[int]:
        """Of two classes, one is enough, since its rate may be found too high or too low."""
        if len(self.sizes) <= 2:
            return [int(self.sizes.argmin())]
        rows = to_indices(self.binned.covered(start, reaching))
        if start:
            return [int(np.bincount(self.labels.take(rows), minlength=1).argmax())]
        errors = self.labels.take(rows) != current.counts.argmax(axis=1).take(
            current.fired.take(rows)
        )
        wrong = np.bincount(self.labels.take(rows), errors, len(self.sizes))
        return [label for label in np.argsort(-wrong)[:CLASSES_TRIED].tolist() if wrong[label]]

    def _refinement(
        self, reaching: int, amounts: list[Array], variance: float, body: Body
    ) -> tuple[float, BinCondition] | None:
        """The best further condition, with the bits that the rule would then save."""
        covered = self.binned.covered(body, reaching)
        if len(body) >= self.limits.conditions or not covered:
            return None
        rows = to_indices(covered)
        sums, found = self.binned.sums(rows, *amounts), []
        shares = np.where(sums[1], sums[0] / (sums[1] + TINY), np.nan)
        whole = float(amounts[1].take(rows).sum())
        for sign in (1, -1) if any(self.binned.is_nominal) and len(self.sizes) <= 2 else (1,):
            cells = self.splits.sorted_by(-sign * shares)
            own, size, bits, expected = (amount.take(cells).cumsum(axis=1) for amount in sums)
            rate = (own + PRIOR_COUNT) / (size + 1)
            saved = bits + own * np.log2(rate) + (size - own) * np.log2(1 - rate)
            # The rows that are left fit their own rules better too, to second order.
            rest = variance - expected * (1 - expected / (size + TINY))
            saved += (own - expected) ** 2 / (
                2 * math.log(2) * (np.maximum(rest, 0) + np.abs(own - expected) + 1)
            )
            gains = saved - self.bit_weight * self.limits.penalty * self.splits.bits.clip(
                0, 1 / TINY
            )
            gains[(size < max(self.support, TINY)) | (size > whole * (1 - TINY) - TINY)] = -np.inf
            found += self.splits.top(gains, cells, sums[1], 1)
        if not found:
            return None
        gain, best = max(found, key=lambda entry: entry[0])
        return gain - self.bit_weight * self.limits.penalty * sum(c.bits for c in body), best
