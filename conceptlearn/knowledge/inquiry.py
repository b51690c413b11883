"""The next question to ask, as an instance that a person can read."""

from collections.abc import Sequence
from itertools import islice, product
from random import Random

from conceptlearn.data.table import Table
from conceptlearn.data.words import unlike
from conceptlearn.knowledge.learned import Learned
from conceptlearn.logic.terms import Term, struct
from conceptlearn.version_spaces.attributes.questions import (
    MAX_VOTES,
    best_question,
    distinguishing_values,
    most_informative,
)
from conceptlearn.version_spaces.model import VersionSpaceModel


def best_of_pool(model: VersionSpaceModel, pool: Table) -> int | None:
    """The row on which the members split most evenly, or None if they agree about every row."""
    model = model.widened(pool)
    return most_informative(model.attributes.points(pool), model.weights.vote, model.weights.total)


def next_query(learned: Learned, model: VersionSpaceModel) -> Term | None:
    space, arity = model.attributes, model.schema.arity
    seed = model.strict.seed if model.is_strict else space.bottom
    if arity == len(space.orders):
        point = best_question(space, seed, model.weights.vote, model.weights.total)
        return None if point is None else _instance(model, point)
    # Derived values cannot be chosen freely, so whole instances are made and compared.
    values = [distinguishing_values(order, space.bottom[0]) for order in space.orders[:arity]]
    points: list[Sequence[float]] = list(islice(product(*values), MAX_VOTES + 1))
    if len(points) > MAX_VOTES:
        random = Random(0)
        points = [list(map(random.choice, values)) for _ in range(MAX_VOTES)]
    pool = [_instance(model, point) for point in points]
    return None if (best := best_of_pool(model, learned.code(pool))) is None else pool[best]


def _instance(model: VersionSpaceModel, point: Sequence[float]) -> Term:
    values = [
        unlike("other", a.values) if a.is_coded and cell == a.other_code else a.term_of(cell)
        for a, cell in zip(model.attributes.schema.attributes, point, strict=False)
    ]
    return struct(model.schema.name, *values)
