"""The types of arguments, as the facts show them."""

from collections.abc import Sequence

import numpy as np

from conceptlearn.data.table import Array, Mask


def infer_types(tables: Sequence[Array], is_number: Mask) -> list[list[object]]:
    """A type for each column of each table. The first table holds the examples.

    Columns that share a name have one type. Numbers coincide by chance, so a column of them joins
    only the one that it overlaps most, and the numbers that name the examples only if it is much
    like them.
    """
    columns = [frozenset(np.unique(column).tolist()) for table in tables for column in table.T]
    numeric = [bool(is_number[list(values)].all()) for values in columns]
    heads = [values for values, n in zip(columns[: tables[0].shape[1]], numeric, strict=False) if n]
    types = list(range(len(columns)))

    def join(one: int, other: int) -> None:
        old, new = types[one], types[other]
        types[:] = [new if kind == old else kind for kind in types]

    for one, values in enumerate(columns):
        others = [
            n
            for n, theirs in enumerate(columns)
            if n != one and numeric[n] == numeric[one] and not values.isdisjoint(theirs)
        ]
        if numeric[one]:
            larger = [n for n in others if (len(columns[n]), n) > (len(values), one)]
            others = sorted(larger, key=lambda n: -_likeness(values, columns[n]))[:1]
            if (
                others
                and _likeness(values, columns[others[0]]) < 0.5
                and any(_likeness(columns[others[0]], head) > 0.8 for head in heads)
            ):
                others = []
        for other in others:
            join(one, other)
    remaining = iter(types)
    return [[next(remaining) for _ in table.T] for table in tables]


def _likeness(one: frozenset[int], other: frozenset[int]) -> float:
    return len(one & other) / len(one | other)
