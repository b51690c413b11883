"""The anytime search: rounds of widening bounds, over clauses, inventions and recursions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from conceptlearn.data.bits import to_bits, union
from conceptlearn.data.table import Array
from conceptlearn.errors import plural
from conceptlearn.logic.terms import Indicator, Term, indicator, is_number, subterms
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
NEGATIONS = {("\\+", 1), ("\\==", 2)}
# The rest are chosen defaults. The first round tries skeletons up to this size, and each later one
# goes this much further.
FIRST_SKELETON_SIZE = 10
SKELETON_SIZE_STEP = 1
# Over flat facts, closures find most recursions, so skeletons stay this small.
MAX_FLAT_SKELETON_SIZE = 7
# The most literals by which a clause without recursion builds its result.
MAX_CONSTRUCTED_SIZE = 4
# How often a skeleton's tests are chosen again, with an example that they got wrong.
RETRIES = 4
# An exact program ends the search at once if it has this many positives for each literal.
POSITIVES_FOR_A_LITERAL = 10
# Unless a program fits, there are this many rounds, or more while their tables are small. After
# those, a round must save this many bits, or the search ends.
ROUNDS = 2
ROUNDS_IF_CHEAP = 4
FEW_CELLS = 1_000_000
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
    answer_bits: float = 0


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
                self._try_closures(self.relations)
                self._try_skeletons(recursion)
            self._try_unions(may_recurse)
            has_gained = self.best.bits < before.bits - MIN_BITS_PER_ROUND
            if self._is_settled or not self._is_worth_widening(has_gained):
                return

    def _has_short_program(self, recursion: RecursionSearch | None) -> bool:
        """Try what needs no joins, which are the dearest part of a round."""
        bounds = replace(self.bounds, max_choices=0, met=set())
        self._cover(BindingTable.of(self.relations, bounds, *self._heads()), None, only_exact=True)
        if recursion and self.relations.has_compounds:
            self._try_constructing(recursion)
            self._try_skeletons(recursion)
        return self._is_convincing and (self.best.covering is None or self._is_well_supported)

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

    @property
    def _is_settled(self) -> bool:
        """Several clauses that fit may yet be one longer clause, if looking is cheap."""
        is_pieced = self.best.covering is not None and len(self.best.by_clause) > 1
        may_improve = is_pieced and self._cells <= FEW_CELLS and not self.bounds.round
        return self._is_convincing and (self._is_well_supported or not may_improve)

    @property
    def _room(self) -> float:
        """The size below which an exact program could beat the best."""
        return (self.best.bits + CONSISTENCY_BONUS_BITS) / BITS_PER_LITERAL

    @property
    def _is_well_supported(self) -> bool:
        return self.costs.positives.bit_count() >= POSITIVES_FOR_A_LITERAL * self.best.size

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
            # Several answers are natural, as for a list's members, unless numbers were fitted.
            most = max(bits, default=0)
            new.computes = not most or (most < BITS_PER_LITERAL and not _has_numbers(new.clauses))
            new.answer_bits = sum(bits)
            new.bits += new.answer_bits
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

    def _try_closures(self, relations: Relations) -> None:
        # Every possible step takes a search of its own, so its base clauses are kept simple.
        choices = min(self.bounds.max_choices, int(self.bounds.round == 1 and not self._is_exact))
        bounds = replace(
            self.bounds, max_choices=choices, max_clauses=self.bounds.max_clauses - 1, met=set()
        )
        for closure, start in closures(relations, self.atoms, bounds):
            if self._is_exact and self.best.size <= CLOSURE_SIZE + 2:
                break
            self._cover(start, closure, self._is_exact)
        self.bounds.met |= bounds.met & {"rows"}

    def _try_unions(self, may_recurse: bool) -> None:
        """Relations are united if they link things of one kind, or the program hints at it."""
        relations = self.relations
        is_guess = self.costs.given.bit_length() < len(self.rows)
        groups = [
            group
            for kinds, group in relations.similar_relations().items()
            if is_guess
            or (len(set(kinds)) == 1 and kinds[0] in relations.head_types)
            or (self._is_exact and _would_merge(self.best.clauses, group))
        ]
        least = BITS_PER_LITERAL * MIN_INVENTED_SIZE - CONSISTENCY_BONUS_BITS
        if groups and self.best.bits > least:
            relations = relations.with_unions(groups)
            if may_recurse:
                self._try_closures(relations)
            self._cover(BindingTable.of(relations, self.bounds, *self._heads()), None)

    def _try_constructing(self, recursion: RecursionSearch) -> None:
        """A clause that only recognises the last argument hints at one that builds it."""
        for size in range(1, MAX_CONSTRUCTED_SIZE + 1):
            is_hinted = self._is_exact and len(self.best.clauses) == 1 and not self.best.computes
            if is_hinted and _predicates(self.best.clauses).isdisjoint(NEGATIONS):
                for skeleton in recursion.promising(recursion.skeletons.without_recursion(size)):
                    self._complete(recursion, skeleton)

    def _try_skeletons(self, recursion: RecursionSearch) -> None:
        """Over flat facts, this is left for few examples that nothing else fits."""
        if not self.relations.has_compounds and (self._is_convincing or not recursion.can_step):
            return
        last = FIRST_SKELETON_SIZE + SKELETON_SIZE_STEP * self.bounds.round
        last = last if self.relations.has_compounds else MAX_FLAT_SKELETON_SIZE
        for size in range(self._skeleton_size, last + 1):
            # A recursion with several answers may yet lose to a longer one that has one.
            is_unbeaten = not self.best.answer_bits or size >= self._room
            if self._is_convincing and self.best.covering is None and is_unbeaten:
                return
            self._skeleton_size = size + 1
            for skeleton in recursion.promising(recursion.skeletons.of_size(size)):
                if len(skeleton) <= self.bounds.max_clauses:
                    self._complete(recursion, skeleton)
        is_open = recursion.can_step and last < MAX_SKELETON_SIZE and not self._is_exact
        if self.relations.has_compounds and is_open:
            self.bounds.met.add("skeletons")

    def _complete(self, recursion: RecursionSearch, skeleton: Skeleton) -> None:
        hard: list[Row] = []
        bounds = replace(self.bounds, met=set())
        for _ in range(RETRIES + 1):
            if sum(clause.size for clause in skeleton) >= self._room:
                return
            known = len(hard)
            for clauses, size in recursion.programs(skeleton, bounds, self._room, [*hard]):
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
    by_clause = [own.covered for own in covering.best]
    found = Hypothesis(clauses, sum(own.size for own in covering.best), union(by_clause))
    if closure:
        clauses.append(closure.clause(relations.target))
        found.size, found.tabled = found.size + CLOSURE_SIZE, closure.has_cycle
    else:
        found.by_clause = by_clause
    names = {name for name, _ in _predicates(clauses)} & relations.definitions.keys()
    invented = [clause for name in sorted(names) for clause in relations.definitions[name]]
    size = found.size + len(invented) + len(names)
    return replace(found, size=size, invented=invented, covering=covering)


def _would_merge(clauses: Sequence[Term], group: Sequence[Indicator]) -> bool:
    """Whether two clauses have the same symbols, but for the names of these relations."""
    keys = ([indicator(part) for part in subterms(clause)] for clause in clauses)
    others = [sorted(key for key in own if key and key not in group) for own in keys]
    return len(_predicates(clauses) & {*group}) > 1 and any(others.count(x) > 1 for x in others)


def _has_numbers(clauses: Sequence[Term]) -> bool:
    return any(is_number(part) and part not in (0, 1) for own in clauses for part in subterms(own))


def _predicates(clauses: Sequence[Term]) -> set[Indicator]:
    return {key for clause in clauses for key in map(indicator, subterms(clause)) if key}
