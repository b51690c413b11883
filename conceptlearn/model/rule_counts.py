"""The counts of a saved decision list, each tied by a checksum to the rules that it rests on.

A rule's counts depend on its own conditions, on those of every rule before it, and on the clauses
that these call. The checksums are part of the saved format.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from string import ascii_lowercase
from typing import TYPE_CHECKING
from zlib import crc32

from conceptlearn.data.schema import Schema, tidy_number
from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.database import Database
from conceptlearn.logic.exceptions import need_list
from conceptlearn.logic.printing import brief, show
from conceptlearn.logic.terms import (
    Struct,
    Term,
    indicator,
    is_number,
    make_list,
    struct,
    subterms,
    variables,
)
from conceptlearn.model.conditions import Compare, Missing, NoneOf, Not, OneOf
from conceptlearn.model.rules import Condition, Goal, Rule

if TYPE_CHECKING:
    from conceptlearn.model.decision_list import DecisionList

_PAIRS_OF_LETTERS = [low + high for high in ascii_lowercase for low in ascii_lowercase]


def count_lines(model: DecisionList, database: Database) -> Iterator[str]:
    if not any(rule.counts or rule.fallback for rule in model.rules):
        return
    entries = map(_entry, model.rules, _checksums(model, database), strict=False)
    yield ""
    yield "% The examples that each rule decided. They lapse if it, or a rule before it, is edited."
    yield f":- rule_counts({show(make_list(model.outcomes.values))}, ["
    yield ",\n".join(f"    {entry}" for entry in entries)
    yield "])."


def _entry(rule: Rule, checksum: str) -> str:
    def written(numbers: Sequence[float]) -> list[str]:
        return [show(tidy_number(number)) for number in numbers]

    if rule.fallback:
        name, parts = "fallback", written(rule.weights)
    elif rule.weights:
        lists = written(rule.counts), written(rule.weights)
        name, parts = "weighted", [f"[{', '.join(numbers)}]" for numbers in lists]
    else:
        name, parts = "rows", written(rule.counts)
    return f"{name}({', '.join([checksum, *parts])})"


def with_counts(
    model: DecisionList, database: Database, classes: Term, entries: Term
) -> DecisionList:
    """Give each rule its counts, if they still hold."""
    listed, outcomes = need_list(classes), model.outcomes
    places = {label: place for place, label in enumerate(listed)}

    @cache
    def by_class(*numbers: Term) -> tuple[float, ...]:
        counts = [float(number) for number in numbers if is_number(number) and number >= 0]
        if len(counts) != len(numbers) or len(counts) not in (0, len(listed) or 1):
            message = "these counts are damaged. Remove this directive, or learn the model again."
            raise ConceptLearnError(message)
        if not (counts and outcomes.is_coded):
            return tuple(counts)
        return tuple(counts[places[c]] if c in places else 0.0 for c in outcomes.values)

    def counted(rule: Rule, entry: Term, checksum: str) -> Rule:
        match entry:
            case Struct(_, (saved, *_)) if saved != checksum:
                return rule
            case Struct("rows", (_, *counts)):
                return Rule(rule.conditions, rule.outcome, by_class(*counts))
            case Struct("fallback", (_, *weights)):
                return Rule(rule.conditions, rule.outcome, (), True, by_class(*weights))
            case Struct("weighted", (_, rows, weighed)):
                counts_, weights_ = by_class(*need_list(rows)), by_class(*need_list(weighed))
                return replace(rule, counts=counts_, weights=weights_)
        raise ConceptLearnError(f"{brief(entry)} is not a rule's counts. Remove this directive.")

    if not set(listed) <= set(outcomes.values):  # A class has been renamed or removed.
        return model
    rules = list(
        map(counted, model.rules, need_list(entries), _checksums(model, database), strict=False)
    )
    return replace(model, rules=[*rules, *model.rules[len(rules) :]])


def _checksums(model: DecisionList, database: Database) -> Iterator[str]:
    """Neither layout, nor the names of variables, nor the order of a rule's tests matters."""
    schema = model.schema
    parts_of = cache(lambda test: list(map(_crc, _meaning(schema, database, test))))
    # Rules share their tests, and an identity is found sooner than a hash.
    tests = {id(test): test for rule in model.rules for test in rule.conditions}
    parts = {identity: parts_of(test) for identity, test in tests.items()}
    label_of = cache(lambda outcome: show(model.outcomes.term_of(outcome)))
    so_far = _crc(sorted(schema.reading.missing))
    for rule in model.rules:
        own = {part for test in rule.conditions for part in parts[id(test)]}
        so_far = _crc(sorted(own), so_far)
        yield _letters(_crc(label_of(rule.outcome), so_far))


def _letters(number: int) -> str:
    """A CRC-32 as seven digits of base 26, the least first."""
    pairs, base = _PAIRS_OF_LETTERS, len(_PAIRS_OF_LETTERS)
    low, middle, high = number % base, number // base % base, number // base**2 % base
    return pairs[low] + pairs[middle] + pairs[high] + ascii_lowercase[number // base**3]


def _crc(value: object, start: int = 0) -> int:
    return crc32(ascii(value).encode(), start)


def _meaning(schema: Schema, database: Database, condition: Condition) -> list[object]:
    """Its conjuncts, in a form that a condition has both when learned and when read back."""
    if isinstance(condition, Goal):
        goal = struct("goal", condition.instance, *condition.goals)
        derived = (struct(a.name, 0, 0) for a in schema.attributes if a.derived)
        return [_shape(goal), *_clauses_called(database, struct("all", goal, *derived))]
    attribute = schema.attributes[condition.attribute]
    name, term_of = attribute.name, attribute.term_of
    called = _clauses_called(database, struct(name, 0, 0)) if attribute.derived else []
    if aggregate := schema.reading.aggregates.get(name):
        tests = sorted(f"{column} {sign} {show(value)}" for column, sign, value in aggregate.tests)
        called = [(name, aggregate.function, *map(str, chain([aggregate.column], *aggregate.path)))]
        called += tests
    match condition:
        case Not(test):
            return [("not", _meaning(schema, database, test))]
        case OneOf(_, codes):
            return [(name, "in", sorted(show(term_of(code)) for code in codes)), *called]
        case NoneOf(_, codes):
            return [*((name, "not", show(term_of(code))) for code in codes), *called]
        case Compare(_, relation, bound):
            return [(name, relation, show(term_of(bound))), *called]
        case Missing():
            return [(name, "missing"), *called]


def _clauses_called(database: Database, goal: Term) -> list[object]:
    keys = dict.fromkeys(key for key in map(indicator, subterms(goal)) if key)
    procedures = sorted(database.reachable(filter(database.defines, keys)), key=lambda p: p.key)
    return [[_shape(clause.term) for procedure in procedures for clause in procedure.clauses()]]


def _shape(term: Term) -> str:
    """The term with its variables named by their order."""
    return show(term, {variable: f"V{n}" for n, variable in enumerate(variables(term))})
