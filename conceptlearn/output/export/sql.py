"""A model as one CASE expression over the table's own columns."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import assert_never

from conceptlearn.data.schema import date_text, tidy_number
from conceptlearn.errors import listing, notify
from conceptlearn.knowledge.learned import Learned
from conceptlearn.model.conditions import Compare, Missing, NoneOf, Not, OneOf, Test
from conceptlearn.model.decision_list import only_tests
from conceptlearn.output.export.sql_cells import Cell, SqlWriter, cell_of, numeral

LINE_WIDTH = 120
_RELATIONS = {"=<": "<=", "=:=": "=", "=\\=": "<>"}


def lines(learned: Learned, dialect: str | None, typed: bool = False) -> Iterator[str]:
    writer, model = SqlWriter(dialect), learned.model.decision_list()
    schema, outcomes = model.schema, model.outcomes
    rules = list(only_tests(model, "SQL", derived=False))
    cells = {
        position: cell_of(schema.attributes[position], schema.reading, writer, typed)
        for position in sorted(model.reads)
    }
    _warn_of_limitations(cells.values())
    translate = cache(writer.translate)
    condition = cache(lambda test: _condition(cells[test.attribute], test, translate))

    @cache
    def label(outcome: float) -> str:
        value = outcomes.term_of(outcome)
        if outcomes.has_bool_labels:
            return translate(writer.truth(value == "true"))
        return translate(writer.constant(outcomes, value))

    yield "CASE"
    # Where `predict` would refuse a cell, its row gets no class.
    for cell in cells.values():
        if conditions := cell.validity_conditions():
            yield from _branch([f"NOT ({translate(valid)})" for valid in conditions], "NULL")
    for number, (rule, tests) in enumerate(rules):
        if number and not tests:
            yield f"  ELSE {label(rule.outcome)}"
        else:
            yield from _branch(list(map(condition, tests)) or ["1 = 1"], label(rule.outcome))
        if not tests:
            break
    yield "END"


def _branch(conditions: list[str], answer: str) -> list[str]:
    if len(line := f"  WHEN {' AND '.join(conditions)} THEN {answer}") <= LINE_WIDTH:
        return [line]
    first, *others = conditions
    return [f"  WHEN {first}", *(f"    AND {other}" for other in others), f"    THEN {answer}"]


def _condition(cell: Cell, test: Test, translate: Callable[[str], str]) -> str:
    """A test as SQL. The cell and the bound are translated apart, so the cell is done only once."""
    match test:
        case OneOf(_, codes):
            return translate(cell.has_value(codes))
        case NoneOf(_, codes):
            known = f"NOT ({cell.missing})"
            return translate(f"{known} AND NOT ({cell.has_value(codes)})" if codes else known)
        case Compare(_, relation, bound):
            relation, constant = _bound(cell, _RELATIONS.get(relation, relation), bound)
            return f"{translate(cell.value)} {relation} {translate(constant)}"
        case Not(inner):
            return _negation(cell, inner, translate)
        case Missing():
            return translate(cell.missing)
        case _:
            assert_never(test)


def _negation(
    cell: Cell, test: OneOf | NoneOf | Compare | Missing, translate: Callable[[str], str]
) -> str:
    """The negation of a test. A test of the value fails on a missing one, where SQL gives NULL."""
    match test:
        case OneOf() | NoneOf() | Compare():
            return f"({translate(cell.missing)} OR NOT ({_condition(cell, test, translate)}))"
        case Missing():
            return f"NOT ({translate(cell.missing)})"
        case _:
            assert_never(test)


def _bound(cell: Cell, relation: str, bound: float) -> tuple[str, str]:
    if not cell.is_date:
        return relation, numeral(tidy_number(bound))
    # A bound may lie just after the nearest time that can be written.
    text = date_text(bound)
    if (cell.attribute.number_of(text) or 0) < bound:
        relation = {"<": "<=", ">=": ">"}.get(relation, relation)
    return relation, cell.timestamp(text)


def _warn_of_limitations(cells: Iterable[Cell]) -> None:
    names = defaultdict[str, list[str]](list)
    for cell in cells:
        if limitation := cell.limitation():
            names[limitation].append(f"'{cell.attribute.name}'")
    if names:
        notify(
            "; ".join(f"in {listing(names[limitation], 4)}, {limitation}" for limitation in names)
            + "."
        )
