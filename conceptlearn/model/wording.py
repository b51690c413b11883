"""Tests on attributes, in the words of a textbook."""

from collections.abc import Iterable
from typing import assert_never

from conceptlearn.data.schema import Attribute, Schema
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import join, set_term
from conceptlearn.model.conditions import Compare, Missing, NoneOf, Not, OneOf, opposite
from conceptlearn.model.rules import Condition, Goal

_SIGNS = {"=:=": "=", "=\\=": "\\="}


def values_text(attribute: Attribute, codes: Iterable[int]) -> str:
    values = [attribute.term_of(code) for code in codes]
    return show(set_term(values)) if values else "{}"


def condition_text(schema: Schema, condition: Condition) -> str:
    if isinstance(condition, Goal):
        return show(join(",", condition.goals), condition.names)
    attribute = schema.attributes[condition.attribute]
    name = show(attribute.name)
    match condition:
        case OneOf(_, codes):
            return f"{name} {'=' if len(codes) == 1 else 'in'} {values_text(attribute, codes)}"
        case NoneOf(_, codes):
            return f"{name} is known and {_none_of(attribute, codes)}"
        case Not(OneOf(_, codes)):
            return f"{name} is {_none_of(attribute, codes)}"
        case Compare(_, relation, bound):
            return f"{name} {_SIGNS.get(relation, relation)} {show(attribute.term_of(bound))}"
        case Not(Compare() as test):
            return f"{condition_text(schema, opposite(test))} or missing"
        case Not(NoneOf(position, codes)):
            return f"{condition_text(schema, OneOf(position, codes))} or missing"
        case Missing():
            return f"{name} is missing"
        case Not(inner):
            assert isinstance(inner, Missing), inner
            return f"{name} is known"
        case _:
            assert_never(condition)


def _none_of(attribute: Attribute, codes: tuple[int, ...]) -> str:
    return f"{'not in' if len(codes) > 1 else 'not'} {values_text(attribute, codes)}"


def conditions_text(schema: Schema, conditions: Iterable[Condition]) -> str:
    return ", ".join(condition_text(schema, condition) for condition in conditions)
