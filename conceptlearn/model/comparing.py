"""What decision lists imply about one another, decided by SymPy's SAT solver.

Each attribute is cut into cells, within which no test of any of the models tells values apart.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import compress, pairwise
from typing import Any, NamedTuple

import numpy as np

from conceptlearn.data.schema import MISSING, Attribute, Kind
from conceptlearn.data.words import unlike
from conceptlearn.errors import ConceptLearnError, ResourceError
from conceptlearn.logic.printing import plain_text
from conceptlearn.logic.terms import Term
from conceptlearn.model.conditions import Compare, Missing, Not, Test
from conceptlearn.model.decision_list import DecisionList, only_tests

MAX_CONDITIONS_COMPARED = 5_000
MAX_CONDITIONS_SIMPLIFIED = 400
# The first variable always holds.
TRUE, FALSE = 1, -1


class Region(NamedTuple):
    """The instances that pass the tests, but none of the conjunctions in `unless`."""

    tests: list[Test]
    unless: list[list[Test]]


class Theory:
    """Clauses over numbered variables that say what some models answer.

    Missing values count as instances if `missing` is set, or where a model tests for them.
    """

    def __init__(self, models: Sequence[DecisionList], missing: bool, limit: int) -> None:
        self.bodies = {
            model: [tests for _, tests in only_tests(model, "SymPy")] for model in models
        }
        if sum(len(tests) for bodies in self.bodies.values() for tests in bodies) > limit:
            raise ResourceError(f"this is limited to {limit:,} conditions. Prune the model first.")
        self.clauses: list[set[int]] = [{TRUE}]
        self.variables = 1
        self.cells: dict[str, dict[Term, int]] = {}
        self._literals: dict[tuple[DecisionList, Test], int] = {}
        uses: dict[str, list[tuple[Attribute, Test]]] = {}
        for model, bodies in self.bodies.items():
            for test in (test for tests in bodies for test in tests):
                attribute = model.schema.attributes[test.attribute]
                uses.setdefault(attribute.name, []).append((attribute, test))
        for name, pairs in uses.items():
            self.cells[name] = self._exactly_one(_distinguishing_values(pairs, missing))

    def _variable(self) -> int:
        self.variables += 1
        return self.variables

    def every(self, literals: Iterable[int]) -> int:
        parts, whole = set(literals), self._variable()
        self.clauses += [{whole, *(-part for part in parts)}, *({-whole, part} for part in parts)]
        return whole

    def some(self, literals: Iterable[int]) -> int:
        return -self.every(-literal for literal in literals)

    def _exactly_one(self, values: list[Term]) -> dict[Term, int]:
        ladder = [TRUE, *(self._variable() for _ in values[1:]), FALSE]
        self.clauses += [{lower, -higher} for lower, higher in pairwise(ladder)]
        return {v: self.every([a, -b]) for v, (a, b) in zip(values, pairwise(ladder), strict=True)}

    def passes(self, model: DecisionList, test: Test) -> int:
        if (model, test) not in self._literals:
            attribute = model.schema.attributes[test.attribute]
            cells = self.cells[attribute.name]
            read = attribute.code_of_cell if attribute.is_coded else attribute.number_of
            column = np.array([read(value) for value in cells])
            self._literals[model, test] = self.some(compress(cells.values(), test.holds(column)))
        return self._literals[model, test]

    def body(self, model: DecisionList, tests: Iterable[Test]) -> int:
        return self.every(self.passes(model, test) for test in tests)

    def answers(self, model: DecisionList) -> dict[str, int]:
        """For each class, as the first model spells it, the variable that says it is given."""
        classes = next(iter(self.bodies)).outcomes
        firing: dict[str, list[int]] = {}
        undecided = TRUE
        for rule, tests in zip(model.rules, self.bodies[model], strict=True):
            body, label = self.body(model, tests), model.outcomes.term_of(rule.outcome)
            firing.setdefault(plain_text(classes.own_spelling(label)), []).append(
                self.every([undecided, body])
            )
            undecided = self.every([undecided, -body])
        return {label: self.some(literals) for label, literals in firing.items()}

    def instance(self, *clauses: set[int]) -> dict[str, Term] | None:
        """Values for the attributes under which these clauses hold too, if there are any."""
        from sympy.assumptions.cnf import EncodedCNF
        from sympy.logic.inference import satisfiable

        names = {number: number for number in range(1, self.variables + 1)}
        every_clause = [set(clause) for clause in (*self.clauses, *clauses)]
        if not (
            truth := all(every_clause) and satisfiable(EncodedCNF(every_clause, names), "dpll2")
        ):
            return None
        return {
            name: max(cells, key=lambda value: truth.get(cells[value], False))
            for name, cells in self.cells.items()
        }


def counter_example(
    first: DecisionList, second: DecisionList, label: Term | None, missing: bool
) -> dict[str, Term] | None:
    """An instance that the first gives the label and the second does not. With None, any label."""
    theory = Theory([first, second], missing, MAX_CONDITIONS_COMPARED)
    ours, theirs = theory.answers(first), theory.answers(second)
    if label is not None:
        name = plain_text(label)
        return theory.instance({ours.get(name, FALSE)}, {-theirs.get(name, FALSE)})
    sides = ((ours, theirs), (theirs, ours))
    differences = {theory.every([a[name], -b.get(name, FALSE)]) for a, b in sides for name in a}
    return theory.instance(differences)


def regions_of(model: DecisionList, label: Term, missing: bool) -> list[Region]:
    """Where a model gives a class, with no test, exception or region that could be dropped."""
    theory = Theory([model], missing, MAX_CONDITIONS_SIMPLIFIED)
    gives = theory.answers(model).get(plain_text(label), FALSE)
    bodies = [
        (tuple(tests), model.outcomes.term_of(rule.outcome) == label)
        for rule, tests in zip(model.rules, theory.bodies[model], strict=True)
    ]
    literal = {tests: theory.body(model, tests) for tests, _ in bodies}

    def needs(region: Region) -> list[int]:
        passed = [theory.passes(model, test) for test in region.tests]
        return passed + [-literal[tuple(tests)] for tests in region.unless]

    def is_within(region: Region, *outside: set[int]) -> bool:
        return theory.instance(*({need} for need in needs(region)), *outside) is None

    regions: list[Region] = []
    for position, (tests, is_own) in enumerate(bodies):
        region = Region(list(tests), [list(other) for other, own in bodies[:position] if not own])
        if is_own and not is_within(region, *({-need for need in needs(r)} for r in regions)):
            if is_within(Region(region.tests, []), {-gives}):
                region.unless.clear()
            for part in region[::-1]:
                _thin(part, partial(is_within, region, {-gives}))
            regions.append(region)
    for region in list(regions):
        if is_within(region, *({-need for need in needs(r)} for r in regions if r is not region)):
            regions.remove(region)
    return regions


def _thin(items: list[Any], still_right: Callable[[], bool]) -> None:
    for position in reversed(range(len(items))):
        item = items.pop(position)
        if not still_right():
            items.insert(position, item)


def _distinguishing_values(uses: list[tuple[Attribute, Test]], missing: bool) -> list[Term]:
    attributes = list(dict.fromkeys(attribute for attribute, _ in uses))
    tests = [test.test if isinstance(test, Not) else test for _, test in uses]
    if len({(a.is_coded, a.kind is Kind.DATE) for a in attributes}) > 1:
        raise ConceptLearnError(f"the models give '{attributes[0].name}' different types.")
    if attributes[0].is_coded:
        closed = [attribute for attribute in attributes if not attribute.open]
        values = list(dict.fromkeys(value for a in closed or attributes for value in a.values))
        if not closed:
            values.append(unlike("other", values))
    else:
        bounds = sorted({test.bound for test in tests if isinstance(test, Compare)})
        narrowest = min(attributes, key=lambda attribute: attribute.high - attribute.low)
        values = list(dict.fromkeys(map(narrowest.term_of, _around(narrowest, bounds))))
    may_be_missing = missing or any(isinstance(test, Missing) for test in tests)
    return [*values, MISSING] if may_be_missing else values


def _around(attribute: Attribute, bounds: list[float]) -> Iterable[float]:
    """Each bound, and a number on either side of it."""
    bounds = bounds or [0.0]
    if attribute.kind is Kind.INTEGER:
        near = (math.floor(bound) + step for bound in bounds for step in (-1, 0, 1))
        return [min(max(number, attribute.low), attribute.high) for number in near]
    step = 86_400 if attribute.kind is Kind.DATE else 1 + max(map(abs, bounds)) // 1e9
    between = (low / 2 + high / 2 for low, high in pairwise(bounds))
    return [bounds[0] - step, *bounds, *between, bounds[-1] + step]
