"""A numeric target's predicted values against its actual ones."""

from typing import TYPE_CHECKING

from conceptlearn.errors import ConceptLearnError, plural
from conceptlearn.evaluation.metrics import Regression
from conceptlearn.model.plain import number_text
from conceptlearn.output.pictures.charts import SQUARE, new_axes
from conceptlearn.output.pictures.picture import GREY, Picture, color, truncate
from conceptlearn.output.pictures.sampling import random_rows

if TYPE_CHECKING:
    from conceptlearn.evaluation.validation import Evaluation


def draw_predicted(evaluation: Evaluation) -> Picture:
    figures = evaluation.figures
    if not isinstance(figures, Regression):
        raise ConceptLearnError(
            "the picture 'predicted' is for a numeric target. Draw the confusion matrix."
        )
    if evaluation.predictions is None:
        raise ConceptLearnError("this picture needs a table that is held in memory. Take a part.")
    outcomes, truth, answers, *_ = evaluation.predictions
    rows = random_rows(len(truth))
    target, learner = truncate(outcomes.name), truncate(evaluation.name)
    figure, axes = new_axes(*SQUARE)
    axes.scatter(truth[rows], answers[rows], 16, color(0), alpha=0.5, linewidths=0, label=learner)
    # Both axes span the same range, so that the diagonal runs from corner to corner.
    ends = [*axes.get_xlim(), *axes.get_ylim()]
    span = min(ends), max(ends)
    axes.plot(span, span, color=GREY, linestyle=":", label="perfect prediction")
    axes.set(xlim=span, ylim=span, xlabel=f"actual {target}", ylabel=f"predicted {target}")
    figure.legend(frameon=False, loc="outside upper left")
    shown = plural(len(truth), "example")
    if len(rows) < len(truth):
        shown = f"{len(rows):,} of {shown}"
        axes.set_title(shown, size=9, color=GREY)
    fit = "" if figures.r_squared is None else f", and R squared is {figures.r_squared:.3f}"
    description = (
        f"Predicted against actual {target} for {shown}, by {learner}."
        f" Actual values run from {number_text(truth.min())} to {number_text(truth.max())},"
        f" and predictions from {number_text(answers.min())} to {number_text(answers.max())}."
        f" The mean absolute error is {number_text(figures.absolute_error)}{fit}."
    )
    return Picture(figure, "predicted against actual", description)
