"""The examples and the background knowledge, as the lookups that a clause may use."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from itertools import combinations

import numpy as np

from conceptlearn.data.table import Array
from conceptlearn.errors import listing, notify
from conceptlearn.logic.database import describe
from conceptlearn.logic.terms import NIL, Indicator, Term, Var, arguments, indicator, struct
from conceptlearn.model.background import Background
from conceptlearn.relational.clock import Clock
from conceptlearn.relational.constants import Constants
from conceptlearn.relational.lookups import FactLookup, Lookup, Row, TermLookup
from conceptlearn.relational.modes import constant_positions, modes_of, signs_of
from conceptlearn.relational.rule_calls import RuleCalls
from conceptlearn.relational.type_inference import Types

# Where no modes narrow the search, a recursion may start its result from one of these.
STARTING_VALUES: tuple[Term, ...] = (NIL, 0, 1)
# Of at most this many relations with the same types, each pair is united, and not only all.
MAX_RELATIONS_PAIRED = 4
# A mode for this lets clauses take terms apart and build them.
UNIFICATION = "=", 2


class Relations:
    """`lookups` have inputs. `constructors` make terms, which only a recursion's result needs."""

    def __init__(
        self, target: Indicator, examples: Sequence[Term], background: Background, clock: Clock
    ) -> None:
        self.target, self.background, self.constants = target, background, Constants()
        self.examples = self.constants.table([arguments(example) for example in examples])
        self._modes = defaultdict(list)
        for mode in background.modes():
            self._modes[indicator(mode)].append(mode)
        keys = self._predicates()
        functors = self._functor_tables()
        self.has_compounds = bool(functors)
        listed = {key: background.listed(key) for key in keys}
        self._facts = {key: self.constants.table(rows) for key, rows in listed.items() if rows}
        names = background.argument_types()
        self.types = Types(
            self.constants,
            [self.examples, *self._facts.values(), *functors.values()],
            [*map(names.get, [target, *self._facts]), *(None for _ in functors)],
            self.has_compounds,
        )
        self.head_types, *others = self.types.of_tables
        self._structure_types = {kinds[0] for kinds in others[len(self._facts) :]}
        self._signatures = dict(zip(self._facts, others, strict=False))
        found = [
            x for key, rows in self._facts.items() for x in self._fact_lookups(key, key[0], rows)
        ]
        self.calls = RuleCalls(background.database, self.types, clock)
        found += self._rule_lookups([key for key, rows in listed.items() if rows is None], names)
        self.has_rules = None in listed.values()
        self.lookups = [lookup for lookup in found if lookup.inputs]
        self.constructors = [x for x in found if not x.inputs and x.is_determinate]
        if not self.has_modes or self._modes[UNIFICATION]:
            for (name, _), kinds in zip(functors, others[len(self._facts) :], strict=True):
                self._add_functor(name, kinds)
            self._add_starting_values()
        # The clauses that define each invented predicate.
        self.definitions: dict[str, list[Term]] = {}

    def _predicates(self) -> list[Indicator]:
        """Those that have modes, or else all but the target."""
        background = self.background
        moded = [key or ("mode", 0) for key in self._modes if key != self.target]
        for key in moded:
            if background.database.find(key) is None:
                raise background.database.unknown(key)
        self.has_modes = bool(moded)
        keys = moded or background.predicates()
        return [key for key in keys if key not in (self.target, UNIFICATION)]

    def takes_constants(self, position: int) -> bool:
        """Whether an argument of the head may be a constant."""
        declared = map(signs_of, self._modes[self.target])
        return not self.has_modes or any(position in constant_positions(own) for own in declared)

    def may_name(self, constant: int, kind: int, is_shared: bool) -> bool:
        """A constant of one example would only memorise it, as would a whole list.

        What ends a structure, such as the empty list, is shared by all.
        """
        if kind in self._structure_types:
            return constant not in self.constants.parts
        return is_shared or (self.has_compounds and self.constants.terms[constant] in (0, 1))

    def leads_to_other_objects(self, lookup: Lookup) -> bool:
        """Whether it goes from a mere value, such as a colour, to all the things that have it."""
        are_ids = [kind in self.types.ids for kind in lookup.types]
        return any(are_ids) and not any(are_ids[n] for n in lookup.inputs)

    def _fact_lookups(self, key: Indicator, name: str, rows: Array) -> Iterator[Lookup]:
        determinate: list[set[int]] = []
        is_symmetric = key[1] == 2 and not self.has_modes and _is_symmetric(rows)
        for inputs, constant_at in modes_of(key[1], self._modes[key]):
            lookup = FactLookup(name, inputs, self._signatures[key], rows, constant_at=constant_at)
            # A further input to a determinate lookup says no more than an equality does.
            is_implied = any(own < set(inputs) for own in determinate)
            if not (lookup.outputs and is_implied) and not (is_symmetric and inputs == (1,)):
                determinate += [set(inputs)] if inputs and lookup.is_determinate else []
                yield lookup

    def _rule_lookups(
        self, keys: list[Indicator], names: dict[Indicator, tuple[Term, ...]]
    ) -> list[Lookup]:
        """A rule that takes only what other rules give is tried again after those."""
        found: dict[Indicator, list[Lookup]] = {key: [] for key in keys}
        for key in keys + keys:
            own = found[key]
            for mode in () if own else modes_of(key[1], self._modes[key]):
                given = set(mode.inputs)
                if given and not any(x.is_determinate and set(x.inputs) < given for x in own):
                    own += self.calls.lookups(key, mode, names.get(key))
        if unused := [
            describe(key) for key in keys if not (found[key] or key in self.calls.faults)
        ]:
            notify(f"left out what gave no ground answer for any input tried: {listing(unused)}.")
        return [lookup for own in found.values() for lookup in own]

    def _functor_tables(self) -> dict[Indicator, Array]:
        """For each functor in the examples, its terms beside their arguments."""
        rows = defaultdict(list)
        for whole, parts in self.constants.parts.items():
            rows[indicator(self.constants.terms[whole]) or ("", 0)].append((whole, *parts))
        return {key: np.array(own) for key, own in rows.items()}

    def _add_functor(self, name: str, kinds: list[int]) -> None:
        constants, key = self.constants, (name, len(kinds) - 1)

        def parts(given: Row) -> list[Row]:
            return [constants.parts[n] for n in given if indicator(constants.terms[n]) == key]

        def whole(given: Row) -> list[Row]:
            return [(constants.number(struct(name, *(constants.terms[n] for n in given))),)]

        self.lookups.insert(0, TermLookup(name, (0,), kinds, parts))
        self.constructors.append(TermLookup(name, tuple(range(1, len(kinds))), kinds, whole))

    def _add_starting_values(self) -> None:
        kind = self.head_types[-1]
        shapes = {self.constants.shape(value)[0] for value in self.types.values[kind]}
        for term in STARTING_VALUES if kind not in self.types.ids else ():
            if self.constants.shape(number := self.constants.number(term))[0] in shapes:
                answers: dict[Row, list[Row]] = {(): [(number,)]}
                self.constructors.append(
                    TermLookup("", (), [kind], answers.__getitem__, True, term)
                )

    def similar_relations(self) -> dict[tuple[int, ...], list[Indicator]]:
        """The groups of relations that have the same types, and so could be united."""
        groups = defaultdict[tuple[int, ...], list[Indicator]](list)
        for key, kinds in self._signatures.items():
            groups[tuple(kinds)] += [key] if key[1] > 1 else []
        return {kinds: group for kinds, group in groups.items() if len(group) > 1}

    def with_unions(self, groups: Sequence[Sequence[Indicator]]) -> Relations:
        """With invented predicates, each of which holds where any of a few relations does."""
        extended = copy(self)
        extended.lookups, extended.definitions = list(self.lookups), {}
        for group in groups:
            pairs = combinations(group, 2) if len(group) <= MAX_RELATIONS_PAIRED else ()
            for members in dict.fromkeys([tuple(group), *pairs]):
                name = "_or_".join(own for own, _ in members)
                while (name, members[0][1]) in [self.target, *self.background.predicates()]:
                    name += "_"
                rows = np.unique(np.concatenate([self._facts[key] for key in members]), axis=0)
                extended.lookups += (
                    x for x in self._fact_lookups(members[0], name, rows) if x.inputs
                )
                extended.definitions[name] = [_renaming(name, key) for key in members]
        return extended


def _renaming(name: str, key: Indicator) -> Term:
    args = [Var() for _ in range(key[1])]
    return struct(":-", struct(name, *args), struct(key[0], *args))


def _is_symmetric(rows: Array) -> bool:
    (first, second), size = rows.T, rows.max() + 1
    return bool(np.isin(second * size + first, first * size + second).all())
