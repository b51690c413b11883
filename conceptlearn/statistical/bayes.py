"""Naive Bayes, over nominal and numeric attributes together. A missing value is left out."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from conceptlearn.data.identifiers import without_identifiers
from conceptlearn.data.schema import MISSING, Schema
from conceptlearn.data.table import Array, Table
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Struct, struct
from conceptlearn.model.blocks import Block
from conceptlearn.model.learner import Exercise, Learner, Problem
from conceptlearn.model.options import option
from conceptlearn.statistical.arrays import ArrayModel, in_slices
from conceptlearn.statistical.encoder import rounded

# No class's variance is taken to be below this share of the whole column's.
VARIANCE_FLOOR = 1e-6
FEW_CLASSES = 8
ROWS_IN_A_SUMMARY = 40
# Stands in for 0 under a logarithm or a division.
TINY = 1e-300


@dataclass(eq=False, repr=False)
class NaiveBayes(ArrayModel):
    """`figures` has a column for each class. Each attribute has some of its rows: one count for
    each value, or else the mean and the variance.
    """

    sizes: Array
    figures: Array
    smoothing: float
    noun = "a naive Bayes model"

    @cached_property
    def by_attribute(self) -> list[Array]:
        heights = [len(a.values) if a.is_coded else 2 for a in self.schema.attributes]
        return np.split(self.figures, np.cumsum(heights)[:-1])

    @property
    def reads(self) -> Collection[int]:
        return [position for position, block in enumerate(self.by_attribute) if block.any()]

    @cached_property
    def priors(self) -> Array:
        return np.asarray(self.sizes / self.sizes.sum())

    def smoothed(self, position: int) -> Array:
        """The count of each value in each class. Of an open domain, only seen values get more."""
        counts = self.by_attribute[position]
        is_used = counts.any(axis=1, keepdims=True) | (not self.schema.attributes[position].open)
        return np.where(is_used, counts + self.smoothing, 0)

    def shares(self, position: int) -> Array:
        """The probability of each value in each class. A value that no class has is left out."""
        counts = self.smoothed(position)
        is_seen = counts.any(axis=1, keepdims=True)
        return np.where(is_seen, counts / counts.sum(axis=0).clip(TINY), 1)

    def log_factors(self, table: Table) -> Iterator[tuple[int, Array]]:
        """Each is laid out class by class, so that NumPy's inner loops are long."""
        for position, attribute in enumerate(self.schema.attributes):
            column = table.columns[position]
            if attribute.is_coded:
                # The first row is for a missing value, and the last for an unseen one.
                logs = np.pad(np.log(self.shares(position).clip(TINY)), ((1, 1), (0, 0)))
                yield position, logs.T.take(column, axis=1, mode="clip").T
                continue
            means, variances = self.by_attribute[position][:, :, None]
            if variances.all():
                logs = ((column - means) ** 2 / variances + np.log(2 * np.pi * variances)) / -2
                np.copyto(logs, 0, where=np.isnan(logs))
                yield position, logs.clip(-1e300, out=logs).T

    def log_joint(self, table: Table) -> Array:
        logs: Array = np.tile(np.log(self.priors.clip(TINY))[:, None], len(table)).T
        for _, factors in self.log_factors(table):
            logs += factors
        return logs

    def predict(self, table: Table) -> Array:
        return np.asarray(self.log_joint(table).argmax(axis=1) + 1)

    def probabilities(self, table: Table) -> Array:
        return normalised(self.log_joint(table))[0]

    def reasons(self, table: Table) -> Iterator[list[Struct]]:
        for rows in in_slices(np.arange(len(table)), len(self.sizes) * len(table.columns)):
            part = table.take(rows)
            factors = {position: np.exp(logs) for position, logs in self.log_factors(part)}
            for row, products in enumerate(np.exp(self.log_joint(part))):
                own = {position: shares[row] for position, shares in factors.items()}
                yield list(self._working(part.schema, part.row(row), own, products))

    def _working(
        self, schema: Schema, cells: Sequence[float], factors: dict[int, Array], products: Array
    ) -> Iterator[Struct]:
        tests = {}
        for position in factors:
            attribute = schema.attributes[position]
            if (value := attribute.term_of(cells[position])) != MISSING:
                tests[position] = struct("=", attribute.name, value)
        for own, (label, prior) in enumerate(zip(self.outcomes.values, self.priors, strict=True)):
            yield struct("prior", label, rounded(prior))
            for position, test in tests.items():
                yield struct("factor", label, test, _probability(factors[position][own]))
            yield struct("product", label, _probability(products[own]))

    def summary(self) -> list[str | list[str]]:
        rows = list(self._summary_rows())
        if (hidden := len(rows) - ROWS_IN_A_SUMMARY) > 0:
            return [*rows[:ROWS_IN_A_SUMMARY], f"... and {hidden:,} more rows."]
        return [*rows]

    def _summary_rows(self) -> Iterator[list[str]]:
        yield ["", *map(show, self.outcomes.values)]
        yield ["prior", *(f"{p:.3f}" for p in self.priors)]
        for position, attribute in enumerate(self.schema.attributes):
            name = show(attribute.name)
            if attribute.is_coded:
                shown = attribute.values[:ROWS_IN_A_SUMMARY]
                for value, shares in zip(shown, self.shares(position), strict=False):
                    yield [f"{name} = {show(value)}", *(f"{p:.3f}" for p in shares)]
            else:
                bells = self.by_attribute[position].T
                yield [name, *(f"{mean:.4g} +- {variance**0.5:.3g}" for mean, variance in bells)]


def _probability(value: float) -> float:
    return rounded(value) if value > 1e-290 else 0.0


def normalised(logs: Array) -> tuple[Array, Array]:
    """Each row's shares, and the logarithm of its sum."""
    top = logs.max(axis=1, keepdims=True)
    shares = np.exp(logs - top)
    sums = shares.sum(axis=1, keepdims=True)
    return shares / sums, (top + np.log(sums)).ravel()


def fit_figures(table: Table, memberships: Array, classes: int) -> Array:
    """`memberships` has each example's class from 0, or else a row of shares for each class."""
    by_attribute, shares = [], memberships
    if memberships.ndim == 1 and classes <= FEW_CLASSES:  # Then a product is the faster sum.
        shares = np.equal.outer(range(classes), memberships).astype(float)
    for attribute, column in zip(table.schema.attributes, table.columns, strict=True):
        if attribute.is_coded:
            counts = _counts(column, attribute.other_code, memberships, classes)
            by_attribute.append(counts[1:])  # Without those of the missing value.
        else:
            by_attribute.append(_means_and_variances(column, shares, classes))
    return np.concatenate(by_attribute, dtype=float)


def _counts(column: Array, codes: int, memberships: Array, classes: int) -> Array:
    if memberships.ndim == 2:
        return np.array([np.bincount(column, shares, codes) for shares in memberships]).T
    cells = column.astype(np.intp) * classes + memberships
    return np.bincount(cells, minlength=codes * classes).reshape(codes, classes)


def _means_and_variances(column: Array, memberships: Array, classes: int) -> Array:
    def by_class(numbers: Array) -> Array:
        if memberships.ndim == 2:
            return np.asarray(memberships @ numbers)
        return np.bincount(memberships, numbers, classes)

    known = ~np.isnan(column)
    centre = column[known].mean() if known.any() else 0.0
    offsets = np.where(known, column - centre, 0)
    sizes, sums, squares = by_class(known), by_class(offsets), by_class(offsets**2)
    overall = squares.sum() / max(sizes.sum(), 1)
    means = sums / sizes.clip(TINY)
    variances = np.where(sizes > 1e-9, squares / sizes.clip(TINY) - means**2, overall)
    return np.array([means + centre, np.maximum(variances, VARIANCE_FLOOR * overall)])


@dataclass(frozen=True)
class BayesOptions:
    smoothing: float = option(1.0, "is added to every count of a value in a class")


def _learn(problem: Problem, options: BayesOptions) -> NaiveBayes:
    problem.need_classes("naive_bayes")
    table = without_identifiers(problem.table)
    classes = table.labels.astype(np.intp) - 1
    sizes = np.bincount(classes, minlength=len(table.schema.target.values))
    figures = fit_figures(table, classes, len(sizes))
    return NaiveBayes(table.schema, sizes, figures, options.smoothing)


def _worked(_: Problem, options: object, model: NaiveBayes, exercise: Exercise) -> Iterator[Block]:
    from conceptlearn.statistical.worked_bayes import bayes_solution

    return bayes_solution(model, exercise.instance)


naive_bayes = Learner(
    "Bayes's rule, as if the attributes were independent.",
    BayesOptions,
    _learn,
    worked=_worked,
    restore=NaiveBayes.restore,
)
