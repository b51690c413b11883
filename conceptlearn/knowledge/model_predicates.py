"""The built-in predicates about hypotheses and the current model."""

from collections.abc import Iterator
from typing import TypeVar

from conceptlearn.data.goals import GoalWriter
from conceptlearn.data.table import Table
from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.generality import Generality
from conceptlearn.knowledge.values import options_from
from conceptlearn.logic.exceptions import need_atom
from conceptlearn.logic.natives import Natives, Rows
from conceptlearn.logic.terms import NIL, Term, copy, join, make_clause, resolve, struct
from conceptlearn.models.clauses import condition_goals, rule_clause
from conceptlearn.models.concepts import VERDICTS, Concept, Disjunction, MostSpecific
from conceptlearn.models.explaining import explain
from conceptlearn.models.model import Model
from conceptlearn.models.rules import DecisionList
from conceptlearn.models.space_model import SpaceModel

_M = TypeVar("_M", bound=Model)
natives = Natives()


def current(knowledge: Knowledge, kind: type[_M], learner: str = "candidate_elimination") -> _M:
    """The current model, which must be of a kind that the named learner gives."""
    if knowledge.current is None:
        raise ConceptLearnError(f"there is no model yet. Ask learn({learner}) first.")
    if not isinstance(model := knowledge.current.model, kind):
        message = (
            f"this needs {kind.noun}, but the model is {model.noun}. Ask learn({learner}) first."
        )
        raise ConceptLearnError(message)
    return model


@natives("covers")
def _covers(knowledge: Knowledge, hypothesis: Term, instance: Term) -> bool:
    return Generality(knowledge.state).covers(hypothesis, instance)


@natives("more_general")
def _more_general(knowledge: Knowledge, general: Term, specific: Term) -> bool:
    return Generality(knowledge.state).more_general(general, specific)


@natives("strictly_more_general")
def _strictly_more_general(knowledge: Knowledge, general: Term, specific: Term) -> bool:
    more_general = Generality(knowledge.state).more_general
    return more_general(general, specific) and not more_general(specific, general)


@natives("lgg")
def _lgg(knowledge: Knowledge, left: Term, right: Term, result: Term) -> Rows:
    return [(term,) for term in Generality(knowledge.state).least_generalizations(left, right)]


@natives("generalization")
def _generalization(knowledge: Knowledge, hypothesis: Term, operator: Term, result: Term) -> Rows:
    return Generality(knowledge.state).steps(hypothesis, upward=True)


@natives("specialization")
def _specialization(knowledge: Knowledge, hypothesis: Term, operator: Term, result: Term) -> Rows:
    return Generality(knowledge.state).steps(hypothesis, upward=False)


@natives("learn")
def _learn(knowledge: Knowledge, learner: Term) -> bool:
    return _learn_with(knowledge, learner, NIL)


@natives("learn")
def _learn_with(knowledge: Knowledge, learner: Term, options: Term) -> bool:
    given = options_from(options)
    wants_trace = given.pop("trace", None) == "true"
    knowledge.learn(need_atom(learner), given).wants_trace = wants_trace
    return True


@natives("classify")
def _classify(knowledge: Knowledge, instance: Term, label: Term) -> Rows:
    model = knowledge.learned.model
    (outcome,) = model.predict(knowledge.learned.code([resolve(instance)]))
    return [
        (VERDICTS[outcome - 1] if isinstance(model, Concept) else model.outcomes.term_of(outcome),)
    ]


@natives("probability")
def _probability(knowledge: Knowledge, instance: Term, label: Term, probability: Term) -> Rows:
    model = knowledge.learned.model
    (shares,) = model.probabilities(knowledge.learned.code([resolve(instance)])).tolist()
    return list(
        zip(VERDICTS if isinstance(model, Concept) else model.outcomes.values, shares, strict=False)
    )


@natives("specific")
def _specific(knowledge: Knowledge, hypothesis: Term) -> Rows:
    if knowledge.current and isinstance(knowledge.current.model, MostSpecific):
        return _disjunct(knowledge, hypothesis)
    model = current(knowledge, SpaceModel)
    return zip(map(model.members.space.term, model.members.specific()))


@natives("disjunct")
def _disjunct(knowledge: Knowledge, hypothesis: Term) -> Rows:
    model = current(knowledge, Disjunction, "disjunctive")
    return [(model.space.term(disjunct),) for disjunct in model.disjuncts]


@natives("rule")
def _rule(knowledge: Knowledge, clause: Term) -> Rows:
    rules = knowledge.learned.model.decision_list()
    return ((copy(make_clause(*rule_clause(rules.schema, rule)[:2])),) for rule in rules.rules)


@natives("why")
def _why(knowledge: Knowledge, instance: Term, reason: Term) -> Rows:
    model, table = knowledge.learned.model, knowledge.learned.code([resolve(instance)])
    return zip(
        _rule_reasons(model.decision_list(), table)
        if (own := model.reasons(table)) is None
        else own
    )


def _rule_reasons(model: DecisionList, table: Table) -> Iterator[Term]:
    ((fired, contrasts),), _ = explain(model, table)
    yield struct(
        "fired", fired + 1, make_clause(*rule_clause(model.schema, model.rules[fired])[:2])
    )
    for number, failed in contrasts:
        goals = join(",", condition_goals(GoalWriter(model.schema), failed))
        cause = struct("fails", number + 1, goals) if failed else struct("comes_later", number + 1)
        yield struct("not", model.outcomes.term_of(model.rules[number].outcome), cause)
