"""The figures of an evaluation, each with what it means."""

from collections.abc import Iterator
from typing import NamedTuple

from conceptlearn.evaluation.metrics import Classification, Regression
from conceptlearn.model.plain import number_text, share_text


class Measure(NamedTuple):
    term: str
    value: str
    meaning: str


# What each picture means, by its kind.
CAPTIONS = {
    "lift": "Lift: take the rows that the model ranks highest. At a lift of 3, the class is three"
    " times as common among them as among all rows.",
    "calibration": "Calibration: whether the probabilities can be taken at their word. On the"
    " diagonal, rows that were given 30% have the class 30% of the time.",
    "roc": "ROC curve: how many true cases are found, against how many false alarms are raised,"
    " as the threshold falls. The area below it is the AUC.",
    "confusion": "Confusion matrix: for each true class, how often each answer was given.",
    "predicted": "Predicted against actual: a perfect answer lies on the diagonal.",
    "curve": "Learning curve: if the held-out line still improves at the right, more examples"
    " would help.",
    "regions": "Regions: the colour behind is the model's answer, and the marks are examples.",
    "tree": "Start at the top, and follow the answers down to a rule.",
    "proof": "Why one positive example holds: each goal rests on those below it.",
    "lattice": "The hypotheses, with the more general ones above the more specific.",
    "dendrogram": "Dendrogram: the further right two groups join, the less alike they are.",
    "hierarchy": "The hierarchy of values.",
}
CLASS_TERMS = (
    "Precision is how often the answer is right when it names this class. Recall is the share of"
    " the class that is found. F is the harmonic mean of the two."
)


def measures(figures: Classification | Regression) -> list[Measure]:
    if isinstance(figures, Regression):
        return list(_of_numbers(figures))
    return [*_of_answers(figures), *_of_probabilities(figures)]


def _of_numbers(figures: Regression) -> Iterator[Measure]:
    error, root = number_text(figures.absolute_error), number_text(figures.root_squared_error)
    yield Measure("Mean absolute error", error, "How far off an answer is, on average.")
    yield Measure("Root mean squared error", root, "The same, but large errors count for more.")
    if figures.r_squared is not None:
        meaning = "The share of the variation that is explained. Guessing the mean has 0."
        yield Measure("R squared", f"{figures.r_squared:.3f}", meaning)


def _of_answers(figures: Classification) -> Iterator[Measure]:
    size = sum(own.examples for own in figures.classes)
    if figures.abstentions:
        meaning = "The cases that it calls unknown. They are neither right nor wrong."
        yield Measure("Abstentions", f"{figures.abstentions:,} of {size:,}", meaning)
        if (share := figures.accuracy_of_answers) is not None:
            yield Measure("Accuracy", share_text(share), "The share of its answers that are right.")
    else:
        low, high = map(share_text, figures.interval)
        meaning = f"The share of answers that are right. Its 95% interval is {low} to {high}."
        yield Measure("Accuracy", share_text(figures.accuracy), meaning)
    meaning = "The accuracy of always guessing the commonest class."
    yield Measure("Baseline", share_text(figures.baseline), meaning)
    if figures.cost is not None:
        meaning = "The mean cost of a row, with each error at the weight of its class."
        yield Measure("Cost", number_text(figures.cost), meaning)


def _of_probabilities(figures: Classification) -> Iterator[Measure]:
    name = f"“{figures.positive}”" if figures.positive else "a class"
    meanings = {
        "AUC": f"The chance that a row of {name} is ranked above another row. Guessing at"
        " random scores 0.5, and the best is 1.",
        "Average precision": f"The share of {name} among the rows that are ranked highest,"
        " averaged over the cut-offs. Guessing at random scores its share of the table.",
        "Brier score": "The mean squared error of the probabilities. The best is 0.",
        "Log loss": "Like the Brier score, but harsher on a confident mistake.",
    }
    values = figures.auc, figures.average_precision, figures.brier, figures.log_loss
    for (term, meaning), value in zip(meanings.items(), values, strict=True):
        if value is not None:
            yield Measure(term, f"{value:.3f}", meaning)
