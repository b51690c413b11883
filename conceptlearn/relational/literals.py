"""The literals that can refine a clause, each with the set of binding rows that satisfy it."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from conceptlearn.data.bits import positions, to_bits, to_mask, union
from conceptlearn.data.table import Array, Mask
from conceptlearn.relational.bindings import BindingTable
from conceptlearn.relational.constants import UNBOUND
from conceptlearn.relational.lookups import ComputedLookup, Lookup

# These limits trade the clauses that can be found for time. All are chosen defaults. A variable is
# compared with this many of its commonest values.
MAX_CONSTANTS = 30
# Thresholds start at this many quantiles. The clause search then tunes those that it picks.
THRESHOLDS_PER_VARIABLE = 10

# What each kind of test adds to a clause's size, in literals. The weights are chosen, not derived.
# A test that is written by unification adds no goal, so it costs less than a predicate. One with
# a fitted threshold costs most, as it most easily fits by chance.
BOUND_SIZE = 0
EQUALITY_SIZE = 0.25
CONSTANT_SIZE = 0.75
PREDICATE_SIZE = 1
COMPARISON_SIZE = 1.25
THRESHOLD_SIZE = 1.5
NEGATION_SIZE = 1

# Tests that add no goal: two variables are one, a variable is a constant, or it merely has a value.
EQUAL, CONSTANT, BOUND = "=", "constant", "bound"


class CandidateLiteral(NamedTuple):
    """A test on bound variables.

    It is a lookup that has a solution, a clause on another table that has one, a comparison, EQUAL,
    CONSTANT or BOUND.
    """

    test: Lookup | CandidateClause | str
    variables: tuple[int, ...]
    required: int  # a bit set of the literals that bind its variables
    size: float  # in literals, beyond the required ones
    rows: int  # a bit set of the rows that satisfy it
    operand: float | None = None  # a constant's number, or a threshold
    is_negated: bool = False


class CandidateClause(NamedTuple):
    """A clause body, with bit sets of the rows that satisfy it and of its binding literals."""

    pool: LiteralPool
    literals: tuple[CandidateLiteral, ...]
    rows: int
    required: int
    size: float

    @property
    def covered(self) -> Mask:
        return self.pool.covered(self.rows)

    @property
    def is_connected(self) -> bool:
        """Whether its tests link all its joins. If not, smaller tables hold its parts."""
        joins = self.pool.bindings.join_bits
        touched = [literal.required & joins for literal in self.literals]
        linked = max(touched, default=0)
        for _ in touched:
            linked = union(own for own in touched if own & linked)
        return linked == joins


class LiteralPool:
    """The candidate literals for one binding table. Of equivalent ones, the smallest is kept.

    In a bit set of rows, each example's rows are followed by a carry bit. Adding `all_rows` to the
    set carries into that bit for just the examples that have a row in the set, so the coverage of a
    clause takes one addition.
    """

    def __init__(self, bindings: BindingTable, examples: int) -> None:
        self.bindings, self.constants = bindings, bindings.relations.constants
        self.places = np.arange(len(bindings.example)) + bindings.example
        self.carry_places = np.cumsum(np.bincount(bindings.example, minlength=examples) + 1) - 1
        self._mask_buffer = np.zeros(len(self.places) + examples, bool)
        self.all_rows = self.row_bits(np.ones(len(self.places), bool))
        self.literals: list[CandidateLiteral] = []
        self.add(self._generate_literals())

    def add(self, literals: Iterable[CandidateLiteral]) -> None:
        """Keep the smallest of these and of those already there."""
        cheapest: dict[int, CandidateLiteral] = {}
        for literal in sorted([*self.literals, *literals], key=self._total_size):
            if literal.rows not in (0, self.all_rows):
                cheapest.setdefault(literal.rows, literal)
        bounds = self.bindings.bounds
        self.literals = list(cheapest.values())[: bounds.literals]
        bounds.met |= {"literals"} if len(cheapest) > bounds.literals else set()

    def _total_size(self, literal: CandidateLiteral) -> float:
        return literal.size + (literal.required | self.bindings.fixed).bit_count()

    def clause(self, literals: tuple[CandidateLiteral, ...]) -> CandidateClause:
        rows, required = self.all_rows, self.bindings.fixed
        for literal in literals:
            rows, required = rows & literal.rows, required | literal.required
        size = required.bit_count() + sum(literal.size for literal in literals)
        return CandidateClause(self, literals, rows, required, size)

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
        test: Lookup | str,
        variables: tuple[int, ...],
        passing: Mask,
        size: float,
        operand: float | None = None,
    ) -> CandidateLiteral:
        required = self.bindings.required(variables)
        return CandidateLiteral(test, variables, required, size, self.row_bits(passing), operand)

    def negation(self, literal: CandidateLiteral) -> CandidateLiteral:
        """It holds where the literal's variables have values and the literal fails."""
        rows = self.all_rows & ~literal.rows
        for place in positions(literal.required):
            rows &= self._bound_rows[max(self.bindings.literals[place].variables)]
        return literal._replace(rows=rows, size=literal.size + NEGATION_SIZE, is_negated=True)

    def numbers(self, variable: int) -> Array:
        return self.constants.values.take(self.bindings.variables[variable].values)

    def _generate_literals(self) -> Iterator[CandidateLiteral]:
        bindings, ids = self.bindings, self.bindings.relations.types.ids
        self._bound_rows = [self.row_bits(own.values != UNBOUND) for own in bindings.variables]
        yield from self._lookup_tests()
        for number, variable in enumerate(bindings.variables):
            yield CandidateLiteral(
                BOUND, (number,), variable.required, BOUND_SIZE, self._bound_rows[number]
            )
            if variable.type not in ids:
                present, uses = np.unique(variable.values, return_counts=True)
                is_known = present != UNBOUND
                yield from self._constant_tests(number, present[is_known], uses[is_known])
                yield from self._threshold_tests(number, present[is_known])
        for (a, one), (b, other) in combinations(enumerate(bindings.variables), 2):
            if one.type == other.type and self._are_closely_linked((a, b)):
                yield from self._comparison_tests(a, b, one.type not in ids)

    def _lookup_tests(self) -> Iterator[CandidateLiteral]:
        """Those on the nearest variables. A lookup with outputs is tested for having any."""
        bindings, bounds, tests = self.bindings, self.bindings.bounds, []
        for lookup in (own for own in bindings.relations.lookups if own.is_goal):
            # A call of a rule costs far more than a look at facts.
            reach = (1 if lookup.outputs else bounds.depth + 2) - isinstance(lookup, ComputedLookup)
            for given in bindings.arguments_for(lookup):
                remoteness = bindings.distance(given) + len(given) - 1
                if remoteness <= reach:
                    tests.append((remoteness, lookup, given))
        tests.sort(key=itemgetter(0))
        bounds.met |= {"literals"} if len(tests) > bounds.tests else set()
        for _, lookup, given in tests[: bounds.tests]:
            passing = lookup.holds(bindings.values(given))
            literal = self.make_literal(lookup, given, passing, PREDICATE_SIZE)
            yield from (literal, self.negation(literal)) if literal.rows else ()

    def _are_closely_linked(self, variables: tuple[int, ...]) -> bool:
        """Whether few enough determinate literals bind them all."""
        return self.bindings.distance(variables) <= self.bindings.bounds.depth + 1

    def _constant_tests(
        self, number: int, present: Array, uses: Array
    ) -> Iterator[CandidateLiteral]:
        variable = self.bindings.variables[number]
        is_quantity = len(present) > MAX_CONSTANTS and not np.isnan(self.numbers(number)).all()
        if not variable.takes_constants or is_quantity:
            return
        for constant in present[np.argsort(-uses, kind="stable")[:MAX_CONSTANTS]].tolist():
            passing = variable.values == constant
            examples = self.bindings.example[passing]
            if self.bindings.relations.may_name(
                constant, variable.type, examples[0] != examples[-1]
            ):
                yield self.make_literal(CONSTANT, (number,), passing, CONSTANT_SIZE, constant)

    def _threshold_tests(self, number: int, present: Array) -> Iterator[CandidateLiteral]:
        values = np.sort(self.constants.values[present])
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
            for variables, passing in ((a, b), left <= right), ((b, a), right <= left):
                yield self.make_literal("=<", variables, passing, COMPARISON_SIZE)
                yield self.make_literal("<", variables, passing & (left != right), COMPARISON_SIZE)
