"""Any model as clauses: rules that are fitted to the model's own answers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from conceptlearn.data.schema import Attribute
from conceptlearn.data.table import Table, code_type
from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.terms import Term
from conceptlearn.model.bias import Bias
from conceptlearn.model.holdout import agreement, held_out
from conceptlearn.model.learner import Problem
from conceptlearn.model.model import Model
from conceptlearn.model.options import checked
from conceptlearn.registry import find_learner

# The share of rows on which fidelity is measured: scikit-learn's default for a test set.
HELD_OUT = 0.25


class Fidelity(NamedTuple):
    """On rows that the rules did not see: the share that agree, or for numbers R squared."""

    score: float
    rows: int


def describe_model(
    model: Model, table: Table, names: Sequence[Term], options: Mapping[str, object]
) -> tuple[Model, Fidelity]:
    """`names` replace the model's own for its classes or clusters."""
    if len(table) < 4:
        raise ConceptLearnError("describing a model takes at least 4 rows. Give it a table.")
    outcomes = _renamed(model.outcomes, names) if names else model.outcomes
    answers = model.predict(table).astype(code_type(outcomes))
    taken = table.schema.taken | {outcomes.name}
    table = replace(table.with_schema(target=outcomes, positive=None, taken=taken), labels=answers)
    held = held_out(HELD_OUT, len(table), answers)
    learner = find_learner(name := "rules" if outcomes.is_coded else "tree")
    typed = checked(learner.options, name, options)
    rules = learner.learn(Problem(table.take(~held), Bias()), typed)
    score = agreement(answers[held], rules.predict(table.take(held)), outcomes.is_coded)
    return rules, Fidelity(score, int(held.sum()))


def _renamed(outcomes: Attribute, names: Sequence[Term]) -> Attribute:
    if not outcomes.is_coded:
        raise ConceptLearnError("this model gives numbers, which take no names. Drop them.")
    count = len(outcomes.values)
    if not len(set(names)) == len(names) == count:
        raise ConceptLearnError(f"give {count} different names, one for each cluster or class.")
    return replace(outcomes, values=tuple(names), originals=())
