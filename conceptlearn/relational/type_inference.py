"""Inferring the types of arguments from the constants that they share."""

from collections.abc import Mapping, Sequence

import numpy as np

from conceptlearn.data.table import Array, Mask

# Jaccard similarities, both chosen defaults. A numeric column that is this like a head argument is
# a key of the examples, and another column needs the second similarity to share its type.
KEY_SIMILARITY = 0.8
MIN_SIMILARITY_TO_JOIN_KEY = 0.5


def infer_types(tables: Sequence[Array], is_number: Mask) -> list[list[int]]:
    """A type for each column of each table. The first table holds the examples.

    Columns that share a symbol have one type. Numbers can coincide by chance, so a numeric column
    joins only the larger one that is most similar, and joins a key only if they are much alike.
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
            others = _best_numeric_match(values, {n: columns[n] for n in larger}, heads)
        for other in others:
            types = [types[other] if kind == types[one] else kind for kind in types]
    remaining = iter(types)
    return [[next(remaining) for _ in table.T] for table in tables]


def _best_numeric_match(
    values: frozenset[int], columns: Mapping[int, frozenset[int]], heads: list[frozenset[int]]
) -> list[int]:
    """The column whose type these numbers share, as a list of one or none."""
    if not columns:
        return []
    best = max(columns, key=lambda n: _jaccard(values, columns[n]))
    is_key = any(_jaccard(columns[best], head) > KEY_SIMILARITY for head in heads)
    return [] if is_key and _jaccard(values, columns[best]) < MIN_SIMILARITY_TO_JOIN_KEY else [best]


def _jaccard(one: frozenset[int], other: frozenset[int]) -> float:
    return len(one & other) / len(one | other)
