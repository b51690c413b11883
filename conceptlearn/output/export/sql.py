"""A model as one CASE expression over the table's own columns."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from conceptlearn.data.schema import date_text, tidy_number
from conceptlearn.errors import listing, notify
from conceptlearn.knowledge.learned import Learned
from conceptlearn.model.conditions import Compare, NoneOf, Not, OneOf, Test
from conceptlearn.model.decision_list import only_tests
from conceptlearn.output.export.sql_cells import Cell, Writer, cell_of, numeral

LINE_WIDTH = 120
_RELATIONS = {"=<": "<=", "=:=": "=", "=\\=": "<>"}


def lines(learned: Learned, dialect: str | None, typed: bool = False) -> Iterator[str]:
    writer, model = Writer(dialect), learned.model.decision_list()
    schema, outcomes = model.schema, model.outcomes
    rules = list(only_tests(model, "SQL", derived=False))
    cells = {
        position: cell_of(schema.attributes[position], schema.reading, writer, typed)
        for position in sorted(model.reads)
    }
    _note_limits(cells.values())
    finished = cache(writer.finished)
    condition = cache(lambda test: _condition(cells[test.attribute], test, finished))

    @cache
    def label(outcome: float) -> str:
        value = outcomes.term_of(outcome)
        if outcomes.has_bool_labels:
            return finished(writer.truth(value == "true"))
        return finished(writer.constant(outcomes, value))

    yield "CASE"
    # Where `predict` would refuse a cell, its row gets no class.
    for cell in cells.values():
        if ways := cell.legible():
            yield from _branch([f"NOT ({finished(way)})" for way in ways], "NULL")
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


def _condition(cell: Cell, test: Test, finished: Callable[[str], str]) -> str:
    """A cell's reader is finished apart from the bounds, so that it is translated only once."""
    match test:
        case OneOf(_, codes):
            return finished(cell.has_value(codes))
        case NoneOf(_, codes):
            known = f"NOT ({cell.missing})"
            return finished(f"{known} AND NOT ({cell.has_value(codes)})" if codes else known)
        case Compare(_, relation, bound):
            relation, constant = _bound(cell, _RELATIONS.get(relation, relation), bound)
            return f"{finished(cell.value)} {relation} {finished(constant)}"
        case Not(OneOf() | NoneOf() | Compare() as inner):
            return f"({finished(cell.missing)} OR NOT ({_condition(cell, inner, finished)}))"
        case Not():
            return f"NOT ({finished(cell.missing)})"
    return finished(cell.missing)


def _bound(cell: Cell, relation: str, bound: float) -> tuple[str, str]:
    if not cell.is_date:
        return relation, numeral(tidy_number(bound))
    # A bound may lie just after the nearest time that can be written.
    text = date_text(bound)
    if (cell.attribute.number_of(text) or 0) < bound:
        relation = {"<": "<=", ">=": ">"}.get(relation, relation)
    return relation, cell.moment(text)


def _note_limits(cells: Iterable[Cell]) -> None:
    names = defaultdict[str, list[str]](list)
    for cell in cells:
        if limit := cell.limit():
            names[limit].append(f"'{cell.attribute.name}'")
    if names:
        notify("; ".join(f"in {listing(names[limit], 4)}, {limit}" for limit in names) + ".")
