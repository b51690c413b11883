"""The learners `id3` and `tree`, which grow one tree and may then prune it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from conceptlearn.data.identifiers import certain_identifiers, without_identifiers
from conceptlearn.data.table import Array, Table
from conceptlearn.errors import ConceptLearnError
from conceptlearn.model.blocks import Block
from conceptlearn.model.holdout import held_out
from conceptlearn.model.learner import NO_WORKED_SOLUTION, Exercise, Learner, Problem, Step
from conceptlearn.model.model import Model
from conceptlearn.trees import gains, pruning
from conceptlearn.trees.grower import grow
from conceptlearn.trees.layout import lay_out
from conceptlearn.trees.options import Id3Options, TreeOptions
from conceptlearn.trees.rule_pruning import prune_as_rules
from conceptlearn.trees.trace import node_lines
from conceptlearn.trees.tree import Tree


class _Examples(NamedTuple):
    table: Table
    weights: Array | None  # 0 for the rows of the holdout set
    holdout_weights: Array  # 0 for all other rows; empty if there is no holdout set


def _training_examples(problem: Problem, options: Id3Options) -> _Examples:
    table, weights = options.example_weights(problem.table)
    is_id3 = not isinstance(options, TreeOptions)
    table = without_identifiers(table, certain_identifiers(table) if is_id3 else None)
    if options.prune != "reduced_error":
        return _Examples(table, weights, np.empty(0))
    weights = np.ones(len(table)) if weights is None else weights
    is_held_out = held_out(options.holdout, options.seed, table.labels, weights == 0)
    return _Examples(table, weights * ~is_held_out, weights * is_held_out)


def _fit_tree(examples: _Examples, options: Id3Options) -> Tree:
    table, weights, holdout_weights = examples
    tree = grow(table, lay_out(table, weights), options.settings(table))
    if isinstance(options, TreeOptions):
        tree = replace(tree, shows_empty_branches=False)
    if options.prune == "reduced_error":
        held = holdout_weights > 0
        tree = pruning.prune_by_held_out_errors(tree, table.take(held), holdout_weights[held])
    elif options.prune == "error_based":
        tree = pruning.prune_by_error_estimate(tree, table, weights, options.confidence_for(table))
    if weights is None or np.isin(weights, (0, 1)).all():
        return tree
    return tree.with_rows_counted(table.take(weights > 0))


def _learn(problem: Problem, options: Id3Options) -> Model:
    if options.prune != "rules":
        return _fit_tree(_training_examples(problem, options), options)
    problem.need_classes("prune(rules)")
    table, weights, _ = examples = _training_examples(problem, options)
    unpruned = _fit_tree(examples, options)
    return prune_as_rules(unpruned, table, weights, options.confidence_for(table))


def scored_nodes(problem: Problem, options: Id3Options, model: Model) -> Iterator[gains.ScoredNode]:
    table, weights, _ = examples = _training_examples(problem, options)
    tree = model if isinstance(model, Tree) else _fit_tree(examples, options)
    if weights is not None:
        table, weights = table.take(weights > 0), weights[weights > 0]
    return gains.trace(table, options.settings(table), tree, weights)


def _trace(problem: Problem, options: Id3Options, model: Model) -> Iterator[Step]:
    return (Step(node_lines(node)) for node in scored_nodes(problem, options, model))


def _worked(
    problem: Problem, options: Id3Options | None, model: Model, exercise: Exercise
) -> Iterator[Block]:
    from conceptlearn.trees.worked import worked_node

    if not (options and model.outcomes.is_coded and options == Id3Options()):
        raise ConceptLearnError(NO_WORKED_SOLUTION)
    for node in scored_nodes(problem, options, model):
        yield from worked_node(node)
    yield from exercise.result(model)


id3 = Learner(
    "Quinlan's decision tree: by information gain, unpruned.", Id3Options, _learn, _trace, _worked
)
tree = Learner(
    "A pruned decision tree for real data: classes or numbers.", TreeOptions, _learn, _trace
)
