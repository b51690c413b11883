"""Learning curves, the confusion matrix and dendrograms."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from conceptlearn.errors import ConceptLearnError
from conceptlearn.learners.statistical.clusters import Centred
from conceptlearn.pictures.picture import Picture, clipped, color

if TYPE_CHECKING:
    from conceptlearn.evaluation.validation import Evaluation

CLASSES_DRAWN = 15
LEAVES_DRAWN = 30
MARKERS = "os^DvPX*"


def new_axes(width: float = 6.4, height: float = 4.2) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(width, height), layout="constrained")
    axes = figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def draw_curves(evaluations: Sequence[Evaluation]) -> Picture:
    if not all(evaluation.curve for evaluation in evaluations):
        raise ConceptLearnError("there is no learning curve. Evaluate with curve=True.")
    figure, axes = new_axes()
    for number, evaluation in enumerate(evaluations):
        sizes, seen, unseen = zip(*evaluation.curve, strict=True)
        axes.plot(
            sizes,
            unseen,
            color=color(number),
            marker=MARKERS[number % len(MARKERS)],
            label=f"{evaluation.name}, held out",
        )
        axes.plot(
            sizes, seen, color=color(number), linestyle=":", label=f"{evaluation.name}, training"
        )
    is_accuracy = hasattr(evaluations[0].figures, "accuracy")
    axes.set(
        xlabel="examples learned from",
        ylabel="accuracy" if is_accuracy else "root mean squared error",
    )
    axes.legend(frameon=False)
    return Picture(figure, "learning curve")


def draw_confusion(evaluation: Evaluation) -> Picture:
    from conceptlearn.evaluation.metrics import Classification

    if not isinstance(figures := evaluation.figures, Classification):
        raise ConceptLearnError("numbers have no confusion matrix. Draw the curve.")
    counts, labels = np.array(figures.confusion), [clipped(c.label, 20) for c in figures.classes]
    if len(labels) > CLASSES_DRAWN:
        common = np.sort(np.argsort(-counts.sum(axis=1), kind="stable")[: CLASSES_DRAWN - 1])
        groups = np.eye(len(labels))[:, common]
        groups = np.column_stack([groups, 1 - groups.sum(axis=1)]).astype(int)
        counts, labels = (
            groups.T @ counts @ groups,
            [*(labels[n] for n in common), f"{len(labels) - len(common)} others"],
        )
    figure, axes = new_axes(side := 2.6 + 0.45 * len(labels), side)
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, interpolation="none")
    for (row, column), count in np.ndenumerate(counts):
        ink = "white" if shares[row, column] > 0.6 else "black" if count else "#BBBBBB"
        axes.text(
            column,
            row,
            f"{count:,}",
            ha="center",
            va="center",
            color=ink,
            size=8 if len(labels) > 5 else 10,
        )
    axes.set_xticks(range(len(labels)), labels, rotation=40, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(labels)), labels)
    axes.set(xlabel="answer", ylabel="true class")
    return Picture(figure, "confusion matrix")


def draw_dendrogram(model: Centred) -> Picture:
    from scipy.cluster.hierarchy import dendrogram

    merges, clusters = model.merges, len(model.sizes)
    by_example = len(merges) + 1 == model.sizes.sum()
    owner = list(map(int, model.owner_of_leaves()))
    for left, right, _, _ in merges[: len(merges) + 1 - clusters]:
        owner.append(owner[int(left)] if owner[int(left)] == owner[int(right)] else -1)

    def label(node: int) -> str:
        name = f"c{owner[node] + 1}" if node < len(owner) else "several"
        if node > len(merges):
            size = merges[node - len(merges) - 1, 3]
            return f"{name}: {size:,.0f} {'examples' if by_example else 'clusters'}"
        return (
            f"{name}: example {node + 1}"
            if by_example
            else f"{name}: {model.sizes[node]:,.0f} examples"
        )

    figure, axes = new_axes(6.4, 1.2 + 0.2 * min(len(merges) + 1, LEAVES_DRAWN))
    dendrogram(
        merges,
        LEAVES_DRAWN,
        "lastp",
        orientation="right",
        ax=axes,
        leaf_label_func=label,
        leaf_font_size=9,
        link_color_func=lambda node: color(owner[node]) if node < len(owner) else "#555555",
    )
    axes.set_xlabel("distance at which they merge")
    return Picture(figure, "dendrogram")
