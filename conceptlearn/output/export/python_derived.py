"""A derived attribute as a Python function of `x`, the dict of a row's values."""

from collections.abc import Callable, Iterator, Sequence

from conceptlearn.data.schema import Schema
from conceptlearn.logic.printing import plain_text
from conceptlearn.model.conditions import Test
from conceptlearn.output.export.cases import (
    Case,
    Column,
    Comparison,
    Expression,
    Guard,
    NotAll,
    Operation,
)
from conceptlearn.output.export.python_runtime import RELATIONS

_TEMPLATES = {
    **{(sign, 2): f"({{0}} {sign} {{1}})" for sign in "+-*/"},
    ("min", 2): "min({0}, {1})",
    ("max", 2): "max({0}, {1})",
    ("-", 1): "(-{0})",
    ("abs", 1): "abs({0})",
    ("sqrt", 1): "math.sqrt({0})",
    ("log", 1): "math.log({0})",
    ("floor", 1): "math.floor({0})",
    ("ceiling", 1): "math.ceil({0})",
    ("truncate", 1): "math.trunc({0})",
    # Python's own takes a half to the even number.
    ("round", 1): "(math.trunc(2 * {0}) - math.trunc({0}))",
    ("day", 1): "(datetime.fromisoformat({0}) - datetime(1970, 1, 1)).days",
}


def function_lines(
    schema: Schema, position: int, cases: Sequence[Case], test_source: Callable[[Test], str]
) -> Iterator[str]:
    """The function `_derived_N`, where N is the attribute's position."""
    attribute = schema.attributes[position]

    def number(expression: Expression) -> str:
        match expression:
            case Column(column):
                return f"x[{schema.attributes[column].name!a}]"
            case Operation(name, operands):
                return _TEMPLATES[name, len(operands)].format(*map(number, operands))
            case _:
                return repr(expression)

    def condition(guard: Guard) -> str:
        match guard:
            case NotAll(guards):
                return f"not ({' and '.join(map(condition, guards))})"
            case Comparison(relation, left, right):
                return f"{number(left)} {RELATIONS.get(relation, relation)} {number(right)}"
            case _:
                return test_source(guard)

    def result(case: Case) -> str:
        if case.is_error:
            return f"_undefined({attribute.name!a}, x)"
        if case.value is None:
            return "None"
        if attribute.is_coded and isinstance(code := case.value, int):
            # A value outside the domain is known, and equal to none in it.
            is_listed = code in attribute.codes
            return ascii(plain_text(attribute.term_of(code))) if is_listed else "NotImplemented"
        return number(case.value)

    yield f"\n\ndef _derived_{position}(x):"
    for case in cases:
        if not case.guards:
            yield f"    return {result(case)}"
            return
        yield f"    if {' and '.join(map(condition, case.guards))}:"
        yield f"        return {result(case)}"
    yield "    return None"
