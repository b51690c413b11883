"""The forms in which Python callers give tables and instances."""

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from conceptlearn.data.cells import Sheet
from conceptlearn.data.databases import is_database, open_database
from conceptlearn.data.frames import are_numbered, table_sheet
from conceptlearn.data.nominal import cell_term
from conceptlearn.data.options import TableOptions
from conceptlearn.data.partitioned.partitions import Rows
from conceptlearn.data.partitioned.sources import open_rows, parts_in
from conceptlearn.data.reading import Reading
from conceptlearn.data.schema import Schema
from conceptlearn.errors import ConceptLearnError, harmless, is_url
from conceptlearn.knowledge.arguments import is_in_mitchell
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.examples import Inputs
from conceptlearn.knowledge.loading.programs import load_file
from conceptlearn.knowledge.loading.tasks import is_task
from conceptlearn.knowledge.predicates import new_knowledge
from conceptlearn.knowledge.querying import run_directives
from conceptlearn.knowledge.spelling import note_capitals
from conceptlearn.logic.syntax import read_goal
from conceptlearn.logic.terms import Struct, Term, struct

PROGRAM_SUFFIXES = (".cl", ".pl")


@dataclass(frozen=True, kw_only=True)
class ProgramSheet(Sheet):
    """The examples of a `.cl` file, whose other clauses may bear on them."""

    knowledge: Knowledge

    def named_like(self, schema: Schema) -> Sheet:
        """Arguments of one predicate go by position, unless both sides have named them."""
        own = self.knowledge.state.schema
        names = own.argument_names, schema.argument_names
        is_same_predicate = (own.name, own.arity) == (schema.name, schema.arity)
        if not (is_same_predicate and any(map(are_numbered, names))):
            return self
        columns = {new: self.columns[old] for old, new in zip(*names, strict=True)}
        return replace(self, columns=columns)


def is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def is_program(source: Any) -> bool:
    if not is_path(source) or is_url(source):
        return False
    return Path(source).suffix.lower() in PROGRAM_SUFFIXES or is_task(Path(source))


def rows_of(source: Any, options: TableOptions, reading: Reading) -> Rows:
    """A program's tables are read as `reading` says, unless it says otherwise."""
    if is_program(source):
        knowledge = new_knowledge()
        knowledge.inputs = Inputs(reading=replace(reading, labels=()), is_judged=False)
        # Standard output is for the answers.
        knowledge.database.write = lambda text: sys.stderr.write(harmless(text))
        load_file(knowledge, Path(source), options.encoding)
        run_directives(knowledge)
        sheet = table_sheet(knowledge.state.problem.table, str(source))
        return ProgramSheet(**vars(sheet), knowledge=knowledge)
    if parts := None if reading.table else parts_in(source, options):
        return parts
    if is_database(source):
        from conceptlearn.data.databases.new_rows import database_rows

        return database_rows(open_database(source, options), options, reading)
    return open_rows(source, options)


def is_term(instance: object) -> bool:
    """Whether it is written in the language, and not given as the cells of a row."""
    return isinstance(instance, str | Struct)


def given_term(knowledge: Knowledge, text: str) -> Term:
    """A hypothesis or an instance from its text. Mitchell's notation is left for a reader."""
    if is_in_mitchell(text):
        return text
    sentence = read_goal(text, operators=knowledge.database.operators)
    note_capitals(knowledge, sentence)
    return sentence.term


def instance_term(knowledge: Knowledge, instance: object, schema: Schema | None) -> Term:
    """An instance from a term or its text, from its values in order, or from them by name."""
    if isinstance(instance, str | Struct):
        return given_term(knowledge, instance) if isinstance(instance, str) else instance
    if isinstance(instance, Mapping) or hasattr(instance, "to_dict"):
        if schema is None:
            raise ConceptLearnError("no attributes are known yet. Give the values in order.")
        named: Any = instance
        for name in dict(named).keys() - {schema.target.name, *schema.ignored}:
            schema.position(name)
        instance = [named.get(attribute.name) for attribute in schema.attributes[: schema.arity]]
    if not isinstance(instance, Sequence) and not hasattr(instance, "tolist"):
        raise ConceptLearnError("give an instance as text, as a sequence of values, or as a dict.")
    values: Any = instance
    return struct(schema.name if schema else "row", *map(cell_term, values))
