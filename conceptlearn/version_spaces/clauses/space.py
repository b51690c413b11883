"""Nested terms and conjunctions of literals, ordered by theta-subsumption modulo the taxonomy."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from conceptlearn.data.instances import with_missing_unknown
from conceptlearn.data.table import Mask, Table
from conceptlearn.errors import ResourceError
from conceptlearn.logic.lgg import least_generalizations
from conceptlearn.logic.subsumption import linked, reduced, subsumes
from conceptlearn.logic.taxonomy import reachable_links
from conceptlearn.logic.terms import (
    Struct,
    Term,
    copy,
    is_struct,
    make_clause,
    split_clause,
    subterms,
    variables,
    variant_key,
)
from conceptlearn.model.bias import Bias
from conceptlearn.model.learner import Problem
from conceptlearn.version_spaces.boundaries import ListedS, Negatives
from conceptlearn.version_spaces.clauses import steps
from conceptlearn.version_spaces.space import Example

MAX_REFINEMENTS = 20_000


@dataclass
class ClauseSpace:
    """An instance is a term, or a clause whose body describes it.

    Specializations would have no end. So they have at most `max_literals` in their bodies, and
    must subsume one of the `guides`: a member of S, or a positive example, as all that fit do.
    """

    bias: Bias
    top: Term
    max_literals: int
    # Gives the facts that describe an atom, if the examples are such atoms.
    describe: Callable[[Term], Term] | None = None
    guides: Sequence[Term] = ()
    vocabulary: steps.Vocabulary = field(default_factory=lambda: steps.Vocabulary.of([]))
    bottom: Term = "false"

    @classmethod
    def of(cls, problem: Problem, max_literals: int) -> ClauseSpace:
        problem.need_examples()
        written = [problem.table.instance(row) for row in range(len(problem.table))]
        top = steps.opened(split_clause(written[0])[0])
        has_facts = problem.background is not None and problem.is_flat
        describe = (
            problem.background.describer(written) if problem.background and has_facts else None
        )
        return cls(problem.bias, top, max_literals, describe)

    def guided_by(self, guides: Sequence[Term], words: Sequence[Term]) -> ClauseSpace:
        """This space, in which specializations may use the values and predicates of `words`."""
        return replace(self, guides=guides, vocabulary=steps.Vocabulary.of(words))

    def guided_by_examples(self, examples: Sequence[Example]) -> ClauseSpace:
        """For a trace, in which G must move before S is known."""
        positives = [example.instance for example in examples if example.is_positive]
        if not positives:
            return self.guided_by([], [example.instance for example in examples])
        return self.guided_by(positives[:1], [positives[0], *self.least_generalizations(positives)])

    def term(self, hypothesis: Term) -> Term:
        return copy(hypothesis)

    def instances(self, table: Table) -> Sequence[Term]:
        return _Described(table, self.describe)

    def covers(self, hypothesis: Term, instance: Term) -> bool:
        if hypothesis == self.bottom:
            return False
        # Facts that share no variable with the head hold for every instance alike.
        pattern = linked(hypothesis) if self.describe else hypothesis
        return subsumes(pattern, instance, self.bias.taxonomy, is_hypothesis=False)

    def covered_rows(self, hypothesis: Term, table: Table) -> Mask:
        return np.array([self.covers(hypothesis, i) for i in self.instances(table)], bool)

    def more_general(self, general: Term, specific: Term) -> bool:
        if self.bottom in (general, specific):
            return specific == self.bottom
        return subsumes(general, specific, self.bias.taxonomy)

    def generalizations(self, hypothesis: Term, instance: Term) -> list[Term]:
        if hypothesis != self.bottom:
            return least_generalizations(hypothesis, instance, self.bias, (False, True))
        if self.bias.taxonomy.has_node(instance):
            return least_generalizations(instance, instance, self.bias, (True, True))
        return [copy(instance)]

    def least_generalizations(self, positives: Sequence[Term]) -> list[Term]:
        least, unbounded = ListedS(self), Negatives(self)
        for row, positive in enumerate(positives):
            least.generalize(Example(row, positive, True), within=unbounded)
        return least.members

    def least_generalization(self, hypothesis: Term, positives: Sequence[Term]) -> Term:
        if self.bias.taxonomy or "add_disjunct" in self.bias.operators(None):
            return self.least_generalizations(positives)[0]
        return self.generalizations(hypothesis, positives[-1])[0]

    def specializations(self, hypothesis: Term, instance: Term) -> list[Term]:
        found: list[Term] = []
        for narrower in self.refinements([hypothesis], lambda h: self.covers(h, instance)):
            is_new = not any(self.more_general(other, narrower) for other in found)
            if is_new and not self.covers(narrower, instance):
                found.append(reduced(narrower, self.bias.taxonomy))
        return found

    def refinements(
        self, start: list[Term], should_expand: Callable[[Term], bool]
    ) -> Iterator[Term]:
        """Specializations, breadth first. One is specialized further if `should_expand` says so."""
        pending, seen = deque(start), set(map(clause_key, start))
        while pending:
            below = steps.specializations(
                pending.popleft(), self.bias, self.vocabulary, self.max_literals
            )
            for _, narrower in below:
                if (key := clause_key(narrower)) in seen:
                    continue
                seen.add(key)
                if len(seen) > MAX_REFINEMENTS:
                    raise ResourceError(
                        f"G passed its limit of {MAX_REFINEMENTS:,} clauses tried. Lower the option"
                        " max_literals, add positive examples, or learn relational."
                    )
                if self._is_guided(narrower):
                    yield narrower
                    if should_expand(narrower):
                        pending.append(narrower)

    def _is_guided(self, clause: Term) -> bool:
        taxonomy = self.bias.taxonomy
        return not self.guides or any(subsumes(clause, g, taxonomy, False) for g in self.guides)

    def operators(self, specific: Term, general: Term) -> list[str]:
        if specific == self.bottom:
            return []
        old = self._words(specific)
        new = self._words(general) - old
        links = reachable_links(list(old), self.bias.links_from) if self.bias.taxonomy else {}
        names = {link.operator for own in links.values() for link in own if link.parent in new}
        if len(split_clause(general)[1]) < len(split_clause(specific)[1]):
            names.add("drop_literal")
        if len(variables(general)) > len(variables(specific)):
            names.add("const_to_var")
        if any(is_struct(part, "{}", 1) for part in new):
            names.add("add_disjunct")
        return sorted(names)

    def _words(self, clause: Term) -> set[Term]:
        """Its ground arguments, and those of its names that the taxonomy knows."""
        names = (part.name for part in subterms(clause) if type(part) is Struct)
        ground = (part for _, _, part in steps.places(clause) if not variables(part))
        return {*ground, *filter(self.bias.taxonomy.has_name, names)}


class _Described(Sequence[Term]):
    """The instances of a table. A missing value is a variable, which only `_` covers."""

    def __init__(self, table: Table, describe: Callable[[Term], Term] | None) -> None:
        self.table, self.describe = table, describe

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, row: Any) -> Any:
        if row >= len(self):
            raise IndexError(row)
        instance = copy(self.table.instance(row))
        return with_missing_unknown(self.describe(instance) if self.describe else instance)


def clause_key(clause: Term) -> object:
    """Equal for most clauses that differ only in the order of their literals."""
    head, body = split_clause(clause)
    body.sort(key=lambda literal: str(variant_key(Struct("-", (head, literal)))))
    return variant_key(make_clause(head, body))
