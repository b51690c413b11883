"""A version space in pictures: as a lattice, and as rectangles in the plane."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any

from conceptlearn.errors import ResourceError
from conceptlearn.model.shapes import Arrow, Box, Graph, Outline
from conceptlearn.version_spaces.attributes.intervals import Intervals
from conceptlearn.version_spaces.attributes.space import Conjunction
from conceptlearn.version_spaces.notation import constraint_lines, literal_lines

if TYPE_CHECKING:
    from conceptlearn.version_spaces.model import VersionSpaceModel

MEMBERS_DRAWN = 24
BOUNDARY_DRAWN = 5
# Past this many negatives times attributes, a picture does not wait for the count.
CELLS_WORTH_COUNTING = 20_000
S_COLOR, G_COLOR = 0, 1
RECTANGLES_DRAWN = 4


def lattice_graph(model: VersionSpaceModel) -> Graph:
    """G is at the top. A large space shows its boundaries, and counts what lies between."""
    model.need_bias()
    if model.members.is_collapsed():
        return _conflict_graph(model)
    count = None if model.uses_facts else _count_if_cheap(model)
    if count is None or count > MEMBERS_DRAWN:
        return _boundaries_graph(model, count)
    return _members_graph(model)


def _conflict_graph(model: VersionSpaceModel) -> Graph:
    graph = Graph(title="version space")
    root = graph.add(Box(["collapsed", "no hypothesis fits these examples"]))
    for row in model.conflict[:MEMBERS_DRAWN]:
        sign, color = ("positive", S_COLOR) if model.is_positive[row] else ("negative", G_COLOR)
        lines = literal_lines(model.examples.instance(row))
        graph.add(Box([f"example {row + 1}, {sign}", *lines], color), root)
    return graph


def _count_if_cheap(model: VersionSpaceModel) -> int | None:
    with suppress(ResourceError):
        rows = len(model.strict.negatives[0] if model.is_strict else model.examples)
        if rows * len(model.reads) <= CELLS_WORTH_COUNTING:
            return model.count()
    return None


def _members_graph(model: VersionSpaceModel) -> Graph:
    """The Hasse diagram: an arrow leads from each member to those directly below it."""
    space = model.attributes
    members = list(model.members.members())
    below = [
        {j for j, b in enumerate(members) if a != b and space.more_general(a, b)} for a in members
    ]
    graph = Graph(title="version space")
    for position, (member, lower) in enumerate(zip(members, below, strict=True)):
        marks = [] if lower else ["S"]
        if not any(position in others for others in below):
            marks.append("G")
        graph.add(_member_box(model, member, " = ".join(marks)))
        indirect = {j for k in lower for j in below[k]}
        graph.arrows += [Arrow(position, j) for j in sorted(lower - indirect)]
    return graph


def _member_box(model: VersionSpaceModel, member: Any, mark: str) -> Box:
    in_clauses = model.uses_facts
    lines = literal_lines(member) if in_clauses else constraint_lines(model.attributes, member)
    if not mark:
        return Box(lines)
    return Box([mark, *lines], S_COLOR if "S" in mark else G_COLOR)


def _boundaries_graph(model: VersionSpaceModel, count: int | None) -> Graph:
    graph = Graph(title="version space")
    title = "the hypotheses" if model.settings.errors else "every hypothesis between"
    middle = graph.add(Box([title] if model.uses_facts else [title, _size_text(count)]))
    for box in _boundary_boxes(model, model.members.general(), "G"):
        graph.arrows.append(Arrow(graph.add(box), middle))
    for box in _boundary_boxes(model, model.members.specific(), "S"):
        graph.add(box, middle)
    return graph


def _size_text(count: int | None) -> str:
    if count is None:
        return "too many to count"
    return f"{count:,} in all" if count < 10**15 else f"about 10^{len(str(count)) - 1}"


def _boundary_boxes(
    model: VersionSpaceModel, members: Iterator[Conjunction], mark: str
) -> list[Box]:
    boxes = [_member_box(model, member, mark) for member in islice(members, BOUNDARY_DRAWN + 1)]
    if len(boxes) > BOUNDARY_DRAWN:
        boxes[-1] = Box([mark, "and more"], boxes[-1].color)
    return boxes


def boundary_outlines(model: VersionSpaceModel, plane: tuple[int, int]) -> Iterator[Outline]:
    """Over two ranges, each member of S and G is a rectangle."""
    orders = [order for n in plane if isinstance(order := model.attributes.orders[n], Intervals)]
    if len(orders) < len(plane):
        return
    for name, members in ("S", model.members.specific()), ("G", model.members.general()):
        for member in islice(members, RECTANGLES_DRAWN):
            if member != model.attributes.bottom:
                extents = (order.extent(member[order.position]) for order in orders)
                yield Outline(name, *([low[0], high[0]] for low, high in extents))
