"""A derived attribute as a CASE expression over the columns that it is made from."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from conceptlearn.data.reading import Reading
from conceptlearn.data.schema import Attribute
from conceptlearn.model.conditions import Test
from conceptlearn.output.export.cases import (
    Case,
    Column,
    Comparison,
    Expression,
    Guard,
    NotAll,
    Operation,
)
from conceptlearn.output.export.sql_cells import RELATIONS, Cell
from conceptlearn.output.export.sql_dialects import fill
from conceptlearn.output.export.sql_writer import SqlWriter, numeral

# An engine may evaluate the parts of a condition in any order, so none may raise an error.
_TEMPLATES = {
    ("+", 2): "({0} + {1})",
    ("-", 2): "({0} - {1})",
    ("*", 2): "({0} * {1})",
    ("/", 2): "({0} / NULLIF({1}, 0))",
    ("min", 2): "CASE WHEN {0} <= {1} THEN {0} ELSE {1} END",
    ("max", 2): "CASE WHEN {0} >= {1} THEN {0} ELSE {1} END",
    ("-", 1): "(-{0})",
    ("abs", 1): "ABS({0})",
    ("sqrt", 1): "SQRT(ABS({0}))",
    ("log", 1): "{log}(NULLIF(ABS({0}), 0))",
    ("floor", 1): "FLOOR({0})",
    ("ceiling", 1): "CEILING({0})",
    ("truncate", 1): "(SIGN({0}) * FLOOR(ABS({0})))",
    # ROUND takes a half to the even number in some engines.
    ("round", 1): "(SIGN({0}) * (FLOOR(2 * ABS({0})) - FLOOR(ABS({0}))))",
}


class DerivedCell(Cell):
    """A number, or the code of a nominal value. The codes for missing do not apply to it."""

    def __init__(
        self,
        attribute: Attribute,
        writer: SqlWriter,
        cases: Sequence[Case],
        inputs: Mapping[int, Cell],
        test_sql: Callable[[Test], str],
    ) -> None:
        super().__init__(attribute, Reading(), writer)
        self._cases, self._inputs, self._test_sql = cases, inputs, test_sql

    @cached_property
    def value(self) -> str:
        results = ["NULL" if c.value is None else self._number(c.value) for c in self._cases]
        if set(results) <= {"NULL"}:
            return fill(self.traits.number, "NULL")
        return self._first_of(results, "NULL")

    @cached_property
    def missing(self) -> str:
        return f"{self.value} IS NULL"

    def has_value(self, codes: Sequence[int]) -> str:
        return f"{self.value} IN ({', '.join(map(str, codes))})" if codes else "1 = 0"

    def validity_conditions(self) -> list[str]:
        if not any(case.is_error for case in self._cases):
            return []
        errors = self._first_of([str(int(case.is_error)) for case in self._cases], "0")
        return [f"{errors} = 0", *(cell.missing for cell in self._inputs.values())]

    def _first_of(self, results: Sequence[str], otherwise: str) -> str:
        pairs = list(zip(self._cases, results, strict=True))
        while pairs[-1][1] == otherwise:
            pairs.pop()
        branches = (f"WHEN {self._all(case.guards)} THEN {result}" for case, result in pairs)
        return f"CASE {' '.join(branches)} ELSE {otherwise} END"

    def _all(self, guards: Sequence[Guard]) -> str:
        return " AND ".join(map(self._guard, guards)) or "1 = 1"

    def _guard(self, guard: Guard) -> str:
        match guard:
            case NotAll(guards):
                return f"NOT ({self._all(guards)})"
            case Comparison(relation, left, right):
                sign = RELATIONS.get(relation, relation)
                return f"{self._number(left)} {sign} {self._number(right)}"
            case _:
                return self._test_sql(guard)

    def _number(self, expression: Expression) -> str:
        """Every operand is a float, as some engines divide integers without a remainder."""
        match expression:
            case Column(position):
                cell = self._inputs[position]
                is_typed_number = type(cell) is Cell and not cell.is_date
                return fill(self.traits.number, cell.value) if is_typed_number else cell.value
            case Operation("day", (Column(position),)):
                return fill(self.traits.number, self._inputs[position].day_number)
            case Operation(name, operands):
                template = _TEMPLATES[name, len(operands)]
                return template.format(*map(self._number, operands), log=self.traits.logarithm)
            case _:
                return fill(self.traits.number, numeral(expression))
