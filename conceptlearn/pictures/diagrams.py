"""Boxes and arrows, laid out in rows from the top down."""

import textwrap
from collections import defaultdict
from graphlib import TopologicalSorter
from statistics import fmean

from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import FancyBboxPatch
from matplotlib.textpath import text_to_path

from conceptlearn.pictures.picture import Picture, clipped, color, tint
from conceptlearn.views.graphs import Graph

# All lengths are in points.
FONT, LINE, PADDING, GAP = 10, 13, 7, 14
MAX_LINES = 8


def _width(lines: list[str]) -> float:
    font = FontProperties(size=FONT)
    return float(
        max(
            (text_to_path.get_text_width_height_descent(line, font, False)[0] for line in lines),
            default=0,
        )
    )


def draw_graph(graph: Graph, title: str) -> Picture:
    texts = [
        [*map(clipped, box.lines[:MAX_LINES]), *["..."] * (len(box.lines) > MAX_LINES)] or [""]
        for box in graph.boxes
    ]
    labels = [textwrap.wrap(clipped(arrow.label, 60), 22) for arrow in graph.arrows]
    widths = [_width(lines) + 2 * PADDING for lines in texts]
    heights = [LINE * len(lines) + PADDING for lines in texts]
    rooms = list(widths)
    for arrow, label in zip(graph.arrows, labels, strict=True):
        rooms[arrow.target] = max(rooms[arrow.target], _width(label))
    rows, across = _lay_out(graph, [room + GAP for room in rooms])
    drop, tops = 34 + LINE * max(map(len, labels), default=0), [float(GAP)]
    for row in range(max(rows) + 1):
        tops.append(
            tops[-1] + drop + max(h for h, own in zip(heights, rows, strict=True) if own == row)
        )
    right, bottom = (
        max(x + room / 2 for x, room in zip(across, rooms, strict=True)) + GAP,
        tops[-1] - drop + GAP,
    )
    figure = Figure(figsize=(right / 72, bottom / 72))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, right), ylim=(bottom, 0))
    axes.set_axis_off()
    for (source, target, _), label in zip(graph.arrows, labels, strict=True):
        end, bend = tops[rows[target]], tops[rows[target]] - (LINE * len(label) + 8 if label else 0)
        axes.plot(
            [across[source], across[target], across[target]],
            [tops[rows[source]] + heights[source], bend, end],
            color="#777777",
            linewidth=0.9,
            zorder=1,
        )
        backing = {"facecolor": "white", "edgecolor": "none", "pad": 1}
        axes.text(
            across[target],
            end - 5,
            "\n".join(label),
            ha="center",
            va="bottom",
            size=FONT - 1,
            bbox=backing if label else None,
        )
    for box, lines, x, row, width, height in zip(
        graph.boxes, texts, across, rows, widths, heights, strict=True
    ):
        fill, edge = (
            ("white", "#555555") if box.color is None else (tint(box.color), color(box.color))
        )
        axes.add_patch(
            FancyBboxPatch(
                (x - width / 2, tops[row]),
                width,
                height,
                boxstyle="round,pad=0,rounding_size=4",
                facecolor=fill,
                edgecolor=edge,
                zorder=2,
            )
        )
        axes.text(x, tops[row] + height / 2, "\n".join(lines), ha="center", va="center", size=FONT)
    return Picture(figure, title)


def _lay_out(graph: Graph, rooms: list[float]) -> tuple[list[int], list[float]]:
    """Each box's row, and its middle. A box lies below all that point to it."""
    parents: dict[int, list[int]] = {box: [] for box in range(len(rooms))}
    children = defaultdict(list)
    for source, target, _ in graph.arrows:
        parents[target].append(source)
        children[source].append(target)
    order, rows = list(TopologicalSorter(parents).static_order()), [0] * len(rooms)
    for box in order:
        rows[box] = max((rows[parent] + 1 for parent in parents[box]), default=0)
    if all(len(above) <= 1 for above in parents.values()):
        return rows, _as_trees(order, [box for box in order if not parents[box]], children, rooms)
    across, layers = (
        [0.0] * len(rooms),
        [[b for b in order if rows[b] == row] for row in range(max(rows) + 1)],
    )
    widest = max(sum(rooms[box] for box in layer) for layer in layers)
    for layer in layers:
        left = (GAP + widest - sum(rooms[box] for box in layer)) / 2
        for box in sorted(
            layer, key=lambda box: (fmean([across[p] for p in parents[box]] or [0]), box)
        ):
            across[box], left = left + rooms[box] / 2, left + rooms[box]
    return rows, across


def _as_trees(
    order: list[int], roots: list[int], children: dict[int, list[int]], rooms: list[float]
) -> list[float]:
    """Subtrees are pushed together until their outlines touch, and a parent is centred above."""
    outlines: dict[int, list[tuple[float, float]]] = {}
    offsets = [0.0] * len(rooms)

    def side_by_side(boxes: list[int]) -> list[tuple[float, float]]:
        outline: list[tuple[float, float]] = []
        for box in boxes:
            offsets[box] = shift = max(
                (taken[1] - own[0] for taken, own in zip(outline, outlines[box], strict=False)),
                default=0,
            )
            moved = [(left + shift, right + shift) for left, right in outlines[box]]
            outline = [
                *((a[0], b[1]) for a, b in zip(outline, moved, strict=False)),
                *outline[len(moved) :],
                *moved[len(outline) :],
            ]
        middle = offsets[boxes[-1]] / 2 if boxes else 0
        for box in boxes:
            offsets[box] -= middle
        return [(left - middle, right - middle) for left, right in outline]

    for box in reversed(order):
        outlines[box] = [(-rooms[box] / 2, rooms[box] / 2), *side_by_side(children[box])]
    margin = GAP / 2 - min(left for left, _ in side_by_side(roots))
    across = [offset + margin for offset in offsets]
    for box in order:
        for child in children[box]:
            across[child] = across[box] + offsets[child]
    return across
