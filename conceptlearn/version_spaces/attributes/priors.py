"""Priors over hypotheses, as whole-number weights."""

from enum import StrEnum

from conceptlearn.version_spaces.attributes.order import ANY
from conceptlearn.version_spaces.attributes.space import AttributeSpace, Conjunction


class Prior(StrEnum):
    UNIFORM = "uniform"
    DESCRIPTION_LENGTH = "description_length"


def constraint_bits(space: AttributeSpace) -> list[int]:
    """For each attribute, the bits that say which constraint it has, if it has one."""
    return [max(1, (order.size() - 2).bit_length()) for order in space.orders]


def description_length(space: AttributeSpace, hypothesis: Conjunction) -> int:
    """One bit for each attribute says whether it is constrained."""
    pairs = zip(constraint_bits(space), hypothesis, strict=True)
    return sum(1 if element is ANY else 1 + bits for bits, element in pairs)


def bits_saved_if_free(space: AttributeSpace, prior: Prior) -> list[int]:
    """Leaving an attribute free doubles a hypothesis's weight this many times."""
    return [0] * len(space.orders) if prior is Prior.UNIFORM else constraint_bits(space)


def weight(free_bits: list[int], hypothesis: Conjunction) -> int:
    return 1 << sum(
        bits for bits, element in zip(free_bits, hypothesis, strict=True) if element is ANY
    )
