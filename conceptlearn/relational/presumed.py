"""Negatives to presume where few or none are given: other atoms of the same types."""

import math

import numpy as np

from conceptlearn.data.table import Array, Mask
from conceptlearn.relational.relations import Relations

# The constants here are chosen defaults. Negatives are scarce below this number, if they are also
# below this share of the positives.
FEW_NEGATIVES = 10
FEW_NEGATIVES_SHARE = 0.25
# This many atoms are presumed for each positive, and at least the second number.
PRESUMED_PER_POSITIVE = 3
MIN_PRESUMED = 100
# Some of them may be true, so a given negative counts as this many of them.
PRESUMED_PER_NEGATIVE = 2


def presumed_negatives(relations: Relations, positive: Mask) -> Array:
    """A sample of the atoms that are no examples, or none if enough negatives are given."""
    examples, positives = relations.examples, int(positive.sum())
    if len(positive) - positives >= min(FEW_NEGATIVES, FEW_NEGATIVES_SHARE * positives):
        return examples[:0]
    domains = [sorted(relations.types.values[kind]) for kind in relations.head_types]
    if relations.has_compounds:
        domains = [np.unique(column).tolist() for column in examples.T]
    sizes, count = list(map(len, domains)), max(PRESUMED_PER_POSITIVE * positives, MIN_PRESUMED)
    if math.prod(sizes) <= count + len(examples):
        places = np.indices(sizes).reshape(len(sizes), -1)
    else:
        places = np.random.default_rng(0).integers(sizes, size=(count, len(sizes))).T
    drawn = zip(*(np.take(*own).tolist() for own in zip(domains, places, strict=True)), strict=True)
    new = sorted(set(drawn) - set(map(tuple, examples.tolist())))
    return np.array(new, np.int64).reshape(len(new), len(domains))
