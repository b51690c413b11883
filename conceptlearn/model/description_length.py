"""Minimum description length (MDL): the cost of a model's errors, and a test of significance."""

import math

# Up to this many rows, an error costs at least one whole bit. Chosen default.
MAX_ROWS_FOR_FULL_BIT = 100
# A change that introduces this many errors must reach half the critical value. Chosen default.
ERRORS_FOR_HALF_STRICTNESS = 20


def error_bits(examples: int, classes: int, errors: float) -> float:
    """The bits that say which examples are misclassified, and what their classes are.

    Near the error rate of guessing, one more error would cost nothing, and a search could not
    start. So each error has a minimum cost, which on a large table falls as one over the root of
    the rows.
    """
    other_classes = max(classes - 1, 1)
    min_bits = min(1, math.sqrt(MAX_ROWS_FOR_FULL_BIT / max(examples, 1)))
    # Beyond this many errors, the code would charge less than `min_bits` for one more.
    coded = min(errors, examples * other_classes / (other_classes + 2**min_bits))
    log_ratio = math.lgamma(examples + 1) - math.lgamma(coded + 1)
    which_bits = (log_ratio - math.lgamma(examples - coded + 1)) / math.log(2)
    class_bits = coded * math.log2(other_classes)
    return which_bits + class_bits + min_bits * (errors - coded)


def is_significant(corrected: float, introduced: float, bits: float) -> bool:
    """Whether a change corrects significantly more errors than it introduces.

    McNemar's statistic is compared with the `bits` that describe the change. Among many rows of
    random class, some condition always corrects dozens more than it makes wrong, and `error_bits`
    alone would accept it. The test is relaxed for a change that introduces few errors.
    """
    strictness = introduced / (introduced + ERRORS_FOR_HALF_STRICTNESS)
    net, changed = corrected - introduced, corrected + introduced
    return corrected > introduced and net**2 >= changed * bits * strictness
