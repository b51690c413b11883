"""Errors of a running goal: ISO's error terms, each with a message for people."""

from conceptlearn.errors import ConceptLearnError, ResourceError
from conceptlearn.logic.printing import brief
from conceptlearn.logic.terms import (
    NIL,
    Indicator,
    Term,
    Var,
    copy,
    deref,
    indicator,
    split_list,
    struct,
)


class Thrown(ConceptLearnError):
    """A term on its way to `catch/3`."""

    def __init__(self, ball: Term, message: str) -> None:
        super().__init__(message)
        self.ball = copy(ball)


def ball_of(error: ConceptLearnError) -> Term:
    if isinstance(error, Thrown):
        return error.ball
    kind = "resource_error" if isinstance(error, ResourceError) else "learning_error"
    return struct("error", struct(kind, error.message), Var())


def iso_error(formal: Term, message: str) -> Thrown:
    return Thrown(struct("error", formal, Var()), message)


def instantiation_error() -> Thrown:
    message = "a variable has no value where one is needed. Bind it earlier in the goal."
    return iso_error("instantiation_error", message)


def type_error(kind: str, culprit: Term) -> Thrown:
    if type(deref(culprit)) is Var:
        return instantiation_error()
    message = f"expected a term of type {kind}, but found {brief(culprit)}."
    return iso_error(struct("type_error", kind, culprit), message)


def domain_error(domain: str, culprit: Term) -> Thrown:
    message = f"expected {domain.replace('_', ' ')}, but found {brief(culprit)}."
    return iso_error(struct("domain_error", domain, culprit), message)


def need_integer(term: Term) -> int:
    if type(term := deref(term)) is not int:
        raise type_error("integer", term)
    return term


def need_count(term: Term) -> int:
    if (number := need_integer(term)) < 0:
        raise domain_error("not_less_than_zero", number)
    return number


def count_if_bound(term: Term) -> int | None:
    return None if type(deref(term)) is Var else need_count(term)


def need_atom(term: Term) -> str:
    if type(term := deref(term)) is not str:
        raise type_error("atom", term)
    return term


def need_callable(term: Term) -> Indicator:
    if (found := indicator(deref(term))) is None:
        raise type_error("callable", term)
    return found


def need_partial_list(term: Term) -> list[Term]:
    """The items so far of a list whose tail may be unbound, as that of a result may."""
    items, tail = split_list(term)
    if type(tail) is not Var and tail != NIL:
        raise type_error("list", term)
    return items


def need_list(term: Term) -> list[Term]:
    items, tail = split_list(term)
    if tail != NIL:
        raise instantiation_error() if type(tail) is Var else type_error("list", term)
    return items
