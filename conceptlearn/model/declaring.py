"""A schema as declarations, and how its table was read as a directive."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from conceptlearn.data.instances import shape
from conceptlearn.data.labels import label_terms
from conceptlearn.data.schema import Attribute, Kind, Schema
from conceptlearn.data.words import number_in
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Term, make_list, struct
from conceptlearn.model.aggregate_text import aggregate_lines, column_term
from conceptlearn.model.clauses import predicate_name
from conceptlearn.model.conditions import Compare, NoneOf, Not, OneOf, Test
from conceptlearn.model.rules import Goal

if TYPE_CHECKING:
    from conceptlearn.model.decision_list import DecisionList


def fact(term: Term, prefix: str = "") -> str:
    return f"{prefix}{show(term)}."


def declaration_lines(schema: Schema) -> Iterator[str]:
    yield fact(struct("concept", shape(schema)))
    yield fact(struct("target", schema.target.name))
    shares_a_name = schema.target.name in schema.positions
    for attribute in schema.attributes if shares_a_name else (*schema.attributes, schema.target):
        yield attribute_line(attribute)


def attribute_line(attribute: Attribute) -> str:
    return fact(struct("attribute", attribute.name, _domain(attribute)))


def _domain(attribute: Attribute) -> Term:
    if attribute.kind is Kind.INTEGER:
        return struct("integer", int(attribute.low), int(attribute.high))
    if not attribute.is_coded:
        return str(attribute.kind.value)
    values = make_list(() if attribute.is_partial else attribute.values)
    if attribute.kind is Kind.ORDERED:
        return struct("ordered", values)
    return struct("open", values) if attribute.open else values


def reading_lines(schema: Schema) -> Iterator[str]:
    reading, ignored = schema.reading, schema.ignored
    numbers = [a.name for a in schema.attributes if a.kind is Kind.NUMERIC and not a.derived]
    dates = [a.name for a in schema.attributes if a.kind is Kind.DATE and not a.derived]
    numbers += [] if schema.target.is_coded else [schema.target.name]
    aggregates = {name: own for name, own in reading.aggregates.items() if name in schema.positions}
    linked = dict.fromkeys(name for own in aggregates.values() for name in own.columns)
    # Nothing is said once for all columns then, as an aggregate itself has no notation.
    numbers += [*aggregates, *map(str, linked)]
    dates += [*aggregates, *map(str, linked)]
    in_order = reading.columns == (*schema.argument_names, schema.target.name)
    parts: dict[str, Term] = {
        "missing": make_list(map(_word_or_number, reading.missing)),
        "decimal": _by_column(reading.decimal, numbers),
        "thousands": make_list(name for name in reading.thousands if name in numbers),
        "dates": _by_column(reading.dates, dates),
        "columns": make_list(
            struct("ignore", name) if name in ignored else name
            for name in (() if in_order else reading.columns)
        ),
        "labels": make_list(label_terms(schema.target)),
        "rows_of": reading.table if reading.table and not aggregates else "[]",
        "values": make_list(
            struct("=", column_term(name), make_list(reading.values[name]))
            for name in linked
            if name in reading.values
        ),
    }
    if options := [struct(name, value) for name, value in parts.items() if value != "[]"]:
        yield fact(struct("reading", make_list(options)), ":- ")
    for name, aggregate in aggregates.items():
        yield from aggregate_lines(name, aggregate)


def _word_or_number(text: str) -> Term:
    number = number_in(text)
    return number if number is not None and show(number) == text else text


def _by_column(notations: Mapping[str, str], names: list[str]) -> Term:
    used = {notations.get(name) for name in names}
    if len(used) == 1 and (only := used.pop()):
        return only
    return make_list(struct("-", name, notations[name]) for name in names if name in notations)


def lines_that_clauses_need(model: DecisionList) -> Iterator[str]:
    """What a reader of the clauses alone could not tell, and would get wrong."""
    schema, reading = model.schema, model.schema.reading
    tests: dict[int, set[Test]] = {}
    for condition in {condition for rule in model.rules for condition in rule.conditions}:
        if not isinstance(condition, Goal):
            test = condition.test if isinstance(condition, Not) else condition
            tests.setdefault(test.attribute, set()).add(test)
    read = tuple(schema.attributes[position] for position in sorted(tests))
    commas = {name: mark for name, mark in reading.decimal.items() if mark == ","}
    needed = replace(reading, decimal=commas, thousands=(), columns=())
    if model.has_goals:  # A goal may read any aggregate.
        unread = (a for a in schema.attributes if a.name in reading.aggregates and a not in read)
        shown = (*read, *unread)
    else:
        shown = read
    target = replace(schema.target, originals=())
    yield from reading_lines(replace(schema, attributes=shown, target=target, reading=needed))
    if predicate_name(schema) != target.name:
        yield fact(struct("target", target.name))
    for position, attribute in zip(sorted(tests), read, strict=True):
        if not attribute.derived and not _can_be_read_off(attribute, tests[position]):
            yield attribute_line(attribute)
    if not target.is_coded:
        yield attribute_line(target)


def _can_be_read_off(attribute: Attribute, tests: set[Test]) -> bool:
    if not attribute.is_coded:
        return any(isinstance(t, Compare) and t.relation not in ("=:=", "=\\=") for t in tests)
    codes = sorted({code for t in tests if isinstance(t, OneOf | NoneOf) for code in t.codes})
    return are_values_told_apart(attribute, codes)


def are_values_told_apart(attribute: Attribute, codes: Sequence[int]) -> bool:
    """Whether an attribute with only these of its values would read the same cells as them."""
    named = Attribute(attribute.name, values=tuple(map(attribute.term_of, codes)))
    others = (attribute.term_of(code) for code in attribute.codes if code not in codes)
    if any(named.code_of_cell(value) != named.other_code for value in others):
        return False  # Undeclared, '1.10' would be read as '1.1'.
    return named.has_no_words == attribute.has_no_words and all(
        named.cells_for(own) == attribute.cells_for(code) for own, code in enumerate(codes, 1)
    )
