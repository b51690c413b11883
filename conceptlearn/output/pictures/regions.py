"""A model's decision regions over two attributes, with the examples as a scatter plot."""

import math
from collections.abc import Iterable, Iterator
from itertools import cycle, groupby

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import ListedColormap
from matplotlib.patches import Rectangle

from conceptlearn.data.schema import Attribute, Kind
from conceptlearn.data.table import Array, Table, code_type, is_missing
from conceptlearn.errors import ConceptLearnError
from conceptlearn.evaluation.predictions import truth_for
from conceptlearn.logic.printing import plain_text
from conceptlearn.model.model import Model
from conceptlearn.model.shapes import Margin, Outline
from conceptlearn.output.colors import COLORS
from conceptlearn.output.pictures.charts import MARKERS, new_axes
from conceptlearn.output.pictures.picture import GREY, Picture, color, tint, truncate

POINTS_DRAWN = 800
GRID_STEPS = 120
MAX_NOMINAL_STEPS = 1_200
# Less than half the distance between codes, so that a point stays in its own cell.
JITTER = 0.3
VALUES_LABELLED = 20
CLASSES_NAMED = 16
REGION_TINT = 0.22
SECONDS_PER_DAY = 86_400


def choose_axes(model: Model, x: str | None, y: str | None) -> list[int]:
    """The positions of the x and y attributes. One that is not named is chosen by importance."""
    named = [model.schema.position(name) for name in (x, y) if name]
    others = [position for position in _by_importance(model) if position not in named]
    plane = [*named, *others][:2]
    return plane[::-1] if y and not x else plane


def _by_importance(model: Model) -> list[int]:
    """The attributes, with those that decide most examples first."""
    weight = model.importance()
    attributes = model.schema.attributes
    return sorted(range(model.schema.arity), key=lambda n: (-weight[n], attributes[n].is_coded))


def draw_regions(
    model: Model, examples: Table, plane: list[int], are_clusters: bool, are_its_own: bool = True
) -> Picture:
    """`are_its_own` says that the model was learned from these examples."""
    if len(examples) and len(examples.columns) == 1:
        return _draw_along_one_axis(model, examples, are_clusters)
    if len(set(plane)) < 2 or not len(examples) or model.schema.arity < len(examples.columns):
        raise ConceptLearnError(
            "this picture needs examples, two attributes, and none that is derived."
        )
    steps = [_axis_values(examples.schema.attributes[n], examples.columns[n]) for n in plane]
    grid = _grid(examples, plane, steps)
    answers = model.predict(grid).reshape(-1, len(steps[0]))
    rows = _sample_rows(examples)
    shown = examples.take(rows)
    points = np.array([_jitter(shown.columns[n], seed) for seed, n in enumerate(plane)])
    figure, axes = new_axes(7, 4.6)
    if model.outcomes.is_coded:
        _shade_classes(axes, steps, answers, len(model.outcomes.values))
        labels = model.predict(shown) if are_clusters else truth_for(model, shown)[1]
        _mark_classes(axes, model.outcomes, points, labels, answers)
    else:
        mesh = axes.pcolormesh(*steps, answers, cmap="cividis", shading="nearest", rasterized=True)
        figure.colorbar(mesh, label=truncate(model.outcomes.name))
        axes.scatter(points[0], points[1], s=14, color="white", edgecolors="black", linewidths=0.5)
    if margin := model.drawn_margin():
        _draw_margin(axes, margin, grid, plane, steps)
        if are_its_own:
            _ring_support_vectors(axes, points[:, np.isin(rows, margin.support)])
    for axis, position in zip((axes.xaxis, axes.yaxis), plane, strict=True):
        _label_axis(axis, examples.schema.attributes[position])
    _draw_outlines(axes, model.outlines(*plane))
    if model.outcomes.is_coded:
        figure.legend(loc="outside right upper", frameon=False)
    axes.set_title("; ".join(_caveats(model, examples, plane)), size=9, color=GREY)
    return Picture(figure, "regions")


def _draw_along_one_axis(model: Model, examples: Table, are_clusters: bool) -> Picture:
    """With a single attribute, a number is a curve over it, and classes are bands along it."""
    attribute = examples.schema.attributes[0]
    steps = _axis_values(attribute, examples.columns[0])
    answers = model.predict(_grid(examples, [0], [steps]))
    shown = examples.take(_sample_rows(examples))
    across = _jitter(shown.columns[0], 0)
    level = np.zeros(len(shown))
    figure, axes = new_axes(7, 2.2 if model.outcomes.is_coded else 4.6)
    if model.outcomes.is_coded:
        bands = np.array([answers, answers])
        _shade_classes(axes, [steps, np.array([-1, 1])], bands, len(model.outcomes.values))
        labels = model.predict(shown) if are_clusters else truth_for(model, shown)[1]
        _mark_classes(axes, model.outcomes, np.array([across, level]), labels, answers)
        axes.set_yticks([])
        figure.legend(loc="outside right upper", frameon=False)
    else:
        axes.plot(steps, answers, color=color(0))
        axes.scatter(across, level if are_clusters else shown.labels, s=18, color="black", zorder=3)
        axes.set_ylabel(truncate(model.outcomes.name))
    _label_axis(axes.xaxis, attribute)
    axes.set_title("; ".join(_caveats(model, examples, [0])), size=9, color=GREY)
    return Picture(figure, "regions")


def _axis_values(attribute: Attribute, column: Array) -> Array:
    if attribute.is_coded:
        return np.arange(1, max(attribute.other_code, 2))[:MAX_NOMINAL_STEPS]
    if attribute.kind is Kind.INTEGER:
        return np.unique(np.linspace(attribute.low, attribute.high, GRID_STEPS).round())
    known = column[~np.isnan(column)]
    low, high = (known.min(), known.max()) if len(known) else (0, 1)
    margin = (high - low) / 12 or 1
    return np.linspace(low - margin, high + margin, GRID_STEPS)


def _grid(examples: Table, plane: list[int], steps: list[Array]) -> Table:
    """An instance for each point of the plane, with the other attributes at typical values."""
    size = math.prod(map(len, steps))
    columns = [np.full(size, _median_or_mode(column), column.dtype) for column in examples.columns]
    for position, values in zip(plane, np.meshgrid(*steps), strict=True):
        columns[position] = values.ravel().astype(code_type(examples.schema.attributes[position]))
    return Table.unlabelled(examples.schema, columns, size)


def _median_or_mode(column: Array) -> float:
    """The median of a numeric column, or the mode of a nominal one."""
    known = column[~is_missing(column)]
    if not len(known):
        return float(column[0])
    if column.dtype.kind == "f":
        return float(np.sort(known)[len(known) // 2])
    return float(np.bincount(known).argmax())


def _sample_rows(examples: Table) -> Array:
    return np.sort(np.random.default_rng(0).permutation(len(examples))[:POINTS_DRAWN])


def _jitter(column: Array, seed: int) -> Array:
    """Add noise to nominal codes, so that equal examples do not hide each other."""
    if column.dtype.kind == "f":
        return column
    noise = np.random.default_rng(seed).uniform(-JITTER, JITTER, len(column))
    return np.where(is_missing(column), np.nan, column + noise)


def _shade_classes(axes: Axes, steps: list[Array], answers: Array, classes: int) -> None:
    tints = ListedColormap([tint(number, REGION_TINT) for number in range(classes)])
    mesh = axes.pcolormesh(*steps, answers, cmap=tints, shading="nearest", rasterized=True)
    mesh.set_clim(0.5, classes + 0.5)


def _mark_classes(
    axes: Axes, outcomes: Attribute, points: Array, labels: Array, answers: Array
) -> None:
    """Plot the examples, with a marker for each class so that colour is never the only cue."""
    present = np.union1d(labels, answers)
    for place, code in enumerate(present[present <= len(outcomes.values)].tolist()):
        # A label that starts with _ would be left out of the legend.
        name = " " + truncate(plain_text(outcomes.term_of(code)), 20)
        label = name if place < CLASSES_NAMED else None
        x, y = points[:, labels == code]
        number = code - 1
        if len(x):
            # When the colours come round again, each gets another shape.
            marker = MARKERS[(number + number // len(COLORS)) % len(MARKERS)]
            dots = axes.scatter(x, y, s=26, marker=marker, color=color(number), label=label)
            dots.set(edgecolor="black", linewidth=0.4, zorder=3)
        else:
            axes.fill([], [], color=tint(number, REGION_TINT), label=label)


def _draw_margin(
    axes: Axes, margin: Margin, grid: Table, plane: list[int], steps: list[Array]
) -> None:
    """A line between two nominal values would mean nothing, so both axes must be numbers."""
    is_nominal = any(grid.schema.attributes[position].is_coded for position in plane)
    if not margin.score or is_nominal or min(map(len, steps)) < 2:
        return
    scores = margin.score(grid).reshape(-1, len(steps[0]))
    for name, levels, dashes in ("boundary", [0], "-"), ("margin", [-1, 1], "--"):
        if crossed := [level for level in levels if scores.min() < level < scores.max()]:
            axes.contour(*steps, scores, crossed, colors="black", linestyles=dashes, linewidths=1)
            axes.plot([], [], color="black", linestyle=dashes, linewidth=1, label=f" {name}")


def _ring_support_vectors(axes: Axes, points: Array) -> None:
    rings = axes.scatter(points[0], points[1], s=130, label=" support vector", zorder=3)
    rings.set(facecolor="none", edgecolor="black", linewidth=0.9)


def _label_axis(axis: Axis, attribute: Attribute) -> None:
    axis.set_label_text(truncate(attribute.name))
    if attribute.is_coded:
        ticks = list(range(1, attribute.other_code, len(attribute.values) // VALUES_LABELLED + 1))
    elif attribute.kind is Kind.DATE:
        ticks = list(np.linspace(*axis.get_view_interval(), 4) // SECONDS_PER_DAY * SECONDS_PER_DAY)
    else:
        return
    axis.set_ticks(ticks, [truncate(plain_text(attribute.term_of(tick)), 14) for tick in ticks])


def _draw_outlines(axes: Axes, outlines: Iterable[Outline]) -> None:
    """Outlines of one name share a style of line, and one entry in the legend."""
    x_view, y_view = axes.get_xlim(), axes.get_ylim()
    groups = groupby(outlines, lambda outline: outline.name)
    for (name, group), dashes in zip(groups, cycle(["-", "--"])):
        for number, outline in enumerate(group):
            left, right = np.clip(outline.across, *x_view)
            low, high = np.clip(outline.up, *y_view)
            rectangle = Rectangle((left, low), right - left, high - low, fill=False)
            rectangle.set(linestyle=dashes, linewidth=1.3, label=None if number else name)
            axes.add_patch(rectangle)


def _caveats(model: Model, examples: Table, plane: list[int]) -> Iterator[str]:
    if len(examples) > POINTS_DRAWN:
        yield f"{POINTS_DRAWN} of {len(examples):,} examples"
    if set(model.reads) - set(plane):
        yield "the other attributes at typical values"
