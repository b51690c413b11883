"""Classes as the Python values that a frame had for them, and those values as terms."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from conceptlearn.data.nominal import cell_term
from conceptlearn.data.schema import Attribute
from conceptlearn.data.table import Array
from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.printing import brief, plain_text
from conceptlearn.logic.terms import Struct, Term, is_number, struct


class _Type(NamedTuple):
    kind: type
    write: Callable[[Any], str]
    read: Callable[[str], object]


# A subclass stands before its base.
_TYPES = {
    "boolean": _Type(bool, lambda truth: str(truth).lower(), "true".__eq__),
    "integer": _Type(int, str, int),
    "float": _Type(float, str, float),
    "decimal": _Type(Decimal, str, Decimal),
    "time": _Type(datetime, datetime.isoformat, datetime.fromisoformat),
    "date": _Type(date, date.isoformat, date.fromisoformat),
    "seconds": _Type(timedelta, lambda t: str(t.total_seconds()), lambda t: timedelta(0, float(t))),
    "bytes": _Type(bytes, bytes.hex, bytes.fromhex),
    "text": _Type(object, str, str),
}


def python_value(term: Term) -> str | float:
    """A value of an attribute, as a cell of a frame would hold it."""
    return term if is_number(term) else plain_text(term)


def labels(target: Attribute, outcomes: Array) -> Array:
    """Outcomes as the values that the target column had."""
    if not target.is_coded:
        return outcomes
    values = list(target.originals or map(python_value, target.values))
    uniform = len({type(value) for value in values}) == 1 and isinstance(values[0], int | float)
    by_code = np.array([values[0], *values], None if uniform else object)
    return by_code.take(outcomes.astype(np.intp))


def label_terms(target: Attribute) -> Iterator[Term]:
    """A term such as `boolean(true)` for each label that its class would not give back."""
    for value, original in zip(target.values, target.originals, strict=False):
        label = original.item() if isinstance(original, np.generic) else original
        if type(label) is not type(plain := python_value(value)) or label != plain:
            name = next(name for name, type_ in _TYPES.items() if isinstance(label, type_.kind))
            yield struct(name, _TYPES[name].write(label))


def read_label(term: Term) -> object:
    match term:
        case Struct(name, (str(text),)) if name in _TYPES:
            try:
                return _TYPES[name].read(text)
            except ValueError, ArithmeticError:
                pass
    raise ConceptLearnError(f"{brief(term)} is not a label. Write one as in boolean(true).")


def with_originals(target: Attribute, given: Iterable[object]) -> Attribute:
    if not (by_code := {target.code_of_cell(cell_term(label)): label for label in given}):
        return target
    values = enumerate(map(python_value, target.values), 1)
    return replace(target, originals=tuple(by_code.get(code, plain) for code, plain in values))
