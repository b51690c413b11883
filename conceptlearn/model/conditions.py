"""Tests on attributes, of which rules and hypotheses are made."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from conceptlearn.data.schema import MISSING_CODE, Attribute, Kind
from conceptlearn.data.table import Array, Mask, is_missing
from conceptlearn.logic.arithmetic import COMPARISONS

OPPOSITE = {"<": ">=", ">=": "<", ">": "=<", "=<": ">", "=:=": "=\\=", "=\\=": "=:="}


@dataclass(frozen=True, slots=True)
class OneOf:
    """The value has one of these codes."""

    attribute: int
    codes: tuple[int, ...]

    def holds(self, column: Array) -> Mask:
        return among(column, self.codes)


@dataclass(frozen=True, slots=True)
class NoneOf:
    """The value is known, and has none of these codes."""

    attribute: int
    codes: tuple[int, ...]

    def holds(self, column: Array) -> Mask:
        return ~among(column, (MISSING_CODE, *self.codes))


@dataclass(frozen=True, slots=True)
class Compare:
    """The value is known, and stands in this relation to the bound."""

    attribute: int
    relation: str
    bound: float

    def holds(self, column: Array) -> Mask:
        result: Mask = COMPARISONS[self.relation](column, self.bound)
        return result & ~np.isnan(column) if self.relation == "=\\=" else result


@dataclass(frozen=True, slots=True)
class Missing:
    attribute: int

    def holds(self, column: Array) -> Mask:
        return is_missing(column)


@dataclass(frozen=True, slots=True)
class Not:
    """The test fails, as it does on a missing value."""

    test: OneOf | NoneOf | Compare | Missing

    @property
    def attribute(self) -> int:
        return self.test.attribute

    def holds(self, column: Array) -> Mask:
        return ~self.test.holds(column)


type Test = OneOf | NoneOf | Compare | Missing | Not


def negated(test: Test) -> Test:
    return test.test if isinstance(test, Not) else Not(test)


def simplified(tests: Sequence[Test]) -> tuple[Test, ...]:
    """A satisfiable conjunction, with the tests on each attribute merged."""
    by_attribute: dict[int, list[Test]] = {test.attribute: [] for test in tests}
    if len(by_attribute) == len(tests):
        return tuple(tests)
    for test in tests:
        by_attribute[test.attribute].append(test)
    groups = by_attribute.values()
    return tuple(test for group in groups for test in (_merged(group) if group[1:] else group))


def _merged(tests: list[Test]) -> list[Test]:
    attribute = tests[0].attribute
    if Missing(attribute) in tests:
        return [Missing(attribute)]
    denied = [test.test for test in tests if isinstance(test, Not)]
    known = len(denied) < len(tests) or Missing(attribute) in denied
    bounds = [test for test in tests if isinstance(test, Compare)]
    bounds += [opposite(test) for test in denied if isinstance(test, Compare)]
    if bounds:
        return [bound if known else Not(opposite(bound)) for bound in _tightest(bounds)]
    barred = {code for test in denied if isinstance(test, OneOf) for code in test.codes}
    if allowed := [set(test.codes) for test in tests if isinstance(test, OneOf)]:
        return [OneOf(attribute, tuple(sorted(set.intersection(*allowed) - barred)))]
    if not known:
        return [Not(OneOf(attribute, tuple(sorted(barred))))]
    return [NoneOf(attribute, tuple(sorted(barred)))] if barred else [Not(Missing(attribute))]


def opposite(test: Compare) -> Compare:
    return Compare(test.attribute, OPPOSITE[test.relation], test.bound)


def _tightest(bounds: list[Compare]) -> list[Compare]:
    lower = [bound for bound in bounds if ">" in bound.relation]
    upper = [bound for bound in bounds if "<" in bound.relation]
    lower.sort(key=lambda test: (-test.bound, "=" in test.relation))
    upper.sort(key=lambda test: (test.bound, "=" in test.relation))
    return lower[:1] + upper[:1]


def among(column: Array, codes: Collection[int]) -> Mask:
    if len(codes) > 8:
        return np.isin(column, list(codes))
    result = np.zeros(len(column), bool)
    for code in codes:
        result |= column == code
    return result


def threshold_tests(position: int, attribute: Attribute, threshold: float) -> list[Test]:
    """The tests for up to a threshold, and for above it."""
    if attribute.is_coded:
        codes = tuple(attribute.codes)
        return [OneOf(position, codes[: int(threshold)]), OneOf(position, codes[int(threshold) :])]
    if attribute.kind is Kind.DATE:
        first_later = float(np.nextafter(threshold, np.inf))
        return [Compare(position, "<", first_later), Compare(position, ">=", first_later)]
    return [Compare(position, "=<", threshold), Compare(position, ">", threshold)]
