"""What decision lists imply about one another, decided by binary decision diagrams.

Each attribute is cut into cells, within which no test of any of the models tells values apart.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial, reduce
from itertools import compress, pairwise
from operator import and_, or_
from typing import Any, NamedTuple

import numpy as np
from oxidd.bcdd import BCDDFunction as Function
from oxidd.util import DDMemoryError

from conceptlearn.data.schema import MISSING, Attribute, Kind
from conceptlearn.data.words import unlike
from conceptlearn.errors import ConceptLearnError, ResourceError
from conceptlearn.logic.printing import plain_text
from conceptlearn.logic.terms import Term
from conceptlearn.model.conditions import Compare, Missing, Not, Test
from conceptlearn.model.decision_diagrams import start_manager
from conceptlearn.model.decision_list import DecisionList, only_tests
from conceptlearn.model.rules import Rule

MAX_CONDITIONS_COMPARED = 5_000
MAX_CONDITIONS_SIMPLIFIED = 400
MAX_NODES = 4_000_000
MAX_COLLECTIONS = 3
CACHED_RESULTS = 2**18


class Region(NamedTuple):
    """The instances that pass the tests, but none of the conjunctions in `unless`."""

    tests: list[Test]
    unless: list[list[Test]]


class Theory:
    """Sets of instances, as decision diagrams over the bits that number each attribute's cell.

    Missing values count as instances if `missing` is set, or where a model tests for them.
    """

    def __init__(self, models: Sequence[DecisionList], missing: bool, limit: int) -> None:
        self.bodies = {
            model: [tests for _, tests in only_tests(model, "SymPy")] for model in models
        }
        if sum(len(tests) for bodies in self.bodies.values() for tests in bodies) > limit:
            raise ResourceError(f"this is limited to {limit:,} conditions. Prune the model first.")
        self.manager = start_manager(MAX_NODES, CACHED_RESULTS)
        self._passing: dict[tuple[DecisionList, Test], Function] = {}
        uses: dict[str, list[tuple[Attribute, Test]]] = {}
        for model, bodies in self.bodies.items():
            for test in (test for tests in bodies for test in tests):
                attribute = model.schema.attributes[test.attribute]
                uses.setdefault(attribute.name, []).append((attribute, test))
        # With the attributes that are tested most on top, a diagram stays about as small as a tree.
        order = sorted(uses, key=lambda name: -len(uses[name]))
        cells = {name: self._cells(_distinguishing_values(uses[name], missing)) for name in order}
        self.cells = {name: cells[name] for name in uses}

    def _cells(self, values: list[Term]) -> dict[Term, Function]:
        """The last value also takes the numbers that are left over."""
        numbered = [self.manager.true()]
        for bit in map(self.manager.var, self.manager.add_vars((len(values) - 1).bit_length())):
            numbered = [own & side for own in numbered for side in (~bit, bit)]
        last = len(values) - 1
        return dict(zip(values, [*numbered[:last], self.some(numbered[last:])], strict=True))

    def every(self, sets: Iterable[Function]) -> Function:
        return reduce(and_, sets, self.manager.true())

    def some(self, sets: Iterable[Function]) -> Function:
        return reduce(or_, sets, self.manager.false())

    def passes(self, model: DecisionList, test: Test) -> Function:
        if (model, test) not in self._passing:
            attribute = model.schema.attributes[test.attribute]
            cells = self.cells[attribute.name]
            read = attribute.code_of_cell if attribute.is_coded else attribute.number_of
            column = np.array([read(value) for value in cells])
            self._passing[model, test] = self.some(compress(cells.values(), test.holds(column)))
        return self._passing[model, test]

    def body(self, model: DecisionList, tests: Iterable[Test]) -> Function:
        return self.every(self.passes(model, test) for test in tests)

    def given(self, model: DecisionList, label: str) -> Function:
        """Where a model gives a class, which is spelt as the first model spells it."""
        found = self.manager.false()
        for rule, tests in reversed(list(zip(model.rules, self.bodies[model], strict=True))):
            body = self.body(model, tests)
            found = found | body if self.label(model, rule) == label else found & ~body
            # A diagram near its limit spends all its time collecting garbage.
            if self.manager.gc_count() > MAX_COLLECTIONS:
                raise DDMemoryError
        return found

    def label(self, model: DecisionList, rule: Rule) -> str:
        classes = next(iter(self.bodies)).outcomes
        return plain_text(classes.own_spelling(model.outcomes.term_of(rule.outcome)))

    def instance(self, members: Function) -> dict[str, Term] | None:
        """The first of a set, if it has any."""
        if not members.satisfiable():
            return None
        values = {}
        for name, cells in self.cells.items():
            values[name] = next(v for v, cell in cells.items() if (members & cell).satisfiable())
            members &= cells[values[name]]
        return values


@contextmanager
def _within_budget() -> Iterator[None]:
    try:
        yield
    except DDMemoryError:
        raise ResourceError(
            f"this passes its limit of {MAX_NODES:,} diagram nodes. Prune the models, or compare"
            " them on a table, with evaluate --model."
        ) from None


@_within_budget()
def counter_example(
    first: DecisionList, second: DecisionList, label: Term | None, missing: bool
) -> dict[str, Term] | None:
    """An instance that the first gives the label and the second does not. With None, any label."""
    theory = Theory([first, second], missing, MAX_CONDITIONS_COMPARED)
    if label is not None:
        name = plain_text(label)
        return theory.instance(theory.given(first, name) & ~theory.given(second, name))
    names = dict.fromkeys(theory.label(m, rule) for m in (first, second) for rule in m.rules)
    differences = (theory.given(first, name) ^ theory.given(second, name) for name in names)
    return next(filter(lambda found: found is not None, map(theory.instance, differences)), None)


@_within_budget()
def regions_of(model: DecisionList, label: Term, missing: bool) -> list[Region]:
    """Where a model gives a class, with no test, exception or region that could be dropped."""
    theory = Theory([model], missing, MAX_CONDITIONS_SIMPLIFIED)
    gives = theory.given(model, plain_text(label))
    bodies = [
        (tests, model.outcomes.term_of(rule.outcome) == label)
        for rule, tests in zip(model.rules, theory.bodies[model], strict=True)
    ]

    def members(region: Region) -> Function:
        passing = theory.body(model, region.tests)
        return reduce(and_, (~theory.body(model, tests) for tests in region.unless), passing)

    def is_within(region: Region, whole: Function) -> bool:
        return not (members(region) & ~whole).satisfiable()

    regions: list[Region] = []
    covered = theory.some([])
    for position, (tests, is_own) in enumerate(bodies):
        region = Region(list(tests), [other for other, own in bodies[:position] if not own])
        if is_own and not is_within(region, covered):
            if is_within(Region(region.tests, []), gives):
                region.unless.clear()
            for part in region[::-1]:
                _thin(part, partial(is_within, region, gives))
            regions.append(region)
            covered |= members(region)
    for region in list(regions):
        if is_within(region, theory.some(members(r) for r in regions if r is not region)):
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
