"""Nested terms and conjunctions of literals, ordered by theta-subsumption."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from conceptlearn.data.table import Mask
from conceptlearn.errors import ConceptLearnError, ResourceError
from conceptlearn.logic import subsumption
from conceptlearn.logic.terms import (
    Struct,
    Term,
    Var,
    compare,
    copy,
    is_number,
    is_struct,
    make_clause,
    resolve,
    split_clause,
    subterms,
    variables,
    variant_key,
)
from conceptlearn.model.bias import Bias
from conceptlearn.model.goals import set_members, set_term
from conceptlearn.version_spaces import searches
from conceptlearn.version_spaces.clauses import steps as clause_steps
from conceptlearn.version_spaces.space import Boundaries, Collapsed, Status, Tally

MAX_REFINEMENTS = 20_000


class Subsumption:
    """Generality among clauses, in which a set or a node stands for the values below it."""

    def __init__(self, bias: Bias) -> None:
        self.bias = bias
        self._lines: dict[Term, list[Term]] = {}

    def above(self, term: Term) -> list[Term]:
        """A ground term, then the nodes above it from the lowest up."""
        if term not in self._lines:
            self._lines[term] = list(self.bias.ancestors([term])) or [term]
        return self._lines[term]

    def includes(self, general: Term, specific: Term) -> bool:
        if type(specific) is Var:
            return False
        if is_struct(general, "{}", 1) or is_struct(specific, "{}", 1):
            wide = set_members(general)
            return all(
                any(compare(w, s) == 0 or self._is_above(w, s) for w in wide)
                for s in set_members(specific)
            )
        return self._is_above(general, specific)

    def _is_above(self, general: Term, specific: Term) -> bool:
        if is_number(general) and general == specific:
            return True
        if not self.bias.steps or (type(specific) is Struct and variables(general, specific)):
            return False
        return general in self.above(resolve(specific))

    def more_general(self, general: Term, specific: Term) -> bool:
        if "false" in (general, specific):
            return specific == "false"
        return subsumption.subsumes(general, specific, self.includes)

    def lgg(self, left: Term, right: Term) -> Term:
        if "false" in (left, right):
            return right if left == "false" else left
        return subsumption.lgg(left, right, subsumption.AntiUnifier(self._common), self.includes)

    def _common(self, a: Term, b: Term) -> Term | None:
        if variables(a, b):
            return None
        members = list(dict.fromkeys([*set_members(a), *set_members(b)]))
        if "add_disjunct" in self.bias.operators(None):
            return set_term(members)
        nodes = self.above(members[0]) if self.bias.steps else ()
        return next((node for node in nodes if all(node in self.above(m) for m in members)), None)


class ClauseSpace(Subsumption):
    """Specializations have at most `max_literals` in their bodies, and all subsume `guide`.

    Without a guide there would be no end of them. Every hypothesis that fits subsumes each
    positive example, so any of those will do, and so will their least generalization.
    """

    bottom: Term = "false"

    def __init__(
        self, bias: Bias, examples: Sequence[Term], guide: Term | None, max_literals: int
    ) -> None:
        super().__init__(bias)
        self.guide, self.max_literals = guide, max_literals
        self.vocabulary = clause_steps.Vocabulary.of([guide] if guide else examples)
        self.top: Term = clause_steps.opened(split_clause(examples[0])[0])

    def term(self, hypothesis: Term) -> Term:
        return copy(hypothesis)

    def covers(self, hypothesis: Term, instance: Term) -> bool:
        return self.more_general(hypothesis, instance)

    def generalizations(self, hypothesis: Term, instance: Term) -> list[Term]:
        return [copy(self.lgg(hypothesis, instance))]

    def specializations(self, hypothesis: Term, instance: Term) -> list[Term]:
        found: list[Term] = []
        pending, seen = deque([hypothesis]), {_key(hypothesis)}
        while pending:
            for _, narrower in self._steps_down(pending.popleft()):
                if (key := _key(narrower)) in seen:
                    continue
                seen.add(key)
                if len(seen) > MAX_REFINEMENTS:
                    raise ResourceError(
                        f"G passed its limit of {MAX_REFINEMENTS:,} clauses tried. Lower the option"
                        " max_literals, add positive examples, or learn relational."
                    )
                if self.guide is not None and not self.more_general(narrower, self.guide):
                    continue
                if self.covers(narrower, instance):
                    pending.append(narrower)
                elif not any(self.more_general(other, narrower) for other in found):
                    found.append(subsumption.reduced(narrower, self.includes))
        return found

    def _steps_down(self, clause: Term) -> Iterator[tuple[str, Term]]:
        return clause_steps.specializations(clause, self.bias, self.vocabulary, self.max_literals)

    def operators(self, specific: Term, general: Term) -> list[str]:
        if specific == self.bottom:
            return []
        old = set(subterms(specific))
        new = set(subterms(general)) - old
        nodes = (node for part in old if not variables(part) for node in self.above(part))
        names = {name for node in nodes for name, to in self.bias.steps_from(node) if to in new}
        if len(split_clause(general)[1]) < len(split_clause(specific)[1]):
            names.add("drop_literal")
        if len(variables(general)) > len(variables(specific)):
            names.add("const_to_var")
        if any(is_struct(part, "{}", 1) for part in new):
            names.add("add_disjunct")
        return sorted(names)


def _key(clause: Term) -> object:
    """Equal for most clauses that differ only in the order of their literals."""
    head, body = split_clause(clause)
    body.sort(key=lambda literal: str(variant_key(Struct("-", (head, literal)))))
    return variant_key(make_clause(head, body))


class ClauseBoundaries(Boundaries[Term]):
    """The textbook's searches, run with the positives first, which keeps G small."""

    space: ClauseSpace

    def __init__(
        self, bias: Bias, positives: list[Term], negatives: list[Term], max_literals: int
    ) -> None:
        self.negatives = negatives
        examples = [*positives, *negatives]
        self.space = ClauseSpace(bias, examples, None, max_literals)
        self.least: Term = "false"
        for update in searches.find_s(self.space, [(positive, True) for positive in positives]):
            (self.least,) = update.specific or [self.least]
        if positives:
            self.space = ClauseSpace(bias, examples, self.least, max_literals)

    def __contains__(self, hypothesis: Term) -> bool:
        covers_a_negative = any(self.space.covers(hypothesis, n) for n in self.negatives)
        return self.space.more_general(hypothesis, self.least) and not covers_a_negative

    def specific(self) -> Iterator[Term]:
        return iter([self.least] if self.least in self else [])

    def general(self) -> Iterator[Term]:
        return iter(self._general)

    @cached_property
    def _general(self) -> list[Term]:
        if self.is_collapsed():
            return []
        updates = searches.general_to_specific(self.space, [(n, False) for n in self.negatives])
        general = [[self.space.top], *(update.general for update in updates)][-1]
        if not general:
            raise ResourceError(
                f"every member of G has over {self.space.max_literals} literals."
                " Raise the option max_literals."
            )
        return general

    def status(self) -> Status:
        """S is alone if no single step up from it fits too."""
        if self.is_collapsed():
            return Status.COLLAPSED
        if self.least == "false":
            return Status.OPEN
        wider = (h for _, h in clause_steps.generalizations(self.least, self.space.bias))
        if any(h in self and not self.space.more_general(self.least, h) for h in wider):
            return Status.OPEN
        is_alone = self.space.more_general(self.least, self._general[0])
        return Status.CONVERGED if is_alone else Status.OPEN

    def verdicts(self, instances: Sequence[Term]) -> tuple[Mask, Mask]:
        if self.is_collapsed():
            raise Collapsed
        positive = [self.space.covers(self.least, instance) for instance in instances]
        negative = [
            not p and self.space.lgg(self.least, i) not in self
            for i, p in zip(instances, positive, strict=True)
        ]
        return np.array(positive, bool), np.array(negative, bool)

    def tally(self, saved: list[int]) -> Tally:
        raise ConceptLearnError("a space of clauses is endless, so it cannot be counted.")
