"""Local search over whole decision lists.

A list costs the bits that describe its conditions, and those that name the examples it gets wrong.
Rules are added, regrown, moved and dropped for as long as that lowers the cost.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Array
from conceptlearn.model.description_length import error_bits, is_beyond_chance
from conceptlearn.rules.binning import Binned, Stakes
from conceptlearn.rules.growing import Body, Grower
from conceptlearn.rules.lanes import Lanes

MAX_ROUNDS = 4
WORTH_A_ROUND = 0.5  # bits
BITS_FOR_A_RULE = 2
# Many lists mean the same on a small table, so, as in RIPPER, a list is charged only a share of
# its bits. A large table holds more chance patterns, so the share rises with the rows' logarithm.
CHARGED_SHARE = {20: 0.3, 100: 0.6, 1_000: 0.6, 20_000: 1.2}
# With this many classes or fewer, the second commonest is tried as the default too.
FEW_CLASSES = 3


class Limits(NamedTuple):
    rules: int
    conditions: int
    penalty: float


class Draft(NamedTuple):
    body: Body
    label: int
    rows: Array  # all that it covers, whatever stands before it


class Listed:
    """A decision list with its errors. The last position is the default's."""

    def __init__(self, search: "Search", drafts: list[Draft], default: int) -> None:
        self.search, self.drafts, self.default = search, drafts, default
        self.fired = np.full(len(search.labels), len(drafts), np.int16)
        for position in reversed(range(len(drafts))):
            self.fired[drafts[position].rows] = position
        labels = np.array([*(draft.label for draft in drafts), default], search.labels.dtype)
        self.right = labels.take(self.fired) == search.labels
        self.errors = len(self.right) - int(np.count_nonzero(self.right))
        self.bits = sum(map(search.rule_bits, (draft.body for draft in drafts)))
        self.cost = search.cost(self.errors, self.bits)

    def without(self, position: int) -> "Listed":
        return self._spliced(position, position + 1)

    def _spliced(self, start: int, end: int, *new: Draft) -> "Listed":
        return Listed(self.search, [*self.drafts[:start], *new, *self.drafts[end:]], self.default)

    def stakes(self, label: int, position: int) -> Stakes:
        """What a rule for this class could change, at this position."""
        reached, own = self.fired >= position, self.search.labels == label
        gains, losses = reached & own & ~self.right, reached & ~own & self.right
        return Stakes(np.flatnonzero(gains), np.flatnonzero(losses))

    def best_with(self, bodies: Iterable[Body], label: int) -> "Listed":
        """This list with the best of these rules at its best position, if that is better."""
        search, best, least = self.search, None, self.cost - 1e-9
        change = (search.labels == label).astype(np.int8) - self.right
        for body in dict.fromkeys(bodies):
            rows = search.covered(body)
            fired, changes = self.fired.take(rows), change.take(rows)
            saved = np.bincount(fired, changes, len(self.drafts) + 1)[::-1].cumsum()
            bits, position = search.rule_bits(body), len(self.drafts) - int(saved.argmax())
            if (cost := search.cost(self.errors - saved.max(), self.bits + bits)) < least:
                spoilt = int(np.count_nonzero((changes < 0) & (fired >= position)))
                if is_beyond_chance(saved.max() + spoilt, spoilt, search.charge * bits):
                    best, least = (position, Draft(body, label, rows)), cost
        if best is None:
            return self
        position, draft = best
        return self._spliced(position, position, draft)


class Search:
    def __init__(self, binned: Binned, limits: Limits) -> None:
        self.binned, self.lanes, self.limits = binned, Lanes(binned), limits
        self.labels = binned.table.labels
        rows, shares = zip(*CHARGED_SHARE.items(), strict=True)
        share = np.interp(np.log(len(self.labels)), np.log(rows), shares)
        self.charge = float(share) * limits.penalty
        sizes = np.bincount(self.labels)
        self.classes = sorted(np.flatnonzero(sizes).tolist(), key=lambda label: sizes[label])
        self.everything = np.arange(len(self.labels))

    def covered(self, body: Body) -> Array:
        return self.binned.passing(body, self.everything)

    def rule_bits(self, body: Body) -> float:
        return BITS_FOR_A_RULE + sum(choice.bits for choice in body)

    def cost(self, errors: float, bits: float) -> float:
        return error_bits(len(self.labels), len(self.classes), errors) + self.charge * bits

    def grower(self, listed: Listed) -> Grower:
        errors = max(listed.errors, 1)
        price = self.charge / (self.cost(errors, 0) - self.cost(errors - 1, 0))
        return Grower(self.lanes, self.limits.conditions, self.charge, price)

    def starts(self) -> list[Listed]:
        defaults = self.classes[::-1][: 2 if len(self.classes) <= FEW_CLASSES else 1]
        return [Listed(self, [], default) for default in defaults]

    def improvements(self, starts: Iterable[Listed]) -> Iterator[Listed]:
        """The list after each round of improving each start."""
        for listed in starts:
            for _ in range(MAX_ROUNDS):
                before, listed = listed.cost, self._revised(self._extended(listed))
                yield listed
                if listed.cost > before - WORTH_A_ROUND:
                    break

    def _extended(self, listed: Listed) -> Listed:
        hopeful = list(self.classes)
        while hopeful and len(listed.drafts) < self.limits.rules:
            label = hopeful.pop(0)
            if (better := self._with_new_rule(listed, label)) is not listed:
                listed = better
                hopeful.append(label)
        return listed

    def _with_new_rule(self, listed: Listed, label: int) -> Listed:
        grower, bodies = self.grower(listed), []
        for position in {0, len(listed.drafts)}:
            stakes = listed.stakes(label, position)
            if len(stakes.gains) > grower.price * BITS_FOR_A_RULE:
                bodies += grower.proposals(stakes)
        return listed.best_with(bodies, label)

    def _revised(self, listed: Listed) -> Listed:
        for draft in list(listed.drafts):
            position = [other is draft for other in listed.drafts].index(True)
            rest = listed.without(position)
            grower, stakes = self.grower(listed), rest.stakes(draft.label, position)
            body = draft.body
            shorter = [body[:n] + body[n + 1 :] for n in range(len(body)) if body[1:]]
            bodies = [body, *shorter, *grower.proposals(stakes, [body])]
            listed = rest.best_with(bodies, draft.label)
        left = self.labels[listed.fired == len(listed.drafts)]
        if not len(left):
            return listed
        other = Listed(self, listed.drafts, int(np.bincount(left).argmax()))
        return other if other.cost < listed.cost else listed
