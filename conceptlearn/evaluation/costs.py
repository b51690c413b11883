"""What errors cost. A class's weight is the cost of getting one of its examples wrong."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from conceptlearn.data.coding import named_class
from conceptlearn.data.schema import Attribute
from conceptlearn.data.table import Array
from conceptlearn.errors import ConceptLearnError
from conceptlearn.model.options import checked, option


@dataclass(frozen=True)
class Costs:
    class_weights: Literal["balanced"] | Mapping[str, float] | None = option(
        None, "the cost of getting an example of each class wrong"
    )


def error_costs(target: Attribute, labels: Array, class_weights: object) -> Array | None:
    """For each example, the cost of getting it wrong. None if there are no weights."""
    weights = checked(Costs, "evaluate", {"class_weights": class_weights}).class_weights
    if not weights:
        return None
    if not target.is_coded:
        raise ConceptLearnError("a numeric target has no classes to weigh. Drop class_weights.")
    if not isinstance(weights, Mapping):
        sizes = np.bincount(labels)
        balanced: Array = len(labels) / np.count_nonzero(sizes) / sizes[labels]
        return balanced
    by_code = np.ones(target.other_code)
    for name, weight in weights.items():
        by_code[target.code_of(named_class(target, name) or 0)] = weight
    return by_code.take(labels)
