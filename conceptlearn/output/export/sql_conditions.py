"""A model's conditions and classes in SQL."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import assert_never

from conceptlearn.data.schema import Attribute, date_text, tidy_number
from conceptlearn.errors import listing, notify
from conceptlearn.logic.database import Database
from conceptlearn.model.conditions import Compare, Missing, NoneOf, Not, OneOf, Test
from conceptlearn.model.decision_list import DecisionList, only_tests
from conceptlearn.output.export.cases import columns_read
from conceptlearn.output.export.derivations import derivations
from conceptlearn.output.export.sql_aggregates import AggregateCell
from conceptlearn.output.export.sql_cells import RELATIONS, Cell, cell_of
from conceptlearn.output.export.sql_derived import DerivedCell
from conceptlearn.output.export.sql_dialects import fill
from conceptlearn.output.export.sql_writer import SqlWriter, numeral

LINE_WIDTH = 120


class SqlRules:
    """Rules with their conditions as SQL. All that it gives is in the writer's dialect."""

    def __init__(
        self, model: DecisionList, database: Database, writer: SqlWriter, typed: bool
    ) -> None:
        schema = model.schema
        tested = list(only_tests(model, "SQL"))
        derived = derivations(model, database, "SQL")
        self.writer, self._outcomes = writer, model.outcomes
        self._translate = cache(writer.translate)

        def cell(attribute: Attribute) -> Cell:
            kind = AggregateCell if attribute.name in schema.reading.aggregates else cell_of
            return kind(attribute, schema.reading, writer, typed)

        columns = {n: cell(schema.attributes[n]) for n in columns_read(model, derived)}

        def untranslated(test: Test) -> str:
            return _condition(columns[test.attribute], test, str)

        self._cells = columns | {
            position: DerivedCell(schema.attributes[position], writer, cases, columns, untranslated)
            for position, cases in derived.items()
        }
        _warn_of_limitations(self._cells.values())
        condition = cache(lambda t: _condition(self._cells[t.attribute], t, self._translate))
        self.rules = [(rule, list(map(condition, tests))) for rule, tests in tested]
        self.label = cache(self._label)

    def refusals(self) -> Iterator[str]:
        """The branches of a CASE that give NULL for a row that `predict` would refuse."""
        for cell in self._cells.values():
            if conditions := cell.validity_conditions():
                yield from branch([f"NOT ({self._translate(c)})" for c in conditions], "NULL")

    def double(self, number: float) -> str:
        """A float. Some engines would take a bare numeral as a decimal, and round otherwise."""
        return self._translate(fill(self.writer.traits.number, numeral(float(number))))

    def _label(self, outcome: float) -> str:
        value = self._outcomes.term_of(outcome)
        if self._outcomes.has_bool_labels:
            return self._translate(self.writer.truth(value == "true"))
        return self._translate(self.writer.constant(self._outcomes, value))


def branch(conditions: list[str], answer: str) -> list[str]:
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
            relation, constant = _bound(cell, RELATIONS.get(relation, relation), bound)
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
