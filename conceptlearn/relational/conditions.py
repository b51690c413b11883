"""The conditions that a clause could put on some bindings, each as the set of rows that pass."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from conceptlearn.data.bits import to_bits, to_mask
from conceptlearn.data.table import Array, Mask
from conceptlearn.relational.bindings import Bindings
from conceptlearn.relational.relations import NOTHING

MAX_CONSTANTS = 30
THRESHOLDS = 10
MAX_CONDITIONS = 2_000
# Two variables are compared only if this many determinate literals are enough to bind them.
MAX_LITERALS_BETWEEN = 4
EQUAL, CONSTANT, BOUND = "=", "constant", "bound"


class Condition(NamedTuple):
    """`name` is a predicate or a comparison, or else EQUAL, CONSTANT or BOUND."""

    name: str
    variables: tuple[int, ...]
    operand: float | None  # a constant's number, or a threshold
    needs: int
    size: float  # in literals, beyond those that it needs
    rows: int


class Conditions:
    """In a set of rows, each example's rows are followed by one spare bit.

    Adding ones to all the rows then carries into the spare bit of just those examples that have a
    row in the set. So the coverage of a clause takes one addition.
    """

    def __init__(self, bindings: Bindings, examples: int) -> None:
        self.bindings = bindings
        self.places = np.arange(len(bindings.example)) + bindings.example
        self.spare_places = np.cumsum(np.bincount(bindings.example, minlength=examples) + 1) - 1
        self._page = np.zeros(len(self.places) + examples, bool)
        self.all_rows = self.rows(np.ones(len(self.places), bool))
        cheapest: dict[int, Condition] = {}
        for condition in sorted(self._conditions(), key=self._whole_size):
            if condition.rows not in (0, self.all_rows):
                cheapest.setdefault(condition.rows, condition)
        self.listed = list(cheapest.values())[:MAX_CONDITIONS]

    def _whole_size(self, condition: Condition) -> float:
        return condition.size + (condition.needs | self.bindings.chosen).bit_count()

    def rows(self, passing: Mask) -> int:
        self._page[self.places] = passing
        return to_bits(self._page)

    def spare_bits(self, examples: Mask) -> int:
        page = np.zeros(len(self._page), bool)
        page[self.spare_places] = examples
        return to_bits(page)

    def passing(self, rows: int) -> Mask:
        return to_mask(rows, len(self._page))[self.places]

    def covered(self, rows: int) -> Mask:
        return to_mask(rows + self.all_rows, len(self._page))[self.spare_places]

    def make(
        self,
        name: str,
        variables: tuple[int, ...],
        passing: Mask,
        size: float,
        operand: float | None = None,
    ) -> Condition:
        needs = self.bindings.needs(variables)
        return Condition(name, variables, operand, needs, size, self.rows(passing))

    def numbers(self, variable: int) -> Array:
        return self.bindings.relations.values.take(self.bindings.variables[variable].values)

    def _conditions(self) -> Iterator[Condition]:
        bindings = self.bindings
        tests = [lookup for lookup in bindings.relations.lookups if not lookup.outputs]
        for test in tests:
            for given in bindings.arguments_for(test):
                if len(given) == 1 or self._are_near(given):
                    yield self.make(test.name, given, test.holds(bindings.values(given)), 1)
        keys = bindings.relations.key_types
        for number, variable in enumerate(bindings.variables):
            yield self.make(BOUND, (number,), variable.values != NOTHING, 0)
            if variable.type not in keys:
                present = np.flatnonzero(np.bincount(variable.values + 1)[1:])
                yield from self._constants(number, present)
                yield from self._thresholds(number, present)
        for (a, one), (b, other) in combinations(enumerate(bindings.variables), 2):
            if one.type == other.type and self._are_near((a, b)):
                yield from self._comparisons(a, b, one.type not in keys)

    def _are_near(self, variables: tuple[int, ...]) -> bool:
        determinate = self.bindings.needs(variables) & ~self.bindings.chosen
        return determinate.bit_count() <= MAX_LITERALS_BETWEEN

    def _constants(self, number: int, present: Array) -> Iterator[Condition]:
        variable = self.bindings.variables[number]
        if not variable.takes_constants or len(present) > MAX_CONSTANTS:
            return
        for constant in present.tolist():
            passing = variable.values == constant
            owners = self.bindings.example[passing]
            if owners[0] != owners[-1]:  # A constant of one example would only memorise it.
                yield self.make(CONSTANT, (number,), passing, 0.75, constant)

    def _thresholds(self, number: int, present: Array) -> Iterator[Condition]:
        values = np.sort(self.bindings.relations.values[present])
        if len(values) <= 2 or np.isnan(values[-1]):
            return
        numbers = self.numbers(number)
        for gap in np.unique(np.linspace(0, len(values) - 2, THRESHOLDS).round().astype(int)):
            below, above = values[gap : gap + 2]
            yield self.make("=<", (number,), numbers <= below, 1.5, below)
            yield self.make(">=", (number,), numbers >= above, 1.5, above)

    def _comparisons(self, a: int, b: int, may_be_quantities: bool) -> Iterator[Condition]:
        one, other = self.bindings.values((a, b))
        known = (one != NOTHING) & (other != NOTHING)
        yield self.make(EQUAL, (a, b), known & (one == other), 0.25)
        if self.bindings.relations.is_narrowed:
            return
        yield self.make("\\==", (a, b), known & (one != other), 1.25)
        left, right = self.numbers(a), self.numbers(b)
        if may_be_quantities and known.any() and not np.isnan((left + right)[known]).any():
            yield self.make("<", (a, b), left < right, 1.25)
            yield self.make("<", (b, a), right < left, 1.25)
