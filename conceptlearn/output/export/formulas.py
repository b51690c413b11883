"""A model as SymPy formulas.

A nominal value is a Boolean symbol such as `sky=sunny`, and `sky=?` says that it is missing. A
number is a real symbol.
"""

from collections.abc import Iterable, Iterator
from typing import Any, assert_never

import sympy
from sympy.printing.str import StrPrinter

from conceptlearn.data.labels import python_value
from conceptlearn.data.schema import MISSING_CODE, Attribute, Schema, tidy_number
from conceptlearn.knowledge.learned import Learned
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Term
from conceptlearn.model.comparing import Region, regions_of
from conceptlearn.model.conditions import Compare, Missing, NoneOf, Not, OneOf, Test, negated
from conceptlearn.model.decision_list import DecisionList, only_tests

_RELATIONS = {"<": "<", ">": ">", "=<": "<=", ">=": ">=", "=:=": "==", "=\\=": "!="}
_MODULE = '''"""The model as SymPy formulas. The first rule whose condition holds decides.

A Boolean symbol such as `sky=sunny` says that an attribute has a value, and `sky=?` that its value
is missing. A date is its seconds since 1970.
"""

from sympy import And, Eq, Ne, Not, Or, Symbol, false, true

RULES = [
{rules}
]


def formula(label):
    """The condition under which the model gives this class."""
    result = false
    for outcome, condition in reversed(RULES):
        result = Or(condition, result) if outcome == label else And(Not(condition), result)
    return result'''


def lines(learned: Learned, _: None) -> Iterator[str]:
    model, printer = learned.model.decision_list(), _Printer()
    rules = []
    for rule, tests in only_tests(model, "SymPy"):
        label = python_value(model.outcomes.term_of(rule.outcome))
        rules.append(f"    ({label!r}, {printer.doprint(conjunction(model.schema, tests))}),")
    yield _MODULE.replace("{rules}", "\n".join(rules))


def simplified_formula(model: DecisionList, label: Term, missing: bool) -> Any:
    """The condition for one class. Without `missing`, it holds for complete instances only."""
    schema = model.schema
    whole = sympy.Or(
        *(_region_formula(schema, region) for region in regions_of(model, label, missing))
    )
    if missing:
        return whole
    tests = (test for _, tests in only_tests(model, "SymPy") for test in tests)
    asked = {test.attribute for test in tests if Missing(test.attribute) in (test, negated(test))}
    complete = (attribute for n, attribute in enumerate(schema.attributes) if n not in asked)
    return whole.xreplace({value_symbol(a, MISSING_CODE): sympy.false for a in complete})


def _region_formula(schema: Schema, region: Region) -> Any:
    exceptions = ([test for test in tests if test not in region.tests] for tests in region.unless)
    exclusions = (~conjunction(schema, tests) for tests in exceptions)
    return sympy.And(conjunction(schema, region.tests), *exclusions)


def value_symbol(attribute: Attribute, code: int) -> Any:
    value = show(attribute.term_of(code)) if code else "?"
    return sympy.Symbol(f"{show(attribute.name)}={value}")


def number_symbol(attribute: Attribute) -> Any:
    return sympy.Symbol(show(attribute.name), real=True)


def conjunction(schema: Schema, tests: Iterable[Test]) -> Any:
    return sympy.And(*(test_formula(schema.attributes[test.attribute], test) for test in tests))


def test_formula(attribute: Attribute, test: Test) -> Any:
    known = ~value_symbol(attribute, MISSING_CODE)
    match test:
        case OneOf(_, codes):
            return sympy.Or(*(value_symbol(attribute, code) for code in codes))
        case NoneOf(_, codes):
            return sympy.And(known, *(~value_symbol(attribute, code) for code in codes))
        case Compare(_, relation, bound):
            return known & sympy.Rel(
                number_symbol(attribute), tidy_number(bound), _RELATIONS[relation]
            )
        case Not(inner):
            return ~test_formula(attribute, inner)
        case Missing():
            return ~known
        case _:
            assert_never(test)


class _Printer(StrPrinter):  # type: ignore[misc]
    """Python source in which every name is a string literal."""

    def _print_Symbol(self, symbol: Any) -> str:
        return f"Symbol({symbol.name!r}{', real=True' if symbol.is_real else ''})"

    def _print_Float(self, value: Any) -> str:
        return repr(float(value))

    def _print_BooleanTrue(self, _: Any) -> str:
        return "true"

    def _print_BooleanFalse(self, _: Any) -> str:
        return "false"
