"""Rosenblatt's perceptron and Freund and Schapire's voted perceptron, one against all."""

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
from conceptlearn.statistical.arrays import ArrayModel, map_batches
from conceptlearn.statistical.encoder import (
    Encoder,
    EncodingOptions,
    fit_encoder,
    round_significant,
)

FEATURES_SHOWN = 30
# The maximum margin tightens the mistake bound, but takes a solver, so large tables go without.
MAX_ROWS_FOR_MAX_MARGIN = 2_000
# A generous limit for that solver, which raises an error if it runs out.
NNLS_ITERATIONS_PER_ROW = 50
# Blocks this small stay in the cache, and BLAS wakes no threads for them.
VECTORS_PER_BLOCK = 500
PRODUCTS_PER_BLOCK = 250_000
# Whether compiling pays is decided for this many epochs at a time, as training may stop early.
EPOCHS_PER_WORK_ESTIMATE = 20
# A step of a dot product is this much quicker than the work that kernels are measured in.
STEPS_PER_WORK_UNIT = 8


@dataclass(eq=False, repr=False)
class Perceptron(ArrayModel):
    """One binary perceptron, plain or voted, for each class. Two classes share one.

    Each row of `vectors` holds weights and then a bias. `machine` says which perceptron the row
    belongs to, and `votes` how many votes it has. With two classes, a positive score means the
    second. A margin of 0 means that the examples were not separated.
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
        """The positive class of each binary perceptron."""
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
        return np.column_stack([_vote_totals(points, vectors, votes) for vectors, votes in voters])

    def predict(self, table: Table) -> Array:
        scores = self._scores(table)
        if len(self.outcomes.values) == 2:
            return np.where(scores[:, 0] > 0, 2, 1)
        return np.asarray(scores.argmax(axis=1) + 1)

    def reasons(self, table: Table) -> Iterator[list[Struct]]:
        labels = self._labels
        for scores in self._scores(table):
            pairs = zip(labels, scores, strict=True)
            yield [struct("score", label, round_significant(score)) for label, score in pairs]

    def summary(self) -> list[str | list[str]]:
        labels = [show(label) for label in self._labels]
        last = self.vectors[np.searchsorted(self.machine, range(len(labels)), "right") - 1]
        names = [*self.encoder.names(self.schema), "bias"]
        lines: list[str | list[str]] = [["last weights for", *labels]]
        for n in [*range(min(len(self.encoder), FEATURES_SHOWN)), -1]:
            lines.append([names[n], *(f"{weight:.4g}" for weight in last[:, n])])
        for label, mistakes, margin in zip(labels, self.mistakes, self.margins, strict=True):
            bound = self._describe_mistake_bound(margin)
            lines.append(f"For {label}: {plural(int(mistakes), 'mistake')}. {bound}")
        return lines

    def _describe_mistake_bound(self, margin: float) -> str:
        """Novikoff's bound on the number of mistakes, as a sentence."""
        if not margin:
            return "The examples were not separated, so no bound applies."
        terms = f"R = {self.radius:.4g} and delta = {margin:.4g}"
        return f"The bound R^2/delta^2 is {(self.radius / margin) ** 2:.4g}, with {terms}."


def _with_bias(points: Array) -> Array:
    return np.column_stack([points, np.ones(len(points))])


def _vote_totals(points: Array, vectors: Array, votes: Array) -> Array:
    """For each point, the votes of the vectors that score it above 0, less those below."""
    totals = np.zeros(len(points))
    for start in range(0, len(vectors), VECTORS_PER_BLOCK):
        block = slice(start, start + VECTORS_PER_BLOCK)
        columns = np.ascontiguousarray(vectors[block].T)
        count = partial(_block_vote_totals, columns, votes[block].astype(float))
        totals += map_batches(count, points, columns.size, PRODUCTS_PER_BLOCK)
    return totals


def _block_vote_totals(columns: Array, votes: Array, points: Array) -> Array:
    return np.asarray(np.sign(points @ columns) @ votes)


@Kernel
def _run_epoch(
    points: Array, signs: Array, order: Array, weights: Array, mistake_places: Array
) -> int:
    """Make one pass of perceptron updates. Record where the mistakes were, and count them."""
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
            mistake_places[mistakes] = place
            mistakes += 1
    return mistakes


class _BinaryPerceptron(NamedTuple):
    vectors: Array
    votes: Array
    mistakes: int
    margin: float


def _train_binary(
    points: Array, signs: Array, order: Array, epochs: int, voted: bool
) -> _BinaryPerceptron:
    size = len(points)
    weights = np.zeros(points.shape[1] + 1)
    mistake_places = np.empty(size, np.intp)
    mistakes_by_epoch = []
    for epoch in range(epochs):
        if epoch % EPOCHS_PER_WORK_ESTIMATE == 0:
            steps = points.size * min(epochs - epoch, EPOCHS_PER_WORK_ESTIMATE)
            run_epoch = _run_epoch.sized(steps / STEPS_PER_WORK_UNIT)
        count = run_epoch(points, signs, order, weights, mistake_places)
        mistakes_by_epoch.append(mistake_places[:count] + epoch * size)
        if not count:
            break
    times = np.concatenate(mistakes_by_epoch)
    margin = 0.0 if count else _margin(points, signs, weights)
    if not voted:
        return _BinaryPerceptron(weights[None], np.ones(1), len(times), margin)
    # Each vector is the sum of the corrections so far, and votes for as long as it lasted.
    rows = order[times % size]
    vectors = np.cumsum(_with_bias(points[rows]) * signs[rows, None], axis=0)
    return _BinaryPerceptron(vectors, np.diff(times, append=epochs * size), len(times), margin)


def _margin(points: Array, signs: Array, weights: Array) -> float:
    """The margin for the mistake bound: that of `weights`, or the maximum if it is affordable."""
    signed = _with_bias(points) * signs[:, None]
    vectors = [weights]
    if len(points) <= MAX_ROWS_FOR_MAX_MARGIN:
        vectors.append(_max_margin_separator(signed))
    return max(float((signed @ vector).min() / (np.linalg.norm(vector) or 1)) for vector in vectors)


def _max_margin_separator(signed: Array) -> Array:
    """The maximum-margin direction: to the nearest point of the signed examples' convex hull."""
    from scipy.optimize import nnls

    goal = np.append(np.zeros(signed.shape[1]), 1)
    shares, _ = nnls(_with_bias(signed).T, goal, maxiter=NNLS_ITERATIONS_PER_ROW * len(signed))
    return np.asarray(shares @ signed)


@dataclass(frozen=True)
class PerceptronOptions(EncodingOptions):
    epochs: int = option(20, "the most passes over the examples", least=1, most=1_000_000)
    seed: int | None = option(0, "shuffles the examples once; none keeps their order")


def _learn(problem: Problem, options: PerceptronOptions, voted: bool) -> Perceptron:
    problem.need_classes("a perceptron")
    table = problem.table
    encoder = fit_encoder(table, options.scale)
    points = encoder.encode(table)
    order = np.arange(len(table))
    if options.seed is not None:
        np.random.default_rng(options.seed).shuffle(order)

    def train(code: int) -> _BinaryPerceptron:
        signs = np.where(table.labels == code, 1.0, -1.0)
        return _train_binary(points, signs, order, options.epochs, voted)

    codes = range(1, table.schema.target.other_code)
    machines = in_parallel(train, codes[1:] if len(codes) == 2 else codes, len(table))
    return Perceptron(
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
    restore=Perceptron.restore,
)
voted_perceptron = Learner(
    "A vote of all the lines that a perceptron went through.",
    PerceptronOptions,
    partial(_learn, voted=True),
    restore=Perceptron.restore,
)
