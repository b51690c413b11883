"""How a table was understood."""

from collections.abc import Callable, Iterator

import numpy as np

from conceptlearn.data.aggregates import Linked
from conceptlearn.data.schema import Attribute
from conceptlearn.data.table import Array, Table, is_missing
from conceptlearn.errors import harmless, plural
from conceptlearn.logic.printing import brief
from conceptlearn.logic.terms import Term
from conceptlearn.model.grid import aligned

VALUES_SHOWN = 6
_HEADER = ("column", "type", "missing", "different", "values")

# Writes a name or a value in at most so many characters.
type Speller = Callable[[Term, int], str]


def column_rows(table: Table, spell: Speller = brief) -> list[list[str]]:
    """A header, and a row for each column."""
    rows = [list(_HEADER)]
    for attribute, column in zip(table.schema.attributes, table.columns, strict=True):
        rows.append(_row(attribute, column, " (derived)" if attribute.derived else "", spell))
    return [*rows, _row(table.schema.target, table.labels, " (target)", spell)]


def table_lines(table: Table) -> Iterator[str]:
    yield f"{plural(len(table), 'example')} of {plural(len(table.columns), 'attribute')}:"
    yield from aligned(column_rows(table), right={2, 3}, indent="  ")


def linked_lines(linked: Linked | None) -> Iterator[str]:
    if linked is None:
        return
    yield "Keys:" if linked.keys else "No keys."
    yield from (f"  {harmless(key)}" for key in linked.keys)
    for table, columns in linked.tables.items():
        size = plural(linked.sizes[table], "row")
        yield f"{brief(table)}, with {size}{':' if columns else ' of keys.'}"
        rows = [[brief(name.column, 40), *_row(*own, "")[1:]] for name, own in columns.items()]
        yield from aligned([list(_HEADER), *rows], right={2, 3}, indent="  ") if rows else ()


def _row(attribute: Attribute, column: Array, role: str, spell: Speller = brief) -> list[str]:
    cells, counts = np.unique(column[~is_missing(column)], return_counts=True)
    missing = len(column) - counts.sum()
    values = _values_text(attribute, cells, counts, spell)
    kind = attribute.kind.value + role
    return [spell(attribute.name, 40), kind, f"{missing:,}", f"{len(cells):,}", values]


def _values_text(attribute: Attribute, cells: Array, counts: Array, spell: Speller) -> str:
    """The range of the numbers, or the commonest of the names."""
    if not attribute.is_coded:
        return " to ".join(spell(attribute.term_of(cell), 60) for cell in (*cells[:1], *cells[-1:]))
    commonest = np.argsort(-counts, kind="stable")[:VALUES_SHOWN]
    text = ", ".join(f"{spell(attribute.term_of(cells[n]), 24)} ({counts[n]:,})" for n in commonest)
    return f"{text}, ..." if len(cells) > VALUES_SHOWN else text
