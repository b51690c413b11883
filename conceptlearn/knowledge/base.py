"""A knowledge base: clauses, examples and the current model."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from conceptlearn.data.coding import named_class
from conceptlearn.data.instances import BadInstance, code_instances
from conceptlearn.data.schema import MISSING, Attribute, Schema
from conceptlearn.data.table import Table, positive_class
from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.declarations import DECLARATIONS, Declarations
from conceptlearn.knowledge.examples import Examples, TableSource, Written, assemble
from conceptlearn.learners.background import Background
from conceptlearn.learners.describing import Fidelity, describe_model
from conceptlearn.learners.options import checked
from conceptlearn.learners.registry import Problem, find_learner
from conceptlearn.logic.control import TRANSPARENT, answers
from conceptlearn.logic.database import Database
from conceptlearn.logic.exceptions import Thrown, brief
from conceptlearn.logic.terms import Term, Var, arguments, struct
from conceptlearn.models.clauses import predicate_name
from conceptlearn.models.model import Model
from conceptlearn.models.programs import Program
from conceptlearn.spaces.attribute_space import AttributeSpace
from conceptlearn.syntax import Sentence

_SIGNS: dict[Term, bool] = {
    **dict.fromkeys(["positive", "pos", "true"], True),
    **dict.fromkeys(["negative", "neg", "false"], False),
}


class State:
    """The declarations and examples at one moment, and what follows from them."""

    def __init__(self, declarations: Declarations, examples: Examples | None) -> None:
        self.declarations, self._examples = declarations, examples

    @property
    def has_schema(self) -> bool:
        return self._examples is not None

    @property
    def examples(self) -> Examples:
        if self._examples is None:
            raise ConceptLearnError("there are no examples. Add some, as in pos(obj(small, red)).")
        return self._examples

    @cached_property
    def problem(self) -> Problem:
        table, database = self.examples.table, self.declarations.database
        reserved = {predicate_name(table.schema), "missing", ":-", "[|]", "-->"}
        taken = frozenset(
            name
            for name in table.schema.positions
            if name in reserved
            or database.defines(key := (name, 2))
            or key in database.core
            or key in TRANSPARENT
        )
        signs = set(table.schema.target.values) <= {"positive", "negative"}
        is_concept = signs and table.schema.target.is_coded and not self.examples.from_tables
        return Problem(
            table.with_schema(taken=taken),
            self.declarations.bias,
            is_concept,
            Background(database),
            self._may_be_structured(),
        )

    def _may_be_structured(self) -> bool:
        """Declared domains and tables say that the examples are rows of attributes."""
        return not (
            self.examples.from_tables or self.declarations.attributes or self.declarations.concept
        )

    @property
    def schema(self) -> Schema:
        return self.problem.table.schema

    @cached_property
    def space(self) -> AttributeSpace:
        return AttributeSpace(self.problem.table, self.problem.bias)


class Learned:
    """A model with what it came from. An incremental learner's model follows the examples."""

    def __init__(
        self,
        knowledge: Knowledge,
        name: str | None,
        options: Any,
        model: Model,
        state: State | None = None,
    ) -> None:
        self.knowledge, self.name, self.options = knowledge, name, options
        self._state, self._model = state or knowledge.state, model
        self.wants_trace = False
        # Set where this model describes another.
        self.fidelity: Fidelity | None = None

    @property
    def state(self) -> State:
        learner = find_learner(self.name) if self.name else None
        if learner and learner.incremental and (now := self.knowledge.state) is not self._state:
            self._model, self._state = learner.learn(now.problem, self.options), now
        return self._state

    @property
    def model(self) -> Model:
        _ = self.state
        return self._model

    @property
    def has_trace(self) -> bool:
        return bool(self.name and self.options and find_learner(self.name).trace)

    @property
    def is_incremental(self) -> bool:
        return bool(self.name and find_learner(self.name).incremental)

    def moved_to(self, knowledge: Knowledge) -> Learned:
        """The same model in a copy of its knowledge base."""
        moved = copy.copy(self)
        moved.knowledge = knowledge
        if isinstance(self._model, Program):
            moved._model = replace(self._model, database=knowledge.database)
        return moved

    def trace(self) -> Iterator[object]:
        if not self.name or not self.options or not (trace := find_learner(self.name).trace):
            raise ConceptLearnError(f"{self.name or 'a model from a file'} has no trace.")
        return trace(self.state.problem, self.options, self.model)

    def described(
        self, table: Table | None, names: Sequence[Term], options: Mapping[str, object]
    ) -> Learned:
        """Rules for this model's answers on a table, or else on its own examples."""
        model, fidelity = describe_model(
            self.model, self.state.problem.table if table is None else table, names, options
        )
        described = Learned(self.knowledge, None, None, model, self.state)
        described.fidelity = fidelity
        return self.knowledge.adopt(described)

    def code(self, instances: list[Term]) -> Table:
        return code_instances(self.model.schema, instances, self.knowledge.derive)


class Knowledge:
    def __init__(self, new_database: Callable[[Knowledge], Database]) -> None:
        self.database = new_database(self)
        self.current: Learned | None = None
        # Directives and queries that have yet to run, in the order of the file.
        self.agenda: list[Sentence] = []
        self._sources: list[TableSource] = []
        self._written: list[Written] = []
        self._retracted: list[int] = []
        self._positive: object = None
        self._state: State | None = None
        self._stamp: object = None
        self._building = False
        # The schema so far, for the clauses of derived attributes, which run while it is built.
        self._draft: Schema | None = None

    @property
    def schema(self) -> Schema | None:
        if self._building:
            return self._draft
        if (
            self.current
            and self.current.state.has_schema
            and self.current.state.schema.arity > self.state.schema.arity
        ):
            return self.current.state.schema  # A clustering also reads the last column of a table.
        return self.state.schema if self.state.has_schema else None

    @property
    def state(self) -> State:
        """Built again whenever a declaration has been asserted or retracted."""
        procedures = map(self.database.procedure, DECLARATIONS)
        stamp = [(procedure.additions, procedure.generation) for procedure in procedures]
        if self._state is None or stamp != self._stamp:
            self._state, self._stamp = self._build(self._written), stamp
            self.database.forget_library_links()
        return self._state

    def _build(self, written: list[Written], labelled: bool = True) -> State:
        if self._building:
            raise ConceptLearnError("a declaration or a derived attribute cannot use the examples.")
        self._building = True
        try:
            declarations = Declarations(self.database)
            sources = [partial(source, labelled=labelled) for source in self._sources]
            examples = assemble(declarations, sources, written, self.derive, self._set_shape)
        finally:
            self._building = False
        if examples is not None:
            for row in self._retracted:
                examples = examples.without(row)
            if self._positive is not None and labelled:
                positive = named_class(examples.table.schema.target, self._positive)
                examples.table = examples.table.with_schema(positive=positive)
        return State(declarations, examples)

    def _set_shape(self, schema: Schema) -> None:
        self._draft = schema
        self.database.forget_library_links()

    @property
    def inputs(self) -> Any:
        """All that the examples are made from. It stays as it is when they change."""
        return list(self._sources), self._written, list(self._retracted), self._positive

    @inputs.setter
    def inputs(self, inputs: Any) -> None:
        sources, self._written, retracted, self._positive = inputs
        self._sources, self._retracted, self._state = list(sources), list(retracted), None

    def supply(self, sources: list[TableSource], written: list[Written]) -> None:
        self._sources += sources
        self._written = self._written + written
        self._state = None

    def choose_positive(self, label: object) -> None:
        self._positive, self._state = label, None

    def add_example(self, instance: Term, label: Term) -> None:
        state = self.state
        new = Written(instance, _own_label(state.schema, label) if state.has_schema else label)
        written = [*self._written, new]
        inferred = not self._sources and (not state.has_schema or _has_untyped(state.schema))
        try:
            if not inferred:
                state = State(state.declarations, state.examples.extended([new], self.derive))
        except BadInstance:
            inferred = True  # A word may turn an inferred numeric attribute into a nominal one.
        self._state, self._written = self._build(written) if inferred else state, written
        self.database.forget_library_links()

    def retract_example(self, row: int) -> None:
        examples = self.state.examples
        if row < examples.from_tables:
            self._retracted.append(row)
            self._state = State(self.state.declarations, examples.without(row))
        else:
            self._written, self._state = list(examples.without(row).written), None

    def learn(self, name: str, options: Mapping[str, object]) -> Learned:
        learner = find_learner(name)
        typed = checked(learner.options, name, options)
        state = (
            self.state
            if learner.supervised or not self._sources
            else self._build(self._written, labelled=False)
        )
        if learner.supervised:
            state.problem.need_labels(name)
        return self.adopt(Learned(self, name, typed, learner.learn(state.problem, typed), state))

    def adopt(self, learned: Learned) -> Learned:
        if self.current and isinstance(old := self.current.model, Program):
            old.uninstall()
        if isinstance(new := learned.model, Program):
            new.install()
        self.current = learned
        self.database.forget_library_links()
        return learned

    @property
    def learned(self) -> Learned:
        if self.current is None:
            raise ConceptLearnError("there is no model yet. Learn one first, as in learn(id3).")
        return self.current

    def derive(self, attribute: Attribute, instance: Term) -> Term:
        """The first answer of the user's clauses. With none, the value is missing."""
        goal = struct(attribute.name, instance, value := Var())
        try:
            return next(answers(self.database, value, goal), MISSING)
        except Thrown as error:
            if MISSING in arguments(instance):
                return MISSING
            raise ConceptLearnError(f"in {brief(goal)}: {error.message}") from None


def _has_untyped(schema: Schema) -> bool:
    return any(attribute.open and not attribute.values for attribute in schema.attributes)


def _own_label(schema: Schema, label: Term) -> Term:
    """`positive` or `true` as the examples' own word for it, and likewise `negative` or `false`."""
    target = schema.target
    if label not in _SIGNS or label in target.values or not target.is_coded:
        return label
    positive = positive_class(schema) if target.values else "positive"
    others = [value for value in target.values if value != positive]
    return positive if _SIGNS[label] else others[0] if len(others) == 1 else "negative"
