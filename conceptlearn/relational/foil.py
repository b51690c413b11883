"""FOIL (Quinlan 1990; Mitchell 1997, table 10.4), without recursion."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Array, Mask
from conceptlearn.errors import ResourceError
from conceptlearn.logic.terms import Term, Var, struct
from conceptlearn.model.options import option
from conceptlearn.relational.relations import Relations

MAX_BINDINGS = 200_000
# Gains that differ by less than this are a tie.
ROUNDING = 1e-9


@dataclass(frozen=True)
class FoilOptions:
    max_literals: int = option(6, "the longest body", least=1, most=12)
    max_clauses: int = option(20, "the most clauses", least=1)
    closed_world: bool | None = option(
        None, "take all other atoms as negative; else only if no negative is given"
    )


class Bindings(NamedTuple):
    """Each row has a value for each variable, and extends one example."""

    variables: list[Var]
    types: list[int]
    rows: Array
    example: Array


class Candidate(NamedTuple):
    """With the literal there are `p` positive and `n` negative bindings, and `t` positives stay."""

    literal: Term
    bindings: Bindings
    p: int
    n: int
    t: int
    gain: float


class Specialization(NamedTuple):
    """One turn of the inner loop. Nothing is `chosen` if the clause is given up."""

    body: list[Term]
    bindings: Bindings
    candidates: list[Candidate]
    chosen: Candidate | None


class Foil:
    def __init__(
        self, relations: Relations, atoms: Array, positive: Mask, options: FoilOptions
    ) -> None:
        self.relations, self.atoms, self.positive, self.options = (
            relations,
            atoms,
            positive,
            options,
        )
        self.variables = [Var() for _ in relations.head_types]
        self.head = struct(relations.target[0], *self.variables)

    def clauses(self) -> Iterator[tuple[list[Specialization], list[Term] | None]]:
        """The outer loop: the steps to each new clause, and its body unless it was given up."""
        uncovered = self.positive.copy()
        for _ in range(self.options.max_clauses):
            if not uncovered.any():
                return
            (example,) = (uncovered | ~self.positive).nonzero()
            types = list(self.relations.head_types)
            bindings = Bindings(self.variables, types, self.atoms[example], example)
            body: list[Term] = []
            steps: list[Specialization] = []
            while not self.positive[bindings.example].all():
                candidates = list(self._candidates(bindings))
                is_full = len(body) == self.options.max_literals
                chosen = None if is_full else _best(candidates, bindings, self.positive)
                steps.append(Specialization(body, bindings, candidates, chosen))
                if chosen is None:
                    yield steps, None
                    return
                bindings, body = chosen.bindings, [*body, chosen.literal]
            uncovered[bindings.example] = False
            yield steps, body

    def _candidates(self, old: Bindings) -> Iterator[Candidate]:
        """Each literal that has a variable of the clause, and its negation."""
        relations = self.relations
        for lookup in (own for own in relations.lookups if own.is_goal):
            typed = (
                [n for n, kind in enumerate(old.types) if kind == lookup.types[i]]
                for i in lookup.inputs
            )
            for given in product(*typed):
                columns = [old.rows[:, n] for n in given]
                if lookup.count(columns) > MAX_BINDINGS:
                    raise ResourceError(
                        f"foil is limited to {MAX_BINDINGS:,} bindings. Learn relational."
                    )
                known = dict(zip(lookup.inputs, (old.variables[n] for n in given), strict=True))
                args = [known.get(n) or Var() for n in range(len(lookup.types))]
                rows, outputs = lookup.join(columns)
                new = Bindings(
                    old.variables + [args[n] for n in lookup.outputs],
                    old.types + [lookup.types[n] for n in lookup.outputs],
                    np.column_stack([old.rows[rows], *outputs]),
                    old.example[rows],
                )
                literal = struct(lookup.name, *args)
                yield self._scored(literal, old, new, rows)
                yield self._test(struct("\\+", literal), old, ~lookup.holds(columns))
        for a, b in combinations(range(len(old.types)), 2):
            if old.types[a] == old.types[b]:
                pair, are_equal = (
                    (old.variables[a], old.variables[b]),
                    old.rows[:, a] == old.rows[:, b],
                )
                yield self._test(struct("=", *pair), old, are_equal)
                yield self._test(struct("\\=", *pair), old, ~are_equal)
        for n, kind in enumerate(old.types):
            for value in () if kind in relations.types.ids else np.unique(old.rows[:, n]).tolist():
                literal = struct("=", old.variables[n], relations.constants.terms[value])
                yield self._test(literal, old, old.rows[:, n] == value)

    def _test(self, literal: Term, old: Bindings, passing: Mask) -> Candidate:
        (rows,) = passing.nonzero()
        new = old._replace(rows=old.rows[rows], example=old.example[rows])
        return self._scored(literal, old, new, rows)

    def _scored(self, literal: Term, old: Bindings, new: Bindings, extended: Array) -> Candidate:
        """`extended` has, for each new binding, the old one that it extends."""
        p0, p1 = (int(self.positive[own.example].sum()) for own in (old, new))
        t = int(self.positive[old.example[np.unique(extended)]].sum())
        gain = t * (math.log2(p1 / len(new.rows)) - math.log2(p0 / len(old.rows))) if t else 0.0
        return Candidate(literal, new, p1, len(new.rows) - p1, t, gain)


def _best(candidates: list[Candidate], old: Bindings, positive: Mask) -> Candidate | None:
    """The first of the highest gain. If none gains, one whose new variables may let the next."""
    most = max((own.gain for own in candidates), default=0)
    if most > ROUNDING:
        return next(own for own in candidates if own.gain > most - ROUNDING)
    positives = positive[old.example].sum()
    opening = (own for own in candidates if len(own.bindings.types) > len(old.types))
    return next((own for own in opening if own.t == positives), None)


def closed_world(relations: Relations, positives: Array) -> Array:
    """All the other atoms whose arguments have the right types."""
    domains = [sorted(relations.types.values[kind]) for kind in relations.head_types]
    if math.prod(map(len, domains)) > MAX_BINDINGS:
        raise ResourceError(
            f"the closed world has over {MAX_BINDINGS:,} atoms. Give negatives, or learn"
            " relational."
        )
    true = set(map(tuple, positives.tolist()))
    others = [atom for atom in product(*domains) if atom not in true]
    return np.array(others, np.int64).reshape(len(others), len(domains))
