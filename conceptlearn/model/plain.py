"""Conditions and figures in plain words, for readers who know no Prolog."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, assert_never

from conceptlearn.data.schema import Attribute, Kind, Schema
from conceptlearn.data.words import number_in
from conceptlearn.logic.printing import Style, plain_text, show
from conceptlearn.logic.terms import Term, is_number
from conceptlearn.model.conditions import Compare, Missing, NoneOf, Not, OneOf, opposite
from conceptlearn.model.rules import Condition, Goal

if TYPE_CHECKING:
    from conceptlearn.data.aggregates import Aggregate

# A threshold keeps all the digits that could matter, and a mean only those that a reader wants.
THRESHOLD_DIGITS = 12
MEAN_DIGITS = 3
# Smaller whole numbers may well be years or codes, which take no separator.
LEAST_WITH_SEPARATOR = 10_000
_SIGNS = {"=<": "<=", "=:=": "is", "=\\=": "is known and not"}
_DATE_WORDS = {"<": "is before", "=<": "is up to", ">": "is after", ">=": "is on or after"}
_FUNCTIONS = {"sum": "total", "mean": "mean", "min": "lowest", "max": "highest"}
# A value with one of these words would be taken for part of the sentence.
_CONNECTIVES = {"and", "or", "not", "missing", "known"}


def number_text(number: float, digits: int = MEAN_DIGITS) -> str:
    """Without an exponent, and rounded only after the point."""
    if number and abs(number) < 1e15:
        digits = max(digits, math.floor(math.log10(abs(number))) + 1)
    rounded = Decimal(f"{number + 0.0:.{digits}g}")
    if not 1e-12 < abs(number) < 1e15:
        return f"{rounded:g}"
    return format(rounded, ",f" if abs(rounded) >= LEAST_WITH_SEPARATOR else "f")


def share_text(share: float) -> str:
    """A share that is not quite all, or not quite none, never reads as if it were."""
    if 0 < share < 0.001 or 0.999 < share < 1:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return f"{share:.1%}".replace(".0%", "%")


def value_text(value: Term) -> str:
    if is_number(value):
        return number_text(value, THRESHOLD_DIGITS)
    text = plain_text(value)
    is_clear = text == text.strip() and _CONNECTIVES.isdisjoint(text.lower().split())
    return text if text and is_clear and not {*",()"} & {*text} else f'"{text}"'


def outcome_text(outcomes: Attribute, outcome: float) -> str:
    return plain_text(outcomes.term_of(outcome)) if outcomes.is_coded else number_text(outcome)


def class_text(outcomes: Attribute, outcome: float) -> str:
    """Alone in a sentence, a class such as 1 would be read as a figure, so it gets its name."""
    text = outcome_text(outcomes, outcome)
    is_figure = (
        outcomes.is_coded and (len(text) < 2 or number_in(text) is not None) and not text.isalpha()
    )
    return f"{outcomes.name} = {text}" if is_figure else text


def plain_conjunction(schema: Schema, conditions: Sequence[Condition]) -> str:
    """Wherever "or" meets "and", it stands in brackets."""
    texts = []
    for condition in conditions:
        text, has_or = _words(schema, condition)
        texts.append(f"({text})" if has_or and len(conditions) > 1 else text)
    return " and ".join(texts)


def plain_condition(schema: Schema, condition: Condition) -> str:
    return _words(schema, condition)[0]


def _words(schema: Schema, condition: Condition) -> tuple[str, bool]:
    """The text, and whether it offers alternatives."""
    if isinstance(condition, Goal):
        if condition.tests:
            return plain_conjunction(schema, condition.tests), len(condition.tests) == 1
        style = Style(quoted=False)
        return " and ".join(show(goal, condition.names, style) for goal in condition.goals), False
    attribute = schema.attributes[condition.attribute]
    name = attribute.name
    match condition:
        case OneOf(_, codes):
            choices = _choices(attribute, codes)
            return f"{name} is {_either(choices)}", len(choices) > 1
        case Not(NoneOf(_, codes)):
            return f"{name} is {_either([*_choices(attribute, codes), 'missing'])}", True
        case NoneOf(position, codes) | Not(OneOf(position, codes)) if attribute.is_boolean:
            others = OneOf(position, tuple(code for code in attribute.codes if code not in codes))
            if len(others.codes) == 1 and isinstance(condition, NoneOf):
                return _words(schema, others)
            if len(others.codes) == 1:
                return _words(schema, Not(NoneOf(position, others.codes)))
            return f"{name} is {_none_of(attribute, condition, codes)}", False
        case NoneOf(_, codes) | Not(OneOf(_, codes)):
            return f"{name} is {_none_of(attribute, condition, codes)}", False
        case Compare(_, relation, bound):
            if attribute.kind is Kind.DATE:
                words = _DATE_WORDS.get(relation) or _SIGNS[relation]
                return f"{name} {words} {plain_text(attribute.term_of(bound))}", False
            sign = _SIGNS.get(relation, relation)
            return f"{name} {sign} {number_text(bound, THRESHOLD_DIGITS)}", False
        case Not(Compare(_, "=:=", bound)):
            return f"{name} is not {value_text(attribute.term_of(bound))}", False
        case Not(Compare() as test):
            return f"{plain_condition(schema, opposite(test))} or missing", True
        case Missing():
            return f"{name} is missing", False
        case Not(inner):
            assert isinstance(inner, Missing), inner
            return f"{name} is known", False
        case _:
            assert_never(condition)


def code_text(attribute: Attribute, code: int) -> str:
    """A flag is yes or no, however its table spelt that."""
    if code >= attribute.other_code:
        return "something else"
    if attribute.is_boolean:
        return "yes" if attribute.truths[code - 1] else "no"
    return value_text(attribute.term_of(code))


def _choices(attribute: Attribute, codes: Sequence[int]) -> list[str]:
    """Of ordered values, a run of three or more is given by its ends."""
    is_run = len(codes) > 2 and sorted(codes) == list(range(min(codes), max(codes) + 1))
    if attribute.kind is Kind.ORDERED and is_run:
        return [f"from {code_text(attribute, min(codes))} to {code_text(attribute, max(codes))}"]
    return [code_text(attribute, code) for code in codes] or ["impossible"]


def _either(choices: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(choices[:-1]), choices[-1]]))


def _none_of(attribute: Attribute, condition: Condition, codes: Sequence[int]) -> str:
    values = [code_text(attribute, code) for code in codes]
    denial = f"not {values[0]}" if len(values) == 1 else f"none of ({', '.join(values)})"
    return f"known and {denial}" if isinstance(condition, NoneOf) else denial


def definitions(schema: Schema) -> Iterator[str]:
    """A sentence for each attribute that is computed from linked tables."""
    for name, aggregate in schema.reading.aggregates.items():
        yield f"{name} is the {_aggregate_text(aggregate)}."


def _aggregate_text(aggregate: Aggregate) -> str:
    function, column, path, tests = aggregate
    table = path[-1].target.table
    measure = f"{_FUNCTIONS[function]} {column.column}" if column else "number"
    parts = (
        f"{own.column if own.table == table else f'{own.table}.{own.column}'}"
        f" {'is' if relation == '=' else _SIGNS.get(relation, relation)} {value_text(value)}"
        for own, relation, value in tests
    )
    return f"{measure} of the linked {table}{' where ' * bool(tests)}{' and '.join(parts)}"
