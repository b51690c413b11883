"""Boxes and arrows, drawn in rows from the top down."""

import textwrap
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import FancyBboxPatch
from matplotlib.textpath import text_to_path

from conceptlearn.model.shapes import Box, Graph
from conceptlearn.output.pictures.layout import GAP, GraphLayout
from conceptlearn.output.pictures.picture import GREY, Picture, color, tint, truncate

# All lengths are in points.
FONT, LINE, PADDING, ARROW, INCH = 10, 13, 7, 34, 72
MAX_LINES = 8


class _BoxBounds(NamedTuple):
    centre: float
    top: float
    width: float
    height: float


def draw_graph(graph: Graph, title: str, description: str) -> Picture:
    boxes = list(map(_truncate_box, graph.boxes))
    labels = [textwrap.wrap(truncate(arrow.label, 60), 22) for arrow in graph.arrows]
    places, right, bottom = _lay_out(Graph(boxes, graph.arrows), labels)
    figure = Figure(figsize=(right / INCH, bottom / INCH))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, right), ylim=(bottom, 0))
    axes.set_axis_off()
    for arrow, label in zip(graph.arrows, labels, strict=True):
        _draw_arrow(axes, places[arrow.source], places[arrow.target], label)
    for box, place in zip(boxes, places, strict=True):
        _draw_box(axes, box, place)
    return Picture(figure, title, description)


def _truncate_box(box: Box) -> Box:
    lines = [truncate(line) for line in box.lines[:MAX_LINES]]
    if len(box.lines) > MAX_LINES:
        lines.append("...")
    return Box(lines or [""], box.color)


def _lay_out(graph: Graph, labels: list[list[str]]) -> tuple[list[_BoxBounds], float, float]:
    """The place of each box, and the width and height of the whole."""
    widths = [_width(box.lines) + 2 * PADDING for box in graph.boxes]
    heights = [LINE * len(box.lines) + PADDING for box in graph.boxes]
    full_widths = list(widths)  # A label stands above its box, and may be the wider.
    for arrow, label in zip(graph.arrows, labels, strict=True):
        full_widths[arrow.target] = max(full_widths[arrow.target], _width(label))
    layout = GraphLayout(graph, full_widths)
    row_gap = ARROW + LINE * max(map(len, labels), default=0)
    tops = [GAP]
    for row in range(max(layout.rows) + 1):
        tallest = max(height for box, height in enumerate(heights) if layout.rows[box] == row)
        tops.append(tops[-1] + tallest + row_gap)
    box_tops = [tops[row] for row in layout.rows]
    places = list(map(_BoxBounds, layout.centres, box_tops, widths, heights, strict=False))
    right = max(x + width / 2 for x, width in zip(layout.centres, full_widths, strict=True))
    return places, right + GAP, tops[-1] - row_gap + GAP


def _width(lines: list[str]) -> float:
    font = FontProperties(size=FONT)
    sizes = (text_to_path.get_text_width_height_descent(line, font, False) for line in lines)
    return float(max((width for width, _, _ in sizes), default=0))


def _draw_arrow(axes: Axes, source: _BoxBounds, target: _BoxBounds, label: list[str]) -> None:
    """Draw an edge that slants to above its target, and then runs down behind its label."""
    x, y = target.centre, target.top
    bend = y - (LINE * len(label) + 8 if label else 0)
    xs, ys = [source.centre, x, x], [source.top + source.height, bend, y]
    axes.plot(xs, ys, color="#777777", linewidth=0.9, zorder=1)
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 1} if label else None
    axes.text(x, y - 5, "\n".join(label), ha="center", va="bottom", size=FONT - 1, bbox=backing)


def _draw_box(axes: Axes, box: Box, place: _BoxBounds) -> None:
    x, top, width, height = place
    fill, edge = ("white", GREY) if box.color is None else (tint(box.color), color(box.color))
    corner, shape = (x - width / 2, top), "round,pad=0,rounding_size=4"
    axes.add_patch(FancyBboxPatch(corner, width, height, shape, fc=fill, ec=edge, zorder=2))
    axes.text(x, top + height / 2, "\n".join(box.lines), ha="center", va="center", size=FONT)
