"""The bounds of one round of the search. They widen from round to round."""

from dataclasses import dataclass, field

# No round has a table of more bindings than this, which bounds the memory.
MAX_ROWS = 4_000_000


@dataclass
class Bounds:
    """The figures are chosen defaults, for which the first round takes about a second."""

    round: int
    examples: int
    max_literals: int
    max_clauses: int
    max_choices: int
    # The names of those that kept the search from looking further.
    met: set[str] = field(default_factory=set)

    @property
    def choices(self) -> int:
        """Nondeterminate literals whose variables meet. A clause may have several such groups."""
        return min(max(self.round + 1, 2), self.max_choices, self.max_literals)

    @property
    def rows(self) -> int:
        """In one table of bindings."""
        return min(max(30 * self.examples, 20_000) << 2 * self.round, MAX_ROWS)

    @property
    def tables(self) -> int:
        """For each number of nondeterminate literals, beyond the first table of each relation."""
        return 12 << self.round

    @property
    def variables(self) -> int:
        """Beyond this many, no determinate literal is added."""
        return 40 << self.round

    @property
    def depth(self) -> int:
        """The longest chain of determinate literals."""
        return self.round + 3

    @property
    def join_depth(self) -> int:
        """Determinate literals on the way to the input of a nondeterminate one."""
        return self.round + 1

    @property
    def literals(self) -> int:
        """For one table, the smallest are kept."""
        return 1_500 << self.round

    @property
    def tests(self) -> int:
        """Calls of background predicates that are tried on one table."""
        return 400 << 2 * self.round

    @property
    def beam(self) -> int:
        return 6 << self.round
