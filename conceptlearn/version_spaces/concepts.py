"""Models that say whether an instance belongs to one concept."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice, product
from typing import Self

import numpy as np

from conceptlearn.data.table import Array, Table, positive_class
from conceptlearn.errors import ResourceError, plural
from conceptlearn.logic.terms import Term, struct
from conceptlearn.model.bias import Bias
from conceptlearn.model.conditions import Compare, NoneOf, OneOf, Test
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.model.declaring import fact
from conceptlearn.model.rules import Rule
from conceptlearn.model.saving import Origin, schema_lines
from conceptlearn.model.verdicts import NEGATIVE, POSITIVE, VerdictModel
from conceptlearn.version_spaces.attributes.order import ANY
from conceptlearn.version_spaces.attributes.patterns import conjunction_tests, read_conjunction
from conceptlearn.version_spaces.attributes.space import AttributeSpace, Conjunction, point_at
from conceptlearn.version_spaces.attributes.value_sets import ValueSets
from conceptlearn.version_spaces.notation import Line, hypothesis_lines
from conceptlearn.version_spaces.saving import relearning_lines

MAX_EXPORTED_MEMBERS = 10_000


class Concept(VerdictModel):
    """A concept in the space of attributes."""

    def __init__(self, examples: Table, space: AttributeSpace) -> None:
        self.examples, self.space, self.schema = examples, space, examples.schema

    @property
    def uses_taxonomy(self) -> bool:
        return True

    def saved_lines(self, origin: Origin) -> Iterator[str]:
        positive = positive_class(self.schema)
        yield from schema_lines(
            replace(self.schema, target=self.schema.target.extended([positive]))
        )
        yield fact(struct("positive", positive))
        yield from relearning_lines(origin, self.examples, self.deciding_rows())

    def predict(self, table: Table) -> Array:
        model = self.widened(table)
        return model.verdicts(model.space.coordinates(table))

    def widened(self, table: Table) -> Self:
        """A hierarchy or an operator may have a place for values that no example had."""
        bias = self.space.bias
        if not bias.steps or not any(_has_news(o, table, bias) for o in self.space.orders):
            return self
        examples = self.examples.with_schema(attributes=table.schema.attributes)
        lines = [o.position for o in self.space.orders if not isinstance(o, ValueSets)]
        seen = examples.followed_by(table.blanked(lines).with_schema(target=self.schema.target))
        return self.within(examples, AttributeSpace(seen, bias))

    def can_place(self, position: int, value: Term) -> bool:
        return _has_place(self.space.orders[position], value, self.space.bias)

    @abstractmethod
    def within(self, examples: Table, space: AttributeSpace) -> Self:
        """This model in a space that knows more values."""

    @abstractmethod
    def verdicts(self, columns: Sequence[Array]) -> Array: ...

    def deciding_rows(self) -> list[int]:
        """Examples from which the learner would make this same model."""
        return list(range(len(self.examples)))

    def witnesses(self) -> list[int]:
        """A few positives that have the same least generalization as all of them."""
        rows, chosen = np.flatnonzero(self.examples.positives()), []
        columns, hull = self.space.coordinates(self.examples), self.space.bottom
        while len(rows):
            chosen.append(int(rows[0]))
            hull = self.space.stretched(hull, point_at(columns, rows[0]))
            # Numbers in rising order would each be outside the last hull, so try the far end too.
            rows = rows[~self.space.covered(hull, columns)[rows]][::-1]
        return sorted(chosen)

    def rules_for(self, hypotheses: Iterable[Conjunction], verdict: int) -> Iterator[Rule]:
        for hypothesis in hypotheses:
            if hypothesis != self.space.bottom:
                tests = conjunction_tests(self.space.orders, hypothesis)
                for parts in product(*map(self._on_stored_values, tests)):
                    yield Rule(tuple(chain.from_iterable(parts)), verdict)

    def listed(self, rules: Iterable[Rule]) -> DecisionList:
        chosen = list(islice(rules, MAX_EXPORTED_MEMBERS + 1))
        if len(chosen) > MAX_EXPORTED_MEMBERS:
            raise ResourceError(
                f"as clauses, this model passes the limit of {MAX_EXPORTED_MEMBERS:,}."
                " Add examples, or learn find_s or rules."
            )
        schema = replace(self.schema, target=self.outcomes)
        return DecisionList(schema, [*chosen, Rule((), NEGATIVE)])

    def _on_stored_values(self, test: Test) -> Sequence[Sequence[Test]]:
        """The ways to pass a test. A set of numbers becomes comparisons."""
        position = test.attribute
        stored, listed = self.schema.attributes[position], self.space.schema.attributes[position]
        if stored.is_coded or not isinstance(test, OneOf | NoneOf):
            return [[test]]
        numbers = [stored.number_of(listed.term_of(code)) or 0.0 for code in test.codes]
        if isinstance(test, OneOf):
            return [[Compare(position, "=:=", number)] for number in numbers]
        return [[Compare(position, "=\\=", number) for number in numbers]]


def _has_news(order: object, table: Table, bias: Bias) -> bool:
    """Whether an unseen value has a place in a hierarchy. Any other is just the unnamed other."""
    if not isinstance(order, ValueSets) or not order.attribute.open:
        return False
    attribute, column = table.schema.attributes[order.position], table.columns[order.position]
    unseen = np.unique(column[order.coordinates(column) == order.attribute.other_code])
    return any(_has_place(order, value, bias) for value in map(attribute.term_of, unseen.tolist()))


def _has_place(order: object, value: Term, bias: Bias) -> bool:
    if not isinstance(order, ValueSets):
        return False
    return value in order.named or bool(bias.steps_from(value, order.attribute.name))


class Disjunction(Concept):
    """An instance is positive if any of the hypotheses covers it."""

    noun = "a list of hypotheses"
    interface = "hypotheses"
    picture_name = "tree"

    def lines(self, most_rules: int | None = None) -> Iterator[str]:
        yield "An instance is positive if one of these covers it:"
        lines = [Line(str(number), disjunct) for number, disjunct in enumerate(self.disjuncts, 1)]
        yield from hypothesis_lines(self.space, lines)

    def __init__(
        self, examples: Table, space: AttributeSpace, disjuncts: list[Conjunction]
    ) -> None:
        super().__init__(examples, space)
        self.disjuncts = disjuncts

    @cached_property
    def reads(self) -> Collection[int]:
        return {n for h in self.disjuncts for n, element in enumerate(h) if element is not ANY}

    def within(self, examples: Table, space: AttributeSpace) -> Self:
        terms = map(self.space.term, self.disjuncts)
        disjuncts = (read_conjunction(space.schema, space.orders, term) for term in terms)
        return type(self)(examples, space, [h for h in disjuncts if h])

    def verdicts(self, columns: Sequence[Array]) -> Array:
        verdicts = np.full(len(columns[0]), NEGATIVE, np.uint8)
        for hypothesis in self.disjuncts:
            verdicts[self.space.covered(hypothesis, columns)] = POSITIVE
        return verdicts

    def decision_list(self) -> DecisionList:
        return self.listed(self.rules_for(self.disjuncts, POSITIVE))


class MostSpecific(Disjunction):
    """What Find-S gives: one hypothesis."""

    noun = "the hypothesis of Find-S"

    def lines(self, most_rules: int | None = None) -> Iterator[str]:
        positives = plural(int(self.examples.positives().sum()), "positive example")
        yield f"The most specific hypothesis for {positives}:"
        yield from hypothesis_lines(self.space, [Line("", self.disjuncts[0])])

    def boundaries(self) -> dict[str, Iterator[Term]]:
        return {"S": map(self.space.term, self.disjuncts)}

    def deciding_rows(self) -> list[int]:
        return self.witnesses()
