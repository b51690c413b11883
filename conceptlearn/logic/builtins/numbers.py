"""Arithmetic predicates."""

from collections.abc import Callable
from itertools import count

from conceptlearn.logic.arithmetic import COMPARISONS, Number, evaluate
from conceptlearn.logic.exceptions import need_integer, type_error
from conceptlearn.logic.machine import Machine
from conceptlearn.logic.natives import Native, Natives, Rows
from conceptlearn.logic.terms import Term, Var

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
    known = need_integer(after if type(before) is Var else before)
    if known < 0:
        raise type_error("not_less_than_zero", known)
    if type(before) is not Var:
        return [(known + 1,)]
    return [(known - 1, known)] if known else []
