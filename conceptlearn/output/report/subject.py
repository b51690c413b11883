"""What a report is about: a model, labelled rows, and how the model did."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from conceptlearn.data.schema import Attribute
from conceptlearn.data.table import Array, Table, class_sizes
from conceptlearn.errors import ConceptLearnError
from conceptlearn.evaluation.metrics import ranked_class
from conceptlearn.evaluation.predictions import truth_for
from conceptlearn.evaluation.splits import Plan
from conceptlearn.evaluation.validation import Evaluation, evaluate, model_evaluation, score_rows
from conceptlearn.knowledge.learned import Learned
from conceptlearn.model.model import Model
from conceptlearn.model.verdicts import POSITIVE
from conceptlearn.registry import find_learner

# Chosen so that a report stays quick: a large table gets one hold-out, and no learning curve.
MAX_ROWS_FOR_FOLDS = 5_000
MAX_ROWS_FOR_CURVE = 1_000
FOLDS = 10
# Each search for a logic program may take its whole time limit.
FOLDS_OF_A_SEARCH = 3
HOLDOUT_SHARE = 0.25
# With fewer rows, the first point of a curve would rest on about one example.
MIN_ROWS_FOR_CURVE = 20


@dataclass(frozen=True)
class Subject:
    """With `is_held_out`, the evaluation is of models that were learned without the rows tested."""

    learned: Learned
    table: Table
    notices: list[str]
    evaluation: Evaluation | None = None
    is_held_out: bool = False
    # Why there is no evaluation.
    obstacle: str = ""

    @property
    def model(self) -> Model:
        return self.learned.model

    @property
    def is_own_table(self) -> bool:
        return self.table is self.learned.state.problem.table

    @cached_property
    def is_labelled(self) -> bool:
        """Whether there are rows, and the model's answers are about their labels."""
        return bool(len(self.table)) and predicts_the_target(self.learned)

    @cached_property
    def _labels(self) -> tuple[Attribute, Array]:
        if not self.is_labelled:
            return self.model.outcomes, np.empty(0, int)
        return truth_for(self.model, self.table)

    @property
    def outcomes(self) -> Attribute:
        """The model's, with any class that only the rows have."""
        return self._labels[0]

    @property
    def truth(self) -> Array:
        return self._labels[1]

    @cached_property
    def focus(self) -> int | None:
        """Of two classes, the code of the one whose rate is of interest."""
        if self.model.gives_verdicts:
            return POSITIVE
        if not self.is_labelled:
            return None
        schema = self.table.schema
        label = ranked_class(schema.target, schema.positive, class_sizes(self.table))
        return None if label is None else self.outcomes.code_of(label)

    @property
    def tested_rows(self) -> str:
        noun = "examples" if self.model.gives_verdicts else "rows"
        return f"held-out {noun}" if self.is_held_out else f"these {noun}"


def predicts_the_target(learned: Learned) -> bool:
    model = learned.model
    is_supervised = not learned.name or find_learner(learned.name).supervised
    is_about_it = model.outcomes.name == model.schema.target.name
    return is_supervised and is_about_it and not learned.fidelity


def on_own_examples(learned: Learned) -> Subject:
    problem, notices = learned.state.problem, learned.notices
    if not (learned.name and learned.options):
        obstacle = "To test it, report on a labelled table: report TABLE --model MODEL.cl."
        obstacle = "" if learned.fidelity else obstacle
        return Subject(learned, problem.table, notices, obstacle=obstacle)
    if not predicts_the_target(learned):
        obstacle = "It has no target, so there is nothing to test it against."
        return Subject(learned, problem.table, notices, obstacle=obstacle)
    size, is_search = len(problem.table), learned.model.uses_facts or bool(problem.joins)
    if size < 2:
        return Subject(learned, problem.table, notices, obstacle="There is no example to hold out.")
    plan = Plan(
        min(FOLDS_OF_A_SEARCH if is_search else FOLDS, size),
        HOLDOUT_SHARE if size > MAX_ROWS_FOR_FOLDS else None,
        curve=MIN_ROWS_FOR_CURVE <= size <= MAX_ROWS_FOR_CURVE and not is_search,
    )
    try:
        (evaluation,) = evaluate(problem, {learned.name: vars(learned.options)}, plan)
    except ConceptLearnError as error:
        obstacle = f"It could not be tested on held-out examples: {error.message}"
        return Subject(learned, problem.table, notices, obstacle=obstacle)
    return Subject(learned, problem.table, notices, evaluation, is_held_out=True)


def on_table(learned: Learned, table: Table, notices: list[str]) -> Subject:
    if not predicts_the_target(learned):
        return Subject(learned, table, notices)
    evaluation = model_evaluation("model", learned.model, [score_rows(learned.model, table)])
    return Subject(learned, table, notices, evaluation)
