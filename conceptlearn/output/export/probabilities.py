"""The figures from which an export gets its probabilities, and chooses among scores."""

import numpy as np

from conceptlearn.data.nominal import cell_term
from conceptlearn.data.schema import Attribute
from conceptlearn.errors import ConceptLearnError, suggestion
from conceptlearn.logic.printing import plain_text
from conceptlearn.model.decision_list import RuleModel
from conceptlearn.model.model import Model
from conceptlearn.model.rules import Rule
from conceptlearn.model.scorecard import Scorecard


def exports_probabilities(model: Model) -> bool:
    """Whether its clauses give its probabilities. A version space's are its members' votes."""
    if isinstance(model, RuleModel):
        return model.has_probabilities and model.decision_list().has_probabilities
    return model.has_probabilities and model.scorecard is not None


def probable_class_code(model: Model, label: object) -> int:
    """The code of the class whose probability is asked for."""
    outcomes = model.outcomes
    if not outcomes.is_coded:
        raise ConceptLearnError(
            "this model predicts a number, so it has no probabilities. Leave --probability out."
        )
    if not exports_probabilities(model):
        raise ConceptLearnError(
            "this model has no probabilities to export: that takes a scorecard, a tree, or rules"
            " that all have counts. Learn one of those, or leave --probability out."
        )
    term = cell_term(label)
    if (code := outcomes.code_of_cell(term)) not in outcomes.codes:
        text, classes = plain_text(term), list(map(plain_text, outcomes.values))
        raise ConceptLearnError(f"'{text}' is not a class.{suggestion(text, classes)}")
    return code


def rule_probabilities(rule: Rule, outcomes: Attribute) -> list[float]:
    """The probability of each class where this rule decides."""
    weights = rule.weights or rule.counts
    unseen = [0.0] * (len(outcomes.values) - len(weights))
    total = sum(weights)
    return [float(weight / total) for weight in weights] + unseen


def log_costs(card: Scorecard) -> dict[int, float]:
    """For the code of each class that can be the answer, what its cost adds to its score."""
    costs = card.costs or [1] * len(card.bases)
    with np.errstate(divide="ignore"):
        logs = np.log(costs).tolist()
    # A class that costs nothing to miss never wins. If none costs anything, they all tie.
    return {code: log for code, log in enumerate(logs, 1) if costs[code - 1]} or {1: 0.0}
