"""From the operators that are on to the order of each attribute."""

from dataclasses import replace

import numpy as np

from conceptlearn.data.schema import Attribute, Kind
from conceptlearn.data.table import Array
from conceptlearn.errors import ResourceError
from conceptlearn.logic.terms import Term
from conceptlearn.model.bias import Bias
from conceptlearn.version_spaces.attributes.intervals import Intervals, RealIntervals
from conceptlearn.version_spaces.attributes.order import Order
from conceptlearn.version_spaces.attributes.value_sets import Codes, Family, Node, Subsets

MAX_LISTED_VALUES = 100_000
MAX_VALUES_WITH_INTERVALS_AND_NODES = 120


def order_for(position: int, attribute: Attribute, bias: Bias, observed: Array) -> Order:
    on = bias.operators(attribute.name)
    widening = "widen_interval" in on and attribute.kind is not Kind.NOMINAL
    continuous = attribute.kind in (Kind.NUMERIC, Kind.DATE)
    all_sets = "add_disjunct" in on and not (continuous and widening)
    values = _values(attribute, observed) if bias.steps or all_sets or not widening else []
    nodes, named = _nodes(values, bias, attribute.name)
    if widening and not nodes and not all_sets:
        if continuous:
            return RealIntervals(position, attribute, observed)
        return Intervals(position, attribute)
    if attribute.kind is Kind.INTEGER and attribute.high - attribute.low >= MAX_LISTED_VALUES:
        raise ResourceError(
            f"without plain intervals, {attribute.name} may have {MAX_LISTED_VALUES:,} values."
        )
    if widening and not all_sets:
        nodes = _intervals(attribute.name, len(values)) | nodes
    is_open = attribute.open or continuous
    listed = replace(attribute, kind=Kind.NOMINAL, values=tuple(values), open=is_open)
    return (Subsets if all_sets else Family)(position, listed, nodes, named, stored=attribute)


def _values(attribute: Attribute, observed: Array) -> list[Term]:
    if attribute.is_coded:
        return list(attribute.values)
    if attribute.kind is Kind.INTEGER:
        low = int(attribute.low)
        return list(range(low, min(int(attribute.high) + 1, low + MAX_LISTED_VALUES)))
    return [attribute.term_of(number) for number in np.unique(observed[~np.isnan(observed)])]


def _nodes(
    values: list[Term], bias: Bias, attribute: str
) -> tuple[dict[Codes, Node], dict[Term, Codes]]:
    """The sets of values below each node, by set and by name. The lowest node names a set."""
    below: dict[Term, set[int]] = {value: {code} for code, value in enumerate(values, 1)}
    reached_by: dict[Term, str] = {}
    ancestors = bias.ancestors(values, attribute) if bias.steps else {}
    for term, steps in ancestors.items():
        for operator, parent in steps:
            below.setdefault(parent, set()).update(below[term])
            reached_by.setdefault(parent, operator)
    named = {term: frozenset(below[term]) for term in ancestors if term in reached_by}
    nodes: dict[Codes, Node] = {}
    for term, codes in named.items():
        nodes.setdefault(codes, Node(term, reached_by[term]))
    return nodes, named


def _intervals(attribute: str, size: int) -> dict[Codes, Node]:
    if size > MAX_VALUES_WITH_INTERVALS_AND_NODES:
        raise ResourceError(
            f"{attribute} has {size:,} values, but intervals and a hierarchy together allow"
            f" {MAX_VALUES_WITH_INTERVALS_AND_NODES}. Choose one of them with operators/2."
        )
    spans = ((low, high) for low in range(1, size) for high in range(low + 1, size + 1))
    return {frozenset(range(low, high + 1)): Node(None, "widen_interval") for low, high in spans}
