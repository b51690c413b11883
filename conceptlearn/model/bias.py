"""The inductive bias: which generalization operators a search may use.

It limits the hypotheses that are tried. What a hypothesis means is for the taxonomy alone to say.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from conceptlearn.logic.taxonomy import Link, Taxonomy, children_first, reachable_links
from conceptlearn.logic.terms import Term, is_struct, set_members, set_term

ALWAYS_ON = ("const_to_var", "drop_literal")
DEFAULT_OPERATORS = frozenset(["climb_hierarchy", "widen_interval"])
OPERATORS = (*ALWAYS_ON, "climb_hierarchy", "widen_interval", "add_disjunct")


@dataclass(frozen=True)
class Bias:
    """`chosen` has the operators that are on, by attribute. The key None is for all."""

    taxonomy: Taxonomy = field(default_factory=Taxonomy)
    chosen: Mapping[str | None, frozenset[str]] = field(default_factory=dict)

    def operators(self, attribute: str | None) -> frozenset[str]:
        return self.chosen.get(attribute, self.chosen.get(None, DEFAULT_OPERATORS))

    def links_from(self, term: Term, attribute: str | None = None) -> list[Link]:
        """The links of the taxonomy that a search may follow."""
        links = self.taxonomy.links_from(term)
        if "climb_hierarchy" in self.operators(attribute):
            return links
        return [link for link in links if link.operator != "climb_hierarchy"]

    def ancestors(self, terms: list[Term], attribute: str | None = None) -> dict[Term, list[Link]]:
        """The links from these terms and from all that they lead to, each before its parents."""
        found = reachable_links(terms, lambda term: self.links_from(term, attribute))
        pairs = ((term, link.parent) for term, links in found.items() for link in links)
        return {term: found[term] for term in children_first(pairs)}

    def least_common(self, left: Term, right: Term) -> list[Term]:
        """The least sets or nodes that stand for two ground terms. With none, only `_` does."""
        for one, other in (left, right), (right, left):
            if is_struct(one, "{}", 1) and self.taxonomy.includes(one, other):
                return [one]
        members = list(dict.fromkeys([*set_members(left), *set_members(right)]))
        if "add_disjunct" not in self.operators(None):
            return self.least_nodes(members)
        includes = self.taxonomy.includes
        needed = [m for m in members if not any(o != m and includes(o, m) for o in members)]
        return [set_term(needed)]

    def least_nodes(self, terms: list[Term]) -> list[Term]:
        if not self.taxonomy:
            return []
        allowed = reachable_links(terms, self.links_from)
        return self.taxonomy.least_common_ancestors(terms, among=allowed)
