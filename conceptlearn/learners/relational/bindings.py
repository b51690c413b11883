"""All the ways in which the variables of a clause can be bound, for all the examples at once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Array
from conceptlearn.learners.relational.relations import NOTHING, Lookup, Relations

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
    type: object
    needs: int  # the set of the literals that bind it
    depth: int = 0  # the determinate literals between it and a free choice
    takes_constants: bool = True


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
    last_join: tuple[int, ...] = ()

    @classmethod
    def of(cls, relations: Relations, example: Array, heads: Sequence[Array]) -> Bindings:
        variables = [
            Variable(values, kind, 0, 0, not relations.is_narrowed)
            for values, kind in zip(heads, relations.head_types, strict=True)
        ]
        return cls(relations, example, variables, [])._with_determinate(0)

    def arguments_for(self, lookup: Lookup, newest: int = 0) -> Iterator[tuple[int, ...]]:
        """Variables of the right types, of which at least one is numbered `newest` or higher."""
        typed = [
            [n for n, v in enumerate(self.variables) if v.type == lookup.types[i]]
            for i in lookup.inputs
        ]
        return islice(
            (c for c in product(*typed) if max(c) >= newest and len(set(c)) == len(c)),
            MAX_ARGUMENT_CHOICES,
        )

    def values(self, numbers: Sequence[int]) -> list[Array]:
        return [self.variables[n].values for n in numbers]

    def needs(self, numbers: Sequence[int]) -> int:
        needs = 0
        for n in numbers:
            needs |= self.variables[n].needs
        return needs

    def _with_determinate(self, newest: int) -> Bindings:
        for _ in range(DETERMINATE_DEPTH):
            steps = [
                (x, given)
                for x in self.relations.lookups
                if x.outputs and x.fan_out == 1
                for given in self.arguments_for(x, newest)
            ]
            newest = len(self.variables)
            for lookup, given in steps:
                if len(self.variables) < MAX_VARIABLES:
                    answers = lookup.only_answers(self.values(given))
                    if not all(
                        self._is_known(values, lookup.types[n])
                        for values, n in zip(answers, lookup.outputs, strict=True)
                    ):
                        self._bind(
                            lookup, given, answers, 1 + max(self.variables[n].depth for n in given)
                        )
        return self

    def _is_known(self, values: Array, kind: object) -> bool:
        """Whether new values only repeat a variable that is there."""
        absent = values == NOTHING
        return bool(absent.all()) or any(
            ((values == v.values) | absent).all() for v in self.variables if v.type == kind
        )

    def _bind(
        self, lookup: Lookup, given: Sequence[int], answers: Sequence[Array], depth: int
    ) -> None:
        needs = self.needs(given) | 1 << len(self.literals)
        numbers = dict(zip(lookup.inputs, given, strict=True))
        for position, values in zip(lookup.outputs, answers, strict=True):
            numbers[position] = len(self.variables)
            takes_constants = lookup.constant_at is None or position in lookup.constant_at
            self.variables.append(
                Variable(values, lookup.types[position], needs, depth, takes_constants)
            )
        self.literals.append(Literal(lookup.name, tuple(numbers[n] for n in sorted(numbers))))

    def extensions(self) -> Iterator[Bindings | None]:
        """These with one more literal that has several answers. None stands for one too large."""
        joins = [
            ((max(given), number, *given), lookup)
            for number, lookup in enumerate(self.relations.lookups)
            if lookup.fan_out > 1
            for given in self.arguments_for(lookup)
        ]
        for order, lookup in sorted(joins, key=lambda join: join[0]):
            given = order[2:]
            if order < self.last_join or any(self.variables[n].depth > 1 for n in given):
                continue
            if (joined := lookup.joined(self.values(given), MAX_ROWS)) is None:
                yield None
            elif len(rows := joined[0]):
                variables = [v._replace(values=v.values.take(rows)) for v in self.variables]
                wider = Bindings(
                    self.relations,
                    self.example.take(rows),
                    variables,
                    list(self.literals),
                    self.chosen,
                    order,
                )
                wider._bind(lookup, given, joined[1], 0)
                wider.chosen |= wider.variables[-1].needs
                yield wider._with_determinate(len(self.variables))


def reachable(step: Lookup, start: Array) -> tuple[Array, Array] | None:
    """For each start, itself and all that steps lead to, as rows and values. None if too many."""
    size = step.constants
    known = fresh = np.arange(len(start)) * size + start
    while len(fresh):
        if len(known) > MAX_ROWS or (joined := step.joined([fresh % size], MAX_ROWS)) is None:
            return None
        fresh = np.setdiff1d(fresh.take(joined[0]) // size * size + joined[1][0], known)
        known = np.concatenate([known, fresh])
    known.sort()
    return known // size, known % size
