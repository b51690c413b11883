"""What is noticed in new rows. The findings of partitions merge, and are told once for all."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from conceptlearn.data.schema import Attribute, Kind
from conceptlearn.data.table import Array, Table, is_missing
from conceptlearn.errors import ConceptLearnError, Location, listing, notify, plural
from conceptlearn.logic.printing import brief
from conceptlearn.logic.terms import Term

VALUES_NAMED = 4
# Only so many unseen values of a column are remembered, which bounds the memory.
VALUES_REMEMBERED = 1_000


@dataclass
class _Values:
    """Of a column's rows, `filled` have a value, and `unseen` one that the model never saw."""

    known: tuple[Term, ...]
    rows: int = 0
    filled: int = 0
    unseen: int = 0
    uses: Counter[Term] = field(default_factory=Counter)

    def merge(self, other: _Values) -> None:
        self.rows += other.rows
        self.filled += other.filled
        self.unseen += other.unseen
        self.uses = Counter(dict((self.uses + other.uses).most_common(VALUES_REMEMBERED)))


@dataclass
class Findings:
    name: str
    values: dict[str, _Values] = field(default_factory=dict)
    # For each column that showed one, the option that names its notation, and that notation.
    notations: dict[str, tuple[str, str]] = field(default_factory=dict)
    unlabelled: int = 0

    def labelled(self, table: Table) -> Table:
        """The rows that have a class."""
        lacks_one = is_missing(table.labels)
        self.unlabelled += int(lacks_one.sum())
        return table.take(~lacks_one) if lacks_one.any() else table

    def add_values(
        self, known: Attribute, grown: Attribute, column: Array, is_placed: Callable[[Term], bool]
    ) -> None:
        """`is_placed` says which unseen values the model can use all the same."""
        if not known.is_coded or known.is_partial:
            return
        found = _Values(known.values, len(column), int(np.count_nonzero(column)))
        if grown is not known:
            uses = np.bincount(column, minlength=grown.other_code).tolist()
            new = (code for code in range(known.other_code, grown.other_code) if uses[code])
            counts = {grown.term_of(code): uses[code] for code in new}
            found.uses = Counter({value: n for value, n in counts.items() if not is_placed(value)})
            found.unseen = found.uses.total()
        self.values[known.name] = found

    def add_notation(self, attribute: Attribute, notation: str) -> None:
        if notation:
            option = "dates" if attribute.kind is Kind.DATE else "decimal"
            self.notations[attribute.name] = option, notation

    def merge(self, other: Findings) -> None:
        self.unlabelled += other.unlabelled
        for name, found in other.values.items():
            self.values.setdefault(name, _Values(found.known)).merge(found)
        for name, (option, notation) in other.notations.items():
            # A part whose cells read both ways cannot know what another part shows.
            if (first := self.notations.setdefault(name, (option, notation))[1]) != notation:
                raise ConceptLearnError(
                    f"column '{name}' reads as with --{option} {first} in one part of the table,"
                    f" and as with --{option} {notation} in another. Say which is meant, and"
                    " write all its cells so.",
                    Location(self.name),
                )

    def tell(self, is_whole_table: bool = True) -> None:
        if self.unlabelled:
            notify(f"{self.name}: left out {plural(self.unlabelled, 'row')} without a target.")
        for name, found in self.values.items():
            if not found.unseen:
                continue
            commonest = (f"{brief(value)} ({n:,})" for value, n in found.uses.most_common())
            values = listing(commonest, VALUES_NAMED)
            knows = f"It knows {listing(map(brief, found.known), VALUES_NAMED)}."
            # One row cannot show whether its value is new or the whole column has changed.
            if is_whole_table and found.unseen == found.filled > 1:
                raise ConceptLearnError(
                    f"the model knows none of the values in column '{name}': {values}. {knows}"
                    " Spell them as it does, name them with --missing, or learn again.",
                    Location(self.name),
                )
            notify(
                f"{self.name}: in {found.unseen:,} of {plural(found.rows, 'row')}, '{name}' has a"
                f" value that the model never saw: {values}. {knows}"
            )
