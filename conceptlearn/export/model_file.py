"""A model as a `.cl` file that opens as the same model."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, replace
from typing import Any

import numpy as np

from conceptlearn.data.frames import are_numbered
from conceptlearn.data.instances import shape
from conceptlearn.data.nominal import cell_term
from conceptlearn.data.schema import Schema
from conceptlearn.data.table import Table, positive_class
from conceptlearn.files import text_of_lines
from conceptlearn.knowledge.examples import DEFAULT_TARGET
from conceptlearn.knowledge.learned import Learned
from conceptlearn.loading.models import MODEL_FORMAT
from conceptlearn.logic.database import Database
from conceptlearn.logic.terms import Indicator, Term, make_list, struct
from conceptlearn.models.clauses import predicate_name
from conceptlearn.models.concepts import VERDICTS, Concept
from conceptlearn.models.declaring import attribute_line, declaration_lines, fact, reading_lines
from conceptlearn.models.listing import decision_list_lines, procedure_lines
from conceptlearn.models.programs import ClauseSpaceModel, Program
from conceptlearn.models.rule_counts import count_lines
from conceptlearn.parallel import collector_paused
from conceptlearn.views.programs import program_lines

DECLARED = {("concept", 1), ("attribute", 2), ("target", 1), ("positive", 1)}


def model_text(learned: Learned) -> str:
    with collector_paused():
        return text_of_lines(_lines(learned))


def _lines(learned: Learned) -> Iterator[str]:
    database, model = learned.knowledge.database, learned.model
    yield fact(struct("model_format", MODEL_FORMAT), ":- ")
    match model:
        case Program(schema=Schema(target=target)):
            yield program_directive(model)
            yield from _naming_lines(model.schema)
            # Names need no declaration, but cells would not be read as numbers without one.
            if not model.schema.reading.columns:
                typed = (a for a in model.schema.attributes if not a.is_coded or a.has_no_words)
                yield from map(attribute_line, typed)
                if model.outcomes.values != VERDICTS or model.schema.positive is not None:
                    yield attribute_line(target)
            yield from program_lines(model)
            yield from _background_lines(database, but=model.key)
        case ClauseSpaceModel():
            yield from _naming_lines(model.schema)
            yield from _background_lines(database)
            yield from _relearning_lines(learned, model.examples, range(len(model.examples)))
        case Concept():
            positive = positive_class(model.schema)
            target = model.schema.target.extended([positive])
            yield from schema_lines(replace(model.schema, target=target))
            yield fact(struct("positive", positive))
            yield from _background_lines(database)
            yield from _relearning_lines(learned, model.examples, model.deciding_rows())
        case _ if (parts := model.parts()) is not None:
            yield from schema_lines(model.schema)
            if model.schema.has_derived:
                yield from _background_lines(database)
            yield from part_lines(learned, parts)
        case _:
            rules = model.decision_list()
            yield from schema_lines(rules.schema)
            if rules.has_goals or rules.schema.has_derived:
                yield from _background_lines(database, but=(predicate_name(rules.schema), 2))
            yield ""
            yield from decision_list_lines(rules)
            yield from count_lines(rules, database)


def schema_lines(schema: Schema) -> Iterator[str]:
    yield from reading_lines(schema)
    yield from declaration_lines(schema)


def part_lines(learned: Learned, parts: Mapping[str, Term]) -> Iterator[str]:
    yield fact(struct("model", learned.name or ""), ":- ")
    yield from (fact(struct("model_part", *part)) for part in parts.items())


def program_directive(model: Program) -> str:
    return fact(struct("program", struct("/", *model.key)), ":- ")


def _naming_lines(schema: Schema) -> Iterator[str]:
    """What the examples called their arguments and classes, where that is not the default."""
    if schema.reading.columns:
        yield from schema_lines(schema)
    else:
        yield from reading_lines(schema)
        if not are_numbered(schema.argument_names):
            yield fact(struct("concept", shape(schema)))
        if schema.target.name != DEFAULT_TARGET:
            yield fact(struct("target", schema.target.name))
    if schema.positive is not None:
        yield fact(struct("positive", schema.positive))


def _background_lines(database: Database, but: Indicator | None = None) -> Iterator[str]:
    """The program's own clauses, which hierarchies, operators and derived attributes need."""
    for key in database.own_keys():
        if key not in DECLARED and key != but:
            yield from procedure_lines(database, key)


def _relearning_lines(learned: Learned, examples: Table, rows: Iterable[int]) -> Iterator[str]:
    yield ""
    yield "% The examples that decide the model. Other positives would change nothing."
    yield from example_lines(examples, rows)
    yield fact(learning_goal(learned), ":- ")


def learning_goal(learned: Learned) -> Term:
    options = []
    for option in fields(learned.options):
        value = getattr(learned.options, option.name)
        if np.ndim(value) or value != option.default:
            options.append(struct(option.name, _option_term(value)))
    name = learned.name or ""
    return struct("learn", name, make_list(options)) if options else struct("learn", name)


def _option_term(value: Any) -> Term:
    if isinstance(value, Mapping):
        return make_list(struct("-", cell_term(key), number) for key, number in value.items())
    if np.ndim(value):
        return make_list(value.tolist())
    return "none" if value is None else cell_term(value)


def example_lines(table: Table, rows: Iterable[int]) -> Iterator[str]:
    return (fact(struct("example", table.instance(row), table.label(row))) for row in rows)
