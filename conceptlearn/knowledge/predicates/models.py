"""The built-in predicates about hypotheses and the current model."""

import os

from conceptlearn.data.nominal import cell_term
from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.generality import Generality
from conceptlearn.knowledge.values import options_from
from conceptlearn.logic.exceptions import need_atom
from conceptlearn.logic.lgg import least_generalizations
from conceptlearn.logic.natives import Natives, Rows
from conceptlearn.logic.terms import NIL, Term, copy, resolve
from conceptlearn.model.background import Background
from conceptlearn.model.clauses import rule_clause
from conceptlearn.model.model import Model
from conceptlearn.model.verdicts import VERDICTS
from conceptlearn.version_spaces.concepts import need_disjunction
from conceptlearn.version_spaces.model import need_version_space

natives = Natives()


def current_model(knowledge: Knowledge, learner: str = "candidate_elimination") -> Model:
    if knowledge.current is None:
        raise ConceptLearnError(f"there is no model yet. Ask learn({learner}) first.")
    return knowledge.updated().model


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


@natives("rlgg")
def _rlgg(knowledge: Knowledge, left: Term, right: Term, result: Term) -> Rows:
    examples, bias = [resolve(left), resolve(right)], knowledge.state.declarations.bias
    one, other = map(Background(knowledge.database).describer(examples), examples)
    return zip(least_generalizations(one, other, bias, are_instances=(True, True)))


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
    if isinstance(name := given.get("validation"), str):
        given["validation"] = _beside_program(knowledge, name)
    knowledge.learn(need_atom(learner), given).wants_trace = wants_trace
    return True


def _beside_program(knowledge: Knowledge, name: str) -> str:
    """The file of this name in the program's folder, if it is there, as `data` would find it."""
    paths = (file.parent / name for file in sorted(knowledge.files) if file.suffix == ".cl")
    return next((str(path) for path in paths if os.path.isfile(path)), name)


@natives("classify")
def _classify(knowledge: Knowledge, instance: Term, label: Term) -> Rows:
    model = knowledge.updated().model
    (outcome,) = model.predict(knowledge.updated().code([instance]))
    return [(VERDICTS[outcome - 1] if model.gives_verdicts else model.outcomes.term_of(outcome),)]


@natives("probability")
def _probability(knowledge: Knowledge, instance: Term, label: Term, probability: Term) -> Rows:
    model = knowledge.updated().model
    (shares,) = model.probabilities(knowledge.updated().code([instance])).tolist()
    labels = VERDICTS if model.gives_verdicts else model.outcomes.values
    return list(zip(labels, shares, strict=False))


@natives("specific")
def _specific(knowledge: Knowledge, hypothesis: Term) -> Rows:
    model = current_model(knowledge)
    if model.interface == "hypotheses" and (boundaries := model.boundaries()):
        return [(member,) for member in boundaries["S"]]
    members = need_version_space(model).members
    return zip(map(members.space.term, members.specific()))


@natives("disjunct")
def _disjunct(knowledge: Knowledge, hypothesis: Term) -> Rows:
    model = need_disjunction(current_model(knowledge, "disjunctive"))
    return [(model.space.term(disjunct),) for disjunct in model.disjuncts]


@natives("rule")
def _rule(knowledge: Knowledge, clause: Term) -> Rows:
    if program := (model := knowledge.updated().model).program:
        return [(copy(clause),) for clause in program.clauses]
    if model.scorecard:
        return zip(map(copy, model.scorecard.clauses()))
    rules = model.decision_list()
    return ((copy(rule_clause(rules.schema, rule)),) for rule in rules.rules)


@natives("detail")
def _detail(knowledge: Knowledge, detail: Term) -> Rows:
    learned = knowledge.updated()
    return zip(learned.model.details(learned.state.problem.table))


@natives("describe_model")
def _describe_model(knowledge: Knowledge) -> bool:
    return bool(_described_with(knowledge, NIL, NIL))


@natives("describe_model")
def _described(knowledge: Knowledge, fidelity: Term) -> Rows:
    return _described_with(knowledge, NIL, fidelity)


@natives("describe_model")
def _described_with(knowledge: Knowledge, options: Term, fidelity: Term) -> Rows:
    given = options_from(options)
    names = given.pop("names", [])
    terms = list(map(cell_term, names if isinstance(names, list) else [names]))
    measured = knowledge.updated().described(None, terms, given).fidelity
    return [(measured.score,)] if measured else []
