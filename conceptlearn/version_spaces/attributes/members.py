"""Listing the hypotheses that fit, depth first, with one factor's choice at each level."""

from collections.abc import Iterator
from itertools import accumulate
from operator import or_

from conceptlearn.data.bits import all_bits, to_bits, union
from conceptlearn.data.table import Mask
from conceptlearn.errors import ResourceError
from conceptlearn.version_spaces.attributes.choices import constraints_of, factors_of, tabulate
from conceptlearn.version_spaces.attributes.noise import ROWS_IN_A_UNIT
from conceptlearn.version_spaces.attributes.order import ANY, EMPTY
from conceptlearn.version_spaces.attributes.space import AttributeSpace, Columns, Conjunction

MAX_STEPS_BETWEEN_MEMBERS = 3_000_000


def fitting(
    space: AttributeSpace, seed: Conjunction, columns: Columns, positive: Mask, errors: int
) -> Iterator[Conjunction]:
    """Every hypothesis above the seed that gets at most `errors` examples wrong."""
    positives, size = to_bits(positive), len(positive)
    factors = []
    for choices in tabulate(factors_of(space.orders, seed, None), columns):
        usable = (
            c for c in constraints_of(choices) if (c.excluded & positives).bit_count() <= errors
        )
        factors.append(sorted(usable, key=lambda c: (c.element is ANY, -c.excluded.bit_count())))
    # For each depth, the negatives that no later choice can leave out.
    reaches = [union(choice.excluded for choice in factor) for factor in reversed(factors)]
    unavoidable = [~(reach | positives) for reach in accumulate(reaches, or_, initial=0)][::-1]
    if EMPTY in seed and positives.bit_count() <= errors:
        yield space.bottom
    pending, work = [(0, space.top, all_bits(size))], 0
    while pending:
        depth, hypothesis, covered = pending.pop()
        if (work := work + 1 + size // ROWS_IN_A_UNIT) > MAX_STEPS_BETWEEN_MEMBERS:
            raise ResourceError(
                f"the search for the next member ran out of budget ({MAX_STEPS_BETWEEN_MEMBERS:,}"
                " steps). Ask best_hypothesis(H, Wrong)."
            )
        if (positives & ~covered | covered & unavoidable[depth]).bit_count() > errors:
            continue
        if depth == len(factors):
            work = 0
            yield hypothesis
            continue
        for choice in reversed(factors[depth]):
            if narrower := choice.applied_to(hypothesis):
                pending.append((depth + 1, narrower, covered & ~choice.excluded))
