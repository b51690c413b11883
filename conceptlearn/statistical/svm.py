"""Support vector machines. scikit-learn solves each; the model keeps only their arrays."""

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
from conceptlearn.parallel import in_parallel
from conceptlearn.statistical.arrays import ArrayModel, example_at, map_slices
from conceptlearn.statistical.encoder import Encoder, EncodingOptions, fit_encoder, rounded

ROWS_FOR_THE_EXACT_SOLVER = 5_000
MAX_ROWS_WITH_A_KERNEL = 200_000
MACHINES_SHOWN = 20
_KERNELS = {"linear": "linear", "polynomial": "poly", "radial": "rbf"}
REST = 0
# LIBLINEAR has one random generator, so machines solved at once would differ from run to run.
_liblinear = threading.Lock()


@dataclass(eq=False, repr=False)
class Machines(ArrayModel):
    """Each row of `sides` has the class that a machine is for, and the one it is against or REST.

    `support` pairs machines with the rows of their support vectors. A linear machine keeps its one
    weight vector in `vectors`.
    """

    encoder: Encoder
    kernel: Array  # its number, gamma and degree
    sides: Array
    vectors: Array
    coefficients: Array
    biases: Array
    support: Array
    noun = "a support vector machine"

    def _weighted_sums(self, points: Array, vectors: Array, weights: Array) -> Array:
        """For each point, the kernel with each of the vectors, weighted and added up."""
        from sklearn.metrics.pairwise import pairwise_kernels

        number, gamma, degree = self.kernel
        name = list(_KERNELS.values())[int(number)]
        settings = {"gamma": gamma, "degree": degree, "coef0": 1, "filter_params": True}

        def sums(part: Array) -> Array:
            return np.asarray(pairwise_kernels(part, vectors, name, **settings) @ weights)

        return map_slices(sums, points, len(vectors))

    def _scores(self, table: Table) -> Array:
        if not len(table):
            return np.empty((0, len(self.biases)))
        sums = self._weighted_sums(self.encoder.encode(table), self.vectors, self.coefficients)
        return np.asarray(sums + self.biases)

    def predict(self, table: Table) -> Array:
        sides = self.sides.astype(int)
        votes = np.full((len(table), self.outcomes.other_code), -np.inf)
        votes[:, sides.ravel()] = 0
        for (own, other), score in zip(sides, self._scores(table).T, strict=True):
            if other == REST:
                votes[:, own] += score
                continue
            # The size of a score only breaks ties between votes.
            lean = score / (1 + np.abs(score)) / (4 * len(self.biases))
            votes[:, own] += (score > 0) + lean
            votes[:, other] += (score <= 0) - lean
        return np.asarray(votes[:, 1:].argmax(axis=1) + 1)

    def margin(self, machine: int) -> float:
        """The distance from the boundary to the nearest examples that are not inside the margin."""
        used = np.flatnonzero(self.coefficients[:, machine])
        vectors, weights = self.vectors[used], self.coefficients[used, machine]
        squared_length = weights @ self._weighted_sums(vectors, vectors, weights)
        return float(max(squared_length, 1e-300) ** -0.5)

    def side_names(self, machine: int) -> tuple[Term, Term]:
        own, other = self.sides[machine]
        return self.outcomes.term_of(own), self.outcomes.term_of(other) if other else "rest"

    def reasons(self, table: Table) -> Iterator[list[Struct]]:
        for scores in self._scores(table):
            yield [struct("score", *self.side_names(n), rounded(s)) for n, s in enumerate(scores)]

    def summary(self) -> list[str | list[str]]:
        counts = np.bincount(self.support[:, 0].astype(int), minlength=len(self.biases))
        rows = [
            [*map(show, self.side_names(n)), f"{count:,}", f"{self.margin(n):.4g}"]
            for n, count in enumerate(counts[:MACHINES_SHOWN])
        ]
        title = f"Kernel: {list(_KERNELS)[int(self.kernel[0])]}. Machines: {len(counts)}."
        return [title, ["for", "against", "support vectors", "margin"], *rows]

    def details(self, examples: Table) -> list[Term]:
        details: list[Term] = []
        for machine in range(len(self.biases)):
            margin = rounded(self.margin(machine))
            details.append(struct("margin", *self.side_names(machine), margin))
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
    """`weights` are those of the features for a linear kernel, and else of the support vectors."""

    support: Array
    weights: Array
    bias: float


def _solve(points: Array, positive: Array, options: SvmOptions, gamma: float) -> _Solution:
    from sklearn.svm import SVC

    is_linear = options.kernel == "linear"
    if is_linear and len(points) > ROWS_FOR_THE_EXACT_SOLVER:
        return _solve_large_linear(points, positive, options.c)
    settings = {"gamma": gamma, "degree": options.degree, "coef0": 1, "max_iter": 10_000_000}
    machine = SVC(C=options.c, kernel=_KERNELS[options.kernel], **settings).fit(points, positive)
    weights = machine.coef_ if is_linear else machine.dual_coef_
    return _Solution(machine.support_, weights[0], machine.intercept_[0])


def _solve_large_linear(points: Array, positive: Array, c: float) -> _Solution:
    from sklearn.svm import LinearSVC

    # The tolerance is LIBLINEAR's own. With the hinge loss, scikit-learn's is seldom reached.
    machine = LinearSVC(C=c, loss="hinge", tol=0.1, max_iter=5_000, random_state=0)
    with _liblinear:
        machine.fit(points, positive)
    scores = machine.decision_function(points)
    support = np.flatnonzero(np.where(positive, scores, -scores) < 1.001)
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

    with warnings.catch_warnings(record=True) as complaints:
        solutions = in_parallel(solve, sides, 50 * len(points))
    if complaints:
        notify("the solver stopped before it had converged. A lower c would help.")
    return solutions


def _sides(labels: Array, options: SvmOptions) -> list[tuple[int, int]]:
    codes = np.flatnonzero(np.bincount(labels)).tolist()
    if len(codes) < 2:
        raise ConceptLearnError("svm needs examples of two classes. Add some of another.")
    if options.multiclass == "one_vs_one" or len(codes) == 2:
        return [(second, first) for first, second in combinations(codes, 2)]
    return [(code, REST) for code in codes]


def _pooled(points: Array, solutions: list[_Solution]) -> tuple[Array, Array]:
    """The support vectors of all the machines, and their weights in each."""
    rows = np.unique(np.concatenate([solution.support for solution in solutions]))
    coefficients = np.zeros((len(rows), len(solutions)))
    for machine, solution in enumerate(solutions):
        coefficients[rows.searchsorted(solution.support), machine] = solution.weights
    return points[rows], coefficients


def _learn(problem: Problem, options: SvmOptions) -> Machines:
    problem.need_classes("svm")
    table = problem.table
    sides = _sides(table.labels, options)
    is_linear = options.kernel == "linear"
    if len(table) > MAX_ROWS_WITH_A_KERNEL and not is_linear:
        raise ResourceError(
            f"a kernel is limited to {MAX_ROWS_WITH_A_KERNEL:,} examples. Set kernel=linear."
        )
    # The fast linear solver holds its bias near 0, so the points must be there too.
    centre = len(table) > ROWS_FOR_THE_EXACT_SOLVER if is_linear else options.kernel == "radial"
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
        vectors, coefficients = _pooled(points, solutions)
    machines = np.repeat(range(len(sides)), list(map(len, supports)))
    support = np.column_stack([machines, np.concatenate(supports)])
    return Machines(
        table.schema, encoder, kernel, np.array(sides), vectors, coefficients, biases, support
    )


svm = Learner(
    "The boundary with the widest soft margin.", SvmOptions, _learn, restore=Machines.restore
)
