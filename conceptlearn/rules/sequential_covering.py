"""Sequential covering with learn-one-rule (Mitchell 1997, tables 10.1 and 10.2).

As in CN2, the rules form a decision list, and each takes away all the examples that it covers.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from conceptlearn.data.bits import all_bits, to_bits
from conceptlearn.data.table import Table, commonest_codes
from conceptlearn.data.thresholds import thresholds_between
from conceptlearn.model.conditions import OneOf, Test, threshold_tests
from conceptlearn.model.options import option

# An attribute offers at most this many values, the commonest, or thresholds, evenly spread.
MAX_CONSTRAINTS = 50
# Performances are compared to this many decimals, so that rounding breaks no ties.
DECIMALS = 9


@dataclass(frozen=True)
class CoveringOptions:
    beam: int = option(1, "how many hypotheses are kept at each level", least=1, most=100)
    performance: Literal["entropy", "accuracy", "m_estimate"] = option(
        "entropy", "what makes one rule better than another"
    )
    max_rules: int = option(100, "the most rules, with the default", least=1, most=10_000)


class Hypothesis(NamedTuple):
    """A conjunction, a bitset of the examples that it covers, and how many each class has."""

    tests: tuple[Test, ...]
    covered: int
    counts: tuple[int, ...]
    performance: float

    @property
    def merit(self) -> tuple[float, int]:
        """Of two that perform alike, the one that covers more is better."""
        return round(self.performance, DECIMALS), sum(self.counts)

    @property
    def label(self) -> int:
        return 1 + self.counts.index(max(self.counts))


class Level(NamedTuple):
    """The specializations of the last beam, best first, and the best hypothesis so far."""

    candidates: list[Hypothesis]
    best: Hypothesis


class RuleSearch(NamedTuple):
    everything: Hypothesis
    levels: list[Level]
    rule: Hypothesis


class SequentialCovering:
    def __init__(self, table: Table, options: CoveringOptions) -> None:
        self.options, self.rows = options, len(table)
        self.classes = [to_bits(table.labels == code) for code in table.schema.target.codes]
        self.constraints = {t: to_bits(t.holds(table.columns[t.attribute])) for t in _tests(table)}

    def rules(self) -> Iterator[RuleSearch]:
        """Each rule is learned from the examples that are left. The last has no conditions."""
        examples = all_bits(self.rows)
        for number in range(1, self.options.max_rules + 1):
            everything = self._hypothesis((), examples)
            is_last = number == self.options.max_rules
            levels = [] if is_last else list(self._learn_one_rule(everything))
            rule = levels[-1].best if levels else everything
            yield RuleSearch(everything, levels, rule)
            if not rule.tests:
                return
            examples &= ~rule.covered

    def _learn_one_rule(self, everything: Hypothesis) -> Iterator[Level]:
        """A general-to-specific beam search."""
        best, beam = everything, [everything]
        while candidates := self._specializations(beam):
            candidates.sort(key=lambda hypothesis: hypothesis.merit, reverse=True)
            best = max(best, candidates[0], key=lambda hypothesis: hypothesis.merit)
            yield Level(candidates, best)
            beam = candidates[: self.options.beam]

    def _specializations(self, beam: list[Hypothesis]) -> list[Hypothesis]:
        """Each with one more constraint. A hypothesis that covers one class gains by none."""
        found: dict[frozenset[Test], Hypothesis] = {}
        for old in (own for own in beam if max(own.counts) < sum(own.counts)):
            for test, passing in self.constraints.items():
                tests, covered = (*old.tests, test), old.covered & passing
                if covered not in (0, old.covered):
                    found.setdefault(frozenset(tests), self._hypothesis(tests, covered))
        return list(found.values())

    def _hypothesis(self, tests: tuple[Test, ...], covered: int) -> Hypothesis:
        counts = tuple((covered & own).bit_count() for own in self.classes)
        size, right = sum(counts), max(counts)
        if self.options.performance == "entropy":
            performance = sum(n / size * math.log2(n / size) for n in counts if n)
        elif self.options.performance == "accuracy":
            performance = right / size
        else:
            # The prior is the class's share of all the examples, and m the number of classes.
            prior = self.classes[counts.index(right)].bit_count() / self.rows
            performance = (right + len(counts) * prior) / (size + len(counts))
        return Hypothesis(tests, covered, counts, performance)


def _tests(table: Table) -> Iterator[Test]:
    for n, (attribute, column) in enumerate(
        zip(table.schema.attributes, table.columns, strict=True)
    ):
        if attribute.is_identifier:
            continue
        if attribute.is_coded:
            codes = commonest_codes(np.bincount(column)[1:], MAX_CONSTRAINTS)
            yield from (OneOf(n, (code,)) for code in codes.tolist())
        elif len(values := np.unique(column[~np.isnan(column)])) > 1:
            gaps = np.unique(np.linspace(0, len(values) - 2, MAX_CONSTRAINTS).round().astype(int))
            cuts = thresholds_between(attribute, values[gaps], values[gaps + 1], midpoints=True)
            yield from (
                test for cut in cuts.tolist() for test in threshold_tests(n, attribute, cut)
            )
