"""Scoring several models on the same rows: saved ones, or ones learned from another table."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from conceptlearn.api.evaluation import Evaluations
from conceptlearn.api.inputs import is_program
from conceptlearn.api.model import Model
from conceptlearn.api.rows import Options, map_rows, rows_for
from conceptlearn.data.cells import Sheet
from conceptlearn.data.table import Table
from conceptlearn.errors import ConceptLearnError, Location
from conceptlearn.evaluation.validation import (
    Evaluation,
    Scored,
    learner_settings,
    model_evaluation,
    score_rows,
)
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.learned import Learned
from conceptlearn.model.model import Model as AnyModel
from conceptlearn.propositionalization import learn_model

# For a way of testing, the options that it leaves no use for.
_EXCLUDED = {"test": ("folds", "holdout", "curve", "time", "group"), "time": ("folds", "group")}


def check_one_method(given: Mapping[str, object]) -> None:
    chosen = {name for name, value in given.items() if value is not None and value is not False}
    for method, excluded in _EXCLUDED.items():
        for other in excluded:
            if {method, other} <= chosen:
                raise ConceptLearnError(f"{method} and {other} do not go together. Keep one.")


def named_models(first: Model, others: object) -> dict[str, Model]:
    """Each under its key, or else its learner's name. Equal names are numbered."""
    pairs: list[tuple[object, object]] = [(None, first)]
    if isinstance(others, Mapping):
        pairs += others.items()
    elif isinstance(others, list | tuple):
        pairs += [(None, other) for other in others]
    else:
        pairs.append((None, others))
    named: dict[str, Model] = {}
    for key, model in pairs:
        if not isinstance(model, Model):
            raise ConceptLearnError(
                f"against takes models, not {model!r}. Open a saved one with load_model."
            )
        name = stem = str(key or model.learned.name or "model")
        number = 1
        while name in named:
            number += 1
            name = f"{stem} {number}"
        named[name] = model
    return named


def score_model(model: Model, table: Any, options: Options, class_weights: object) -> Evaluations:
    rows = rows_for(model.learned, table, options)
    parts = map_rows(partial(_scored, isinstance(rows, Sheet)), model, rows, options, labelled=True)
    if (first := next(parts, None)) is None:
        raise ConceptLearnError("no row has a value for the target.", Location(rows.name))
    name, scored = model.learned.name or "model", chain([first], parts)
    return Evaluations([model_evaluation(name, model.learned.model, scored, class_weights)])


def _scored(keeps_predictions: bool, model: AnyModel, table: Table, _: Sheet) -> Scored:
    scored = score_rows(model, table)
    return scored if keeps_predictions else scored._replace(predictions=None)


def compare_models(models: Mapping[str, Model], table: Any, **options: Any) -> Evaluations:
    """Score each model on the same rows, and about the same class."""
    class_weights = options.pop("class_weights", None)
    (first_name, first), *others = models.items()
    target = first.learned.model.schema.target
    for name, model in others:
        other = model.learned.model.schema.target
        has_other_column = other.name != target.name and not options.get("target")
        if has_other_column or other.is_coded != target.is_coded:
            raise ConceptLearnError(
                f"{first_name} and {name} do not predict the same: '{target.name}'"
                f" ({target.kind.value}) and '{other.name}' ({other.kind.value})."
                " Evaluate them separately."
            )
    # A pipe can be read only once. A program is read by each model in its own way.
    rows = table if is_program(table) else rows_for(first.learned, table, options)
    stated = options.pop("positive", None)
    declared = [stated, *(model.learned.model.schema.positive for model in models.values())]
    shared = next((label for label in declared if label is not None), None)
    results: list[Evaluation] = []
    for name, model in models.items():
        positive = stated if model.learned.model.gives_verdicts else shared
        scored = model.evaluate(rows, class_weights=class_weights, positive=positive, **options)
        results.append(replace(scored.results[0], name=name))
        if results[-1].method != results[0].method:
            raise ConceptLearnError(
                f"{first_name} and {name} take different values of '{target.name}' as missing,"
                " so their rows differ. Name all of those values with --missing."
            )
    return Evaluations(results)


def evaluate_on_test(
    knowledge: Knowledge,
    learners: Mapping[str, Mapping[str, object]],
    test: Any,
    class_weights: object,
) -> Evaluations:
    """Learn from all the examples, and score on another table. The current model stays."""
    problem = knowledge.state.problem
    settings = {name: learner_settings(problem, name, given) for name, given in learners.items()}
    results = []
    for name, options in settings.items():
        fitted = learn_model(name, problem, options, may_interrupt=False)
        model = Model(Learned(knowledge, name, options, fitted))
        if not is_program(test):  # It is opened once, for all the learners.
            test = rows_for(model.learned, test, {})
        weights = learners[name].get("class_weights", class_weights)
        (result,) = model.evaluate(test, class_weights=weights).results
        method = f"{result.method}, after learning from {len(problem.table):,}"
        results.append(replace(result, method=method, mean_rules=fitted.rule_count, rules=[]))
    return Evaluations(results)
