"""The list predicates that are better written in Python than as clauses."""

from collections.abc import Callable
from functools import cmp_to_key
from itertools import count, groupby

from conceptlearn.errors import ResourceError
from conceptlearn.logic.exceptions import (
    count_if_bound,
    domain_error,
    need_integer,
    need_list,
    need_partial_list,
    type_error,
)
from conceptlearn.logic.machine import Machine
from conceptlearn.logic.natives import Natives, Rows
from conceptlearn.logic.terms import (
    NIL,
    Term,
    Var,
    arguments,
    compare,
    deref,
    is_struct,
    make_list,
    split_list,
)

MAX_NEW_LENGTH = 5_000_000
core, library = Natives(), Natives()
standard_order = cmp_to_key(compare)


def check_length(length: int) -> int:
    if length > MAX_NEW_LENGTH:
        raise ResourceError(f"a new list or term may have at most {MAX_NEW_LENGTH:,} items.")
    if length < 0:
        raise domain_error("not_less_than_zero", length)
    return length


def sorted_terms(
    items: list[Term], order: str = "@<", key: Callable[[Term], Term] = deref
) -> list[Term]:
    """Sort as `sort/4` does: a strict order drops the later of equal items."""

    def rank(item: Term) -> object:
        return standard_order(key(item))

    ordered = sorted(items, key=lambda item: standard_order(key(item)), reverse=">" in order)
    return ordered if "=" in order else [next(equal) for _, equal in groupby(ordered, rank)]


@core("length")
def _length(_: Machine, items: Term, length: Term) -> Rows:
    known, tail = split_list(items)
    wanted = count_if_bound(length)
    if tail == NIL:
        return [(len(known),)]
    if type(tail) is not Var:
        raise type_error("list", items)

    def padded(size: int) -> tuple[Term, Term]:
        return make_list(known + [Var() for _ in range(check_length(size) - len(known))]), size

    if wanted is None:
        return map(padded, count(len(known)))
    return [] if wanted < len(known) else [padded(wanted)]


@core("sort")
def _sort(_: Machine, items: Term, result: Term) -> Rows:
    need_partial_list(result)
    return [(make_list(sorted_terms(need_list(items))),)]


@library("msort")
def _msort(_: Machine, items: Term, result: Term) -> Rows:
    return [(make_list(sorted_terms(need_list(items), "@=<")),)]


@library("sort")
def _sort_on(_: Machine, position: Term, order: Term, items: Term, result: Term) -> Rows:
    n = check_length(need_integer(position))
    if order not in ("@<", "@=<", "@>", "@>="):
        raise domain_error("order", order)

    def key(item: Term) -> Term:
        if len(arguments(item)) < n:
            raise type_error("compound", item)
        return arguments(item)[n - 1] if n else item

    return [(make_list(sorted_terms(need_list(items), str(order), key)),)]


@core("keysort")
def _keysort(machine: Machine, pairs: Term, result: Term) -> Rows:
    given = [pair for pair in need_partial_list(result) if type(pair) is not Var]
    for pair in need_list(pairs) + given:
        if not is_struct(pair, "-", 2):
            raise type_error("pair", pair)
    return _sort_on(machine, 1, "@=<", pairs, result)


@library("numlist")
def _numlist(_: Machine, low: Term, high: Term, result: Term) -> Rows:
    first, last = need_integer(low), need_integer(high)
    if last < first:
        return []
    return [(make_list(range(first, first + check_length(last + 1 - first))),)]
