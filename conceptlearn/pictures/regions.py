"""Two attributes as a plane: the examples, and what the model answers around them."""

from collections import Counter
from itertools import islice

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Rectangle

from conceptlearn.data.schema import Attribute, Kind
from conceptlearn.data.table import Array, Table, code_type, is_missing
from conceptlearn.errors import ConceptLearnError
from conceptlearn.evaluation.predictions import truth_for
from conceptlearn.logic.printing import plain_text
from conceptlearn.models.model import Model
from conceptlearn.models.rules import DecisionList
from conceptlearn.models.space_model import SpaceModel
from conceptlearn.models.tree import Tree
from conceptlearn.pictures.charts import MARKERS, new_axes
from conceptlearn.pictures.picture import Picture, clipped, color, tint
from conceptlearn.spaces.intervals import Intervals

POINTS_DRAWN = 800
STEPS = 120
VALUES_LABELLED = 20
RECTANGLES_DRAWN = 4


def plane_for(model: Model) -> list[int]:
    """The attributes that the model reads, with those that decide most examples first."""
    weight: Counter[int] = Counter(model.reads)
    if isinstance(model, Tree):
        inner = model.nodes[model.nodes["children"] > 0]
        weight.update(
            dict(enumerate(np.bincount(inner["attribute"], inner["end"] - inner["start"])))
        )
    for rule in model.rules if isinstance(model, DecisionList) else ():
        weight.update({getattr(c, "attribute", -1): round(rule.support) for c in rule.conditions})
    attributes = model.schema.attributes[: model.schema.arity]
    return sorted(range(len(attributes)), key=lambda n: (-weight[n], attributes[n].is_coded))[:2]


def draw_regions(model: Model, examples: Table, plane: list[int], are_clusters: bool) -> Picture:
    """The other attributes are held at their commonest or middle values."""
    if len(set(plane)) < 2 or not len(examples) or model.schema.arity < len(examples.columns):
        raise ConceptLearnError(
            "this picture needs examples, two attributes, and none that is derived."
        )
    attributes = [examples.schema.attributes[n] for n in plane]
    steps = [
        _steps(attribute, examples.columns[n])
        for attribute, n in zip(attributes, plane, strict=True)
    ]
    columns = [
        np.full(len(steps[0]) * len(steps[1]), _typical(c), c.dtype) for c in examples.columns
    ]
    for position, attribute, values in zip(plane, attributes, np.meshgrid(*steps), strict=True):
        columns[position] = values.ravel().astype(code_type(attribute))
    answers = model.predict(Table.unlabelled(examples.schema, columns, len(columns[0]))).reshape(
        -1, len(steps[0])
    )
    figure, axes = new_axes(7, 4.6)
    shown = examples.take(
        np.sort(np.random.default_rng(0).permutation(len(examples))[:POINTS_DRAWN])
    )
    x, y = (_jittered(shown.columns[n], seed) for seed, n in enumerate(plane))
    if model.outcomes.is_coded:
        tints = ListedColormap([tint(n, 0.22) for n in range(len(model.outcomes.values))])
        axes.pcolormesh(
            *steps,
            answers,
            cmap=tints,
            vmin=0.5,
            vmax=tints.N + 0.5,
            shading="nearest",
            rasterized=True,
        )
        _classes(
            axes,
            model.outcomes,
            x,
            y,
            model.predict(shown) if are_clusters else truth_for(model, shown)[1],
            answers,
        )
    else:
        mesh = axes.pcolormesh(*steps, answers, cmap="cividis", shading="nearest", rasterized=True)
        figure.colorbar(mesh, label=clipped(model.outcomes.name))
        axes.scatter(x, y, s=14, color="white", edgecolors="black", linewidths=0.5)
    for axis, attribute in zip((axes.xaxis, axes.yaxis), attributes, strict=True):
        axis.set_label_text(clipped(attribute.name))
        if attribute.is_coded or attribute.kind is Kind.DATE:
            ticks = (
                range(1, attribute.other_code, len(attribute.values) // VALUES_LABELLED + 1)
                if attribute.is_coded
                else np.linspace(*axis.get_view_interval(), 4) // 86_400 * 86_400
            )
            axis.set_ticks(
                ticks, [clipped(plain_text(attribute.term_of(tick)), 14) for tick in ticks]
            )
    if isinstance(model, SpaceModel) and not model.settings.unbiased:
        _rectangles(axes, model, plane)
    if model.outcomes.is_coded:
        figure.legend(loc="outside right upper", frameon=False)
    notes = [f"{POINTS_DRAWN} of {len(examples):,} examples"] * (len(examples) > POINTS_DRAWN)
    notes += ["the other attributes at typical values"] * bool(set(model.reads) - set(plane))
    axes.set_title("; ".join(notes), size=9, color="#555555")
    return Picture(figure, "regions")


def _steps(attribute: Attribute, column: Array) -> Array:
    if attribute.is_coded:
        return np.arange(1, max(attribute.other_code, 2))[: 10 * STEPS]
    if attribute.kind is Kind.INTEGER:
        return np.unique(np.linspace(attribute.low, attribute.high, STEPS).round())
    known = column[~np.isnan(column)]
    low, high = (known.min(), known.max()) if len(known) else (0, 1)
    margin = (high - low) / 12 or 1
    return np.linspace(low - margin, high + margin, STEPS)


def _typical(column: Array) -> float:
    if not len(known := column[~is_missing(column)]):
        return float(column[0])
    return float(
        np.sort(known)[len(known) // 2] if column.dtype.kind == "f" else np.bincount(known).argmax()
    )


def _jittered(column: Array, seed: int) -> Array:
    if column.dtype.kind == "f":
        return column
    return np.where(
        column, column + np.random.default_rng(seed).uniform(-0.3, 0.3, len(column)), np.nan
    )


def _classes(
    axes: Axes, outcomes: Attribute, x: Array, y: Array, labels: Array, answers: Array
) -> None:
    """Each class has a shape too, so that colour is never the only cue."""
    present = np.union1d(labels, answers)
    for place, code in enumerate(present[present <= len(outcomes.values)].tolist()):
        # A label that starts with _ would be left out of the legend.
        name = " " + clipped(plain_text(outcomes.term_of(code)), 20) if place < 16 else None
        own, marker = labels == code, MARKERS[(code - 1 + (code - 1) // 8) % len(MARKERS)]
        if own.any():
            axes.scatter(
                x[own],
                y[own],
                s=26,
                marker=marker,
                color=color(code - 1),
                edgecolors="black",
                linewidths=0.4,
                label=name,
                zorder=3,
            )
        else:
            axes.fill([], [], color=tint(code - 1, 0.22), label=name)


def _rectangles(axes: Axes, model: SpaceModel, plane: list[int]) -> None:
    orders = [
        order for order in (model.space.orders[n] for n in plane) if isinstance(order, Intervals)
    ]
    views = axes.get_xlim(), axes.get_ylim()
    for name, members, line in (
        ("S", model.members.specific(), "-"),
        ("G", model.members.general(), "--"),
    ):
        for number, member in enumerate(
            islice(members, RECTANGLES_DRAWN if len(orders) == 2 else 0)
        ):
            ends = [[end[0] for end in order.extent(member[order.position])] for order in orders]
            (left, right), (low, high) = (
                np.clip(pair, *view) for pair, view in zip(ends, views, strict=True)
            )
            if member != model.space.bottom:
                axes.add_patch(
                    Rectangle(
                        (left, low),
                        right - left,
                        high - low,
                        fill=False,
                        linestyle=line,
                        linewidth=1.3,
                        label=None if number else name,
                    )
                )
