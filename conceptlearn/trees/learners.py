"""The learners `id3` and `tree`, which grow one tree and may then prune it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from conceptlearn.data.identifiers import certain_identifiers, without_identifiers
from conceptlearn.data.table import Array, Table
from conceptlearn.errors import ConceptLearnError, notify
from conceptlearn.model.blocks import Block, Verbatim, paragraph
from conceptlearn.model.holdout import held_out
from conceptlearn.model.learner import Exercise, Learner, Problem, Step
from conceptlearn.model.model import Model
from conceptlearn.trees import gains, pruning
from conceptlearn.trees.description_length import count_cuts, description_lengths
from conceptlearn.trees.grower import grow
from conceptlearn.trees.layout import lay_out
from conceptlearn.trees.options import Id3Options, TreeOptions
from conceptlearn.trees.rule_pruning import prune_as_rules
from conceptlearn.trees.smoothing import smoothed
from conceptlearn.trees.trace import node_lines
from conceptlearn.trees.tree import Tree
from conceptlearn.trees.workspace import Settings

# So few rows can hardly pay for any test, so they are pruned by errors, and a textbook's table
# still gives a tree. Chosen default.
TINY_TABLE_ROWS = 20


class _Examples(NamedTuple):
    table: Table
    weights: Array | None  # 0 for the rows of the holdout set
    holdout_weights: Array  # 0 for all other rows; empty if there is no holdout set
    class_costs: tuple[float, ...] = ()  # empty unless smoothing or a validation table needs them
    by_bits: bool = False  # whether the tree is pruned by description length

    @property
    def rows(self) -> int:
        """How many rows the tree grows on."""
        return len(self.table) if self.weights is None else int(np.count_nonzero(self.weights))


def _is_tiny(table: Table, weights: Array | None) -> bool:
    return bool((len(table) if weights is None else weights.sum()) <= TINY_TABLE_ROWS)


def _training_examples(problem: Problem, options: Id3Options) -> _Examples:
    table, weights = options.example_weights(problem.table)
    class_costs: tuple[float, ...] = ()
    row_weights = options.row_weights(problem.table)[1] if options.class_weights else weights
    by_bits = options.prunes_by_bits(table) and not _is_tiny(table, row_weights)
    if by_bits:
        # A costly row is no more evidence than a cheap one, so costs wait for the decisions.
        weights, class_costs = row_weights, options.class_costs(table, row_weights)
    elif options.validation is not None:
        class_costs = options.class_costs(table, row_weights)
    is_id3 = not isinstance(options, TreeOptions)
    table = without_identifiers(table, certain_identifiers(table) if is_id3 else None)
    if options.prune != "reduced_error" or options.validation is not None:
        return _Examples(table, weights, np.empty(0), class_costs, by_bits)
    weights = np.ones(len(table)) if weights is None else weights
    is_held_out = held_out(options.holdout, options.seed, table.labels, weights == 0)
    return _Examples(table, weights * ~is_held_out, weights * is_held_out)


def _settings(examples: _Examples, options: Id3Options) -> Settings:
    """The kernels know only weights, so `min_support` reaches them as rows of the mean weight."""
    settings, weights = options.settings(examples.table), examples.weights
    mean_weight = 1.0 if weights is None else float(weights.sum()) / max(examples.rows, 1)
    least = options.min_rows(examples.rows) * mean_weight
    return settings._replace(min_leaf=max(settings.min_leaf, least))


def _grow_tree(examples: _Examples, options: Id3Options) -> tuple[Tree, pruning.Costs | None]:
    """The tree before it is pruned, and the costs by which it will be."""
    table, weights, holdout_weights, class_costs, by_bits = examples
    is_id3 = not isinstance(options, TreeOptions)
    layout = lay_out(table, weights)
    cuts = count_cuts(table, layout) if by_bits else None
    tree = grow(table, layout, _settings(examples, options), midpoints=is_id3)
    del layout  # It is as large as the table.
    tree = replace(
        tree,
        shows_empty_branches=is_id3 and tree.shows_empty_branches,
        shows_disjunctions=options.impure_leaves == "disjunction",
    )
    if min_rows := options.min_rows(examples.rows):
        tree = pruning.prune_small_leaves(tree, min_rows)
    if cuts is not None:
        return tree, description_lengths(tree, cuts)
    if options.validation is not None:
        from conceptlearn.trees.validation import read_validation

        rows = read_validation(options.validation, tree)
        return tree, pruning.held_out_errors(tree, rows, _error_costs(rows, class_costs))
    if options.prune == "reduced_error":
        held = holdout_weights > 0
        return tree, pruning.held_out_errors(tree, table.take(held), holdout_weights[held])
    if options.prune in ("error_based", "description_length"):
        return tree, pruning.estimated_errors(tree, table, weights, options.confidence_for(table))
    return tree, None


def _error_costs(rows: Table, class_costs: tuple[float, ...]) -> Array:
    """What it costs to get each row of a validation table wrong."""
    if not class_costs:
        return np.ones(len(rows))
    # A class that the training examples lack has a code beyond theirs.
    costs: Array = np.array([1, *class_costs, 1]).take(rows.labels, mode="clip")
    return costs


def _fit_tree(examples: _Examples, options: Id3Options) -> Tree:
    table, weights, _, class_costs, _ = examples
    tree, costs = _grow_tree(examples, options)
    if options.order and tree.nodes[0]["attribute"] != table.schema.position(options.order[0]):
        notify(
            f"the order begins with '{options.order[0]}', but no test of it is allowed at the root."
            " It needs two values, and a gain and branches as large as the learner asks for."
        )
    if costs is not None:
        tree = pruning.prune(tree, costs)
    if options.prunes_by_bits(table):
        tree = smoothed(tree, class_costs)
    if weights is None or np.isin(weights, (0, 1)).all():
        return tree
    return tree.with_rows_counted(table.take(weights > 0))


def _learn(problem: Problem, options: Id3Options) -> Model:
    if options.prune != "rules":
        return _fit_tree(_training_examples(problem, options), options)
    problem.need_classes("prune(rules)")
    table, weights, *_ = examples = _training_examples(problem, options)
    unpruned = _fit_tree(examples, options)
    return prune_as_rules(unpruned, table, weights, options.confidence_for(table))


def _recount(model: Model, tally: Array, _: Table, options: Id3Options) -> Model:
    if not isinstance(model, Tree):  # It was pruned as rules, which keep their classes.
        return model.decision_list().with_counts(tally, tally)
    # A node that only written examples reach has no rows in the table.
    totals = np.where(tally.any(axis=1, keepdims=True), tally, model.totals)
    costs = options.costs_for(model.outcomes, totals[0])
    counted = replace(model, totals=totals, rows=None, estimates=totals * costs if costs else None)
    return counted if model.estimates is None else smoothed(counted, costs)


def _scored_nodes(
    examples: _Examples, options: Id3Options, tree: Tree
) -> Iterator[gains.ScoredNode]:
    table, weights, *_ = examples
    if weights is not None:
        table, weights = table.take(weights > 0), weights[weights > 0]
    is_id3 = not isinstance(options, TreeOptions)
    return gains.trace(table, _settings(examples, options), tree, weights, midpoints=is_id3)


def scored_nodes(problem: Problem, options: Id3Options, model: Model) -> Iterator[gains.ScoredNode]:
    examples = _training_examples(problem, options)
    tree = model if isinstance(model, Tree) else _fit_tree(examples, options)
    return _scored_nodes(examples, options, tree)


def _trace(problem: Problem, options: Id3Options, model: Model) -> Iterator[Step]:
    return (Step(node_lines(node)) for node in scored_nodes(problem, options, model))


def _worked(
    problem: Problem, options: Id3Options | None, model: Model, exercise: Exercise
) -> Iterator[Block]:
    if options is None:
        raise ConceptLearnError("a model from a file has no steps to show. Learn it again.")
    if model.outcomes.is_coded:
        yield from _worked_steps(_training_examples(problem, options), options)
    else:  # Numbers have no entropy to work out.
        yield from (Verbatim(list(step.lines)) for step in _trace(problem, options, model))
    yield from exercise.result(model)


def _worked_steps(examples: _Examples, options: Id3Options) -> Iterator[Block]:
    from conceptlearn.trees.worked import worked_node
    from conceptlearn.trees.worked_pruning import worked_pruning, worked_rule_pruning

    grown, costs = _grow_tree(examples, options)
    settings, confidence = _settings(examples, options), options.confidence_for(examples.table)
    if len(held := np.flatnonzero(examples.holdout_weights) + 1):
        yield paragraph(f"Kept back for pruning: examples {', '.join(map(str, held))}.")
    if options.weights is not None or (options.class_weights and not examples.by_bits):
        yield paragraph("Each example counts as much as its weight.")
    for node in _scored_nodes(examples, options, grown):
        yield from worked_node(node, settings, midpoints=not isinstance(options, TreeOptions))
    if costs is not None:
        yield from worked_pruning(grown, costs, options, confidence)
    elif options.prune == "rules":
        yield from worked_rule_pruning(grown, examples.table, examples.weights, confidence)


id3 = Learner(
    "Quinlan's decision tree: by information gain, unpruned.",
    Id3Options,
    _learn,
    _trace,
    _worked,
    recount=_recount,
)
tree = Learner(
    "A pruned decision tree for real data: classes or numbers.",
    TreeOptions,
    _learn,
    _trace,
    _worked,
    recount=_recount,
)
