"""From the operators that are on to the order of each attribute."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import TypeAlias

from conceptlearn.errors import ConceptLearnError, ResourceError
from conceptlearn.logic.printing import brief
from conceptlearn.logic.terms import Term

ALWAYS_ON = ("const_to_var", "drop_literal")
DEFAULT_OPERATORS = frozenset(["climb_hierarchy", "widen_interval"])
OPERATORS = (*ALWAYS_ON, "climb_hierarchy", "widen_interval", "add_disjunct")
MAX_NEW_NODES = 5_000

# The operator and the result of each generalization step from a term.
Steps: TypeAlias = Callable[[Term], list[tuple[str, Term]]]


@dataclass(frozen=True)
class Bias:
    """`steps` comes from `is_a/2` and `operator/3`. The key None of `chosen` is for all."""

    steps: Steps | None = None
    chosen: Mapping[str | None, frozenset[str]] = field(default_factory=dict)

    def operators(self, attribute: str | None) -> frozenset[str]:
        return self.chosen.get(attribute, self.chosen.get(None, DEFAULT_OPERATORS))

    def steps_from(self, term: Term, attribute: str | None = None) -> list[tuple[str, Term]]:
        climbing = "climb_hierarchy" in self.operators(attribute)
        steps = self.steps(term) if self.steps else []
        return [(name, to) for name, to in steps if climbing or name != "climb_hierarchy"]

    def ancestors(
        self, terms: list[Term], attribute: str | None = None
    ) -> dict[Term, list[tuple[str, Term]]]:
        """The steps from these terms and from all that they lead to, each before its parents."""
        found: dict[Term, list[tuple[str, Term]]] = {}
        pending = terms[::-1]
        while pending:
            if (term := pending.pop()) not in found:
                found[term] = self.steps_from(term, attribute)
                pending += [to for _, to in reversed(found[term])]
                if found[term] and len(found) > 2 * len(terms) + MAX_NEW_NODES:
                    raise _endless(found[term][0][0])
        links = ((term, parent) for term, steps in found.items() for _, parent in steps)
        return {term: found[term] for term in children_first(links)}


def _endless(operator: str) -> ResourceError:
    return ResourceError(
        f"the operator {operator} does not end: it passed the limit of {MAX_NEW_NODES:,} new"
        " nodes. Give it a condition that stops it."
    )


class Cycle(ConceptLearnError):
    def __init__(self, terms: list[Term]) -> None:
        shown = " -> ".join(map(brief, terms[:12]))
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
