"""Rosenblatt's perceptron and Freund and Schapire's voted perceptron, one against all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Array, Table
from conceptlearn.errors import ConceptLearnError, plural
from conceptlearn.kernels import Kernel
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Struct, Term, struct
from conceptlearn.model.blocks import Block, paragraph
from conceptlearn.model.learner import Exercise, Learner, Problem
from conceptlearn.model.options import option
from conceptlearn.parallel import in_parallel
from conceptlearn.statistical import working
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
# A rate or a start such as 0.1 leaves rounding errors. A score this many rates from 0 counts as 0.
ROUNDING = 1e-12
# In place of a margin: the examples were separated, but not from weights of 0.
NO_BOUND = -1.0
# A worked solution's rows should fit a page's width, and be few enough to read.
MAX_WORKED_FEATURES = 4
MAX_WORKED_ROWS = 1_000


@dataclass(eq=False, repr=False)
class Perceptron(ArrayModel):
    """One binary perceptron, plain or voted, for each class. Two classes share one.

    Each row of `vectors` holds weights and then a bias. `machine` says which perceptron the row
    belongs to, and `votes` how many votes it has. With two classes, a positive score means the
    second. A margin of 0 means that the examples were not separated. See also NO_BOUND.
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
    def labels(self) -> tuple[Term, ...]:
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
        labels = self.labels
        for scores in self._scores(table):
            pairs = zip(labels, scores, strict=True)
            yield [struct("score", label, round_significant(score)) for label, score in pairs]

    def summary(self) -> list[str | list[str]]:
        labels = [show(label) for label in self.labels]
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
        if margin == NO_BOUND:
            return "The examples were separated. The bound applies only to a start at 0."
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
    points: Array, steps: Array, order: Array, weights: Array, mistake_places: Array, slack: float
) -> int:
    """Make one pass of perceptron updates. Record where the mistakes were, and count them.

    `steps` has each example's sign times the rate.
    """
    mistakes, width = 0, points.shape[1]
    for place in range(len(order)):
        point, step = points[order[place]], steps[order[place]]
        total = weights[width]
        for feature in range(width):
            total += weights[feature] * point[feature]
        if total * step <= slack:
            for feature in range(width):
                weights[feature] += step * point[feature]
            weights[width] += step
            mistake_places[mistakes] = place
            mistakes += 1
    return mistakes


@dataclass(frozen=True)
class PerceptronOptions(EncodingOptions):
    epochs: int = option(20, "the most passes over the examples", least=1, most=1_000_000)
    seed: int | None = option(0, "shuffles the examples once; none keeps their order")
    start: Sequence[float] | None = option(None, "the first weights and then the bias; else all 0")
    rate: float = option(1.0, "how much of an example a mistake adds", least=1e-12)


class _Training(NamedTuple):
    """One binary perceptron's run. `times` counts the examples that came before each mistake."""

    signs: Array
    order: Array
    start: Array
    weights: Array
    times: Array
    epochs: int
    is_separated: bool

    def vectors(self, points: Array, rate: float) -> Array:
        """The start, and the weights after each mistake: the sum of the corrections so far."""
        rows = self.order[self.times % len(points)]
        corrections = _with_bias(points[rows]) * (rate * self.signs[rows, None])
        return np.cumsum(np.vstack([self.start, corrections]), axis=0)


def _train(
    points: Array, signs: Array, order: Array, start: Array, options: PerceptronOptions
) -> _Training:
    size, weights, steps = len(points), start.copy(), options.rate * signs
    slack = ROUNDING * options.rate**2 if start.any() or options.rate != 1 else 0.0
    mistake_places = np.empty(size, np.intp)
    mistakes_by_epoch = []
    for epoch in range(options.epochs):
        if epoch % EPOCHS_PER_WORK_ESTIMATE == 0:
            work = points.size * min(options.epochs - epoch, EPOCHS_PER_WORK_ESTIMATE)
            run_epoch = _run_epoch.sized(work / STEPS_PER_WORK_UNIT)
        count = run_epoch(points, steps, order, weights, mistake_places, slack)
        mistakes_by_epoch.append(mistake_places[:count] + epoch * size)
        if not count:
            break
    times = np.concatenate(mistakes_by_epoch)
    return _Training(signs, order, start, weights, times, len(mistakes_by_epoch), not count)


class _BinaryPerceptron(NamedTuple):
    vectors: Array
    votes: Array
    mistakes: int
    margin: float


def _binary_perceptron(
    points: Array, training: _Training, options: PerceptronOptions, voted: bool
) -> _BinaryPerceptron:
    mistakes, margin = len(training.times), 0.0
    if training.is_separated:
        is_from_zero = not training.start.any()
        margin = _margin(points, training.signs, training.weights) if is_from_zero else NO_BOUND
    if not voted:
        return _BinaryPerceptron(training.weights[None], np.ones(1), mistakes, margin)
    # Each vector votes for as long as it lasted. A start at 0 errs at once, and has no vote.
    votes = np.diff(training.times, prepend=0, append=options.epochs * len(points))
    vectors = training.vectors(points, options.rate)
    first = 0 if votes[0] else 1
    return _BinaryPerceptron(vectors[first:], votes[first:], mistakes, margin)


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


def _starting_weights(table: Table, encoder: Encoder, options: PerceptronOptions) -> Array:
    if options.start is None:
        return np.zeros(len(encoder) + 1)
    start = np.array(options.start, float)
    if start.shape != (len(encoder) + 1,) or not np.isfinite(start).all():
        names = ", ".join([*encoder.names(table.schema), "bias"])
        raise ConceptLearnError(f"start takes {len(encoder) + 1} numbers, in this order: {names}.")
    return start


def _trainings(
    table: Table, encoder: Encoder, points: Array, options: PerceptronOptions
) -> list[_Training]:
    start = _starting_weights(table, encoder, options)
    order = np.arange(len(table))
    if options.seed is not None:
        np.random.default_rng(options.seed).shuffle(order)

    def train(code: int) -> _Training:
        return _train(points, np.where(table.labels == code, 1.0, -1.0), order, start, options)

    codes = range(1, table.schema.target.other_code)
    return in_parallel(train, codes[1:] if len(codes) == 2 else codes, len(table))


def _learn(problem: Problem, options: PerceptronOptions, voted: bool) -> Perceptron:
    problem.need_classes("a perceptron")
    table = problem.table
    encoder = fit_encoder(table, options.scale)
    points = encoder.encode(table)
    finish = partial(_binary_perceptron, points, options=options, voted=voted)
    machines = in_parallel(finish, _trainings(table, encoder, points, options), len(table))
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


def _worked(
    problem: Problem, options: PerceptronOptions, model: Perceptron, exercise: Exercise
) -> Iterator[Block]:
    from conceptlearn.statistical.worked_perceptron import epoch_tables, training_rule

    table, encoder = problem.table, model.encoder
    working.need_few_examples(table)
    working.need_at_most(
        MAX_WORKED_FEATURES, len(encoder), "features", "Leave some attributes out."
    )
    points = encoder.encode(table)
    trainings = _trainings(table, encoder, points, options)
    rows = len(table) * sum(training.epochs for training in trainings)
    working.need_at_most(MAX_WORKED_ROWS, rows, "visits to an example", "Lower epochs.")
    yield from training_rule(list(encoder.names(table.schema)), options.rate, trainings[0].start)
    yield from working.units(encoder, options.scale)
    if options.seed is not None:
        yield paragraph("The examples are shuffled once. To keep their order, set seed=none.")
    for label, run in zip(model.labels, trainings, strict=True):
        vectors = run.vectors(points, options.rate)
        yield from epoch_tables(
            show(label), points, run.signs, run.order, run.times, vectors, run.epochs
        )
    if len(model.vectors) > len(trainings):
        yield paragraph("Each of these weight vectors has a vote for each example that it lasted.")
    yield from exercise.result(model)


perceptron = Learner(
    "A line that is corrected at each mistake.",
    PerceptronOptions,
    partial(_learn, voted=False),
    worked=_worked,
    restore=Perceptron.restore,
)
voted_perceptron = Learner(
    "A vote of all the lines that a perceptron went through.",
    PerceptronOptions,
    partial(_learn, voted=True),
    worked=_worked,
    restore=Perceptron.restore,
)
