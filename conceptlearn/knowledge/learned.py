"""A model together with what it came from."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any

from conceptlearn.data.instances import code_instances
from conceptlearn.data.table import Table
from conceptlearn.errors import ConceptLearnError, ResourceError
from conceptlearn.knowledge.describing import Fidelity, describe_model
from conceptlearn.knowledge.state import State
from conceptlearn.logic.terms import Term, resolve
from conceptlearn.model.blocks import Block, Verbatim
from conceptlearn.model.clauses import predicate_name
from conceptlearn.model.learner import Exercise, Step
from conceptlearn.model.model import Model
from conceptlearn.model.program import Program
from conceptlearn.model.saving import Origin
from conceptlearn.propositionalization import learn_model
from conceptlearn.registry import find_learner

if TYPE_CHECKING:
    from conceptlearn.knowledge.base import Knowledge

MAX_WORKED_EXAMPLES = 1_000


class Learned:
    """An incremental learner's model follows the examples, whenever `update` is called."""

    def __init__(
        self,
        knowledge: Knowledge,
        name: str | None,
        options: Any,
        model: Model,
        state: State | None = None,
        notices: Sequence[str] = (),
    ) -> None:
        self.knowledge, self.name, self.options = knowledge, name, options
        self._state, self._model = state or knowledge.state, model
        self._learner = find_learner(name) if name else None
        self._failure: ConceptLearnError | None = None
        self._stamp = self._changes_to_facts()
        self.wants_trace = False
        # What users were told about its examples, and while it was learned.
        self.notices = list(notices)
        # Set where this model describes another.
        self.fidelity: Fidelity | None = None

    @property
    def state(self) -> State:
        return self._state

    @property
    def model(self) -> Model:
        if self._failure:
            raise self._failure
        return self._model

    def update(self) -> None:
        """Learn again, if the learner is incremental and the examples or their meaning changed.

        The change stands even if no model fits it, so a failure waits until the model is asked for.
        """
        if not (self.name and self.is_incremental):
            return
        try:
            now = self.knowledge.state
            if now is not self._state or self._changes_to_facts() != self._stamp:
                self._state, self._stamp = now, self._changes_to_facts()
                self._model, self._failure = learn_model(self.name, now.problem, self.options), None
        except ConceptLearnError as error:
            self._failure = error

    def _changes_to_facts(self) -> int:
        """Facts are part of the examples in the clause space."""
        return self.knowledge.database.changes() if self._model.uses_facts else 0

    @property
    def predicate(self) -> str:
        """The name under which queries can ask the model."""
        return predicate_name(replace(self._model.schema, target=self._model.outcomes))

    def with_model(self, model: Model) -> Learned:
        other = copy.copy(self)
        other._model = model
        return other

    @property
    def has_trace(self) -> bool:
        """Whether its learner has steps in lines of text, beside any worked solution."""
        return bool(self.options and self._learner and self._learner.trace)

    @property
    def has_steps(self) -> bool:
        return self.has_trace or bool(self.options and self._learner and self._learner.worked)

    @property
    def is_incremental(self) -> bool:
        return bool(self._learner and self._learner.incremental)

    def moved_to(self, knowledge: Knowledge) -> Learned:
        """The same model in a copy of its knowledge base."""
        moved = self.with_model(self._model.moved_to(knowledge.database))
        moved.knowledge = knowledge
        moved.update()
        return moved

    @property
    def program(self) -> Program | None:
        return self._model.program

    @property
    def origin(self) -> Origin:
        return Origin(self.knowledge.database, self.name or "", self.options)

    def trace(self) -> Iterator[Step]:
        if not (trace := self.options and self._learner and self._learner.trace):
            raise self._no_steps()
        return iter(trace(self.state.problem, self.options, self.model))

    def worked(self, exercise: Exercise) -> Iterator[Block]:
        """A learner that has only a trace gives its steps as they are."""
        if not (self._learner and self.has_steps):
            raise self._no_steps()
        if len(self.state.examples) > MAX_WORKED_EXAMPLES:
            advice = "Use --trace." if self.has_trace else "Take fewer."
            raise ResourceError(
                f"steps are shown for up to {MAX_WORKED_EXAMPLES:,} examples. {advice}"
            )
        if self._learner.worked and not self.state.problem.joins:
            return self._learner.worked(self.state.problem, self.options, self.model, exercise)
        steps = (Verbatim(list(step.lines)) for step in self.trace())
        return chain(steps, exercise.result(self.model))

    def _no_steps(self) -> ConceptLearnError:
        if not (self.name and self.options):
            return ConceptLearnError("a model from a file has no steps. Learn from its examples.")
        return ConceptLearnError(
            f"{self.name} shows no steps here. Learn id3, sequential_covering or naive_bayes from"
            " one table, or foil from facts."
        )

    def described(
        self, table: Table | None, names: Sequence[Term], options: Mapping[str, object]
    ) -> Learned:
        """Rules for this model's answers on a table, or else on its own examples."""
        rows = self.state.problem.table if table is None else table
        model, fidelity = describe_model(self.model, rows, names, options)
        described = Learned(self.knowledge, None, None, model, self.state)
        described.fidelity = fidelity
        return self.knowledge.adopt(described)

    def code(self, instances: list[Term]) -> Table:
        terms = list(map(resolve, instances))
        return code_instances(self.model.schema, terms, self.knowledge.derive)
