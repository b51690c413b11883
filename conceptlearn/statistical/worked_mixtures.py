"""EM worked out: the responsibilities of each E step, and the parameters of each M step."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import TYPE_CHECKING

from conceptlearn.data.table import Array
from conceptlearn.errors import plural
from conceptlearn.logic.printing import show
from conceptlearn.model.blocks import Block, Grid, Heading, paragraph
from conceptlearn.statistical.working import number, numbers

if TYPE_CHECKING:
    from conceptlearn.statistical.mixtures import Iteration, Mixture


def em_solution(
    start: Mixture | None, steps: Sequence[Iteration], order: Array, model: Mixture
) -> Iterator[Block]:
    """`order` puts the clusters as the model names them."""
    names = list(map(show, model.outcomes.values))
    if start:
        yield Grid(list(_parameter_rows(start.reorder_clusters(order))))
    for count, step in enumerate(steps, 1):
        yield Heading(f"Iteration {count}")
        likelihood = f"The log-likelihood is {number(model.likelihoods[count - 1])}."
        if start or count > 1:
            yield paragraph("E step: the probability of each cluster, given the example.")
        else:
            yield paragraph("In place of an E step, each example goes mostly to a random seed.")
        shares = enumerate(step.responsibilities[:, order], 1)
        rows = ([str(row), *(f"{share:.4f}" for share in own)] for row, own in shares)
        yield Grid([["example", *names], *rows])
        # The library records it in the E step, and the independent mixture after the M step.
        if model.correlations.size:
            yield paragraph(likelihood)
        yield paragraph(
            "M step: the parameters, with the examples weighted by those probabilities."
        )
        yield Grid(list(_parameter_rows(step.model.reorder_clusters(order))))
        if not model.correlations.size:
            yield paragraph(likelihood)
    if unshown := len(model.likelihoods) - len(steps):
        yield paragraph(f"It goes on for {plural(unshown, 'more iteration')}.")


def _parameter_rows(model: Mixture) -> Iterator[list[str]]:
    bayes = model.naive_bayes
    names = [show(attribute.name) for attribute in model.schema.attributes]
    yield ["", *map(show, model.outcomes.values)]
    yield ["P(cluster)", *numbers(bayes.priors)]
    for position in bayes.reads:
        attribute, name = model.schema.attributes[position], names[position]
        parameters = bayes.attribute_parameters[position]
        if not attribute.is_coded:
            yield [f"mean of {name}", *numbers(parameters[0])]
            yield [f"variance of {name}", *numbers(parameters[1])]
            continue
        shares = bayes.conditional_probabilities(position)
        for value, counts, row in zip(attribute.values, parameters, shares, strict=True):
            if counts.any():
                yield [f"P({name} = {show(value)})", *(f"{share:.4f}" for share in row)]
    for one, other in combinations(range(len(names)) if model.correlations.size else (), 2):
        correlations = numbers(model.correlations[:, one, other])
        yield [f"correlation of {names[one]} and {names[other]}", *correlations]
