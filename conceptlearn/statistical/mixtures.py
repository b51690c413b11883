"""Mixture models, fitted by expectation maximization (EM)."""

import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal, NamedTuple

import numpy as np

from conceptlearn.data.identifiers import without_identifiers
from conceptlearn.data.table import Array, Table
from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.terms import Struct, Term, struct
from conceptlearn.model.blocks import Block, Heading, paragraph
from conceptlearn.model.learner import Exercise, Learner, Problem, Step
from conceptlearn.model.options import option
from conceptlearn.statistical import working
from conceptlearn.statistical.bayes import NaiveBayes, estimate_parameters, normalise_logs
from conceptlearn.statistical.clusters import Clustering, order_of_appearance, require_enough_rows
from conceptlearn.statistical.encoder import fit_encoder, round_significant
from conceptlearn.statistical.starts import cluster_count, starting_points

# EM stops when the log-likelihood rises by less than this for each example. A chosen default.
TOLERANCE = 1e-5
# Restarts avoid poor local optima but multiply the time, so large tables get one start. Both
# numbers are chosen defaults.
MAX_ROWS_FOR_RESTARTS = 5_000
RESTARTS = 5
# Restarts whose log-likelihoods agree to this many decimals tie, and the first wins.
LIKELIHOOD_DECIMALS = 6
# The share of an example's first responsibility that is spread over all clusters, so that no value
# starts with probability 0. A chosen default.
INITIAL_SMOOTHING = 0.1
# Clusters are numbered by their first appearance in this many rows, which saves a full pass.
ROWS_FOR_CLUSTER_ORDER = 2_000


@dataclass(eq=False, repr=False)
class Mixture(Clustering):
    """A mixture of naive Bayes components, or of Gaussians with full covariances.

    `figures` is laid out as in `NaiveBayes`. `correlations` has a matrix for each Gaussian, and is
    empty if the attributes are independent within a cluster.
    """

    figures: Array
    correlations: Array
    likelihoods: Array  # the log-likelihood of the examples, at each iteration
    noun = "a mixture"

    @cached_property
    def naive_bayes(self) -> NaiveBayes:
        """The mixture without its correlations, with the clusters as classes."""
        return NaiveBayes(replace(self.schema, target=self.outcomes), self.sizes, self.figures, 0.0)

    @property
    def reads(self) -> Collection[int]:
        return self.naive_bayes.reads

    def _log_joint(self, table: Table) -> Array:
        logs = self.naive_bayes.log_joint(table)
        if not (self.correlations.size and len(table)):
            return logs
        points = np.column_stack(table.columns)
        means, variances = np.array(self.naive_bayes.attribute_parameters).transpose(1, 2, 0)
        for rows, known in _group_by_missing_pattern(points):
            for cluster, correlation in enumerate(self.correlations):
                scores = (points[rows] - means[cluster]) / np.sqrt(variances[cluster])
                logs[rows, cluster] += _log_density_correction(
                    scores[:, known], correlation[known][:, known]
                )
        return logs

    def predict(self, table: Table) -> Array:
        return np.asarray(self._log_joint(table).argmax(axis=1) + 1)

    def probabilities(self, table: Table) -> Array:
        return normalise_logs(self._log_joint(table))[0]

    def reasons(self, table: Table) -> Iterator[list[Struct]]:
        for shares in self.probabilities(table):
            pairs = zip(self.outcomes.values, shares, strict=True)
            yield [struct("membership", name, round_significant(share)) for name, share in pairs]

    def summary(self) -> list[str | list[str]]:
        last, iterations = self.likelihoods[-1], len(self.likelihoods)
        progress = f"Log-likelihood {last:.6g} after {iterations} iterations."
        return [*self.naive_bayes.summary(), progress]

    def details(self, examples: Table) -> list[Term]:
        steps = enumerate(self.likelihoods, 1)
        return [struct("log_likelihood", n, float(value)) for n, value in steps]

    def reorder_clusters(self, order: Array) -> Mixture:
        correlations = self.correlations[order] if self.correlations.size else self.correlations
        sizes, figures = self.sizes[order], self.figures[:, order]
        return Mixture(self.schema, sizes, figures, correlations, self.likelihoods)


def _group_by_missing_pattern(points: Array) -> Iterator[tuple[Array | slice, Array | slice]]:
    """Group the rows by which values are missing. Yield the rows and their known columns."""
    is_known = ~np.isnan(points)
    if is_known.all():
        yield slice(None), slice(None)
        return
    patterns, groups = np.unique(is_known, axis=0, return_inverse=True)
    for group, columns in enumerate(patterns):
        yield groups.ravel() == group, columns


def _log_density_correction(scores: Array, correlation: Array) -> Array:
    """The log density of z-scores with these correlations, minus that with none."""
    excess = np.linalg.inv(correlation) - np.eye(len(correlation))
    added: Array = ((scores @ excess) * scores).sum(axis=1) + np.linalg.slogdet(correlation)[1]
    return added / -2


@dataclass(frozen=True)
class EmOptions:
    k: int | None = option(
        None, "how many clusters; else as many as start has, or 3", least=1, most=10_000
    )
    mixture: Literal["gaussian", "independent"] | None = option(
        None, "else gaussian if all cells are numbers"
    )
    iterations: int = option(200, "the most rounds", least=1)
    seed: int = option(0, "fixes the start", most=2**32 - 1)
    start: Sequence[float] | None = option(None, "the first means, as in [[1, 2], [5, 6]]")
    deviation: float | None = option(
        None, "the first standard deviation, with start; else each attribute's own", least=1e-12
    )


class Iteration(NamedTuple):
    """An E step's responsibilities, with a row for each example, and the M step's mixture."""

    responsibilities: Array
    model: Mixture


class _Run(NamedTuple):
    """EM from one start. `fit` gives the mixture after at most so many iterations.

    `start` gives the first mixture, or else the first responsibilities.
    """

    fit: Callable[[int], Mixture]
    start: Callable[[], Mixture | Array]
    model: Mixture


def _learn(problem: Problem, options: EmOptions) -> Mixture:
    table = without_identifiers(problem.table)
    model = _best_run(table, options).model
    return model.reorder_clusters(_cluster_order(table, model))


def _cluster_order(table: Table, model: Mixture) -> Array:
    labels = model.predict(table.take(slice(ROWS_FOR_CLUSTER_ORDER))) - 1
    return order_of_appearance(labels, len(model.sizes))


def _best_run(table: Table, options: EmOptions) -> _Run:
    k = cluster_count(options.k, options.start)
    require_enough_rows(table, max(k, 2))
    pairs = zip(table.schema.attributes, table.columns, strict=True)
    all_numbers = not any(a.is_coded or np.isnan(column).any() for a, column in pairs)
    if options.mixture == "gaussian" and not all_numbers:
        raise ConceptLearnError(
            "a Gaussian mixture needs a number in every cell. Set mixture=independent, or name"
            " columns of 0 and 1 with --numeric."
        )
    given = _given_mixture(table, options)
    starts = RESTARTS if len(table) <= MAX_ROWS_FOR_RESTARTS and not given else 1
    if all_numbers and options.mixture != "independent":
        random = np.random.RandomState(options.seed)
        runs = (_gaussian_run(table, k, options.iterations, given, random) for _ in range(starts))
    else:
        runs = (_independent_run(table, k, options, given, start) for start in range(starts))
    return max(runs, key=lambda run: round(run.model.likelihoods[-1], LIKELIHOOD_DECIMALS))


def _given_mixture(table: Table, options: EmOptions) -> Mixture | None:
    """Equally likely clusters around the user's means, without correlations."""
    if options.start is None:
        if options.deviation:
            raise ConceptLearnError("deviation goes with start. Give the first means too.")
        return None
    encoder = fit_encoder(table, scale=True)
    if any(a.is_coded for a in table.schema.attributes) or len(encoder) < len(table.columns):
        raise ConceptLearnError(
            "start gives means, so every attribute must be a number. Leave the others out, or"
            " choose a start with seed."
        )
    means = starting_points(options.start, encoder, table.schema)
    variances = np.broadcast_to((options.deviation or 1 / encoder.factors) ** 2, means.shape)
    sizes = np.full(len(means), len(table) / len(means))
    return Mixture(table.schema, sizes, _figures(means, variances), np.empty(0), np.empty(0))


def _figures(means: Array, variances: Array) -> Array:
    return np.stack([means.T, variances.T], axis=1).reshape(-1, len(means))


def _gaussian_run(
    table: Table, k: int, iterations: int, given: Mixture | None, random: np.random.RandomState
) -> _Run:
    unused = deepcopy(random)

    def fit(most: int) -> Mixture:
        return _fit_gaussian_mixture(table, k, most, given, deepcopy(unused))

    model = _fit_gaussian_mixture(table, k, iterations, given, random)
    return _Run(fit, lambda: given or fit(0), model)


def _fit_gaussian_mixture(
    table: Table, k: int, iterations: int, given: Mixture | None, random: np.random.RandomState
) -> Mixture:
    """Run scikit-learn's EM on z-scores, and convert the result to the attributes' units."""
    from sklearn.mixture import GaussianMixture

    encoder = fit_encoder(table, scale=True)
    mixture = GaussianMixture(k, max_iter=iterations, random_state=random)
    if given:
        means, variances = np.array(given.naive_bayes.attribute_parameters).transpose(1, 2, 0)
        mixture.set_params(
            weights_init=given.naive_bayes.priors,
            means_init=encoder.scaled(means),
            precisions_init=np.array([np.diag(1 / own / encoder.factors**2) for own in variances]),
        )
    with warnings.catch_warnings(action="ignore"):  # The summary shows how far it got.
        mixture.fit(encoder.encode(table))
    deviations = np.sqrt(np.diagonal(mixture.covariances_, axis1=1, axis2=2))
    figures = _figures(encoder.unscaled(mixture.means_), (deviations / encoder.factors) ** 2)
    correlations = mixture.covariances_ / deviations[:, :, None] / deviations[:, None, :]
    likelihoods = (np.array(mixture.lower_bounds_) + np.log(encoder.factors).sum()) * len(table)
    return Mixture(table.schema, mixture.weights_ * len(table), figures, correlations, likelihoods)


def _independent_run(
    table: Table, k: int, options: EmOptions, given: Mixture | None, start: int
) -> _Run:
    if given:
        first = np.ascontiguousarray(given.probabilities(table).T)
    else:
        first = _initial_responsibilities(table, k, np.random.default_rng([options.seed, start]))
    fit = partial(_fit_naive_bayes_mixture, table, first)
    return _Run(fit, lambda: given or first.T, fit(options.iterations))


def _fit_naive_bayes_mixture(table: Table, responsibilities: Array, iterations: int) -> Mixture:
    """Run EM once, for attributes that are independent within each cluster."""
    likelihoods = []
    for iteration in range(iterations):
        # M step: the parameters that are most likely, given the responsibilities.
        figures = estimate_parameters(table, responsibilities, len(responsibilities))
        model = Mixture(
            table.schema, responsibilities.sum(axis=1), figures, np.empty(0), np.empty(0)
        )
        # E step: each cluster's responsibility for each example, given the parameters.
        shares, logs = normalise_logs(model.naive_bayes.log_joint(table))
        responsibilities = np.ascontiguousarray(shares.T)
        likelihoods.append(logs.sum())
        if iteration and likelihoods[-1] - likelihoods[-2] < TOLERANCE * len(table):
            break
    return replace(model, likelihoods=np.array(likelihoods))


def _initial_responsibilities(table: Table, k: int, random: np.random.Generator) -> Array:
    """Assign each example mostly to the nearest of k seeds, which k-means++ chooses.

    Uniform responsibilities would not do, because they are a fixed point of EM.
    """
    from sklearn.cluster import kmeans_plusplus
    from sklearn.metrics import pairwise_distances_argmin

    points = fit_encoder(table, scale=True).encode(table)
    starts, _ = kmeans_plusplus(points, k, random_state=int(random.integers(2**32)))
    is_nearest = pairwise_distances_argmin(points, starts) == np.arange(k)[:, None]
    floor = INITIAL_SMOOTHING / k
    return np.where(is_nearest, 1 - INITIAL_SMOOTHING + floor, floor)


def _trace(problem: Problem, options: EmOptions, model: Mixture) -> Iterator[Step]:
    steps = enumerate(model.likelihoods, 1)
    yield Step([f"Iteration {n}: log-likelihood {value:.4f}" for n, value in steps])


def _worked(
    problem: Problem, options: EmOptions, model: Mixture, exercise: Exercise
) -> Iterator[Block]:
    """Each step is the winning run again, stopped after that many iterations."""
    from conceptlearn.statistical.worked_mixtures import em_solution

    table = without_identifiers(problem.table)
    parameters = len(model.figures) + model.correlations.size // (2 * len(model.sizes))
    working.need_small_clustering(table, len(model.sizes), parameters)
    run = _best_run(table, options)
    start = run.start()
    responsibilities = start.probabilities(table) if isinstance(start, Mixture) else start
    steps = []
    for iterations in range(1, min(len(model.likelihoods), working.ITERATIONS_SHOWN) + 1):
        steps.append(Iteration(responsibilities, run.fit(iterations)))
        responsibilities = steps[-1].model.probabilities(table)
    yield from working.numbered_examples(problem.table)
    yield Heading("Start")
    if options.start is None:
        yield paragraph(f"This is the best of {RESTARTS} random starts. Set start to give means.")
    first = start if isinstance(start, Mixture) else None
    yield from em_solution(first, steps, _cluster_order(table, run.model), model)
    yield from exercise.result(model)


em = Learner(
    "Soft clusters, by expectation maximization.",
    EmOptions,
    _learn,
    _trace,
    _worked,
    supervised=False,
    restore=Mixture.restore,
)
