"""Single steps of the operators on nested terms and on conjunctions of literals."""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations, product
from typing import NamedTuple

from conceptlearn.logic.taxonomy import Taxonomy
from conceptlearn.logic.terms import (
    Indicator,
    Struct,
    Term,
    Var,
    arguments,
    copy,
    indicator,
    is_struct,
    make_clause,
    set_members,
    set_term,
    split_clause,
    struct,
    substitute,
    variables,
)
from conceptlearn.model.bias import Bias

# The way from a clause to one of its parts: first the literal, with the head as 0, then arguments.
Path = tuple[int, ...]
# Where a value stands: under which functor, and as which argument.
Slot = tuple[Indicator | None, int]


class Vocabulary(NamedTuple):
    """What a specialization may bring in: the values seen in each slot, and the predicates."""

    values: dict[Slot, dict[Term, None]]
    predicates: list[Indicator]
    # Those of all its functions and predicates.
    names: list[str]

    @classmethod
    def of(cls, clauses: Iterable[Term]) -> Vocabulary:
        values: dict[Slot, dict[Term, None]] = {}
        predicates: dict[Indicator | None, None] = {}
        names: dict[str, None] = {}
        for clause in clauses:
            names |= dict.fromkeys(part.name for _, part in _compounds(clause))
            predicates |= dict.fromkeys(map(indicator, split_clause(clause)[1]))
            for _, slot, part in places(clause):
                if type(part) is not Var:
                    known = values.setdefault(slot, {})
                    if is_struct(part, "{}", 1) or type(part) is not Struct:
                        known[part] = None
                    elif indicator(part) not in map(indicator, known):
                        known[opened(part)] = None
        return cls(values, [key for key in predicates if key], list(names))

    def seen_in(self, slot: Slot, taxonomy: Taxonomy) -> list[Term]:
        """Under a node, that includes the values under the names below it."""
        key, position = slot
        if key is None or not taxonomy.is_node(key[0]):
            return list(self.values.get(slot, ()))
        names = (name for name in self.names if taxonomy.is_name_below(name, key[0]))
        return [v for name in names for v in self.values.get(((name, key[1]), position), ())]


def opened(term: Term) -> Term:
    """A compound with new variables for its arguments."""
    return struct(term.name, *(Var() for _ in term.args)) if type(term) is Struct else term


def places(clause: Term) -> Iterator[tuple[Path, Slot, Term]]:
    """Each argument at any depth, in reading order. A set counts as one value."""
    head, body = split_clause(clause)
    pending: list[tuple[Path, Slot, Term]] = []
    pending += (((n,), (None, 0), part) for n, part in reversed(list(enumerate([head, *body]))))
    while pending:
        path, _, term = entry = pending.pop()
        if len(path) > 1:
            yield entry
        if not is_struct(term, "{}", 1):
            parts = enumerate(arguments(term))
            pending += [((*path, n), (indicator(term), n), part) for n, part in parts][::-1]


def put(clause: Term, paths: Iterable[Path], new: Term) -> Term:
    head, body = split_clause(clause)
    whole: Term = Struct("literals", (head, *body))
    for path in paths:
        spine = [whole]
        for step in path[:-1]:
            spine.append(arguments(spine[-1])[step])
        whole = new
        for parent, step in zip(spine[::-1], path[::-1], strict=True):
            assert type(parent) is Struct
            whole = struct(parent.name, *parent.args[:step], whole, *parent.args[step + 1 :])
    head, *body = arguments(whole)
    return make_clause(head, body)


def generalizations(clause: Term, bias: Bias) -> Iterator[tuple[str, Term]]:
    head, body = split_clause(clause)
    uses: dict[Term, list[Path]] = {}
    for path, _, part in places(clause):
        uses.setdefault(part, []).append(path)
    for part, paths in uses.items():
        if type(part) is not Var:
            yield "const_to_var", put(clause, paths, Var())
        for path in paths:
            # Of two uses of a variable, freeing either gives the same clause.
            if len(paths) > (2 if type(part) is Var and path != paths[0] else 1):
                yield "const_to_var", put(clause, [path], Var())
            steps = [] if variables(part) else bias.links_from(part)
            yield from ((name, put(clause, [path], wider)) for name, wider in steps)
    for path, compound in _compounds(clause):
        for link in bias.links_from(compound.name) if bias.taxonomy.has_name(compound.name) else ():
            yield from (
                (link.operator, put(clause, [path], new))
                for new in _renamed(compound, [link.parent])
            )
    for n in range(len(body)):
        yield "drop_literal", make_clause(head, body[:n] + body[n + 1 :])


def specializations(
    clause: Term, bias: Bias, vocabulary: Vocabulary, max_literals: float = math.inf
) -> Iterator[tuple[str, Term]]:
    head, body = split_clause(clause)
    for path, slot, part in places(clause):
        seen = vocabulary.seen_in(slot, bias.taxonomy)
        constants = [value for value in seen if not variables(value)]
        if type(part) is Var:
            wider = (new for value in seen for new in _renamed(value, _names_above(value, bias)))
            for value in dict.fromkeys([*seen, *bias.ancestors(constants), *wider]):
                yield "const_to_var", _bound(clause, part, copy(value))
        elif is_struct(part, "{}", 1):
            members = set_members(part)
            for n in range(len(members)):
                yield "add_disjunct", put(clause, [path], set_term(members[:n] + members[n + 1 :]))
        else:
            for child, steps in bias.ancestors(constants).items():
                yield from ((name, put(clause, [path], child)) for name, to in steps if to == part)
    names = list(filter(bias.taxonomy.has_name, vocabulary.names))
    for path, compound in _compounds(clause) if names else ():
        for child, links in bias.ancestors([*names]).items():
            for operator in (link.operator for link in links if link.parent == compound.name):
                yield from (
                    (operator, put(clause, [path], new)) for new in _renamed(compound, [child])
                )
    for one, other in combinations(variables(clause), 2):
        yield "const_to_var", _bound(clause, other, one)
    if len(body) >= max_literals:
        return
    for (name, arity), variable in product(vocabulary.predicates, variables(clause)):
        for position in range(arity):
            literal = struct(name, *(variable if n == position else Var() for n in range(arity)))
            for added in literal, *_renamed(literal, _names_above(literal, bias)):
                yield "drop_literal", make_clause(head, [*body, added])


def _compounds(clause: Term) -> Iterator[tuple[Path, Struct]]:
    """The literals of the body, and the compound arguments."""
    literals = (((n,), literal) for n, literal in enumerate(split_clause(clause)[1], 1))
    parts = ((path, part) for path, _, part in places(clause))
    return ((path, part) for path, part in (*literals, *parts) if type(part) is Struct)


def _names_above(term: Term, bias: Bias) -> list[Term]:
    if type(term) is Struct and bias.taxonomy.has_name(term.name):
        return list(bias.ancestors([term.name]))[1:]
    return []


def _renamed(compound: Term, names: list[Term]) -> list[Term]:
    return [struct(name, *arguments(compound)) for name in names if type(name) is str]


def _bound(clause: Term, variable: Var, value: Term) -> Term:
    return substitute(clause, lambda other: value if other is variable else other)
