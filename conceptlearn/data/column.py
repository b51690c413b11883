"""Giving one column of a sheet its type, or the type that a model has for it."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from shlex import quote
from typing import TYPE_CHECKING

import numpy as np

from conceptlearn.data.cells import SAMPLE_ROWS, Distinct, Numbers, Sheet, Text
from conceptlearn.data.dates import has_short_year, looks_like_date, read_dates
from conceptlearn.data.identifiers import has_sure_name
from conceptlearn.data.instances import admits, as_bits, foreign_value, recode
from conceptlearn.data.nominal import cell_term, cell_text, nominal_column, recoded
from conceptlearn.data.numbers import (
    CODE_PATTERN,
    Parsed,
    is_amount,
    is_failed_number,
    marks_for,
    read_numbers,
    settled_mark,
)
from conceptlearn.data.options import TableOptions
from conceptlearn.data.reading import Reading
from conceptlearn.data.schema import MAX_EXACT, MISSING, Attribute, Kind, date_text, tidy_number
from conceptlearn.data.table import Array
from conceptlearn.data.words import NOT_A_NUMBER
from conceptlearn.errors import ConceptLearnError, notify, plural
from conceptlearn.logic.printing import plain_text

if TYPE_CHECKING:
    import polars as pl

# Words among this many different numbers are mistakes. Among fewer, all are nominal values.
MANY_NUMBERS = 6
MANY_MEASUREMENTS = 4
MANY_NUMBERS_AROUND_A_COMMON_WORD = 20
# A target with more different numbers is a quantity. Classes numbered from 0 or 1 may be more.
MOST_CLASSES = 10
MOST_NUMBERED_CLASSES = 20
# Up to this many cells, or this share of them, are odd ones out.
ODD_CELLS = 2
ODD_SHARE = 0.1
_NAMES_A_CLASS = re.compile(r"(?i)(class|label|category|cluster|species|type)[_ ]?(id)?$").search

type Coded = tuple[Attribute, Array]


class Column:
    """`reading` has the missing codes, and what a model knows of how its own table was read."""

    def __init__(self, sheet: Sheet, name: str, options: TableOptions, reading: Reading) -> None:
        self.sheet, self.name, self.options, self.reading = sheet, name, options, reading
        self.is_numeric = name in options.numeric or name in sheet.numeric
        self.cells = sheet.columns[name]()
        if isinstance(self.cells, Text) and self.cells.repeats:
            self.cells = self.cells.distinct()
        # What the cells showed once they were read as numbers or dates.
        self.notation, self.has_thousands = "", False

    def inferred(self) -> Coded:
        """The column as an attribute."""
        if (kind := self._likely_kind) is Kind.NOMINAL:
            return self._words()
        attribute = Attribute(self.name, kind)
        parsed = self._read(attribute)
        if kind is Kind.NUMERIC and not self.is_numeric and self._has_codes(parsed):
            return self.nominal()
        if parsed.strays.any():
            may_be_words = has_sure_name(attribute) or not self._are_mistakes(kind, parsed)
            if may_be_words and not self.is_numeric:
                return self._words()
            raise self._stray_error(attribute, parsed)
        if kind is Kind.DATE:
            self._note_short_years(parsed)
        elif not self.is_numeric and (bits := as_bits(attribute, parsed.numbers)):
            return bits
        return attribute, parsed.numbers

    def target(self) -> Coded:
        """The column as classes, or else as a number to predict."""
        options = self.options
        if self._likely_kind is not Kind.NUMERIC or options.positive is not None:
            return self.inferred() if self.name in options.numeric else self.nominal()
        if self.is_numeric:
            return self.inferred()
        numbers = self._read(Attribute(self.name, Kind.NUMERIC)).numbers
        known = numbers[np.isfinite(numbers)]
        different = np.unique(known)
        count, are_whole = len(different), not (different % 1).any()
        are_numbered = any(np.array_equal(different, np.arange(count) + n) for n in (0, 1))
        most = MOST_NUMBERED_CLASSES if are_numbered else MOST_CLASSES
        if count >= MANY_NUMBERS and 2 * count > len(known):
            most = 0  # Classes would have hardly an example each.
        elif are_whole and _NAMES_A_CLASS(self.name):
            return self.nominal()
        attribute, column = self.inferred() if count > most else self.nominal()
        start = f"the target '{self.name}' has {count:,} different numbers"
        if not attribute.is_coded:
            notify(
                f"{start}, so it is a number to predict. For classes, say {self._say('nominal')}."
            )
        elif count > MOST_CLASSES:
            notify(f"{start}, each taken as a class. For a quantity, say {self._say('numeric')}.")
        return attribute, column

    def nominal(self) -> Coded:
        cells = self._distinct
        if self.name in self.options.nominal:
            cells = replace(cells, categorical=True)
        return nominal_column(self.name, cells, self.reading, self.sheet.lines is not None)

    def conformed(self, attribute: Attribute, strict: bool) -> Coded:
        """Code the column as the attribute says. With `strict`, it must stay in the domain."""
        grown = attribute
        if attribute.is_coded:
            terms = [cell_term(cell, self.reading) for cell in self._distinct.values]
            other = attribute.other_code
            grown = attribute.extended(t for t in terms if attribute.code_of_cell(t) == other)
            column = recoded(grown, recode(attribute, grown, terms), self._distinct.codes)
        elif (parsed := self._read(attribute)).strays.any():
            raise self._stray_error(attribute, parsed)
        else:
            column = parsed.numbers
        if strict and (grown is not attribute or attribute.kind is Kind.INTEGER):
            for cell in np.unique(column).tolist():
                if not admits(attribute, cell):
                    row = int(np.argmax(column == cell))
                    raise self._error(foreign_value(attribute, self._text_at(row)), row)
        return grown, column

    def _say(self, option: str) -> str:
        return f"--{option} {quote(self.name)}"

    @cached_property
    def _distinct(self) -> Distinct:
        return self.cells.distinct()

    @cached_property
    def _texts(self) -> pl.Series:
        """The text of each row, or of each distinct value after one for the empty cell."""
        import polars as pl

        if isinstance(self.cells, Text):
            return self.cells.series
        return pl.Series([None, *map(cell_text, self._distinct.values)], dtype=pl.String)

    @cached_property
    def _likely_kind(self) -> Kind:
        if self.name in self.options.nominal:
            return Kind.NOMINAL
        if isinstance(self.cells, Numbers):
            return Kind.DATE if self.cells.dates else Kind.NUMERIC
        if self.is_numeric:
            return Kind.NUMERIC
        if isinstance(self.cells, Distinct) and self.cells.categorical:
            return Kind.NOMINAL
        if self._mostly(marks_for):
            return Kind.NUMERIC
        return Kind.DATE if self._mostly(looks_like_date) else Kind.NOMINAL

    @cached_property
    def _sample(self) -> list[str]:
        texts = (cell_text(cell, self.reading) for cell in self.cells.sample())
        return [text for text in texts if text != MISSING and text.lower() not in NOT_A_NUMBER]

    def _mostly(self, test: Callable[[str], object]) -> bool:
        return 2 * sum(1 for text in self._sample[:50] if test(text)) > len(self._sample[:50])

    def _words(self) -> Coded:
        """The column as nominal, with a notice if it might have been meant otherwise."""
        attribute, column = self.nominal()
        if self.name in self.options.nominal or self._distinct.categorical:
            return attribute, column
        if len(attribute.truths) == 2:
            return replace(attribute, open=False), column
        if self._mostly(lambda text: is_amount(text) and not marks_for(text)):
            notify(
                f"column '{self.name}' is nominal, since values such as {self._sample[0]} are not"
                " plain numbers. Write them as plain numbers to learn thresholds."
            )
        elif any(map(_is_measurement, self._sample[:50])):
            self._note_odd_words(attribute, column)
        return attribute, column

    def _note_odd_words(self, attribute: Attribute, column: Array) -> None:
        texts = list(map(plain_text, attribute.values))
        is_word = ~np.array(list(map(_is_measurement, texts)))
        uses = np.bincount(column, minlength=attribute.other_code)[1:]
        odd, known = uses[is_word].sum(), uses.sum()
        are_rare = odd <= max(ODD_CELLS, ODD_SHARE * known) and 4 * odd < known
        if odd and (are_rare or np.count_nonzero(~is_word) >= max(MANY_NUMBERS, is_word.sum())):
            word = int(is_word.argmax())
            notify(
                f"{self.sheet.locate(int(np.argmax(column == word + 1)))}: column '{self.name}' is"
                f" nominal because of {plural(odd, 'cell')} like '{texts[word]}'. If that means"
                f" missing, say --missing {quote(texts[word])}."
            )

    def _note_short_years(self, parsed: Parsed) -> None:
        """Two digits leave the century open, and may not be the year at all."""
        if text := next(filter(has_short_year, self._sample), None):
            date = date_text(parsed.numbers[self._row_with(text)])
            notify(
                f"in column '{self.name}', {text} is read as {date}."
                " If that is wrong, write the years with four digits."
            )

    def _read(self, attribute: Attribute) -> Parsed:
        parsed = self._read_cells(attribute)
        self.notation, self.has_thousands = parsed.notation, parsed.has_thousands
        is_date = attribute.kind is Kind.DATE
        learned = (self.reading.dates if is_date else self.reading.decimal).get(attribute.name)
        stated = self.options.dates if is_date else self.options.decimal
        if parsed.notation and parsed.notation != (
            expected := stated or learned or parsed.notation
        ):
            option = "dates" if is_date else "decimal"
            notify(
                f"column '{self.name}' is read as with --{option} {parsed.notation}, since some of"
                f" its cells do not fit --{option} {expected}."
            )
        if not (codes := self.reading.missing_numbers):
            return parsed
        return parsed._replace(
            numbers=np.where(np.isin(parsed.numbers, codes), np.nan, parsed.numbers)
        )

    def _read_cells(self, attribute: Attribute) -> Parsed:
        is_date = attribute.kind is Kind.DATE
        if isinstance(self.cells, Numbers) and self.cells.text and self.options.decimal == ",":
            self.cells = self.cells.text()
        if isinstance(self.cells, Numbers):
            numbers = self.cells.numbers.astype(float, copy=False)
            strays = np.isinf(numbers) if self.cells.dates == is_date else ~np.isnan(numbers)
            return Parsed(numbers, strays, "." if self.cells.text else "")
        if is_date:
            choose = partial(self._date_order, self.reading.dates.get(attribute.name))
            parsed = read_dates(self._texts, self.reading.missing, choose)
        elif isinstance(self.cells, Text):
            parsed = self._read_numbers(attribute, self._texts)
        else:
            parsed = self._read_distinct_numbers(attribute)
        if isinstance(self.cells, Text):
            return parsed
        codes = self._distinct.codes
        return parsed._replace(numbers=parsed.numbers[codes], strays=parsed.strays[codes])

    def _read_numbers(self, attribute: Attribute, texts: pl.Series) -> Parsed:
        choose = partial(self._decimal_mark, self.reading.decimal.get(attribute.name))
        return read_numbers(texts, self.reading.missing, choose)

    def _read_distinct_numbers(self, attribute: Attribute) -> Parsed:
        """A cell that is a number already has no decimal mark to be in doubt about."""
        cells = (None, *self._distinct.values)
        typed = [None if type(c) is str else attribute.number_of(cell_term(c)) for c in cells]
        given = np.array(typed, float)
        texts = self._texts.clone().scatter(np.flatnonzero(~np.isnan(given)), None)
        parsed = self._read_numbers(attribute, texts)
        return parsed._replace(numbers=np.where(np.isnan(given), parsed.numbers, given))

    def _has_codes(self, parsed: Parsed) -> bool:
        """Whether numbers such as 007 make the column nominal. An odd one among many does not."""
        if isinstance(self.cells, Numbers) or (parsed.numbers[:SAMPLE_ROWS] % 1 > 0).any():
            return False
        is_code = self._texts.str.contains(CODE_PATTERN).fill_null(False)
        if not is_code.any():
            return False
        example = self._texts.filter(is_code)[0].strip()
        by_row = is_code if isinstance(self.cells, Text) else is_code.gather(self._distinct.codes)
        known = parsed.numbers[~np.isnan(parsed.numbers)]
        codes, are_many = int(by_row.sum()), len(np.unique(known)) >= MANY_NUMBERS
        is_too_long = np.abs(known).max(initial=0) > MAX_EXACT
        has_one_width = (
            self._texts.str.strip_chars().str.len_bytes().replace(0, None).drop_nulls().n_unique()
            == 1
        )
        are_codes = codes > ODD_CELLS and (has_one_width or codes > ODD_SHARE * len(known))
        if are_many and not (are_codes or is_too_long):
            notify(
                f"in column '{self.name}', {example} is read as the number {int(example)}."
                f" If these are codes, say {self._say('nominal')}."
            )
            return False
        if 2 * codes < len(known) and len(known) > MANY_NUMBERS:
            notify(
                f"column '{self.name}' is nominal, since {example} looks like a code."
                f" For numbers, say {self._say('numeric')}."
            )
        return True

    def _are_mistakes(self, kind: Kind, parsed: Parsed) -> bool:
        numbers = np.unique(parsed.numbers[~np.isnan(parsed.numbers)])
        codes = np.unique(self._distinct.codes[parsed.strays])
        words = (cell_text(self._distinct.values[code - 1]) for code in codes)
        was_meant = looks_like_date if kind is Kind.DATE else is_failed_number
        if len(numbers) and all(map(was_meant, words)):
            return True
        if parsed.strays.sum() > 2:
            many = MANY_NUMBERS_AROUND_A_COMMON_WORD
        else:  # Counts such as 2, 3, 4, 5more end in a word. Dates and fractions do not.
            many = MANY_MEASUREMENTS if kind is Kind.DATE or (numbers % 1).any() else MANY_NUMBERS
        return len(numbers) >= max(4 * len(codes), many)

    def _decimal_mark(self, learned: str | None, texts: pl.Series) -> str:
        if self.options.decimal:
            return self.options.decimal
        if mark := settled_mark(texts.head(20).drop_nulls()):
            return mark
        marked = texts.filter(texts.str.contains_any([".", ","]))
        unclear = marked.str.contains(r"^\s*[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}\s*$")
        if mark := settled_mark(marked.filter(~unclear).head(1000)):
            return mark
        return self._table_mark(marked.filter(unclear)[0].strip(), learned) if unclear.any() else ""

    def _table_mark(self, example: str, learned: str | None) -> str:
        """Settle numbers like 1,234 by the other columns, by the model, or by the separator."""
        columns = self.sheet.columns
        names = [name for name in columns if not learned or name in self.reading.decimal]
        samples = (columns[name]().sample() for name in names)
        if mark := settled_mark(v for sample in samples for v in sample if isinstance(v, str)):
            return mark
        is_usual = "." in example and self.sheet.separator != ";"
        if is_usual and learned != ",":
            return "."
        has_commas = self.sheet.separator == "," and self.sheet.lines is not None
        if mark := learned or ("." if has_commas else ""):
            number = example.replace(",", ".") if mark in example else re.sub("[.,]", "", example)
            notify(f"in column '{self.name}', {example} is read as {number}. --decimal overrules.")
            return mark
        raise self._error(
            f"in column '{self.name}', {example} may have decimals or thousands."
            " Say which is the decimal mark, with --decimal '.' or --decimal ','.",
            self._row_with(example),
        )

    def _date_order(self, learned: str | None, position: int) -> str:
        if order := self.options.dates or learned:
            return order
        example = self._texts[position].strip()
        if "." in example[:3]:  # Few who write dates with points put the month first.
            notify(f"in column '{self.name}', {example} has the day first. --dates mdy overrules.")
            return "dmy"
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

    def _stray_error(self, attribute: Attribute, parsed: Parsed) -> ConceptLearnError:
        row = int(np.argmax(parsed.strays))
        noun = "date" if attribute.kind is Kind.DATE else "number"
        return self._error(
            f"'{self._text_at(row)}' is not a {noun}, but column '{self.name}' holds {noun}s."
            " Correct it, name it with --missing, or learn with the column --nominal.",
            row,
        )

    def _error(self, message: str, row: int) -> ConceptLearnError:
        return ConceptLearnError(message, self.sheet.locate(row))


def _is_measurement(text: str) -> bool:
    return bool(marks_for(text) or looks_like_date(text))
