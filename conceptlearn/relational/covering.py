"""Sequential covering, which pools the good clauses that it meets, and then chooses among them."""

import math
from collections.abc import Iterator
from operator import itemgetter

from conceptlearn.data.bits import to_bits, to_mask, union
from conceptlearn.relational.bindings import BindingTable
from conceptlearn.relational.clause_search import ClauseSearch, ScoredClause
from conceptlearn.relational.clock import Clock
from conceptlearn.relational.components import components
from conceptlearn.relational.costs import BITS_PER_LITERAL, CONSISTENCY_BONUS_BITS, Costs
from conceptlearn.relational.literals import LiteralPool
from conceptlearn.relational.subsets import PooledClause, SubsetSearch, program_bits

# The constants here are chosen defaults. Among consistent clauses, covering one more positive is
# worth this many literals.
LITERALS_PER_POSITIVE = 3
# A clause counts as general if its positives exceed, and its negatives stay below, the number of
# uncovered positives divided by this.
GENERAL_CLAUSE_DIVISOR = 4
# An exact program with fewer positives for each literal may be memorising noise.
MIN_POSITIVES_PER_LITERAL = 2
# A clause is pooled if it costs at most this much more than the best one met before it.
POOLING_MARGIN = 10


def is_compact(size: float, clauses: int, costs: Costs) -> bool:
    """Whether a program of this size, with its heads, is too short to have memorised the labels."""
    return clauses == 1 or size - clauses <= costs.positives.bit_count() / MIN_POSITIVES_PER_LITERAL


class _Incumbent:
    """The best clause found so far, whose cost bounds the rest of the search.

    With `consistent`, a clause may cover no negative.
    """

    def __init__(self, costs: Costs, covered: int, consistent: bool) -> None:
        self.costs, self.consistent = costs, consistent
        self.uncovered, self.errors = (
            (costs.positives & ~covered).bit_count(),
            costs.errors(covered),
        )
        self.best: ScoredClause | None = None
        self.best_cost = math.inf

    def _cost(self, positives: int, negatives: int, size: float) -> float:
        if not self.consistent:
            change = self.costs.negative_weight * negatives - self.costs.positive_weight * positives
            return BITS_PER_LITERAL * size + self.costs.error_bits(max(self.errors + change, 0))
        if negatives:
            return math.inf
        # Coverage counts for more than size, and covering every remaining positive counts double.
        bonus = self.uncovered if positives == self.uncovered else 0
        return size / LITERALS_PER_POSITIVE - positives - bonus

    def can_prune(self, positives: int, size: float) -> bool:
        return self._cost(positives, 0, size) >= self.best_cost

    def improve(self, search: ClauseSearch) -> Iterator[ScoredClause]:
        """Yield the clauses that are nearly as good as the best so far."""
        for found in search.candidates():
            clause, positives, negatives = found
            wrong = negatives * self.costs.negative_weight / self.costs.positive_weight
            # A clause without a body must be right more often than wrong.
            if positives <= (0 if clause.size else wrong):
                continue
            if self._cost(positives, negatives, clause.size) < self.best_cost + POOLING_MARGIN:
                found = search.drop_redundant_literals(found)
                if not found.clause.is_connected:
                    continue
                cost = self._cost(found.positives, found.negatives, found.clause.size)
                if cost < self.best_cost:
                    self.best, self.best_cost = found, cost
                yield found

    @property
    def is_perfect(self) -> bool:
        return bool(self.best and self.best.positives == self.uncovered and not self.best.negatives)

    @property
    def is_general(self) -> bool:
        threshold = self.uncovered / GENERAL_CLAUSE_DIVISOR
        return bool(self.best and self.best.positives > threshold > self.best.negatives)


class SequentialCovering:
    """Learns a program one clause at a time, each for the positives that are still uncovered.

    `best` is the best program so far, at any moment.
    """

    def __init__(self, start: BindingTable, costs: Costs, clock: Clock) -> None:
        self.costs, self.bounds, self.clock = costs, start.bounds, clock
        self.levels = [[LiteralPool(start, len(costs.positive))]]
        self.best: list[PooledClause] = []
        self.pool: dict[int, PooledClause] = {}
        # Whether no subset of the pool is better than `best`.
        self.is_best_subset = False
        # The last clause that did not pay for itself, for the report.
        self.rejected_clause: PooledClause | None = None

    @property
    def cells(self) -> int:
        """How much work its tables took: the rows of each, times its literals."""
        return sum(len(own.places) * len(own.literals) for level in self.levels for own in level)

    def learn_program(self, to_beat: float = math.inf, only_exact: bool = False) -> None:
        """Learn a consistent program. Unless it is exact and compact, also try one with errors."""
        exact = self._cover(to_beat, consistent=True)
        if self.costs.is_exact(_covered(exact)):
            self._revise_clauses(exact, consistent=True)
        self._choose_subset()
        is_short = is_compact(sum(own.size for own in self.best), len(self.best), self.costs)
        if only_exact or (is_short and not self.costs.errors(_covered(self.best))):
            return
        self._revise_clauses(self._cover(to_beat, consistent=False), consistent=False)
        self._choose_subset()

    def _choose_subset(self) -> None:
        search = SubsetSearch(self.costs, self.best, self.bounds.max_clauses)
        search.run(list(self.pool.values()))
        self.best, self.is_best_subset = search.best, search.is_complete

    def _bits(self, clauses: list[PooledClause]) -> float:
        return program_bits(self.costs, clauses)

    def _cover(self, to_beat: float, consistent: bool) -> list[PooledClause]:
        """Add the best clause repeatedly, and keep the cheapest program."""
        clauses: list[PooledClause] = []
        best = clauses
        while self.costs.positives & ~_covered(clauses):
            if len(clauses) >= self.bounds.max_clauses:
                self.bounds.met.add("max_clauses")
                break
            if (found := self._best_clause(clauses, consistent)) is None:
                break
            clauses = [*clauses, found]
            if self._bits(clauses) < self._bits(best):
                best = clauses
                self.best = min(self.best, best, key=self._bits)
            elif not consistent or self._bits(clauses) > self._bits(best) + CONSISTENCY_BONUS_BITS:
                self.rejected_clause = found
                break
            size = sum(own.size for own in clauses)
            if BITS_PER_LITERAL * size - CONSISTENCY_BONUS_BITS > to_beat:
                break
        return best

    def _revise_clauses(self, clauses: list[PooledClause], consistent: bool) -> None:
        """Drop or relearn each clause in turn, given the others, where that costs fewer bits."""
        for clause in list(clauses) if len(clauses) > 1 else ():
            rest = [other for other in clauses if other is not clause]
            programs = [rest, clauses]
            if found := self._best_clause(rest, consistent):
                programs.append([*rest, found])
            clauses = min(programs, key=self._bits)
            self.best = min(self.best, clauses, key=self._bits)

    def _best_clause(self, clauses: list[PooledClause], consistent: bool) -> PooledClause | None:
        covered = _covered(clauses)
        uncovered = ~to_mask(covered, len(self.costs.positive))
        positive, negative = self.costs.positive & uncovered, ~self.costs.positive & uncovered
        incumbent = _Incumbent(self.costs, covered, consistent)
        for level in self._levels():
            earlier_best = incumbent.best
            for pool in level:
                self.clock.check()
                search = ClauseSearch(pool, positive, negative, incumbent.can_prune)
                for found in incumbent.improve(search):
                    self._pooled(found)
            if incumbent.is_perfect:
                break
            # A general clause that this level did not improve is unlikely to gain from the next.
            if incumbent.is_general and incumbent.best is earlier_best and not self.bounds.round:
                self.bounds.met.add("choices")
                break
        return incumbent.best and self._pooled(incumbent.best)

    def _pooled(self, found: ScoredClause) -> PooledClause:
        """The smallest clause met that covers the same examples."""
        new = PooledClause(found.clause, to_bits(found.clause.covered))
        if new.size < self.pool.setdefault(new.covered, new).size:
            self.pool[new.covered] = new
        return self.pool[new.covered]

    def _levels(self) -> Iterator[list[LiteralPool]]:
        """The pools for 0, 1, 2, ... nondeterminate literals, each level built on demand."""
        if len(self.levels) == 1 and self.bounds.choices:
            self._add_level()
        for choices in range(self.bounds.choices + 1):
            if choices == len(self.levels):
                self._add_level()
            yield self.levels[choices]
        if any(next(pool.bindings.joins(), None) for pool in self.levels[-1]):
            is_own = self.bounds.choices == self.bounds.max_choices
            self.bounds.met.add("max_choices" if is_own else "choices")

    def _add_level(self) -> None:
        """The nearest and smallest joins come first. Each table gives its parts to the root."""
        (root,), bounds = self.levels[0], self.bounds
        joins = [(*join, pool) for pool in self.levels[-1] for join in pool.bindings.joins()]
        level: list[LiteralPool] = []
        room, used = bounds.tables, set[str]()
        for _, rows, join, pool in sorted(joins, key=itemgetter(0, 1)):
            self.clock.check()
            name = root.bindings.relations.lookups[join.lookup].name
            # Each relation gets a table of its own, however many the others take.
            is_first = pool is root and name not in used
            if rows > bounds.rows or not (room or is_first):
                bounds.met.add("rows" if is_first else "tables")
                continue
            used.add(name)
            room -= not is_first
            extended = pool.bindings.extended(join)
            if self.costs.positive[extended.example].any():
                level.append(LiteralPool(extended, len(self.costs.positive)))
        self.levels.append(level)
        if len(root.places) == len(self.costs.positive):
            root.add(part for pool in level for part in components(root, pool))


def _covered(clauses: list[PooledClause]) -> int:
    return union(own.covered for own in clauses)
