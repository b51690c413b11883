"""Breiman's random forest: bagged trees, each split chosen from a random sample of attributes."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from conceptlearn.data.identifiers import without_identifiers
from conceptlearn.data.table import Array, Table
from conceptlearn.model.holdout import agreement
from conceptlearn.model.learner import Learner, Problem
from conceptlearn.parallel import run_jobs
from conceptlearn.trees.forest_model import Forest
from conceptlearn.trees.grower import grow, kernel_for, work_to_grow
from conceptlearn.trees.layout import Layout, lay_out, with_weights
from conceptlearn.trees.nodes import RowBlock
from conceptlearn.trees.options import UNLIMITED, ForestOptions
from conceptlearn.trees.tree import Tree
from conceptlearn.trees.workspace import Settings

# Larger jobs have less overhead, and smaller ones balance better over the cores. Chosen default.
TREES_PER_JOB = 5
# Threads pay only when a tree spends most of its time in the kernel. Chosen default.
MIN_ROWS_FOR_TREE_THREADS = 3_000
# A regression forest samples a third of the attributes, as R's randomForest does.
REGRESSION_SAMPLE_DIVISOR = 3
# A rough guess at the work of one tree, as a share of that with all rows and attributes.
WORK_SHARE_PER_TREE = 0.5


class _SharedInputs(NamedTuple):
    """What all the trees share."""

    table: Table
    layout: Layout
    block: RowBlock
    settings: Settings
    weights: Array | None


def _learn(problem: Problem, options: ForestOptions) -> Forest:
    table, weights = options.example_weights(problem.table)
    table = without_identifiers(table)
    count, is_coded = len(table.columns), table.schema.target.is_coded
    default_sampled = math.isqrt(count) if is_coded else count // REGRESSION_SAMPLE_DIVISOR
    sampled = options.attributes or max(1, default_sampled)
    settings, layout = options.settings(table)._replace(sampled=sampled), lay_out(table)
    kernel_for(layout, options.trees * work_to_grow(layout) * WORK_SHARE_PER_TREE)
    seeds = [(options.seed, number) for number in range(options.trees)]
    batches = (seeds[n : n + TREES_PER_JOB] for n in range(0, len(seeds), TREES_PER_JOB))
    shared = _SharedInputs(table, layout, RowBlock.of(table, range(count)), settings, weights)
    jobs = [(shared, batch) for batch in batches]
    trees, all_votes = [], np.zeros((len(table), layout.width))
    threads = len(table) >= MIN_ROWS_FOR_TREE_THREADS
    for grown, votes in run_jobs(_grow_batch, jobs, "trees", threads):
        trees += grown
        all_votes += votes
    return Forest(table.schema, trees, _out_of_bag_score(table, all_votes))


def _grow_batch(
    shared: _SharedInputs, seeds: Iterable[tuple[int, int]]
) -> tuple[list[Tree], Array]:
    """Grow a tree on a bootstrap sample for each seed. Also returns the summed out-of-bag votes."""
    table, layout, block, settings, weights = shared
    trees, votes = [], np.zeros((len(table), layout.width))
    rows = np.arange(len(table)) if weights is None else np.flatnonzero(weights)
    for seed in seeds:
        random = np.random.default_rng(seed)
        draws = np.bincount(random.choice(rows, len(rows)), minlength=len(table))
        bootstrap = with_weights(layout, draws if weights is None else draws * weights)
        tree_settings = settings._replace(seed=int(random.integers(UNLIMITED)))
        tree = grow(table, bootstrap, tree_settings, cores=1)
        trees.append(tree)
        out_of_bag = np.flatnonzero(draws == 0)
        # In-bag rows point past the last node, at a vote of zero.
        reached = np.full(len(table), len(tree.nodes))
        reached[out_of_bag] = tree.route_block(block, out_of_bag)
        abstention = np.zeros((1, layout.width))
        votes += np.concatenate([tree.distributions, abstention]).take(reached, axis=0)
    return trees, votes


def _out_of_bag_score(table: Table, votes: Array) -> float | None:
    """The accuracy, or for a numeric target R squared, of the out-of-bag votes."""
    is_coded = table.schema.target.is_coded
    has_votes = votes.any(axis=1)
    votes, labels = votes[has_votes], table.labels[has_votes]
    if not len(labels) or not (is_coded or labels.var()):
        return None
    answers = votes.argmax(axis=1) + 1 if is_coded else votes[:, 1] / votes[:, 0]
    return agreement(labels, answers, is_coded)


forest = Learner(
    "Many unpruned trees that vote: accurate, but not for reading.",
    ForestOptions,
    _learn,
    restore=Forest.restore,
)
