"""k-means, by Lloyd's algorithm from given centres or from k-means++ starts."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from conceptlearn.data.table import Array, Table
from conceptlearn.model.blocks import Block, Heading, paragraph
from conceptlearn.model.learner import Exercise, Learner, Problem
from conceptlearn.model.options import option
from conceptlearn.statistical import working
from conceptlearn.statistical.clusters import CentroidClustering, require_enough_rows
from conceptlearn.statistical.encoder import Encoder, EncodingOptions, fit_encoder
from conceptlearn.statistical.starts import cluster_count, starting_points

# Restarts avoid poor local optima but multiply the time, so large tables get one start. Both
# numbers are chosen defaults.
MAX_ROWS_FOR_RESTARTS = 10_000
RESTARTS = 10
# scikit-learn's default. Large tables stop when the centres move less, and small ones when no
# example changes its cluster.
TOLERANCE = 1e-4
# A later start wins only if its sum of squares is below this share of the best: not by rounding.
IMPROVEMENT = 1 - 1e-9


@dataclass(frozen=True)
class KMeansOptions(EncodingOptions):
    k: int | None = option(
        None, "how many clusters; else as many as start has, or 3", least=1, most=10_000
    )
    seed: int = option(0, "fixes the start", most=2**32 - 1)
    start: Sequence[float] | None = option(None, "the first centres, as in [[1, 2], [5, 6]]")
    iterations: int = option(300, "the most rounds", least=1)


class _Run(NamedTuple):
    start: Array
    fitted: Any


def start_count(points: Array) -> int:
    return RESTARTS if len(points) <= MAX_ROWS_FOR_RESTARTS else 1


def _lloyd(points: Array, start: Array, iterations: int) -> Any:
    """scikit-learn's KMeans, fitted from these centres."""
    from sklearn.cluster import KMeans

    is_small = len(points) <= working.MAX_EXAMPLES
    # Without a copy, the points come back rounded, and a second run could break ties otherwise.
    settings = {"tol": 0 if is_small else TOLERANCE, "copy_x": is_small}
    with warnings.catch_warnings(action="ignore"):  # About fewer different points than clusters.
        return KMeans(len(start), init=start, n_init=1, max_iter=iterations, **settings).fit(points)


def _best_run(table: Table, encoder: Encoder, points: Array, options: KMeansOptions) -> _Run:
    from sklearn.cluster import kmeans_plusplus

    k = cluster_count(options.k, options.start)
    if options.start is not None:
        starts = [encoder.scaled(starting_points(options.start, encoder, table.schema))]
    else:
        random = np.random.RandomState(options.seed)
        draws = (
            kmeans_plusplus(points, k, random_state=random) for _ in range(start_count(points))
        )
        starts = [centres for centres, _ in draws]
    best, *others = (_Run(start, _lloyd(points, start, options.iterations)) for start in starts)
    for run in others:
        if run.fitted.inertia_ < IMPROVEMENT * best.fitted.inertia_:
            best = run
    return best


def _learn(problem: Problem, options: KMeansOptions) -> CentroidClustering:
    table = problem.table
    require_enough_rows(table, cluster_count(options.k, options.start))
    encoder = fit_encoder(table, options.scale, centre=True)
    points = encoder.encode(table)
    fitted = _best_run(table, encoder, points, options).fitted
    return CentroidClustering.of(
        table.schema, encoder, points, fitted.labels_, fitted.cluster_centers_
    )


def _first_labels(points: Array, start: Array) -> Array:
    """The library's first assignment. It centres the points, which decides how ties round."""
    fitted, mean = _lloyd(points, start, 1), points.mean(axis=0)
    fitted.cluster_centers_ = np.ascontiguousarray(start - mean)
    return np.asarray(fitted.predict(points - mean))


def _worked(
    problem: Problem, options: KMeansOptions, model: CentroidClustering, exercise: Exercise
) -> Iterator[Block]:
    """Each step is the winning run again, stopped after that many iterations."""
    from conceptlearn.statistical.worked_kmeans import Assignment, kmeans_solution

    table, encoder = problem.table, model.encoder
    working.need_small_clustering(table, cluster_count(options.k, options.start), len(encoder))
    points = encoder.encode(table)
    start, fitted = _best_run(table, encoder, points, options)
    shown = min(fitted.n_iter_, working.ITERATIONS_SHOWN)
    stops = (_lloyd(points, start, iterations) for iterations in range(1, shown + 1))
    steps = [Assignment(start, _first_labels(points, start))]
    steps += [Assignment(stop.cluster_centers_, stop.labels_) for stop in stops]
    yield from working.numbered_examples(table)
    yield from working.units(encoder, options.scale)
    yield Heading("Start")
    if options.start is None:
        yield paragraph(f"This is the best of {RESTARTS} random starts. For your own, set start.")
    last = Assignment(fitted.cluster_centers_, fitted.labels_)
    yield from kmeans_solution(table, encoder, steps, last, fitted.n_iter_ - shown)
    yield from exercise.result(model)


kmeans = Learner(
    "k clusters, each around its mean.",
    KMeansOptions,
    _learn,
    worked=_worked,
    supervised=False,
    restore=CentroidClustering.restore,
)
