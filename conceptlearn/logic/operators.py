"""The fixed table of operators, shared by the reader and the printer."""

from typing import NamedTuple

ARGUMENT_PRIORITY = 999
TERM_PRIORITY = 1200


class Operator(NamedTuple):
    """An operator's priority, and the highest that each of its operands may have."""

    priority: int
    left: int
    right: int


def _table(*rows: tuple[int, str, str]) -> dict[str, Operator]:
    return {
        name: Operator(priority, priority - (kind[0] != "y"), priority - (kind[-1] != "y"))
        for priority, kind, names in rows
        for name in names.split()
    }


INFIX = _table(
    (1200, "xfx", ":- -->"),
    (1100, "xfy", ";"),
    (1050, "xfy", "-> *->"),
    (1000, "xfy", ","),
    (700, "xfx", r"= \= == \== @< @> @=< @>= =.. is =:= =\= < > =< >= =@= \=@="),
    (600, "xfy", ":"),
    (500, "yfx", r"+ - /\ \/"),
    (400, "yfx", "* / // mod rem div << >> xor"),
    (200, "xfx", "**"),
    (200, "xfy", "^"),
)
PREFIX = _table(
    (1200, "fx", ":- ?-"),
    (1150, "fx", "dynamic discontiguous table"),
    (900, "fy", r"\+"),
    (200, "fy", "- + \\"),
)
