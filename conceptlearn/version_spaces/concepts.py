"""What the models of this family share, and the models that are plain hypotheses."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from conceptlearn.data.table import Array, Table, positive_class
from conceptlearn.errors import ConceptLearnError, plural
from conceptlearn.logic.terms import Term
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.model.model import Model
from conceptlearn.model.saving import (
    Origin,
    background_lines,
    example_lines,
    naming_lines,
    schema_lines,
)
from conceptlearn.model.shapes import Box, Graph
from conceptlearn.model.verdicts import NEGATIVE, POSITIVE, VerdictModel
from conceptlearn.version_spaces.attributes.order import ANY
from conceptlearn.version_spaces.attributes.rules import else_negative, rules_for
from conceptlearn.version_spaces.attributes.space import AttributeSpace, Conjunction
from conceptlearn.version_spaces.attributes.unseen import has_place, space_for
from conceptlearn.version_spaces.clauses.space import ClauseSpace
from conceptlearn.version_spaces.notation import Line, clause_lines, hypothesis_lines, literal_lines
from conceptlearn.version_spaces.search import AnySpace, deciding_examples


class Concept(VerdictModel):
    """A concept in a hypothesis space. It is saved as its examples, and learned again."""

    def __init__(self, examples: Table, space: AnySpace) -> None:
        self.examples, self.space, self.schema = examples, space, examples.schema

    @property
    def attributes(self) -> AttributeSpace:
        """The space, for what only conjunctions over attributes can do."""
        if isinstance(self.space, ClauseSpace):
            raise ConceptLearnError(
                "this needs hypotheses over attributes, but the model's are clauses. Ask"
                " specific(H) for them, or learn with the option space(attributes)."
            )
        return self.space

    @property
    def uses_taxonomy(self) -> bool:
        return True

    @property
    def uses_facts(self) -> bool:
        return isinstance(self.space, ClauseSpace)

    def can_place(self, position: int, value: Term) -> bool:
        return self.uses_facts or has_place(
            self.attributes.orders[position], value, self.space.bias
        )

    def widened(self, table: Table) -> Self:
        """This model in a space that knows the table's values, where the taxonomy places them."""
        if self.uses_facts:
            return self
        space, examples = space_for(self.attributes, self.examples, table)
        return self if space is self.space else self.within(examples, space)

    @abstractmethod
    def within(self, examples: Table, space: AttributeSpace) -> Self: ...

    def deciding_rows(self) -> Sequence[int]:
        """Examples from which the learner would make this same model."""
        return range(len(self.examples))

    def _deciding_positives(self) -> list[int]:
        positives, _ = deciding_examples(self.space, self.examples, with_negatives=False)
        return [example.row for example in positives]

    def saved_lines(self, origin: Origin) -> Iterator[str]:
        if self.uses_facts:
            yield from naming_lines(self.schema)
        else:
            positive = positive_class(self.schema)
            target = self.schema.target.extended([positive])
            yield from schema_lines(replace(self.schema, target=target, positive=positive))
        yield from background_lines(origin.database)
        yield ""
        yield "% The examples that decide the model. Other positives would change nothing."
        rows = range(len(self.examples)) if self.uses_facts else self.deciding_rows()
        yield from example_lines(self.examples, rows)
        yield origin.learning_line(":- ")

    def _decision_list(self, *groups: tuple[Iterable[Conjunction], int]) -> DecisionList:
        """Each group of hypotheses with its verdict, and then `negative`."""
        rules = (
            rule for group in groups for rule in rules_for(self.attributes, self.schema, *group)
        )
        return else_negative(replace(self.schema, target=self.outcomes), rules)


class Disjunction(Concept):
    """An instance is positive if any of the hypotheses covers it."""

    noun = "a list of hypotheses"
    interface = "hypotheses"

    def __init__(self, examples: Table, space: AnySpace, disjuncts: list[Any]) -> None:
        super().__init__(examples, space)
        self.disjuncts = disjuncts

    @cached_property
    def reads(self) -> Collection[int]:
        if self.uses_facts:
            return super().reads
        return {n for h in self.disjuncts for n, element in enumerate(h) if element is not ANY}

    def within(self, examples: Table, space: AttributeSpace) -> Self:
        disjuncts = (space.read(self.space.term(h)) for h in self.disjuncts)
        return type(self)(examples, space, [h for h in disjuncts if h])

    def predict(self, table: Table) -> Array:
        model = self.widened(table)
        verdicts = np.full(len(table), NEGATIVE, np.uint8)
        for hypothesis in model.disjuncts:
            verdicts[model.space.covered_rows(hypothesis, table)] = POSITIVE
        return verdicts

    def decision_list(self) -> DecisionList:
        return self._decision_list((self.disjuncts, POSITIVE))

    @property
    def picture_name(self) -> str | None:
        return "tree"

    def picture(self, most_leaves: int) -> Graph:
        if not self.uses_facts:
            return self.graph(most_leaves)
        graph = Graph()
        root = graph.add(Box(["positive if one of these covers it"]))
        for disjunct in self.disjuncts[:most_leaves]:
            graph.add(Box(literal_lines(disjunct), 0), root)
        if hidden := len(self.disjuncts[most_leaves:]):
            graph.add(Box([f"{hidden:,} more"]), root)
        return graph

    def lines(self, most_rules: int | None = None) -> Iterator[str]:
        yield "An instance is positive if one of these covers it:"
        lines = [Line(str(number), disjunct) for number, disjunct in enumerate(self.disjuncts, 1)]
        yield from hypothesis_lines(self.space, lines)


class MostSpecific(Disjunction):
    """What Find-S gives: one hypothesis."""

    noun = "the hypothesis of Find-S"

    def deciding_rows(self) -> list[int]:
        return self._deciding_positives()

    def boundaries(self) -> dict[str, Iterator[Term]]:
        return {"S": map(self.space.term, self.disjuncts)}

    def lines(self, most_rules: int | None = None) -> Iterator[str]:
        positives = plural(int(self.examples.positives().sum()), "positive example")
        yield f"The most specific hypothesis for {positives}:"
        if self.uses_facts:
            yield from clause_lines(self.disjuncts)
        else:
            yield from hypothesis_lines(self.space, [Line("", self.disjuncts[0])])


def need_disjunction(model: Model) -> Disjunction:
    if not isinstance(model, Disjunction):
        raise ConceptLearnError(
            f"this needs {Disjunction.noun}, but the model is {model.noun}."
            " Ask learn(disjunctive) first."
        )
    return model
