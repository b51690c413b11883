"""The four algorithms as learners: their options, their space, their models and their traces."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from conceptlearn.errors import ConceptLearnError
from conceptlearn.model.blocks import Block, paragraph
from conceptlearn.model.learner import Exercise, Learner, Problem, Step
from conceptlearn.model.options import option
from conceptlearn.version_spaces import search
from conceptlearn.version_spaces.attributes.priors import Prior
from conceptlearn.version_spaces.attributes.shown_values import (
    ShownValuesSpace,
    with_closed_domains,
)
from conceptlearn.version_spaces.attributes.space import AttributeSpace
from conceptlearn.version_spaces.candidate_elimination import (
    candidate_elimination as candidate_elimination_loop,
)
from conceptlearn.version_spaces.clauses.space import ClauseSpace
from conceptlearn.version_spaces.concepts import Concept, MostSpecific
from conceptlearn.version_spaces.general_to_specific import (
    general_to_specific as general_to_specific_loop,
)
from conceptlearn.version_spaces.model import SpaceSettings, VersionSpaceModel, as_version_space
from conceptlearn.version_spaces.search import Algorithm, AnySpace, Update
from conceptlearn.version_spaces.specific_to_general import (
    specific_to_general as specific_to_general_loop,
)
from conceptlearn.version_spaces.trace import update_lines
from conceptlearn.version_spaces.worked import worked_update
from conceptlearn.version_spaces.worked_posteriors import worked_posteriors


@dataclass(frozen=True)
class FindSOptions:
    space: Literal["attributes", "clauses"] | None = option(
        None, "the kind of hypotheses; else the examples decide"
    )


@dataclass(frozen=True)
class SpaceOptions(FindSOptions):
    max_literals: int = option(3, "the longest body in G, in a space of clauses", most=12)
    errors: int = option(0, "how many examples a hypothesis may get wrong")
    prior: Literal["uniform", "description_length"] | None = option(
        None, "weighs the hypotheses; else prior/2 does, or they are equal"
    )
    unbiased: bool = option(False, "take every set of instances as a hypothesis")


def _space(problem: Problem, options: FindSOptions, max_literals: int = 0) -> AnySpace:
    in_clauses = problem.is_structured if options.space is None else options.space == "clauses"
    if in_clauses:
        return ClauseSpace.of(problem, max_literals)
    return AttributeSpace(problem.table, problem.bias)


def _find_s(problem: Problem, options: FindSOptions) -> MostSpecific:
    space = _space(problem, options)
    return MostSpecific(problem.table, space, [search.most_specific(space, problem.table)])


def _version_space(
    algorithm: Algorithm, problem: Problem, options: SpaceOptions
) -> VersionSpaceModel:
    space = _space(problem, options, options.max_literals)
    if isinstance(space, ClauseSpace) and (options.errors or options.unbiased):
        raise ConceptLearnError("errors and unbiased need the option space(attributes).")
    if options.unbiased and options.errors:
        raise ConceptLearnError("the options errors and unbiased do not go together. Choose one.")
    prior = Prior(options.prior or Prior.UNIFORM)
    settings = SpaceSettings(
        algorithm, options.errors, options.unbiased, prior, reads_priors=options.prior is None
    )
    return VersionSpaceModel(problem, space, settings)


def _deciding_rows(problem: Problem, options: FindSOptions) -> list[int]:
    is_tolerant = isinstance(options, SpaceOptions) and (options.errors or options.unbiased)
    if is_tolerant or options.space == "clauses":
        raise ConceptLearnError(
            "with errors, unbiased or clauses, every example matters. Hold all the rows in memory,"
            " with a larger number for the option sample."
        )
    space, with_negatives = _space(problem, options), isinstance(options, SpaceOptions)
    positives, negatives = search.deciding_examples(space, problem.table, with_negatives)
    return [example.row for example in (*positives, *negatives)]


def _updates(model: Concept) -> Iterator[Update]:
    if not (space := as_version_space(model)):
        return search.trace_find_s(model.space, model.examples)
    if not space.is_strict:
        raise ConceptLearnError(
            "there is no trace with the options errors and unbiased. Leave them out."
        )
    return search.trace(space.settings.algorithm, space.space, space.examples)


def _trace(problem: Problem, _: object, model: Concept) -> Iterator[Step]:
    for update in _updates(model):
        row = update.example.row if update.example else -1
        yield Step(update_lines(model.space, model.examples, update), row)


def _worked(problem: Problem, _: object, model: Concept, exercise: Exercise) -> Iterator[Block]:
    space, examples, updates = model.space, model.examples, None
    if searched := as_version_space(model):
        if not searched.is_strict:
            yield paragraph(
                "These are the steps of the plain search. The options errors and unbiased"
                " apply to the result."
            )
        if not model.uses_facts and any(a.open for a in model.schema.attributes):
            yield paragraph("G is specialized with the values that the table shows.")
            space = ShownValuesSpace(model.examples, space.bias)
            if not searched.is_positive.any():  # Else no member of G needs another value.
                closed = with_closed_domains(model.examples)
                model = model.within(closed, AttributeSpace(closed, space.bias))
        updates = search.trace(searched.settings.algorithm, space, examples)
    for update in updates or _updates(model):
        yield from worked_update(space, examples, update, exercise.mitchell)
    yield from exercise.result(model)
    yield from worked_posteriors(model, exercise)


def _learner(summary: str, algorithm: Algorithm) -> Learner[SpaceOptions]:
    learn = partial(_version_space, algorithm)
    return Learner(
        summary,
        SpaceOptions,
        learn,
        _trace,
        _worked,
        incremental=True,
        deciding_rows=_deciding_rows,
    )


find_s = Learner(
    "The most specific hypothesis that covers the positive examples.",
    FindSOptions,
    _find_s,
    _trace,
    _worked,
    incremental=True,
    deciding_rows=_deciding_rows,
)
specific_to_general = _learner(
    "S: the most specific hypotheses that fit all the examples.",
    Algorithm(specific_to_general_loop, "S"),
)
general_to_specific = _learner(
    "G: the most general hypotheses that fit all the examples.",
    Algorithm(general_to_specific_loop, "G"),
)
candidate_elimination = _learner(
    "The version space: every hypothesis between S and G.",
    Algorithm(candidate_elimination_loop, "SG"),
)
