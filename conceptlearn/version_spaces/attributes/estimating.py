"""An estimate of a version space's size, for when it cannot be counted.

Factor by factor, partial hypotheses are grouped by the negatives that they still cover. When the
groups grow too many, a weighted sample of them goes on, which keeps the estimate unbiased.
"""

import math
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import accumulate
from operator import or_
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

from conceptlearn.data.bits import all_bits, union
from conceptlearn.version_spaces.attributes.choices import (
    Choices,
    factors_of,
    related_first,
    tabulate,
)
from conceptlearn.version_spaces.attributes.order import ANY, EMPTY, Element
from conceptlearn.version_spaces.attributes.space import AttributeSpace, Columns, Conjunction

# More groups and more runs give a narrower interval, and take longer.
GROUPS = 1_500
RUNS = 12
STUDENT_T = 3.106  # For 99% and RUNS - 1 degrees of freedom.

# Weights, by the negatives still covered and the constraint of the attribute in hand.
type _Groups = dict[tuple[int, Element], float]


class Estimate(NamedTuple):
    """A value and an approximate 99% interval, from the spread of independent runs."""

    value: float
    low: float
    high: float


def estimate_count(
    space: AttributeSpace, seed: Conjunction, negatives: Columns, random: Random
) -> Estimate:
    """The space must not be collapsed."""
    table = tabulate(factors_of(related_first(space, seed, negatives), seed, None), negatives)
    runs = [_run(table, seed, len(negatives[0]), random) for _ in range(RUNS)]
    unit = max(runs) or Fraction(1)
    shares = [float(run / unit) for run in runs]
    mean, margin = fmean(shares), STUDENT_T * stdev(shares) / math.sqrt(RUNS)
    ends = (round(Fraction(share) * unit) for share in (mean, mean - margin, mean + margin))
    value, low, high = (max(1, end + (EMPTY in seed)) for end in ends)
    if not mean:  # No run found a member, so all that is known is the number of candidates.
        high = math.prod(len(choices.options) for choices in table) + 1
    return Estimate(value, low, high)


def _run(table: list[Choices], seed: Conjunction, size: int, random: Random) -> Fraction:
    reach = [union(choices.excluded) for choices in table]
    later = list(accumulate(reversed(reach), or_, initial=0))[-2::-1]
    groups: _Groups = {(all_bits(size), ANY): 1.0}
    scale = Fraction(1)
    for n, choices in enumerate(table):
        unseeded = seed[choices.order.position] == EMPTY
        continues = unseeded and n + 1 < len(table) and table[n + 1].order is choices.order
        groups = _extended(groups, choices, ~later[n], unseeded, continues)
        if not (total := sum(groups.values())):
            return Fraction(0)
        scale *= Fraction(total)
        groups = _thinned({key: weight / total for key, weight in groups.items()}, random)
    return scale * Fraction(sum(groups.values()))


def _extended(
    groups: _Groups, choices: Choices, last_chance: int, unseeded: bool, continues: bool
) -> _Groups:
    """Without a seed, an attribute's choices can contradict one another, so they are remembered."""
    elements = (option.element if unseeded else ANY for option in choices.options)
    alike = Counter(zip(choices.excluded, elements, strict=True))
    extended: _Groups = defaultdict(float)
    for (covered, constraint), weight in groups.items():
        for (excluded, element), times in alike.items():
            if not (left := covered & ~excluded) & last_chance:
                meet = choices.order.meet(constraint, element) if unseeded else ANY
                if meet != EMPTY:
                    extended[left, meet if continues else ANY] += weight * times
    return extended


def _thinned(groups: _Groups, random: Random) -> _Groups:
    """Systematic sampling of the light groups. The heavy ones all stay."""
    if len(groups) <= GROUPS:
        return groups
    step, kept = 1 / GROUPS, {}
    due = random.random() * step
    for key, weight in groups.items():
        if weight >= step:
            kept[key] = weight
        elif (due := due - weight) < 0:
            kept[key], due = step, due + step
    return kept
