"""Single steps of the operators, up and down, for `generalization/3` and `specialization/3`."""

import math
from collections.abc import Iterator

from conceptlearn.version_spaces.attributes.intervals import Intervals
from conceptlearn.version_spaces.attributes.order import ANY, EMPTY, Element, Order
from conceptlearn.version_spaces.attributes.space import AttributeSpace, Conjunction, replaced
from conceptlearn.version_spaces.attributes.value_sets import Family, ValueSets, least


def single_steps(
    space: AttributeSpace, hypothesis: Conjunction, upward: bool
) -> Iterator[tuple[str, Conjunction]]:
    if hypothesis == space.bottom:
        return
    for order in space.orders:
        element = hypothesis[order.position]
        steps = _up(order, element) if upward else _down(order, element)
        for operator, other in dict.fromkeys(steps):
            yield operator, replaced(hypothesis, order.position, other)


def _up(order: Order, element: Element) -> Iterator[tuple[str, Element]]:
    is_constant = element is not ANY and order.name(element) is not None
    for wider in order.neighbours(element, upward=True):
        if wider is not ANY:
            yield order.operator(wider), wider
        elif not is_constant:
            yield order.operator(element), ANY
    if isinstance(order, ValueSets) and not isinstance(order, Family) and element is not ANY:
        above = least([codes for codes in order.nodes if element < codes != order.members(ANY)])
        yield from ((order.nodes[codes].operator, codes) for codes in above)
    if is_constant:
        yield "const_to_var", ANY
    elif isinstance(order, Intervals) and not order.attribute.is_coded and element is not ANY:
        low, high = order.whole
        looser = order.between(low, element.high), order.between(element.low, high)
        yield from (("drop_literal", wider) for wider in looser if wider != element)


def _down(order: Order, element: Element) -> Iterator[tuple[str, Element]]:
    """The steps up that end at the element, from among all the constraints that could."""
    candidates = list(order.neighbours(element, upward=False))
    if isinstance(order, ValueSets):
        named = [*(frozenset([code]) for code in order.codes), *order.nodes]
        candidates += order.constraints if isinstance(order, Family) else map(order.normal, named)
    elif isinstance(order, Intervals) and (element is ANY or set(element) & set(order.whole)):
        bounds = [option.element for factor in order.factors(EMPTY, None) for option in factor[1:]]
        candidates += [order.meet(element, bound) for bound in bounds]
        ends = (value for bound in bounds for value, _ in bound)
        candidates += map(order.point, filter(math.isfinite, ends))
    for narrower in dict.fromkeys(candidates):
        if narrower not in (element, EMPTY, ANY) and order.includes(element, narrower):
            names = (name for name, wider in _up(order, narrower) if wider == element)
            yield from ((name, narrower) for name in names)
