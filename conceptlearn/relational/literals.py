"""The literals that can refine a clause, each with the set of binding rows that satisfy it."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from conceptlearn.data.bits import to_bits, to_mask
from conceptlearn.data.table import Array, Mask
from conceptlearn.relational.bindings import BindingTable
from conceptlearn.relational.relations import UNBOUND

# These four limits trade the clauses that can be found for time. All are chosen defaults. A
# variable with more values than this is not compared with constants.
MAX_CONSTANTS = 30
# Thresholds start at this many quantiles. The clause search then tunes those that it picks.
THRESHOLDS_PER_VARIABLE = 10
# Only this many of the smallest literals are kept.
MAX_POOL_SIZE = 2_000
# Two variables are compared only if this many determinate literals are enough to bind them.
MAX_LITERALS_BETWEEN = 4

# What each kind of test adds to a clause's size, in literals. The weights are chosen, not derived.
# A test that is written by unification adds no goal, so it costs less than a predicate. One with
# a fitted threshold costs most, as it most easily fits by chance.
BOUND_SIZE = 0
EQUALITY_SIZE = 0.25
CONSTANT_SIZE = 0.75
PREDICATE_SIZE = 1
COMPARISON_SIZE = 1.25
THRESHOLD_SIZE = 1.5

# Tests that add no goal: two variables are one, a variable is a constant, or it merely has a value.
EQUAL, CONSTANT, BOUND = "=", "constant", "bound"


class CandidateLiteral(NamedTuple):
    """A test on bound variables. `name` is a predicate, a comparison, EQUAL, CONSTANT or BOUND."""

    name: str
    variables: tuple[int, ...]
    operand: float | None  # a constant's number, or a threshold
    required: int  # a bit set of the literals that bind its variables
    size: float  # in literals, beyond the required ones
    rows: int  # a bit set of the rows that satisfy it


class LiteralPool:
    """The candidate literals for one binding table. Of equivalent ones, the smallest is kept.

    In a bit set of rows, each example's rows are followed by a carry bit. Adding `all_rows` to the
    set carries into that bit for just the examples that have a row in the set, so the coverage of a
    clause takes one addition.
    """

    def __init__(self, bindings: BindingTable, examples: int) -> None:
        self.bindings = bindings
        self.places = np.arange(len(bindings.example)) + bindings.example
        self.carry_places = np.cumsum(np.bincount(bindings.example, minlength=examples) + 1) - 1
        self._mask_buffer = np.zeros(len(self.places) + examples, bool)
        self.all_rows = self.row_bits(np.ones(len(self.places), bool))
        cheapest: dict[int, CandidateLiteral] = {}
        for literal in sorted(self._generate_literals(), key=self._total_size):
            if literal.rows not in (0, self.all_rows):
                cheapest.setdefault(literal.rows, literal)
        self.literals = list(cheapest.values())[:MAX_POOL_SIZE]

    def _total_size(self, literal: CandidateLiteral) -> float:
        return literal.size + (literal.required | self.bindings.nondeterminate).bit_count()

    def row_bits(self, passing: Mask) -> int:
        self._mask_buffer[self.places] = passing
        return to_bits(self._mask_buffer)

    def carry_bits(self, examples: Mask) -> int:
        mask = np.zeros(len(self._mask_buffer), bool)
        mask[self.carry_places] = examples
        return to_bits(mask)

    def row_mask(self, rows: int) -> Mask:
        return to_mask(rows, len(self._mask_buffer))[self.places]

    def covered(self, rows: int) -> Mask:
        """The examples that have at least one of these rows."""
        return to_mask(rows + self.all_rows, len(self._mask_buffer))[self.carry_places]

    def make_literal(
        self,
        name: str,
        variables: tuple[int, ...],
        passing: Mask,
        size: float,
        operand: float | None = None,
    ) -> CandidateLiteral:
        required = self.bindings.required(variables)
        return CandidateLiteral(name, variables, operand, required, size, self.row_bits(passing))

    def numbers(self, variable: int) -> Array:
        return self.bindings.relations.values.take(self.bindings.variables[variable].values)

    def _generate_literals(self) -> Iterator[CandidateLiteral]:
        bindings = self.bindings
        tests = [lookup for lookup in bindings.relations.lookups if not lookup.outputs]
        for test in tests:
            for given in bindings.arguments_for(test):
                if len(given) == 1 or self._are_closely_linked(given):
                    passing = test.holds(bindings.values(given))
                    yield self.make_literal(test.name, given, passing, PREDICATE_SIZE)
        keys = bindings.relations.key_types
        for number, variable in enumerate(bindings.variables):
            yield self.make_literal(BOUND, (number,), variable.values != UNBOUND, BOUND_SIZE)
            if variable.type not in keys:
                present = np.flatnonzero(np.bincount(variable.values + 1)[1:])
                yield from self._constant_tests(number, present)
                yield from self._threshold_tests(number, present)
        for (a, one), (b, other) in combinations(enumerate(bindings.variables), 2):
            if one.type == other.type and self._are_closely_linked((a, b)):
                yield from self._comparison_tests(a, b, one.type not in keys)

    def _are_closely_linked(self, variables: tuple[int, ...]) -> bool:
        determinate = self.bindings.required(variables) & ~self.bindings.nondeterminate
        return determinate.bit_count() <= MAX_LITERALS_BETWEEN

    def _constant_tests(self, number: int, present: Array) -> Iterator[CandidateLiteral]:
        variable = self.bindings.variables[number]
        if not variable.takes_constants or len(present) > MAX_CONSTANTS:
            return
        for constant in present.tolist():
            passing = variable.values == constant
            examples = self.bindings.example[passing]
            if examples[0] != examples[-1]:  # A constant of one example would only memorise it.
                yield self.make_literal(CONSTANT, (number,), passing, CONSTANT_SIZE, constant)

    def _threshold_tests(self, number: int, present: Array) -> Iterator[CandidateLiteral]:
        values = np.sort(self.bindings.relations.values[present])
        if len(values) <= 2 or np.isnan(values[-1]):
            return
        numbers = self.numbers(number)
        for gap in np.unique(
            np.linspace(0, len(values) - 2, THRESHOLDS_PER_VARIABLE).round().astype(int)
        ):
            below, above = values[gap : gap + 2]
            yield self.make_literal("=<", (number,), numbers <= below, THRESHOLD_SIZE, below)
            yield self.make_literal(">=", (number,), numbers >= above, THRESHOLD_SIZE, above)

    def _comparison_tests(
        self, a: int, b: int, may_be_quantities: bool
    ) -> Iterator[CandidateLiteral]:
        one, other = self.bindings.values((a, b))
        known = (one != UNBOUND) & (other != UNBOUND)
        yield self.make_literal(EQUAL, (a, b), known & (one == other), EQUALITY_SIZE)
        if self.bindings.relations.has_modes:
            return
        yield self.make_literal("\\==", (a, b), known & (one != other), COMPARISON_SIZE)
        left, right = self.numbers(a), self.numbers(b)
        if may_be_quantities and known.any() and not np.isnan((left + right)[known]).any():
            yield self.make_literal("<", (a, b), left < right, COMPARISON_SIZE)
            yield self.make_literal("<", (b, a), right < left, COMPARISON_SIZE)
