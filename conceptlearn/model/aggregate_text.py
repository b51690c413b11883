"""Aggregates as text: a short name for each, and the directive that defines it."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import count

from conceptlearn.data.aggregates import Aggregate, ColumnName, RowTest
from conceptlearn.data.words import truth_of
from conceptlearn.logic.operators import ARGUMENT_PRIORITY
from conceptlearn.logic.printing import plain_text, show
from conceptlearn.logic.terms import Term, is_number, struct

LINE_WIDTH = 100
# A name takes no further test once it is this long. Its definition has them all.
NAME_LENGTH = 36
_WORDS = {"=<": "to", "<": "under", ">": "over", ">=": "from"}


def aggregate_name(aggregate: Aggregate, taken: Collection[str]) -> str:
    """Such as `count_orders_returned` or `sum_items_price_tools`."""
    function, column, path, tests = aggregate
    stem = _identifier(function, path[-1].target.table, column.column if column else "")
    for test in tests:
        if len(stem) < NAME_LENGTH:
            stem = _identifier(stem, *_test_words(test))
    names = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name not in taken)


def _test_words(test: RowTest) -> list[str]:
    text = plain_text(test.value)
    if is_number(test.value):
        text = text.replace("-", "minus_")
    if test.relation != "=":
        return [test.column.column, _WORDS[test.relation], text.partition(" ")[0]]
    says_little = len(text) < 3 or truth_of(text) is not None or text.lower() == "yes"
    if says_little or is_number(test.value):
        return [test.column.column, text]
    return [text[: NAME_LENGTH // 2]]


def _identifier(*parts: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", " ".join(parts).lower()))


def aggregate_lines(name: str, aggregate: Aggregate) -> Iterator[str]:
    function, column, path, tests = aggregate
    measure = f"{function}({_column_text(column)})" if column else function
    parts = [
        _list_text(f"{_column_text(source)} = {_column_text(target)}" for source, target in path),
        _list_text(f"{_column_text(t.column)} {t.relation} {_operand(t.value)}" for t in tests),
    ]
    lines = [f":- aggregate({show(name, priority=ARGUMENT_PRIORITY)}, {measure}"]
    for part in parts:
        if len(lines[-1]) + len(part) + 4 <= LINE_WIDTH:
            lines[-1] += f", {part}"
        else:
            lines[-1:] = [f"{lines[-1]},", f"    {part}"]
    yield from lines[:-1]
    yield f"{lines[-1]})."


def column_term(name: ColumnName) -> Term:
    return struct(":", *name)


def _column_text(name: ColumnName) -> str:
    return f"{_operand(name.table)}:{_operand(name.column)}"


def _operand(term: Term) -> str:
    """An atom that is an operator, or is made of symbols, needs brackets beside another."""
    return show(struct("=", "x", term)).partition("=")[2].strip()


def _list_text(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"
