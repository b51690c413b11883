"""A tree as boxes and arrows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from conceptlearn.logic.printing import show
from conceptlearn.model.model import Model
from conceptlearn.model.rule_graph import branch_label, outcome_box
from conceptlearn.model.rules import Rule
from conceptlearn.model.shapes import Box, Graph

if TYPE_CHECKING:
    from conceptlearn.trees.tree import Tree, Visit


def tree_graph(tree: Tree, most_leaves: int | None) -> Graph:
    opened = _busiest_splits(tree, most_leaves)
    graph = Graph()
    ancestors: list[int] = []
    for visit in tree.walk(opened):
        box = _node_box(tree, visit, visit.node in opened)
        del ancestors[len(visit.path) :]
        if ancestors:
            ancestors.append(graph.add(box, ancestors[-1], branch_label(tree, visit.path[-1])))
        else:
            ancestors.append(graph.add(box))
    return graph


def _busiest_splits(tree: Tree, most_leaves: int | None) -> set[int]:
    """A large tree shows the splits that most examples pass, and the rest as summaries."""
    sizes = tree.sizes
    busiest = (-sizes).argsort(kind="stable")
    if most_leaves:
        busiest = busiest[: 4 * most_leaves]
    opened: set[int] = set()
    leaves = 1
    for node in busiest.tolist():
        added = int(tree.nodes[node]["children"]) - 1
        is_reached = node == 0 or tree.nodes[node]["parent"] in opened
        fits = not most_leaves or leaves + added <= most_leaves
        if added > 0 and is_reached and fits:
            opened.add(node)
            leaves += added
    return opened


def _node_box(tree: Tree, visit: Visit, is_opened: bool) -> Box:
    node, _, empty = visit
    counts = tuple(0.0 if empty else count for count in tree.counts(node))
    if is_opened and not empty:
        attribute = tree.schema.attributes[tree.nodes[node]["attribute"]]
        return Box([show(attribute.name), _counts_text(tree, counts)])
    box = outcome_box(tree, Rule((), tree.decisions[node], counts))
    if tree.nodes[node]["children"] and not empty:
        box.lines.append("(more splits below)")
    return box


def _counts_text(model: Model, counts: Sequence[float]) -> str:
    classes = zip(model.outcomes.values, counts, strict=False)
    named = [f"{count:g} {show(value)}" for value, count in classes if count]
    return ", ".join(named) if 0 < len(named) <= 3 else f"{sum(counts):g} examples"
