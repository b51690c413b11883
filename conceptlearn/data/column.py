"""Giving one column of a sheet its type, or the type that a model has for it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from conceptlearn.data.cells import SAMPLE_ROWS, Distinct, Numbers, Sheet, Text
from conceptlearn.data.dates import has_short_year, looks_like_date, read_dates
from conceptlearn.data.instances import admits, foreign_value, recode
from conceptlearn.data.nominal import cell_term, cell_text, nominal_column, recoded
from conceptlearn.data.numbers import (
    CODE_PATTERN,
    NOT_A_NUMBER,
    Parsed,
    is_amount,
    is_code,
    is_failed_number,
    marks_for,
    read_numbers,
    settled_mark,
)
from conceptlearn.data.options import TableOptions
from conceptlearn.data.schema import MISSING, Attribute, Kind, date_text, tidy_number
from conceptlearn.data.table import Array
from conceptlearn.data.words import number_in
from conceptlearn.errors import ConceptLearnError, notify

if TYPE_CHECKING:
    import polars as pl

# Words among this many different numbers are mistakes. Among fewer, all are nominal values.
MANY_NUMBERS = 6
MANY_MEASUREMENTS = 4
MANY_NUMBERS_AROUND_A_COMMON_WORD = 20


class Column:
    def __init__(self, sheet: Sheet, name: str, options: TableOptions) -> None:
        self.sheet, self.name, self.options = sheet, name, options
        self.is_numeric = name in options.numeric or name in sheet.numeric
        self.cells = sheet.columns[name]()
        if isinstance(self.cells, Text) and self.cells.is_coded:
            self.cells = self.cells.distinct()

    def inferred(self) -> tuple[Attribute, Array]:
        if self.name in self.options.nominal:
            return self.nominal()
        if (kind := self._likely_kind()) is Kind.NOMINAL:
            self._note_amounts()
            return self.nominal()
        attribute = Attribute(self.name, kind)
        reading = self._read(attribute)
        if self._has_codes(kind, reading):
            return self.nominal()
        if reading.strays.any():
            if not self.is_numeric and not self._are_mistakes(kind, reading):
                return self.nominal()
            raise self._stray_error(attribute, reading)
        self._note_short_years(kind, reading)
        return attribute, reading.numbers

    def nominal(self) -> tuple[Attribute, Array]:
        from_file = self.sheet.line_of is not None
        return nominal_column(self.name, self._distinct, self.options.missing, from_file)

    def conformed(self, attribute: Attribute, strict: bool) -> tuple[Attribute, Array]:
        """Code the column as the attribute says. With `strict`, it must stay in the domain."""
        grown = attribute
        if attribute.is_coded:
            terms = [cell_term(cell, self.options.missing) for cell in self._distinct.values]
            other = attribute.other_code
            grown = attribute.extended(t for t in terms if attribute.code_of_cell(t) == other)
            column = recoded(grown, recode(attribute, grown, terms), self._distinct.codes)
        elif (reading := self._read(attribute)).strays.any():
            raise self._stray_error(attribute, reading)
        else:
            column = reading.numbers
        if strict and (grown is not attribute or attribute.kind is Kind.INTEGER):
            for cell in np.unique(column).tolist():
                if not admits(attribute, cell):
                    row = int(np.argmax(column == cell))
                    raise self._error(foreign_value(attribute, self._text_at(row)), row)
        return grown, column

    @cached_property
    def _distinct(self) -> Distinct:
        distinct = self.cells.distinct()
        if isinstance(self.cells, Numbers) and self.cells.dates:
            seconds = np.array(distinct.values).tolist()
            return Distinct([date_text(s) if s == s else None for s in seconds], distinct.codes)
        return distinct

    @cached_property
    def _texts(self) -> pl.Series:
        """The text of each row, or of each distinct value after one for the empty cell."""
        import polars as pl

        if isinstance(self.cells, Text):
            return self.cells.series
        return pl.Series([None, *map(cell_text, self._distinct.values)], dtype=pl.String)

    def _likely_kind(self) -> Kind:
        if isinstance(self.cells, Numbers):
            return Kind.DATE if self.cells.dates else Kind.NUMERIC
        if self.is_numeric:
            return Kind.NUMERIC
        if isinstance(self.cells, Distinct) and self.cells.categorical:
            return Kind.NOMINAL
        if self._mostly(marks_for):
            return Kind.NOMINAL if any(map(is_code, self._sample)) else Kind.NUMERIC
        return Kind.DATE if self._mostly(looks_like_date) else Kind.NOMINAL

    @cached_property
    def _sample(self) -> list[str]:
        texts = (cell_text(cell, self.options.missing) for cell in self.cells.sample())
        return [text for text in texts if text != MISSING and text.lower() not in NOT_A_NUMBER]

    def _mostly(self, test: Callable[[str], object]) -> bool:
        return 2 * sum(1 for text in self._sample[:50] if test(text)) > len(self._sample[:50])

    def _note_amounts(self) -> None:
        if self._mostly(lambda text: is_amount(text) and not marks_for(text)):
            notify(
                f"column '{self.name}' is nominal, since values such as {self._sample[0]} are not"
                " plain numbers. Write them as plain numbers to learn thresholds."
            )

    def _note_short_years(self, kind: Kind, reading: Parsed) -> None:
        """Two digits leave the century open, and may not be the year at all."""
        if kind is Kind.DATE and (text := next(filter(has_short_year, self._sample), None)):
            date = date_text(reading.numbers[self._row_with(text)])
            notify(f"in column '{self.name}', {text} is read as {date}.")

    def _read(self, attribute: Attribute) -> Parsed:
        numbers, strays = self._read_cells(attribute)
        # -999 stands for a missing number however the file spells it.
        if marked := [n for n in map(number_in, self.options.missing) if n is not None]:
            numbers = np.where(np.isin(numbers, marked), np.nan, numbers)
        return Parsed(numbers, strays)

    def _read_cells(self, attribute: Attribute) -> Parsed:
        is_date = attribute.kind is Kind.DATE
        if isinstance(self.cells, Numbers):
            numbers = self.cells.numbers.astype(float, copy=False)
            is_of_kind = self.cells.dates == is_date
            return Parsed(numbers, np.isinf(numbers) if is_of_kind else ~np.isnan(numbers))
        if is_date:
            reading = read_dates(self._texts, self.options.missing, self._date_order)
        elif isinstance(self.cells, Text):
            reading = read_numbers(self._texts, self.options.missing, self._decimal_mark)
        else:
            reading = self._read_distinct_numbers(attribute)
        if isinstance(self.cells, Text):
            return reading
        return Parsed(*(part[self._distinct.codes] for part in reading))

    def _read_distinct_numbers(self, attribute: Attribute) -> Parsed:
        """A cell that is a number already has no decimal mark to be in doubt about."""
        cells = (None, *self._distinct.values)
        typed = [None if type(c) is str else attribute.number_of(cell_term(c)) for c in cells]
        given = np.array(typed, float)
        texts = self._texts.clone().scatter(np.flatnonzero(~np.isnan(given)), None)
        numbers, strays = read_numbers(texts, self.options.missing, self._decimal_mark)
        return Parsed(np.where(np.isnan(given), numbers, given), strays)

    def _has_codes(self, kind: Kind, reading: Parsed) -> bool:
        if kind is not Kind.NUMERIC or isinstance(self.cells, Numbers) or self.is_numeric:
            return False
        is_whole = not (reading.numbers[:SAMPLE_ROWS] % 1 > 0).any()
        return is_whole and bool(self._texts.str.contains(CODE_PATTERN).any())

    def _are_mistakes(self, kind: Kind, reading: Parsed) -> bool:
        numbers = np.unique(reading.numbers[~np.isnan(reading.numbers)])
        codes = np.unique(self._distinct.codes[reading.strays])
        words = (cell_text(self._distinct.values[code - 1]) for code in codes)
        was_meant = looks_like_date if kind is Kind.DATE else is_failed_number
        if len(numbers) and all(map(was_meant, words)):
            return True
        if reading.strays.sum() > 2:
            many = MANY_NUMBERS_AROUND_A_COMMON_WORD
        else:  # Counts such as 2, 3, 4, 5more end in a word. Dates and fractions do not.
            many = MANY_MEASUREMENTS if kind is Kind.DATE or (numbers % 1).any() else MANY_NUMBERS
        return len(numbers) >= max(4 * len(codes), many)

    def _decimal_mark(self, texts: pl.Series) -> str:
        if self.options.decimal:
            return self.options.decimal
        if mark := settled_mark(texts.head(20).drop_nulls()):
            return mark
        marked = texts.filter(texts.str.contains_any([".", ","]))
        unclear = marked.str.contains(r"^[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}$")
        mark = settled_mark(marked.filter(~unclear).head(1000))
        return mark or (self._table_mark(marked.filter(unclear)[0]) if unclear.any() else ".")

    def _table_mark(self, example: str) -> str:
        """Settle a column of numbers like 1,234 by the other columns, or by the separator."""
        samples = (cells().sample() for cells in self.sheet.columns.values())
        if mark := settled_mark(v for sample in samples for v in sample if isinstance(v, str)):
            return mark
        if "." in example and self.sheet.separator != ";":
            return "."
        if self.sheet.separator == "," and self.sheet.line_of:
            notify(f"in column '{self.name}', {example} is read as {example.replace(',', '')}.")
            return "."
        raise self._error(
            f"in column '{self.name}', {example} may have decimals or thousands."
            " Say which is the decimal mark, with --decimal '.' or --decimal ','.",
            self._row_with(example),
        )

    def _date_order(self, position: int) -> str:
        if self.options.dates:
            return self.options.dates
        example = self._texts[position]
        raise self._error(
            f"in column '{self.name}', {example} may have the day or the month first."
            " Say which, with --dates dmy or --dates mdy.",
            self._row_with(example),
        )

    def _row_with(self, text: str) -> int:
        position = (self._texts.str.strip_chars() == text).arg_max() or 0
        if isinstance(self.cells, Text):
            return position
        return int(np.argmax(self._distinct.codes == position))

    def _text_at(self, row: int) -> str:
        if isinstance(self.cells, Numbers) and not self.cells.dates:
            return str(tidy_number(self.cells.numbers[row]))
        return cell_text(self._distinct.values[self._distinct.codes[row] - 1])

    def _stray_error(self, attribute: Attribute, reading: Parsed) -> ConceptLearnError:
        row = int(np.argmax(reading.strays))
        noun = "date" if attribute.kind is Kind.DATE else "number"
        return self._error(
            f"'{self._text_at(row)}' is not a {noun}, but column '{self.name}' holds {noun}s."
            " Correct it, name it with --missing, or learn with the column --nominal.",
            row,
        )

    def _error(self, message: str, row: int) -> ConceptLearnError:
        return ConceptLearnError(message, self.sheet.locate(row))
