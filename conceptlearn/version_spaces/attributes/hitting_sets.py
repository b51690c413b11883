"""G without the textbook's blow-up: its members are minimal hitting sets of the negatives.

A member must leave out each negative by at least one constraint, and have no constraint to spare.
This is Murakami and Uno's MMCS (2014), widened from sets of attributes to choices within factors.
It lists each member once, depth first. NumPy takes a batch of neighbouring branches in each step,
and the size of the batches does not affect the order of the members.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from conceptlearn.data.bits import all_bits
from conceptlearn.data.table import Array
from conceptlearn.errors import ResourceError
from conceptlearn.version_spaces.attributes.bit_columns import (
    WORD,
    are_nonempty,
    contents,
    least_numbers,
    numbers_below,
    singletons,
    to_columns,
)
from conceptlearn.version_spaces.attributes.cost_limit import CostLimit
from conceptlearn.version_spaces.attributes.decoding import Decoder
from conceptlearn.version_spaces.attributes.exclusions import Exclusions
from conceptlearn.version_spaces.attributes.order import EMPTY
from conceptlearn.version_spaces.attributes.space import AttributeSpace, Columns, Conjunction

MAX_STEPS_BETWEEN_MEMBERS = 1_000_000
# Up to about this many branches, a batch takes little longer than a single branch.
FIRST_BATCH = 256
# A larger batch is no faster, as it leaves the processor's cache.
MAX_BATCH = 16_384
# A cost limit is tested node by node, so large batches would only spend its steps early.
MAX_COSTED_BATCH = 1_024
# The stack has a batch for each depth. One at depth d takes at most 1/d of these 32 MB.
STACK_WORDS = 2**22


class Nodes(NamedTuple):
    """Nodes of the search at one depth. Each array has a bit column for each node."""

    chosen: Array  # the choices so far
    covered: Array  # the negatives that they still cover
    critical: Array  # for each need of each choice, the negatives that no other choice leaves out
    allowed: Array  # the choices that may still be added
    branches: Array  # those of them that leave out the first covered negative

    @property
    def depth(self) -> int:
        """That of their children. A choice counts once for each of its needs."""
        return len(self.critical) + 1


class Frontier(NamedTuple):
    """Branches that are yet to be taken, and the members that wait for their turn among them."""

    nodes: Nodes
    parents: Array  # for each branch, its node
    choices: Array  # for each branch, the choice that it adds
    ranks: Array  # for each branch, how many of the waiting members come before it
    waiting: Array  # sets of choices, in order

    def split(self, count: int) -> tuple[Frontier, Frontier]:
        """All that comes before the branch at index `count`, and the rest."""
        nodes, parents, choices, ranks, waiting = self
        rank = ranks[count]
        return (
            Frontier(nodes, parents[:count], choices[:count], ranks[:count], waiting[:, :rank]),
            Frontier(
                nodes, parents[count:], choices[count:], ranks[count:] - rank, waiting[:, rank:]
            ),
        )


class HittingSets:
    """The search branches on the first negative still covered, so put the hardest first."""

    def __init__(self, space: AttributeSpace, seed: Conjunction, negatives: Columns) -> None:
        self.space, self.seed = space, seed
        self.table = Exclusions(space, seed, negatives)
        self.decoder = Decoder(space.orders, self.table.choices)

    def members(self) -> Iterator[Conjunction]:
        return self._members(None)

    def cheapest_first(self, costs: Sequence[int]) -> Iterator[Conjunction]:
        """The members, by the summed cost of the attributes that they constrain."""
        bound = CostLimit(self.table, costs)
        while bound.rise():
            yield from filter(bound.is_reached_by, self._members(bound))

    def _members(self, bound: CostLimit | None) -> Iterator[Conjunction]:
        if not self.table.size:
            return iter([self.space.top])
        members = chain.from_iterable(map(self.decoder.conjunctions, self._search(bound)))
        # Without a positive example, the choices for one attribute can contradict each other.
        return (h for h in members if EMPTY not in h) if EMPTY in self.seed else members

    def _search(self, bound: CostLimit | None) -> Iterator[Array]:
        """The members as sets of choices, some at a time."""
        stack = [self._root()]
        first, most = (1, MAX_COSTED_BATCH) if bound else (FIRST_BATCH, MAX_BATCH)
        taken = listed = steps = 0
        while stack:
            frontier = stack.pop()
            # Batches grow with the work done, so that little is done ahead and never asked for.
            earned = first + listed + taken // (2 * frontier.nodes.depth)
            size = min(earned, most, _batch_in_memory(frontier.nodes))
            if len(frontier.choices) > size:
                frontier, later = frontier.split(size)
                stack.append(later)
            taken += len(frontier.choices)
            frontier = self._descend(frontier, bound)
            steps += frontier.nodes.chosen.shape[1]
            if len(frontier.choices):
                frontier, later = frontier.split(0)
                stack.append(later)
            if frontier.waiting.size:
                listed += frontier.waiting.shape[1]
                steps = 0
                yield frontier.waiting
            if max(steps, bound.work if bound else 0) > MAX_STEPS_BETWEEN_MEMBERS:
                raise _too_hard()

    def _root(self) -> Frontier:
        table = self.table
        chosen = to_columns([0], len(table.choices))
        covered = to_columns([all_bits(table.size)], table.size)
        critical = np.empty((0, *covered.shape), WORD)
        branches = table.excluding(least_numbers(covered))
        parents, choices = contents(branches, len(table.choices))
        root = Nodes(chosen, covered, critical, ~chosen, branches)
        return Frontier(root, parents, choices, np.zeros_like(parents), chosen[:, :0])

    def _descend(self, frontier: Frontier, bound: CostLimit | None) -> Frontier:
        """Take every branch. Each gives a member, a node one level down, or nothing."""
        table = self.table
        nodes, parents, choices, ranks, waiting = frontier
        covers = table.covers.take(choices, axis=-1)
        covered = nodes.covered.take(parents, axis=-1)
        critical = nodes.critical.take(parents, axis=-1)
        critical &= covers
        own_critical = table.needs.take(choices, axis=-1) & covered
        covered &= covers

        # A choice without a critical negative is needless, or could be more general.
        is_minimal = are_nonempty(critical).all(axis=0) & are_nonempty(own_critical).all(axis=0)
        (minimal,) = is_minimal.nonzero()
        chosen = nodes.chosen.take(parents[minimal], axis=-1)
        chosen |= singletons(choices[minimal], table.choice_words)
        is_inner = are_nonempty(covered)[minimal]
        (inner,), (leaves,) = is_inner.nonzero(), (~is_inner).nonzero()
        waiting = _inserted(waiting, ranks[minimal[leaves]], chosen.take(leaves, axis=-1))
        leaves_before = inner - np.arange(len(inner))

        kept = minimal[inner]
        parents, choices, ranks = parents[kept], choices[kept], ranks[kept] + leaves_before
        chosen, covered = chosen.take(inner, axis=-1), covered.take(kept, axis=-1)
        # A member that has several of a node's branches is found under the last of them.
        later = nodes.branches.take(parents, axis=-1) & ~numbers_below(choices, table.choice_words)
        allowed = nodes.allowed.take(parents, axis=-1) & ~(later | table.same_factor(choices))
        branches = allowed & table.excluding(least_numbers(covered))
        critical = np.concatenate([critical.take(kept, axis=-1), own_critical.take(kept, axis=-1)])
        if bound:
            branches *= bound.admits(chosen, covered, critical, allowed)
        nodes = Nodes(chosen, covered, critical, allowed, branches)
        parents, choices = contents(branches, len(table.choices))
        return Frontier(nodes, parents, choices, ranks[parents], waiting)


def _batch_in_memory(nodes: Nodes) -> int:
    """How many branches from these nodes fit in their share of the stack."""
    # A word of choices stands for up to 64 branches, but most have far fewer.
    words = nodes.depth * len(nodes.covered) + 16 * len(nodes.chosen)
    return max(1, STACK_WORDS // (nodes.depth * words))


def _inserted(columns: Array, ranks: Array, new: Array) -> Array:
    """As `np.insert`, but faster for sorted ranks."""
    if not columns.size:
        return new
    order = np.concatenate([ranks, np.arange(columns.shape[1])]).argsort(kind="stable")
    return np.concatenate([new, columns], axis=-1).take(order, axis=-1)


def _too_hard() -> ResourceError:
    return ResourceError(
        f"the search for the next member of G passed its limit of {MAX_STEPS_BETWEEN_MEMBERS:,}"
        " steps. Add positive examples, or use fewer operators."
    )
