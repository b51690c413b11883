"""What errors cost. A class's weight is the cost of getting one of its examples wrong."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from conceptlearn.data.schema import Attribute
from conceptlearn.data.table import Array
from conceptlearn.model.options import checked, option
from conceptlearn.model.weighting import class_factors


@dataclass(frozen=True)
class Costs:
    class_weights: Literal["balanced"] | Mapping[str, float] | None = option(
        None, "the cost of getting an example of each class wrong"
    )


def class_costs(target: Attribute, sizes: Array, class_weights: object) -> Array | None:
    """By the codes of the classes, which have these sizes. None if there are no weights."""
    weights = checked(Costs, "evaluate", {"class_weights": class_weights}).class_weights
    return class_factors(target, sizes, weights) if weights else None
