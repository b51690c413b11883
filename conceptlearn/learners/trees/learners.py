"""The learners of single trees."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from conceptlearn.data.identifiers import certain_identifiers, without_identifiers
from conceptlearn.data.table import Array, Table
from conceptlearn.learners.holdout import held_out
from conceptlearn.learners.registry import Learner, Problem
from conceptlearn.learners.trees import gains, pruning
from conceptlearn.learners.trees.grower import grow
from conceptlearn.learners.trees.layout import lay_out
from conceptlearn.learners.trees.options import Id3Options, TreeOptions
from conceptlearn.learners.trees.rule_pruning import pruned_rules
from conceptlearn.models.model import Model
from conceptlearn.models.tree import Tree


class _Examples(NamedTuple):
    table: Table
    weights: Array | None  # 0 for the rows that are kept back
    kept_back: Array  # the weights of just those


def _examples(problem: Problem, options: Id3Options) -> _Examples:
    table, weights = options.weighed(problem.table)
    is_textbook = not isinstance(options, TreeOptions)
    table = without_identifiers(table, certain_identifiers(table) if is_textbook else None)
    if options.prune != "reduced_error":
        return _Examples(table, weights, np.empty(0))
    weights = np.ones(len(table)) if weights is None else weights
    kept_back = held_out(options.holdout, options.seed, table.labels, weights == 0)
    return _Examples(table, weights * ~kept_back, weights * kept_back)


def _tree(examples: _Examples, options: Id3Options) -> Tree:
    table, weights, kept_back = examples
    tree = grow(table, lay_out(table, weights), options.settings(table))
    if isinstance(options, TreeOptions):
        tree = replace(tree, shows_empty_branches=False)
    if options.prune == "reduced_error":
        tree = pruning.by_held_out_errors(tree, table.take(kept_back > 0), kept_back[kept_back > 0])
    elif options.prune == "error_based":
        tree = pruning.by_error_estimate(tree, table, weights, options.confidence_for(table))
    if weights is None or np.isin(weights, (0, 1)).all():
        return tree
    return tree.with_rows_counted(table.take(weights > 0))


def _learn(problem: Problem, options: Id3Options) -> Model:
    if options.prune != "rules":
        return _tree(_examples(problem, options), options)
    problem.need_classes("prune(rules)")
    table, weights, _ = examples = _examples(problem, options)
    return pruned_rules(_tree(examples, options), table, weights, options.confidence_for(table))


def _trace(problem: Problem, options: Id3Options, model: Model) -> Iterator[gains.NodeScored]:
    table, weights, _ = examples = _examples(problem, options)
    tree = model if isinstance(model, Tree) else _tree(examples, options)
    if weights is not None:
        table, weights = table.take(weights > 0), weights[weights > 0]
    return gains.trace(table, options.settings(table), tree, weights)


id3 = Learner("Quinlan's decision tree: by information gain, unpruned.", Id3Options, _learn, _trace)
tree = Learner(
    "A pruned decision tree for real data: classes or numbers.", TreeOptions, _learn, _trace
)
