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
MAX_SPLITS_IN_A_ROUND = 60
MAX_TESTS = 3
BEAM_WIDTH = 3
BINS = 128
# A test names one of this many commonest values. A threshold starts at one of a few quantiles, and
# is tuned among many.
VALUES_TESTED = 30
FIRST_THRESHOLDS = 5
TUNED_THRESHOLDS = 100
# An aggregate must explain this many nats to be taken, and each test must add some more.
NATS_FOR_AN_AGGREGATE = 7.0
NATS_FOR_A_TEST = 5.0
# For a numeric target, it must also explain this share of the variance.
SHARE_OF_A_NUMBER = 0.002
# A test must also raise the gain by this share, so that a strong effect gathers no chance tests.
SHARE_FOR_A_TEST = 0.02
# The mean of a group of examples is shrunk as if it had this many more of the usual kind.
PRIOR_EXAMPLES = 1.0
# The target is scaled to a variance of 1. What is left of it below this is taken for noise.
MIN_VARIANCE = 1e-3
RESIDUAL_DECIMALS = 9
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
        targets = np.array(outputs if is_coded else [labels], float)
        centred = targets - targets.mean(axis=1, keepdims=True)
        self._set_residuals(centred / (centred.std() or 1))
        self.has_classes = is_coded
        self.groups = np.zeros(len(table), int)
        own = zip(table.schema.attributes, table.columns, strict=True)
        self.known_bins = [bins for column in own for bins in _own_bins(*column)]
        self.bins = cache(lambda aggregate: _binned(self.joins[aggregate.path].values(aggregate)))
        self.tests = cache(lambda path: list(_row_tests(self.joins[path])))

    def run(self) -> None:
        for _ in range(MAX_ROUNDS):
            self._explain_by_known_columns()
            if not self.residuals.any():
                return
            self.merit = cache(self._merit)
            best = max(map(self._best_along, self.joins.values()), key=self.merit, default=None)
            if best is None or self.merit(best) < self._nats_needed():
                return
            self.chosen[best] = None
            self.known_bins.append(self.bins(best))
            self._explain_by(self.bins(best))

    def _nats_needed(self) -> float:
        """Steps never fit a number exactly, so with many examples something is always left."""
        share = 0 if self.has_classes else SHARE_OF_A_NUMBER
        return max(NATS_FOR_AN_AGGREGATE, share * len(self.groups) / self.variance / 2)

    def _explain_by_known_columns(self) -> None:
        """The examples' own and those chosen, so that no aggregate merely repeats one."""
        for _ in range(MAX_SPLITS_IN_A_ROUND if self.known_bins else 0):
            bins = max(self.known_bins, key=lambda own: self._split(own).nats)
            if self._split(bins).nats < NATS_FOR_AN_AGGREGATE:
                return
            self._explain_by(bins)

    def _explain_by(self, bins: Array) -> None:
        """Take a threshold's effect out of the residuals.

        The groups that it clearly divides are split, as in a tree, which fits interactions. The
        others share one effect, as in boosting, so that no group gets too small to learn from.
        """
        is_low = bins <= self._split(bins).cut
        count = int(self.groups.max()) + 1
        sizes, lows = np.bincount(self.groups), np.bincount(self.groups, is_low, count)
        sums = [np.bincount(self.groups, own * is_low, count) for own in self.residuals]
        is_divided = self._nats(sums, lows, sizes) > NATS_FOR_A_TEST
        halves = 2 * self.groups + (is_low & is_divided.take(self.groups))
        self.groups = np.unique(halves, return_inverse=True)[1]
        for groups in (self.groups, is_low.astype(int), self.groups):
            sizes = np.bincount(groups).clip(1)
            means = np.array([np.bincount(groups, own) / sizes for own in self.residuals])
            self._set_residuals(self.residuals - means.take(groups, axis=1))

    def _set_residuals(self, residuals: Array) -> None:
        self.residuals = residuals.round(RESIDUAL_DECIMALS)
        squares = np.square(self.residuals)
        self.variance = max(float(squares.mean()), MIN_VARIANCE)
        # From the excess kurtosis: about the size of a rare, large residual.
        excess = float(np.square(squares).mean()) / self.variance - 3 * self.variance
        self.tail = math.sqrt(max(excess, MIN_VARIANCE * self.variance))

    def _split(self, bins: Array) -> _Split:
        """The best threshold."""
        sums = [np.bincount(bins, own).cumsum() for own in self.residuals]
        nats = self._nats(sums, np.bincount(bins).cumsum(), len(bins))
        return _Split(float(nats.max()), int(nats.argmax()))

    def _nats(self, sums: Sequence[Array], sizes: Array, totals: Array | int) -> Array:
        """How unlikely it is that subsets of these sizes have such sums of residuals by chance.

        This is the exponent of Bennett's inequality. For normal residuals it is the gain in
        log-likelihood, which would overrate a few examples of a rare class.
        """
        balance = sizes / totals * (1 - sizes / totals)
        variances = (totals * balance + PRIOR_EXAMPLES) * self.variance
        tails = self.tail * np.sqrt(1 - 3 * balance)  # An even split is nearer to normal.
        ratios = tails * np.sqrt(np.square(sums).sum(axis=0)) / variances
        return np.asarray(variances / tails**2 * ((1 + ratios) * np.log1p(ratios) - ratios))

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
