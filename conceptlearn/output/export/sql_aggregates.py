"""An aggregate as a correlated subquery over the linked tables."""

from functools import cached_property

from conceptlearn.data.aggregates import DECIMALS, ColumnName, RowTest, linked_attributes
from conceptlearn.data.reading import Reading
from conceptlearn.data.schema import Attribute, date_text
from conceptlearn.output.export.sql_cells import RELATIONS, Cell, cell_of
from conceptlearn.output.export.sql_dialects import fill
from conceptlearn.output.export.sql_writer import SqlWriter, numeral

_FUNCTIONS = {"sum": "COALESCE(SUM(@), 0)", "mean": "AVG(@)", "min": "MIN(@)", "max": "MAX(@)"}


class AggregateCell(Cell):
    """It names the examples' table, which must therefore have no alias."""

    def __init__(
        self, attribute: Attribute, reading: Reading, writer: SqlWriter, typed: bool
    ) -> None:
        super().__init__(attribute, Reading(), writer)
        self._aggregate, self._is_typed = reading.aggregates[attribute.name], typed
        self._cells: dict[ColumnName, Cell] = {}
        for name, linked in linked_attributes(attribute, self._aggregate, reading).items():
            self._cells[name] = cell_of(linked, reading, writer, typed)
            self._cells[name].column = self._qualified(name)

    @cached_property
    def value(self) -> str:
        first, *others = self._aggregate.path
        tables = [self.writer.name(first.target.table)]
        for source, target in others:
            equality = f"{self._qualified(target)} = {self._qualified(source)}"
            tables.append(f"JOIN {self.writer.name(target.table)} ON {equality}")
        correlation = f"{self._qualified(first.target)} = {self._qualified(first.source)}"
        conditions = " AND ".join([correlation, *map(self._test, self._aggregate.tests)])
        return f"(SELECT {self._measure} FROM {' '.join(tables)} WHERE {conditions})"

    @cached_property
    def missing(self) -> str:
        is_total = self._aggregate.function in ("count", "sum")
        return "1 = 0" if is_total else f"{self.value} IS NULL"

    @property
    def day_number(self) -> str:
        return super().day_number if self._is_typed else fill(self.traits.day_number, self.value)

    def timestamp(self, iso: str) -> str:
        return super().timestamp(iso) if self._is_typed else fill(self.traits.bound, f"'{iso}'")

    def limitation(self) -> str:
        return next(filter(None, (cell.limitation() for cell in self._cells.values())), "")

    @property
    def _measure(self) -> str:
        function, column, *_ = self._aggregate
        if column is None:
            return "COUNT(*)"
        cell = self._cells[column].value
        if function in ("min", "max"):
            return fill(_FUNCTIONS[function], cell)
        # Some engines would add up integers with an overflow, and average them without a remainder.
        number = fill(self.traits.number, cell) if self._is_typed else cell
        scaled = f"{fill(_FUNCTIONS[function], number)} * {10**DECIMALS}"
        return f"{fill(self.traits.rounded, scaled)} / {10**DECIMALS}"

    def _test(self, test: RowTest) -> str:
        cell = self._cells[test.column]
        if cell.attribute.is_coded:
            return cell.has_value([cell.attribute.code_of(test.value)])
        number = cell.attribute.number_of(test.value) or 0
        if cell.is_date:
            bound = cell.timestamp(date_text(number))
        else:
            bound = numeral(int(number) if type(test.value) is int else number)
        return f"{cell.value} {RELATIONS.get(test.relation, test.relation)} {bound}"

    def _qualified(self, name: ColumnName) -> str:
        return ".".join(map(self.writer.name, name))
