"""Support vector machines (SVMs), solved by LIBSVM or LIBLINEAR through scikit-learn."""

import threading
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from conceptlearn.data.table import Array, Table
from conceptlearn.errors import ConceptLearnError, ResourceError, notify
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Struct, Term, struct
from conceptlearn.model.learner import Learner, Problem
from conceptlearn.model.options import option
from conceptlearn.model.shapes import Margin
from conceptlearn.parallel import in_parallel
from conceptlearn.statistical.arrays import ArrayModel, example_at, map_batches
from conceptlearn.statistical.encoder import (
    Encoder,
    EncodingOptions,
    fit_encoder,
    round_significant,
)

# Above this, a linear SVM goes to LIBLINEAR, which is faster but less exact. A chosen default.
MAX_ROWS_FOR_LINEAR_LIBSVM = 5_000
# LIBSVM's time grows at least quadratically with the rows. A chosen limit.
MAX_ROWS_WITH_A_KERNEL = 200_000
# Chosen limits, so that a solver that does not converge still ends.
LIBSVM_MAX_ITERATIONS = 10_000_000
LIBLINEAR_MAX_ITERATIONS = 5_000
# LIBLINEAR's own default. With the hinge loss, scikit-learn's is seldom reached.
LIBLINEAR_TOLERANCE = 0.1
# LIBLINEAR names no support vectors. They have a functional margin of at most 1, plus rounding.
SUPPORT_MARGIN = 1.001
# Rows are slow to solve, so each counts as this many when `in_parallel` decides on threads.
ROW_COST_FACTOR = 50
# Keeps the margin of a zero weight vector finite.
MIN_SQUARED_NORM = 1e-300
# Keeps the sum of a class's tie-breaks below a quarter of a vote.
TIE_BREAK_DIVISOR = 4
MACHINES_SHOWN = 20
# The weights have a column for each machine, and a row for each feature.
WEIGHT_COLUMNS_SHOWN = 6
FEATURES_SHOWN = 30
_KERNELS = {"linear": "linear", "polynomial": "poly", "radial": "rbf"}
# In place of a class code: all the other classes, in one-versus-all.
REST = 0
# LIBLINEAR has one random generator, so machines solved at once would differ from run to run.
_liblinear_lock = threading.Lock()


@dataclass(eq=False, repr=False)
class SupportVectorMachine(ArrayModel):
    """A multiclass SVM, made of binary machines: one-versus-one or one-versus-all.

    Each row of `sides` holds a machine's positive class, and its negative class or REST. `support`
    pairs machines with the rows of their support vectors. `vectors` holds the support vectors, or
    for a linear kernel each machine's weight vector.
    """

    encoder: Encoder
    kernel: Array  # its number, gamma and degree
    sides: Array
    vectors: Array
    coefficients: Array
    biases: Array
    support: Array
    noun = "a support vector machine"

    def _kernel_sums(self, points: Array, vectors: Array, weights: Array) -> Array:
        """For each point, the kernel with each of the vectors, weighted and added up."""
        from sklearn.metrics.pairwise import pairwise_kernels

        number, gamma, degree = self.kernel
        name = list(_KERNELS.values())[int(number)]
        settings = {"gamma": gamma, "degree": degree, "coef0": 1, "filter_params": True}

        def sums(part: Array) -> Array:
            return np.asarray(pairwise_kernels(part, vectors, name, **settings) @ weights)

        return map_batches(sums, points, len(vectors))

    def _decision_values(self, table: Table) -> Array:
        if not len(table):
            return np.empty((0, len(self.biases)))
        sums = self._kernel_sums(self.encoder.encode(table), self.vectors, self.coefficients)
        return np.asarray(sums + self.biases)

    def predict(self, table: Table) -> Array:
        sides = self.sides.astype(int)
        votes = np.full((len(table), self.outcomes.other_code), -np.inf)
        votes[:, sides.ravel()] = 0
        for (own, other), score in zip(sides, self._decision_values(table).T, strict=True):
            if other == REST:
                votes[:, own] += score
                continue
            # The size of a score only breaks ties between votes.
            tie_break = score / (1 + np.abs(score)) / (TIE_BREAK_DIVISOR * len(self.biases))
            votes[:, own] += (score > 0) + tie_break
            votes[:, other] += (score <= 0) - tie_break
        return np.asarray(votes[:, 1:].argmax(axis=1) + 1)

    def margin(self, machine: int) -> float:
        """The geometric margin of a binary machine, 1 / |w|."""
        used = np.flatnonzero(self.coefficients[:, machine])
        vectors, weights = self.vectors[used], self.coefficients[used, machine]
        squared_length = weights @ self._kernel_sums(vectors, vectors, weights)
        return float(max(squared_length, MIN_SQUARED_NORM) ** -0.5)

    @property
    def is_linear(self) -> bool:
        return list(_KERNELS)[int(self.kernel[0])] == "linear"

    def hyperplanes(self) -> tuple[Array, Array]:
        """Each linear machine's w and b, for unscaled numbers and indicators of 0 or 1."""
        weights = self.coefficients.T @ self.vectors * self.encoder.factors
        return weights, self.biases - weights @ self.encoder.shifts

    def class_pair_names(self, machine: int) -> tuple[Term, Term]:
        own, other = self.sides[machine]
        return self.outcomes.term_of(own), self.outcomes.term_of(other) if other else "rest"

    def reasons(self, table: Table) -> Iterator[list[Struct]]:
        for scores in self._decision_values(table):
            yield [
                struct("score", *self.class_pair_names(n), round_significant(s))
                for n, s in enumerate(scores)
            ]

    def summary(self) -> list[str | list[str]]:
        counts = np.bincount(self.support[:, 0].astype(int), minlength=len(self.biases))
        rows = [
            [*map(show, self.class_pair_names(n)), f"{count:,}", f"{self.margin(n):.4g}"]
            for n, count in enumerate(counts[:MACHINES_SHOWN])
        ]
        title = f"Kernel: {list(_KERNELS)[int(self.kernel[0])]}. Machines: {len(counts)}."
        weights = self._weight_lines() if self.is_linear else ()
        return [title, ["for", "against", "support vectors", "margin"], *rows, *weights]

    def _weight_lines(self) -> Iterator[str | list[str]]:
        weights, biases = (part[:WEIGHT_COLUMNS_SHOWN] for part in self.hyperplanes())
        names = list(self.encoder.names(self.schema))
        yield "A score is w.x + b, in the table's own units."
        if self.encoder.is_scaled:
            yield "The margin is in standard deviations. For the table's, set scale=false."
        yield ["", *(" vs ".join(map(show, self.class_pair_names(n))) for n in range(len(biases)))]
        for name, row in zip(names[:FEATURES_SHOWN], weights.T, strict=False):
            yield [f"w: {name}", *(f"{weight + 0.0:.6g}" for weight in row)]
        yield ["b", *(f"{bias + 0.0:.6g}" for bias in biases)]
        if len(names) > FEATURES_SHOWN or len(self.biases) > len(biases):
            yield f"Shown are up to {FEATURES_SHOWN} features of {WEIGHT_COLUMNS_SHOWN} machines."

    def drawn_margin(self) -> Margin:
        rows = np.unique(self.support[:, 1]).astype(int)
        if len(self.biases) > 1:
            return Margin(rows, None)
        return Margin(rows, lambda table: self._decision_values(table)[:, 0])

    def details(self, examples: Table) -> list[Term]:
        details: list[Term] = []
        for machine in range(len(self.biases)):
            margin = round_significant(self.margin(machine))
            details.append(struct("margin", *self.class_pair_names(machine), margin))
        for row in np.unique(self.support[:, 1]):
            details.append(struct("support_vector", example_at(examples, int(row))))
        return details


@dataclass(frozen=True)
class SvmOptions(EncodingOptions):
    kernel: Literal["linear", "polynomial", "radial"] = option(
        "radial", "how examples are compared"
    )
    c: float = option(1.0, "the cost of an example inside the margin", least=1e-12)
    gamma: float | None = option(
        None, "scales the kernel; else one over the points' spread", least=1e-12
    )
    degree: int = option(3, "of the polynomial kernel (gamma x.y + 1)^degree", least=1, most=20)
    multiclass: Literal["one_vs_one", "one_vs_all"] = option(
        "one_vs_one", "how many classes are split"
    )


class _Solution(NamedTuple):
    """One binary SVM. `weights` is primal for a linear kernel, and otherwise dual."""

    support: Array
    weights: Array
    bias: float


def _solve(points: Array, positive: Array, options: SvmOptions, gamma: float) -> _Solution:
    from sklearn.svm import SVC

    is_linear = options.kernel == "linear"
    if is_linear and len(points) > MAX_ROWS_FOR_LINEAR_LIBSVM:
        return _solve_large_linear(points, positive, options.c)
    settings = {
        "gamma": gamma,
        "degree": options.degree,
        "coef0": 1,
        "max_iter": LIBSVM_MAX_ITERATIONS,
    }
    machine = SVC(C=options.c, kernel=_KERNELS[options.kernel], **settings).fit(points, positive)
    weights = machine.coef_ if is_linear else machine.dual_coef_
    return _Solution(machine.support_, weights[0], machine.intercept_[0])


def _solve_large_linear(points: Array, positive: Array, c: float) -> _Solution:
    from sklearn.svm import LinearSVC

    machine = LinearSVC(
        C=c,
        loss="hinge",
        tol=LIBLINEAR_TOLERANCE,
        max_iter=LIBLINEAR_MAX_ITERATIONS,
        random_state=0,
    )
    with _liblinear_lock:
        machine.fit(points, positive)
    scores = machine.decision_function(points)
    support = np.flatnonzero(np.where(positive, scores, -scores) < SUPPORT_MARGIN)
    return _Solution(support, machine.coef_[0], machine.intercept_[0])


def _solve_all(
    points: Array, labels: Array, sides: list[tuple[int, int]], options: SvmOptions, gamma: float
) -> list[_Solution]:
    def solve(side: tuple[int, int]) -> _Solution:
        own, other = side
        rows = np.arange(len(labels)) if other == REST else np.flatnonzero(np.isin(labels, side))
        part = points if len(rows) == len(points) else points[rows]
        solution = _solve(part, labels[rows] == own, options, gamma)
        return solution._replace(support=rows[solution.support])

    with warnings.catch_warnings(record=True) as caught:
        solutions = in_parallel(solve, sides, ROW_COST_FACTOR * len(points))
    if any(warning.category.__name__ == "ConvergenceWarning" for warning in caught):
        notify("the solver stopped before it had converged. A lower c would help.")
    return solutions


def _class_pairs(labels: Array, options: SvmOptions) -> list[tuple[int, int]]:
    codes = np.flatnonzero(np.bincount(labels)).tolist()
    if len(codes) < 2:
        raise ConceptLearnError("svm needs examples of two classes. Add some of another.")
    if options.multiclass == "one_vs_one" or len(codes) == 2:
        return [(second, first) for first, second in combinations(codes, 2)]
    return [(code, REST) for code in codes]


def _pool_support_vectors(points: Array, solutions: list[_Solution]) -> tuple[Array, Array]:
    """The support vectors of all the machines, and their weights in each."""
    rows = np.unique(np.concatenate([solution.support for solution in solutions]))
    coefficients = np.zeros((len(rows), len(solutions)))
    for machine, solution in enumerate(solutions):
        coefficients[rows.searchsorted(solution.support), machine] = solution.weights
    return points[rows], coefficients


def _learn(problem: Problem, options: SvmOptions) -> SupportVectorMachine:
    problem.need_classes("svm")
    table = problem.table
    sides = _class_pairs(table.labels, options)
    is_linear = options.kernel == "linear"
    if len(table) > MAX_ROWS_WITH_A_KERNEL and not is_linear:
        raise ResourceError(
            f"a kernel is limited to {MAX_ROWS_WITH_A_KERNEL:,} examples. Set kernel=linear."
        )
    # The fast linear solver holds its bias near 0, so the points must be there too.
    centre = len(table) > MAX_ROWS_FOR_LINEAR_LIBSVM if is_linear else options.kernel == "radial"
    encoder = fit_encoder(table, options.scale, centre=centre)
    points = encoder.encode(table)
    gamma = options.gamma or (1.0 if is_linear else 1 / (points.shape[1] * points.var() or 1))
    kernel = np.array([list(_KERNELS).index(options.kernel), gamma, options.degree])
    solutions = _solve_all(points, table.labels, sides, options, gamma)
    supports = [solution.support for solution in solutions]
    biases = np.array([solution.bias for solution in solutions])
    if is_linear:
        vectors, coefficients = np.array([s.weights for s in solutions]), np.eye(len(sides))
    else:
        vectors, coefficients = _pool_support_vectors(points, solutions)
    machines = np.repeat(range(len(sides)), list(map(len, supports)))
    support = np.column_stack([machines, np.concatenate(supports)])
    return SupportVectorMachine(
        table.schema, encoder, kernel, np.array(sides), vectors, coefficients, biases, support
    )


svm = Learner(
    "The boundary with the widest soft margin.",
    SvmOptions,
    _learn,
    restore=SupportVectorMachine.restore,
)
