"""The declarations and examples at one moment, and what follows from them."""

from __future__ import annotations

from functools import cached_property

from conceptlearn.data.schema import Schema
from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.declarations import Declarations
from conceptlearn.knowledge.examples import Examples
from conceptlearn.learners.background import Background
from conceptlearn.learners.registry import Problem
from conceptlearn.logic.control import TRANSPARENT
from conceptlearn.models.clauses import predicate_name
from conceptlearn.spaces.attribute_space import AttributeSpace


class State:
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
