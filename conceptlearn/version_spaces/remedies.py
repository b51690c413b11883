"""What would fit examples that have collapsed a version space."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from conceptlearn.data.schema import Kind
from conceptlearn.data.table import is_missing
from conceptlearn.errors import ResourceError
from conceptlearn.logic.terms import Term, join, make_list, struct
from conceptlearn.model.bias import OPERATORS, Bias
from conceptlearn.version_spaces.attributes.space import AttributeSpace
from conceptlearn.version_spaces.attributes.unbiased import UnbiasedSpace
from conceptlearn.version_spaces.attributes.value_sets import ValueSets
from conceptlearn.version_spaces.attributes.version_space import collapse_test
from conceptlearn.version_spaces.clauses.space import ClauseSpace
from conceptlearn.version_spaces.search import version_space

if TYPE_CHECKING:
    from conceptlearn.version_spaces.model import VersionSpaceModel

# Errors in up to this share of the examples, or in just one, count as noise.
NOISE = 0.1
# Trying a remedy means learning again, so these bound the time that a collapse takes to print.
MAX_ATTRIBUTES_TRIED = 30
MAX_EXAMPLES_TRIED_AS_CLAUSES = 5_000


def remedies(model: VersionSpaceModel) -> Iterator[Term]:
    """Declarations and goals. All but `learn(rules)` and `learn(relational)` are known to fit."""
    if model.uses_facts:
        yield from [struct("learn", "relational")] if model.problem.is_flat else []
        return
    contradictory = UnbiasedSpace(model.attributes, model.examples).is_collapsed()
    if not contradictory:
        yield from _operators(model)
        if _fits_as_clauses(model):
            yield struct("learn", "candidate_elimination", make_list([struct("space", "clauses")]))
    if 0 < (wrong := len(model.fewest_errors.exceptions)) <= max(1, NOISE * len(model.examples)):
        yield struct("learn", "candidate_elimination", make_list([struct("errors", wrong)]))
    if contradictory:
        yield struct("learn", "rules")
    else:
        yield struct("learn", "id3" if _may_overlap(model) else "disjunctive")


def _fits_as_clauses(model: VersionSpaceModel) -> bool:
    """Clauses can say that two values are equal, and can use the facts about them."""
    if len(model.examples) > MAX_EXAMPLES_TRIED_AS_CLAUSES or model.schema.has_derived:
        return False
    try:
        space, algorithm = ClauseSpace.of(model.problem, max_literals=0), model.settings.algorithm
        tables = model.examples.take(np.array(model.conflict)), model.examples
        return not any(version_space(algorithm, space, table).is_collapsed() for table in tables)
    except ResourceError:
        return False


def _may_overlap(model: VersionSpaceModel) -> bool:
    """Whether even one positive may cover a negative: through a missing value, or an inner node."""
    orders = (order for order in model.attributes.orders if isinstance(order, ValueSets))
    inner = any(name in order.attribute.values for order in orders for name in order.named)
    return inner or any(is_missing(column).any() for column in model.examples.columns)


def _operators(model: VersionSpaceModel) -> Iterator[Term]:
    bias, names = model.attributes.bias, list(model.schema.positions)

    def with_operator(attributes: list[str], operator: str) -> Bias:
        added: dict[str | None, frozenset[str]] = {
            name: bias.operators(name) | {operator} for name in attributes
        }
        return replace(bias, chosen={**bias.chosen, **added})

    for operator in OPERATORS[2:]:
        lacking = [name for name in names if operator not in bias.operators(name)]
        if lacking and _fits(model, with_operator(lacking, operator)):
            for name in list(lacking) if len(lacking) <= MAX_ATTRIBUTES_TRIED else ():
                if _fits(model, with_operator([n for n in lacking if n != name], operator)):
                    lacking.remove(name)
            yield join(",", [_declaration(model, name, operator) for name in lacking])
            return


def _declaration(model: VersionSpaceModel, name: str, operator: str) -> Term:
    """It replaces the defaults, so it repeats those that the attribute was using."""
    bias, attribute = model.attributes.bias, model.schema.attributes[model.schema.positions[name]]
    idle = {"widen_interval"} if attribute.kind is Kind.NOMINAL else set()
    idle |= set() if bias.taxonomy else {"climb_hierarchy"}
    return struct("operators", name, make_list(sorted(bias.operators(name) - idle | {operator})))


def _fits(model: VersionSpaceModel, bias: Bias) -> bool:
    try:
        space = AttributeSpace(model.examples, bias)
        collapses = collapse_test(space, space.coordinates(model.examples), model.is_positive)
        return not collapses(np.arange(len(model.examples)))
    except ResourceError:
        return False
