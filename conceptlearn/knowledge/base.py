"""A knowledge base: clauses, examples and the current model."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from pathlib import Path
from weakref import WeakSet

from conceptlearn.data.coding import named_class
from conceptlearn.data.instances import BadInstance
from conceptlearn.data.schema import MISSING, Attribute, Schema
from conceptlearn.data.table import positive_class
from conceptlearn.errors import ConceptLearnError, recording
from conceptlearn.files import protecting
from conceptlearn.knowledge.declarations import DECLARATIONS, Declarations
from conceptlearn.knowledge.examples import Examples, Inputs, TableSource, Written, assemble
from conceptlearn.knowledge.learned import Learned
from conceptlearn.knowledge.state import State
from conceptlearn.knowledge.unused import note_unused_by
from conceptlearn.logic.control import answers
from conceptlearn.logic.database import Database
from conceptlearn.logic.exceptions import Thrown
from conceptlearn.logic.printing import brief
from conceptlearn.logic.procedure import Procedure
from conceptlearn.logic.syntax import Sentence
from conceptlearn.logic.taxonomy import Taxonomy
from conceptlearn.logic.terms import Term, Var, arguments, struct
from conceptlearn.model.options import checked
from conceptlearn.propositionalization import learn_model, table_for
from conceptlearn.registry import find_learner

_SIGNS: dict[Term, bool] = {
    **dict.fromkeys(["positive", "pos", "true"], True),
    **dict.fromkeys(["negative", "neg", "false"], False),
}


class Knowledge:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.current: Learned | None = None
        # Directives and queries that have yet to run, in the order of the file.
        self.agenda: list[Sentence] = []
        # All that were ever on the agenda, and the files that the program came from.
        self.goals: list[Term] = []
        self.files: set[Path] = set()
        # What users were told while the examples were read.
        self.notices: list[str] = []
        # Earlier models that a Python caller still holds.
        self.followers: WeakSet[Learned] = WeakSet()
        self._inputs = Inputs()
        self._taxonomy = Taxonomy()
        self._state: State | None = None
        self._watched: list[Procedure] = []
        self._stamp = self._deriving = 0
        self._building = False
        # The schema so far, for the clauses of derived attributes, which run while it is built.
        self._draft: Schema | None = None

    @property
    def schema(self) -> Schema | None:
        if self._building:
            return self._draft
        if not self.state.has_schema:
            return None
        # A clustering also reads the last column of a table.
        learned = self.current.state if self.current else self.state
        is_wider = learned.has_schema and learned.schema.arity > self.state.schema.arity
        return learned.schema if is_wider else self.state.schema

    @property
    def state(self) -> State:
        """Built again after a change to a declaration or a derived attribute, or what it calls."""
        if self._state is None or (self._changes() != self._stamp and not self._deriving):
            self._state = self._build(self._inputs)
            declared = ((name, 2) for name in self._state.declarations.attributes)
            derived = filter(self.database.defines, declared)
            self._watched = self.database.reachable([*DECLARATIONS, *derived])
            self._stamp = self._changes()
            self.database.note_outside_change()
        return self._state

    @property
    def taxonomy(self) -> Taxonomy:
        return self._taxonomy if self._building else self.state.declarations.bias.taxonomy

    def _changes(self) -> int:
        return sum([procedure.changes for procedure in self._watched])

    def _build(self, inputs: Inputs, labelled: bool = True) -> State:
        if self._building:
            raise ConceptLearnError("a declaration or a derived attribute cannot use the examples.")
        self._building = True
        try:
            declarations = Declarations(self.database)
            self._taxonomy = declarations.bias.taxonomy
            with protecting(self.files), recording(self.notices):
                examples = assemble(declarations, inputs, labelled, self.derive, self._set_draft)
        finally:
            self._building = False
        if examples is not None:
            examples = reduce(Examples.without, inputs.retracted_rows, examples)
            if inputs.positive is not None and labelled:
                positive = named_class(examples.table.schema.target, inputs.positive)
                examples.table = examples.table.with_schema(positive=positive)
        return State(declarations, examples)

    def _set_draft(self, schema: Schema) -> None:
        self._draft = schema
        self.database.note_outside_change()

    @property
    def inputs(self) -> Inputs:
        return self._inputs

    @inputs.setter
    def inputs(self, inputs: Inputs) -> None:
        self._inputs, self._state = inputs, None
        self.database.note_outside_change()

    def supply(self, tables: Sequence[TableSource], written: Sequence[Written]) -> None:
        old = self.inputs
        self.inputs = replace(old, tables=(*old.tables, *tables), written=(*old.written, *written))

    def add_example(self, instance: Term, label: Term) -> None:
        state, extended = self.state, None
        new = Written(instance, _own_label(state.schema, label) if state.has_schema else label)
        inputs = replace(self._inputs, written=(*self._inputs.written, new))
        if inputs.tables or (state.has_schema and not _has_untyped(state)):
            # A word may turn an inferred numeric attribute into a nominal one.
            with suppress(BadInstance):
                extended = State(state.declarations, state.examples.extended([new], self.derive))
        self._state, self._inputs = extended or self._build(inputs), inputs
        self.database.note_outside_change()

    def retract_example(self, row: int) -> None:
        state, inputs = self.state, self._inputs
        examples = state.examples.without(row)
        if row < state.examples.from_tables:
            self._inputs = replace(inputs, retracted_rows=(*inputs.retracted_rows, row))
            self._state = State(state.declarations, examples)
            self.database.note_outside_change()
        else:
            self.inputs = replace(inputs, written=tuple(examples.written))

    def learn(self, name: str, options: Mapping[str, object]) -> Learned:
        learner = find_learner(name)
        typed, state = checked(learner.options, name, options), self.state
        if learner.supervised:
            state.problem.need_labels(name)
        elif self._inputs.tables:
            state = self._build(self._inputs, labelled=False)
        with recording(notices := list(self.notices)):
            model, old = learn_model(name, state.problem, typed), self.current
        if state.problem.joins:  # The examples now have the model's aggregates, for queries too.
            examples = state.examples.with_table(table_for(model, state.problem))
            state = self._state = State(state.declarations, examples)
        if self._inputs.is_judged:
            is_from_file = old and not (old.options or old.fidelity)
            note_unused_by(name, model, state, self.goals, bool(is_from_file))
        return self.adopt(Learned(self, name, typed, model, state, notices))

    def adopt(self, learned: Learned) -> Learned:
        if self.current and (old := self.current.program):
            old.uninstall()
        if new := learned.program:
            new.install()
        self.current = learned
        self.database.note_outside_change()
        return learned

    @property
    def learned(self) -> Learned:
        if self.current is None:
            raise ConceptLearnError("there is no model yet. Learn one first, as in learn(id3).")
        return self.current

    def updated(self) -> Learned:
        """The current model, brought up to date with any change that this query has made."""
        self.learned.update()
        return self.learned

    def update_models(self) -> None:
        """Called after whatever may have changed the examples, so that reading never learns."""
        for learned in filter(None, {self.current, *self.followers}):
            learned.update()

    def derive(self, attribute: Attribute, instance: Term) -> Term:
        """The first answer of the user's clauses. With none, the value is missing."""
        goal = struct(attribute.name, instance, value := Var())
        self._deriving += 1
        try:
            return next(answers(self.database, value, goal), MISSING)
        except Thrown as error:
            if MISSING in arguments(instance):
                return MISSING
            raise ConceptLearnError(f"in {brief(goal)}: {error.message}") from None
        finally:
            self._deriving -= 1


def _has_untyped(state: State) -> bool:
    """Whether one more example may settle a type: of an empty column, or of one of 0 or 1."""
    table, declared = state.examples.table, state.declarations.attributes
    return any(
        (a.open and not a.values)
        or (not a.is_coded and a.name not in declared and set(column[:100].tolist()) <= {0, 1})
        for a, column in zip(table.schema.attributes, table.columns, strict=True)
    )


def _own_label(schema: Schema, label: Term) -> Term:
    """`positive` or `true` as the examples' own word for it, and likewise `negative` or `false`."""
    target = schema.target
    if label not in _SIGNS or label in target.values or not target.is_coded:
        return label
    positive = positive_class(schema) if target.values else "positive"
    others = [value for value in target.values if value != positive]
    return positive if _SIGNS[label] else others[0] if len(others) == 1 else "negative"
