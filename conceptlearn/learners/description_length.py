"""What a model's errors cost to describe."""

import math


def error_bits(examples: int, classes: int, errors: float) -> float:
    """The bits that say which examples are wrong, and what is right: at least one for each."""
    others = max(classes - 1, 1)
    rare = min(errors, examples * others / (others + 2))
    ways = math.lgamma(examples + 1) - math.lgamma(rare + 1) - math.lgamma(examples - rare + 1)
    return ways / math.log(2) + rare * math.log2(others) + errors - rare
