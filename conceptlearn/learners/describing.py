"""Any model as clauses: rules that are fitted to the model's own answers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Table, code_type
from conceptlearn.errors import ConceptLearnError
from conceptlearn.learners.holdout import held_out
from conceptlearn.learners.options import checked
from conceptlearn.learners.registry import Problem, find_learner
from conceptlearn.logic.terms import Term
from conceptlearn.models.model import Model
from conceptlearn.spaces.bias import Bias

HELD_OUT = 0.25


class Fidelity(NamedTuple):
    """On rows that the rules did not see: the share that agree, or for numbers R squared."""

    score: float
    rows: int


def describe_model(
    model: Model, table: Table, names: Sequence[Term], options: Mapping[str, object]
) -> tuple[Model, Fidelity]:
    """`names` replace the model's own for its classes or clusters."""
    outcomes = model.outcomes
    if len(table) < 4:
        raise ConceptLearnError("describing a model takes at least 4 rows. Give it a table.")
    if names:
        if not outcomes.is_coded:
            raise ConceptLearnError("this model gives numbers, which take no names. Drop them.")
        if len(set(names)) != len(names) or len(names) != len(outcomes.values):
            raise ConceptLearnError(
                f"give {len(outcomes.values)} different names, one for each cluster or class."
            )
        outcomes = replace(outcomes, values=tuple(names), originals=())
    answers = model.predict(table).astype(code_type(outcomes))
    taken = table.schema.taken | {outcomes.name}
    answered = replace(
        table.with_schema(target=outcomes, positive=None, taken=taken), labels=answers
    )
    held = held_out(HELD_OUT, len(table), answers)
    learner = find_learner(name := "rules" if outcomes.is_coded else "tree")
    rules = learner.learn(
        Problem(answered.take(~held), Bias()), checked(learner.options, name, options)
    )
    theirs, ours = answers[held], rules.predict(answered.take(held))
    score = (
        np.mean(ours == theirs)
        if outcomes.is_coded
        else 1 - np.mean((ours - theirs) ** 2) / (theirs.var() or 1)
    )
    return rules, Fidelity(float(score), len(theirs))
