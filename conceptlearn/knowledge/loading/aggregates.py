"""The directive `aggregate`, which defines an attribute from the rows of linked tables."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, get_args

from conceptlearn.data.aggregates import Aggregate, ColumnName, Function, Link, Relation, RowTest
from conceptlearn.data.reading import Reading
from conceptlearn.data.schema import MISSING, Attribute, Kind
from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.exceptions import need_list
from conceptlearn.logic.printing import brief, plain_text
from conceptlearn.logic.terms import String, Struct, Term, is_number


def with_aggregate(reading: Reading, arguments: Sequence[Term]) -> Reading:
    name, measure, links, tests = arguments
    if type(name) is not str:
        raise ConceptLearnError("an aggregate's name is an atom, such as count_orders.")
    path = _path(links)
    tables = [link.target.table for link in path]
    function, column = _measure(measure, tables)
    aggregate = Aggregate(function, column, path, tuple(_test(t, tables) for t in need_list(tests)))
    _check_types(aggregate)
    if reading.aggregates.get(name, aggregate) != aggregate:
        raise ConceptLearnError(f"the aggregate {brief(name)} is already defined. Keep one.")
    start = path[0].source.table
    if reading.table not in ("", start):
        raise ConceptLearnError(
            f"this path starts at {start}, but the examples are the rows of {reading.table}."
            " Start it there."
        )
    return replace(reading, table=start, aggregates={**reading.aggregates, name: aggregate})


def column_from(term: Term, tables: Sequence[str] = ()) -> ColumnName:
    """With `tables`, it must be in one of them."""
    match term:
        case Struct(":", (str(table), str(column))):
            if tables and table not in tables:
                raise ConceptLearnError(
                    f"the path does not lead to {table}. Add a link, or use a column of"
                    f" {' or '.join(tables)}."
                )
            return ColumnName(table, column)
    raise ConceptLearnError(
        f"{brief(term)} is not a column. Write one as orders:status, with quotes around a name"
        " that has a capital."
    )


def _path(links: Term) -> tuple[Link, ...]:
    path = tuple(map(_link, need_list(links)))
    if not path:
        raise ConceptLearnError("give the path a link, as in [customers:id = orders:buyer].")
    visited = [path[0].source.table]
    for source, target in path:
        if source.table not in visited or target.table in visited:
            raise ConceptLearnError(
                f"the link from {source} to {target} must lead from a table that the path has"
                " reached to one that it has not. Turn it round, or reorder the links."
            )
        visited.append(target.table)
    return path


def _link(term: Term) -> Link:
    match term:
        case Struct("=", (source, target)):
            return Link(column_from(source), column_from(target))
    raise ConceptLearnError(f"{brief(term)} is not a link. Write customers:id = orders:buyer.")


def _measure(term: Term, tables: Sequence[str]) -> tuple[Any, ColumnName | None]:
    match term:
        case "count":
            return "count", None
        case Struct(name, (column,)) if name in get_args(Function.__value__) and name != "count":
            return name, column_from(column, tables)
    raise ConceptLearnError(
        f"{brief(term)} is not an aggregate. Write count, or sum, mean, min or max of a column,"
        " as in sum(items:price)."
    )


def _test(term: Term, tables: Sequence[str]) -> RowTest:
    match term:
        case Struct(name, (column, value)) if name in get_args(Relation.__value__):
            relation: Any = name
            value = plain_text(value) if type(value) is String else value
            if (type(value) is str and value != MISSING) or is_number(value):
                return RowTest(column_from(column, tables), relation, value)
    raise ConceptLearnError(
        f"{brief(term)} is not a test. Compare a column with a value by =, <, =<, > or >=, as in"
        " orders:status = returned. Put quotes around a value with a capital."
    )


def _check_types(aggregate: Aggregate) -> None:
    """A column that is summed or ordered holds numbers throughout, or else dates."""
    kinds = {t.column: t.kind for t in aggregate.tests if t.relation != "="}
    if aggregate.column and aggregate.function in ("sum", "mean"):
        kinds[aggregate.column] = Kind.NUMERIC
    for test in aggregate.tests:
        kind = kinds.get(test.column, test.kind if test.column == aggregate.column else None)
        if kind and Attribute("", kind).number_of(test.value) is None:
            raise ConceptLearnError(
                f"{test.column} cannot be compared with {brief(test.value)}. Write a number, or"
                " for a column of dates, a date such as '2024-01-31'."
            )
