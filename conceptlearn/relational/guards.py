"""Adding tests to a skeleton's clauses, until it proves the positives and nothing false.

Some step in the proof of a false atom must be wrong, so only a test that blocks one can help
(Shapiro 1983). One pass over the proofs tries all the tests at once, each as a bit of an integer.
"""

from collections.abc import Sequence
from functools import reduce
from operator import and_

import numpy as np

from conceptlearn.data.bits import all_bits, positions, to_bits, union
from conceptlearn.data.table import Array
from conceptlearn.logic.terms import Term
from conceptlearn.relational.bindings import BindingTable, VariableColumn
from conceptlearn.relational.bounds import Bounds
from conceptlearn.relational.clock import Clock
from conceptlearn.relational.expressions import Call, Expression, calls_of
from conceptlearn.relational.literals import CandidateClause, LiteralPool
from conceptlearn.relational.lookups import ComputedLookup
from conceptlearn.relational.proofs import TRUE, ProofGraph
from conceptlearn.relational.relations import Relations
from conceptlearn.relational.skeletons import ClauseSkeleton
from conceptlearn.relational.writing import clause_of

# The constants here are chosen defaults. A test may need a chain of this many determinate literals,
# of which a clause gets only enough for this many variables.
TEST_DEPTH = 2
TEST_VARIABLES = 14
# A program has at most this many tests more than it has clauses.
EXTRA_TESTS = 1
# How many of the best tests are tried at each point, by the number already chosen.
TESTS_TRIED = (40, 8, 3, 2)


class GuardSearch:
    """`best` has the smallest clauses found that prove the `true` atoms and no `false` one."""

    def __init__(
        self, relations: Relations, bounds: Bounds, graph: ProofGraph, clock: Clock
    ) -> None:
        self.graph, self.clock = graph, clock
        self.pools, self.heads = [], []
        self._owners: list[tuple[int, int]] = []
        numbers = np.array([instance.clause for instance in graph.instances])
        rows = np.array([instance.row for instance in graph.instances])
        for number, skeleton in enumerate(graph.skeleton):
            bindings, head = _bindings(relations, bounds, skeleton, rows[numbers == number])
            self.pools.append(pool := LiteralPool(bindings, len(bindings.example)))
            self.heads.append(head)
            self._owners += [(number, n) for n in range(len(pool.literals))]
        # For each test and each instance, whether the instance passes. Those of other clauses do.
        passes = np.ones((len(self._owners), len(rows)), bool)
        for own, (number, n) in zip(passes, self._owners, strict=True):
            pool = self.pools[number]
            own[numbers == number] = pool.row_mask(pool.literals[n].rows)
        self._passing_counts = passes.sum(axis=1)
        # One more bit stands for adding no test.
        self._no_test = 1 << len(self._owners)
        self._tests = [to_bits(own) | self._no_test for own in np.ascontiguousarray(passes.T)]

    def run(self, true: Sequence[int], false: Sequence[int], size: float) -> list[Term] | None:
        """The program, if one is found that is smaller than `size`."""
        self.true, self.false, self.size = true, false, size
        self.best: list[CandidateClause] = []
        self._tried: set[int] = set()
        self._refine(0)
        return list(map(clause_of, self.best, self.heads, strict=False)) or None

    def _clauses(self, chosen: int) -> list[CandidateClause]:
        owners = [self._owners[test] for test in positions(chosen)]
        return [
            pool.clause(tuple(pool.literals[n] for own, n in owners if own == number))
            for number, pool in enumerate(self.pools)
        ]

    def _size(self, chosen: int) -> float:
        return sum(1 + clause.size for clause in self._clauses(chosen))

    def _refine(self, chosen: int) -> None:
        self.clock.check()
        if chosen in self._tried or self._size(chosen) >= self.size:
            return
        self._tried.add(chosen)
        # For each atom, the further tests with which it is still proved.
        proved = [0] * self.graph.atoms
        proved[TRUE] = all_bits(len(self._owners) + 1)
        steps: dict[int, tuple[int, int]] = {}
        for (_, head, body, _), tests in zip(self.graph.instances, self._tests, strict=True):
            if tests & chosen == chosen and proved[body]:
                proved[head] |= proved[body] & tests
                steps.setdefault(head, (tests, body))
        harmless = reduce(and_, (proved[atom] for atom in self.true))
        wrong = [atom for atom in self.false if proved[atom]]
        sufficient = harmless & ~union(proved[atom] for atom in wrong)
        for test in positions(sufficient if wrong else self._no_test):
            finished = (chosen | 1 << test) & ~self._no_test
            if (size := self._size(finished)) < self.size:
                self.best, self.size = self._clauses(finished), size
        if wrong and chosen.bit_count() + 1 < len(self.pools) + EXTRA_TESTS:
            blocking = min((harmless & ~_passed(atom, steps) for atom in wrong), key=int.bit_count)
            left = [proved[atom] for atom in wrong[:50]]

            def rank(test: int) -> tuple[int, int]:
                return sum(own >> test & 1 for own in left), self._passing_counts[test]

            # The smallest tests are tried too, since the strictest often fit by chance.
            count = TESTS_TRIED[chosen.bit_count()]
            options = list(positions(blocking & ~sufficient))
            smallest = sorted(options, key=lambda test: self._size(chosen | 1 << test))[:count]
            for test in sorted({*smallest, *sorted(options, key=rank)[:count]}, key=rank):
                self._refine(chosen | 1 << test)


def _passed(atom: int, steps: dict[int, tuple[int, int]]) -> int:
    """The tests that every step of one proof of the atom passes."""
    passed = -1
    while atom != TRUE:
        tests, atom = steps[atom]
        passed &= tests
    return passed


def _bindings(
    relations: Relations, bounds: Bounds, skeleton: ClauseSkeleton, rows: Array
) -> tuple[BindingTable, list[int]]:
    """The values of a clause's variables in each of its instances, and the head's variables."""
    *columns, answers = rows.T
    types = relations.head_types
    variables = [
        VariableColumn(values, types[n], 0, takes_constants=relations.takes_constants(n))
        for n, values in enumerate(columns)
    ]
    bindings = BindingTable(relations, bounds, np.arange(len(rows)), variables, [])
    first_outputs: dict[object, int] = {}

    def key(call: Call) -> object:
        return call.lookup, tuple(map(variable, call.args))

    def variable(expression: Expression) -> int:
        if expression.call:
            return first_outputs[key(expression.call)] + expression.position
        return expression.position if expression.position < len(columns) else first_outputs[None]

    def bind(*expressions: Expression) -> list[int]:
        for call in calls_of(*expressions):
            if key(call) not in first_outputs:
                first_outputs[key(call)] = len(bindings.variables)
                given = list(map(variable, call.args))
                outputs = call.lookup.determinate_outputs(bindings.values(given))
                bindings.bind(call.lookup, given, [np.resize(own, len(rows)) for own in outputs])
        return list(map(variable, expressions))

    if skeleton.step:
        given = bind(*skeleton.step)
        call = ComputedLookup(relations.target[0], tuple(range(len(given))), types, lambda _: ())
        first_outputs[None] = len(bindings.variables)
        bindings.bind(call, given, [answers] if skeleton.result else [])
    head = [*range(len(columns)), *(bind(skeleton.result) if skeleton.result else ())]
    bindings.fixed = all_bits(len(bindings.literals))
    bindings.add_determinate(0, TEST_DEPTH + bounds.round // 2, TEST_VARIABLES << bounds.round)
    return bindings, head
