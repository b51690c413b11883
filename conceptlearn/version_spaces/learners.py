"""Find-S and the three searches of a version space.

Over attributes, the result comes from the hull of the positives and from the negatives, which
never blows up. The textbook's updates give the trace, and tests hold the two equal.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np

from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.terms import copy
from conceptlearn.model.blocks import Block
from conceptlearn.model.learner import Exercise, Learner, NoOptions, Problem, Step
from conceptlearn.model.model import Model
from conceptlearn.model.options import option
from conceptlearn.version_spaces import searches
from conceptlearn.version_spaces.attributes.priors import Prior
from conceptlearn.version_spaces.attributes.space import AttributeSpace
from conceptlearn.version_spaces.clauses.model import ClauseSpaceModel
from conceptlearn.version_spaces.concepts import Concept, MostSpecific
from conceptlearn.version_spaces.model import SpaceModel, SpaceSettings
from conceptlearn.version_spaces.rote import Rote
from conceptlearn.version_spaces.searches import Update
from conceptlearn.version_spaces.space import Space
from conceptlearn.version_spaces.trace import ExampleSeen, step_lines
from conceptlearn.version_spaces.worked import worked_step

Search = Callable[[Any, Any], Iterator[Update[Any]]]


@dataclass(frozen=True)
class FindSOptions:
    space: Literal["attributes", "clauses"] | None = option(
        None, "the kind of hypotheses; else the examples decide"
    )


def _in_clauses(problem: Problem, options: FindSOptions) -> bool:
    return problem.is_structured if options.space is None else options.space == "clauses"


def _clause_model(problem: Problem, shown: str, max_literals: int) -> ClauseSpaceModel:
    problem.need_examples()
    describe = problem.background.described if problem.background and problem.is_flat else copy
    return ClauseSpaceModel(problem.table, problem.bias, describe, shown, max_literals)


def _find_s(problem: Problem, options: FindSOptions) -> Model:
    if _in_clauses(problem, options):
        return _clause_model(problem, "", 0)
    table = problem.table
    space = AttributeSpace(table, problem.bias)
    columns, rows = space.coordinates(table), np.flatnonzero(table.positives())
    hull = space.hull(columns, rows)
    least = tuple(order.closures(hull[order.position])[0] for order in space.orders)
    return MostSpecific(table, space, [least])


@dataclass(frozen=True)
class SpaceOptions(FindSOptions):
    max_literals: int = option(3, "the longest body in G, in a space of clauses", most=12)
    errors: int = option(0, "how many examples a hypothesis may get wrong")
    prior: Literal["uniform", "description_length"] = option("uniform", "weighs the hypotheses")
    unbiased: bool = option(False, "take every set of instances as a hypothesis")


def _version_space(shown: str, problem: Problem, options: SpaceOptions) -> Model:
    if _in_clauses(problem, options):
        if options.errors or options.unbiased:
            raise ConceptLearnError("errors and unbiased need the option space(attributes).")
        return _clause_model(problem, shown, options.max_literals)
    if options.unbiased and options.errors:
        raise ConceptLearnError("the options errors and unbiased do not go together. Choose one.")
    settings = SpaceSettings(shown, options.errors, options.unbiased, Prior(options.prior))
    model = SpaceModel(problem.table, AttributeSpace(problem.table, problem.bias), settings)
    model.locate = problem.locate
    return model


def _rote(problem: Problem, _: NoOptions) -> Rote:
    if len(problem.table):
        problem.need_classes("rote")
    return Rote(problem.table)


def _seen(
    search: Search, shown: str, problem: Problem, _: object, model: Concept | ClauseSpaceModel
) -> Iterator[ExampleSeen]:
    if isinstance(model, SpaceModel) and not model.is_strict:
        raise ConceptLearnError("there is no trace with the options errors and unbiased.")
    table, positives = problem.table, problem.table.positives().tolist()
    space: Space[Any, Any] = model.space
    instances = model.space.points(table) if isinstance(model, Concept) else model.instances
    specific = [space.bottom] if "S" in shown else None
    start = Update([], specific, [space.top] if "G" in shown else None)
    yield ExampleSeen(space, -1, None, False, start)
    for row, update in enumerate(search(space, zip(instances, positives, strict=True))):
        yield ExampleSeen(space, row, table.instance(row), positives[row], update)


def _trace(search: Search, shown: str, problem: Problem, _: object, model: Any) -> Iterator[Step]:
    return (Step(step_lines(seen), seen.row) for seen in _seen(search, shown, problem, _, model))


def _worked(
    search: Search, shown: str, problem: Problem, _: object, model: Any, exercise: Exercise
) -> Iterator[Block]:
    for seen in _seen(search, shown, problem, _, model):
        yield from worked_step(seen, exercise.mitchell)
    yield from exercise.result(model)


def _searcher(summary: str, search: Search, shown: str) -> Learner[SpaceOptions]:
    learn, trace = partial(_version_space, shown), partial(_trace, search, shown)
    return Learner(
        summary, SpaceOptions, learn, trace, partial(_worked, search, shown), incremental=True
    )


find_s = Learner(
    "The most specific hypothesis that covers the positive examples.",
    FindSOptions,
    _find_s,
    partial(_trace, searches.find_s, "S"),
    partial(_worked, searches.find_s, "S"),
    incremental=True,
)
specific_to_general = _searcher(
    "S: the most specific hypotheses that fit all the examples.", searches.specific_to_general, "S"
)
general_to_specific = _searcher(
    "G: the most general hypotheses that fit all the examples.", searches.general_to_specific, "G"
)
candidate_elimination = _searcher(
    "The version space: every hypothesis between S and G.", searches.candidate_elimination, "SG"
)
rote = Learner(
    "The examples themselves. Any other instance is unknown.", NoOptions, _rote, incremental=True
)
