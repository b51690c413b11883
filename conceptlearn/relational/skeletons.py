"""The skeletons of recursive programs: how values flow through the clauses, without any tests.

A skeleton proves all that any program made from it proves. So one that misses a positive example is
dropped at once, and the tests are sought only for the few that are left.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations_with_replacement, product
from typing import NamedTuple

from conceptlearn.relational.clock import Clock
from conceptlearn.relational.constants import UNBOUND
from conceptlearn.relational.expressions import Expression, Expressions, calls_of
from conceptlearn.relational.lookups import Row
from conceptlearn.relational.relations import Relations

# The constants here are chosen defaults. Expressions are told apart on this many examples.
SAMPLE_ROWS = 8
# The most literals that compute a recursive call's inputs, a base's result, and any other result.
MAX_STEP_SIZE = 3
MAX_BASE_SIZE = 2
MAX_RESULT_SIZE = 3
# A recursion is taken never to end if, on the smallest examples, it goes deeper than this, or its
# arguments grow to this many times their size.
MAX_DEPTH = 200
MAX_GROWTH = 2
# A skeleton without results leaves more to its tests. So it takes its turn as if each of its
# clauses but one had this many more literals.
SIZE_OF_LATER_TESTS = 2
# That of a base and two recursive clauses, with all their parts at the most.
MAX_SKELETON_SIZE = 1 + MAX_BASE_SIZE + 2 * (2 + MAX_STEP_SIZE + MAX_RESULT_SIZE)


class ClauseSkeleton(NamedTuple):
    """`step` gives the inputs of the recursive call, if there is one.

    `result` gives the last argument from the others and from the call's result. Without it, all the
    arguments are inputs.
    """

    step: tuple[Expression, ...]
    result: Expression | None

    @property
    def size(self) -> int:
        results = [self.result] if self.result else []
        return 1 + bool(self.step) + len(calls_of(*self.step, *results))


Skeleton = tuple[ClauseSkeleton, ...]


class Skeletons:
    """Programs of a base clause and a recursive clause, with a second of one kind or the other."""

    def __init__(self, relations: Relations, positives: Sequence[Row], clock: Clock) -> None:
        """`positives` has the smallest first."""
        types = tuple(relations.head_types)
        lookups = [own for own in relations.lookups if own.outputs and own.is_determinate]
        # The largest examples tell most expressions apart, and the smallest the special cases.
        half = SAMPLE_ROWS // 2
        rows = list(dict.fromkeys([*positives[:half], *positives[-half:]]))
        self.types, self.smallest = types, rows[:half]
        self._steps = Expressions(lookups, types, rows, clock)
        # The last variable stands for the result of the recursive call.
        mixed = [(*row[:-1], other[-1]) for row, other in zip(rows, reversed(rows), strict=True)]
        self._results = Expressions([*relations.constructors, *lookups], types, rows + mixed, clock)
        self._sizes = relations.constants.sizes
        self._ending_steps = cache(self._find_ending_steps)
        self._last = 1 << len(types) - 1
        self.has_results = len(types) > 1 and types[-1] not in relations.types.ids

    def can_step(self) -> bool:
        """Whether one or two literals lead from an example to another atom, and not for ever."""
        return any(self._ending_steps(self.types, size) for size in (1, 2))

    def of_size(self, size: int) -> Iterator[Skeleton]:
        if self.has_results:
            yield from self._with_results(size)
        for extra, bases, steps in (1, 1, 1), (2, 2, 1), (2, 1, 2):
            own = size - extra * SIZE_OF_LATER_TESTS - bases - 2 * steps
            for sizes in combinations_with_replacement(range(1, MAX_STEP_SIZE + 1), steps):
                if sum(sizes) == own:
                    for chosen in _unordered([self._ending_steps(self.types, n) for n in sizes]):
                        recursive = (ClauseSkeleton(step, None) for step in chosen)
                        yield *[ClauseSkeleton((), None)] * bases, *recursive

    def without_recursion(self, size: int) -> Iterator[Skeleton]:
        """One clause, which computes its result by this many literals."""
        return ((clause,) for clause in self._clauses((), size) if self.has_results)

    def _with_results(self, size: int) -> Iterator[Skeleton]:
        """Two recursive clauses take the same step, and differ in what they make of its result."""
        for step_size in range(1, min(MAX_STEP_SIZE, size - 3) + 1):
            for step in self._ending_steps(self.types[:-1], step_size):
                for base_count, count in (1, 1), (2, 1), (1, 2):
                    room = size - base_count - count * (2 + step_size)
                    for base_sizes in _sizes(base_count, MAX_BASE_SIZE, range(room + 1)):
                        bases = _unordered([self._clauses((), n) for n in base_sizes])
                        for sizes in _sizes(count, MAX_RESULT_SIZE, [room - sum(base_sizes)]):
                            recursive = _unordered([self._clauses(step, n) for n in sizes])
                            recursive = list(filter(self._uses_a_result, recursive))
                            yield from (one + other for one, other in product(bases, recursive))

    def _uses_a_result(self, clauses: Sequence[ClauseSkeleton]) -> bool:
        return any(own.result and own.result.variables & self._last for own in clauses)

    def _clauses(self, step: tuple[Expression, ...], size: int) -> list[ClauseSkeleton]:
        """A base has no call whose result it could use."""
        return [
            ClauseSkeleton(step, result)
            for result in self._results.of_size(size)
            if result.type == self.types[-1] and (step or not result.variables & self._last)
        ]

    def _find_ending_steps(self, types: tuple[int, ...], size: int) -> list[tuple[Expression, ...]]:
        inputs = (1 << len(types)) - 1
        steps = self._steps.tuples(types, size)
        usable = (step for step in steps if all(own.variables | inputs == inputs for own in step))
        return [step for step in usable if self._ends(step)]

    def _ends(self, step: tuple[Expression, ...]) -> bool:
        """Whether the step applies to some example, and cannot be repeated for ever on any."""
        depths = [0]
        for row in self.smallest:
            seen: set[Row] = set()
            largest = MAX_GROWTH * sum(self._sizes[n] for n in row)
            row = row[: len(step)]
            while UNBOUND not in row:
                is_growing = sum(self._sizes[n] for n in row) > largest
                if is_growing or row in seen or len(seen) > MAX_DEPTH:
                    return False
                seen.add(row)
                row = tuple([own.value(row) for own in step])
            depths.append(len(seen))
        return max(depths) > 1


def _sizes(count: int, most: int, totals: Sequence[int]) -> list[tuple[int, ...]]:
    return [
        own for own in combinations_with_replacement(range(most + 1), count) if sum(own) in totals
    ]


def _unordered[T](choices: list[list[T]]) -> list[tuple[T, ...]]:
    """One from each list. From two equal lists, each pair is taken in only one order."""
    if len(choices) == 2 and choices[0] == choices[1]:
        return list(combinations_with_replacement(choices[0], 2))
    return list(product(*choices))
