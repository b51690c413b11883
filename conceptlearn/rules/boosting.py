"""Choosing the rules of a scorecard: forward selection, and then swaps, within a budget."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from conceptlearn.data.bits import to_indices, to_mask
from conceptlearn.data.table import Array, Mask
from conceptlearn.rules.additive import FULL_RIDGE_NOISE, AdditiveFit, Feature
from conceptlearn.rules.binning import BinnedTable
from conceptlearn.rules.candidates import CandidateSplits
from conceptlearn.rules.growing import Body

# How many single conditions are weighed exactly, and how many of the best are refined further.
# They trade time for better rules. Chosen defaults.
CONDITIONS_WEIGHED = 12
CONDITIONS_REFINED = 3
# A rule's gain is divided by this power of its length, since the budget is in conditions. Below 1,
# it leaves room for the conditions that only pay together. Chosen default.
LENGTH_POWER = 0.8
# Of the classes, only this many with the steepest gradients are searched for the next rule.
CLASSES_SEARCHED = 3
# To a reader, this many more values in a set are as much as another condition. Chosen default.
VALUES_LIKE_A_CONDITION = 4
# A rule must lower the loss by this many nats for each bit that describes it: the MDL principle.
NATS_PER_BIT = math.log(2)
# The first rule also pays for saying that there are any, so noise rarely gives one. Chosen default.
BITS_FOR_ANY_RULE = 3.0
# Once one rule has shown that the labels are not noise, the others pay this share of that price.
# Many small effects, each too weak to prove alone, still improve the ranking. Chosen default.
LATER_PRICE_SHARE = 0.3
# Stands in for the infinite bits of a cell that is no candidate.
MAX_BITS = 1e9
# Two sums of the same numbers may differ by this share.
ROUNDING = 1e-9


class Budget(NamedTuple):
    """`directions` has 1 for an attribute in which the score may only rise, and -1 for fall."""

    total: int
    conditions: int
    support: float
    penalty: float
    directions: Mapping[int, int]


class BinnedClause(NamedTuple):
    body: Body
    output: int


class Booster:
    def __init__(
        self, binned: BinnedTable, start: AdditiveFit, outputs: list[int], limits: Budget
    ) -> None:
        self.binned, self.limits = binned, limits
        self.splits = CandidateSplits(binned, LATER_PRICE_SHARE)
        self.fit, self.outputs = start, outputs
        self.clauses: list[BinnedClause] = []
        self._lengths = self._condition_lengths()

    def run(self) -> list[BinnedClause]:
        self._add_rules()
        for clause in sorted(self.clauses, key=self._worth_by_length().__getitem__):
            self._swap(self.clauses.index(clause))
        self._add_rules()
        return self.clauses

    def _add_rules(self) -> None:
        rejected: set[BinnedClause] = set()
        while len(rejected) < CONDITIONS_REFINED and (
            found := self._best(self.fit, self._room, rejected)
        ):
            fit = self.fit.plus(self._feature(found)).fitted(steps=3)
            if self._keeps_directions([*self.clauses, found], fit):
                self.fit, self.clauses = fit, [*self.clauses, found]
            else:
                rejected.add(found)
        while len(weak := np.flatnonzero(self.fit.worths < list(map(self._price, self.clauses)))):
            rule = int(weak[self.fit.worths[weak].argmin()])
            fit, others = (
                self.fit.without(rule).fitted(),
                self.clauses[:rule] + self.clauses[rule + 1 :],
            )
            if not self._keeps_directions(others, fit):
                break
            self.fit, self.clauses = fit, others

    def _swap(self, rule: int) -> None:
        """Replace a rule by the best that its room allows, if that lowers the loss enough."""
        old, rest = self.clauses[rule], self.fit.without(rule).fitted(steps=1)
        starts = [old.body[:n] + old.body[n + 1 :] for n in range(len(old.body)) if old.body[1:]]
        new = self._best(
            rest, self._room + len(old.body), set(), [BinnedClause(s, old.output) for s in starts]
        )
        if new is None or new == old:
            return
        clauses = [*self.clauses[:rule], *self.clauses[rule + 1 :], new]
        fit = rest.plus(self._feature(new)).fitted(steps=3)
        # A longer rule must earn what its extra room would have earned in a typical rule.
        typical = float(np.median(list(self._worth_by_length().values()))) / 2
        extra = typical * (len(new.body) - len(old.body))
        if fit.loss + extra < self.fit.loss and self._keeps_directions(clauses, fit):
            self.fit, self.clauses = fit, clauses

    @property
    def _room(self) -> int:
        return self.limits.total - sum(len(clause.body) for clause in self.clauses)

    def _worth_by_length(self) -> dict[BinnedClause, float]:
        pairs = zip(self.clauses, self.fit.worths.tolist(), strict=True)
        return {clause: worth / len(clause.body) for clause, worth in pairs}

    @property
    def _price_of_a_bit(self) -> float:
        # Where little noise is left, no weak effects can hide in it, so the discount fades.
        noise = min(self.fit.dispersion / FULL_RIDGE_NOISE, 1)
        share = 1 - (1 - LATER_PRICE_SHARE) * noise if self.clauses else 1
        return share * self.limits.penalty * NATS_PER_BIT * self.fit.dispersion

    def _price(self, clause: BinnedClause) -> float:
        bits = sum(condition.bits for condition in clause.body)
        return (bits + (0 if self.clauses else BITS_FOR_ANY_RULE)) * self._price_of_a_bit

    def _feature(self, clause: BinnedClause) -> Feature:
        covered = to_mask(self.binned.covered(clause.body), len(self.binned.table))
        return Feature(covered, clause.output)

    def _best(
        self,
        fit: AdditiveFit,
        room: int,
        rejected: set[BinnedClause],
        starts: Sequence[BinnedClause] = (),
    ) -> BinnedClause | None:
        """A beam search for the rule with the most gain, beyond its price, for its length."""
        merits: dict[BinnedClause, float] = {}

        def weigh(clauses: list[BinnedClause]) -> list[BinnedClause]:
            new = [c for c in dict.fromkeys(clauses) if c not in merits and c not in rejected]
            features = list(map(self._feature, new))
            for clause, feature, gain in zip(
                new, features, fit.gains(features) if new else (), strict=True
            ):
                support = fit.targets.weights @ feature.covered
                merit = (gain - self._price(clause)) / self._length(clause.body) ** LENGTH_POWER
                is_allowed = (
                    min(support, fit.targets.weights.sum() - support) >= self.limits.support
                )
                merits[clause] = merit if is_allowed else -math.inf
            return sorted(new, key=merits.__getitem__, reverse=True)

        beam = [BinnedClause((), output) for output in self._steepest(fit)]
        for length in range(1, min(self.limits.conditions, room) + 1):
            count = CONDITIONS_WEIGHED if length == 1 else CONDITIONS_REFINED
            found = weigh([new for clause in beam for new in self._refinements(fit, clause, count)])
            own = [start for start in starts if len(start.body) == length]
            weigh(own)
            beam = [
                *own,
                *self._with_complements(found[: CONDITIONS_REFINED if length == 1 else 1]),
            ]
        best = max(merits, key=merits.__getitem__, default=None)
        return best if best and merits[best] > 0 else None

    def _steepest(self, fit: AdditiveFit) -> list[int]:
        steepness = np.abs(fit.residuals).sum(axis=1)
        return sorted(self.outputs, key=lambda output: -steepness[output])[:CLASSES_SEARCHED]

    def _with_complements(self, clauses: list[BinnedClause]) -> Iterator[BinnedClause]:
        """A single condition gains as much as its opposite, but they are refined differently."""
        for clause in clauses:
            yield clause
            if len(clause.body) == 1:
                (condition,) = clause.body
                passing = ~condition.passing
                passing[0] &= self.binned.has_missing(condition.attribute)
                opposite = passing.tobytes()
                yield clause._replace(
                    body=(condition._replace(bins=opposite, upward=not condition.upward),)
                )

    def _refinements(
        self, fit: AdditiveFit, clause: BinnedClause, count: int
    ) -> Iterator[BinnedClause]:
        """The clause with each of its best further conditions, by the gain of the rule alone."""
        rows = to_indices(self.binned.covered(clause.body))
        curvatures = fit.curvatures(clause.output)
        slopes, masses = self.binned.sums(rows, fit.residuals[clause.output], curvatures)
        total, inside = curvatures.sum(), curvatures.take(rows).sum()
        found, ridge = [], fit.targets.ridge
        for sign in (1, -1) if clause.body or self.limits.directions else (1,):
            means = np.where(masses, -sign * slopes / (masses + ridge), np.inf)
            cells = self.splits.sorted_by(means)
            slope, mass = (
                sign * slopes.take(cells).cumsum(axis=1),
                masses.take(cells).cumsum(axis=1),
            )
            gains = slope * np.abs(slope) / (mass * (1 - mass / total).clip(0) + ridge) / 2
            prices = self._price_of_a_bit * self.splits.bits.clip(0, MAX_BITS)
            scores = (gains - prices) / np.sqrt(self._lengths + len(clause.body))
            is_split = (mass > 0) & (mass < inside * (1 - ROUNDING)) & np.isfinite(self.splits.bits)
            scores = np.where(is_split & self._allowed(clause.body, sign)[:, None], scores, -np.inf)
            found += self.splits.top(scores, cells, masses, count)
        for _, condition in sorted(found, key=lambda entry: -entry[0])[:count]:
            yield clause._replace(body=(*clause.body, condition))

    def _allowed(self, body: Body, sign: int) -> Mask:
        """The orderings by which a rule whose weight has this sign may be refined."""
        if not self.limits.directions:
            return np.ones(len(self.splits.orderings), bool)
        is_open = self._signs(body) <= {sign}
        return np.array([is_open and self._signs([o]) <= {sign} for o in self.splits.orderings])

    def _signs(self, conditions: Iterable[Any]) -> set[int]:
        """The signs that conditions on the attributes with a direction ask of a rule's weight."""
        directions = self.limits.directions
        bound = (c for c in conditions if c.attribute in directions)
        return {directions[c.attribute] * (1 if c.upward else -1) for c in bound}

    def _keeps_directions(self, clauses: list[BinnedClause], fit: AdditiveFit) -> bool:
        weights = fit.weights[fit.bases :]
        pairs = zip(clauses, weights, strict=True)
        return all(
            sign * weight > 0 for clause, weight in pairs for sign in self._signs(clause.body)
        )

    def _condition_lengths(self) -> Array:
        """How long each candidate is to a reader. A set is written as its shorter side."""
        lengths = np.ones(self.splits.cells.shape)
        for n, (position, _, _) in enumerate(self.splits.orderings):
            if self.binned.is_nominal[position]:
                sizes = np.arange(1, lengths.shape[1] + 1)
                lengths[n] = _set_length(
                    np.minimum(sizes, len(self.binned.contents[position]) - sizes)
                )
        return lengths

    def _length(self, body: Body) -> float:
        length = float(len(body))
        for condition in (c for c in body if self.binned.is_nominal[c.attribute]):
            passing = condition.passing[1 : len(self.binned.contents[condition.attribute]) + 1]
            length += float(_set_length(np.minimum(passing.sum(), (~passing).sum()))) - 1
        return length


def _set_length(sizes: Array) -> Array:
    return np.asarray(1 + np.maximum(sizes - 1, 0) / VALUES_LIKE_A_CONDITION)
