"""Growing one rule that covers the rows that it would put right, and not those it would spoil."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from conceptlearn.model.description_length import is_beyond_chance
from conceptlearn.rules.binning import Choice, Stakes
from conceptlearn.rules.lanes import Lanes, information_gain, net_gain

Body: TypeAlias = tuple[Choice, ...]

# How many different first conditions a rule is grown from.
STARTS = 3
# While a rule grows, a condition must gain this share of what it is charged.
GROWING_SHARE = 0.6


class Grower:
    """One bit of description is charged as `charge` bits, which are worth `price` errors."""

    def __init__(self, lanes: Lanes, most: int, charge: float, price: float) -> None:
        self.lanes, self.narrowed = lanes, lanes.binned.narrowed
        self.most, self.charge, self.price = most, charge, price

    def proposals(self, stakes: Stakes, starts: Iterable[Body] = ()) -> list[Body]:
        """Rules grown from nothing and from each start, and the starts themselves, all polished."""
        bodies = [*self._grown(stakes, (), STARTS)]
        for start in starts:
            bodies += [start, *self._grown(stakes, start, 1)]
        polished = (self._polished(stakes, body) for body in _different(bodies))
        return [self._sobered(stakes, body) for body in dict.fromkeys(polished)]

    def _grown(self, stakes: Stakes, start: Body, ways: int) -> Iterator[Body]:
        """Extend a start greedily, in a few ways, and cut each back to its best length."""
        inside = self.narrowed(stakes, *start)
        for first in self._next_choices(inside, start, ways):
            body, covered = (*start, first), self.narrowed(inside, first)
            worths = {body: covered.net - self.price * first.bits}
            while more := self._next_choices(covered, body, 1):
                body, covered = (*body, *more), self.narrowed(covered, *more)
                worths[body] = covered.net - self.price * sum(c.bits for c in body[len(start) :])
                if len(covered.gains) < max(worths.values()):
                    break
            yield max(worths, key=worths.__getitem__)

    def _next_choices(self, stakes: Stakes, body: Body, count: int) -> list[Choice]:
        if len(body) >= self.most or not (len(stakes.gains) and len(stakes.losses)):
            return []
        best = self.lanes.best(stakes, information_gain, GROWING_SHARE * self.charge, count)
        # The first condition is free to gain nothing, as in an exclusive or.
        return [choice for score, choice in best if score > 0 or not body]

    def _polished(self, stakes: Stakes, body: Body) -> Body:
        """Drop or replace one condition at a time, while that makes the rule worth more."""
        unchanged = 0
        while unchanged < len(body):
            (old, *rest), unchanged = body, unchanged + 1
            others = self.narrowed(stakes, *rest)
            worth = self.narrowed(others, old).net - self.price * old.bits
            options: list[tuple[float, Body]] = [(others.net, ())] if rest else []
            options += [(s, (new,)) for s, new in self.lanes.best(others, net_gain, self.price)]
            best, replacement = max(options, key=lambda option: option[0], default=(worth, (old,)))
            if best > worth + 1e-9:
                body, unchanged = (*rest, *replacement), len(replacement)
            else:
                body = (*rest, old)
        return body

    def _sobered(self, stakes: Stakes, body: Body) -> Body:
        """Without the conditions that do no better than chance among the rows they shut out."""
        inside = self.narrowed(stakes, *body)
        for choice in body[::-1]:
            rest = tuple(other for other in body if other is not choice)
            wider = self.narrowed(stakes, *rest)
            gains, losses = (len(w) - len(i) for w, i in zip(wider, inside, strict=True))
            if rest and not is_beyond_chance(losses, gains, self.charge * choice.bits):
                body, inside = rest, wider
        return body


def _different(bodies: list[Body]) -> Iterable[Body]:
    return {frozenset((c.attribute, c.bins) for c in body): body for body in bodies}.values()
