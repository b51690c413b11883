"""What instances look like: attributes and their domains."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from enum import Enum
from functools import cached_property

from conceptlearn.data.reading import Reading
from conceptlearn.data.words import (
    NOT_A_NUMBER,
    TRUTH_WORDS,
    are_initials,
    number_in,
    spellings,
    truth_of,
)
from conceptlearn.errors import ConceptLearnError, suggestion
from conceptlearn.logic.printing import plain_text
from conceptlearn.logic.terms import Struct, Term, deref, is_number, struct

MISSING = "?"
MISSING_CODE = 0
MAX_ATTRIBUTES = 50_000
MAX_VARIABLE_LENGTH = 16
# Floats hold every integer up to this size.
MAX_EXACT = 2**53
EPOCH = datetime(1970, 1, 1)


class Kind(Enum):
    NOMINAL = "nominal"
    ORDERED = "ordered"
    INTEGER = "integer"
    NUMERIC = "numeric"
    DATE = "date"


@dataclass(frozen=True)
class Attribute:
    """A column. Nominal and ordered values are stored as codes, and the others as floats.

    Code 0 is a missing value, `values` are numbered from 1, and higher codes are other values.
    Among floats NaN is missing, and a date is its seconds since 1970.
    """

    name: str
    kind: Kind = Kind.NOMINAL
    values: tuple[Term, ...] = ()
    open: bool = False
    low: float = -math.inf
    high: float = math.inf
    derived: bool = False
    # Whether it names the examples, and so says nothing about any other.
    is_identifier: bool = field(default=False, compare=False)
    # Whether `values` has only those that some clauses name, and not all that were seen.
    is_partial: bool = field(default=False, compare=False)
    # The values as a frame had them, where they were not terms, such as True and False.
    originals: tuple[object, ...] = field(default=(), compare=False)

    @property
    def is_coded(self) -> bool:
        return self.kind in (Kind.NOMINAL, Kind.ORDERED)

    @cached_property
    def holds_numbers(self) -> bool:
        return all(map(is_number, self.values))

    @cached_property
    def truths(self) -> tuple[bool, ...]:
        """What each value of a Boolean attribute says. Any other attribute has none."""
        truths = [truth_of(plain_text(value)) for value in self.values[:3]]
        are_distinct = None not in truths and len(set(truths)) == len(truths)
        return tuple(map(bool, truths)) if are_distinct else ()

    @property
    def is_boolean(self) -> bool:
        """Whether its values are true and false, or 1 and 0. Either pair reads as the other."""
        return bool(self.truths)

    @property
    def has_no_words(self) -> bool:
        """Whether it holds numbers or Booleans, among which `NA` is a missing value."""
        return bool(self.values) and (self.holds_numbers or self.is_boolean)

    @cached_property
    def has_bool_labels(self) -> bool:
        """Whether its values came as Python's True and False, and so are given back as those."""
        return bool(self.originals) and all(type(value) is bool for value in self.originals)

    @property
    def other_code(self) -> int:
        return len(self.values) + 1

    @property
    def codes(self) -> range:
        return range(1, self.other_code)

    @cached_property
    def _codes(self) -> dict[Term, int]:
        return {MISSING: MISSING_CODE} | {value: n for n, value in enumerate(self.values, 1)}

    @cached_property
    def _codes_by_spelling(self) -> dict[object, int]:
        texts = list(map(plain_text, self.values))
        initials, codes = are_initials(texts), dict[object, int]()
        for code, text in enumerate(texts, 1):
            for key in (*spellings(text, initials)[1:], number_in(text)):
                codes[key] = self.other_code if key in codes or key is None else code
        for code, truth in enumerate(self.truths, 1):
            codes |= dict.fromkeys([*TRUTH_WORDS[truth], int(truth)], code)
        return codes | {text: code for code, text in enumerate(texts, 1)}

    def spellings_of(self, code: int) -> list[str]:
        """Every text that is read as the value with this code."""
        candidates = spellings(plain_text(self.term_of(code)), initials=True)
        if self.is_boolean:
            truth = self.truths[code - 1]
            candidates += [*TRUTH_WORDS[truth], str(int(truth))]
        return [text for text in dict.fromkeys(candidates) if self.code_of_cell(text) == code]

    def cells_for(self, code: int) -> list[Term]:
        """Its spellings, and the number that is read as it, if any."""
        texts = self.spellings_of(code)
        numbers = (number for number in map(number_in, texts) if number is not None)
        return [*texts, *dict.fromkeys(n for n in numbers if self.code_of_cell(n) == code)]

    def code_of(self, value: Term) -> int:
        return self._codes.get(value, self.other_code)

    def code_of_cell(self, value: Term) -> int:
        """Like `code_of`, but `Yes` finds `yes`, 2 finds '2', and 1 finds `true`."""
        if (code := self.code_of(value)) != self.other_code:
            return code
        known, text = self._codes_by_spelling, plain_text(value)
        if self.has_no_words and text.lower() in NOT_A_NUMBER:
            return MISSING_CODE
        return known.get(text) or known.get(number_in(text), code)

    def own_spelling(self, cell: Term) -> Term:
        """The listed value that a cell is read as, or else the cell."""
        code = self.code_of_cell(cell) if self.is_coded else self.other_code
        return cell if code == self.other_code else self.term_of(code)

    def number_of(self, value: Term) -> float | None:
        """The float that stores a value, or None if the value is of another type."""
        if value == MISSING:
            return math.nan
        if self.kind is not Kind.DATE:
            return float(value) if is_number(value) and abs(value) < 1e308 else None
        try:
            moment = datetime.fromisoformat(plain_text(value))
        except ValueError:
            return None
        offset = moment.utcoffset() or timedelta()
        return (moment.replace(tzinfo=None) - EPOCH - offset).total_seconds()

    def term_of(self, stored: float) -> Term:
        if self.is_coded:
            return self.values[int(stored) - 1] if stored else MISSING
        if math.isnan(stored):
            return MISSING
        return date_text(stored) if self.kind is Kind.DATE else tidy_number(stored)

    def extended(self, values: Iterable[Term]) -> Attribute:
        """The attribute with codes for these values too."""
        new = self.is_coded and dict.fromkeys(v for v in values if v not in self._codes)
        if not new:
            return self
        originals = (*self.originals, *new) if self.originals else ()
        return replace(self, values=(*self.values, *new), originals=originals)


@dataclass(frozen=True)
class Schema:
    """The attributes, with the derived ones last, and the class."""

    name: str
    attributes: tuple[Attribute, ...]
    target: Attribute
    positive: Term | None = None
    # Attributes whose names belong to other predicates, and so are read through `value/3`.
    taken: frozenset[str] = field(default=frozenset(), compare=False)
    # The values that are also nodes of the taxonomy.
    nodes: frozenset[Term] = field(default=frozenset(), compare=False)
    reading: Reading = field(default_factory=Reading, compare=False)

    @cached_property
    def arity(self) -> int:
        return sum(not attribute.derived for attribute in self.attributes)

    @property
    def argument_names(self) -> list[str]:
        """Those of the attributes that an instance itself holds."""
        return list(self.positions)[: self.arity]

    @property
    def ignored(self) -> list[str]:
        """The columns of the table that were left out."""
        used = {*self.positions, self.target.name}
        return [name for name in self.reading.columns if name not in used]

    @property
    def has_derived(self) -> bool:
        return self.arity < len(self.attributes)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {attribute.name: n for n, attribute in enumerate(self.attributes)}

    @cached_property
    def variable_names(self) -> list[str]:
        """For each attribute, a name of its own for a variable that holds its value."""
        names, uses = {"X": None}, Counter[str]()
        for attribute in self.attributes:
            stems = _variable_stems(attribute.name)
            name = stem = next((stem for stem in stems if stem not in names), stems[0])
            while name in names:
                uses[stem] += 1
                name = f"{stem}{uses[stem] + 1}"
            names[name] = None
        return list(names)[1:]

    def with_codes_missing(self, instance: Term) -> Term:
        """The instance with `?` for each value that was a code for missing in the table."""
        if not self.reading.missing or type(instance) is not Struct:
            return instance
        computed = {self.positions.get(name) for name in self.reading.aggregates}
        values = (
            MISSING if n not in computed and self.reading.is_missing(deref(value)) else value
            for n, value in enumerate(instance.args)
        )
        return struct(instance.name, *values)

    def position(self, name: Term) -> int:
        text = plain_text(name)
        if text not in self.positions:
            advice = suggestion(text, self.positions)
            raise ConceptLearnError(f"'{text}' is not an attribute.{advice}")
        return self.positions[text]


def _variable_stems(name: str) -> list[str]:
    words = re.findall(r"[A-Za-z0-9]+", name.title())
    stems = ("".join(words), *words[:1], *words[-1:])
    return [s for s in stems if len(s) <= MAX_VARIABLE_LENGTH and s[:1].isalpha()] or ["V"]


def tidy_number(number: float) -> int | float:
    """A whole float as an integer."""
    number = float(number)
    return int(number) if number.is_integer() and abs(number) <= MAX_EXACT else number


def date_text(seconds: float) -> str:
    """ISO's spelling, in which dates sort as text."""
    # The last microseconds of the year 9999, which databases use for "never", round up as floats.
    elapsed = min(timedelta(seconds=float(seconds)), datetime.max - EPOCH)
    return (EPOCH + elapsed).isoformat(" ").removesuffix(" 00:00:00")
