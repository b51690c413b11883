"""Conjunctions as the rules of a decision list, which is how they are exported."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, product

from conceptlearn.data.schema import Schema
from conceptlearn.errors import ResourceError
from conceptlearn.model.conditions import Compare, NoneOf, OneOf, Test
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.model.rules import Rule
from conceptlearn.model.verdicts import NEGATIVE
from conceptlearn.version_spaces.attributes.patterns import conjunction_tests
from conceptlearn.version_spaces.attributes.space import AttributeSpace, Conjunction

MAX_EXPORTED_MEMBERS = 10_000


def rules_for(
    space: AttributeSpace, stored: Schema, hypotheses: Iterable[Conjunction], verdict: int
) -> Iterator[Rule]:
    for hypothesis in hypotheses:
        if hypothesis != space.bottom:
            tests = conjunction_tests(space.orders, hypothesis)
            for parts in product(*(_ways_to_pass(test, space.schema, stored) for test in tests)):
                yield Rule(tuple(chain.from_iterable(parts)), verdict)


def else_negative(schema: Schema, rules: Iterable[Rule]) -> DecisionList:
    chosen = list(islice(rules, MAX_EXPORTED_MEMBERS + 1))
    if len(chosen) > MAX_EXPORTED_MEMBERS:
        raise ResourceError(
            f"as clauses, this model passes the limit of {MAX_EXPORTED_MEMBERS:,}."
            " Add examples, or learn find_s or rules."
        )
    return DecisionList(schema, [*chosen, Rule((), NEGATIVE)])


def _ways_to_pass(test: Test, listed: Schema, stored: Schema) -> Sequence[Sequence[Test]]:
    """A set of numbers, which the space lists as values, becomes comparisons."""
    position = test.attribute
    attribute, values = stored.attributes[position], listed.attributes[position]
    if attribute.is_coded or not isinstance(test, OneOf | NoneOf):
        return [[test]]
    numbers = [attribute.number_of(values.term_of(code)) or 0.0 for code in test.codes]
    if isinstance(test, OneOf):
        return [[Compare(position, "=:=", number)] for number in numbers]
    return [[Compare(position, "=\\=", number) for number in numbers]]
