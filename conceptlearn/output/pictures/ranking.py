"""Pictures of how well probabilities rank two classes: ROC, lift and calibration."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from conceptlearn.data.table import Array
from conceptlearn.errors import ConceptLearnError
from conceptlearn.evaluation.metrics import Classification
from conceptlearn.evaluation.ranking import calibration_points, lift_points, roc_points
from conceptlearn.evaluation.validation import Evaluation
from conceptlearn.model.plain import share_text
from conceptlearn.output.pictures.charts import MARKERS, SQUARE, new_axes
from conceptlearn.output.pictures.picture import GREY, Picture, color, truncate

# Lines differ in more than colour, for print.
LINE_STYLES = ("-", "--", "-.")
# The area of the marker for a bin that holds every example, and the least that stays visible.
LARGEST_MARKER = 400
SMALLEST_MARKER = 12
# A description gives the lift in this top share of the examples.
TOP_SHARE = 0.1
# The gap in a bin with a smaller share of the examples is mostly chance. Chosen default.
WELL_FILLED_SHARE = 0.05


def draw_roc(evaluations: Sequence[Evaluation]) -> Picture:
    drawn, label = _drawable(evaluations, "ROC curve")
    figure, axes = new_axes(*SQUARE)
    for number, (evaluation, figures) in enumerate(drawn):
        name = f"{truncate(evaluation.name)}, AUC {figures.auc:.3f}"
        _line(axes, roc_points(evaluation.scores), number, name)
    axes.plot([0, 1], [0, 1], color=GREY, linestyle=":", label="chance")
    axes.set(xlabel="false positive rate", ylabel=f"true positive rate (recall of {label})")
    axes.legend(frameon=False, loc="lower right")
    areas = ", ".join(f"{figures.auc:.3f} for {each.name}" for each, figures in drawn)
    description = (
        f"ROC curve for the class {label}. The area under it is {areas}, where chance gives 0.5."
    )
    return Picture(figure, "ROC curve", description)


def draw_lift(evaluations: Sequence[Evaluation]) -> Picture:
    drawn, label = _drawable(evaluations, "lift curve")
    figure, axes = new_axes()
    lifts = []
    for number, (evaluation, _) in enumerate(drawn):
        points = lift_points(evaluation.scores)
        _line(axes, points, number, truncate(evaluation.name))
        lifts.append(f"{np.interp(TOP_SHARE, *points):.1f} for {evaluation.name}")
    axes.axhline(1, color=GREY, linestyle=":", label="chance")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlabel=f"examples taken, those likeliest to be {label} first", xlim=(0, 1))
    axes.set(ylabel=f"lift (rate of {label} over its overall rate)", ylim=(0, None))
    axes.legend(frameon=False)
    description = (
        f"Lift curve for the class {label}. In the top {share_text(TOP_SHARE)} of the examples"
        f" the lift is {', '.join(lifts)}, where chance gives 1."
    )
    return Picture(figure, "lift curve", description)


def draw_calibration(evaluations: Sequence[Evaluation]) -> Picture:
    drawn, label = _drawable(evaluations, "calibration curve", needs_order=False)
    figure, axes = new_axes(*SQUARE)
    gaps = []
    for number, (evaluation, figures) in enumerate(drawn):
        predicted, observed, shares = calibration_points(evaluation.scores)
        worst = np.where(shares >= WELL_FILLED_SHARE, abs(predicted - observed), -1).argmax()
        gaps.append(
            f"{share_text(predicted[worst])} predicted against {share_text(observed[worst])}"
            f" observed for {evaluation.name}"
        )
        name = f"{truncate(evaluation.name)}, Brier score {figures.brier:.3f}"
        _line(axes, (predicted, observed), number, name)
        areas = SMALLEST_MARKER + LARGEST_MARKER * shares
        marker = MARKERS[number % len(MARKERS)]
        axes.scatter(predicted, observed, areas, color=color(number), marker=marker, alpha=0.7)
    axes.plot([0, 1], [0, 1], color=GREY, linestyle=":", label="perfect calibration")
    axes.set_xlabel(f"predicted probability of {label} (larger marks hold more examples)")
    axes.set_ylabel(f"observed share of {label}")
    figure.legend(frameon=False, loc="outside upper left")  # A curve may pass through any corner.
    description = (
        f"Calibration curve for the class {label}. Among bins with at least"
        f" {share_text(WELL_FILLED_SHARE)} of the examples, the largest gap is {', '.join(gaps)}."
    )
    return Picture(figure, "calibration curve", description)


def _line(axes: Axes, points: tuple[Array, Array], number: int, name: str) -> None:
    style = LINE_STYLES[number % len(LINE_STYLES)]
    axes.plot(*points, color=color(number), linestyle=style, label=name)


def _drawable(
    evaluations: Sequence[Evaluation], title: str, needs_order: bool = True
) -> tuple[list[tuple[Evaluation, Classification]], str]:
    """Those that have this picture, with their figures, and the class that it is about."""
    classified = [(e, e.figures) for e in evaluations if isinstance(e.figures, Classification)]
    if not classified:
        raise ConceptLearnError(f"numbers have no {title}. Draw the picture 'predicted'.")
    if all(figures.log_loss is None for _, figures in classified):
        raise ConceptLearnError(
            f"a {title} needs probabilities of two classes, and there are none."
            " Learn a tree or rules, or draw the confusion matrix."
        )
    if not any(evaluation.scores for evaluation in evaluations):
        raise ConceptLearnError(f"a {title} is for two classes. Draw the confusion matrix.")
    drawn = [
        (evaluation, figures)
        for evaluation, figures in classified
        if evaluation.scores and (figures.auc if needs_order else figures.brier) is not None
    ]
    if not drawn:
        raise ConceptLearnError(
            f"a {title} needs both classes in one test part. Use fewer folds, or more examples."
        )
    return drawn, truncate(drawn[0][1].positive or "", 20)
