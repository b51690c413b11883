"""A model as data, from which the page's own script answers a case that the reader fills in."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from conceptlearn.data.schema import MISSING_CODE, Attribute, Kind, date_text
from conceptlearn.data.table import Table, is_missing
from conceptlearn.errors import ConceptLearnError, harmless
from conceptlearn.model.conditions import Compare, Missing, NoneOf, Not, OneOf, Test
from conceptlearn.model.decision_list import DecisionList, only_tests
from conceptlearn.model.model import Model
from conceptlearn.model.plain import class_text, code_text, outcome_text, plain_conjunction
from conceptlearn.model.rules import Rule
from conceptlearn.model.scorecard import Scorecard
from conceptlearn.model.verdicts import POSITIVE, UNKNOWN
from conceptlearn.output.export.probabilities import (
    exports_probabilities,
    log_costs,
    rule_probabilities,
)
from conceptlearn.output.pictures.regions import median_or_mode

MAX_RULES = 5_000
# Of an attribute with more values, only those that a rule names are offered.
VALUES_OFFERED = 100


def panel(model: Model, table: Table) -> dict[str, Any] | None:
    """None for a model that is not made of tests on attributes, or has too many."""
    try:
        card = model.scorecard and model.scorecard.with_nodes_listed()
        bodies = card.bodies if card else model.decision_list().with_nodes_listed()
        pairs = list(only_tests(bodies, "the page"))
    except ConceptLearnError:
        return None
    tests = list(dict.fromkeys(test for _, own in pairs for test in own))
    if not tests or len(pairs) > MAX_RULES:
        return None
    positions = sorted({test.attribute for test in tests})
    numbers = {test: number for number, test in enumerate(tests)}
    # A quiet rule is shown only when it decides.
    rules = [
        {"tests": [numbers[test] for test in own], "quiet": rule.fallback or model.gives_verdicts}
        | {"text": harmless(_text(model, rule, own))}
        for rule, own in pairs
    ]
    outcomes = model.outcomes
    return {
        "target": harmless(outcomes.name),
        "classes": [harmless(outcome_text(outcomes, code)) for code in outcomes.codes],
        "classNames": [harmless(class_text(outcomes, code)) for code in outcomes.codes],
        "fields": [_field(model, table, position, tests) for position in positions],
        "tests": [{"field": positions.index(test.attribute), **_test(test)} for test in tests],
        "rules": rules,
        "numbered": not model.gives_verdicts,
        **({"scorecard": _points(card)} if card else {"list": _answers(model, bodies)}),
    }


def _text(model: Model, rule: Rule, tests: Sequence[Test]) -> str:
    if model.gives_verdicts and rule.outcome != POSITIVE:
        return "its hypotheses disagree" if rule.outcome == UNKNOWN else "no hypothesis covers it"
    return plain_conjunction(model.schema, tests)


def _test(test: Test) -> dict[str, object]:
    match test:
        case Not(inner):
            return _test(inner) | {"negated": True}
        case OneOf(_, codes):
            return {"relation": "in", "operand": list(map(int, codes))}
        case NoneOf(_, codes):
            return {"relation": "not in", "operand": list(map(int, codes))}
        case Compare(_, relation, bound):  # JSON has no infinity.
            largest = sys.float_info.max
            return {"relation": relation, "operand": min(max(float(bound), -largest), largest)}
        case Missing():
            return {"relation": "missing"}


def _answers(model: Model, bodies: DecisionList) -> list[dict[str, object]]:
    def answer(rule: Rule) -> dict[str, object]:
        chances = rule_probabilities(rule, model.outcomes) if has_chances else None
        return {"outcome": float(rule.outcome), "chances": chances}

    has_chances = exports_probabilities(model)
    return list(map(answer, bodies.rules))


def _points(card: Scorecard) -> dict[str, object]:
    return {
        "points": list(map(int, card.points)),
        "for": [int(rule.outcome) - 1 for rule in card.rules],
        "bases": list(map(float, card.bases)),
        "unit": float(card.unit),
        "logCosts": [[code - 1, log] for code, log in log_costs(card).items()],
    }


def _field(model: Model, table: Table, position: int, tests: Sequence[Test]) -> dict[str, object]:
    """It starts at a typical value of the table."""
    schema = model.schema if model.gives_verdicts else table.schema  # That may have more values.
    attribute, column = schema.attributes[position], table.columns[position]
    typical = None if is_missing(column).all() else median_or_mode(column)
    field: dict[str, object] = {"name": harmless(attribute.name)}
    if attribute.is_coded:
        choices = _choices(model, attribute, [t for t in tests if t.attribute == position])
        start = int(typical) if typical in choices else next(iter(choices))
        return field | {"type": "select", "choices": list(choices.items()), "start": start}
    if attribute.kind is Kind.DATE:
        text = "" if typical is None else date_text(round(typical)).replace(" ", "T")
        has_times = bool(np.nansum(column % (24 * 60 * 60)))
        start_text = f"{text}T00:00" if has_times and len(text) == len("2000-01-01") else text
        return field | {"type": "datetime-local" if has_times else "date", "start": start_text}
    reading = model.schema.reading
    codes = () if attribute.name in reading.aggregates else reading.missing_numbers
    return field | {"type": "number", "start": typical, "missing": list(map(float, codes))}


def _choices(model: Model, attribute: Attribute, tests: Sequence[Test]) -> dict[int, str]:
    codes: Sequence[int] = attribute.codes
    if len(codes) > VALUES_OFFERED:
        inner = (test.test if isinstance(test, Not) else test for test in tests)
        named = {int(code) for test in inner for code in getattr(test, "codes", ())}
        codes = sorted(named & {*codes})
    choices = {code: harmless(code_text(attribute, code)) for code in codes}
    # A version space grows to take in a new value, which its clauses do not show.
    if not model.gives_verdicts:
        choices[attribute.other_code] = "(something else)"
    return choices | {MISSING_CODE: "(missing)"}
