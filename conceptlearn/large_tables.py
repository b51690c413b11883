"""Learning from a table of which only a sample is in memory."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from conceptlearn.data.partitioned.population import Population
from conceptlearn.data.table import Array, Table, class_sizes
from conceptlearn.errors import ConceptLearnError, notify
from conceptlearn.logic.taxonomy import Taxonomy
from conceptlearn.model.learner import Problem
from conceptlearn.model.model import Model
from conceptlearn.registry import find_learner


def learn_from_population(
    name: str, problem: Problem, population: Population, options: Any
) -> Model:
    learner, sample = find_learner(name), replace(problem, population=None)
    # Only the solver can derive an attribute, which is too slow for every row.
    is_readable = not problem.table.schema.has_derived
    if learner.deciding_rows:
        if not is_readable:
            raise ConceptLearnError(
                f"{name} cannot be exact on a sample with derived attributes. Hold all the rows in"
                f" memory, with --sample {population.rows}."
            )
        table = _deciding_examples(learner.deciding_rows, sample, population, options)
        notify(
            f"{name} took in all the rows, and keeps as examples the {len(table):,} that decide it."
        )
        return learner.learn(replace(sample, table=table, locate=None), options)
    if not (learner.recount and is_readable and options.weights is None):
        notify(f"{name} learns from the sample alone.")
        return learner.learn(sample, options)
    # These would go by the shares of the classes in the sample, and not in the table.
    is_by_share = (
        0 < getattr(options, "min_support", 0) < 1 or getattr(options, "prune", 0) == "rules"
    )
    table = problem.table if is_by_share else population.with_rare_classes(problem.table)
    model = learner.learn(replace(sample, table=table, locate=None), options)
    tallies = population.map(partial(_tally, model), model.schema, model.reads)
    counted = learner.recount(model, sum(tallies, np.zeros(1)), table, options)
    more = len(table) - len(problem.table)
    extra = f" and {more:,} more rows of rare classes" if more else ""
    notify(f"{name} learned from the sample{extra}, and was then counted on all the rows.")
    return counted


def _tally(model: Model, table: Table) -> Array:
    """A class that is too rare even for the sample has no place in the model."""
    if model.outcomes.is_coded and class_sizes(table)[model.outcomes.other_code :].any():
        table = table.take(table.labels < model.outcomes.other_code)
    return model.tally(table.with_schema(target=model.outcomes))


def _deciding_examples(
    deciding_rows: Callable[[Problem, Any], Sequence[int]],
    problem: Problem,
    population: Population,
    options: Any,
) -> Table:
    """Those of each partition, merged. The sample's own let a partition drop more of its rows."""
    # Without its program, which cannot travel to another process.
    bias = replace(problem.bias, taxonomy=problem.bias.taxonomy or Taxonomy())
    reduced = partial(_reduced, deciding_rows, Problem(problem.table.take([]), bias), options)
    merged = seed = reduced(problem.table.take([]), population.with_rare_classes(problem.table))
    every = range(len(seed.columns))
    for found in population.map(partial(reduced, seed), seed.schema, every):
        merged = reduced(merged, found.recoded_after(merged))
    return merged


def _reduced(
    deciding_rows: Callable[[Problem, Any], Sequence[int]],
    problem: Problem,
    options: Any,
    known: Table,
    more: Table,
) -> Table:
    table = known.followed_by(more)
    return table.take(sorted(deciding_rows(replace(problem, table=table), options)))
