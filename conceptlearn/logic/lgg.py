"""Plotkin's least general generalization, modulo a taxonomy.

Without a taxonomy there is exactly one. With one there may be several: `bat` and `colugo` may meet
at both `mammal` and `flier`, and `f(bat, bat)` and `f(cow, cow)` at `f(X, X)` too.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import product
from typing import Protocol

from conceptlearn.errors import ResourceError
from conceptlearn.logic.subsumption import reduced, subsumes
from conceptlearn.logic.taxonomy import Taxonomy
from conceptlearn.logic.terms import (
    Struct,
    Term,
    Var,
    arguments,
    compare,
    copy,
    deref,
    indicator,
    make_clause,
    split_clause,
    struct,
    variables,
)

MAX_LITERALS = 500
MAX_CHOICES = 1_000


class Climbing(Protocol):
    """How two different terms generalize, short of a variable."""

    @property
    def taxonomy(self) -> Taxonomy: ...

    def least_common(self, left: Term, right: Term) -> list[Term]: ...

    def least_nodes(self, terms: list[Term]) -> list[Term]: ...


def least_generalizations(
    left: Term, right: Term, climbing: Climbing, are_instances: tuple[bool, bool] = (False, False)
) -> list[Term]:
    """The most specific terms or clauses that subsume both.

    In an instance, a node is one value like any other. In a hypothesis it stands for several.
    """
    (head, body), (other_head, other_body) = split_clause(left), split_clause(right)
    generalize = _AntiUnifier(climbing, are_instances)
    pairs = [(a, b) for a in body for b in other_body if generalize.can_pair(a, b)]
    _check_length(len(pairs))
    for pair in (head, other_head), *pairs:
        generalize.count(*pair)
    # All the alternatives go into the body, and each alternative head gives one clause.
    literals = [x for pair in pairs for x in generalize(*pair) if type(x) is not Var]
    _check_length(len(literals))
    taxonomy = climbing.taxonomy
    clauses = [reduced(make_clause(h, literals), taxonomy) for h in generalize(head, other_head)]
    return minimal(list(map(copy, clauses)), lambda a, b: subsumes(a, b, taxonomy))


def minimal(terms: Sequence[Term], more_general: Callable[[Term, Term], bool]) -> list[Term]:
    """Those with no other below them. Of equivalent ones, the first stays."""
    kept: list[Term] = []
    for term in terms:
        if not any(more_general(term, other) for other in kept):
            kept = [other for other in kept if not more_general(other, term)] + [term]
    return kept


def _check_length(literals: int) -> None:
    if literals > MAX_LITERALS:
        raise ResourceError(
            f"this generalization has {literals:,} literals, and the limit is {MAX_LITERALS}."
            " Use shorter clauses."
        )


class _AntiUnifier:
    """Generalizes pairs of terms. One pair of differing parts always gets the same variable."""

    def __init__(self, climbing: Climbing, are_instances: tuple[bool, bool]) -> None:
        self.climbing, self.taxonomy = climbing, climbing.taxonomy
        self.are_instances = are_instances
        self.shared: dict[Struct, Var] = {}
        self.uses: Counter[Struct] = Counter()

    def can_pair(self, left: Term, right: Term) -> bool:
        return indicator(left) == indicator(right) or bool(self._names(left, right))

    def count(self, left: Term, right: Term) -> None:
        """Count the pairs that differ. One that recurs may need a shared variable, not a node."""
        pending = [(left, right)]
        while pending:
            a, b = map(deref, pending.pop())
            if not (is_alike := self._have_one_shape(a, b)):
                self.uses[struct("-", a, b)] += 1
            if is_alike or self._names(a, b):
                pending += zip(arguments(a), arguments(b), strict=True)

    def __call__(self, left: Term, right: Term) -> list[Term]:
        """Every least way to generalize the two."""
        built: list[list[Term]] = []
        pending: list[tuple[Term, Term] | Struct] = [(left, right)]
        while pending:
            task = pending.pop()
            if isinstance(task, Struct):
                start = len(built) - len(task.args)
                built[start:] = [_compounds([task.name], built[start:])]
                continue
            a, b = map(deref, task)
            if self._have_one_shape(a, b):
                assert type(a) is Struct
                pending += [a, *zip(reversed(a.args), reversed(arguments(b)), strict=True)]
            else:
                built.append(self._choices(a, b))
        return built[0]

    def _have_one_shape(self, a: Term, b: Term) -> bool:
        """Sets and nodes are taken whole, even where they are compound."""
        if type(a) is not Struct or not indicator(a) == indicator(b) != ("{}", 1):
            return False
        return not (self.taxonomy and (self.taxonomy.is_node(a) or self.taxonomy.is_node(b)))

    def _names(self, a: Term, b: Term) -> list[Term]:
        """The least nodes above the different names of two functions or predicates."""
        if type(a) is Struct and type(b) is Struct and len(a.args) == len(b.args):
            is_named = self.taxonomy.has_name
            if a.name != b.name and is_named(a.name) and is_named(b.name):
                return self.climbing.least_nodes([a.name, b.name])
        return []

    def _choices(self, a: Term, b: Term) -> list[Term]:
        if are_equal := compare(a, b) == 0:
            named = [a]
        else:
            named = [] if variables(a, b) else self.climbing.least_common(a, b)
            if names := self._names(a, b):
                named = named + _compounds(
                    names, list(map(self, arguments(a), arguments(b), strict=False))
                )
        sides = zip((a, b), self.are_instances, strict=True)
        if not all(is_one or not self.taxonomy.is_indefinite(side) for side, is_one in sides):
            return named or [Var()]
        pair = struct("-", a, b)
        is_exact = are_equal and not self.taxonomy.is_indefinite(a)
        if named and (is_exact or self.uses[pair] < 2):
            return named
        return [*named, self.shared.setdefault(pair, Var())]


def _compounds(names: Sequence[Term], choices: list[list[Term]]) -> list[Term]:
    if len(names) * math.prod(map(len, choices)) > MAX_CHOICES:
        raise ResourceError(
            f"there are over {MAX_CHOICES:,} least generalizations."
            " Give fewer values several parents."
        )
    return [
        struct(name, *args) for name in names if type(name) is str for args in product(*choices)
    ]
