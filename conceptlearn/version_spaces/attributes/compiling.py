"""The order of each attribute, from the operators that are on and from the taxonomy."""

from collections import defaultdict
from dataclasses import replace
from itertools import chain

import numpy as np

from conceptlearn.data.schema import Attribute, Kind
from conceptlearn.data.table import Array
from conceptlearn.errors import ResourceError
from conceptlearn.logic.taxonomy import Taxonomy
from conceptlearn.logic.terms import Struct, Term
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
    values = _values(attribute, observed) if bias.taxonomy or all_sets or not widening else []
    covered = _covered_values(values, bias.taxonomy)
    nodes, named = _nodes(values, covered, bias, attribute.name)
    below = {code: covered[v] for code, v in enumerate(values, 1) if len(covered.get(v, ())) > 1}
    if widening and not (nodes or below or all_sets):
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
    return (Subsets if all_sets else Family)(position, listed, nodes, named, attribute, below)


def _values(attribute: Attribute, observed: Array) -> list[Term]:
    if attribute.is_coded:
        return list(attribute.values)
    if attribute.kind is Kind.INTEGER:
        low = int(attribute.low)
        return list(range(low, min(int(attribute.high) + 1, low + MAX_LISTED_VALUES)))
    return [attribute.term_of(number) for number in np.unique(observed[~np.isnan(observed)])]


def _covered_values(values: list[Term], taxonomy: Taxonomy) -> dict[Term, Codes]:
    """For each value and each node above one, the codes of the values that it covers."""
    covered: dict[Term, set[int]] = defaultdict(set)
    for code, value in enumerate(values if taxonomy else (), 1):
        for node in taxonomy.above(value):
            covered[node].add(code)
    compounds = [(code, value) for code, value in enumerate(values, 1) if type(value) is Struct]
    for term, codes in covered.items():
        if type(term) is Struct and any(map(taxonomy.has_node, (term.name, *term.args))):
            codes.update(code for code, value in compounds if taxonomy.covers(term, value))
    return {term: frozenset(codes) for term, codes in covered.items()}


def _nodes(
    values: list[Term], covered: dict[Term, Codes], bias: Bias, attribute: str
) -> tuple[dict[Codes, Node], dict[Term, Codes]]:
    """The nodes that the operators reach, by their sets and by name. The lowest names a set."""
    ancestors = bias.ancestors(values, attribute) if bias.taxonomy else {}
    reached_by: dict[Term, str] = {}
    for operator, parent in chain.from_iterable(ancestors.values()):
        reached_by.setdefault(parent, operator)
    named = {term: covered[term] for term in ancestors if term in reached_by}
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
