"""Rosenblatt's perceptron, and Freund and Schapire's voted one. Many classes go one against all."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Array, Table
from conceptlearn.errors import plural
from conceptlearn.kernels import Kernel
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Struct, Term, struct
from conceptlearn.model.learner import Learner, Problem
from conceptlearn.model.options import option
from conceptlearn.parallel import in_parallel
from conceptlearn.statistical.arrays import ArrayModel, map_slices
from conceptlearn.statistical.encoder import Encoder, EncodingOptions, fit_encoder, rounded

FEATURES_SHOWN = 30
ROWS_FOR_THE_BEST_MARGIN = 2_000
# Blocks this small stay in the cache, and BLAS wakes no threads for them.
VOTERS_AT_A_TIME = 500
PRODUCTS_AT_A_TIME = 250_000
EPOCHS_FORESEEN = 20
# A step of a dot product is this much quicker than the work that kernels are measured in.
STEPS_IN_A_UNIT_OF_WORK = 8


@dataclass(eq=False, repr=False)
class Perceptrons(ArrayModel):
    """Each row of `vectors` has weights and then a bias. It votes `votes` times for a `machine`.

    With two classes there is one machine, for the second. A margin of 0 means that the machine did
    not separate the examples.
    """

    encoder: Encoder
    vectors: Array
    votes: Array
    machine: Array
    mistakes: Array
    margins: Array
    radius: float
    noun = "a perceptron"

    @property
    def _labels(self) -> tuple[Term, ...]:
        """The class that each machine is for."""
        return self.outcomes.values[-len(self.mistakes) :]

    def _scores(self, table: Table) -> Array:
        points = self.encoder.encode(table)
        machines = len(self.mistakes)
        if len(self.vectors) == machines:
            weights, biases = self.vectors[:, :-1], self.vectors[:, -1]
            # Unlike BLAS, this rounds a point on the line alike, whatever points come with it.
            return np.asarray(np.einsum("rf,mf->rm", points, weights) + biases)
        starts = np.searchsorted(self.machine, range(1, machines))
        voters = zip(np.split(self.vectors, starts), np.split(self.votes, starts), strict=True)
        points = _with_bias(points)
        return np.column_stack([_tally(points, vectors, votes) for vectors, votes in voters])

    def predict(self, table: Table) -> Array:
        scores = self._scores(table)
        if len(self.outcomes.values) == 2:
            return np.where(scores[:, 0] > 0, 2, 1)
        return np.asarray(scores.argmax(axis=1) + 1)

    def reasons(self, table: Table) -> Iterator[list[Struct]]:
        labels = self._labels
        for scores in self._scores(table):
            pairs = zip(labels, scores, strict=True)
            yield [struct("score", label, rounded(score)) for label, score in pairs]

    def summary(self) -> list[str | list[str]]:
        labels = [show(label) for label in self._labels]
        last = self.vectors[np.searchsorted(self.machine, range(len(labels)), "right") - 1]
        names = [*self.encoder.names(self.schema), "bias"]
        lines: list[str | list[str]] = [["last weights for", *labels]]
        for n in [*range(min(len(self.encoder), FEATURES_SHOWN)), -1]:
            lines.append([names[n], *(f"{weight:.4g}" for weight in last[:, n])])
        for label, mistakes, margin in zip(labels, self.mistakes, self.margins, strict=True):
            lines.append(f"For {label}: {plural(int(mistakes), 'mistake')}. {self._bound(margin)}")
        return lines

    def _bound(self, margin: float) -> str:
        if not margin:
            return "The examples were not separated, so no bound applies."
        terms = f"R = {self.radius:.4g} and delta = {margin:.4g}"
        return f"The bound R^2/delta^2 is {(self.radius / margin) ** 2:.4g}, with {terms}."


def _with_bias(points: Array) -> Array:
    return np.column_stack([points, np.ones(len(points))])


def _tally(points: Array, vectors: Array, votes: Array) -> Array:
    """For each point, the votes of the vectors that score it above 0, less those below."""
    totals = np.zeros(len(points))
    for start in range(0, len(vectors), VOTERS_AT_A_TIME):
        block = slice(start, start + VOTERS_AT_A_TIME)
        columns = np.ascontiguousarray(vectors[block].T)
        count = partial(_block_tally, columns, votes[block].astype(float))
        totals += map_slices(count, points, columns.size, PRODUCTS_AT_A_TIME)
    return totals


def _block_tally(columns: Array, votes: Array, points: Array) -> Array:
    return np.asarray(np.sign(points @ columns) @ votes)


@Kernel
def _run_epoch(points: Array, signs: Array, order: Array, weights: Array, wrong: Array) -> int:
    """Correct the weights at each mistake, and note its place in the order."""
    mistakes, width = 0, points.shape[1]
    for place in range(len(order)):
        point, sign = points[order[place]], signs[order[place]]
        total = weights[width]
        for feature in range(width):
            total += weights[feature] * point[feature]
        if total * sign <= 0:
            for feature in range(width):
                weights[feature] += sign * point[feature]
            weights[width] += sign
            wrong[mistakes] = place
            mistakes += 1
    return mistakes


class _Machine(NamedTuple):
    vectors: Array
    votes: Array
    mistakes: int
    margin: float


def _train(points: Array, signs: Array, order: Array, epochs: int, voted: bool) -> _Machine:
    size = len(points)
    weights = np.zeros(points.shape[1] + 1)
    wrong = np.empty(size, np.intp)
    mistakes_by_epoch = []
    for epoch in range(epochs):
        if epoch % EPOCHS_FORESEEN == 0:
            steps = points.size * min(epochs - epoch, EPOCHS_FORESEEN)
            run_epoch = _run_epoch.sized(steps / STEPS_IN_A_UNIT_OF_WORK)
        count = run_epoch(points, signs, order, weights, wrong)
        mistakes_by_epoch.append(wrong[:count] + epoch * size)
        if not count:
            break
    times = np.concatenate(mistakes_by_epoch)
    margin = 0.0 if count else _margin(points, signs, weights)
    if not voted:
        return _Machine(weights[None], np.ones(1), len(times), margin)
    # Each vector is the sum of the corrections so far, and votes for as long as it lasted.
    rows = order[times % size]
    vectors = np.cumsum(_with_bias(points[rows]) * signs[rows, None], axis=0)
    return _Machine(vectors, np.diff(times, append=epochs * size), len(times), margin)


def _margin(points: Array, signs: Array, weights: Array) -> float:
    """Any separating vector gives a bound. The one with the widest margin gives the best."""
    signed = _with_bias(points) * signs[:, None]
    vectors = [weights]
    if len(points) <= ROWS_FOR_THE_BEST_MARGIN:
        vectors.append(_widest_separator(signed))
    return max(float((signed @ vector).min() / (np.linalg.norm(vector) or 1)) for vector in vectors)


def _widest_separator(signed: Array) -> Array:
    """It points at the nearest point of the hull of the signed examples."""
    from scipy.optimize import nnls

    goal = np.append(np.zeros(signed.shape[1]), 1)
    shares, _ = nnls(_with_bias(signed).T, goal, maxiter=50 * len(signed))
    return np.asarray(shares @ signed)


@dataclass(frozen=True)
class PerceptronOptions(EncodingOptions):
    epochs: int = option(20, "the most passes over the examples", least=1, most=1_000_000)
    seed: int | None = option(0, "shuffles the examples once; none keeps their order")


def _learn(problem: Problem, options: PerceptronOptions, voted: bool) -> Perceptrons:
    problem.need_classes("a perceptron")
    table = problem.table
    encoder = fit_encoder(table, options.scale)
    points = encoder.encode(table)
    order = np.arange(len(table))
    if options.seed is not None:
        np.random.default_rng(options.seed).shuffle(order)

    def train(code: int) -> _Machine:
        signs = np.where(table.labels == code, 1.0, -1.0)
        return _train(points, signs, order, options.epochs, voted)

    codes = range(1, table.schema.target.other_code)
    machines = in_parallel(train, codes[1:] if len(codes) == 2 else codes, len(table))
    return Perceptrons(
        table.schema,
        encoder,
        vectors=np.concatenate([machine.vectors for machine in machines]),
        votes=np.concatenate([machine.votes for machine in machines]),
        machine=np.repeat(range(len(machines)), [len(machine.votes) for machine in machines]),
        mistakes=np.array([machine.mistakes for machine in machines]),
        margins=np.array([machine.margin for machine in machines]),
        radius=float(np.sqrt(np.einsum("rf,rf->r", points, points).max() + 1)),
    )


perceptron = Learner(
    "A line that is corrected at each mistake.",
    PerceptronOptions,
    partial(_learn, voted=False),
    restore=Perceptrons.restore,
)
voted_perceptron = Learner(
    "A vote of all the lines that a perceptron went through.",
    PerceptronOptions,
    partial(_learn, voted=True),
    restore=Perceptrons.restore,
)
