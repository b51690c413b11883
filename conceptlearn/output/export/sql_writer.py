"""Names and constants in a dialect of SQL."""

from sqlglot import Dialect, exp, parse_one

from conceptlearn.data.schema import Attribute
from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.printing import plain_text
from conceptlearn.logic.terms import Term, is_number
from conceptlearn.output.export.sql_dialects import traits_of

# A double keeps any 15 decimal digits, so a numeral no longer than this needs no exponent.
_MAX_PLAIN_NUMERAL_LENGTH = 15


class SqlWriter:
    """Names and constants in one dialect."""

    def __init__(self, dialect: str | None) -> None:
        self.traits = traits_of(dialect)
        self._target = Dialect.get_or_raise(dialect).generator()
        self._draft = Dialect().generator() if self.traits.is_translated else self._target

    def translate(self, sql: str) -> str:
        """Translate a whole expression, if it was not written in the dialect itself."""
        return self._target.generate(parse_one(sql)) if self.traits.is_translated else sql

    def name(self, name: str) -> str:
        if self.traits.substitutes_variables and "${" in name:  # A name cannot be split in two.
            raise ConceptLearnError(
                f"this dialect would take part of the name '{name}' for a variable. Rename it."
            )
        return self._draft.generate(exp.Identifier(this=name, quoted=True))

    def string(self, text: str) -> str:
        if self.traits.substitutes_variables and "${" in text:
            before, _, after = text.partition("${")
            return f"({self.string(before + '$')} || {self.string('{' + after)})"
        return self.traits.string_prefix + self._draft.generate(exp.Literal.string(text))

    def truth(self, truth: bool) -> str:
        return str(truth).upper() if self.traits.has_booleans else str(int(truth))

    def constant(self, attribute: Attribute, value: Term) -> str:
        if is_number(value) and attribute.holds_numbers:
            return numeral(value)
        return self.string(plain_text(value))


def numeral(number: float) -> str:
    """A number as SQL. A long decimal gets an exponent, so that engines read it as a float."""
    digits = repr(number)
    is_long = (
        type(number) is float and len(digits) > _MAX_PLAIN_NUMERAL_LENGTH and "e" not in digits
    )
    return f"{digits}e0" if is_long else digits
