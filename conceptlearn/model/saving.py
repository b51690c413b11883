"""The parts of which saved models are made."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np

from conceptlearn.data.frames import are_numbered
from conceptlearn.data.instances import shape
from conceptlearn.data.nominal import cell_term
from conceptlearn.data.schema import Schema
from conceptlearn.data.table import Table
from conceptlearn.logic.database import Database
from conceptlearn.logic.terms import Indicator, Term, make_list, struct
from conceptlearn.model.declaring import declaration_lines, fact, reading_lines
from conceptlearn.model.listing import procedure_lines

DECLARED = {("concept", 1), ("attribute", 2), ("target", 1), ("positive", 1)}

DEFAULT_TARGET = "class"


class Origin(NamedTuple):
    """Where a model came from. One that was opened from a file has no options."""

    database: Database
    learner: str
    options: Any

    def learning_line(self, prefix: str) -> str:
        """The directive or query that learns the model again."""
        options = []
        for option in fields(self.options):
            value = getattr(self.options, option.name)
            if np.ndim(value) or value != option.default:
                options.append(struct(option.name, _option_term(value)))
        listed = [make_list(options)] if options else []
        return fact(struct("learn", self.learner, *listed), prefix)


def _option_term(value: Any) -> Term:
    if isinstance(value, Mapping):
        return make_list(struct("-", cell_term(key), number) for key, number in value.items())
    if np.ndim(value) > 1:
        return make_list(map(_option_term, value))
    if np.ndim(value):
        return make_list(np.asarray(value).tolist())
    return "none" if value is None else cell_term(value)


def schema_lines(schema: Schema) -> Iterator[str]:
    yield from reading_lines(schema)
    yield from declaration_lines(schema)
    yield from _positive_lines(schema)


def naming_lines(schema: Schema) -> Iterator[str]:
    """What the examples called their arguments and classes, where that is not the default."""
    if schema.reading.columns:
        yield from schema_lines(schema)
    else:
        yield from reading_lines(schema)
        if not are_numbered(schema.argument_names):
            yield fact(struct("concept", shape(schema)))
        if schema.target.name != DEFAULT_TARGET:
            yield fact(struct("target", schema.target.name))
        yield from _positive_lines(schema)


def _positive_lines(schema: Schema) -> Iterator[str]:
    if schema.positive is not None:
        yield fact(struct("positive", schema.positive))


def background_lines(database: Database, but: Indicator | None = None) -> Iterator[str]:
    """The program's own clauses, which hierarchies, operators and derived attributes need."""
    for key in database.own_keys():
        if key not in DECLARED and key != but:
            yield from procedure_lines(database, key)


def example_lines(table: Table, rows: Iterable[int]) -> Iterator[str]:
    return (fact(struct("example", table.instance(row), table.label(row))) for row in rows)
