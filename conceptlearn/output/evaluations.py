"""Evaluations as text."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, astuple

from conceptlearn.errors import harmless, listing
from conceptlearn.evaluation.metrics import Classification, Regression
from conceptlearn.evaluation.validation import Evaluation
from conceptlearn.model.grid import aligned

# With more classes, the confusion matrix is too wide to print.
MAX_CLASSES_IN_MATRIX = 20
UNUSED_RULES_SHOWN = 50


def _format_number(value: float | None, form: str = ".3f") -> str:
    return "-" if value is None else format(value, form)


def summary_rows(evaluations: Sequence[Evaluation]) -> list[list[str]]:
    """A header, and a row for each learner."""
    has_costs = any(getattr(e.figures, "cost", None) is not None for e in evaluations)
    rows = [["", *_summary(evaluations[0].figures, has_costs), "rules"]]
    for evaluation in evaluations:
        rules = _format_number(evaluation.mean_rules or len(evaluation.rules) or None, ".3g")
        figures = _summary(evaluation.figures, has_costs).values()
        rows.append([harmless(evaluation.name), *figures, rules])
    return rows


def ranking_notes(evaluations: Sequence[Evaluation]) -> list[str]:
    """Which class the ranking figures are about, if there are any."""
    subjects = (
        "averages over the classes, each against the rest"
        if figures.positive is None
        else f"for the class {harmless(figures.positive)}"
        for figures in (evaluation.figures for evaluation in evaluations)
        if isinstance(figures, Classification) and figures.brier is not None
    )
    return [f"AUC, average precision and Brier score are {s}." for s in dict.fromkeys(subjects)]


def abstention_notes(evaluations: Sequence[Evaluation]) -> Iterator[str]:
    """Accuracy counts only right answers, which is unfair to a model that gives no wrong ones."""
    for evaluation in evaluations:
        if isinstance(figures := evaluation.figures, Classification) and figures.abstentions:
            size = sum(own.examples for own in figures.classes)
            right = round(figures.accuracy * size)
            yield (
                f"{harmless(evaluation.name)} abstains on {figures.abstentions:,} of {size:,}."
                f" It gets {right:,} right and {size - right - figures.abstentions:,} wrong."
            )


def _summary(figures: Classification | Regression, has_costs: bool) -> dict[str, str]:
    if isinstance(figures, Regression):
        names = "mean absolute error", "mean squared error", "root mean squared error", "R squared"
        return {
            name: _format_number(n, ".4g") for name, n in zip(names, astuple(figures), strict=True)
        }
    low, high = figures.interval
    return {
        "accuracy": f"{figures.accuracy:.1%}",
        "95% interval": f"{low:.1%} to {high:.1%}",
        "baseline": f"{figures.baseline:.1%}",
        "AUC": _format_number(figures.auc),
        "avg precision": _format_number(figures.average_precision),
        "Brier": _format_number(figures.brier),
        "log loss": _format_number(figures.log_loss),
        **({"cost": _format_number(figures.cost, ".4g")} if has_costs else {}),
    }


def class_rows(figures: Classification) -> list[list[str]]:
    """A header, then each class's precision, recall, F-measure and row of the confusion matrix."""
    labels = [harmless(c.label).replace("\n", " ") for c in figures.classes]
    shown = len(labels) if len(labels) <= MAX_CLASSES_IN_MATRIX else 0
    answers = [f"as {label}" for label in labels[:shown]]
    rows = [["true class", "precision", "recall", "F", *answers]]
    for label, own, counts in zip(labels, figures.classes, figures.confusion, strict=True):
        scores = map(_format_number, (own.precision, own.recall, own.f_measure))
        if own.examples or not figures.abstentions:  # No example is truly unknown.
            rows.append([label, *scores, *map(str, counts[:shown])])
    return rows


def evaluation_lines(evaluations: Sequence[Evaluation]) -> Iterator[str]:
    method = evaluations[0].method
    yield f"{method[0].upper()}{method[1:]}:"
    yield from _table(summary_rows(evaluations))
    yield from ranking_notes(evaluations)
    yield from abstention_notes(evaluations)
    for evaluation in evaluations:
        name = harmless(evaluation.name)
        measure = "root mean squared error"
        if isinstance(evaluation.figures, Classification):
            measure = "accuracy"
            yield f"\n{name}, by class:"
            yield from _table(class_rows(evaluation.figures))
        if evaluation.curve:
            yield f"\n{name}, {measure} as the examples grow:"
            yield from _curve_lines(evaluation)
        if evaluation.rules:
            yield f"\n{name}, by rule:"
            yield from _rule_lines(evaluation)


def _table(rows: list[list[str]]) -> list[str]:
    return aligned(rows, right=range(1, len(rows[0])), indent="  ")


def _curve_lines(evaluation: Evaluation) -> list[str]:
    points = [[f"{n:,}", f"{seen:.4g}", f"{unseen:.4g}"] for n, seen, unseen in evaluation.curve]
    return _table([["examples", "training", "held out"], *points])


def _rule_lines(evaluation: Evaluation) -> Iterator[str]:
    rows = [["rule", "fired", "right", "confidence", ""]]
    for number, (clause, fired, correct) in enumerate(evaluation.rules, 1):
        confidence = _format_number(correct / fired if fired and correct is not None else None)
        one_line = clause.replace("\n    ", " ")
        rows.append([str(number), f"{fired:,}", _format_number(correct, ","), confidence, one_line])
    yield from aligned(rows, right=range(4), indent="  ")
    if unused := [number for number, rule in enumerate(evaluation.rules, 1) if not rule.fired]:
        yield f"These rules never fire: {listing(unused, UNUSED_RULES_SHOWN)}."


def evaluation_json(evaluation: Evaluation) -> dict[str, object]:
    return {
        "learner": evaluation.name,
        "method": evaluation.method,
        **asdict(evaluation.figures),
        "mean_rules": evaluation.mean_rules,
        "curve": [point._asdict() for point in evaluation.curve],
        "rules": [rule._asdict() for rule in evaluation.rules],
    }
