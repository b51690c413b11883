"""Recursion along one relation, such as ancestry. It tolerates noise and cycles."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Array
from conceptlearn.logic.taxonomy import Cycle, children_first
from conceptlearn.logic.terms import Indicator, Term, Var, make_clause, struct
from conceptlearn.relational.bindings import BindingTable
from conceptlearn.relational.bounds import Bounds
from conceptlearn.relational.lookups import FactLookup
from conceptlearn.relational.relations import Relations


class Closure(NamedTuple):
    """A linear recursion: the head argument that changes, and the relation that changes it."""

    position: int
    step: FactLookup

    @property
    def has_cycle(self) -> bool:
        try:
            children_first(map(tuple, self.step.rows.tolist()))
        except Cycle:
            return True
        return False

    def clause(self, target: Indicator) -> Term:
        """Such as `p(X) :- step(X, Y), p(Y)`."""
        head: list[Term] = [Var() for _ in range(target[1])]
        start, reached = head[self.position], Var()
        ends = (start, reached) if self.step.inputs == (0,) else (reached, start)
        call = struct(target[0], *(reached if arg is start else arg for arg in head))
        return make_clause(struct(target[0], *head), [struct(self.step.name, *ends), call])


def closures(
    relations: Relations, atoms: Array, bounds: Bounds
) -> Iterator[tuple[Closure, BindingTable]]:
    """Each possible recursion, with the bindings on which to learn its base clauses.

    An example is covered if a base clause holds anywhere in the step's transitive closure.
    """
    steps = [own for own in relations.lookups if isinstance(own, FactLookup) and own.outputs]
    # With invented relations, the others have been tried already.
    steps = [own for own in steps if own.name in relations.definitions or not relations.definitions]
    for position, kind in enumerate(relations.head_types):
        for step in (own for own in steps if list(own.types) == [kind, kind]):
            if reached := _transitive_closure(step, atoms[:, position], bounds):
                example, values = reached
                heads = list(atoms[example].T)
                heads[position] = values
                yield Closure(position, step), BindingTable.of(relations, bounds, example, heads)


def _transitive_closure(
    step: FactLookup, start: Array, bounds: Bounds
) -> tuple[Array, Array] | None:
    """All that zero or more steps reach from each start, as rows and values. None if too many."""
    size = int(max(start.max(), step.rows.max())) + 1
    # A row and a value are kept as one number, so that sets of them are arrays.
    known = frontier = np.arange(len(start)) * size + start
    while len(frontier):
        rows, values = np.divmod(frontier, size)
        if len(known) + step.count([values]) > bounds.rows:
            bounds.met.add("rows")
            return None
        answers = step.join([values])
        frontier = np.setdiff1d(rows.take(answers.query_rows) * size + answers.outputs[0], known)
        known = np.concatenate([known, frontier])
    known.sort()
    return known // size, known % size
