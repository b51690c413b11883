"""The description length of a program: the bits of its literals, and those that name its errors."""

from functools import cache, partial

import numpy as np

from conceptlearn.data.bits import to_bits
from conceptlearn.data.table import Mask
from conceptlearn.model.description_length import error_bits

# Both are chosen defaults. More bits for a literal give shorter programs with more errors.
BITS_PER_LITERAL = 5.0
# A program without errors may be this many bits longer, so that a few examples suffice to learn it.
CONSISTENCY_BONUS_BITS = 40.0


class Costs:
    """The labels, and what it costs to get them wrong. Sets of examples are bit sets.

    The first `given` examples are the user's. Any others are only presumed to be negative.
    """

    def __init__(self, positive: Mask, given: int, weights: tuple[float, float]) -> None:
        self.positive = positive
        self.positives, self.negatives = to_bits(positive), to_bits(~positive)
        self.given = to_bits(np.arange(len(positive)) < given)
        self.positive_weight, self.negative_weight = weights
        total = round(self.errors(self.negatives))
        self.error_bits = cache(partial(error_bits, total, 2))

    def errors(self, covered: int) -> float:
        missed, wrong = self.positives & ~covered, self.negatives & covered
        return self.positive_weight * missed.bit_count() + self.negative_weight * wrong.bit_count()

    def is_exact(self, covered: int) -> bool:
        return not (covered ^ self.positives) & self.given

    def bits(self, size: float, covered: int) -> float:
        bonus = CONSISTENCY_BONUS_BITS if self.is_exact(covered) else 0
        return BITS_PER_LITERAL * size + self.error_bits(self.errors(covered)) - bonus
