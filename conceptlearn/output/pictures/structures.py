"""Hierarchies and proofs as boxes and arrows."""

from collections import defaultdict, deque

from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.state import State
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Term, arguments, is_struct, split_list
from conceptlearn.model.shapes import Arrow, Box, Graph

CHILDREN_DRAWN = 7
BOXES_DRAWN = 40
LEAF_COLOR, BUILTIN_COLOR = 0, 1


def hierarchy_graph(state: State) -> Graph:
    roots, children = _hierarchy(state)
    graph = Graph()
    boxes: dict[Term, int] = {}
    pending: deque[Term] = deque()

    def box_of(term: Term) -> int:
        if term not in boxes:
            boxes[term] = graph.add(Box([show(term)], None if term in children else LEAF_COLOR))
            pending.append(term)
        return boxes[term]

    for root in roots[:CHILDREN_DRAWN]:
        box_of(root)
    if len(roots) > CHILDREN_DRAWN:
        graph.add(Box([f"{len(roots) - CHILDREN_DRAWN:,} more hierarchies"]))
    while pending:
        term = pending.popleft()
        below = children.get(term, [])
        shown = below[:CHILDREN_DRAWN] if len(boxes) < BOXES_DRAWN else []
        graph.arrows += [Arrow(boxes[term], box_of(child)) for child in shown]
        if len(below) > len(shown):
            graph.add(Box([f"{len(below) - len(shown):,} more"]), boxes[term])
    return graph


def _hierarchy(state: State) -> tuple[list[Term], dict[Term, list[Term]]]:
    """The terms with nothing above them, and the children of each term."""
    attributes = state.schema.attributes if state.has_schema else ()
    values = [value for attribute in attributes for value in attribute.values]
    linked = [link.args[0] for link in state.declarations.links]
    steps = state.declarations.bias.ancestors([*values, *linked])
    children: dict[Term, list[Term]] = defaultdict(list)
    for child, upward in steps.items():
        for parent in dict.fromkeys(parent for _, parent in upward):
            children[parent].append(child)
    if not children:
        raise ConceptLearnError(
            "there is no hierarchy to draw. Add facts such as is_a(cat, mammal)."
        )
    return [term for term, upward in steps.items() if not upward], children


def proof_graph(proof: Term) -> Graph:
    graph = Graph()
    pending: deque[tuple[Term, int | None]] = deque([(proof, None)])
    while pending:
        node, parent = pending.popleft()
        parts = split_list(node.args[1])[0] if is_struct(node, "proof", 2) else []
        color = BUILTIN_COLOR if is_struct(node, "builtin", 1) else LEAF_COLOR
        box = graph.add(Box([show(arguments(node)[0])], None if parts else color), parent)
        if parts and len(graph.boxes) + len(pending) + len(parts) > BOXES_DRAWN:
            graph.add(Box(["the rest is left out"]), box)
        else:
            pending += ((part, box) for part in parts)
    return graph
