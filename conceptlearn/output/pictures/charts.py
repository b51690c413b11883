"""Learning curves, the confusion matrix and dendrograms."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from conceptlearn.data.table import Array
from conceptlearn.errors import ConceptLearnError, plural
from conceptlearn.evaluation.metrics import Classification
from conceptlearn.model.plain import number_text, share_text
from conceptlearn.model.shapes import Dendrogram
from conceptlearn.output.pictures.picture import GREY, Picture, color, truncate

if TYPE_CHECKING:
    from conceptlearn.evaluation.validation import Evaluation

CLASSES_DRAWN = 15
CLUSTERS_DRAWN = 30
MARKERS = "os^DvPX*"
SQUARE = 5.2, 5.2
# Above this share of its row, a cell of the confusion matrix is dark enough to need white text.
DARK_CELL_SHARE = 0.6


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
        sizes, training, held_out = zip(*evaluation.curve, strict=True)
        ink, marker = color(number), MARKERS[number % len(MARKERS)]
        axes.plot(sizes, held_out, color=ink, marker=marker, label=f"{evaluation.name}, held out")
        axes.plot(sizes, training, color=ink, linestyle=":", label=f"{evaluation.name}, training")
    is_accuracy = isinstance(evaluations[0].figures, Classification)
    measure = "accuracy" if is_accuracy else "root mean squared error"
    axes.set(xlabel="examples learned from", ylabel=measure)
    axes.legend(frameon=False)
    trends = "; ".join(_trend_text(evaluation, is_accuracy) for evaluation in evaluations)
    description = f"Learning curve of {measure} on held-out examples. For {trends}."
    return Picture(figure, "learning curve", description)


def _trend_text(evaluation: Evaluation, is_accuracy: bool) -> str:
    first, last = evaluation.curve[0], evaluation.curve[-1]
    scores = first.on_held_out, last.on_held_out, last.on_training
    start, end, on_training = map(share_text if is_accuracy else number_text, scores)
    return (
        f"{evaluation.name} it goes from {start} with {plural(first.examples, 'example')}"
        f" to {end} with {last.examples:,}, against {on_training} on the training examples"
    )


def draw_confusion(evaluation: Evaluation) -> Picture:
    figures = evaluation.figures
    if not isinstance(figures, Classification):
        raise ConceptLearnError("numbers have no confusion matrix. Draw the picture 'predicted'.")
    counts = np.array(figures.confusion)
    labels = [truncate(each.label, 20) for each in figures.classes]
    description = _confusion_text(counts, labels)
    if len(labels) > CLASSES_DRAWN:
        counts, labels = _merge_rare_classes(counts, labels)
    # An answer such as a version space's "unknown" is no example's class, and so has no row.
    rows = np.flatnonzero(counts.sum(axis=1))
    counts = counts[rows]
    figure, axes = new_axes(2.6 + 0.45 * len(labels), 2.6 + 0.45 * len(rows))
    shares = counts / counts.sum(axis=1, keepdims=True)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, interpolation="none")
    size = 8 if len(labels) > 5 else 10
    for (row, column), count in np.ndenumerate(counts):
        ink = "white" if shares[row, column] > DARK_CELL_SHARE else "black"
        ink = ink if count else "#BBBBBB"
        axes.text(column, row, f"{count:,}", ha="center", va="center", color=ink, size=size)
    axes.set_xticks(range(len(labels)), labels, rotation=40, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(rows)), [labels[row] for row in rows])
    axes.set(xlabel="answer", ylabel="true class")
    return Picture(figure, "confusion matrix", description)


def _confusion_text(counts: Array, labels: list[str]) -> str:
    right, total = int(counts.trace()), int(counts.sum())
    text = f"Confusion matrix with {right:,} of {total:,} right ({share_text(right / total)})."
    if right == total:
        return text
    mistakes = counts - np.diag(counts.diagonal())
    truth, answer = divmod(int(mistakes.argmax()), len(labels))
    return (
        f"{text} The commonest mistake is to answer {labels[answer]} when the class is"
        f" {labels[truth]}, for {plural(int(mistakes.max()), 'example')}."
    )


def _merge_rare_classes(counts: Array, labels: list[str]) -> tuple[Array, list[str]]:
    common = np.sort(np.argsort(-counts.sum(axis=1), kind="stable")[: CLASSES_DRAWN - 1])
    own = np.eye(len(labels), dtype=int)[:, common]
    groups = np.column_stack([own, 1 - own.sum(axis=1)])
    others = f"{len(labels) - len(common)} others"
    return groups.T @ counts @ groups, [*(labels[n] for n in common), others]


def draw_dendrogram(tree: Dendrogram) -> Picture:
    from scipy.cluster.hierarchy import dendrogram

    clusters = tree.clusters
    figure, axes = new_axes(6.4, 1.2 + 0.2 * min(len(tree.merges) + 1, CLUSTERS_DRAWN))
    dendrogram(
        tree.merges,
        CLUSTERS_DRAWN,
        "lastp",
        orientation="right",
        ax=axes,
        leaf_label_func=tree.label,
        leaf_font_size=9,
        link_color_func=lambda node: color(clusters[node]) if node < len(clusters) else GREY,
    )
    axes.set_xlabel("distance at which they merge")
    return Picture(figure, "dendrogram", _dendrogram_text(tree))


def _dendrogram_text(tree: Dendrogram) -> str:
    distances = tree.merges[:, 2]
    branches = min(len(distances) + 1, CLUSTERS_DRAWN)
    count = len(set(tree.clusters[: len(distances) + 1]))
    text = f"A dendrogram of {branches} branches, coloured as {plural(count, 'cluster')}."
    between = distances[len(distances) + 1 - count :]
    if len(between):
        text += f" The nearest two clusters merge at a distance of {number_text(between.min())}."
    return f"{text} All are one at a distance of {number_text(distances.max())}."
