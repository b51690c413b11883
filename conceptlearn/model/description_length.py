"""What a model's errors cost to describe."""

import math

ROWS_AT_A_BIT_EACH = 100
SPOILT_ROWS_OF_A_TOSS_UP = 20


def error_bits(examples: int, classes: int, errors: float) -> float:
    """The bits that say which examples are wrong, and what is right.

    Near the error rate of guessing, one more error costs nothing, and a search could not start.
    So each has a least cost. That shrinks as fast as chance patterns grow: as the root of the rows.
    """
    others, least = max(classes - 1, 1), min(1, math.sqrt(ROWS_AT_A_BIT_EACH / max(examples, 1)))
    rare = min(errors, examples * others / (others + 2**least))
    ways = math.lgamma(examples + 1) - math.lgamma(rare + 1) - math.lgamma(examples - rare + 1)
    return ways / math.log(2) + rare * math.log2(others) + least * (errors - rare)


def is_beyond_chance(mended: float, spoilt: float, bits: float) -> bool:
    """Whether a change that takes `bits` to describe does better than a lucky choice of rows.

    Among many rows whose class is a toss-up, some choice always mends dozens more than it spoils,
    and `error_bits` would pay for that. A change that spoils few rows is hardly held to this.
    """
    doubt = spoilt / (spoilt + SPOILT_ROWS_OF_A_TOSS_UP)
    return mended > spoilt and (mended - spoilt) ** 2 >= (mended + spoilt) * bits * doubt
