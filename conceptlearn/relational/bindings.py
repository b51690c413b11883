"""The bindings of a clause's variables for all examples at once, like FOIL's tuples."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Array
from conceptlearn.relational.relations import UNBOUND, JoinResult, Lookup, Relations

# These limits trade the clauses that can be found for time and memory. All are chosen defaults.
MAX_ROWS = 250_000  # in one binding table
MAX_VARIABLES = 40  # beyond which no determinate literal is added
MAX_DETERMINATE_DEPTH = 3  # the longest chain of determinate literals
MAX_ARGUMENT_CHOICES = 300  # tuples of variables that are tried for one lookup
MAX_JOIN_DEPTH = 1  # determinate literals on the way to the input of a nondeterminate one


class BindingLiteral(NamedTuple):
    """A body literal that binds new variables. Variables are given by their numbers."""

    name: str
    variables: tuple[int, ...]


class VariableColumn(NamedTuple):
    """A variable, with its value in each row of a binding table."""

    values: Array  # a constant for each row
    type: int
    required: int  # a bit set of the literals that bind it
    depth: int = 0  # determinate literals since the head or a nondeterminate literal
    takes_constants: bool = True


class Join(NamedTuple):
    """A nondeterminate literal to add: the number of a lookup, and its input variables."""

    newest: int
    lookup: int
    given: tuple[int, ...]


@dataclass(eq=False)
class BindingTable:
    """A row for each example and each solution of the nondeterminate literals.

    A determinate literal has at most one solution, so it adds variables but no rows. All of them
    are added in advance, and a clause pays only for those that it uses. `nondeterminate` is a bit
    set of the `literals` that every clause on this table includes.
    """

    relations: Relations
    example: Array
    variables: list[VariableColumn]
    literals: list[BindingLiteral]
    nondeterminate: int = 0
    # Joins are made in one order only, so each set of them is tried once.
    last_join: Join = Join(0, 0, ())

    @classmethod
    def of(cls, relations: Relations, example: Array, heads: Sequence[Array]) -> BindingTable:
        variables = [
            VariableColumn(values, kind, required=0, takes_constants=not relations.has_modes)
            for values, kind in zip(heads, relations.head_types, strict=True)
        ]
        bindings = cls(relations, example, variables, [])
        bindings._add_determinate(0)
        return bindings

    def arguments_for(self, lookup: Lookup, newest: int = 0) -> Iterator[tuple[int, ...]]:
        """Variables of the right types, of which at least one is numbered `newest` or higher."""
        typed = [self._of_type(lookup.types[position]) for position in lookup.inputs]
        choices = (c for c in product(*typed) if max(c) >= newest and len(set(c)) == len(c))
        return islice(choices, MAX_ARGUMENT_CHOICES)

    def _of_type(self, kind: int) -> list[int]:
        return [n for n, variable in enumerate(self.variables) if variable.type == kind]

    def values(self, numbers: Sequence[int]) -> list[Array]:
        return [self.variables[n].values for n in numbers]

    def required(self, numbers: Sequence[int]) -> int:
        """A bit set of the literals that are needed to bind these variables."""
        required = 0
        for n in numbers:
            required |= self.variables[n].required
        return required

    def _depth(self, numbers: Sequence[int]) -> int:
        return max(self.variables[n].depth for n in numbers)

    def _add_determinate(self, newest: int) -> None:
        """Add the determinate literals that take a variable numbered `newest` or higher."""
        lookups = [x for x in self.relations.lookups if x.outputs and x.fan_out == 1]
        for _ in range(MAX_DETERMINATE_DEPTH):
            steps = [(x, given) for x in lookups for given in self.arguments_for(x, newest)]
            newest = len(self.variables)
            for lookup, given in steps:
                if len(self.variables) >= MAX_VARIABLES:
                    return
                answers = lookup.determinate_outputs(self.values(given))
                kinds = [lookup.types[position] for position in lookup.outputs]
                if not all(map(self._is_redundant, answers, kinds)):
                    self._bind(lookup, given, answers, self._depth(given) + 1)

    def _is_redundant(self, values: Array, kind: int) -> bool:
        """Whether a new variable would be unbound everywhere, or repeat an existing one."""
        absent = values == UNBOUND
        others = self.values(self._of_type(kind))
        return bool(absent.all()) or any(((values == other) | absent).all() for other in others)

    def _bind(
        self, lookup: Lookup, given: Sequence[int], answers: Sequence[Array], depth: int
    ) -> None:
        required = self.required(given) | 1 << len(self.literals)
        numbers = dict(zip(lookup.inputs, given, strict=True))
        for position, values in zip(lookup.outputs, answers, strict=True):
            numbers[position] = len(self.variables)
            takes_constants = lookup.constant_at is None or position in lookup.constant_at
            kind = lookup.types[position]
            self.variables.append(VariableColumn(values, kind, required, depth, takes_constants))
        self.literals.append(
            BindingLiteral(lookup.name, tuple(numbers[n] for n in sorted(numbers)))
        )

    def extensions(self) -> Iterator[BindingTable | None]:
        """Each table with one more nondeterminate literal, or None where it is too large."""
        for join in sorted(self._possible_joins()):
            if join < self.last_join or self._depth(join.given) > MAX_JOIN_DEPTH:
                continue
            answers = self.relations.lookups[join.lookup].join(self.values(join.given), MAX_ROWS)
            if answers is None:
                yield None
            elif len(answers.query_rows):
                yield self._extend(join, answers)

    def _possible_joins(self) -> Iterator[Join]:
        for number, lookup in enumerate(self.relations.lookups):
            if lookup.fan_out > 1:
                for given in self.arguments_for(lookup):
                    yield Join(max(given), number, given)

    def _extend(self, join: Join, answers: JoinResult) -> BindingTable:
        rows = answers.query_rows
        variables = [v._replace(values=v.values.take(rows)) for v in self.variables]
        extended = BindingTable(
            self.relations, self.example.take(rows), variables, list(self.literals)
        )
        extended._bind(self.relations.lookups[join.lookup], join.given, answers.outputs, depth=0)
        extended.nondeterminate = self.nondeterminate | extended.variables[-1].required
        extended.last_join = join
        extended._add_determinate(len(self.variables))
        return extended


def transitive_closure(step: Lookup, start: Array) -> tuple[Array, Array] | None:
    """All that zero or more steps reach from each start, as rows and values. None if too many."""
    size = step.constants
    # A row and a value are kept as one number, so that sets of them are arrays.
    known = frontier = np.arange(len(start)) * size + start
    while len(frontier):
        rows, values = np.divmod(frontier, size)
        answers = step.join([values], MAX_ROWS)
        if answers is None or len(known) > MAX_ROWS:
            return None
        frontier = np.setdiff1d(rows.take(answers.query_rows) * size + answers.outputs[0], known)
        known = np.concatenate([known, frontier])
    known.sort()
    return known // size, known % size
