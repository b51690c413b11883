"""How a table was read. A model keeps this, so that it reads new rows in the same way."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from conceptlearn.data.words import number_in
from conceptlearn.logic.printing import plain_text
from conceptlearn.logic.terms import Term

if TYPE_CHECKING:
    from conceptlearn.data.aggregates import Aggregate, ColumnName

# In a saved model, this key stands for every column of numbers, or of dates.
EVERY_COLUMN = ""


@dataclass(frozen=True)
class Reading:
    # The words and numbers that stand for a missing value, besides an empty cell and `?`.
    missing: tuple[str, ...] = ()
    # For each column of numbers, its decimal mark, if the table showed one.
    decimal: Mapping[str, str] = field(default_factory=dict)
    # The columns whose numbers had their thousands set apart.
    thousands: tuple[str, ...] = ()
    # For each column of dates, `dmy` or `mdy`, if the table showed an order.
    dates: Mapping[str, str] = field(default_factory=dict)
    # The table's columns in their order, with those that were left out.
    columns: tuple[str, ...] = ()
    # In a saved model, the labels that a frame had where the classes are not just those.
    labels: tuple[object, ...] = ()
    # Where there were several tables, the one whose rows are the examples.
    table: str = ""
    # The attributes that are computed from the other tables.
    aggregates: Mapping[str, Aggregate] = field(default_factory=dict)
    # All the values of a column of those tables, if a tested one could be mistaken for another.
    values: Mapping[ColumnName, tuple[Term, ...]] = field(default_factory=dict)

    @cached_property
    def missing_numbers(self) -> tuple[float, ...]:
        """-999 stands for a missing value however a cell spells it."""
        return tuple(number for number in map(number_in, self.missing) if number is not None)

    def with_missing(self, words: Iterable[str]) -> Reading:
        return replace(self, missing=tuple(dict.fromkeys([*self.missing, *words])))

    def is_missing(self, value: Term) -> bool:
        if not self.missing:
            return False
        text = plain_text(value)
        return text in self.missing or number_in(text) in self.missing_numbers
