"""Values that determinate literals compute from a clause's variables, enumerated by size."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from conceptlearn.relational.clock import Clock
from conceptlearn.relational.constants import UNBOUND
from conceptlearn.relational.lookups import Lookup, Row

# The arguments of a literal may have this many literals in common. Chosen default.
MAX_SHARED_CALLS = 1


class Call(NamedTuple):
    """A literal: a determinate lookup on the values of expressions."""

    lookup: Lookup
    args: tuple[Expression, ...]


@dataclass(eq=False)
class Expression:
    """The variable at `position`, or with a `call`, that output of the call.

    `calls` has all the literals that it needs, in an order in which they can run, and `variables`
    is a bit set of the variables that it reads.
    """

    type: int
    position: int
    variables: int
    call: Call | None = None
    calls: tuple[Call, ...] = ()

    def value(self, row: Row) -> int:
        if self.call is None:
            return row[self.position]
        lookup, args = self.call
        answers = lookup.answers(tuple([arg.value(row) for arg in args]))
        return answers[0][self.position] if answers else UNBOUND


def calls_of(*expressions: Expression) -> tuple[Call, ...]:
    return tuple(dict.fromkeys(call for own in expressions for call in own.calls))


class Expressions:
    """Bottom-up enumeration. Of those that agree on all the sample rows, the first is kept."""

    def __init__(
        self, lookups: Sequence[Lookup], types: Sequence[int], rows: Sequence[Row], clock: Clock
    ) -> None:
        self.lookups, self.rows, self.clock = lookups, rows, clock
        self._by_size = [[Expression(kind, n, 1 << n) for n, kind in enumerate(types)]]
        self._seen = {self._behaviour(own) for own in self._by_size[0]}

    def of_size(self, size: int) -> list[Expression]:
        """Those that need this many literals."""
        while len(self._by_size) <= size:
            self._by_size.append(list(self._next_size()))
        return self._by_size[size]

    def _next_size(self) -> Iterator[Expression]:
        size = len(self._by_size)
        for lookup in self.lookups:
            for args in self.tuples([lookup.types[n] for n in lookup.inputs], size - 1):
                self.clock.check()
                call, variables = Call(lookup, args), 0
                for arg in args:
                    variables |= arg.variables
                for position, n in enumerate(lookup.outputs):
                    new = Expression(lookup.types[n], position, variables, call)
                    new.calls = (*calls_of(*args), call)
                    behaviour = self._behaviour(new)
                    if behaviour not in self._seen and max(behaviour[1:]) != UNBOUND:
                        self._seen.add(behaviour)
                        yield new

    def tuples(self, types: Sequence[int], size: int) -> Iterator[tuple[Expression, ...]]:
        """An expression of each type, which together need this many literals."""
        for sizes in product(range(size + 1), repeat=len(types)):
            if size <= sum(sizes) <= size + MAX_SHARED_CALLS:
                pairs = zip(sizes, types, strict=True)
                choices = (
                    [own for own in self.of_size(n) if own.type == kind] for n, kind in pairs
                )
                yield from (args for args in product(*choices) if len(calls_of(*args)) == size)

    def _behaviour(self, expression: Expression) -> Row:
        return expression.type, *map(expression.value, self.rows)
