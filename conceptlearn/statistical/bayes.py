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
from conceptlearn.statistical.arrays import ArrayModel, row_batches
from conceptlearn.statistical.encoder import round_significant

# A class's variance is at least this share of the column's, so that a constant value has a finite
# density. A chosen default.
VARIANCE_FLOOR = 1e-6
# Up to this many classes, sums by class use a matrix product rather than bincount. Speed only.
MAX_CLASSES_FOR_MATMUL = 8
SUMMARY_ROWS_SHOWN = 40
# Stands in for 0 under a logarithm or a division.
TINY = 1e-300
# Keeps the log density of a far outlier finite, so that classes can still be compared.
MIN_LOG_DENSITY = -1e300
# A probability below this is taken to come from TINY, and is shown as 0.
MIN_PROBABILITY_SHOWN = 1e-290
# A class with less weight than this has no variance of its own, and takes the column's.
MIN_CLASS_WEIGHT = 1e-9


@dataclass(eq=False, repr=False)
class NaiveBayes(ArrayModel):
    """A naive Bayes classifier: categorical for nominal attributes, Gaussian for numeric ones.

    `sizes` counts the examples of each class. `figures` holds the parameters, with a column for
    each class. A nominal attribute has a row of counts for each value, and a numeric one has a row
    of means and a row of variances.
    """

    sizes: Array
    figures: Array
    smoothing: float
    noun = "a naive Bayes model"

    @cached_property
    def attribute_parameters(self) -> list[Array]:
        heights = [len(a.values) if a.is_coded else 2 for a in self.schema.attributes]
        return np.split(self.figures, np.cumsum(heights)[:-1])

    @property
    def reads(self) -> Collection[int]:
        return [position for position, block in enumerate(self.attribute_parameters) if block.any()]

    @cached_property
    def priors(self) -> Array:
        return np.asarray(self.sizes / self.sizes.sum())

    def smoothed_counts(self, position: int) -> Array:
        """The count of each value in each class, with additive (Laplace) smoothing.

        In an open domain, only the values that were seen are smoothed.
        """
        counts = self.attribute_parameters[position]
        is_used = counts.any(axis=1, keepdims=True) | (not self.schema.attributes[position].open)
        return np.where(is_used, counts + self.smoothing, 0)

    def conditional_probabilities(self, position: int) -> Array:
        """P(value | class). A value with no count in any class gets 1, so it has no effect."""
        counts = self.smoothed_counts(position)
        is_seen = counts.any(axis=1, keepdims=True)
        return np.where(is_seen, counts / counts.sum(axis=0).clip(TINY), 1)

    def log_likelihoods(self, table: Table) -> Iterator[tuple[int, Array]]:
        """Each attribute's position, and log P(value | class) for every row and class.

        The arrays are stored class by class, so that NumPy's inner loops are long.
        """
        for position, attribute in enumerate(self.schema.attributes):
            column = table.columns[position]
            if attribute.is_coded:
                # The first row is for a missing value, and the last for an unseen one.
                logs = np.pad(
                    np.log(self.conditional_probabilities(position).clip(TINY)), ((1, 1), (0, 0))
                )
                yield position, logs.T.take(column, axis=1, mode="clip").T
                continue
            means, variances = self.attribute_parameters[position][:, :, None]
            if variances.all():
                logs = ((column - means) ** 2 / variances + np.log(2 * np.pi * variances)) / -2
                np.copyto(logs, 0, where=np.isnan(logs))
                yield position, logs.clip(MIN_LOG_DENSITY, out=logs).T

    def log_joint(self, table: Table) -> Array:
        """log P(instance, class) for every row and class."""
        logs: Array = np.tile(np.log(self.priors.clip(TINY))[:, None], len(table)).T
        for _, factors in self.log_likelihoods(table):
            logs += factors
        return logs

    def predict(self, table: Table) -> Array:
        return np.asarray(self.log_joint(table).argmax(axis=1) + 1)

    def probabilities(self, table: Table) -> Array:
        return normalise_logs(self.log_joint(table))[0]

    def reasons(self, table: Table) -> Iterator[list[Struct]]:
        for rows in row_batches(np.arange(len(table)), len(self.sizes) * len(table.columns)):
            part = table.take(rows)
            factors = {position: np.exp(logs) for position, logs in self.log_likelihoods(part)}
            for row, products in enumerate(np.exp(self.log_joint(part))):
                row_factors = {position: shares[row] for position, shares in factors.items()}
                yield list(self._row_reasons(part.schema, part.row(row), row_factors, products))

    def _row_reasons(
        self, schema: Schema, cells: Sequence[float], factors: dict[int, Array], products: Array
    ) -> Iterator[Struct]:
        tests = {}
        for position in factors:
            attribute = schema.attributes[position]
            if (value := attribute.term_of(cells[position])) != MISSING:
                tests[position] = struct("=", attribute.name, value)
        for column, (label, prior) in enumerate(
            zip(self.outcomes.values, self.priors, strict=True)
        ):
            yield struct("prior", label, round_significant(prior))
            for position, test in tests.items():
                yield struct("factor", label, test, _round_probability(factors[position][column]))
            yield struct("product", label, _round_probability(products[column]))

    def summary(self) -> list[str | list[str]]:
        rows = list(self._summary_rows())
        if (hidden := len(rows) - SUMMARY_ROWS_SHOWN) > 0:
            return [*rows[:SUMMARY_ROWS_SHOWN], f"... and {hidden:,} more rows."]
        return [*rows]

    def _summary_rows(self) -> Iterator[list[str]]:
        yield ["", *map(show, self.outcomes.values)]
        yield ["prior", *(f"{p:.3f}" for p in self.priors)]
        for position, attribute in enumerate(self.schema.attributes):
            name = show(attribute.name)
            if attribute.is_coded:
                shown = attribute.values[:SUMMARY_ROWS_SHOWN]
                for value, shares in zip(
                    shown, self.conditional_probabilities(position), strict=False
                ):
                    yield [f"{name} = {show(value)}", *(f"{p:.3f}" for p in shares)]
            else:
                gaussians = self.attribute_parameters[position].T
                yield [
                    name,
                    *(f"{mean:.4g} +- {variance**0.5:.3g}" for mean, variance in gaussians),
                ]


def _round_probability(value: float) -> float:
    return round_significant(value) if value > MIN_PROBABILITY_SHOWN else 0.0


def normalise_logs(logs: Array) -> tuple[Array, Array]:
    """The softmax and the log-sum-exp of each row."""
    top = logs.max(axis=1, keepdims=True)
    shares = np.exp(logs - top)
    sums = shares.sum(axis=1, keepdims=True)
    return shares / sums, (top + np.log(sums)).ravel()


def estimate_parameters(table: Table, memberships: Array, classes: int) -> Array:
    """Maximum-likelihood counts, means and variances, laid out as `NaiveBayes.figures`.

    `memberships` holds each example's class, numbered from 0. For the M step of EM, it holds a row
    of responsibilities for each class instead.
    """
    attribute_parameters, shares = [], memberships
    if memberships.ndim == 1 and classes <= MAX_CLASSES_FOR_MATMUL:
        shares = np.equal.outer(range(classes), memberships).astype(float)
    for attribute, column in zip(table.schema.attributes, table.columns, strict=True):
        if attribute.is_coded:
            counts = _value_counts(column, attribute.other_code, memberships, classes)
            attribute_parameters.append(counts[1:])  # Without those of the missing value.
        else:
            attribute_parameters.append(_means_and_variances(column, shares, classes))
    return np.concatenate(attribute_parameters, dtype=float)


def _value_counts(column: Array, codes: int, memberships: Array, classes: int) -> Array:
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
    variances = np.where(sizes > MIN_CLASS_WEIGHT, squares / sizes.clip(TINY) - means**2, overall)
    return np.array([means + centre, np.maximum(variances, VARIANCE_FLOOR * overall)])


@dataclass(frozen=True)
class BayesOptions:
    smoothing: float = option(1.0, "is added to every count of a value in a class")


def _learn(problem: Problem, options: BayesOptions) -> NaiveBayes:
    problem.need_classes("naive_bayes")
    table = without_identifiers(problem.table)
    classes = table.labels.astype(np.intp) - 1
    sizes = np.bincount(classes, minlength=len(table.schema.target.values))
    figures = estimate_parameters(table, classes, len(sizes))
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
