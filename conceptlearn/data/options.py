"""What a user can say about a table."""

import codecs
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from conceptlearn.errors import ConceptLearnError, suggestion

_CHOICES: dict[str, list[object]] = {
    "decimal": [".", ","],
    "dates": ["dmy", "mdy"],
    "header": [True, False],
    "labelled": [True, False],
}


@dataclass(frozen=True)
class TableOptions:
    """`ignore`, `nominal` and `numeric` name columns, and `missing` lists words.

    Without `labelled`, no column is the target unless it is named. `keys` link the tables of a
    database, as in `orders.buyer=customers.id`. `sample` is the most rows that are held in memory.
    """

    target: str | None = None
    positive: object = None
    ignore: tuple[str, ...] = ()
    nominal: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    decimal: str | None = None
    dates: str | None = None
    header: bool | None = None
    sheet: str | None = None
    encoding: str | None = None
    labelled: bool = True
    keys: tuple[str, ...] = ()
    sample: int | None = None

    @classmethod
    def of(cls, **given: Any) -> TableOptions:
        """Check the options, and take one name where a list of them is expected."""
        defaults = {field.name: field.default for field in fields(cls)}
        chosen = {name: value for name, value in given.items() if value is not None}
        for name, value in chosen.items():
            if name not in defaults:
                advice = suggestion(name, defaults)
                raise ConceptLearnError(f"'{name}' is not an option for a table.{advice}")
            if value not in _CHOICES.get(name, [value]):
                allowed = " or ".join(map(repr, _CHOICES[name]))
                raise ConceptLearnError(f"the option {name} is {allowed}, not {value!r}.")
            if name == "sample" and not (type(value) is int and value > 0):
                raise ConceptLearnError(f"the option sample is a number of rows, not {value!r}.")
            if name == "keys" and isinstance(value, Mapping):
                chosen[name] = tuple(f"{own}={theirs}" for own, theirs in value.items())
            elif defaults[name] == ():
                single = isinstance(value, str | int | float)
                chosen[name] = tuple(map(str, [value] if single else value))
            elif name in ("target", "sheet"):
                chosen[name] = str(value)
            elif name == "encoding":
                chosen[name] = _codec(str(value))
        return cls(**chosen)


def _codec(name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError:
        message = f"'{name}' is not an encoding. Name one such as cp1251 or shift_jis."
        raise ConceptLearnError(message) from None
