"""A tree as boxes and arrows."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from conceptlearn.errors import plural
from conceptlearn.logic.printing import plain_text
from conceptlearn.model.model import Model
from conceptlearn.model.rule_graph import branch_label, outcome_box
from conceptlearn.model.rules import Rule
from conceptlearn.model.shapes import Box, Graph
from conceptlearn.trees.text import disjunction_text

if TYPE_CHECKING:
    from conceptlearn.trees.tree import Tree, Visit

# Only the largest nodes may be opened: this many for each leaf that is drawn. Chosen default.
CANDIDATES_PER_LEAF = 4
# With more classes than this, a box gives only the number of examples, so that it stays narrow.
MAX_CLASSES_NAMED = 3


def tree_graph(tree: Tree, most_leaves: int | None) -> Graph:
    opened = _splits_to_show(tree, most_leaves)
    graph = Graph()
    ancestors: list[int] = []
    rules_before = 0
    for visit in tree.walk(opened):
        is_opened = visit.node in opened and not visit.empty
        leaves = 0 if is_opened else _leaves_below(tree, visit)
        first, rules_before = rules_before + 1, rules_before + leaves
        numbers = f"rule {first}" if leaves == 1 else f"rules {first:,} to {rules_before:,}"
        box = _node_box(tree, visit, is_opened, numbers)
        del ancestors[len(visit.path) :]
        if ancestors:
            ancestors.append(graph.add(box, ancestors[-1], branch_label(tree, visit.path[-1])))
        else:
            ancestors.append(graph.add(box))
    return graph


def _splits_to_show(tree: Tree, most_leaves: int | None) -> set[int]:
    """The splits that most examples pass through, as many as fit in `most_leaves` leaves."""
    sizes = tree.sizes
    largest_first = (-sizes).argsort(kind="stable")
    if most_leaves:
        largest_first = largest_first[: CANDIDATES_PER_LEAF * most_leaves]
    opened: set[int] = set()
    leaves = 1
    for node in largest_first.tolist():
        added = int(tree.nodes[node]["children"]) - 1
        is_reached = node == 0 or tree.nodes[node]["parent"] in opened
        fits = not most_leaves or leaves + added <= most_leaves
        if added > 0 and is_reached and fits:
            opened.add(node)
            leaves += added
    return opened


def _leaves_below(tree: Tree, top: Visit) -> int:
    """Each is a rule, and they are numbered in the order of a walk."""
    children = tree.nodes["children"]
    return sum(visit.empty or not children[visit.node] for visit in tree.walk(start=top))


def _node_box(tree: Tree, visit: Visit, is_opened: bool, numbers: str) -> Box:
    node, _, empty = visit
    counts = tuple(0.0 if empty else count for count in tree.counts(node))
    if is_opened:
        attribute = tree.schema.attributes[tree.nodes[node]["attribute"]]
        return Box([attribute.name, _counts_text(tree, counts)])
    box = outcome_box(tree, Rule((), tree.decisions[node], counts), numbers)
    if not empty and tree.disjunction(node):
        box.lines[:] = [disjunction_text(tree, node), _counts_text(tree, counts), numbers]
    return box


def _counts_text(model: Model, counts: Sequence[float]) -> str:
    classes = zip(model.outcomes.values, counts, strict=False)
    named = [f"{round(count):,} {plain_text(value)}" for value, count in classes if count]
    return (
        ", ".join(named)
        if 0 < len(named) <= MAX_CLASSES_NAMED
        else plural(round(sum(counts)), "row")
    )
