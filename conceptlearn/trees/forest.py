"""A random forest: each tree has its own draw of the rows, and each split of the attributes."""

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
from conceptlearn.trees.layout import Layout, lay_out, reweighted
from conceptlearn.trees.nodes import RowBlock
from conceptlearn.trees.options import UNLIMITED, ForestOptions
from conceptlearn.trees.tree import Tree
from conceptlearn.trees.workspace import Settings

TREES_IN_A_JOB = 5
ROWS_WORTH_A_THREAD_EACH = 3_000


class _Planting(NamedTuple):
    """What all the trees share."""

    table: Table
    layout: Layout
    block: RowBlock
    settings: Settings
    weights: Array | None


def _learn(problem: Problem, options: ForestOptions) -> Forest:
    table, weights = options.weighed(problem.table)
    table = without_identifiers(table)
    count, is_coded = len(table.columns), table.schema.target.is_coded
    sampled = options.attributes or max(1, math.isqrt(count) if is_coded else count // 3)
    settings, layout = options.settings(table)._replace(sampled=sampled), lay_out(table)
    kernel_for(layout, options.trees * work_to_grow(layout) / 2)
    seeds = [(options.seed, number) for number in range(options.trees)]
    batches = (seeds[n : n + TREES_IN_A_JOB] for n in range(0, len(seeds), TREES_IN_A_JOB))
    planting = _Planting(table, layout, RowBlock.of(table, range(count)), settings, weights)
    jobs = [(planting, batch) for batch in batches]
    trees, unseen = [], np.zeros((len(table), layout.width))
    threads = len(table) >= ROWS_WORTH_A_THREAD_EACH
    for grown, votes in run_jobs(_grow_some, jobs, "trees", threads):
        trees += grown
        unseen += votes
    return Forest(table.schema, trees, _out_of_bag(table, unseen))


def _grow_some(planting: _Planting, seeds: Iterable[tuple[int, int]]) -> tuple[list[Tree], Array]:
    """Some trees, and their summed opinions of the rows that each did not see."""
    table, layout, block, settings, weights = planting
    trees, votes = [], np.zeros((len(table), layout.width))
    rows = np.arange(len(table)) if weights is None else np.flatnonzero(weights)
    for seed in seeds:
        random = np.random.default_rng(seed)
        draws = np.bincount(random.choice(rows, len(rows)), minlength=len(table))
        drawn = reweighted(layout, draws if weights is None else draws * weights)
        tree = grow(table, drawn, settings._replace(seed=int(random.integers(UNLIMITED))), cores=1)
        trees.append(tree)
        unseen, resting = np.flatnonzero(draws == 0), np.full(len(table), len(tree.nodes))
        resting[unseen] = tree.resting(block, unseen)
        abstention = np.zeros((1, layout.width))
        votes += np.concatenate([tree.opinions, abstention]).take(resting, axis=0)
    return trees, votes


def _out_of_bag(table: Table, votes: Array) -> float | None:
    """The accuracy, or for numbers R squared, of the trees that did not see each row."""
    is_coded = table.schema.target.is_coded
    judged = votes.any(axis=1)
    votes, labels = votes[judged], table.labels[judged]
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
