"""Arithmetic predicates."""

from collections.abc import Callable
from itertools import count

from conceptlearn.logic.arithmetic import COMPARISONS, Number, evaluate
from conceptlearn.logic.exceptions import count_if_bound, instantiation_error, need_integer
from conceptlearn.logic.machine import Machine
from conceptlearn.logic.natives import Native, Natives, Rows
from conceptlearn.logic.terms import Term, Var, struct

core, library = Natives(), Natives()


def _comparison(test: Callable[[Number, Number], bool]) -> Native:
    return lambda _, left, right: test(evaluate(left), evaluate(right))


core.update({(name, 2): _comparison(test) for name, test in COMPARISONS.items()})


@core("is")
def _is(_: Machine, result: Term, expression: Term) -> Rows:
    return [(evaluate(expression), expression)]


@library("between")
def _between(_: Machine, low: Term, high: Term, value: Term) -> Rows | bool:
    first = need_integer(low)
    last = None if high in ("inf", "infinite") else need_integer(high)
    if type(value) is not Var:
        return first <= need_integer(value) and (last is None or need_integer(value) <= last)
    return zip(count(first) if last is None else range(first, last + 1))


@library("succ")
def _succ(_: Machine, before: Term, after: Term) -> Rows:
    smaller, larger = count_if_bound(before), count_if_bound(after)
    if smaller is not None:
        return [(smaller + 1,)]
    if larger is None:
        raise instantiation_error()
    return [(larger - 1, larger)] if larger else []


@library("plus")
def _plus(_: Machine, left: Term, right: Term, total: Term) -> Rows:
    if type(left) is Var:
        return [(need_integer(total) - need_integer(right), right, total)]
    if type(right) is Var:
        return [(need_integer(total) - need_integer(left), total)]
    if type(total) is not Var:
        need_integer(total)
    return [(evaluate(struct("+", need_integer(left), need_integer(right))),)]
