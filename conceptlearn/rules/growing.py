"""Learning one rule: general-to-specific refinement by FOIL gain, and then pruning."""

from collections.abc import Iterable, Iterator

from conceptlearn.model.description_length import is_significant
from conceptlearn.rules.binning import BinCondition, RuleCoverage
from conceptlearn.rules.candidates import CandidateSplits, foil_gain, net_gain

type Body = tuple[BinCondition, ...]

# How many different first conditions a rule is grown from. It trades time for better rules.
FIRST_CONDITIONS_TRIED = 2
# While a rule grows, a condition need gain only this share of its MDL penalty, since pruning
# follows. Chosen default.
GROWING_PENALTY_SHARE = 0.6
# A change must improve a score by more than this, so that rounding cannot make the search cycle.
MIN_IMPROVEMENT = 1e-9


class RuleGrower:
    """Grows and prunes rule bodies.

    A body's value is its covered positives, less its covered negatives, less `errors_per_bit` for
    each bit that describes it. `bit_weight` is the weight of those bits in the description length.
    """

    def __init__(
        self,
        candidates: CandidateSplits,
        max_conditions: int,
        bit_weight: float,
        errors_per_bit: float,
    ) -> None:
        self.candidates = candidates
        self.restrict = candidates.binned.restrict
        self.max_conditions = max_conditions
        self.bit_weight = bit_weight
        self.errors_per_bit = errors_per_bit

    def propose(self, coverage: RuleCoverage, start: Body = ()) -> list[Body]:
        """The start, if there is one, and bodies grown from it, all pruned."""
        bodies = [*self._grow(coverage, start, 1 if start else FIRST_CONDITIONS_TRIED)]
        bodies += [start] if start else []
        optimised = (self._optimise(coverage, body) for body in _distinct(bodies))
        return [self._prune_insignificant(coverage, body) for body in dict.fromkeys(optimised)]

    def _grow(self, coverage: RuleCoverage, start: Body, count: int) -> Iterator[Body]:
        """Refine `start` greedily in `count` ways, and yield the best prefix of each."""
        inside = self.restrict(coverage, *start)
        for first in self._best_refinements(inside, start, count):
            body, covered = (*start, first), self.restrict(inside, first)
            values = {body: covered.net - self.errors_per_bit * first.bits}
            while refinement := self._best_refinements(covered, body, 1):
                body, covered = (*body, *refinement), self.restrict(covered, *refinement)
                added_bits = sum(condition.bits for condition in body[len(start) :])
                values[body] = covered.net - self.errors_per_bit * added_bits
                if covered.positives.bit_count() < max(values.values()):
                    break
            yield max(values, key=values.__getitem__)

    def _best_refinements(
        self, coverage: RuleCoverage, body: Body, count: int
    ) -> list[BinCondition]:
        is_impure = coverage.positives and coverage.negatives
        if len(body) >= self.max_conditions or not is_impure:
            return []
        penalty = GROWING_PENALTY_SHARE * self.bit_weight
        best = self.candidates.best(coverage, foil_gain, penalty, count)
        # The first condition is free to gain nothing, as in an exclusive or.
        return [condition for score, condition in best if score > 0 or not body]

    def _optimise(self, coverage: RuleCoverage, body: Body) -> Body:
        """Drop or replace one condition at a time, while that raises the body's value."""
        unchanged = 0
        while unchanged < len(body):
            old, *rest = body
            unchanged += 1
            others = self.restrict(coverage, *rest)
            value = self.restrict(others, old).net - self.errors_per_bit * old.bits
            options: list[tuple[float, Body]] = [(others.net, ())] if rest else []
            replacements = self.candidates.best(others, net_gain, self.errors_per_bit)
            options += [(score, (new,)) for score, new in replacements]
            best, replacement = max(options, key=lambda option: option[0], default=(value, (old,)))
            if best > value + MIN_IMPROVEMENT:
                body, unchanged = (*rest, *replacement), len(replacement)
            else:
                body = (*rest, old)
        return body

    def _prune_insignificant(self, coverage: RuleCoverage, body: Body) -> Body:
        """Drop each condition that does no better than chance on the rows it alone excludes."""
        inside = self.restrict(coverage, *body)
        for condition in body[::-1]:
            rest = tuple(other for other in body if other is not condition)
            wider = self.restrict(coverage, *rest)
            excluded_positives = (wider.positives ^ inside.positives).bit_count()
            excluded_negatives = (wider.negatives ^ inside.negatives).bit_count()
            bits = self.bit_weight * condition.bits
            if rest and not is_significant(excluded_negatives, excluded_positives, bits):
                body, inside = rest, wider
        return body


def _distinct(bodies: list[Body]) -> Iterable[Body]:
    return {frozenset((c.attribute, c.bins) for c in body): body for body in bodies}.values()
