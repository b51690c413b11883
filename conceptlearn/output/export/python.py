"""A model as a Python module that needs only the standard library."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import assert_never

import numpy as np

from conceptlearn.data.labels import labels
from conceptlearn.data.reading import Reading
from conceptlearn.data.schema import Attribute, Kind
from conceptlearn.knowledge.learned import Learned
from conceptlearn.logic.printing import plain_text
from conceptlearn.model.conditions import Compare, Missing, NoneOf, Not, OneOf, Test
from conceptlearn.model.decision_list import DecisionList, only_tests
from conceptlearn.model.rules import Rule
from conceptlearn.model.scorecard import Scorecard
from conceptlearn.output.export.cases import Case, columns_read
from conceptlearn.output.export.derivations import derivations
from conceptlearn.output.export.probabilities import (
    exports_probabilities,
    log_costs,
    rule_probabilities,
)
from conceptlearn.output.export.python_derived import function_lines
from conceptlearn.output.export.python_runtime import (
    DATE,
    NAME,
    NUMBER,
    RELATIONS,
    START,
    UNDEFINED,
)

# Each rule with the source of its conditions, which is empty if it has none.
type Bodies = Sequence[tuple[Rule, str]]

_PREDICT = '''

def predict(row):
    """The answer for a dict of cells by column name."""'''
_PROBABILITIES = '''

def probabilities(row):
    """The probability of each class."""'''


def lines(learned: Learned, _: None) -> Iterator[str]:
    card = learned.model.scorecard
    model = card.bodies if card else learned.model.decision_list()
    attributes = model.schema.attributes
    condition = cache(lambda test: _condition(attributes[test.attribute], test))
    tested = only_tests(model, "Python")
    bodies = [(rule, " and ".join(map(condition, tests))) for rule, tests in tested]
    derived = derivations(model, learned.knowledge.database, "Python")
    if card:
        yield '"""A scorecard: the points of all the rules that hold add up."""\n'
    else:
        yield '"""A decision list: the first rule that holds decides."""\n'
    if derived or (card and card.has_probabilities):
        yield "import math"
    yield START
    yield from _reading_lines(model, derived, condition)
    if card:
        yield from _scorecard_lines(card, bodies)
    else:
        has_probabilities = exports_probabilities(learned.model)
        yield from _decision_list_lines(model.outcomes, bodies, has_probabilities)


def _reading_lines(
    model: DecisionList, derived: Mapping[int, Sequence[Case]], condition: Callable[[Test], str]
) -> Iterator[str]:
    reading = model.schema.reading
    read = [model.schema.attributes[n] for n in columns_read(model, derived)]
    yield from dict.fromkeys(map(_reader_source, read))
    if any(case.is_error for cases in derived.values() for case in cases):
        yield UNDEFINED
    yield f"_MISSING = {('', '?', *reading.missing, *reading.missing_numbers)!a}"
    yield "# For each nominal column, the value that each spelling stands for."
    yield "_NAMES = {"
    yield from (f"    {a.name!a}: {_values_by_spelling(a)!a}," for a in read if a.is_coded)
    yield "}"
    for position, cases in derived.items():
        yield from function_lines(model.schema, position, cases, condition)
    yield "\n\ndef _values(row):"
    yield "    x = {"
    for attribute in read:
        yield f"        {attribute.name!a}: {_reader_call(attribute, reading)},"
    yield "    }"
    calls = (f"{model.schema.attributes[n].name!a}: _derived_{n}(x)" for n in derived)
    yield f"    return {{**x, {', '.join(calls)}}}" if derived else "    return x"


def _decision_list_lines(
    outcomes: Attribute, bodies: Bodies, has_probabilities: bool
) -> Iterator[str]:
    yield '\n\ndef rule(row):\n    """The number of the rule that decides, from 1."""'
    yield "    x = _values(row)"
    for number, (_, body) in enumerate(bodies, 1):
        if not body:
            yield f"    return {number}"
            break
        yield f"    if {body}:\n        return {number}"
    else:
        yield '    raise ValueError("no rule covers this row")'
    yield "\n"
    yield from _by_rule("_ANSWERS", _literals(outcomes, [rule.outcome for rule, _ in bodies]))
    if has_probabilities:
        yield f"_CLASSES = {_literals(outcomes, outcomes.codes)!a}"
        yield from _by_rule("_SHARES", (rule_probabilities(rule, outcomes) for rule, _ in bodies))
    yield _PREDICT
    yield "    return _ANSWERS[rule(row)]"
    if has_probabilities:
        yield _PROBABILITIES
        yield "    return dict(zip(_CLASSES, _SHARES[rule(row)]))"


def _by_rule(name: str, entries: Iterable[object]) -> Iterator[str]:
    yield f"{name} = {{"
    yield from (f"    {number}: {entry!a}," for number, entry in enumerate(entries, 1))
    yield "}"


def _scorecard_lines(card: Scorecard, bodies: Bodies) -> Iterator[str]:
    yield f"\n\n_BASES = {list(map(float, card.bases))}"
    yield f"_UNIT = {float(card.unit)}"
    if card.outcomes.is_coded:
        yield f"_CLASSES = {_literals(card.outcomes, card.outcomes.codes)!a}"
        yield "# For the position of each class that can be the answer, the logarithm of its cost."
        yield f"_LOG_COSTS = { {code - 1: log for code, log in log_costs(card).items()} }"
    yield "\n\ndef _totals(row):\n    x = _values(row)\n    totals = [0] * len(_BASES)"
    for (rule, body), points in zip(bodies, card.points, strict=True):
        addition = f"totals[{int(rule.outcome) - 1}] += {points}"
        yield f"    if {body}:\n        {addition}" if body else f"    {addition}"
    yield "    return totals"
    yield "\n\ndef _scores(row):"
    yield "    return [base + _UNIT * total for base, total in zip(_BASES, _totals(row))]"
    yield "\n\ndef points(row):"
    if len(card.scored) > 1:
        yield '    """The total of each class."""\n    return dict(zip(_CLASSES, _totals(row)))'
    else:
        yield '    """The total of the rules that hold."""\n    return sum(_totals(row))'
    yield _PREDICT
    if not card.outcomes.is_coded:
        yield "    return _scores(row)[0]"
        return
    yield "    scores = _scores(row)"
    yield "    return _CLASSES[max(_LOG_COSTS, key=lambda n: scores[n] + _LOG_COSTS[n])]"
    yield _PROBABILITIES
    yield "    scores = _scores(row)"
    yield "    powers = [math.exp(score - max(scores)) for score in scores]"
    yield "    return {label: power / sum(powers) for label, power in zip(_CLASSES, powers)}"


def _literals(outcomes: Attribute, stored: Sequence[float]) -> list[object]:
    """The labels as `predict` gives them, or as text where Python has no literal for one."""
    given = labels(outcomes, np.array(stored)).tolist()
    return [
        label if type(label) in (bool, int, float, str, bytes) else plain_text(outcomes.term_of(n))
        for n, label in zip(stored, given, strict=True)
    ]


def _values_by_spelling(attribute: Attribute) -> dict[object, str]:
    texts = enumerate(map(plain_text, attribute.values), 1)
    return {cell: text for code, text in texts for cell in attribute.cells_for(code)}


def _reader_source(attribute: Attribute) -> str:
    return NAME if attribute.is_coded else DATE if attribute.kind is Kind.DATE else NUMBER


def _reader_call(attribute: Attribute, reading: Reading) -> str:
    name = attribute.name
    cell = f"row.get({name!a})"
    if attribute.is_coded:
        return f"_name({cell}, _NAMES[{name!a}], {not attribute.has_no_words})"
    if attribute.kind is Kind.DATE:
        return f"_date({cell}, {reading.dates.get(name)!a})"
    return f"_number({cell}, {reading.decimal.get(name, '.')!a})"


def _condition(attribute: Attribute, test: Test) -> str:
    cell = f"x[{attribute.name!a}]"
    match test:
        case OneOf(_, (code,)):
            return f"{cell} == {plain_text(attribute.term_of(code))!a}"
        case OneOf(_, codes) | NoneOf(_, codes):
            texts = tuple(plain_text(attribute.term_of(code)) for code in codes)
            if isinstance(test, OneOf):
                return f"{cell} in {texts!a}"
            return f"{cell} not in {(None, *texts)!a}"
        case Compare(_, relation, bound):
            sign = RELATIONS.get(relation, relation)
            return f"{cell} is not None and {cell} {sign} {attribute.term_of(bound)!a}"
        case Not(inner):
            return f"not ({_condition(attribute, inner)})"
        case Missing():
            return f"{cell} is None"
        case _:
            assert_never(test)
