"""The declarations and examples at one moment, and what follows from them."""

from functools import cached_property

from conceptlearn.data.schema import Schema
from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.declarations import Declarations
from conceptlearn.knowledge.examples import Examples
from conceptlearn.logic.terms import Term
from conceptlearn.model.background import Background
from conceptlearn.model.clauses import is_reserved, predicate_name
from conceptlearn.model.learner import Problem
from conceptlearn.version_spaces.attributes.space import AttributeSpace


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
        examples, declared = self.examples, self.declarations
        target = examples.table.schema.target
        has_signs = target.is_coded and set(target.values) <= {"positive", "negative"}
        return Problem(
            examples.table.with_schema(taken=self._taken_names(), nodes=self._inner_values()),
            declared.bias,
            is_concept=has_signs and not examples.from_tables,
            background=Background(declared.database),
            may_be_structured=not (examples.from_tables or declared.attributes or declared.concept),
            locate=examples.locate,
            joins=examples.linked.joins if examples.linked else (),
            population=examples.population,
        )

    def _inner_values(self) -> frozenset[Term]:
        taxonomy, attributes = (
            self.declarations.bias.taxonomy,
            self.examples.table.schema.attributes,
        )
        values = (value for attribute in attributes for value in attribute.values)
        return frozenset(filter(taxonomy.is_node, values if taxonomy else ()))

    def _taken_names(self) -> frozenset[str]:
        schema, database = self.examples.table.schema, self.declarations.database
        names = {name for name, arity in (*database.own_keys(), *database.core) if arity == 2}
        names.add(predicate_name(schema))
        return frozenset(name for name in schema.positions if name in names or is_reserved(name))

    @property
    def schema(self) -> Schema:
        return self.problem.table.schema

    @cached_property
    def space(self) -> AttributeSpace:
        return AttributeSpace(self.problem.table, self.problem.bias)
