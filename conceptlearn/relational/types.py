"""The types of arguments, as the facts show them."""

from collections.abc import Mapping, Sequence

import numpy as np

from conceptlearn.data.table import Array, Mask


def infer_types(tables: Sequence[Array], is_number: Mask) -> list[list[int]]:
    """A type for each column of each table. The first table holds the examples.

    Columns that share a name have one type. Numbers coincide by chance, so a column of them joins
    only the one that it overlaps most, and the numbers that name the examples only if it is much
    like them.
    """
    columns = [frozenset(np.unique(column).tolist()) for table in tables for column in table.T]
    numeric = [bool(is_number[list(values)].all()) for values in columns]
    heads = [columns[n] for n in range(tables[0].shape[1]) if numeric[n]]
    types = list(range(len(columns)))
    for one, values in enumerate(columns):
        alike = (n for n in range(len(columns)) if n != one and numeric[n] == numeric[one])
        others = [n for n in alike if not values.isdisjoint(columns[n])]
        if numeric[one]:
            larger = [n for n in others if (len(columns[n]), n) > (len(values), one)]
            others = _closest(values, {n: columns[n] for n in larger}, heads)
        for other in others:
            types = [types[other] if kind == types[one] else kind for kind in types]
    remaining = iter(types)
    return [[next(remaining) for _ in table.T] for table in tables]


def _closest(
    values: frozenset[int], columns: Mapping[int, frozenset[int]], heads: list[frozenset[int]]
) -> list[int]:
    """The one column that some numbers join, or none."""
    if not columns:
        return []
    best = max(columns, key=lambda n: _likeness(values, columns[n]))
    names_examples = any(_likeness(columns[best], head) > 0.8 for head in heads)
    return [] if names_examples and _likeness(values, columns[best]) < 0.5 else [best]


def _likeness(one: frozenset[int], other: frozenset[int]) -> float:
    return len(one & other) / len(one | other)
