"""Pictures of how well probabilities rank two classes: ROC, lift and calibration."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from conceptlearn.data.table import Array
from conceptlearn.errors import ConceptLearnError
from conceptlearn.evaluation.metrics import Classification
from conceptlearn.evaluation.ranking import calibration_points, lift_points, roc_points
from conceptlearn.evaluation.validation import Evaluation
from conceptlearn.output.pictures.charts import MARKERS, new_axes
from conceptlearn.output.pictures.picture import GREY, Picture, color, truncate

# Lines differ in more than colour, for print.
LINE_STYLES = ("-", "--", "-.")
SQUARE = 5.2, 5.2
# The area of the marker for a bin that holds every example, and the least that stays visible.
LARGEST_MARKER = 400
SMALLEST_MARKER = 12


def draw_roc(evaluations: Sequence[Evaluation]) -> Picture:
    drawn, label = _drawable(evaluations, "ROC curve")
    figure, axes = new_axes(*SQUARE)
    for number, (evaluation, figures) in enumerate(drawn):
        name = f"{truncate(evaluation.name)}, AUC {figures.auc:.3f}"
        _line(axes, roc_points(evaluation.scores), number, name)
    axes.plot([0, 1], [0, 1], color=GREY, linestyle=":", label="chance")
    axes.set(xlabel="false positive rate", ylabel=f"true positive rate (recall of {label})")
    axes.legend(frameon=False, loc="lower right")
    return Picture(figure, "ROC curve")


def draw_lift(evaluations: Sequence[Evaluation]) -> Picture:
    drawn, label = _drawable(evaluations, "lift curve")
    figure, axes = new_axes()
    for number, (evaluation, _) in enumerate(drawn):
        _line(axes, lift_points(evaluation.scores), number, truncate(evaluation.name))
    axes.axhline(1, color=GREY, linestyle=":", label="chance")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlabel=f"examples taken, those likeliest to be {label} first", xlim=(0, 1))
    axes.set(ylabel=f"lift (rate of {label} over its overall rate)", ylim=(0, None))
    axes.legend(frameon=False)
    return Picture(figure, "lift curve")


def draw_calibration(evaluations: Sequence[Evaluation]) -> Picture:
    drawn, label = _drawable(evaluations, "calibration curve", needs_order=False)
    figure, axes = new_axes(*SQUARE)
    for number, (evaluation, figures) in enumerate(drawn):
        predicted, observed, shares = calibration_points(evaluation.scores)
        name = f"{truncate(evaluation.name)}, Brier score {figures.brier:.3f}"
        _line(axes, (predicted, observed), number, name)
        areas = SMALLEST_MARKER + LARGEST_MARKER * shares
        marker = MARKERS[number % len(MARKERS)]
        axes.scatter(predicted, observed, areas, color=color(number), marker=marker, alpha=0.7)
    axes.plot([0, 1], [0, 1], color=GREY, linestyle=":", label="perfect calibration")
    axes.set_xlabel(f"predicted probability of {label} (larger marks hold more examples)")
    axes.set_ylabel(f"observed share of {label}")
    figure.legend(frameon=False, loc="outside upper left")  # A curve may pass through any corner.
    return Picture(figure, "calibration curve")


def _line(axes: Axes, points: tuple[Array, Array], number: int, name: str) -> None:
    style = LINE_STYLES[number % len(LINE_STYLES)]
    axes.plot(*points, color=color(number), linestyle=style, label=name)


def _drawable(
    evaluations: Sequence[Evaluation], title: str, needs_order: bool = True
) -> tuple[list[tuple[Evaluation, Classification]], str]:
    """Those that have this picture, with their figures, and the class that it is about."""
    classified = [(e, e.figures) for e in evaluations if isinstance(e.figures, Classification)]
    if not classified:
        raise ConceptLearnError(f"numbers have no {title}. Draw the curve.")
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
