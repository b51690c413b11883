"""Growing one rule that covers the rows that it would put right, and not those it would spoil."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from conceptlearn.data.table import Array
from conceptlearn.learners.description_length import is_beyond_chance
from conceptlearn.learners.rules.binning import Binned, Choice

Body: TypeAlias = tuple[Choice, ...]
# Scores conditions by the gains and the losses that each would still cover.
Merit: TypeAlias = Callable[[Array, Array], Array]

# How many different first conditions a rule is grown from.
STARTS = 3
# While a rule grows, a condition must gain this share of what it is charged.
GROWING_SHARE = 0.6


class Stakes(NamedTuple):
    """The rows that a rule covers and would put right, and those that it would put wrong."""

    gains: Array
    losses: Array

    @property
    def net(self) -> int:
        return len(self.gains) - len(self.losses)


class Grower:
    """One bit of description is charged as `charge` bits, which are worth `price` errors."""

    def __init__(self, binned: Binned, most: int, charge: float, price: float) -> None:
        self.binned, self.most, self.charge, self.price = binned, most, charge, price

    def narrowed(self, stakes: Stakes, body: Body) -> Stakes:
        for choice in body:
            stakes = Stakes(*(self.binned.passing(choice, rows) for rows in stakes))
        return stakes

    def worth(self, stakes: Stakes, body: Body) -> float:
        return self.narrowed(stakes, body).net - self.price * sum(choice.bits for choice in body)

    def best_choices(
        self, stakes: Stakes, merit: Merit, price: float, count: int = 1
    ) -> list[tuple[float, Choice]]:
        """The best condition of each of the best lanes, with its merit less its price."""
        binned, nominal = self.binned, self.binned.nominal_lanes
        gains, losses = map(binned.histogram, stakes)
        lanes = binned.lanes.copy()
        if nominal:
            good, bad = gains[lanes[:nominal]], losses[lanes[:nominal]]
            order = np.argsort(
                (bad + 1e-3) / (good + bad + 2e-3) + 2 * (good + bad == 0), kind="stable"
            )
            lanes[:nominal] = lanes[np.arange(nominal)[:, None], order]
        kept, spoilt = gains[lanes].cumsum(axis=1), losses[lanes].cumsum(axis=1)
        scores = merit(kept, spoilt) - price * binned.bits
        scores[(kept == 0) | (spoilt == len(stakes.losses))] = -np.inf
        ends = scores.argmax(axis=1)
        best = scores[np.arange(len(ends)), ends]
        chosen = [lane for lane in np.argsort(-best, kind="stable")[:count] if best[lane] > -np.inf]
        return [
            (best[n], self._choice(n, lanes[n], ends[n], (gains + losses)[lanes[n]] > 0))
            for n in chosen
        ]

    def _choice(self, lane: int, cells: Array, end: int, present: Array) -> Choice:
        """Bins that no row is in go with the larger set, or half to each side of a threshold."""
        binned = self.binned
        attribute = int(binned.lane_attribute[lane])
        bins = cells - binned.offsets[attribute]
        passing = np.zeros(binned.width, bool)
        failing = np.flatnonzero(present[end + 1 :]) + end + 1
        if not binned.is_nominal[attribute]:
            passing[bins[: (end + failing[0] + 1) // 2 if len(failing) else end + 1]] = True
        elif len(failing) <= end or 0 in bins[: end + 1]:
            passing[:] = True
            passing[bins[failing]] = False
        else:
            passing[bins[: end + 1]] = True
        return Choice(
            attribute, passing.tobytes(), binned.bits[lane, end], binned.lane_upward[lane]
        )

    def grown(self, stakes: Stakes, start: Body = (), width: int = STARTS) -> Iterator[Body]:
        """Extend a start greedily, in a few ways, and cut each back to its best length."""
        inside = self.narrowed(stakes, start)
        for first in self._next_choices(inside, start, width):
            body, covered = (*start, first), self.narrowed(inside, (first,))
            worths = {body: covered.net - self.price * first.bits}
            while more := self._next_choices(covered, body, 1):
                body, covered = (*body, *more), self.narrowed(covered, tuple(more))
                worths[body] = covered.net - self.price * sum(c.bits for c in body[len(start) :])
                if len(covered.gains) < max(worths.values()):
                    break
            yield max(worths, key=worths.__getitem__)

    def _next_choices(self, stakes: Stakes, body: Body, count: int) -> list[Choice]:
        """By FOIL's information gain."""
        if len(body) >= self.most or not (len(stakes.gains) and len(stakes.losses)):
            return []
        before = len(stakes.gains) / (len(stakes.gains) + len(stakes.losses))

        def information(kept: Array, spoilt: Array) -> Array:
            bits: Array = kept * np.log2((kept + 1e-9) / ((kept + spoilt + 1e-9) * before))
            return bits

        best = self.best_choices(stakes, information, GROWING_SHARE * self.charge, count)
        # The first condition is free to gain nothing, as in an exclusive or.
        return [choice for score, choice in best if score > 0 or not body]

    def proposals(self, stakes: Stakes, starts: Iterable[Body] = ()) -> list[Body]:
        """Rules grown from nothing and from each start, and the starts themselves, all polished."""
        bodies = [*self.grown(stakes)]
        for start in starts:
            bodies += [start, *self.grown(stakes, start, 1)]
        different = {frozenset(choice[:2] for choice in body): body for body in bodies}
        return [self.sobered(stakes, self.polished(stakes, body)) for body in different.values()]

    def sobered(self, stakes: Stakes, body: Body) -> Body:
        """Without the conditions that do no better than chance among the rows they shut out."""
        inside = self.narrowed(stakes, body)
        for choice in body[::-1]:
            rest = tuple(other for other in body if other is not choice)
            wider = self.narrowed(stakes, rest)
            gains, losses = (len(w) - len(i) for w, i in zip(wider, inside, strict=True))
            if rest and not is_beyond_chance(losses, gains, self.charge * choice.bits):
                body, inside = rest, wider
        return body

    def polished(self, stakes: Stakes, body: Body) -> Body:
        """Drop or replace one condition at a time, while that makes the rule worth more."""
        unchanged = 0
        while unchanged < len(body):
            (old, *rest), unchanged = body, unchanged + 1
            others = self.narrowed(stakes, tuple(rest))
            worth = self.worth(others, (old,))
            options: list[tuple[float, Body]] = [(others.net, ())] if rest else []
            options += [
                (score, (new,)) for score, new in self.best_choices(others, np.subtract, self.price)
            ]
            best, replacement = max(options, key=lambda option: option[0], default=(worth, (old,)))
            if best > worth + 1e-9:
                body, unchanged = (*rest, *replacement), len(replacement)
            else:
                body = (*rest, old)
        return body
