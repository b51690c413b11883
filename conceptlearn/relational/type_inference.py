"""Inferring the types of arguments from the constants that they share."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, combinations

import numpy as np

from conceptlearn.data.table import Array
from conceptlearn.logic.terms import Term
from conceptlearn.relational.constants import Constants

# Jaccard similarities, both chosen defaults. Columns of numbers that are this alike have one type.
# Ids join other numbers only if they have the second similarity.
SAME_NUMBERS = 0.8
MIN_SIMILARITY_TO_JOIN_IDS = 0.5
# A column of fewer different values is too short to tell that it holds ids. Chosen default.
MIN_IDS = 10
# A head argument holds ids only if its values occur in fewer examples than this, on average.
MAX_EXAMPLES_PER_ID = 20


class Types:
    """A type for each column of each table. The first table holds the examples.

    Columns that share a symbol, or a declared name, have one type. Numbers can coincide by chance,
    so a column of them joins only the larger one that is most similar. Within compound terms all
    numbers are alike, since a few examples show too little of them.
    """

    def __init__(
        self,
        constants: Constants,
        tables: Sequence[Array],
        names: Sequence[Sequence[Term] | None],
        are_numbers_alike: bool,
    ) -> None:
        self.constants, self.are_numbers_alike = constants, are_numbers_alike
        self._columns = [set(np.unique(column).tolist()) for table in tables for column in table.T]
        pairs = zip(tables, names, strict=True)
        self._names = [
            own[n] if own else None for table, own in pairs for n in range(table.shape[1])
        ]
        self._types = list(range(len(self._columns)))
        numbers = set(np.flatnonzero(~np.isnan(constants.values)).tolist())
        id_columns = self._id_columns(tables)
        for one, other in combinations(range(len(self._columns)), 2):
            if (self._names[one] is not None and self._names[one] == self._names[other]) or not (
                self._columns[one] & self._columns[other]
            ) <= numbers:
                self._unite(one, other)
        self._unite_numbers(
            [column & numbers for column in self._columns], id_columns, self._object_columns(tables)
        )
        remaining = iter(self._types)
        self.of_tables = [[next(remaining) for _ in table.T] for table in tables]
        self.values: defaultdict[int, set[int]] = defaultdict(set)
        for kind, column in zip(self._types, self._columns, strict=True):
            self.values[kind] |= column
        self._named = dict(zip(self._names, self._types, strict=True))
        # Ids get no constants, thresholds or order tests.
        self.ids = set() if are_numbers_alike else self._id_types(tables, id_columns)

    def _unite(self, one: int, other: int) -> None:
        """Make two columns' types one, unless they were declared to differ."""
        kinds = self._types[one], self._types[other]
        if kinds[0] != kinds[1]:
            pairs = zip(self._types, self._names, strict=True)
            if len({name for kind, name in pairs if kind in kinds} - {None}) <= 1:
                self._types = [kinds[1] if kind == kinds[0] else kind for kind in self._types]

    def _id_columns(self, tables: Sequence[Array]) -> set[int]:
        """The columns that name the examples, or each row of a relation that describes them."""
        found, start = set(), 0
        for table in tables:
            for n in range(start, start + table.shape[1]):
                size = len(self._columns[n])
                if table is tables[0]:
                    is_id = MAX_EXAMPLES_PER_ID * size > len(table)
                else:
                    is_id = size == len(table) >= MIN_IDS and table.shape[1] > 1
                    is_id &= n == start or self._is_serial(self._columns[n])
                found |= {n} if is_id else set()
            start += table.shape[1]
        return found

    def _object_columns(self, tables: Sequence[Array]) -> set[int]:
        """Those likelier to hold objects than measures: the first of each relation.

        Where the examples relate objects, so are those that never repeat a value.
        """
        lengths = [len(table) for table in tables for _ in table.T]
        distinct = {n for n, own in enumerate(self._columns) if len(own) == lengths[n]}
        firsts = set(accumulate(table.shape[1] for table in tables))
        return firsts | distinct if tables[0].shape[1] > 1 else firsts

    def _is_serial(self, column: set[int]) -> bool:
        values = np.sort(self.constants.values[list(column)])
        return bool((np.diff(values) == 1).all())

    def _unite_numbers(
        self, numbers: Sequence[set[int]], id_columns: set[int], objects: set[int]
    ) -> None:
        numeric = [n for n, own in enumerate(numbers) if own]
        for one, other in combinations(numeric, 2):
            if self.are_numbers_alike or _jaccard(numbers[one], numbers[other]) >= SAME_NUMBERS:
                self._unite(one, other)
        for one in sorted(numeric, key=lambda n: -len(numbers[n])):
            own = [n for n in numeric if self._types[n] == self._types[one]]
            if max(own, key=lambda n: len(numbers[n])) != one:
                continue
            larger = [n for n in numeric if n not in own and len(numbers[n]) >= len(numbers[one])]
            best = max(larger, key=lambda n: _jaccard(numbers[one], numbers[n]), default=one)
            joined = [n for n in numeric if self._types[n] == self._types[best]]
            is_alike = (similarity := _jaccard(numbers[one], numbers[best])) > 0
            if is_alike and not id_columns.isdisjoint(joined):
                is_chance = self._starts_like(
                    set().union(*(numbers[n] for n in own)), numbers[best]
                )
                if not id_columns.isdisjoint(own):
                    is_alike = not (is_chance and len(own) > 1 and len(numbers[one]) >= MIN_IDS)
                elif similarity < MIN_SIMILARITY_TO_JOIN_IDS:
                    is_alike = one in objects and not is_chance
            if is_alike:
                self._unite(one, best)

    def _starts_like(self, fewer: set[int], more: set[int]) -> bool:
        """Whether the fewer numbers are the lowest of the others, as when both count from 1."""
        values = self.constants.values
        highest = values[list(fewer)].max()
        return _jaccard(fewer, {n for n in more if values[n] <= highest}) >= SAME_NUMBERS

    def _id_types(self, tables: Sequence[Array], id_columns: set[int]) -> set[int]:
        """Numbers that no relation links to anything are quantities, even if they all differ."""
        linked = {kind for own in self.of_tables[1:] if len(own) > 1 for kind in own}
        is_symbol = np.isnan(self.constants.values)
        kinds = {self._types[n] for n in id_columns}
        return {
            kind for kind in kinds if kind in linked or is_symbol[list(self.values[kind])].all()
        }

    def named(self, name: Term) -> int:
        """The type with a declared name."""
        if name not in self._named:
            self._named[name] = self._new_type()
        return self._named[name]

    def _new_type(self) -> int:
        self.values[kind := max(self.values) + 1] = set()
        return kind

    def of_outputs(self, outputs: set[int], input_types: Iterable[int]) -> int | None:
        """The type of what a rule gave, or None for compound terms unlike any that are known."""
        shapes, given = set(map(self.constants.shape, outputs)), set(input_types)
        are_numbers = shapes == {("number",)}
        merits = Counter[int]()
        for kind, values in self.values.items():
            if are_numbers and kind in self.ids - given:
                continue
            shared = len(outputs & values)
            is_open = shapes != {("atom",)} and (kind in given or self.are_numbers_alike)
            if (shared or is_open) and shapes <= set(map(self.constants.shape, values)):
                merits[kind] = shared + (kind in given) * len(outputs)
        if merits:
            return merits.most_common(1)[0][0]
        return None if any(len(shape) > 1 for shape in shapes) else self._new_type()


def _jaccard(one: set[int], other: set[int]) -> float:
    return len(one & other) / len(one | other)
