"""`bagof/3`, `setof/3` and `aggregate_all/3`."""

from collections.abc import Callable
from functools import partial

from conceptlearn.logic.arithmetic import evaluate
from conceptlearn.logic.builtins.lists import sorted_terms, standard_order
from conceptlearn.logic.control import call, gather
from conceptlearn.logic.exceptions import domain_error, need_partial_list
from conceptlearn.logic.machine import Frame, Machine, Step
from conceptlearn.logic.natives import each_row
from conceptlearn.logic.terms import (
    Indicator,
    Struct,
    Term,
    arguments,
    deref,
    indicator,
    is_struct,
    join,
    make_list,
    struct,
    variables,
    variant_key,
)
from conceptlearn.logic.unification import unify


def _grouped(arrange: Callable[[list[Term]], list[Term]], frame: Frame, machine: Machine) -> Frame:
    """One solution for each way to bind the variables that neither the template nor `^` hides."""
    _, template, goal, result, rest = frame
    need_partial_list(result)
    hidden = [template]
    while is_struct(goal := deref(goal), "^", 2):
        hidden.append(goal.args[0])
        goal = goal.args[1]
    local = set(variables(*hidden))
    witness = Struct("free", tuple(v for v in variables(goal) if v not in local))

    def finish(found: list[Term]) -> Frame:
        groups: dict[object, tuple[Term, list[Term]]] = {}
        for free, item in map(arguments, found):
            first, items = groups.setdefault(variant_key(free), (free, []))
            unify(first, free, [])
            items.append(item)
        ordered = sorted(groups.values(), key=lambda group: standard_order(group[0]))
        rows = [(free, make_list(arrange(items))) for free, items in ordered]
        return each_row(rows, (None, witness, result, rest), machine)

    return gather(machine, struct("-", witness, template), goal, finish)


def _aggregate_all(frame: Frame, machine: Machine) -> Frame:
    _, specification, goal, _, _ = frame
    key = indicator(specification := deref(specification))
    if key not in _AGGREGATES:
        raise domain_error("count, sum(X), max(X), min(X), bag(X) or set(X)", specification)

    def finish(found: list[Term]) -> Frame:
        items = [arguments(item)[0] if len(arguments(item)) == 1 else item for item in found]
        result = _AGGREGATES[key](items)
        return each_row([] if result is None else [(result,)], frame, machine)

    return gather(machine, specification, goal, finish)


def _extreme(pick: Callable[..., Term], items: list[Term]) -> Term | None:
    return pick(map(evaluate, items), default=None)


def _extreme_with_witness(pick: Callable[..., Term], items: list[Term]) -> Term | None:
    pairs = map(arguments, items)
    valued = (struct(pick.__name__, evaluate(value), witness) for value, witness in pairs)
    return pick(valued, key=lambda item: item.args[0], default=None)


_AGGREGATES: dict[Indicator | None, Callable[[list[Term]], Term | None]] = {
    ("count", 0): len,
    ("sum", 1): lambda items: evaluate(join("+", items, 0)),
    ("bag", 1): make_list,
    ("set", 1): lambda items: make_list(sorted_terms(items)),
    **{(pick.__name__, 1): partial(_extreme, pick) for pick in (max, min)},
    **{(pick.__name__, 2): partial(_extreme_with_witness, pick) for pick in (max, min)},
}
CORE: dict[Indicator, Step] = {
    ("bagof", 3): partial(_grouped, list),
    ("setof", 3): partial(_grouped, sorted_terms),
}
LIBRARY: dict[Indicator, Step] = {
    ("aggregate_all", 3): _aggregate_all,
    ("^", 2): lambda frame, _: (call, *frame[2:]),
}
