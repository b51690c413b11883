"""Tables of operators, shared by the reader and the printer."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

ARGUMENT_PRIORITY = 999
TERM_PRIORITY = 1200
_PLACES = {"prefix": ("fx", "fy"), "infix": ("xfx", "xfy", "yfx"), "postfix": ("xf", "yf")}
PLACE_OF_KIND = {kind: place for place, kinds in _PLACES.items() for kind in kinds}


class Operator(NamedTuple):
    """An operator's priority, and the highest that each of its operands may have."""

    priority: int
    left: int
    right: int
    kind: str = "xfx"


class Declaration(NamedTuple):
    """The arguments of `op/3` for one name. A priority of 0 removes the operator."""

    priority: int
    kind: str
    name: str


@dataclass(frozen=True, eq=False)
class Operators:
    """A table never changes, so knowledge bases can start from the same one."""

    prefix: Mapping[str, Operator]
    infix: Mapping[str, Operator]
    postfix: Mapping[str, Operator]

    def __contains__(self, name: object) -> bool:
        return name in self.infix or name in self.prefix or name in self.postfix

    def __iter__(self) -> Iterator[Declaration]:
        for table in (self.prefix, self.infix, self.postfix):
            for name, operator in table.items():
                yield Declaration(operator.priority, operator.kind, name)

    def updated(self, declarations: Iterable[Declaration]) -> Operators:
        tables = {place: dict(getattr(self, place)) for place in _PLACES}
        for priority, kind, name in declarations:
            table = tables[PLACE_OF_KIND[kind]]
            if priority:
                left, right = priority - (kind[0] != "y"), priority - (kind[-1] != "y")
                table[name] = Operator(priority, left, right, kind)
            else:
                table.pop(name, None)
        return Operators(**tables)

    def changes(self) -> list[Declaration]:
        """The declarations that make this table from the standard one."""
        own, standard = set(self), set(STANDARD)
        removed = [entry._replace(priority=0) for entry in STANDARD if entry not in own]
        return removed + [entry for entry in self if entry not in standard]


STANDARD = Operators({}, {}, {}).updated(
    Declaration(priority, kind, name)
    for priority, kind, names in (
        (1200, "xfx", ":- -->"),
        (1200, "fx", ":- ?-"),
        (1150, "fx", "dynamic discontiguous table"),
        (1100, "xfy", ";"),
        (1050, "xfy", "-> *->"),
        (1000, "xfy", ","),
        (900, "fy", r"\+"),
        (700, "xfx", r"= \= == \== @< @> @=< @>= =.. is =:= =\= < > =< >= =@= \=@="),
        (600, "xfy", ":"),
        (500, "yfx", r"+ - /\ \/"),
        (400, "yfx", "* / // mod rem div << >> xor"),
        (200, "xfx", "**"),
        (200, "xfy", "^"),
        (200, "fy", "- + \\"),
    )
    for name in names.split()
)
