"""The examples: rows of tables, then those written as facts, coded under one schema."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from conceptlearn.data.aggregates import Linked
from conceptlearn.data.coding import Loaded, listed_names, named_class
from conceptlearn.data.frames import numbered
from conceptlearn.data.identifiers import (
    certain_identifiers,
    note_left_out,
    with_identifiers_marked,
)
from conceptlearn.data.instances import (
    BadInstance,
    Derive,
    check_shapes,
    code_examples,
    infer_attribute,
    with_derived,
)
from conceptlearn.data.labels import with_originals
from conceptlearn.data.partitioned.population import Population
from conceptlearn.data.reading import EVERY_COLUMN, Reading
from conceptlearn.data.schema import Attribute, Kind, Schema
from conceptlearn.data.table import Table, blank_column
from conceptlearn.errors import ConceptLearnError, Location, suggestion
from conceptlearn.knowledge.declarations import Declarations
from conceptlearn.logic.printing import brief
from conceptlearn.logic.syntax import Sentence
from conceptlearn.logic.terms import Struct, Term, Var, arguments, struct
from conceptlearn.model.saving import DEFAULT_TARGET

# Reads a table, given the declared attributes, the name of the target, how earlier tables were
# read, and whether a last column that nobody named is the target.
type TableSource = Callable[[Mapping[str, Attribute], str | None, Reading, bool], Loaded]

_ONLY_FROM_THE_DATABASE = (
    "examples with linked tables all come from one database. Add the new rows to its tables."
)
_HOLD_THEM_ALL = "Hold all the rows in memory, with a larger number for the option sample."


class Written(NamedTuple):
    """An example that was given as a term."""

    instance: Term
    label: Term
    sentence: Sentence | None = None


@dataclass(frozen=True)
class Inputs:
    """All that the examples are made from."""

    tables: tuple[TableSource, ...] = ()
    written: tuple[Written, ...] = ()
    retracted_rows: tuple[int, ...] = ()
    positive: object = None
    reading: Reading = field(default_factory=Reading)
    # False for a saved model, and for rows to predict: what is an identifier is settled by then.
    is_judged: bool = True


class Examples:
    """Immutable: adding or removing an example gives new Examples."""

    def __init__(
        self,
        table: Table,
        places: Callable[[int], Location],
        written: Sequence[Written],
        linked: Linked | None = None,
        population: Population | None = None,
    ) -> None:
        self.table = table
        self.linked = linked
        self.population = population
        self.written = written
        self._places = places
        self.from_tables = len(table) - len(written)

    def __len__(self) -> int:
        return len(self.table)

    def instance(self, row: int) -> Term:
        written = row - self.from_tables
        return self.written[written].instance if written >= 0 else self.table.instance(row)

    def locate(self, row: int) -> Location | None:
        if row < self.from_tables:
            return self._places(row)
        sentence = self.written[row - self.from_tables].sentence
        return sentence and sentence.locate()

    def extended(self, more: Sequence[Written], derive: Derive) -> Examples:
        if not more:
            return self
        if self.linked:
            raise ConceptLearnError(_ONLY_FROM_THE_DATABASE)
        with _located(more):
            instances, labels, _ = zip(*more, strict=True)
            added = code_examples(self.table.schema, instances, labels, derive)
        table, written = self.table.followed_by(added), [*self.written, *more]
        return Examples(table, self._places, written, population=self.population)

    def without(self, row: int) -> Examples:
        table = self.table.take(np.arange(len(self)) != row)
        if row >= self.from_tables:
            kept = [w for n, w in enumerate(self.written, self.from_tables) if n != row]
            return Examples(table, self._places, kept, population=self.population)
        if self.population:
            raise ConceptLearnError(f"a row cannot be taken out of a sample. {_HOLD_THEM_ALL}")
        linked = self.linked and self.linked.take(np.delete(np.arange(len(self)), row))
        return Examples(table, lambda n: self._places(n + (n >= row)), self.written, linked)

    def with_table(self, table: Table) -> Examples:
        """The same examples, with other attributes."""
        return Examples(table, self._places, self.written, self.linked, self.population)


def assemble(
    declarations: Declarations,
    inputs: Inputs,
    labelled: bool,
    derive: Derive,
    announce: Callable[[Schema], None],
) -> Examples | None:
    """None if nothing says yet what an instance looks like.

    `announce` is told the attributes before any is derived, since deriving may read them.
    """
    written, linked, population = inputs.written, None, None
    if inputs.tables:
        table, places, _, linked, population = _read_tables(declarations, inputs, labelled)
    elif declarations.concept or written:
        table, places = _empty_table(declarations, written), lambda _: Location("")
        if inputs.reading.aggregates and not written:
            table = _with_every_aggregate(table, inputs.reading, declarations)
        table = table.with_schema(reading=_by_column(inputs.reading, table.schema))
    else:
        return None
    derived = declarations.derived(table.schema.positions, table.schema.target.name)
    if inputs.is_judged and not (declarations.concept or derived or written):
        table = _without_identifier_columns(table, declarations)
    schema = replace(table.schema, attributes=(*table.schema.attributes, *derived))
    announce(schema)
    blanks = (blank_column(attribute, len(table)) for attribute in derived)
    table = Table(schema, (*table.columns, *blanks), table.labels)
    table = with_derived(table, range(schema.arity, len(table.columns)), derive, strict=True)
    examples = Examples(table, places, [], linked, population).extended(written, derive)
    if inputs.is_judged and not inputs.tables:
        exempt = listed_names(declarations.attributes)
        examples.table = with_identifiers_marked(examples.table, exempt)
    schema = _with_known_values(examples.table.schema, declarations)
    schema = replace(schema, target=with_originals(schema.target, inputs.reading.labels))
    fact = declarations.positive
    if fact and schema.positive is None and type(fact.args[0]) is not Var:
        try:
            schema = replace(schema, positive=named_class(schema.target, fact.args[0]))
        except ConceptLearnError as error:
            raise fact.error(error.message, fact.args[0]) from None
    examples.table = replace(examples.table, schema=schema)
    return examples


def _without_identifier_columns(table: Table, declarations: Declarations) -> Table:
    """Nothing in the program rests on the shape of an instance, so they can go altogether."""
    attributes, placed = table.schema.attributes, {link.args[0] for link in declarations.links}
    dropped = {
        position
        for position in certain_identifiers(table)
        if attributes[position].name not in declarations.attributes
        and placed.isdisjoint(attributes[position].values)
    }
    for position in sorted(dropped):
        note_left_out(attributes[position], in_a_table=True)
    return table.select(
        [position for position in range(len(attributes)) if position not in dropped]
    )


def _with_every_aggregate(table: Table, reading: Reading, declarations: Declarations) -> Table:
    """Its definition is enough to make an aggregate an attribute: a number, unless a date."""
    attributes = {attribute.name: attribute for attribute in table.schema.attributes}
    for name, aggregate in reading.aggregates.items():
        declared = declarations.attributes.get(name)
        is_date = declared and declared.kind is Kind.DATE and aggregate.function in ("min", "max")
        attributes[name] = Attribute(name, Kind.DATE if is_date else Kind.NUMERIC)
    schema = replace(table.schema, attributes=tuple(attributes.values()))
    return Table(schema, tuple(blank_column(a, 0) for a in schema.attributes), table.labels)


def _by_column(reading: Reading, schema: Schema) -> Reading:
    """Spell out a notation that a saved model gives once for all its columns."""

    def spelt_out(notations: Mapping[str, str], kind: Kind) -> Mapping[str, str]:
        if EVERY_COLUMN not in notations:
            return notations
        names = (a.name for a in (*schema.attributes, schema.target) if a.kind is kind)
        return dict.fromkeys(names, notations[EVERY_COLUMN])

    decimal, dates = spelt_out(reading.decimal, Kind.NUMERIC), spelt_out(reading.dates, Kind.DATE)
    return replace(reading, decimal=decimal, dates=dates)


def _read_tables(declarations: Declarations, inputs: Inputs, labelled: bool) -> Loaded:
    sources = inputs.tables
    first = sources[0](declarations.attributes, declarations.target, inputs.reading, labelled)
    table, places, *_ = _in_concept_order(first, declarations.concept)
    for source in sources[1:]:
        schema = table.schema
        known = {attribute.name: attribute for attribute in (*schema.attributes, schema.target)}
        concept = struct(schema.name, *schema.positions)
        more = _in_concept_order(
            source(known, schema.target.name, schema.reading, labelled), concept
        )
        if first.linked or more.linked:
            raise ConceptLearnError(_ONLY_FROM_THE_DATABASE)
        if first.population or more.population:
            raise ConceptLearnError(
                f"a sample cannot be joined with another table. {_HOLD_THEM_ALL} Or put the tables"
                " in one folder, and name that."
            )
        places = _chained(places, len(table), more.locate)
        table = table.followed_by(more.table.with_schema(positive=schema.positive))
    return Loaded(table, places, linked=first.linked, population=first.population)


def _chained(
    first: Callable[[int], Location], size: int, second: Callable[[int], Location]
) -> Callable[[int], Location]:
    return lambda row: first(row) if row < size else second(row - size)


def _in_concept_order(loaded: Loaded, concept: Struct | None) -> Loaded:
    if concept is None:
        return loaded
    table, positions = loaded.table, loaded.table.schema.positions
    for name in map(str, concept.args):
        if name not in positions:
            message = f"the concept has '{name}', but no column does.{suggestion(name, positions)}"
            raise ConceptLearnError(message, Location(loaded.locate(0).file))
    chosen = table.select([positions[str(name)] for name in concept.args])
    return loaded._replace(table=chosen.with_schema(name=concept.name))


def _empty_table(declarations: Declarations, written: Sequence[Written]) -> Table:
    instances = [example.instance for example in written]
    with _located(written):
        concept = declarations.concept or _concept_like(instances[0])
        check_shapes(concept, instances)
    attributes = tuple(
        declarations.attributes.get(name) or infer_attribute(name, values)
        for name, *values in zip(map(str, concept.args), *map(arguments, instances), strict=True)
    )
    name = declarations.target or DEFAULT_TARGET
    declared = None if name in concept.args else declarations.attributes.get(name)
    schema = Schema(concept.name, attributes, declared or Attribute(name, open=True))
    return code_examples(schema, [], [], lambda *_: "")


def _concept_like(instance: Term) -> Struct:
    if type(instance) is not Struct:
        message = f"{brief(instance)} is not an instance. Write its values as in obj(small, red)."
        raise BadInstance(message, 0, instance)
    return struct(instance.name, *map(numbered, range(len(instance.args))))


def _with_known_values(schema: Schema, declarations: Declarations) -> Schema:
    """Give each open domain the other leaves of its hierarchy, unless they are another's values."""
    parents, children = defaultdict(list), defaultdict(list)
    for (child, parent), _ in declarations.links:
        parents[child].append(parent)
        children[parent].append(child)
    owned = {value for attribute in schema.attributes if parents for value in attribute.values}

    def extended(attribute: Attribute) -> Attribute:
        if not (parents and attribute.open and attribute.kind is Kind.NOMINAL):
            return attribute
        family = _reachable(_reachable(attribute.values, parents), children)
        return attribute.extended(v for v in family if v not in children and v not in owned)

    return replace(schema, attributes=tuple(map(extended, schema.attributes)))


def _reachable(start: Sequence[Term], links: Mapping[Term, list[Term]]) -> list[Term]:
    found, seen = list(start), set(start)
    for term in found:
        new = [other for other in links.get(term, ()) if other not in seen]
        seen.update(new)
        found += new
    return found


@contextmanager
def _located(written: Sequence[Written]) -> Iterator[None]:
    """Point a fault in an instance at the place where it is written."""
    try:
        yield
    except BadInstance as error:
        instance, label, sentence = written[error.row]
        if sentence is None:
            raise
        parts = [*arguments(instance), label]
        skip = parts[: error.position].count(error.part or "")
        raise sentence.error(error.message, error.part, skip) from None
