"""The built-in predicates that question a version space."""

from collections.abc import Iterable
from functools import reduce
from random import Random
from typing import Any

from conceptlearn.errors import ConceptLearnError, notify
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.checking.mistake import Mistake
from conceptlearn.knowledge.generality import Generality
from conceptlearn.knowledge.inquiry import best_of_pool, next_query
from conceptlearn.knowledge.predicates.models import current_model
from conceptlearn.knowledge.state import State
from conceptlearn.logic.arithmetic import evaluate
from conceptlearn.logic.exceptions import need_integer, need_list
from conceptlearn.logic.hypotheses import alternatives
from conceptlearn.logic.natives import Natives, Rows
from conceptlearn.logic.printing import brief
from conceptlearn.logic.syntax import read_term
from conceptlearn.logic.terms import Term, Var, make_list, resolve, struct
from conceptlearn.version_spaces import bounds
from conceptlearn.version_spaces.attributes.noise import Fit
from conceptlearn.version_spaces.attributes.priors import description_length
from conceptlearn.version_spaces.attributes.space import Conjunction
from conceptlearn.version_spaces.model import (
    VersionSpaceModel,
    as_version_space,
    need_version_space,
)
from conceptlearn.version_spaces.remedies import remedies

natives = Natives()


def _model(knowledge: Knowledge) -> VersionSpaceModel:
    return need_version_space(current_model(knowledge))


def _terms(model: VersionSpaceModel, members: Iterable[Any]) -> Rows:
    return zip(map(model.members.space.term, members))


def _examples(knowledge: Knowledge, rows: Iterable[int]) -> Term:
    examples = knowledge.state.examples
    positive = examples.table.positives()
    signed = (struct("pos" if positive[row] else "neg", examples.instance(row)) for row in rows)
    return make_list(signed)


def _in_language(state: State, hypothesis: Term) -> Conjunction | None:
    """The conjunction that a term stands for, if the operators that are on can express it."""
    conjunction = (generality := Generality(state)).read.conjunction(hypothesis)
    if conjunction is None and (parts := generality.read.conjunctions(hypothesis)):
        hull = reduce(state.space.union, parts)
        conjunction = hull if generality.more_general(hypothesis, state.space.term(hull)) else None
    return conjunction if conjunction and conjunction in state.space.closures(conjunction) else None


def is_member(state: State, model: VersionSpaceModel, hypothesis: Term) -> bool:
    if model.uses_facts:
        return len(alternatives(hypothesis)) <= 1 and Generality(state).is_consistent(hypothesis)
    if model.settings.unbiased:
        return Generality(state).is_consistent(hypothesis)
    if (member := _in_language(state, hypothesis)) is None or member not in model.members:
        return False
    # A node above a whole domain is read as `_`, though only `_` covers a missing value.
    return not model.is_strict or Generality(state).is_consistent(hypothesis)


def posterior(state: State, model: VersionSpaceModel, hypothesis: Term) -> float:
    model.need_posterior()
    member = _in_language(state, hypothesis)
    return model.posterior(member) if member and is_member(state, model, hypothesis) else 0.0


@natives("general")
def _general(knowledge: Knowledge, hypothesis: Term) -> Rows:
    members = _model(knowledge).members
    return zip(map(members.space.term, members.general()))


@natives("shortest_general")
def _shortest_general(knowledge: Knowledge, hypothesis: Term) -> Rows:
    return _terms(model := _model(knowledge), model.shortest_first())


@natives("status")
def _status(knowledge: Knowledge, status: Term) -> Rows:
    return [(_model(knowledge).members.status().value,)]


@natives("in_version_space")
def _in_version_space(knowledge: Knowledge, hypothesis: Term) -> bool | Rows:
    model = _model(knowledge)
    if type(hypothesis) is Var:
        return _terms(model, model.members.members())
    return is_member(knowledge.state, model, hypothesis)


@natives("hypothesis_count")
def _hypothesis_count(knowledge: Knowledge, count: Term) -> Rows:
    return [(_model(knowledge).count(),)]


@natives("vote")
def _vote(knowledge: Knowledge, instance: Term, yes: Term, total: Term) -> Rows:
    return _model(knowledge).votes(knowledge.updated().code([instance]))


@natives("estimated_count")
def _estimated_count(knowledge: Knowledge, count: Term, low: Term, high: Term) -> Rows:
    return [_model(knowledge).estimated_count()]


@natives("estimated_vote")
def _estimated_vote(
    knowledge: Knowledge, instance: Term, share: Term, low: Term, high: Term
) -> Rows:
    return [_model(knowledge).estimated_vote(knowledge.updated().code([instance]))]


@natives("next_query")
def _next_query(knowledge: Knowledge, instance: Term) -> Rows:
    model = _model(knowledge)
    return [] if (best := next_query(knowledge.updated(), model)) is None else [(best,)]


@natives("next_query")
def _next_query_from(knowledge: Knowledge, pool: Term, instance: Term) -> Rows:
    instances = need_list(resolve(pool))
    best = best_of_pool(_model(knowledge), knowledge.updated().code(instances))
    return [] if best is None else [(instances[best],)]


@natives("conflict")
def _conflict(knowledge: Knowledge, examples: Term) -> Rows:
    return [(_examples(knowledge, rows),)] if (rows := _model(knowledge).conflict) else []


@natives("collapsed_at")
def _collapsed_at(knowledge: Knowledge, number: Term) -> Rows:
    return [(row + 1,) for row in _model(knowledge).conflict[-1:]]


@natives("remedy")
def _remedy(knowledge: Knowledge, remedy: Term) -> Rows:
    return zip(remedies(model)) if (model := _model(knowledge)).conflict else []


@natives("best_hypothesis")
def _best_hypothesis(knowledge: Knowledge, hypothesis: Term, exceptions: Term) -> Rows:
    return _fit(knowledge, _model(knowledge).fewest_errors)


@natives("mdl_hypothesis")
def _mdl_hypothesis(knowledge: Knowledge, hypothesis: Term, exceptions: Term) -> Rows:
    return _fit(knowledge, _model(knowledge).shortest_description)


def _fit(knowledge: Knowledge, fit: Fit) -> Rows:
    if not fit.exact:
        notify("the search ran out of budget. This is the best that it found; a better may exist.")
    return [
        (_model(knowledge).attributes.term(fit.hypothesis), _examples(knowledge, fit.exceptions))
    ]


@natives("ml_hypothesis")
def _ml_hypothesis(knowledge: Knowledge, hypothesis: Term) -> Rows:
    return [row[:1] for row in _fit(knowledge, _model(knowledge).fewest_errors)]


@natives("map_hypothesis")
def _map_hypothesis(knowledge: Knowledge, hypothesis: Term) -> Rows:
    return _terms(model := _model(knowledge), [model.most_probable()])


@natives("posterior")
def _posterior(knowledge: Knowledge, hypothesis: Term, probability: Term) -> Rows:
    model = _model(knowledge)
    if type(hypothesis) is Var:
        model.need_posterior()
        return ((model.attributes.term(h), model.posterior(h)) for h in model.members.members())
    return [(posterior(knowledge.state, model, hypothesis),)]


@natives("description_length")
def _description_length(knowledge: Knowledge, hypothesis: Term, bits: Term) -> Rows:
    if (member := _in_language(knowledge.state, hypothesis)) is None:
        raise ConceptLearnError(f"the operators that are on cannot express {brief(hypothesis)}.")
    return [(description_length(knowledge.state.space, member),)]


@natives("bayes_optimal")
def _bayes_optimal(knowledge: Knowledge, instance: Term, label: Term) -> Rows:
    return zip(_model(knowledge).bayes_optimal(knowledge.updated().code([instance])))


@natives("gibbs_sample")
def _gibbs_sample(knowledge: Knowledge, seed: Term, hypothesis: Term) -> Rows:
    return _terms(model := _model(knowledge), [model.weights.sample(Random(need_integer(seed)))])


def _size(knowledge: Knowledge) -> bounds.Bound:
    space = as_version_space(knowledge.updated().model) if knowledge.current else None
    return bounds.language_size(knowledge.state.space, space)


def _bound(bound: bounds.Bound) -> Rows:
    return [(read_term(str(bound.expression)), bound.value)]


@natives("language_size")
def _language_size(knowledge: Knowledge, formula: Term, size: Term) -> Rows:
    return _bound(_size(knowledge))


@natives("sample_bound")
def _sample_bound(
    knowledge: Knowledge, error: Term, risk: Term, formula: Term, examples: Term
) -> Rows:
    return _bound(bounds.sample_bound(_size(knowledge).value, evaluate(error), evaluate(risk)))


@natives("mistake_bound")
def _mistake_bound(knowledge: Knowledge, formula: Term, mistakes: Term) -> Rows:
    return _bound(bounds.mistake_bound(_size(knowledge).value))


@natives("check")
def _check(knowledge: Knowledge, hypothesis: Term) -> bool:
    from conceptlearn.knowledge.checking.spaces import mistakes

    return _marked(knowledge, mistakes(knowledge.state, resolve(hypothesis)))


@natives("check")
def _check_boundaries(knowledge: Knowledge, specific: Term, general: Term) -> bool:
    from conceptlearn.knowledge.checking.spaces import boundary_mistakes

    given = need_list(resolve(specific)), need_list(resolve(general))
    return _marked(knowledge, boundary_mistakes(knowledge.state, *given))


def _marked(knowledge: Knowledge, found: list[Mistake]) -> bool:
    knowledge.database.write("".join(f"{mistake.text}\n" for mistake in found))
    return not found
