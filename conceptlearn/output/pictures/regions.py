"""A model's decision regions over two attributes, with the examples as a scatter plot."""

import math
import textwrap
from collections.abc import Iterable, Iterator
from itertools import cycle, groupby
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PathCollection
from matplotlib.colors import ListedColormap
from matplotlib.markers import MarkerStyle
from matplotlib.patches import Rectangle

from conceptlearn.data.schema import Attribute, Kind
from conceptlearn.data.table import Array, Table, code_type, is_missing, same_rows
from conceptlearn.errors import ConceptLearnError, listing
from conceptlearn.evaluation.predictions import truth_for
from conceptlearn.logic.printing import plain_text
from conceptlearn.model.model import Model
from conceptlearn.model.plain import number_text, share_text
from conceptlearn.model.shapes import Margin, Outline
from conceptlearn.output.colors import COLORS
from conceptlearn.output.pictures.charts import MARKERS, new_axes
from conceptlearn.output.pictures.picture import GREY, Picture, color, tint, truncate
from conceptlearn.output.pictures.sampling import painting_order, random_rows, stratified_rows

GRID_STEPS = 120
MAX_NOMINAL_STEPS = 1_200
# Less than half the distance between codes, so that a point stays in its own cell.
JITTER = 0.3
# Whole numbers are jittered if they span no more than this, and this many points share each value.
MAX_JITTERED_SPAN = 40
CROWDED = 5
# Clusters are known only by predicting, so a rare one is sought among this many examples.
ROWS_CLUSTERED = 8_000
CAPTION_WIDTH = 80
CLASSES_DESCRIBED = 6
VALUES_LABELLED = 20
CLASSES_NAMED = 16
REGION_TINT = 0.22
SECONDS_PER_DAY = 86_400


class _Sample(NamedTuple):
    """The rows that are drawn, with their classes or numbers."""

    rows: Array
    labels: Array
    favours_rare_classes: bool = False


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
    sample = _sample(model, examples, are_clusters)
    points, steps = _points_and_steps(examples, plane, sample.rows)
    grid = _grid(examples, plane, steps)
    answers = model.predict(grid).reshape(-1, len(steps[0]))
    figure, axes = new_axes(7, 4.6)
    if model.outcomes.is_coded:
        _shade_classes(axes, steps, answers, len(model.outcomes.values))
        _mark_classes(axes, model.outcomes, points, sample.labels, answers)
    else:
        mesh = axes.pcolormesh(*steps, answers, cmap="cividis", shading="nearest", rasterized=True)
        figure.colorbar(mesh, label=truncate(model.outcomes.name))
        axes.scatter(points[0], points[1], s=14, color="white", edgecolors="black", linewidths=0.5)
    if margin := model.drawn_margin():
        _draw_margin(axes, margin, grid, plane, steps)
        if are_its_own:
            _ring_support_vectors(axes, points[:, np.isin(sample.rows, margin.support)])
    for axis, position in zip((axes.xaxis, axes.yaxis), plane, strict=True):
        _label_axis(axis, examples.schema.attributes[position])
    _draw_outlines(axes, model.outlines(*plane))
    if model.outcomes.is_coded:
        figure.legend(loc="outside right upper", frameon=False)
    caveats = list(_caveats(model, examples, plane, sample, points))
    _set_caption(axes, caveats)
    return Picture(figure, "regions", _regions_text(model, plane, answers, caveats))


def _draw_along_one_axis(model: Model, examples: Table, are_clusters: bool) -> Picture:
    """With a single attribute, a number is a curve over it, and classes are bands along it."""
    attribute = examples.schema.attributes[0]
    sample = _sample(model, examples, are_clusters)
    points, (steps,) = _points_and_steps(examples, [0], sample.rows)
    answers = model.predict(_grid(examples, [0], [steps]))
    across, level = points[0], np.zeros(len(sample.rows))
    figure, axes = new_axes(7, 2.2 if model.outcomes.is_coded else 4.6)
    if model.outcomes.is_coded:
        bands = np.array([answers, answers])
        _shade_classes(axes, [steps, np.array([-1, 1])], bands, len(model.outcomes.values))
        _mark_classes(axes, model.outcomes, np.array([across, level]), sample.labels, answers)
        axes.set_yticks([])
        figure.legend(loc="outside right upper", frameon=False)
    else:
        axes.plot(steps, answers, color=color(0))
        axes.scatter(
            across, level if are_clusters else sample.labels, s=18, color="black", zorder=3
        )
        axes.set_ylabel(truncate(model.outcomes.name))
    _label_axis(axes.xaxis, attribute)
    caveats = list(_caveats(model, examples, [0], sample, points))
    _set_caption(axes, caveats)
    return Picture(figure, "regions", _regions_text(model, [0], answers, caveats))


def _sample(model: Model, examples: Table, are_clusters: bool) -> _Sample:
    if not model.outcomes.is_coded:
        rows = random_rows(len(examples))
        return _Sample(rows, examples.labels[rows])
    if are_clusters:
        pool = random_rows(len(examples), ROWS_CLUSTERED)
        labels = model.predict(examples.take(pool))
    else:
        pool = np.arange(len(examples))
        labels = truth_for(model, examples)[1]
    chosen, favours_rare_classes = stratified_rows(labels)
    return _Sample(pool[chosen], labels[chosen], favours_rare_classes)


def _points_and_steps(examples: Table, plane: list[int], rows: Array) -> tuple[Array, list[Array]]:
    """Where these rows are drawn, and the values on each axis at which the model is asked."""
    shown = [examples.columns[position][rows] for position in plane]
    some_coincide = len(np.unique(same_rows(shown))) < len(rows)
    points, steps = [], []
    for seed, (position, column) in enumerate(zip(plane, shown, strict=True)):
        attribute = examples.schema.attributes[position]
        values = _axis_values(attribute, examples.columns[position])
        wholes = _few_whole_numbers(examples.columns[position])
        is_crowded = len(wholes) > 1 and (some_coincide or len(rows) >= CROWDED * len(wholes))
        if is_crowded and attribute.kind is Kind.NUMERIC:
            values = wholes  # A cell for each, so that no jittered point crosses a boundary.
        points.append(_jitter(column, seed) if attribute.is_coded or is_crowded else column)
        steps.append(values)
    return np.array(points), steps


def _few_whole_numbers(column: Array) -> Array:
    """Each whole number in a column's range. Empty if there are many, or it has fractions."""
    known = column[~is_missing(column)].astype(float)
    if not len(known) or np.ptp(known) > MAX_JITTERED_SPAN or (known % 1).any():
        return np.empty(0)
    return np.arange(known.min(), known.max() + 1)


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
    columns = [np.full(size, median_or_mode(column), column.dtype) for column in examples.columns]
    for position, values in zip(plane, np.meshgrid(*steps), strict=True):
        columns[position] = values.ravel().astype(code_type(examples.schema.attributes[position]))
    return Table.unlabelled(examples.schema, columns, size)


def median_or_mode(column: Array) -> float:
    """The median of a numeric column, or the mode of a nominal one."""
    known = column[~is_missing(column)]
    if not len(known):
        return float(column[0])
    if column.dtype.kind == "f":
        return float(np.sort(known)[len(known) // 2])
    return float(np.bincount(known).argmax())


def _jitter(column: Array, seed: int) -> Array:
    """Add noise to codes or whole numbers, so that equal examples do not hide each other."""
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
    codes = present[present <= len(outcomes.values)].tolist()
    # When the colours come round again, each gets another shape.
    markers = {c: MARKERS[(c - 1 + (c - 1) // len(COLORS)) % len(MARKERS)] for c in codes}
    for code in codes[:CLASSES_NAMED]:
        label = " " + _class_name(outcomes, code)  # A legend skips a label that starts with _.
        if code in labels:
            _scatter(axes, np.empty((2, 0)), [color(code - 1)], [markers[code]]).set_label(label)
        else:
            axes.fill([], [], color=tint(code - 1, REGION_TINT), label=label)
    drawable = np.flatnonzero(np.isin(labels, codes) & ~np.isnan(points).any(axis=0))
    order = drawable[painting_order(labels[drawable])]
    if painted := labels[order].tolist():
        colors = [color(code - 1) for code in painted]
        _scatter(axes, points[:, order], colors, [markers[code] for code in painted])


def _scatter(axes: Axes, points: Array, colors: list[str], markers: list[str]) -> PathCollection:
    """One collection with a shape for each point, since separate ones would cover each other."""
    dots = axes.scatter(points[0], points[1], s=26, zorder=3)
    styles = {marker: MarkerStyle(marker) for marker in set(markers)}
    paths = {m: style.get_path().transformed(style.get_transform()) for m, style in styles.items()}
    dots.set(paths=[paths[m] for m in markers], facecolor=colors, edgecolor="black", linewidth=0.4)
    return dots


def _class_name(outcomes: Attribute, code: int) -> str:
    return truncate(plain_text(outcomes.term_of(code)), 20)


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


def _caveats(
    model: Model, examples: Table, plane: list[int], sample: _Sample, points: Array
) -> Iterator[str]:
    if len(examples) > len(sample.rows):
        bias = ", with more than their share of rare classes" * sample.favours_rare_classes
        yield f"{len(sample.rows)} of {len(examples):,} examples{bias}"
    for position, drawn in zip(plane, points, strict=True):
        attribute = examples.schema.attributes[position]
        is_exact = np.array_equal(drawn, examples.columns[position][sample.rows], equal_nan=True)
        if not (attribute.is_coded or is_exact):
            yield f"{truncate(attribute.name)} jittered"
    if set(model.reads) - set(plane):
        yield "the other attributes at typical values"


def _set_caption(axes: Axes, caveats: list[str]) -> None:
    axes.set_title(textwrap.fill("; ".join(caveats), CAPTION_WIDTH), size=9, color=GREY)


def _regions_text(model: Model, plane: list[int], answers: Array, caveats: list[str]) -> str:
    names = [truncate(model.schema.attributes[position].name) for position in plane]
    where = f"along {names[0]}" if len(names) == 1 else f"over {names[0]} across and {names[1]} up"
    if model.outcomes.is_coded:
        codes, cells = np.unique(answers, return_counts=True)
        shares = (
            f"{_class_name(model.outcomes, codes[n])} on {share_text(cells[n] / answers.size)}"
            for n in np.argsort(-cells, kind="stable")
        )
        finding = f"It answers {listing(shares, CLASSES_DESCRIBED)} of the area."
    else:
        finding = f"They run from {number_text(answers.min())} to {number_text(answers.max())}."
    note = f" Drawn with {'; '.join(caveats)}." if caveats else ""
    return f"The model's answers {where}, with the examples as points. {finding}{note}"
