"""Evaluation of arithmetic, with SWI-Prolog's meanings."""

import math
import operator
from collections.abc import Callable
from typing import Any

from conceptlearn.errors import ResourceError
from conceptlearn.logic.exceptions import instantiation_error, iso_error, type_error
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import (
    CONS,
    NIL,
    Indicator,
    String,
    Term,
    Var,
    arguments,
    deref,
    indicator,
    is_struct,
    struct,
)

type Number = int | float
type Function = Callable[..., Number]

# About 4,200 digits. Python itself refuses to print much longer integers.
MAX_INTEGER_BITS = 14_000

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    ">": operator.gt,
    "=<": operator.le,
    ">=": operator.ge,
    "=:=": operator.eq,
    "=\\=": operator.ne,
}


def evaluate(expression: Term) -> Number:
    values: list[Number] = []
    pending: list[Term | tuple[Function, int]] = [expression]
    while pending:
        part = pending.pop()
        if isinstance(part, tuple):
            function, arity = part
            start = len(values) - arity
            values[start:] = [apply(function, *values[start:])]
        elif isinstance(part := deref(part), int | float):
            values.append(part)
        elif type(part) is String and len(part.text) == 1:
            values.append(ord(part.text))
        elif is_struct(part, CONS, 2) and deref(part.args[1]) == NIL:
            pending.append(part.args[0])
        else:
            pending.append((_function(part), len(arguments(part))))
            pending += reversed(arguments(part))
    return values[0]


def apply(function: Function, *operands: Number) -> Number:
    """Call a function of the table, and turn Python's errors into ISO's."""
    try:
        result = function(*operands)
    except ZeroDivisionError:
        raise _evaluation_error("zero_divisor", "division by zero.") from None
    except OverflowError:
        result = math.inf
    except ValueError:
        raise _evaluation_error("undefined", "the result is undefined.") from None
    if type(result) is int:
        _check_size(result.bit_length())
    elif math.isinf(result):
        raise _evaluation_error("float_overflow", "the result is too large for a float.")
    return result


def _function(term: Term) -> Function:
    if type(term) is Var:
        raise instantiation_error()
    if (key := indicator(term)) is None:
        raise type_error("evaluable", term)
    if key not in FUNCTIONS:
        formal = struct("type_error", "evaluable", struct("/", *key))
        raise iso_error(formal, f"{show(key[0])}/{key[1]} is not a number or a function.")
    return FUNCTIONS[key]


def _evaluation_error(kind: str, message: str) -> Exception:
    return iso_error(struct("evaluation_error", kind), message)


def _check_size(bits: float) -> None:
    if bits > MAX_INTEGER_BITS:
        raise ResourceError(f"an integer passed the limit of {MAX_INTEGER_BITS:,} bits.")


def _on_integers(function: Function) -> Function:
    def checked(*operands: Number) -> Number:
        for operand in operands:
            if type(operand) is not int:
                raise type_error("integer", operand)
        return function(*operands)

    return checked


def _divide(a: Number, b: Number) -> Number:
    return a // b if type(a) is int and type(b) is int and a % b == 0 else a / b


def _truncating_divide(a: int, b: int) -> int:
    return a // b if (a < 0) == (b < 0) else -(-a // b)


def _power(base: Number, exponent: Number) -> Number:
    if type(base) is int and type(exponent) is int and (exponent >= 0 or abs(base) == 1):
        _check_size((abs(base).bit_length() - 1) * abs(exponent))
        return int(base ** abs(exponent))
    if base == 0 and exponent < 0:
        raise ZeroDivisionError
    return math.pow(base, exponent)


def _shift_left(a: int, places: int) -> int:
    _check_size(places)
    return a << places if places >= 0 else a >> -places


def _round(x: Number) -> int:
    whole = math.trunc(x)
    return whole + (1 if x > 0 else -1) * (abs(x - whole) >= 0.5)


_ROOTS_AND_ANGLES = ["sqrt", "exp", "log", "log2", "sin", "cos", "tan", "asin", "acos", "atan"]

FUNCTIONS: dict[Indicator, Function] = {
    ("+", 2): operator.add,
    ("-", 2): operator.sub,
    ("*", 2): operator.mul,
    ("/", 2): _divide,
    ("//", 2): _on_integers(_truncating_divide),
    ("div", 2): _on_integers(operator.floordiv),
    ("mod", 2): _on_integers(operator.mod),
    ("rem", 2): _on_integers(lambda a, b: a - b * _truncating_divide(a, b)),
    ("gcd", 2): _on_integers(math.gcd),
    ("<<", 2): _on_integers(_shift_left),
    (">>", 2): _on_integers(lambda a, places: _shift_left(a, -places)),
    ("/\\", 2): _on_integers(operator.and_),
    ("\\/", 2): _on_integers(operator.or_),
    ("xor", 2): _on_integers(operator.xor),
    ("\\", 1): _on_integers(operator.invert),
    ("**", 2): _power,
    ("^", 2): _power,
    ("min", 2): min,
    ("max", 2): max,
    ("atan2", 2): math.atan2,
    ("log", 2): lambda base, x: math.log(x) / math.log(base),
    ("-", 1): operator.neg,
    ("+", 1): operator.pos,
    ("abs", 1): abs,
    ("sign", 1): lambda x: type(x)((x > 0) - (x < 0)),
    ("float", 1): float,
    ("integer", 1): _round,
    ("round", 1): _round,
    ("truncate", 1): math.trunc,
    ("floor", 1): math.floor,
    ("ceiling", 1): math.ceil,
    ("float_integer_part", 1): lambda x: math.modf(x)[1],
    ("float_fractional_part", 1): lambda x: math.modf(x)[0],
    ("pi", 0): lambda: math.pi,
    ("e", 0): lambda: math.e,
    **{(name, 1): getattr(math, name) for name in _ROOTS_AND_ANGLES},
}
