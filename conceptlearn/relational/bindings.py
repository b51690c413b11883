"""Tables of variable bindings, on which literals are tested for all the examples at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import NamedTuple

from conceptlearn.data.bits import positions, union
from conceptlearn.data.table import Array
from conceptlearn.relational.bounds import Bounds
from conceptlearn.relational.constants import UNBOUND
from conceptlearn.relational.lookups import Lookup
from conceptlearn.relational.relations import Relations


class BindingLiteral(NamedTuple):
    """A body literal that binds new variables. Variables are given by their numbers."""

    lookup: Lookup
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
    are added in advance, and a clause pays only for those that it uses. `fixed` is a bit set of the
    `literals` that every clause on this table includes.
    """

    relations: Relations
    bounds: Bounds
    example: Array
    variables: list[VariableColumn]
    literals: list[BindingLiteral]
    fixed: int = 0
    # Joins are made in one order only, so each set of them is tried once.
    last_join: Join = Join(0, 0, ())
    _of_several_inputs: int = 0

    @classmethod
    def of(
        cls, relations: Relations, bounds: Bounds, example: Array, heads: Sequence[Array]
    ) -> BindingTable:
        variables = [
            VariableColumn(values, kind, 0, takes_constants=relations.takes_constants(n))
            for n, (values, kind) in enumerate(zip(heads, relations.head_types, strict=True))
        ]
        bindings = cls(relations, bounds, example, variables, [])
        bindings.add_determinate(0, bounds.depth, bounds.variables)
        return bindings

    @property
    def join_bits(self) -> int:
        """A bit set of the nondeterminate literals."""
        return union(
            1 << n for n in positions(self.fixed) if not self.literals[n].lookup.is_determinate
        )

    def arguments_for(self, lookup: Lookup, newest: int = 0) -> list[tuple[int, ...]]:
        """Variables of the right types, of which at least one is numbered `newest` or higher."""
        typed = [self._of_type(lookup.types[position]) for position in lookup.inputs]
        choices = (c for c in product(*typed) if max(c) >= newest and len(set(c)) == len(c))
        found = list(islice(choices, self.bounds.literals))
        self.bounds.met |= {"literals"} if len(found) == self.bounds.literals else set()
        return found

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

    def distance(self, numbers: Sequence[int]) -> int:
        """The literals that a clause must add to bind these. One of several inputs counts twice."""
        added = self.required(numbers) & ~self.fixed
        return added.bit_count() + (added & self._of_several_inputs).bit_count()

    def _depth(self, numbers: Sequence[int]) -> int:
        return max((self.variables[n].depth for n in numbers), default=0)

    def add_determinate(self, newest: int, depth: int, most_variables: int) -> None:
        """Add the determinate literals that take a variable numbered `newest` or higher.

        Those of one input come first, at every depth, since their number grows least.
        """
        lookups = [x for x in self.relations.lookups if x.outputs and x.is_determinate]
        most_variables += newest
        tried: set[tuple[Lookup, tuple[int, ...]]] = set()
        while steps := {
            (lookup, given): len(given) + self.distance(given) + 2 * (len(given) - 1)
            for lookup in lookups
            for given in self.arguments_for(lookup, newest)
            if (lookup, given) not in tried and self._depth(given) < depth
        }:
            nearest = min(steps.values())
            for lookup, given in (step for step, size in steps.items() if size == nearest):
                # No relation is left out for lack of room: the nearest literals are always added.
                if len(self.variables) >= most_variables and self._depth(given):
                    self.bounds.met.add("variables")
                    return
                tried.add((lookup, given))
                answers = lookup.determinate_outputs(self.values(given))
                kinds = [lookup.types[position] for position in lookup.outputs]
                if not all(map(self._is_redundant, answers, kinds, strict=False)):
                    self.bind(lookup, given, answers, self._depth(given) + 1)
        if any(variable.depth == depth for variable in self.variables):
            self.bounds.met.add("depth")

    def _is_redundant(self, values: Array, kind: int) -> bool:
        """Whether a new variable would be unbound everywhere, or repeat an existing one."""
        absent = values == UNBOUND
        others = self.values(self._of_type(kind))
        return bool(absent.all()) or any(((values == other) | absent).all() for other in others)

    def bind(
        self, lookup: Lookup, given: Sequence[int], answers: Sequence[Array], depth: int = 0
    ) -> None:
        required = self.required(given) | 1 << len(self.literals)
        self._of_several_inputs |= (len(given) > 1) << len(self.literals)
        numbers = dict(zip(lookup.inputs, given, strict=True))
        for position, values in zip(lookup.outputs, answers, strict=True):
            numbers[position] = len(self.variables)
            takes_constants = lookup.constant_at is None or position in lookup.constant_at
            kind = lookup.types[position]
            self.variables.append(VariableColumn(values, kind, required, depth, takes_constants))
        self.literals.append(BindingLiteral(lookup, tuple(numbers[n] for n in sorted(numbers))))

    def joins(self) -> Iterator[tuple[int, int, Join]]:
        """Each nondeterminate literal that could be added, after its distance and its rows."""
        is_early = self.bounds.round <= self.join_bits.bit_count()
        for number, lookup in enumerate(self.relations.lookups):
            for given in () if lookup.is_determinate else self.arguments_for(lookup):
                if (join := Join(max(given), number, given)) < self.last_join:
                    continue
                if is_early and self.relations.leads_to_other_objects(lookup):
                    self.bounds.met.add("tables")
                elif self._depth(given) > self.bounds.join_depth:
                    self.bounds.met.add("depth")
                elif rows := lookup.count(self.values(given)):
                    yield self.distance(given), rows, join

    def extended(self, join: Join) -> BindingTable:
        lookup = self.relations.lookups[join.lookup]
        rows, outputs = lookup.join(self.values(join.given))
        variables = [v._replace(values=v.values.take(rows)) for v in self.variables]
        extended = replace(
            self, example=self.example.take(rows), variables=variables, literals=[*self.literals]
        )
        extended.bind(lookup, join.given, outputs)
        extended.fixed |= extended.variables[-1].required
        extended.last_join = join
        extended.add_determinate(len(self.variables), self.bounds.depth, self.bounds.variables)
        return extended
