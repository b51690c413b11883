"""Version spaces, hierarchies and proofs as boxes and arrows."""

from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from conceptlearn.errors import ConceptLearnError, ResourceError
from conceptlearn.knowledge.state import State
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Term, arguments, is_struct, split_list
from conceptlearn.models.space_model import SpaceModel
from conceptlearn.spaces.noise import tolerated
from conceptlearn.spaces.protocol import Collapsed
from conceptlearn.views.graphs import Arrow, Box, Graph
from conceptlearn.views.hypotheses import constraint_lines

MEMBERS_DRAWN = 24
BOUNDARY_DRAWN = 5
CHILDREN_DRAWN = 7
BOXES_DRAWN = 40
CELLS_WORTH_COUNTING = 20_000
S_COLOR, G_COLOR = 0, 1


def lattice_graph(model: SpaceModel) -> Graph:
    """G is at the top. A large space shows its boundaries, and counts what lies between."""
    model.need_conjunctions()
    if model.members.is_collapsed():
        raise Collapsed
    count, space = None, model.space
    with suppress(ResourceError):
        count = (
            model.count()
            if len(model.strict.essential[0]) * len(model.strict.orders) <= CELLS_WORTH_COUNTING
            else None
        )
    if count is None or count > MEMBERS_DRAWN:
        return _boundaries_graph(model, count)
    members = list(tolerated(space, model.columns, model.is_positive, model.settings.errors))
    below = [
        {j for j, b in enumerate(members) if a != b and space.more_general(a, b)} for a in members
    ]
    graph = Graph()
    for position, (member, lower) in enumerate(zip(members, below, strict=True)):
        is_general = not any(position in others for others in below)
        marks = " = ".join(["S"] * (not lower) + ["G"] * is_general)
        graph.add(_member_box(model, member, marks))
        graph.arrows += [
            Arrow(position, j) for j in sorted(lower) if not any(j in below[k] for k in lower)
        ]
    return graph


def _member_box(model: SpaceModel, member: Any, mark: str) -> Box:
    lines = constraint_lines(model.space, member)
    return Box([mark, *lines], S_COLOR if "S" in mark else G_COLOR) if mark else Box(lines)


def _boundaries_graph(model: SpaceModel, count: int | None) -> Graph:
    size = (
        "too many to count"
        if count is None
        else f"{count:,} in all"
        if count < 10**15
        else f"about 10^{len(str(count)) - 1}"
    )
    graph = Graph(
        [
            Box(
                ["every hypothesis between", size]
                if not model.settings.errors
                else ["the hypotheses", size]
            )
        ]
    )

    def boxes(mark: str, members: Iterator[Any]) -> list[int]:
        shown = [_member_box(model, member, mark) for member in islice(members, BOUNDARY_DRAWN + 1)]
        shown[BOUNDARY_DRAWN:] = [
            box._replace(lines=[mark, "and more"]) for box in shown[BOUNDARY_DRAWN:]
        ]
        return list(map(graph.add, shown))

    graph.arrows += [Arrow(box, 0) for box in boxes("G", model.members.general())]
    graph.arrows += [Arrow(0, box) for box in boxes("S", model.members.specific())]
    return graph


def hierarchy_graph(state: State) -> Graph:
    attributes = state.schema.attributes if state.has_schema else ()
    values = [value for attribute in attributes for value in attribute.values]
    children: dict[Term, list[Term]] = defaultdict(list)
    steps = state.declarations.bias.ancestors(
        [*values, *(link.args[0] for link in state.declarations.links)]
    )
    for child, upward in steps.items():
        for parent in dict.fromkeys(parent for _, parent in upward):
            children[parent].append(child)
    if not children:
        raise ConceptLearnError(
            "there is no hierarchy to draw. Add facts such as is_a(cat, mammal)."
        )
    graph, boxes = Graph(), dict[Term, int]()
    pending = deque[Term]()

    def box_of(term: Term) -> int:
        if term not in boxes:
            boxes[term] = graph.add(Box([show(term)], None if term in children else S_COLOR))
            pending.append(term)
        return boxes[term]

    roots = [term for term, upward in steps.items() if not upward]
    for root in roots[:CHILDREN_DRAWN]:
        box_of(root)
    if roots[CHILDREN_DRAWN:]:
        graph.add(Box([f"{len(roots) - CHILDREN_DRAWN:,} more hierarchies"]))
    while pending:
        below = children.get(term := pending.popleft(), [])
        shown = below[: CHILDREN_DRAWN if len(boxes) < BOXES_DRAWN else 0]
        graph.arrows += [Arrow(boxes[term], box_of(child)) for child in shown]
        if len(below) > len(shown):
            graph.add(Box([f"{len(below) - len(shown):,} more"]), boxes[term])
    return graph


def proof_graph(proof: Term) -> Graph:
    graph, pending = Graph(), deque[tuple[Term, int | None]]([(proof, None)])
    while pending:
        node, parent = pending.popleft()
        parts = split_list(node.args[1])[0] if is_struct(node, "proof", 2) else []
        box = graph.add(
            Box([show(arguments(node)[0])], None if parts else int(is_struct(node, "builtin", 1))),
            parent,
        )
        if parts and len(graph.boxes) + len(pending) + len(parts) > BOXES_DRAWN:
            graph.add(Box(["the rest is left out"]), box)
        else:
            pending += ((part, box) for part in parts)
    return graph
