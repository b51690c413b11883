"""From instances written as terms to coded columns."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from conceptlearn.data.schema import MAX_EXACT, MISSING, Attribute, Kind, Schema
from conceptlearn.data.table import Array, Table, code_type
from conceptlearn.errors import ConceptLearnError, notify, plural, suggestion
from conceptlearn.logic.printing import brief, plain_text, show
from conceptlearn.logic.terms import (
    Struct,
    Term,
    Var,
    arguments,
    deref,
    is_number,
    make_clause,
    split_clause,
    struct,
)

# Gives the value of a derived attribute for an instance.
type Derive = Callable[[Attribute, Term], Term]

_NO_VARIABLES = (
    "an example cannot hold a variable. Write ? for a missing value, and put quotes around a value"
    " that starts with a capital."
)


class BadInstance(ConceptLearnError):
    """A fault in the instance at `row`, at one of its parts if `part` is given."""

    def __init__(self, message: str, row: int, part: Term | None = None) -> None:
        super().__init__(message)
        self.row, self.part = row, part
        # Which value of the instance, where the label is the one after the last.
        self.position = 0


def infer_attribute(name: str, values: Sequence[Term]) -> Attribute:
    known = [value for value in values if value != MISSING]
    if set(known) == {0, 1}:
        return Attribute(name, values=(0, 1))
    if known and all(type(v) is float or (is_number(v) and abs(v) <= MAX_EXACT) for v in known):
        return Attribute(name, Kind.NUMERIC)
    return Attribute(name, open=True).extended(known)


def as_bits(attribute: Attribute, numbers: Array) -> tuple[Attribute, Array] | None:
    """A column of 0 and 1 as one of two values. Any other column gives None."""
    if not np.isin(np.nan_to_num(numbers[:100]), (0, 1)).all():
        return None
    zeros, ones = numbers == 0, numbers == 1
    if not (zeros.any() and ones.any() and (zeros | ones | np.isnan(numbers)).all()):
        return None
    return Attribute(attribute.name, values=(0, 1)), zeros.view(np.uint8) + 2 * ones.view(np.uint8)


def shape(schema: Schema) -> Term:
    return struct(schema.name, *(a.name for a in schema.attributes if not a.derived))


def check_shapes(concept: Term, instances: Sequence[Term]) -> None:
    name, arity = plain_text(getattr(concept, "name", concept)), len(arguments(concept))
    for row, instance in enumerate(instances):
        if type(instance) is not Struct or instance.name != name:
            message = f"{brief(instance)} is not an instance. Write it as {brief(concept)}."
            raise BadInstance(message, row, instance)
        if len(instance.args) != arity:
            message = (
                f"this instance has {plural(len(instance.args), 'value')}, but {brief(concept)}"
                f" has {arity}. Give one for each attribute, and ? where it is missing."
            )
            raise BadInstance(message, row, instance)


def code_examples(
    schema: Schema, instances: Sequence[Term], labels: Sequence[Term], derive: Derive
) -> Table:
    """Code examples. Open domains grow to hold new values, and closed ones refuse them."""
    table = code_instances(schema, instances, derive, strict=True)
    target, coded = _code_at(schema.arity, schema.target, labels, strict=True)
    return Table(replace(table.schema, target=target), table.columns, coded)


def code_instances(
    schema: Schema, instances: Sequence[Term], derive: Derive, strict: bool = False
) -> Table:
    """Code instances to classify. The table's schema has any values that are new."""
    instances = list(map(schema.with_codes_missing, instances))
    pairs = zip(schema.attributes, _cells(schema, instances, derive), strict=True)
    coded = (_code_at(position, *pair, strict) for position, pair in enumerate(pairs))
    attributes, columns = zip(*coded, strict=True)
    return Table.unlabelled(replace(schema, attributes=attributes), columns, len(instances))


def with_derived(table: Table, positions: Sequence[int], derive: Derive, strict: bool) -> Table:
    """The table with the columns of some derived attributes filled in."""
    if not positions:
        return table
    attributes, columns = list(table.schema.attributes), list(table.columns)
    instances = [table.instance(row) for row in range(len(table))]
    for n in positions:
        values = [derive(attributes[n], instance) for instance in instances]
        attributes[n], columns[n] = code_values(attributes[n], values, strict)
    return replace(table.with_schema(attributes=tuple(attributes)), columns=tuple(columns))


def _cells(schema: Schema, instances: Sequence[Term], derive: Derive) -> list[Sequence[Term]]:
    check_shapes(shape(schema), instances)
    written = zip(*map(arguments, instances), strict=True) if instances else [()] * schema.arity
    derived = schema.attributes[schema.arity :]
    return [*written, *([derive(attribute, i) for i in instances] for attribute in derived)]


def _code_at(
    position: int, attribute: Attribute, values: Sequence[Term], strict: bool
) -> tuple[Attribute, Array]:
    try:
        return code_values(attribute, values, strict)
    except BadInstance as error:
        error.position = position
        raise


def code_values(
    attribute: Attribute, values: Sequence[Term], strict: bool
) -> tuple[Attribute, Array]:
    distinct = dict.fromkeys(values)
    if any(type(value) is Var for value in distinct):
        row = [type(value) for value in values].index(Var)
        raise BadInstance(_NO_VARIABLES, row)
    grown = attribute.extended(distinct)
    stored: dict[Term, float] = {}
    for value in distinct:
        cell = grown.code_of(value) if grown.is_coded else grown.number_of(value)
        if attribute.open and not strict:
            note_other_spelling(attribute, value)
        if cell is None or not admits(attribute, cell):
            message = foreign_value(attribute, value)
            if strict or cell is None:
                raise BadInstance(message, values.index(value), value)
            notify(message)
        stored[value] = cell
    return grown, np.fromiter(map(stored.__getitem__, values), code_type(grown), len(values))


def note_other_spelling(attribute: Attribute, value: Term) -> None:
    """Only a table's cells are respelt. In the language, `'Red'` is not `red`."""
    if attribute.code_of(value) == attribute.other_code != (code := attribute.code_of_cell(value)):
        listed = show(attribute.term_of(code))
        notify(
            f"{show(value)} is not {listed}, as {show(attribute.name)} spells it. Write {listed}."
        )


def recode(known: Attribute, grown: Attribute, values: Sequence[Term]) -> list[int]:
    """A spelling of a known value keeps its meaning, whatever new values stand beside it."""
    pairs = zip(values, map(known.code_of_cell, values), strict=True)
    return [grown.code_of(value) if code == known.other_code else code for value, code in pairs]


def admits(attribute: Attribute, cell: float) -> bool:
    if attribute.is_coded:
        return attribute.open or cell < attribute.other_code
    whole = attribute.kind is not Kind.INTEGER or cell.is_integer()
    return cell != cell or (whole and attribute.low <= cell <= attribute.high)


def foreign_value(attribute: Attribute, value: Term) -> str:
    if attribute.is_coded:
        advice = suggestion(plain_text(value), map(plain_text, attribute.values))
    elif attribute.kind is Kind.INTEGER:
        advice = f" Write a whole number from {attribute.low:.0f} to {attribute.high:.0f}."
    elif attribute.kind is Kind.DATE:
        advice = " Write a date as '2024-01-31'."
    else:
        advice = " Write a number."
    return f"'{plain_text(value)}' is not a value of {show(attribute.name)}.{advice}"


def with_missing_unknown(instance: Term) -> Term:
    """The instance with a new variable for each `?`, so that no two of them are equal."""
    head, body = split_clause(instance)
    if type(head) is not Struct or MISSING not in map(deref, head.args):
        return instance
    values = (Var() if deref(value) == MISSING else value for value in head.args)
    return make_clause(struct(head.name, *values), body)
