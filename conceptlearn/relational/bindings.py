"""All the ways in which the variables of a clause can be bound, for all the examples at once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Array
from conceptlearn.relational.relations import NOTHING, Answers, Lookup, Relations

MAX_ROWS = 250_000
MAX_VARIABLES = 40
DETERMINATE_DEPTH = 3
MAX_ARGUMENT_CHOICES = 300


class Literal(NamedTuple):
    """A predicate with variables, by their numbers."""

    name: str
    variables: tuple[int, ...]


class Variable(NamedTuple):
    values: Array  # a constant for each row
    type: int
    needs: int  # the set of the literals that bind it
    depth: int = 0  # the determinate literals between it and a free choice
    takes_constants: bool = True


class Join(NamedTuple):
    """A lookup, by its number, with the variables that it is given. Joins sort by their fields."""

    newest: int
    lookup: int
    given: tuple[int, ...]


@dataclass(eq=False)
class Bindings:
    """A row for each example and each choice of answers for the `chosen` literals.

    A determinate literal, which has at most one answer, adds a variable and no rows. So all such
    are added, and a clause pays only for those that it uses.
    """

    relations: Relations
    example: Array
    variables: list[Variable]
    literals: list[Literal]
    chosen: int = 0
    # Joins are made in one order only, so each set of them is tried once.
    last_join: Join = Join(0, 0, ())

    @classmethod
    def of(cls, relations: Relations, example: Array, heads: Sequence[Array]) -> Bindings:
        variables = [
            Variable(values, kind, needs=0, takes_constants=not relations.is_narrowed)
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

    def needs(self, numbers: Sequence[int]) -> int:
        needs = 0
        for n in numbers:
            needs |= self.variables[n].needs
        return needs

    def _depth(self, numbers: Sequence[int]) -> int:
        return max(self.variables[n].depth for n in numbers)

    def _add_determinate(self, newest: int) -> None:
        lookups = [x for x in self.relations.lookups if x.outputs and x.fan_out == 1]
        for _ in range(DETERMINATE_DEPTH):
            steps = [(x, given) for x in lookups for given in self.arguments_for(x, newest)]
            newest = len(self.variables)
            for lookup, given in steps:
                if len(self.variables) >= MAX_VARIABLES:
                    return
                answers = lookup.only_answers(self.values(given))
                kinds = [lookup.types[position] for position in lookup.outputs]
                if not all(map(self._is_known, answers, kinds)):
                    self._bind(lookup, given, answers, self._depth(given) + 1)

    def _is_known(self, values: Array, kind: int) -> bool:
        """Whether new values only repeat a variable that is there."""
        absent = values == NOTHING
        others = self.values(self._of_type(kind))
        return bool(absent.all()) or any(((values == other) | absent).all() for other in others)

    def _bind(
        self, lookup: Lookup, given: Sequence[int], answers: Sequence[Array], depth: int
    ) -> None:
        needs = self.needs(given) | 1 << len(self.literals)
        numbers = dict(zip(lookup.inputs, given, strict=True))
        for position, values in zip(lookup.outputs, answers, strict=True):
            numbers[position] = len(self.variables)
            takes_constants = lookup.constant_at is None or position in lookup.constant_at
            kind = lookup.types[position]
            self.variables.append(Variable(values, kind, needs, depth, takes_constants))
        self.literals.append(Literal(lookup.name, tuple(numbers[n] for n in sorted(numbers))))

    def extensions(self) -> Iterator[Bindings | None]:
        """These with one more literal that has several answers. None stands for one too large."""
        for join in sorted(self._joins()):
            if join < self.last_join or self._depth(join.given) > 1:
                continue
            answers = self.relations.lookups[join.lookup].joined(self.values(join.given), MAX_ROWS)
            if answers is None:
                yield None
            elif len(answers.asking):
                yield self._joined(join, answers)

    def _joins(self) -> Iterator[Join]:
        for number, lookup in enumerate(self.relations.lookups):
            if lookup.fan_out > 1:
                for given in self.arguments_for(lookup):
                    yield Join(max(given), number, given)

    def _joined(self, join: Join, answers: Answers) -> Bindings:
        rows = answers.asking
        variables = [v._replace(values=v.values.take(rows)) for v in self.variables]
        wider = Bindings(self.relations, self.example.take(rows), variables, list(self.literals))
        wider._bind(self.relations.lookups[join.lookup], join.given, answers.outputs, depth=0)
        wider.chosen = self.chosen | wider.variables[-1].needs
        wider.last_join = join
        wider._add_determinate(len(self.variables))
        return wider


def reachable(step: Lookup, start: Array) -> tuple[Array, Array] | None:
    """For each start, itself and all that steps lead to, as rows and values. None if too many."""
    size = step.constants
    # A row and a value are kept as one number, so that sets of them are arrays.
    known = fresh = np.arange(len(start)) * size + start
    while len(fresh):
        rows, values = np.divmod(fresh, size)
        answers = step.joined([values], MAX_ROWS)
        if answers is None or len(known) > MAX_ROWS:
            return None
        fresh = np.setdiff1d(rows.take(answers.asking) * size + answers.outputs[0], known)
        known = np.concatenate([known, fresh])
    known.sort()
    return known // size, known % size
