"""Choosing the aggregates that tell most about a target: supervised propositionalization.

Each round finds, by beam search, the aggregate whose best threshold explains most of what the
earlier ones left unexplained. A learner for tables then takes them as columns.
"""

import math
import time
from collections.abc import Iterator, Sequence
from functools import cache
from heapq import nlargest
from typing import Literal, NamedTuple

import numpy as np

from conceptlearn.data.aggregates import Aggregate, ColumnName, Function, Join, Relation, RowTest
from conceptlearn.data.schema import Attribute, Kind
from conceptlearn.data.table import Array, Table, commonest_codes
from conceptlearn.data.thresholds import thresholds_between

# The constants here are chosen defaults. Aggregates are chosen on a sample of the examples that has
# about this many joined rows, and at least this many examples.
ROWS_SEARCHED = 100_000
MIN_EXAMPLES_SEARCHED = 3_000
MAX_ROUNDS = 8
MAX_TESTS = 3
BEAM_WIDTH = 3
BINS = 128
# A test names one of this many commonest values. A threshold starts at one of a few quantiles, and
# is tuned among many.
VALUES_TESTED = 30
FIRST_THRESHOLDS = 5
TUNED_THRESHOLDS = 100
# An aggregate must explain this many nats to be taken, and each test must add as many.
NATS_FOR_AN_AGGREGATE = 9.0
NATS_FOR_A_TEST = 5.0
# A test must also raise the gain by this share, so that a strong effect gathers no chance tests.
SHARE_FOR_A_TEST = 0.02
# The mean of a group of examples is shrunk as if it had this many more of the usual kind.
PRIOR_EXAMPLES = 1.0
# Not a common seed, with which the tables themselves may have been drawn.
SEED = 0xA66_5EED


class Choice(NamedTuple):
    aggregates: list[Aggregate]
    stopped_by: Literal["time", "interrupt"] | None


def choose_aggregates(table: Table, joins: Sequence[Join], seconds: float = math.inf) -> Choice:
    """The aggregates worth adding to a labelled table. At Ctrl-C, those found so far."""
    rows = _sample(table, joins)
    search = _AggregateSearch(table.take(rows), [join.take(rows) for join in joins], seconds)
    try:
        search.run()
    except TimeoutError:
        return Choice(list(search.chosen), "time")
    except KeyboardInterrupt:
        return Choice(list(search.chosen), "interrupt")
    return Choice(list(search.chosen), None)


def _sample(table: Table, joins: Sequence[Join]) -> Array:
    """Rows of every class alike, as far as the rare ones reach."""
    longest = max((len(join.example) for join in joins), default=0)
    size = max(MIN_EXAMPLES_SEARCHED, len(table) * ROWS_SEARCHED // (longest or 1))
    keys = np.random.default_rng(SEED).random(len(table))
    if table.schema.target.is_coded:
        keys *= np.bincount(table.labels).take(table.labels)
    return np.sort(np.argsort(keys)[:size])


class _Split(NamedTuple):
    nats: float
    cut: int


class _AggregateSearch:
    def __init__(self, table: Table, joins: Sequence[Join], seconds: float) -> None:
        self.joins = {join.path: join for join in joins}
        self.deadline = time.monotonic() + seconds
        self.chosen: dict[Aggregate, None] = {}
        labels, is_coded = table.labels, table.schema.target.is_coded
        classes = np.unique(labels) if is_coded else labels[:0]
        outputs = [labels == label for label in classes[len(classes) == 2 :]]
        self.targets = np.array(outputs if is_coded else [labels], float)
        self.residuals = self.targets - self.targets.mean(axis=1, keepdims=True)
        own = zip(table.schema.attributes, table.columns, strict=True)
        self.own_bins = [bins for attribute, cells in own for bins in _own_bins(attribute, cells)]
        self.bins = cache(lambda aggregate: _binned(self.joins[aggregate.path].values(aggregate)))
        self.tests = cache(lambda path: list(_row_tests(self.joins[path])))

    def run(self) -> None:
        """The examples' own columns compete too, so that no aggregate merely repeats one."""
        groups, rounds = np.zeros(self.targets.shape[1], int), 0
        while rounds < MAX_ROUNDS and self.residuals.any():
            self.merit = cache(self._merit)
            best = max(map(self._best_along, self.joins.values()), key=self.merit, default=None)
            if best is None or self.merit(best) < NATS_FOR_AN_AGGREGATE:
                return
            bins = max([self.bins(best), *self.own_bins], key=lambda own: self._split(own).nats)
            if bins is self.bins(best):
                self.chosen[best], rounds = None, rounds + 1
            else:
                self.own_bins = [own for own in self.own_bins if own is not bins]
            is_low = bins <= self._split(bins).cut
            groups = np.unique(2 * groups + is_low, return_inverse=True)[1]
            self._explain_by(groups)

    def _explain_by(self, groups: Array) -> None:
        sizes = np.bincount(groups)
        means = [np.bincount(groups, target) / sizes for target in self.targets]
        self.residuals = self.targets - np.array(means).take(groups, axis=1)

    def _split(self, bins: Array) -> _Split:
        """The best threshold, with the log-likelihood that it gains if the residuals are normal."""
        sizes = np.bincount(bins).cumsum()
        spread = sizes * (1 - sizes / len(bins)) + PRIOR_EXAMPLES
        explained = sum(np.bincount(bins, own).cumsum() ** 2 for own in self.residuals) / spread
        variance = float(np.vdot(self.residuals, self.residuals)) / self.residuals.size
        return _Split(float(explained.max()) / variance / 2, int(explained.argmax()))

    def _merit(self, aggregate: Aggregate) -> float:
        if time.monotonic() > self.deadline:
            raise TimeoutError
        parts = len(aggregate.tests) + (len(aggregate.path) - 1 + bool(aggregate.column)) / 2
        nats = self._split(self.bins(aggregate)).nats
        return nats * math.pow(1 - SHARE_FOR_A_TEST, parts) - NATS_FOR_A_TEST * parts

    def _best_along(self, join: Join) -> Aggregate:
        count = Aggregate("count", None, join.path)
        plain = [count, *_with_other_functions(join, count)]
        beam = best = nlargest(BEAM_WIDTH, plain, key=self.merit)
        # A test may show in a count what no function of all the rows hints at.
        beam = [*beam, count]
        for _ in range(MAX_TESTS):
            refined = [new for old in beam for new in _with_each(old, self.tests(join.path))]
            beam = nlargest(BEAM_WIDTH, dict.fromkeys(refined), key=self.merit)
            varied = [new for old in beam for new in _with_other_functions(join, old)]
            beam = nlargest(BEAM_WIDTH, dict.fromkeys([*beam, *varied]), key=self.merit)
            best = [*best, *beam]
        return self._tuned(join, max(best, key=self.merit))

    def _tuned(self, join: Join, aggregate: Aggregate) -> Aggregate:
        for test in (test for test in aggregate.tests if test.relation != "="):
            rest = aggregate._replace(tests=tuple(t for t in aggregate.tests if t != test))
            finer = _threshold_tests(join, test.column, TUNED_THRESHOLDS)
            moved = _with_each(rest, [new for new in finer if new.relation == test.relation])
            aggregate = max([aggregate, *moved], key=self.merit)
        return aggregate


def _binned(values: Array) -> Array:
    """Equal-frequency bins, with missing values below all others."""
    known = np.nan_to_num(values, nan=-np.inf)
    ordered = np.sort(known)
    edges = np.unique(ordered[:: len(ordered) // BINS + 1])
    return np.searchsorted(edges, known).astype(np.uint8)


def _own_bins(attribute: Attribute, cells: Array) -> Iterator[Array]:
    if attribute.kind is not Kind.NOMINAL:
        yield _binned(cells.astype(float))
    elif not attribute.is_identifier:
        codes = commonest_codes(np.bincount(cells)[1:], VALUES_TESTED)
        yield from ((cells == code).view(np.uint8) for code in codes)


def _with_each(aggregate: Aggregate, tests: Sequence[RowTest]) -> Iterator[Aggregate]:
    """In a fixed order of tests, so that one aggregate has one form."""
    used = {test[:2] for test in aggregate.tests}
    for test in (test for test in tests if test[:2] not in used):
        ordered = sorted((*aggregate.tests, test), key=lambda own: own[:2])
        yield aggregate._replace(tests=tuple(ordered))


def _with_other_functions(join: Join, aggregate: Aggregate) -> Iterator[Aggregate]:
    """Of the last table's columns. A maximum makes a threshold on its own column needless."""
    yield aggregate._replace(function="count", column=None)
    for name, (attribute, _) in join.columns.items():
        if name.table == join.path[-1].target.table and not attribute.is_coded:
            functions: list[Function] = ["max", "min"]
            functions += [] if attribute.kind is Kind.DATE else ["sum", "mean"]
            tests = tuple(test for test in aggregate.tests if test.column != name)
            yield from (Aggregate(function, name, join.path, tests) for function in functions)


def _row_tests(join: Join) -> Iterator[RowTest]:
    for name, (attribute, cells) in join.columns.items():
        if attribute.is_coded:
            codes = commonest_codes(np.bincount(cells)[1:], VALUES_TESTED).tolist()
            yield from (RowTest(name, "=", attribute.term_of(code)) for code in codes)
        else:
            yield from _threshold_tests(join, name, FIRST_THRESHOLDS)


def _threshold_tests(join: Join, name: ColumnName, count: int) -> Iterator[RowTest]:
    attribute, cells = join.columns[name]
    ordered = np.sort(cells[~np.isnan(cells)])
    places = np.arange(1, count + 1) * len(ordered) // (count + 1)
    low = np.unique(ordered[places]) if len(ordered) else ordered
    low = low[low < ordered.max(initial=-np.inf)]
    high = ordered[ordered.searchsorted(low, "right")]
    # A threshold among dates lies just before the round time that is printed.
    relations: list[Relation] = ["<", ">="] if attribute.kind is Kind.DATE else ["=<", ">"]
    for bound in thresholds_between(attribute, low, high).tolist():
        yield from (RowTest(name, relation, attribute.term_of(bound)) for relation in relations)
