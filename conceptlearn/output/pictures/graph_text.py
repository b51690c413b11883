"""What a diagram of boxes and arrows shows, in words."""

from collections.abc import Iterable

from conceptlearn.data.schema import Schema
from conceptlearn.errors import plural
from conceptlearn.model.shapes import Box, Graph
from conceptlearn.output.pictures.picture import truncate

ITEMS_NAMED = 5
ITEM_WIDTH = 120


def model_text(graph: Graph, schema: Schema) -> str:
    """A tree, a chain of rules or a disjunction, which are told apart by their first box."""
    root = graph.boxes[0]
    branches = [arrow for arrow in graph.arrows if arrow.source == 0]
    labels = [arrow.label for arrow in branches]
    if not branches:
        return f"A model in a single box: {_items(root.lines)}."
    if not any(labels):
        disjuncts = (graph.boxes[arrow.target].lines for arrow in branches)
        return f"An instance is {root.lines[0]}: {_conjunctions(disjuncts)}."
    names = {attribute.name for attribute in schema.attributes}
    if labels[0] == "yes" and root.lines[0] not in names:
        rules = sum(box.color is not None for box in graph.boxes)
        answer = graph.boxes[branches[0].target].lines[0]
        return (
            f"A chain of rules that are tried in order, with {rules} drawn."
            f" The first answers {truncate(answer)} if {_conjunctions([root.lines])}."
        )
    subject = truncate(root.lines[0]) or "the background facts"
    return (
        f"A decision tree with {plural(len(_leaves(graph)), 'leaf', 'leaves')} drawn."
        f" Its first question is about {subject}, with the branches {_items(labels)}."
    )


def lattice_text(graph: Graph) -> str:
    root, *others = graph.boxes
    if root.lines[:1] == ["collapsed"]:
        conflict = _items((box.lines[0] for box in others), "; ")
        return f"A collapsed version space. No hypothesis fits these together: {conflict}."
    # Where only the boundaries are drawn, the first box stands for all that lies between.
    if root.lines[:1] in (["every hypothesis between"], ["the hypotheses"]):
        size = ", ".join(["drawn by its boundaries", *root.lines[1:]])
        opening = f"A version space, {size}."
    else:
        opening = f"A version space of {plural(len(graph.boxes), 'hypothesis', 'hypotheses')}."
    return (
        f"{opening} The most general, G: {_boundary(graph, 'G')}."
        f" The most specific, S: {_boundary(graph, 'S')}."
    )


def hierarchy_text(graph: Graph) -> str:
    below = {arrow.target for arrow in graph.arrows}
    roots = (box.lines[0] for n, box in enumerate(graph.boxes) if n not in below)
    leaves = (box.lines[0] for box in _leaves(graph) if box.color is not None)
    bottom = _items(leaves)
    return f"A hierarchy with {_items(roots)} at the top." + (
        f" At the bottom: {bottom}." if bottom else ""
    )


def proof_text(graph: Graph) -> str:
    goal = _items(graph.boxes[0].lines)
    if not graph.arrows:
        return f"A proof of {goal}, which holds without any rule."
    leaves = _leaves(graph)
    grounds = dict.fromkeys(box.lines[0] for box in leaves if box.color is not None)
    sentences = [f"A proof of {goal}."]
    if grounds:
        sentences.append(f"It rests on {_items(grounds)}.")
    if any(box.color is None for box in leaves):
        sentences.append("Part of it is left out.")
    return " ".join(sentences)


def _leaves(graph: Graph) -> list[Box]:
    inner = {arrow.source for arrow in graph.arrows}
    return [box for n, box in enumerate(graph.boxes) if n not in inner]


def _boundary(graph: Graph, mark: str) -> str:
    marked = (box for box in graph.boxes if box.color is not None)
    return _conjunctions(box.lines[1:] for box in marked if mark in box.lines[0])


def _conjunctions(conjunctions: Iterable[list[str]]) -> str:
    return _items(map(" and ".join, conjunctions), "; ")


def _items(texts: Iterable[str], separator: str = ", ") -> str:
    items = [truncate(text, ITEM_WIDTH) for text in texts]
    rest = f" and {len(items) - ITEMS_NAMED:,} more" if len(items) > ITEMS_NAMED else ""
    return separator.join(items[:ITEMS_NAMED]) + rest
