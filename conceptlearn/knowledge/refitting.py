"""Refitting: the rules of a decision list, counted afresh on a table, and extended if asked."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import numpy as np

from conceptlearn.data.cells import Sheet
from conceptlearn.data.coding import code_sheet, column_name
from conceptlearn.data.identifiers import with_identifiers_marked
from conceptlearn.data.new_rows import check_values, named_by_position, with_labels
from conceptlearn.data.options import TableOptions
from conceptlearn.data.reading import Reading
from conceptlearn.data.schema import MISSING_CODE, Attribute, Kind, Schema
from conceptlearn.data.table import Table
from conceptlearn.errors import ConceptLearnError, listing, notify, plural
from conceptlearn.knowledge.learned import Learned
from conceptlearn.logic.printing import brief
from conceptlearn.logic.syntax import Sentence
from conceptlearn.model.bias import Bias
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.model.learner import Problem
from conceptlearn.model.model import Model
from conceptlearn.model.options import checked
from conceptlearn.model.rules import Rule
from conceptlearn.registry import find_learner

LEARNER = "rules"
RULES_NAMED = 5


def need_rules(model: Model, extend: bool) -> None:
    """Refuse a model that cannot be refitted, before any table is read."""
    if model.gives_verdicts or model.scorecard or model.rule_count is None:
        raise ConceptLearnError(
            f"refit takes a decision list or a tree, and this is {model.noun}. Learn it again on"
            " the new table, or fit rules to it with describe-model and refit those."
        )
    if extend and not model.outcomes.is_coded:
        raise ConceptLearnError(
            f"--extend learns rules for classes, but {model.outcomes.name} is a number."
            " Refit without it, or learn a tree."
        )


def learner_settings(given: Mapping[str, object], extend: bool) -> Any:
    """The checked options for the further rules, or None if none are to be learned."""
    typed = checked(find_learner(LEARNER).options, LEARNER, given)
    if given and not extend:
        raise ConceptLearnError(
            f"{next(iter(given))} is an option for learning further rules."
            " Add --extend (extend=True in Python), or drop it."
        )
    return typed if extend else None


def split_options(options: Mapping[str, Any], extend: bool) -> tuple[dict[str, Any], Any]:
    """The options for reading the table, and the learner's settings."""
    for_tables = {field.name for field in fields(TableOptions)}
    for_learner = {field.name for field in fields(find_learner(LEARNER).options)}
    # An unknown name goes to the side that is more likely to suggest the right one.
    names = options.keys() - for_tables if extend else options.keys() & for_learner
    reading = {name: value for name, value in options.items() if name not in names}
    settings = {name: value for name, value in options.items() if name in names}
    return reading, learner_settings(settings, extend)


def with_other_columns(learned: Learned, sheet: Sheet, options: TableOptions) -> Learned | None:
    """The model with the table's other columns as attributes, or None if it takes no more.

    Only a model whose attributes were read off its clauses takes them. Others chose their own.
    """
    model = learned.model.decision_list()
    schema = model.schema
    sheet = named_by_position(sheet, schema)
    target = _target_column(sheet, schema, options)
    known = {*schema.positions, *schema.ignored, *options.ignore, target}
    others = [name for name in sheet.columns if name not in known]
    if not others:
        return None
    if schema.has_derived or not _has_implicit_attributes(learned):
        notify(
            f"further rules cannot use {listing(others)}, which the model does not declare."
            " To offer a column, add it to the model's concept/1 and attribute/2."
        )
        return None
    ignored = tuple(name for name in sheet.columns if name not in (*others, target))
    only_others = replace(options, target=target, ignore=ignored)
    found = code_sheet(sheet, only_others, {}, schema.reading).table.schema
    # A model that tests nothing has just a placeholder for an attribute.
    own = schema.attributes if any(rule.conditions for rule in model.rules) else ()
    reading = replace(
        schema.reading,
        decimal={**found.reading.decimal, **schema.reading.decimal},
        dates={**found.reading.dates, **schema.reading.dates},
        thousands=(*schema.reading.thousands, *found.reading.thousands),
    )
    added = (replace(a, values=()) if a.is_identifier else a for a in found.attributes)
    wider = replace(schema, attributes=(*own, *added), reading=reading)
    return learned.with_model(DecisionList(wider, model.rules))


def _has_implicit_attributes(learned: Learned) -> bool:
    database, key = learned.knowledge.database, ("concept", 1)
    clauses = database.procedure(key).clauses() if database.defines(key) else ()
    return any(not isinstance(clause.origin, Sentence) for clause in clauses)


def _target_column(sheet: Sheet, schema: Schema, options: TableOptions) -> str:
    return column_name(sheet, options.target or schema.target.name, "refit needs the target column")


def labelled_table(sheet: Sheet, rows: Table, options: TableOptions) -> Table:
    """Rows that were coded for a model, with their classes, which may be new to it."""
    sheet = named_by_position(sheet, rows.schema)
    target = _target_column(sheet, rows.schema, options)
    table = with_labels(sheet, rows, replace(options, target=target))
    check_values(rows.schema.target, table.schema.target, table.labels, lambda _: False, sheet.name)
    return table.with_schema(reading=_reading(table.schema, options))


def _reading(schema: Schema, options: TableOptions) -> Reading:
    """The counts hold for rows that are read as this table was, so the model keeps its options."""
    reading = schema.reading.with_missing(options.missing)
    names = [*schema.positions, schema.target.name]
    if options.decimal:
        reading = replace(reading, decimal=dict.fromkeys(names, options.decimal))
    if options.dates:
        reading = replace(reading, dates=dict.fromkeys(names, options.dates))
    return reading


def refitted(model: DecisionList, table: Table, settings: Any) -> DecisionList:
    """The rules with their counts on a labelled table. With `settings`, further rules follow."""
    rules = list(model.rules) if settings is None else _extended_rules(model, table, settings)
    recounted = DecisionList(table.schema, rules).counted(table).smoothed()
    # A fallback has no counts of its own, so one that decides rows becomes an ordinary rule.
    rules = [replace(r, fallback=r.fallback and not r.support) for r in recounted.rules]
    result = DecisionList(_grown_schema(model.schema, recounted), rules)
    _note_disagreements(result)
    _note_gaps(result, len(table))
    return result


def _grown_schema(old: Schema, model: DecisionList) -> Schema:
    """The model's schema, with the table's new classes, and new values where the rules look."""

    def grown(position: int, attribute: Attribute) -> Attribute:
        # A new value has no place in an order.
        if position not in model.reads or attribute.kind is Kind.ORDERED:
            return old.attributes[position]
        return replace(attribute, is_partial=False)

    schema = model.schema
    attributes = tuple(grown(*numbered) for numbered in enumerate(schema.attributes))
    return replace(schema, attributes=attributes, target=replace(schema.target, is_partial=False))


def _extended_rules(model: DecisionList, table: Table, settings: Any) -> list[Rule]:
    kept = [rule for rule in model.rules if rule.conditions]
    uncovered = DecisionList(table.schema, kept).fired(table) == len(kept)
    if not uncovered.any():
        notify("the rules cover every row, so there is nothing to learn further rules from.")
        defaults = [rule for rule in model.rules if not rule.conditions]
        return kept + defaults[:1]
    rest = _table_to_learn_from(model, table).take(uncovered)
    further = find_learner(LEARNER).learn(Problem(rest, Bias()), settings)
    return [*kept, *further.decision_list().rules]


def _table_to_learn_from(model: DecisionList, table: Table) -> Table:
    """The table without its identifiers, and without values that lie outside a declared order."""
    attributes, columns = list(table.schema.attributes), list(table.columns)
    for n, known in enumerate(model.schema.attributes):
        if known.kind is Kind.ORDERED:
            attributes[n] = known
            columns[n] = np.where(columns[n] < known.other_code, columns[n], MISSING_CODE)
    table = replace(table.with_schema(attributes=tuple(attributes)), columns=tuple(columns))
    # Judged on all the rows: among the few that are left, any column may look like one.
    tested = {attributes[n].name for n in model.reads if not model.has_goals}
    marked = with_identifiers_marked(table, tested).schema.attributes
    identifiers = [n for n, attribute in enumerate(marked) if attribute.is_identifier]
    for n in identifiers:
        notify(f"further rules leave out '{marked[n].name}', which seems to identify the examples.")
    unmarked = tuple(replace(attribute, is_identifier=False) for attribute in attributes)
    return table.with_schema(attributes=unmarked).blanked(identifiers)


def _note_disagreements(model: DecisionList) -> None:
    """Name the rules whose rows have another class more often than the written one."""
    if not model.outcomes.is_coded:
        return
    numbered = enumerate(model.rules, 1)
    outvoted = [(number, rule) for number, rule in numbered if max(rule.counts) > rule.correct]
    for number, rule in outvoted[:RULES_NAMED]:
        written = brief(model.outcomes.term_of(rule.outcome))
        commonest = brief(model.outcomes.values[int(np.argmax(rule.counts))])
        notify(
            f"rule {number} keeps its class {written}, though {commonest} is commoner in its rows:"
            f" {round(max(rule.counts)):,} of {round(rule.support):,}."
        )
    if rest := [number for number, _ in outvoted[RULES_NAMED:]]:
        notify(f"the same holds for {plural(len(rest), 'more rule')}: {listing(rest)}.")


def _note_gaps(model: DecisionList, rows: int) -> None:
    """Name the rules without rows, and count the rows without a rule."""
    idle = [n for n, rule in enumerate(model.rules, 1) if not (rule.support or rule.fallback)]
    if idle and model.outcomes.is_coded:
        noun = "rule" if len(idle) == 1 else "rules"
        notify(
            f"no row is decided by {noun} {listing(idle)}, whose probabilities are therefore"
            " the shares of the classes in the whole table."
        )
    if uncovered := rows - round(sum(rule.support for rule in model.rules)):
        advice = ", or refit with --extend" if model.outcomes.is_coded else ""
        notify(
            f"no rule covers {uncovered:,} of {plural(rows, 'row')}. End the model with a clause"
            f" that has no conditions{advice}."
        )
