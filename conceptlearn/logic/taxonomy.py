"""The taxonomy that `is_a/2` and `operator/3` define: which values lie below which nodes.

Whatever gives a node its meaning asks here: matching, both hypothesis spaces, rules and exports.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import islice, pairwise
from typing import NamedTuple

from conceptlearn.errors import ConceptLearnError, ResourceError
from conceptlearn.logic.control import answers
from conceptlearn.logic.database import Database
from conceptlearn.logic.exceptions import Thrown
from conceptlearn.logic.printing import brief, plain_text
from conceptlearn.logic.procedure import Clause
from conceptlearn.logic.terms import (
    Indicator,
    Struct,
    Term,
    Var,
    arguments,
    copy,
    indicator,
    is_struct,
    resolve,
    set_members,
    struct,
    subterms,
    variables,
)
from conceptlearn.logic.unification import match

MAX_NEW_NODES = 5_000
TERMS_OF_A_CYCLE_SHOWN = 12
IS_A, OPERATOR = ("is_a", 2), ("operator", 3)


class Link(NamedTuple):
    """One step up, and the operator that takes it."""

    operator: str
    parent: Term


class Taxonomy:
    """It caches its answers, so a changed program needs a new one. With no clauses it is False."""

    def __init__(self, database: Database | None = None) -> None:
        self.database = database
        self._keys = [key for key in (IS_A, OPERATOR) if database and database.defines(key)]
        self._links: dict[Term, list[Link]] = {}
        self._above: dict[Term, dict[Term, None]] = {}

    def __bool__(self) -> bool:
        return bool(self._keys)

    def links_from(self, term: Term) -> list[Link]:
        if term not in self._links:
            self._links[term] = [link for key in self._keys for link in self._prove(key, term)]
        return self._links[term]

    def above(self, term: Term) -> Collection[Term]:
        """A ground term and all its ancestors, with the nearer ones first."""
        if term not in self._above:
            self._above[term] = dict.fromkeys(reachable_links([term], self.links_from))
        return self._above[term]

    def is_below(self, value: Term, node: Term) -> bool:
        """A value counts as below itself."""
        if value == node:
            return True
        return (
            self.may_be_node(node) and not variables(value) and node in self.above(resolve(value))
        )

    def least_common_ancestors(
        self, terms: Sequence[Term], among: Collection[Term] | None = None
    ) -> list[Term]:
        """All of them: with several parents there may be several. `among` limits the nodes."""
        common = [
            node
            for node in self.above(terms[0])
            if (among is None or node in among) and all(node in self.above(t) for t in terms)
        ]
        higher = {node for lower in common for node in self.above(lower) if node != lower}
        return [node for node in common if node not in higher]

    def covers(self, pattern: Term, value: Term) -> bool:
        return match(pattern, value, None, self) is not None

    def includes(self, general: Term, specific: Term) -> bool:
        """Whether a set or a node stands for all that a term does, whatever their shapes."""
        if type(specific) is Var:
            return False
        if is_struct(general, "{}", 1) or is_struct(specific, "{}", 1):
            allowed = set_members(general)
            return all(any(self.covers(a, b) for a in allowed) for b in set_members(specific))
        # Comparing whole terms at every level would take quadratic time.
        if type(general) is Struct and not self.may_be_node(general):
            return False
        return self.is_below(specific, general)

    def is_name_below(self, name: str, node: str) -> bool:
        """`is_below` for the name of a function or a predicate, which some clause must name."""
        return name == node or (self.has_name(name) and self.is_below(name, node))

    def is_node(self, term: Term) -> bool:
        """Whether some clause names it as a parent."""
        named, patterns = self._parents
        if type(term) is Struct and term.name not in self._parent_names:
            return False
        shaped = (pattern for pattern in patterns if type(pattern) is not Var)
        return term in named or any(match(pattern, term) is not None for pattern in shaped)

    def may_be_node(self, term: Term) -> bool:
        """Like `is_node`, but a rule that computes its parent may give any ground term."""
        if not self._keys:
            return False
        computes_parents = any(type(pattern) is Var for pattern in self._parents[1])
        return (computes_parents or self.is_node(term)) and not variables(term)

    def has_node(self, term: Term) -> bool:
        """Whether a node stands anywhere in a term, even as the name of a function."""
        parts = subterms(term) if self._keys else ()
        return any(self.is_node(p) or (type(p) is Struct and self.is_node(p.name)) for p in parts)

    def has_name(self, name: str) -> bool:
        """Whether its clauses name an atom, which may then be the name of a function too."""
        return bool(self._keys) and (name in self.children or self.is_node(name))

    def is_indefinite(self, term: Term) -> bool:
        """Whether, in a hypothesis, it stands for several values."""
        return self.has_node(term) or any(is_struct(part, "{}", 1) for part in subterms(term))

    @cached_property
    def is_computed(self) -> bool:
        """Whether rules place values, so that those below a node cannot be listed."""
        return any(clause.body != "true" or variables(clause.head) for clause in self._clauses())

    @cached_property
    def children(self) -> Collection[Term]:
        """The terms that its clauses name as children."""
        named = (arguments(clause.head)[-2] for clause in self._clauses())
        return dict.fromkeys(child for child in named if not variables(child))

    def _clauses(self) -> Iterator[Clause]:
        for key in self._keys:
            assert self.database
            yield from self.database.procedure(key).clauses()

    @cached_property
    def _parents(self) -> tuple[set[Term], list[Term]]:
        """The parents that the clauses name: the ground ones, and those with variables."""
        parents = [arguments(clause.head)[-1] for clause in self._clauses()]
        return {p for p in parents if not variables(p)}, [p for p in parents if variables(p)]

    @cached_property
    def _parent_names(self) -> set[str]:
        return {p.name for parents in self._parents for p in parents if type(p) is Struct}

    def _prove(self, key: Indicator, term: Term) -> Iterator[Link]:
        assert self.database
        operator: Term = "climb_hierarchy" if key == IS_A else Var()
        parent = Var()
        goal = struct(key[0], *(operator, term, parent)[-key[1] :])
        try:
            found = self._answers(struct("-", operator, parent), goal)
        except Thrown:
            # A rule about numbers may raise a type error on an atom. Only that clause is skipped.
            found = []
            for clause in self.database.procedure(key).clauses():
                head, body = arguments(copy(struct("-", clause.head, clause.body)))
                proof = struct(",", struct("=", goal, head), body)
                try:
                    found += self._answers(struct("-", operator, parent), proof)
                except Thrown as error:
                    if not _is_about_the_type_of(term, error):
                        raise
        if len(found) > MAX_NEW_NODES:
            raise ResourceError(
                f"{brief(goal)} does not end: it passed the limit of {MAX_NEW_NODES:,} answers."
                " Give it a condition that stops it."
            )
        for name, result in map(arguments, found):
            if not variables(result) and (result != term or key == IS_A):
                yield Link(plain_text(name), result)

    def _answers(self, template: Term, goal: Term) -> list[Term]:
        assert self.database
        return list(islice(answers(self.database, template, goal), MAX_NEW_NODES + 1))


def _is_about_the_type_of(term: Term, error: Thrown) -> bool:
    match error.ball:
        case Struct("error", (Struct("type_error", (_, culprit)), _)):
            return culprit in (term, struct("/", *(indicator(term) or (term, 0))))
    return False


def reachable_links(
    terms: Sequence[Term], links_from: Callable[[Term], list[Link]]
) -> dict[Term, list[Link]]:
    """The links from these terms, and from all that they lead to, breadth first."""
    found: dict[Term, list[Link]] = {}
    queue = list(terms)
    for term in queue:
        if term not in found:
            found[term] = links = links_from(term)
            queue += (link.parent for link in links)
            # Each term may have one node of its own, as when an operator rounds it.
            if links and len(found) > 2 * len(terms) + MAX_NEW_NODES:
                raise ResourceError(
                    f"the operator {links[0].operator} does not end: it passed the limit of"
                    f" {MAX_NEW_NODES:,} new nodes. Give it a condition that stops it."
                )
    return found


class Cycle(ConceptLearnError):
    def __init__(self, terms: list[Term]) -> None:
        shown = " -> ".join(map(brief, terms[:TERMS_OF_A_CYCLE_SHOWN]))
        super().__init__(f"the hierarchy has a cycle: {shown}. Remove one of these steps.")
        self.links = set(pairwise(terms))


def children_first(links: Iterable[tuple[Term, Term]]) -> list[Term]:
    sorter: TopologicalSorter[Term] = TopologicalSorter()
    for child, parent in links:
        sorter.add(parent, child)
    try:
        return list(sorter.static_order())
    except CycleError as error:
        raise Cycle(error.args[1]) from None
