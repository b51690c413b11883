"""Learners' options: declared as the fields of a dataclass, and checked against their types."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import field, fields
from numbers import Integral, Real
from os import PathLike, fspath
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

import numpy as np

from conceptlearn.errors import ConceptLearnError, suggestion

_NOUNS = {int: "a whole number", float: "a number", bool: "true or false", str: "a name"}


class OptionSummary(NamedTuple):
    name: str
    accepts: str
    default: object
    meaning: str


def option[T](default: T, meaning: str, least: float = 0, most: float = math.inf) -> T:
    """`least` and `most` bound a number."""
    return field(default=default, metadata={"meaning": meaning, "least": least, "most": most})


def summaries(options: type) -> list[OptionSummary]:
    types = get_type_hints(options)
    return [
        OptionSummary(
            f.name, _describe(types[f.name], f.metadata), f.default, f.metadata["meaning"]
        )
        for f in fields(options)
    ]


def checked[T](options: type[T], learner: str, given: Mapping[str, object]) -> T:
    declared = {f.name: f for f in fields(options)}  # type: ignore[arg-type]
    types = get_type_hints(options) if given else {}
    values = {}
    for name, value in given.items():
        if name not in declared:
            advice = suggestion(name, declared) or " It has none."
            raise ConceptLearnError(f"'{name}' is not an option of {learner}.{advice}")
        try:
            values[name] = _convert(types[name], value, declared[name].metadata)
        except ValueError:
            expected = _describe(types[name], declared[name].metadata)
            raise ConceptLearnError(f"the option {name} takes {expected}, not {value!r}.") from None
    return options(**values)


def _convert(kind: Any, value: Any, limits: Mapping[str, Any]) -> object:
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        for part in parts[:-1]:
            with suppress(ValueError):
                return _convert(part, value, limits)
        return _convert(parts[-1], value, limits)
    if origin is Mapping and isinstance(value, Mapping):
        return {key: _convert(float, number, limits) for key, number in value.items()}
    if origin is list and isinstance(value, list | tuple):
        return [_convert(str, name, limits) for name in value]
    if kind is str and isinstance(value, PathLike):
        return fspath(value)
    if origin is Sequence and np.ndim(value):
        with suppress(TypeError):
            return np.asarray(value, float)
    if kind is NoneType and (value is None or _is_among(value, ["none"])):
        return None
    if kind is bool and _is_among(value, [True, False, "true", "false"]):
        return value in (True, "true")
    if (origin is Literal and _is_among(value, parts)) or (kind is str and isinstance(value, str)):
        return value
    is_number = isinstance(value, Integral if kind is int else Real) and not isinstance(value, bool)
    least, most = limits["least"], min(limits["most"], 2**62)
    if kind in (int, float) and is_number and least <= value <= most:
        return kind(value)
    raise ValueError(value)


def _is_among(value: object, allowed: Any) -> bool:
    return isinstance(value, str | bool) and value in allowed


def _describe(kind: Any, limits: Mapping[str, Any]) -> str:
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return " or ".join(_describe(part, limits) for part in parts if part is not NoneType)
    if origin is Literal:
        return " or ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
    if origin is Mapping:
        return "names with numbers, as in [a-1, b-2.5]"
    if origin is list:
        return "a list of names"
    if origin is Sequence:
        return "a list of numbers"
    if kind not in (int, float):
        return _NOUNS[kind]
    upper = f" to {limits['most']:g}" if limits["most"] < math.inf else ""
    return f"{_NOUNS[kind]} from {limits['least']:g}{upper}"
