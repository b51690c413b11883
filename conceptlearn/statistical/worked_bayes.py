"""Naive Bayes worked out: the table of probabilities, and their product for each class."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import sympy

from conceptlearn.data.table import Table
from conceptlearn.logic.printing import show
from conceptlearn.model.blocks import Block, Grid, Heading, Math, Span, paragraph
from conceptlearn.model.exact import decimal, equation, exact, fraction, product, ratio
from conceptlearn.statistical.bayes import NaiveBayes


def bayes_solution(model: NaiveBayes, instance: Table | None) -> Iterator[Block]:
    labels = [show(label) for label in model.outcomes.values]
    yield Heading("Probabilities")
    if model.smoothing:
        yield paragraph(f"Each count of a value has {model.smoothing:g} added to it.")
    yield Grid([["", *labels], *_probability_rows(model)])
    if instance is None:
        return
    yield Heading(f"Classifying {show(instance.instance(0))}")
    for class_index, label in enumerate(labels):
        yield paragraph(f"For {label}: ", _joint_probability(model, instance, class_index))
    shares = model.probabilities(instance)[0]
    answer = labels[shares.argmax()]
    yield paragraph(f"The answer is {answer}, with probability {shares.max():.3f}.")


def _probability_rows(model: NaiveBayes) -> Iterator[list[Span]]:
    yield ["P(class)", *(_fraction_equation(size, model.sizes.sum()) for size in model.sizes)]
    for position, attribute in enumerate(model.schema.attributes):
        name = show(attribute.name)
        if not attribute.is_coded:
            normals = (
                f"{mean:.4g}, {variance:.4g}"
                for mean, variance in model.attribute_parameters[position].T
            )
            yield [f"{name}: mean, variance", *normals]
            continue
        counts = model.smoothed_counts(position)
        for value, row in zip(attribute.values, counts, strict=True):
            if row.any():
                yield [
                    f"P({name} = {show(value)} | class)",
                    *map(_fraction_equation, row, counts.sum(axis=0), strict=False),
                ]


def _fraction_equation(part: float, whole: float) -> Math:
    return equation(fraction(part, whole), decimal(ratio(part, whole or 1)))


def _joint_probability(model: NaiveBayes, instance: Table, class_index: int) -> Math:
    texts, values = zip(*_factors(model, instance, class_index), strict=True)
    score = sympy.prod(values)
    rounded = decimal(score, ".4f" if score > 1e-3 else ".3g")
    if score.is_Rational:
        return equation(product(texts), exact(score), rounded)
    return equation(product(texts), rounded)


def _factors(model: NaiveBayes, instance: Table, class_index: int) -> Iterator[tuple[Math, Any]]:
    """The prior of a class and the likelihood of each known value, as text and as a number."""
    prior = model.sizes[class_index], model.sizes.sum()
    yield fraction(*prior), ratio(*prior)
    log_densities = dict(model.log_likelihoods(instance))
    for position, cell in enumerate(instance.row(0)):
        attribute = model.schema.attributes[position]
        if attribute.is_coded and 0 < cell < attribute.other_code:
            counts = model.smoothed_counts(position)
            row = counts[int(cell) - 1]
            if row.any():
                likelihood = row[class_index], counts[:, class_index].sum() or 1
                yield fraction(*likelihood), ratio(*likelihood)
        elif not attribute.is_coded and position in log_densities and not np.isnan(cell):
            density = sympy.Float(np.exp(log_densities[position][0, class_index]))
            yield decimal(density, ".3g"), density
