"""The impurity and each attribute's gain at a node, for traces, worked solutions and queries."""

from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Array, Table, ordinal_ranks
from conceptlearn.data.thresholds import thresholds_between
from conceptlearn.model.conditions import Test
from conceptlearn.trees.grower import kernel_for, new_root
from conceptlearn.trees.impurity import impurity_from, weight_and_terms
from conceptlearn.trees.keys import FLAG_BITS
from conceptlearn.trees.layout import lay_out
from conceptlearn.trees.tree import Tree
from conceptlearn.trees.workspace import GINI, UNUSABLE, Settings, new_workspace

# Gains are rounded to this many decimals, to hide floating-point error.
GAIN_DECIMALS = 14


class Gain(NamedTuple):
    """The best split on one attribute. `gain` is None if it cannot split the examples."""

    attribute: int
    gain: float | None
    split_information: float
    threshold: float | None

    @property
    def ratio(self) -> float:
        return self.gain / self.split_information if self.gain else 0.0


class ScoredNode(NamedTuple):
    """One step of a tree's trace. A leaf has no gains."""

    tree: Tree
    node: int
    path: tuple[Test, ...]
    examples: Table
    criterion: int
    impurity: float
    gains: list[Gain]
    weights: Array | None


def score(
    table: Table, settings: Settings, weights: Array | None = None, midpoints: bool = True
) -> tuple[float, list[Gain]]:
    """The impurity of the examples, and the gain of each attribute."""
    layout = lay_out(table, weights)
    work, keys = new_workspace(layout), layout.keys.copy()
    tree = new_root(layout, room=1 + len(work.starts))
    # A budget of one row stops the kernel after the root, whose scores it leaves behind.
    kernel_for(layout, len(table) * len(layout.slots))(layout, settings, work, tree, 1, 1)
    weight, terms = weight_and_terms(layout, settings.criterion == GINI, tree.totals[0])
    impurity = impurity_from(layout.xlogx, settings.criterion == GINI, weight, terms) / weight
    sorted_keys = (keys[~slot] if slot < 0 else None for slot in layout.slots)
    return float(impurity), list(
        map(partial(_gain, table, midpoints), count(), work.scores, sorted_keys)
    )


def _gain(table: Table, midpoints: bool, position: int, best: Array, keys: Array | None) -> Gain:
    if best["gain"] == UNUSABLE:
        return Gain(position, None, 0.0, None)
    threshold = None
    if keys is not None:
        attribute = table.schema.attributes[position]
        beside = keys[best["cut"] - 1 : best["cut"] + 1] >> FLAG_BITS
        low, high = ordinal_ranks(attribute, table.columns[position][beside])[:, None]
        threshold = thresholds_between(attribute, low, high, midpoints).item()
    gain = round(float(best["gain"]), GAIN_DECIMALS)
    return Gain(position, gain, float(best["split_information"]), threshold)


def trace(
    table: Table,
    settings: Settings,
    tree: Tree,
    weights: Array | None = None,
    midpoints: bool = True,
) -> Iterator[ScoredNode]:
    """Each node of the tree in preorder, scored on the examples that reach it."""
    reaching = [np.arange(len(table))]
    for node, path, empty in tree.walk():
        if path:
            rows = reaching[len(path) - 1]
            reaching[len(path) :] = [rows[path[-1].holds(table.columns[path[-1].attribute][rows])]]
        examples = table.take(reaching[-1])
        impurity, gains = 0.0, list[Gain]()
        own_weights = None if weights is None else weights[reaching[-1]]
        if not empty and tree.nodes[node]["children"]:
            impurity, gains = score(examples, settings, own_weights, midpoints)
        yield ScoredNode(
            tree, node, path, examples, settings.criterion, impurity, gains, own_weights
        )
