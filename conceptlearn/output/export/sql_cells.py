"""SQL that reads one column: directly if it is typed, or else by parsing as `predict` does."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property

from conceptlearn.data.numbers import GAPS
from conceptlearn.data.reading import Reading
from conceptlearn.data.schema import MAX_EXACT, Attribute, Kind
from conceptlearn.data.words import NOT_A_NUMBER, number_in
from conceptlearn.logic.printing import plain_text
from conceptlearn.logic.terms import Term, is_number
from conceptlearn.output.export.sql_dialects import fill
from conceptlearn.output.export.sql_writer import SqlWriter, numeral

RELATIONS = {"=<": "<=", "=:=": "=", "=\\=": "<>"}
# Whole numbers below this keep every digit when any engine prints them.
_PRINTED_EXACTLY = 1e15


def _in_list(operand: str, constants: Iterable[str]) -> str:
    match list(dict.fromkeys(constants)):
        case []:
            return "1 = 0"
        case [constant]:
            return f"{operand} = {constant}"
        case several:
            return f"{operand} IN ({', '.join(several)})"


def _any_of(conditions: Sequence[str]) -> str:
    return f"({' OR '.join(conditions)})" if conditions[1:] else conditions[0]


class Cell:
    """A cell of the attribute's own type, which is NULL or a numeric code if it is missing.

    `missing` is never NULL, and no other condition is unless the cell is missing.
    """

    def __init__(self, attribute: Attribute, reading: Reading, writer: SqlWriter) -> None:
        self.attribute, self.reading, self.writer = attribute, reading, writer
        self.traits = writer.traits
        self.column = writer.name(attribute.name)
        self.is_date = attribute.kind is Kind.DATE

    @cached_property
    def missing(self) -> str:
        conditions = [f"{self.column} IS NULL"]
        if self.reading.missing_numbers and not self.is_date and not self._is_boolean_column:
            conditions.append(self._is_one_of(self.reading.missing_numbers))
        return _any_of(conditions)

    @cached_property
    def value(self) -> str:
        """A number or a time to compare, which is NULL if it is missing."""
        if self.is_date:
            return fill(self.traits.typed_timestamp, self.column)
        return self._null_missing_codes(self.column)

    @property
    def day_number(self) -> str:
        """A date as whole days since 1970."""
        return fill(self.traits.typed_day_number or self.traits.day_number, self.value)

    def timestamp(self, iso: str) -> str:
        return fill(self.traits.typed_bound, f"'{iso}'")

    def has_value(self, codes: Sequence[int]) -> str:
        attribute = self.attribute
        if self._is_boolean_column:
            return _in_list(
                self.column, (self.writer.truth(attribute.truths[c - 1]) for c in codes)
            )
        if attribute.holds_numbers:
            return self._is_one_of([attribute.term_of(code) for code in codes])
        return self._is_one_of([text for code in codes for text in attribute.spellings_of(code)])

    def validity_conditions(self) -> list[str]:
        """Conditions of which one holds if the cell can be read. Empty if it always can."""
        return []

    def limitation(self) -> str:
        """What the dialect cannot do with this column, and what to do about it."""
        return ""

    @property
    def _is_boolean_column(self) -> bool:
        values = self.attribute.values
        return self.attribute.is_boolean and number_in(plain_text(values[0])) is None

    def _is_one_of(self, values: Sequence[Term]) -> str:
        exact = "@" if self.attribute.holds_numbers else self.traits.exact
        constants = (self.writer.constant(self.attribute, value) for value in values)
        return _in_list(fill(exact, self.column), constants)

    def _null_missing_codes(self, number: str) -> str:
        for code in dict.fromkeys(self.reading.missing_numbers):
            number = f"NULLIF({number}, {numeral(code)})"
        return number


class RawCell(Cell):
    """A cell that may be typed, or may be the text of a file."""

    @cached_property
    def _untrimmed(self) -> str:
        return fill((self.is_date and self.traits.date_text) or self.traits.text, self.column)

    @cached_property
    def _text(self) -> str:
        return fill(self.traits.trimmed, self._untrimmed)

    def _strings(self, texts: Iterable[str]) -> list[str]:
        forms = (form for text in texts for form in (text, unicodedata.normalize("NFD", text)))
        return list(map(self.writer.string, forms))

    @cached_property
    def _missing_word_tests(self) -> list[str]:
        """Tests for the words that mean missing. Numbers and dates have more, such as NA."""
        known, words = f"COALESCE({self._text}, '?')", self.reading.missing
        if self.attribute.is_coded and not self.attribute.has_no_words:
            return [_in_list(known, self._strings([*self.traits.blanks, *words]))]
        usual = [*self.traits.blanks, *NOT_A_NUMBER, *self.traits.nans]
        named = [_in_list(known, self._strings(words))] if words else []
        return [_in_list(f"LOWER({known})", self._strings(usual)), *named]

    @cached_property
    def _missing_code_tests(self) -> list[str]:
        numbers = self.reading.missing_numbers
        return [self._has_number(numbers)] if numbers else []

    def _has_number(self, numbers: Sequence[float]) -> str:
        """Whether the cell is one of these numbers. `01` is a code, and not the number 1."""
        start = f"SUBSTRING(REPLACE(REPLACE({self._text}, '-', ''), '+', ''), 1, 2)"
        is_plain = (
            f"{fill(self.traits.is_number, self._text)} AND {start} NOT BETWEEN '00' AND '09'"
        )
        # Text is the safer way, as a Boolean or a date cannot be cast to a number.
        branches = f"ELSE {fill(self.traits.number, self._text)}"
        if self.attribute.is_coded and any(map(_needs_every_digit, self.attribute.values)):
            branches = self._number_branches(self._text, self._is_text(self._text))
        number = f"CASE WHEN NOT ({is_plain}) THEN NULL {branches} END"
        return f"CASE WHEN {_in_list(number, map(numeral, numbers))} THEN 1 ELSE 0 END = 1"

    def _is_text(self, cleaned: str) -> str:
        """Whether the cell is text. If the dialect cannot tell, whether cleaning changes it."""
        return fill(self.traits.is_text, self.column) or f"{cleaned} <> {self._untrimmed}"

    def _number_branches(self, cleaned: str, is_text: str) -> str:
        """CASE branches for the number. A typed one is cast directly, as its text may round."""
        from_text, typed = fill(self.traits.number, cleaned), fill(self.traits.number, self.column)
        return f"WHEN {is_text} THEN {from_text} ELSE {typed}"


def _needs_every_digit(value: Term) -> bool:
    return is_number(value) and (type(value) is float or abs(value) >= _PRINTED_EXACTLY)


class NominalCell(RawCell):
    @cached_property
    def missing(self) -> str:
        return _any_of([*self._missing_word_tests, *self._missing_code_tests])

    def has_value(self, codes: Sequence[int]) -> str:
        cells = [cell for code in codes for cell in self.attribute.cells_for(code)]
        cells = [cell for cell in cells if not self.reading.is_missing(cell)]
        numbers = [cell for cell in cells if is_number(cell) and self._has_any_spelling(cell)]
        texts = [cell for cell in cells if type(cell) is str and number_in(cell) not in numbers]
        conditions = [_in_list(self._text, self._strings(texts))] if texts or not numbers else []
        return _any_of([*conditions, self._has_number(numbers)] if numbers else conditions)

    def _has_any_spelling(self, number: float) -> bool:
        """Whether to match this value as a number, however it is spelled.

        Only text tells long integers apart, or `1` from `1.0` where both are values.
        """
        if type(number) is int and abs(number) >= MAX_EXACT:
            return False
        return self.attribute.code_of_cell(f"{number:.17e}") != self.attribute.other_code


class NumberCell(RawCell):
    @cached_property
    def missing(self) -> str:
        if self.reading.missing_numbers:
            return f"{self.value} IS NULL"
        return _any_of(self._missing_word_tests)

    @cached_property
    def value(self) -> str:
        branches = self._number_branches(self._cleaned, self._is_read_as_text)
        number = f"CASE WHEN {' OR '.join(self._missing_word_tests)} THEN NULL {branches} END"
        return self._null_missing_codes(number)

    def validity_conditions(self) -> list[str]:
        is_number = fill(self.traits.is_number, self._cleaned)
        if self._cleaned == self._text:
            return [*self._missing_word_tests, is_number]
        typed = f"NOT ({self._is_read_as_text}) AND {fill(self.traits.is_number, self._text)}"
        return [*self._missing_word_tests, typed, f"{is_number} AND {self._has_valid_grouping}"]

    def limitation(self) -> str:
        if self.traits.is_text or not self._has_decimal_comma:
            return ""
        return (
            "text such as 1.250 cannot be told from a typed number, and is read as 1.25. Take the"
            " points out of the text, or use a --dialect that can tell, such as postgres or sqlite"
        )

    @property
    def _has_decimal_comma(self) -> bool:
        return self.reading.decimal.get(self.attribute.name) == ","

    @property
    def _separators(self) -> tuple[str, str]:
        """The decimal mark, and the mark between thousands."""
        return (",", ".") if self._has_decimal_comma else (".", ",")

    @cached_property
    def _grouped(self) -> str:
        """The text, with one mark for every way of setting thousands apart."""
        text = self._text
        for gap in GAPS if self.attribute.name in self.reading.thousands else "":
            text = f"REPLACE({text}, {self.writer.string(gap)}, '{self._separators[1]}')"
        return text

    @cached_property
    def _cleaned(self) -> str:
        if self._has_decimal_comma:
            return f"REPLACE(REPLACE({self._grouped}, '.', ''), ',', '.')"
        return self._text if self._grouped == self._text else f"REPLACE({self._grouped}, ',', '')"

    @cached_property
    def _is_read_as_text(self) -> str:
        """Whether to read the cell's text, and not the cell itself."""
        if self._has_decimal_comma and not self.traits.is_text:
            return f"NOT ({fill(self.traits.is_number, self._untrimmed)})"
        return self._is_text(self._cleaned)

    @property
    def _has_valid_grouping(self) -> str:
        """Whether any thousands separators are in plausible places, so 1.5 is not read as 15."""
        point, gap = self._separators
        unsigned = "REPLACE(REPLACE(@, '-', ''), '+', '')"
        starts = f"SUBSTRING({unsigned}, 1, 4) LIKE '_%{gap}%' AND {unsigned} NOT LIKE '0%'"
        ends = f"(@ LIKE '%{gap}___{point}%' OR @ LIKE '%{gap}___' AND @ NOT LIKE '%{point}%')"
        return fill(f"(@ NOT LIKE '%{gap}%' OR {starts} AND {ends})", self._grouped)


class DateCell(RawCell):
    @cached_property
    def missing(self) -> str:
        return _any_of([*self._missing_word_tests, *self._missing_code_tests])

    @cached_property
    def value(self) -> str:
        traits, text = self.traits, self._text
        branches = [f"WHEN {self.missing} THEN NULL"]
        if self._iso_text:
            timestamp = fill(traits.timestamp, self._iso_text)
            branches.append(f"WHEN {text} NOT LIKE '____-%-%' THEN {timestamp}")
        if traits.zoned_timestamp:
            branches.append(f"WHEN {self._has_offset} THEN {fill(traits.zoned_timestamp, text)}")
        return f"CASE {' '.join(branches)} ELSE {fill(traits.timestamp, text)} END"

    @property
    def day_number(self) -> str:
        return fill(self.traits.day_number, self.value)

    def timestamp(self, iso: str) -> str:
        return fill(self.traits.bound, f"'{iso}'")

    def validity_conditions(self) -> list[str]:
        conditions = [
            *self._missing_word_tests,
            *self._missing_code_tests,
            fill(self.traits.is_iso, self._text),
        ]
        if self._iso_text:
            conditions.append(
                f"NOT ({self._has_offset}) AND {fill(self.traits.is_iso, self._iso_text)}"
            )
        return conditions

    def limitation(self) -> str:
        return self.traits.time_limitation

    @property
    def _has_offset(self) -> str:
        return f"REPLACE({self._text}, '+', '-') LIKE '%:%-%'"

    @cached_property
    def _iso_text(self) -> str:
        """The text in ISO order, if the column has the day or the month first. Otherwise empty."""
        templates = {"dmy": self.traits.dmy, "mdy": self.traits.mdy}
        order = self.reading.dates.get(self.attribute.name)
        return fill(templates[order], self._text) if order else ""


def cell_of(attribute: Attribute, reading: Reading, writer: SqlWriter, typed: bool) -> Cell:
    if typed:
        return Cell(attribute, reading, writer)
    if attribute.is_coded:
        return NominalCell(attribute, reading, writer)
    return (DateCell if attribute.kind is Kind.DATE else NumberCell)(attribute, reading, writer)
