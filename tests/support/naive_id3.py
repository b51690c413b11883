"""ID3 as the textbook has it, slow and plain, with the tie rules of conceptlearn's design.

Of attributes that tie the first wins, and of thresholds the lowest. A leaf whose classes tie takes
its parent's majority, and if that ties too, the tied class that the training set shows first. None
is a missing value, and has a branch of its own.
"""

from collections import Counter
from math import log2
from typing import NamedTuple

TIE = 1e-12


class Leaf(NamedTuple):
    tested: frozenset
    label: object
    rows: list


def entropy(labels):
    return -sum(n / len(labels) * log2(n / len(labels)) for n in Counter(labels).values())


def gain(labels, rows, parts):
    left = sum(len(part) / len(rows) * entropy([labels[r] for r in part]) for part in parts)
    return entropy([labels[row] for row in rows]) - left


def partitions(column, is_nominal, rows):
    missing = [row for row in rows if column[row] is None]
    known = [row for row in rows if column[row] is not None]
    values = sorted({column[row] for row in known})
    if is_nominal:
        splits = [[[row for row in known if column[row] == value] for value in values]]
    else:
        splits = [
            [[r for r in known if column[r] <= cut], [r for r in known if column[r] > cut]]
            for cut in values
        ]
    for split in splits:
        if len(parts := [part for part in [*split, missing] if part]) > 1:
            yield parts


def leaves(columns, nominal, labels, max_depth=None):
    """`columns` maps names to values. Those not named in `nominal` are split at thresholds."""

    def commonest(rows):
        counts = Counter(labels[row] for row in rows)
        return [c for c in dict.fromkeys(labels) if counts[c] == max(counts.values())]

    def best_split(rows):
        best, best_gain = None, -1
        for name, column in columns.items():
            for parts in partitions(column, name in nominal, rows):
                if (bits := gain(labels, rows, parts)) > best_gain + TIE:
                    best, best_gain = (name, parts), bits
        return best

    def grow(rows, parent, path):
        mixed = len({labels[row] for row in rows}) > 1
        if mixed and len(path) != max_depth and (split := best_split(rows)):
            for part in split[1]:
                yield from grow(part, rows, [*path, split[0]])
        else:
            own = commonest(rows)
            yield Leaf(frozenset(path), (commonest(parent) if own[1:] else own)[0], rows)

    everything = list(range(len(labels)))
    return list(grow(everything, everything, []))
