"""The anytime search: rounds of widening bounds, over clauses, inventions and recursions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from conceptlearn.data.bits import to_bits, union
from conceptlearn.data.table import Array
from conceptlearn.errors import plural
from conceptlearn.logic.terms import Indicator, Term, indicator, subterms
from conceptlearn.relational.bindings import BindingTable
from conceptlearn.relational.bounds import MAX_ROWS, Bounds
from conceptlearn.relational.clock import Clock
from conceptlearn.relational.closure import Closure, closures
from conceptlearn.relational.costs import BITS_PER_LITERAL, CONSISTENCY_BONUS_BITS, Costs
from conceptlearn.relational.covering import SequentialCovering, is_compact
from conceptlearn.relational.lookups import Row
from conceptlearn.relational.recursion import RecursionSearch
from conceptlearn.relational.relations import Relations
from conceptlearn.relational.running import Trial
from conceptlearn.relational.skeletons import MAX_SKELETON_SIZE, Skeleton
from conceptlearn.relational.writing import clause_of

# A clause of a closure has three literals: its head, the step and the recursive call.
CLOSURE_SIZE = 3
# No recursive program has fewer literals than this, and none with an invented predicate.
MIN_RECURSIVE_SIZE = 4
MIN_INVENTED_SIZE = 6
# The rest are chosen defaults. The first round tries skeletons up to this size, and each later one
# goes this much further.
FIRST_SKELETON_SIZE = 10
SKELETON_SIZE_STEP = 1
# How often a skeleton's tests are chosen again, with an example that they got wrong.
RETRIES = 4
# An exact program without joins ends the search if it has this many positives for each literal.
POSITIVES_FOR_A_LITERAL = 10
# Unless a program fits, there are this many rounds, or more while their tables are small. After
# those, a round must save this many bits, or the search ends.
ROUNDS = 2
ROUNDS_IF_CHEAP = 4
FEW_CELLS = 3_000_000
MIN_BITS_PER_ROUND = 20
# The bits of the answers are measured on at most this many positives.
ANSWERS_MEASURED = 20


@dataclass
class Hypothesis:
    """A program, with bit sets of the examples that it and each of its clauses cover."""

    clauses: list[Term]
    size: float
    covered: int
    bits: float = math.inf
    by_clause: list[int] = field(default_factory=list)
    invented: list[Term] = field(default_factory=list)
    tabled: bool = False
    covering: SequentialCovering | None = None
    # Whether the solver finds every last argument of the positives from the other arguments.
    computes: bool = True


class ProgramSearch:
    """`best` is the best program so far, even if `run` is interrupted."""

    def __init__(
        self, relations: Relations, atoms: Array, costs: Costs, bounds: Bounds, clock: Clock
    ) -> None:
        self.relations, self.atoms, self.costs, self.clock = relations, atoms, costs, clock
        self.bounds, self.rows = bounds, list(map(tuple, atoms.tolist()))
        self.best = Hypothesis([], 0, 0)
        self._offer(Hypothesis([], 0, 0))
        self._skeleton_size = MIN_RECURSIVE_SIZE
        self._cells = 0

    def run(self, may_recurse: bool) -> None:
        recursion = None
        if may_recurse and self.costs.positives:
            given = self.costs.given.bit_length() if self._has_results else len(self.rows)
            recursion = RecursionSearch(
                self.relations, self.rows[:given], self.costs.positive, self.clock
            )
        if self._has_short_program(recursion):
            return
        for number in count():
            self.bounds = replace(self.bounds, round=number, met=set())
            before = self.best
            self._show_progress()
            self._cells = 0
            self._cover(BindingTable.of(self.relations, self.bounds, *self._heads()), None)
            if recursion:
                self._try_closures()
                self._try_skeletons(recursion)
            self._try_unions()
            has_gained = self.best.bits < before.bits - MIN_BITS_PER_ROUND
            if self._is_convincing or not self._is_worth_widening(has_gained):
                return

    def _has_short_program(self, recursion: RecursionSearch | None) -> bool:
        """Try what needs no joins, which are the dearest part of a round."""
        bounds = replace(self.bounds, max_choices=0, met=set())
        self._cover(BindingTable.of(self.relations, bounds, *self._heads()), None, only_exact=True)
        if recursion and self.relations.has_compounds:
            self._try_skeletons(recursion)
        best, positives = self.best, self.costs.positives.bit_count()
        is_proven = best.covering is None or positives >= POSITIVES_FOR_A_LITERAL * best.size
        return self._is_convincing and is_proven

    def _heads(self) -> tuple[Array, list[Array]]:
        return np.arange(len(self.atoms)), list(self.atoms.T)

    @property
    def _has_results(self) -> bool:
        return self.relations.has_compounds and self.relations.target[1] > 1

    @property
    def _is_exact(self) -> bool:
        return self.costs.is_exact(self.best.covered)

    @property
    def _is_convincing(self) -> bool:
        best = self.best
        is_short = best.covering is None or is_compact(best.size, len(best.clauses), self.costs)
        return self._is_exact and is_short and best.computes

    def _is_worth_widening(self, has_gained: bool) -> bool:
        """A relation that did not fit in is always tried, and so are longer recursions."""
        bounds = self.bounds
        wider = {name for name in bounds.met if not name.startswith("max_")}
        if bounds.rows == MAX_ROWS:
            wider.discard("rows")
        is_cheap = self._cells <= FEW_CELLS
        is_early = bounds.round < (ROUNDS_IF_CHEAP if is_cheap else ROUNDS) - 1
        return bool(wider & {"rows", "skeletons"} or (wider and (has_gained or is_early)))

    def _show_progress(self) -> None:
        best = self.best
        errors = ((best.covered ^ self.costs.positives) & self.costs.given).bit_count()
        self.clock.show(
            f"round {self.bounds.round + 1}: {plural(len(best.clauses), 'clause')} with"
            f" {plural(errors, 'error')} so far. Ctrl-C takes that"
        )

    def _offer(self, new: Hypothesis) -> None:
        new.bits = self.costs.bits(new.size, new.covered)
        if new.bits < self.best.bits and self.relations.has_rules and new.covering:
            # A rule with a cut may answer otherwise once the clause has bound its outputs.
            trial = Trial(self.relations, new.invented + new.clauses, new.tabled)
            new.covered = to_bits(np.array([bool(trial.proves(row)) for row in self.rows]))
            new.bits = self.costs.bits(new.size, new.covered)
        if new.bits < self.best.bits and self._has_results:
            trial = Trial(self.relations, new.invented + new.clauses, new.tabled)
            rows = np.flatnonzero(self.costs.positive)[:ANSWERS_MEASURED].tolist()
            bits = trial.answer_bits([self.rows[row] for row in rows])
            new.computes = max(bits, default=0) < BITS_PER_LITERAL
            new.bits += sum(bits)
        if new.bits < self.best.bits or (new.bits == self.best.bits and not self.best.clauses):
            self.best = new
            self._show_progress()

    def _cover(
        self, start: BindingTable, closure: Closure | None, only_exact: bool = False
    ) -> None:
        covering = SequentialCovering(start, self.costs, self.clock)
        is_first = not closure and not start.relations.definitions
        try:
            to_beat = self.best.bits - (BITS_PER_LITERAL * CLOSURE_SIZE if closure else 0)
            covering.learn_program(to_beat, only_exact)
        finally:
            self._cells += covering.cells
            if covering.best or is_first:
                self._offer(_hypothesis(covering, start.relations, closure))

    def _try_closures(self) -> None:
        # Every possible step takes a search of its own, so its base clauses are kept simple.
        choices = min(self.bounds.max_choices, 0 if self._is_convincing else 1)
        bounds = replace(
            self.bounds, max_choices=choices, max_clauses=self.bounds.max_clauses - 1, met=set()
        )
        for closure, start in closures(self.relations, self.atoms, bounds):
            if self._is_exact and self.best.size <= CLOSURE_SIZE + 2:
                break
            self._cover(start, closure, self._is_exact)
        self.bounds.met |= bounds.met & {"rows"}

    def _try_unions(self) -> None:
        """Relations are united only where the program so far hints that it could pay."""
        is_guess = self.costs.given.bit_length() < len(self.rows)
        groups = self.relations.similar_relations()
        groups = [own for own in groups if is_guess or _would_merge(self.best.clauses, own)]
        least = BITS_PER_LITERAL * MIN_INVENTED_SIZE - CONSISTENCY_BONUS_BITS
        if groups and self.best.bits > least and (self._is_exact or is_guess):
            relations = self.relations.with_unions(groups)
            self._cover(BindingTable.of(relations, self.bounds, *self._heads()), None)

    def _try_skeletons(self, recursion: RecursionSearch) -> None:
        """Over flat facts, this is left for few examples that nothing else fits."""
        if not self.relations.has_compounds and (self._is_convincing or not recursion.can_step):
            return
        last = FIRST_SKELETON_SIZE + SKELETON_SIZE_STEP * self.bounds.round
        for size in range(self._skeleton_size, last + 1):
            if self._is_convincing and self.best.covering is None:
                return
            self._skeleton_size = size + 1
            for skeleton in recursion.promising(size):
                if len(skeleton) <= self.bounds.max_clauses:
                    self._complete(recursion, skeleton)
        if self.relations.has_compounds and recursion.can_step and last < MAX_SKELETON_SIZE:
            self.bounds.met.add("skeletons")

    def _complete(self, recursion: RecursionSearch, skeleton: Skeleton) -> None:
        hard: list[Row] = []
        bounds = replace(self.bounds, met=set())
        for _ in range(RETRIES + 1):
            room = (self.best.bits + CONSISTENCY_BONUS_BITS) / BITS_PER_LITERAL
            if sum(clause.size for clause in skeleton) >= room:
                return
            known = len(hard)
            for clauses, size in recursion.programs(skeleton, bounds, room, [*hard]):
                trial = Trial(self.relations, clauses)
                labels = recursion.labels.items()
                wrong = next((row for row, label in labels if trial.proves(row) != label), None)
                if wrong is None:
                    presumed = range(self.costs.given.bit_length(), len(self.rows))
                    covered = union(1 << n for n in presumed if trial.proves(self.rows[n]))
                    self._offer(Hypothesis(clauses, size, self.costs.positives | covered))
                elif wrong not in hard:
                    hard.append(wrong)
            if len(hard) == known:
                return


def _hypothesis(
    covering: SequentialCovering, relations: Relations, closure: Closure | None
) -> Hypothesis:
    clauses = [clause_of(own.clause) for own in covering.best]
    names = {name for name, _ in _predicates(clauses)} & relations.definitions.keys()
    invented = [c for name, own in relations.definitions.items() if name in names for c in own]
    by_clause = [own.covered for own in covering.best]
    size = sum(own.size for own in covering.best) + len(invented) + len(names)
    found = Hypothesis(clauses, size, union(by_clause), invented=invented, covering=covering)
    if closure:
        clauses.append(closure.clause(relations.target))
        return replace(found, size=size + CLOSURE_SIZE, tabled=closure.has_cycle)
    return replace(found, by_clause=by_clause)


def _would_merge(clauses: Sequence[Term], group: Sequence[Indicator]) -> bool:
    """Whether two clauses have the same symbols, but for the names of these relations."""
    keys = ([indicator(part) for part in subterms(clause)] for clause in clauses)
    others = [sorted(key for key in own if key and key not in group) for own in keys]
    return len(_predicates(clauses) & {*group}) > 1 and any(others.count(x) > 1 for x in others)


def _predicates(clauses: Sequence[Term]) -> set[Indicator]:
    return {key for clause in clauses for key in map(indicator, subterms(clause)) if key}
