"""Learning from linked tables: aggregates become columns, and a learner for tables takes them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from conceptlearn.data.aggregates import Aggregate, Join, linked_attributes
from conceptlearn.data.schema import Attribute, Kind, Schema
from conceptlearn.data.table import Array, Table
from conceptlearn.errors import ConceptLearnError, notify
from conceptlearn.large_tables import learn_from_population
from conceptlearn.logic.terms import Term
from conceptlearn.model.aggregate_text import aggregate_name
from conceptlearn.model.declaring import are_values_told_apart
from conceptlearn.model.learner import Problem
from conceptlearn.model.model import Model
from conceptlearn.model.options import checked
from conceptlearn.model.program import INTERRUPTED
from conceptlearn.registry import find_learner

TAKE_AGGREGATES = ("relational", "rules", "tree", "scorecard")
_RELATIONAL_OPTIONS = ("seconds", "class_weights")


def learn_model(name: str, problem: Problem, options: Any, may_interrupt: bool = True) -> Model:
    """Run a learner on any problem. With `may_interrupt`, Ctrl-C ends only the search."""
    if problem.population:
        return learn_from_population(name, problem, problem.population, options)
    own_table = problem.table.schema.reading.table
    if not own_table:
        model = find_learner(name).learn(problem, options)
        report = model.program and model.program.report
        if report and report.stopped_by == INTERRUPTED and not may_interrupt:
            raise KeyboardInterrupt
        return model
    seconds = getattr(options, "seconds", None)
    if name == "relational":
        name, options = _table_learner(problem, options)
    learner = find_learner(name)
    if not problem.joins:
        return learner.learn(problem, options)
    if name not in TAKE_AGGREGATES:
        notify(
            f"{name} uses only the table {own_table}. For the linked tables too, learn"
            " relational, rules, tree or scorecard."
        )
        return learner.learn(replace(problem, table=_with_aggregates(problem, {})), options)
    aggregates = _chosen_aggregates(problem, seconds, may_interrupt)
    # Learning again without the unused ones leaves a model whose schema has only what it needs.
    while True:
        model = learner.learn(
            replace(problem, table=_with_aggregates(problem, aggregates)), options
        )
        read = {model.schema.attributes[position].name for position in model.reads}
        if aggregates.keys() <= read:
            return model
        aggregates = {name: aggregates[name] for name in aggregates if name in read}


def table_for(model: Model, problem: Problem) -> Table:
    """A problem's examples, with the aggregates of a model that was learned from its source."""
    if not problem.joins:
        return problem.table
    return _with_aggregates(problem, model.schema.reading.aggregates)


def with_key_column(problem: Problem, name: str, codes: Array) -> Problem:
    """With a key as an attribute, by which an evaluation can group the examples."""
    table, schema = problem.table, problem.table.schema
    attributes, columns = list(schema.attributes), list(table.columns)
    # A table of only keys has kept one of them, without its values.
    first = schema.positions.get(name, schema.arity)
    place = slice(first, first + (name in schema.positions))
    attributes[place], columns[place] = [Attribute(name, Kind.NUMERIC)], [codes.astype(float)]
    table = replace(table.with_schema(attributes=tuple(attributes)), columns=tuple(columns))
    return replace(problem, table=table)


def _table_learner(problem: Problem, options: Any) -> tuple[str, Any]:
    """What `relational` stands for over tables, with its options."""
    for option in fields(options):
        if (
            option.name not in _RELATIONAL_OPTIONS
            and getattr(options, option.name) != option.default
        ):
            raise ConceptLearnError(
                f"{option.name} is an option for logic programs. Over tables, relational takes"
                " seconds and class_weights. For other options, learn rules, tree or scorecard."
            )
    name = "rules" if problem.table.schema.target.is_coded else "scorecard"
    given = {"class_weights": options.class_weights}
    return name, checked(find_learner(name).options, name, given)


def _chosen_aggregates(
    problem: Problem, seconds: float | None, may_interrupt: bool
) -> dict[str, Aggregate]:
    from conceptlearn.relational.aggregate_search import choose_aggregates

    problem.need_examples()
    table = _with_aggregates(problem, {})
    choice = choose_aggregates(table, problem.joins, math.inf if seconds is None else seconds)
    if choice.stopped_by == "interrupt":
        if not may_interrupt:
            raise KeyboardInterrupt
        notify("Ctrl-C stopped the search for aggregates. The model uses those found so far.")
    elif choice.stopped_by == "time":
        notify(
            f"the search for aggregates ran out of time after {seconds:g} s, so the model may miss"
            " some. Raise the option seconds."
        )
    schema, named = table.schema, dict[str, Aggregate]()
    taken = {*schema.positions, *schema.reading.columns, schema.target.name}
    for aggregate in choice.aggregates:
        named[aggregate_name(aggregate, {*taken, *named})] = aggregate
    return named


def _with_aggregates(problem: Problem, aggregates: Mapping[str, Aggregate]) -> Table:
    """They replace any that the table had, and stand before the derived attributes."""
    table, schema = problem.table, problem.table.schema
    joins = {join.path: join for join in problem.joins}
    pairs = list(zip(schema.attributes, table.columns, strict=True))
    own = [pair for pair in pairs[: schema.arity] if pair[0].name not in schema.reading.aggregates]
    added = [
        (
            _attribute(name, aggregate, joins[aggregate.path]),
            joins[aggregate.path].values(aggregate),
        )
        for name, aggregate in aggregates.items()
    ]
    attributes, columns = zip(*own, *added, *pairs[schema.arity :], strict=True)
    values = _values_to_keep(schema, aggregates, problem.joins)
    reading = replace(schema.reading, aggregates=dict(aggregates), values=values)
    return Table(replace(schema, attributes=attributes, reading=reading), columns, table.labels)


def _attribute(name: str, aggregate: Aggregate, join: Join) -> Attribute:
    is_date = aggregate.column and join.columns[aggregate.column][0].kind is Kind.DATE
    return Attribute(name, Kind.DATE if is_date else Kind.NUMERIC)


def _values_to_keep(
    schema: Schema, aggregates: Mapping[str, Aggregate], joins: Sequence[Join]
) -> dict[Any, tuple[Term, ...]]:
    """The domains without which a tested column would be read otherwise in new rows."""
    whole = {name: attribute for join in joins for name, (attribute, _) in join.columns.items()}
    reading, kept = replace(schema.reading, values={}), {}
    for aggregate in aggregates.values():
        for name, named in linked_attributes(Attribute(""), aggregate, reading).items():
            codes = list(map(whole[name].code_of, named.values))
            if named.is_coded and not are_values_told_apart(whole[name], codes):
                kept[name] = whole[name].values
    return kept
